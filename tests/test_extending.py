"""The example package's language, format and metric, which know nothing of the commands."""

import csv
import inspect
import json
import pickle
import subprocess
import sys
import tomllib
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import pytest

import misheard
from misheard.cli.main import COMMANDS
from misheard.formats.format_table import FORMATS
from misheard.scoring import metric_options
from misheard.scoring.metric import METRICS
from misheard.text.languages import LANGUAGES

ROOT = Path(__file__).parents[1]
PLUGIN = ROOT / "examples/plugin"
OPTIONS = "--normalize", "pirate", "--metric", "openings"
# Of twelve speakers' ten utterances, "old" gets the first word wrong in six, and "new" in one.
TEXTS = {
    name: {
        f"{speaker}-1-{number:04}": "oh see land" if number < wrong + speaker % 2 else text
        for speaker in range(10, 22)
        for number in range(10)
    }
    for name, wrong, text in (
        ("ref", -1, "you see land"),
        ("old", 6, "Arr, ye see land!"),
        ("new", 1, "ye see land"),
    )
}


@pytest.fixture(autouse=True)
def installed(write, monkeypatch):
    """What installing the package leaves behind: its module, and a list of its entry points."""
    groups = tomllib.loads((PLUGIN / "pyproject.toml").read_text())["project"]["entry-points"]
    lines = (f"[{x}]\n{name} = {place}\n" for x in groups for name, place in groups[x].items())
    Path("toy-1.dist-info").mkdir()
    write("toy-1.dist-info/METADATA", "Name: toy\nVersion: 1\n")
    write("toy-1.dist-info/entry_points.txt", "".join(lines))
    for name, texts in TEXTS.items():
        write(f"{name}.toy", "".join(f"{key}={text}\n" for key, text in texts.items()))
    monkeypatch.syspath_prepend(PLUGIN)
    monkeypatch.syspath_prepend(Path.cwd())
    forget_plugins()
    yield
    forget_plugins()


def forget_plugins():
    for table in (FORMATS, LANGUAGES, METRICS):
        vars(table).pop("plugins", None)


def scored(name, ids=slice(None), **options):
    ref, hyp = (dict([*TEXTS[side].items()][ids]) for side in ("ref", name))
    return misheard.score(ref, hyp, normalize="pirate", metrics=["openings"], **options)


def test_the_page_shows_the_example():
    page = (ROOT / "docs/development/extending.md").read_text(encoding="utf-8")
    assert (PLUGIN / "misheard_toy.py").read_text() in page
    assert (PLUGIN / "pyproject.toml").read_text() in page


def test_score(cli):
    found = json.loads(cli("score", "ref.toy", "old.toy", *OPTIONS, "--json")[1])
    assert (found["errors"], found["metrics"]) == (78, {"openings": {"right": 0.35}})
    assert "normalize:pirate-v1" in found["signature"]
    _, out, notes = cli("score", "ref.toy", "old.toy", *OPTIONS)
    assert ("35.00%" in out, "read both files as toy" in notes) == (True, True)


def test_a_format_can_be_named(write, cli):
    hyp = write("hyp.txt", Path("new.toy").read_text())
    assert "[ 18 / 360," in cli("score", "ref.toy", hyp, "--hyp-format", "toy", *OPTIONS)[1]


def test_compare(cli):
    found = json.loads(cli("compare", "ref.toy", "old.toy", "new.toy", *OPTIONS, "--json")[1])
    own = found["systems"][1]["metrics"]["openings"]
    assert (own["value"], own["difference"], own["verdict"]) == (0.85, 0.5, "better")
    assert own["interval"][0] < 0.85 < own["interval"][1]


def test_report(cli):
    assert cli("report", "ref.toy", "old.toy", "new.toy", *OPTIONS, "-o", "page.html")[0] == 0
    assert "penings" in Path("page.html").read_text(encoding="utf-8")


