"""Input past a stated limit is refused quickly, in a process with little memory."""

import gzip
import resource
import subprocess
import sys

import pytest

import misheard
from misheard.formats import source

MEMORY_CAP = 1 << 30


def refusal(*words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    command = [sys.executable, "-m", "misheard", *words]
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before < 3
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    return result.stderr


def test_a_file_that_unpacks_without_end(write):
    write("bomb.gz", gzip.compress(b"a b\n" * 4_000_000) * 1000)
    assert "bomb.gz unpacks to over 256 MiB" in refusal("score", "bomb.gz", "bomb.gz")


def test_a_small_file_may_be_very_repetitive(write):
    write("same.gz", gzip.compress(b"the cat\n" * 300_000))
    assert len(misheard.read("same.gz", format="lines")) == 300_000


def test_a_line_without_end(write, tmp_path):
    with open(write("long.txt", "u1 a\n"), "ab") as file:
        file.writelines([b"word " * (1 << 18)] * 210)
    message = refusal("score", "long.txt", "long.txt")
    (tmp_path / "long.txt").unlink()
    assert "long.txt, line 2: the line is over 256 MiB" in message


@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n", "\r\r\n"])
def test_the_limit_is_on_lines_however_they_end(write, monkeypatch, ending):
    monkeypatch.setattr(source, "LONGEST_LINE", 30)
    monkeypatch.setattr(source, "_BLOCK_BYTES", 7)
    name = write("a.txt", f"a b c{ending}{ending}" * 20)
    assert misheard.read(name, format="lines").texts == ["a b c", ""] * 20
