"""Input past a stated limit is refused quickly, in little memory; mishaps lose no output."""

import gzip
import resource
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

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


def test_a_spreadsheet_that_unpacks_without_end(write):
    with (
        ZipFile(write("bomb.xlsx", ""), "w", ZIP_DEFLATED, compresslevel=1) as book,
        book.open("a.xml", "w") as part,
    ):
        part.writelines([b" " * (1 << 20)] * 257)
    assert "bomb.xlsx unpacks to over 256 MiB" in refusal("score", "bomb.xlsx")


@pytest.mark.slow
def test_a_parquet_file_that_unpacks_without_end(write):
    import pyarrow
    import pyarrow.parquet

    texts = pyarrow.DictionaryArray.from_arrays([0] * 3_000_000, ["word " * 2000])
    table = pyarrow.table({"ref": texts, "hyp": texts})
    pyarrow.parquet.write_table(table, write("bomb.parquet", ""), store_schema=False)
    with pytest.raises(misheard.InputError, match="unpacks to over 256 MiB"):
        misheard.read("bomb.parquet")


def test_a_full_disk_leaves_the_earlier_output_whole(write, tmp_path):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    write("ref.txt", "".join(f"u{number} a b c\n" for number in range(500)))
    for command, option in (("score", "--csv"), ("score", "--save"), ("report", "-o")):
        words = [command, "ref.txt", "ref.txt", option, write("out", "earlier")]
        result = subprocess.run(
            [sys.executable, "-B", "-m", "misheard", *words],
            capture_output=True,
            text=True,
            preexec_fn=fill_the_disk,
        )
        assert (result.returncode, (tmp_path / "out").read_text()) == (2, "earlier")
        assert "cannot write out: " in result.stderr
        assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "ref.txt"]


def test_a_kill_while_writing_leaves_the_earlier_output_whole(write, tmp_path):
    code = """
import os
from misheard.formats.output import atomic_output
with atomic_output("out") as file:
    file.write("later" * 100_000)
    os.kill(os.getpid(), 9)
"""
    write("out", "earlier")
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    assert (tmp_path / "out").read_text() == "earlier"