def test_groups(cli):
    words = "analyze", "ref.toy", "old.toy", *OPTIONS, "--by", "speaker", "--json"
    groups = json.loads(cli(*words)[1])["groups"]["speaker"]
    assert {each["name"]: each["openings_right"] for each in groups} == {
        str(speaker): 0.3 if speaker % 2 else 0.4 for speaker in range(10, 22)
    }


@pytest.mark.parametrize("kept", [True, False])
def test_shards_add_up(kept):
    parts = (scored("old", ids, keep_utterances=kept) for ids in (slice(7), slice(7, None)))
    assert pickle.loads(pickle.dumps(sum(parts))).metrics == {"openings": {"right": 0.35}}


def test_stored_results_and_the_leaderboard():
    for name in ("old", "new"):
        misheard.save(scored(name), f"{name}.result", dataset="sea")
    board = misheard.leaderboard(["old.result", "new.result"])
    assert [each.sets["sea"].metrics["openings"].value for each in board.systems] == [0.85, 0.35]
    assert "85.00% (" in str(board)


# Only the second word is wrong, so its openings are right at one word, and wrong at two.
SECOND = {"u1": "you see land", "u2": "you see land"}, {"u1": "you sea land", "u2": "you see land"}
TWO = "--metric", "openings", "--opening-words", "2"


@pytest.fixture
def second(write):
    return [
        write(name, "".join(f"{key} {text}\n" for key, text in side.items()))
        for name, side in zip(("ref.txt", "hyp.txt"), SECOND, strict=True)
    ]


def figures(cli, *words):
    status, out, err = cli("compare", *words, "--json")
    assert status == 0, err
    return [each["metrics"]["openings"]["value"] for each in json.loads(out)["systems"]]


def test_an_option_is_a_keyword(second):
    assert misheard.score(*SECOND, metrics=["openings"]).metrics["openings"].right == 1
    two = {"metrics": ["openings"], "opening_words": 2}
    shards = misheard.score_shards([second], **two)
    for result in (
        misheard.score(*SECOND, **two),
        misheard.analyze(*SECOND, nbest={"u1": ["you"]}, **two).score,
        misheard.analyze(misheard.score(*SECOND, metrics=["openings"]), **two).score,
        pickle.loads(pickle.dumps(shards + shards)),
    ):
        assert result.metrics == {"openings": {"right": 0.5}}
    assert misheard.wer(*SECOND, **two) == 1 / 6


def test_an_option_is_a_flag_and_a_key(second, cli, write):
    assert "50.00%" in cli("score", *second, *TWO)[1]
    assert figures(cli, *second, "ref.txt", *TWO) == [0.5, 1]
    files = 'ref = "ref.txt"\nhyps = { x = "hyp.txt" }\n'
    sets = f"[sets.two]\n{files}[sets.one]\n{files}opening_words = 1\n"
    board = misheard.leaderboard(
        write("a.toml", f'metrics = ["openings"]\nopening_words = 2\n{sets}')
    )
    assert [each.metrics["openings"].value for each in board["x"].sets.values()] == [0.5, 1]
    assert "50.00%" in cli("leaderboard", write("b.toml", sets), *TWO)[1]


def test_switches_lists_and_choices(second, cli, monkeypatch):
    options = {
        "strict": misheard.Option(help="100% right", default=True),
        "sizes": misheard.Option(takes="N", repeated="--size", parse=int, choices=(1, 2)),
    }
    toy = import_module("misheard_toy")
    monkeypatch.setattr(
        toy, "OPENINGS", toy.OPENINGS._replace(options=toy.OPENINGS.options | options)
    )
    cli("score", *second, *TWO, "--no-strict", "--size", "2", "--size", "1", "--save", "a.result")
    stored = misheard.load("a.result").metrics["openings"].options
    assert stored == {"opening_words": 2, "strict": False, "sizes": [2, 1]}
    with pytest.raises(misheard.InputError, match="sizes cannot be 3; choose from 1, 2"):
        misheard.score(*SECOND, metrics=["openings"], sizes=[3])


