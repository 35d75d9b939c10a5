import dataclasses
import inspect
import pickle
import random
import subprocess
import sys

import jiwer as real
import pytest
from click.testing import CliRunner
from jiwer.cli import cli as real_command

import misheard
import misheard.compat.jiwer as ours

PIECES = [
    *"a b c A ab the * 你 好 é e\u0301 İ 😀 , 。 won't can't let's n't it's 're 'd 'll 't".split(),
    *"'ve 'm <unk> [noise] < ] _".split(),
    *["\0", "\ud800", "\u200b"],
]
GAPS = [" "] * 12 + ["", "  ", "\t", "\n", " \t", "\xa0", "\u3000", "\u3000\u3000", "\x1c", "\x85"]
MEASURES = ["wer", "mer", "wil", "wip", "cer"]
PRESETS = [name for name in dir(real) if name.startswith(("wer_", "cer_"))]
TRANSFORMS = [
    *[(name, ()) for name in real.transforms.__all__ if name.startswith(("To", "Exp", "Reduce"))],
    ("Strip", ()),
    ("RemoveEmptyStrings", ()),
    ("RemoveKaldiNonWords", ()),
    ("RemoveMultipleSpaces", ()),
    ("RemovePunctuation", ()),
    ("RemoveWhiteSpace", ()),
    ("RemoveWhiteSpace", (True,)),
    ("RemoveSpecificWords", (["a", "the", "'re", "*"],)),
    ("SubstituteWords", ({"a": "b", "b": r"\g<0>c", "你": ""},)),
    ("SubstituteRegexes", ({r"(\w)b": r"\1", "a+": "x"},)),
    ("ReduceToListOfListOfWords", ("a",)),
    ("ReduceToSingleSentence", ("|",)),
]


def sentence(rng):
    pieces = PIECES[: rng.choice([2, 4, len(PIECES)])]
    words = rng.choices(pieces, k=rng.choice([0, 1, 2, 5, 9]))
    return rng.choice(["", "", *GAPS]) + "".join(word + rng.choice(GAPS) for word in words)


def corpora(count):
    rng = random.Random(count)
    for _ in range(count):
        size = rng.randrange(-2, 4)
        if size < 0:
            yield sentence(rng), sentence(rng)
        else:
            yield [sentence(rng) for _ in range(size)], [sentence(rng) for _ in range(size)]


def parameters(function):
    return list(inspect.signature(function).parameters)


def test_every_name_and_keyword_is_there():
    for name in dir(real):
        if not name.startswith("_") and name != "cli":
            assert name in ours.__all__
            if callable(original := getattr(real, name)):
                assert parameters(getattr(ours, name)) == parameters(original), name
    for module in ("alignment", "measures", "process", "transformations", "transforms"):
        for name in getattr(real, module).__all__:
            assert getattr(getattr(ours, module), name) is getattr(ours, name)
    assert not hasattr(ours, "compute_measures")


def test_results_are_jiwers(compiled, thorough):
    # `repr` also tells 0 from 0.0.
    for pair in corpora((3000 if thorough else 500) if compiled else 60):
        for name in [*MEASURES, "process_words", "process_characters"]:
            assert repr(getattr(ours, name)(*pair)) == repr(getattr(real, name)(*pair)), pair


def test_every_kind_of_whitespace():
    for space in filter(str.isspace, map(chr, range(0x3001))):
        pair = f"{space}a{space}b {space}c  d", "a b c d "
        assert repr(ours.process_words(*pair)) == repr(real.process_words(*pair))


@pytest.mark.parametrize("preset", PRESETS)
def test_presets(preset, compiled):
    for pair in corpora(200 if compiled else 15):
        for name in ("wer", "process_words"):
            found, expected = (
                getattr(module, name)(*pair, getattr(module, preset), getattr(module, preset))
                for module in (ours, real)
            )
            assert repr(found) == repr(expected)


@pytest.mark.parametrize(("name", "arguments"), TRANSFORMS)
def test_transforms(name, arguments):
    found, expected = (getattr(module, name)(*arguments) for module in (ours, real))
    for text, _ in corpora(300):
        assert found(text) == expected(text)


def test_transforms_of_the_callers_own(compiled):
    def pipelines(module):
        class Backwards(module.ReduceToListOfListOfWords):
            def process_string(self, s):
                return [s.split()[::-1]]

        def split(texts):
            return [text.split(" ") for text in texts or [""]]

        nested = module.Compose([module.ToUpperCase(), module.wer_default])
        commas = module.Compose([module.ReduceToListOfListOfWords(",")])
        return [
            (Backwards(), module.ReduceToListOfListOfWords()),
            (split, split),
            (nested, commas),
            (module.wer_default, module.cer_default),
        ]

    for found, expected in zip(pipelines(ours), pipelines(real), strict=True):
        for pair in corpora(150 if compiled else 15):
            assert repr(ours.process_words(*pair, *found)) == repr(
                real.process_words(*pair, *expected)
            )
            assert ours.wer(*pair, *found) == real.wer(*pair, *expected)


def test_string_subclasses():
    class Text(str):
        pass

    split = ours.ReduceToListOfListOfWords()
    assert ours.wer([Text("a b")], [Text("a c")], split, split) == 0.5
    assert ours.process_words(Text("a b"), Text("a c"), split, split).hits == 1


