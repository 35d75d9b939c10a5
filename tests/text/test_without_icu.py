"""Where ICU has no wheel, English and Chinese work, and other languages say what is missing."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
PROGRAM = (
    "import sys; sys.modules['icu'] = None; from misheard.cli.main import main; sys.exit(main())"
)


def without_icu(*words):
    return subprocess.run([sys.executable, "-c", PROGRAM, *words], capture_output=True, text=True)


@pytest.mark.parametrize(("folder", "language"), [("en", "English"), ("zh", "Chinese")])
def test_english_and_chinese_are_analysed_alike(folder, language, cli):
    files = [str(EXAMPLES / folder / name) for name in ("ref.txt", "hyp.txt")]
    for words in (["analyze", *files], ["score", *files, "--language", language]):
        assert without_icu(*words).stdout == cli(*words)[1]


def test_another_language_names_what_is_missing_and_can_be_scored_as_written(write):
    ref = write("ref.txt", "Das ist nicht der Zug, mit dem sie und ich nach Köln fahren.\n")
    hyp = write("hyp.txt", "Das ist nicht der Zug, mit dem sie und ich nach Bonn fahren.\n")
    refused = without_icu("score", ref, hyp)
    assert refused.returncode == 2
    assert "PyICU" in refused.stderr
    assert without_icu("score", ref, hyp, "--language", "und").stdout.startswith("%WER 7.69")
