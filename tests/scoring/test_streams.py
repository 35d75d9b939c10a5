"""The installed command, with a standard stream that is closed or cannot be written."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")

COMMAND = "import sys; from misheard.cli.main import main; sys.exit(main())"


def run(words):
    line = ["sh", "-c", f'exec "$0" -c "$1" {words}', sys.executable, COMMAND]
    return subprocess.run(line, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_results_and_statuses_do_not_depend_on_the_notes(write, redirection):
    write("ref.txt", "u1 The cat.\nu2 Sat down.\n")
    done = run(f"normalize ref.txt {redirection}")
    assert (done.returncode, done.stdout) == (0, "u1 the cat\nu2 sat down\n")
    done = run(f"score ref.txt ref.txt {redirection}")
    assert (done.returncode, done.stdout[:9]) == (0, "%WER 0.00")
    done = run(f"score ref.txt absent.txt {redirection}")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("words", ["--version", "--help", "score --help"])
def test_the_help_and_the_version_report_a_full_disk(words):
    done = run(f"{words} >/dev/full")
    assert done.returncode == 2
    assert done.stderr.startswith("misheard: error: cannot write the output")