@pytest.mark.parametrize("process", ["process_words", "process_characters"])
def test_text_output(process, compiled):
    rng = random.Random(0)
    for pair in corpora(600 if compiled else 40):
        found, expected = (getattr(module, process)(*pair) for module in (ours, real))
        flags = [rng.random() < 0.7 for _ in range(3)]
        layout = *flags[:2], rng.choice([None, 0, 7, 12, 30])
        assert ours.visualize_alignment(found, *layout) == real.visualize_alignment(
            expected, *layout
        )
        assert ours.collect_error_counts(found) == real.collect_error_counts(expected)
        tables = *flags, rng.choice([None, 1, 3])
        assert ours.visualize_error_counts(found, *tables) == real.visualize_error_counts(
            expected, *tables
        )


def test_results_are_dataclasses():
    found = ours.process_words("a b c", "a x")
    assert dataclasses.asdict(found) == dataclasses.asdict(real.process_words("a b c", "a x"))
    assert pickle.loads(pickle.dumps(found)) == found
    assert ours.AlignmentChunk("replace", 0, 1, 0, 1).type == "substitute"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ours.wer(["a", "b"], ["a"]), "2 references and 1 hypothesis"),
        (lambda: ours.wer(("a",), ("a",)), "a string or a list"),
        (lambda: ours.cer(None, "a"), "a string or a list"),
        (lambda: ours.wer("a", "a", ours.Strip()), "reference transform must give"),
        (lambda: ours.AlignmentChunk("swap", 0, 1, 0, 1), "unknown chunk type"),
        (lambda: ours.AlignmentChunk("equal", 1, 0, 0, 1), "ends before it starts"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(misheard.InputError, match=message):
        call()


@pytest.mark.slow
def test_a_real_set(data, needs_compiled):
    folder = data / "librispeech" / "test-clean"
    refs, hyps = (
        [line.partition(" ")[2] for line in sorted((folder / name).read_text("utf-8").splitlines())]
        for name in ("ref.txt", "rnnt_baseline.txt")
    )
    for process in ("process_words", "process_characters"):
        found, expected = (getattr(module, process)(refs, hyps) for module in (ours, real))
        assert repr(found) == repr(expected)
        assert ours.visualize_alignment(found) == real.visualize_alignment(expected)
    for name in MEASURES:
        assert getattr(ours, name)(refs, hyps) == getattr(real, name)(refs, hyps)


@pytest.fixture
def command(cli, write):
    def command(ref, hyp, *flags):
        return cli("compat", "jiwer", "-r", write("ref", ref), "-h", write("hyp", hyp), *flags)

    return command


def original_output(*flags):
    result = CliRunner().invoke(real_command, ["-r", "ref", "-h", "hyp", *flags])
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize("flags", ["", "-c", "-a", "-g", "-ca", "--global --align", "--cer -g -a"])
@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("the cat  sat\non\tit now\n", "the bat sat down\r\n on it now"),
        ("a b\nc d\n\n", "a b\nc x\n"),
        ("a b\nc d\n", "a b\nc x\n \n\n"),
        ("a b\n\nc d\n", "a b\n\nc x\n"),
        ("", ""),
    ],
)
def test_the_command_prints_what_jiwers_does(command, ref, hyp, flags):
    assert command(ref, hyp, *flags.split()) == (0, original_output(*flags.split()), "")


@pytest.mark.parametrize(
    ("ref", "hyp", "flags", "rate"),
    [
        ("a b\nI\nc\n", "a b\nx\nc\n", [], 0.25),
        ("a b\n\nc d\n", "\nx y\nc d\n", [], 1.0),
        ("a b\nc d\n\n\n", "a b\n\n", [], 0.5),
        ("a b c\nI\n", "a b c\n", ["-g"], 0.25),
    ],
)
def test_the_command_keeps_short_lines(command, ref, hyp, flags, rate):
    status, output, notes = command(ref, hyp, *flags)
    assert (status, output) == (0, f"{rate}\n")
    assert "that jiwer's command drops" in notes


def test_blank_lines_that_can_have_no_partner_are_left_out(command):
    status, output, notes = command("a b\n\nc d\n", "a b\nc x\n", "-a")
    assert (status, output) == (0, original_output("-a"))
    assert "left out the blank ones" in notes


def test_a_byte_order_mark_is_not_an_error(command):
    status, output, notes = command("\ufeffa b\n", "a b\n")
    assert (status, output) == (0, "0.0\n")
    assert "byte-order mark" in notes


@pytest.mark.parametrize(
    ("ref", "hyp", "flags", "message"),
    [
        ("a b\nc d\n", "a b\n", [], "ref has 2 lines and hyp has 1; give"),
        ("a b\n\n\nc d\n", "\na b\nc d\n", [], "--global"),
        ("a b\n", b"\xff\n", [], "hyp, line 1"),
        ("a b\n", "a b\n", ["-h", "absent"], "cannot read absent"),
        ("a b\n", "a b\n", ["-r", "-", "-h", "-"], "standard input"),
        ("a b\n", "a b\n", ["-x"], "--help"),
    ],
)
def test_the_command_refuses_bad_input(command, ref, hyp, flags, message):
    status, output, notes = command(ref, hyp, *flags)
    assert (status, output, notes.count("\n")) == (2, "", 1)
    assert message in notes


def test_the_command_reads_other_encodings(command):
    assert command("你好\n", "你们\n".encode("gbk"), "-c", "--hyp-encoding=gbk") == (0, "0.5\n", "")


def test_a_terminal_gets_no_control_characters(command, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\\u001b[2J" in command("a \x1b[2J\n", "a b\n", "-a")[1]


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="argparse itself imports them")
def test_a_rate_needs_no_slow_imports(write):
    code = """
import sys
from misheard.cli.main import main
main(["compat", "jiwer", "-r", "ref", "-h", "ref"])
print(sorted({"dataclasses", "inspect"} & set(sys.modules)))
"""
    write("ref", "a b\n")
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "0.0\n[]\n"
