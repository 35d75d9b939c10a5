"""Options mean the same in every command, and a mistaken one is answered with the right one."""

import re
import shlex
from argparse import ArgumentParser
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest

from misheard.cli.main import COMMANDS

OURS = [name for name in COMMANDS if name != "compat"]
TOOLS = ["funasr", "funasr-postprocess", "wenet", "compute-wer", "compute-wer-bootci"]
TOOLS += ["align-text", "jiwer", "sclite"]
HELPS = [[], *([name] for name in COMMANDS), *(["compat", tool] for tool in TOOLS)]
# These do one job, with a default or a description that depends on the command's result.
OWN_DEFAULT = {"--top", "--csv-table", "--condition", "--sort", "--lang"}
OWN_WORDING = {*"--csv --html --hotwords-out --language --output --scheduler --worst".split()}


def parser_of(command):
    import_module(f"misheard.cli.{command}").add_arguments(parser := ArgumentParser())
    return parser


def options_of(command):
    return {
        action.option_strings[-1]: action
        for action in parser_of(command)._actions[1:]
        if action.option_strings
    }


def help_of(words, cli, capsys):
    with pytest.raises(SystemExit) as stop:
        cli(*words, "--help")
    assert stop.value.code == 0
    return capsys.readouterr().out


def examples_in(text):
    lines = re.findall(r"^  (?:echo .*\| )?misheard (.*)", text.replace("\\\n", ""), re.M)
    return [shlex.split(re.split(" [|>] ", line)[0], comments=True) for line in lines]


def test_an_option_is_the_same_in_every_command():
    forms = defaultdict(set)
    for command in OURS:
        for name, action in options_of(command).items():
            # Unasked, `normalize` puts no spaces between tokens.
            if name not in OWN_WORDING and (command, name) != ("normalize", "--unit"):
                own = None if name in OWN_DEFAULT else (repr(action.default), action.help)
                forms[name].add((type(action), action.dest, action.type, action.metavar, own))
    assert len(forms) > 60
    assert [name for name, found in forms.items() if len(found) > 1] == []


def test_whatever_reads_two_sides_reads_and_scores_them_alike():
    shared = set(options_of("align")) - {"--worst", "--errors-only", "--id", "--width", "--color"}
    shared -= {"--sort", "--severity-model"}
    assert {"--hyp-sheet", "--hyp-format", "--speakers"} <= shared
    for command in ("score", "analyze", "compare", "audit", "report"):
        assert shared - {"--json"} <= set(options_of(command))


@pytest.mark.parametrize("words", HELPS, ids=" ".join)
def test_each_help_has_an_example_that_works(words, write, cli, capsys):
    text = help_of(words, cli, capsys)
    examples = examples_in(text)
    assert examples
    assert max(map(len, text.partition("\n\n")[2].splitlines())) <= 100
    for name in ("ref", "hyp", "old", "new"):
        write(f"{name}.txt", "u1 a b\nu2 c d\n")
        write(f"{name}.trn", "a b (s1-u1)\n")
    write("ref.stm", "r 1 s 0 1 a\n"), write("hyp.ctm", "r 1 0 1 a\n")
    for command, *rest in examples:
        assert [command, *rest][: len(words)] == words
        if command != "compat":
            parser_of(command).parse_intermixed_args(rest)
        elif "--help" not in rest:
            assert cli(command, *rest)[0] == 0


def test_the_help_of_compat_lists_its_tools(cli, capsys):
    assert re.findall(r"^    (\S+)", help_of(["compat"], cli, capsys), re.M) == TOOLS


def test_the_first_help_says_where_to_start(cli, capsys):
    text = help_of([], cli, capsys)
    assert text.index("misheard score ref.txt hyp.txt") < text.index("commands:")
    assert all(f"\n  {name} " in text for name in COMMANDS)
    assert help_of(["help", "score"], cli, capsys) == help_of(["score"], cli, capsys)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("scor a a", "try `misheard score`"),
        ("cer a a", "try `misheard score --unit char`"),
        ("score a a --normalise zh", "try --normalize"),
        ("score a a --cer", "try --unit char"),
        ("score a a --by speaker", "it is for analyze, compare, report"),
        ("score a a a", "`misheard compare` and `report` take several systems"),
        ("compare a a", "error: compare takes REF BASELINE OTHER"),
        ("score a a --train-speakers-file a", "add --train FILE"),
        ("analyze a a --csv absent/out.csv", "name a file in a folder that exists"),
        ("analyze a a --keywords gbk", "save it as UTF-8"),
        ("analyze a a --utterance-keywords gbk", "save it as UTF-8"),
        ("score a a --rules gbk", "save it as UTF-8"),
        ("normalize odd.csv", "with --column and --id-column"),
    ],
)
def test_a_mistake_gets_one_message_whose_advice_applies(line, advice, write, cli):
    write("a", "u1 a b\n"), write("gbk", "u1 你好".encode("gbk")), write("odd.csv", "x,y,z\n1,2,3")
    status, out, err = cli(*line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert advice in err


def test_no_output_is_written_if_another_cannot_be(write, cli):
    ref = write("a", "u1 a b\n")
    assert cli("score", ref, ref, "--csv", "out.csv", "--save", "absent/a.result")[0] == 2
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("option", ["--normalize en", "--unit char", "--aligner kaldi"])
def test_a_stored_result_lends_its_options(option, write, cli):
    ref = write("a", "u1 a b\nu2 c\n")
    cli("score", ref, ref, "--save", "a.result", *option.split())
    assert option[2:].replace(" ", ":") in cli("compare", "a.result", ref)[1]
    assert cli("compare", "a.result", ref, *option.split())[0] == 0


def test_the_common_case_fits_the_first_screen_of_help(cli, capsys):
    screen = "\n".join(help_of(["score"], cli, capsys).splitlines()[:24])
    assert all(x in screen for x in ("score ref.txt hyp.txt", "--normalize P", "--unit", "--json"))