def test_mistakes_with_an_option(second, cli):
    status, _, err = cli("score", *second, "--opening-words", "2")
    assert (status, "add --metric openings" in err) == (2, True)
    with pytest.raises(misheard.InputError, match="opening_words cannot be 'two'"):
        misheard.score(*SECOND, metrics=["openings"], opening_words="two")
    with pytest.raises(TypeError, match="unknown keyword 'opening'"):
        misheard.score(*SECOND, metrics=["openings"], opening=2)


@pytest.mark.parametrize("name", ["unit", "seed", "json"])
def test_an_option_may_not_have_a_name_of_ours(name, second, cli, capsys, monkeypatch):
    toy = import_module("misheard_toy")
    monkeypatch.setattr(toy, "OPENINGS", toy.OPENINGS._replace(options={name: toy.WORDS}))
    status, _, err = cli("score", *second, "--metric", "openings")
    assert (status, f"an option '{name}', which misheard has too" in err) == (2, True)
    with pytest.raises(SystemExit):
        cli("score", "--help")
    assert "--max-rate" in capsys.readouterr().out


def test_every_name_of_ours_is_reserved():
    functions = "score severity analyze compare audit leaderboard write_report score_shards".split()
    names = {x for each in functions for x in inspect.signature(getattr(misheard, each)).parameters}
    for command in COMMANDS.keys() - {"compat"}:
        import_module(f"misheard.cli.{command}").add_arguments(parser := ArgumentParser())
        if "--metric" in (flags := parser._option_string_actions):
            names |= {flag[2:].replace("-", "_") for flag in flags if flag.startswith("--")}
            names |= {action.dest for action in parser._actions}
    assert names - {*metric_options.OPTIONS, *metric_options.RESERVED} == {"options"}


def test_results_with_other_values_are_not_taken_for_alike(second, cli):
    cli("score", *second, "--metric", "openings", "--save", "one.result")
    cli("score", *second, *TWO, "--save", "two.result")
    status, _, err = cli("compare", "one.result", "two.result")
    assert (status, "opening_words 1 in one result, but 2 in another" in err) == (2, True)
    assert figures(cli, "one.result", "two.result", *TWO) == [0.5, 0.5]
    assert figures(cli, "one.result", "two.result", "--metric", "openings") == [1, 1]
    assert figures(cli, "two.result", "hyp.txt") == [0.5, 0.5]
    with pytest.raises(misheard.InputError, match="every shard the same way"):
        misheard.load("one.result") + misheard.load("two.result")


def test_the_help_lists_the_metric_and_its_options(cli, capsys):
    with pytest.raises(SystemExit):
        cli("score", "--help")
    text = " ".join(capsys.readouterr().out.split())
    assert "failures, openings; may be repeated" in text
    assert "--opening-words N how many words open an utterance (default: 1)" in text


def test_the_csv_has_each_utterances_figures(second, cli):
    cli("score", *second, *TWO, "--csv", "out.csv")
    rows = csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {row["id"]: row["openings_right"] for row in rows} == {"u1": "0.0", "u2": "1.0"}
    same_ids = sum(misheard.score("a", hyp, metrics=["openings"]) for hyp in "ab")
    assert [row["openings_right"] for row in same_ids.rows()] == [None, None]


def test_plain_files_load_no_other_reader_and_look_for_no_package(write):
    code = """
import sys
from misheard.cli.main import main
main(["score", "ref.txt", "ref.txt"])
loaded = [name for name in sys.modules if "formats.tables" in name]
main(["compare", "ref.txt", "ref.txt", "ref.txt", "--metric=punctuation", "--top", "1"])
print(loaded + [name for name in sys.modules if "importlib.metadata" in name])
"""
    write("ref.txt", "u1 a b")
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.endswith("[]\n"), result.stderr
