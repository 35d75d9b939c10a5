"""A file or standard input, as lines of text."""

from __future__ import annotations

import codecs
import os
import sys
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, islice
from typing import BinaryIO, TypeAlias

from misheard.errors import InputError

Path: TypeAlias = str | os.PathLike[str]

STDIN = "-"
_BLOCK_BYTES = 1 << 20
_OTHER_ENCODING = (
    "name its encoding with --encoding (usually gbk, utf-16 or utf-16-le), "
    "and the hypotheses' with --hyp-encoding if the two files differ"
)


class Source:
    """Nothing is read until lines are asked for, and then a block at a time.

    `remedy` is what to tell a user whose file is in another encoding.
    """

    def __init__(self, path: Path, encoding: str, remedy: str = _OTHER_ENCODING) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"expected the path of a file, not a {type(path).__name__}")
        try:
            "".encode(encoding)
        except (LookupError, TypeError, ValueError):
            raise InputError(f"unknown text encoding {encoding!r}; {_OTHER_ENCODING}") from None
        self.name = "standard input" if path == STDIN else os.fspath(path)
        self.encoding = encoding
        self.is_folder = path != STDIN and os.path.isdir(path)
        self.is_plain_file = (
            path != STDIN and os.path.isfile(path) and not self.name.endswith(".gz")
        )
        self.is_pipe = not (self.is_folder or os.path.isfile(path))
        self.extension = os.path.splitext(self.name.lower().removesuffix(".gz"))[1]
        self._bytes = _byte_blocks(path, self.name)
        self._marks: list[int] = []
        self._unread = _line_blocks(self._bytes, encoding, self.name, remedy, self._marks)
        self._lines: list[str] = []

    @property
    def had_byte_order_mark(self) -> bool:
        """In the lines read so far, from which it has been dropped."""
        return any(self._marks)

    def data(self) -> bytes:
        """For a format that is not text."""
        if data := b"".join(self._bytes):
            return data
        raise self.empty()

    def head(self, count: int) -> list[tuple[int, str]]:
        """The first lines that are not blank, with their numbers."""
        while True:
            numbered = enumerate(self._lines, 1)
            head = list(islice(((n, line) for n, line in numbered if line.strip()), count))
            if len(head) == count or not (more := next(self._unread, None)):
                return head
            self._lines += more

    def lines(self) -> list[str]:
        self._lines += chain.from_iterable(self._unread)
        return self._lines

    def drain(self) -> Iterator[tuple[int, str]]:
        """Every line, with its number, for the last time."""
        lines, self._lines = self._lines, []
        return enumerate(chain(_let_go(lines), chain.from_iterable(self._unread)), 1)

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def empty(self) -> InputError:
        return InputError(f"{self.name} is empty; check how it was made")


def _let_go(lines: list[str]) -> Iterator[str]:
    lines.reverse()
    while lines:
        yield lines.pop()


def _byte_blocks(path: Path, name: str) -> Iterator[bytes]:
    try:
        if path == STDIN:
            if sys.stdin is None:
                raise InputError("standard input is closed; give the path of a transcript file")
            yield from _unzipped_blocks(sys.stdin.buffer, name)
        else:
            with open(path, "rb") as file:
                yield from _unzipped_blocks(file, name)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}; check the path") from None


def _unzipped_blocks(file: BinaryIO, name: str) -> Iterator[bytes]:
    start = file.read(2)
    if start != b"\x1f\x8b":
        yield start + file.read(_BLOCK_BYTES)
        yield from iter(lambda: file.read(_BLOCK_BYTES), b"")
        return
    import gzip
    import zlib

    try:
        with gzip.open(BytesIO(start + file.read())) as unzipped:
            yield from iter(lambda: unzipped.read(_BLOCK_BYTES), b"")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file ({error}); copy it again") from None


def _line_blocks(
    blocks: Iterator[bytes], encoding: str, name: str, remedy: str, marks: list[int]
) -> Iterator[list[str]]:
    """`marks` gets the number of byte-order marks dropped from each block."""
    decoder = codecs.getincrementaldecoder(encoding)()
    unfinished: list[str] = []
    count = 0
    for block in chain(filter(None, blocks), [b""]):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            line = count + block.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise _not_text(name, line, encoding, remedy, binary=b"\0" in block) from None
        if "\0" in text:
            line = count + text.count("\n", 0, text.index("\0")) + 1
            raise _not_text(name, line, encoding, remedy, binary=True)
        end = text.rfind("\n") + 1
        if end or not block:
            whole = "".join([*unfinished, text[:end] if block else text])
            marks.append(whole.startswith("\ufeff") + whole.count("\n\ufeff"))
            lines = _split(whole)
            unfinished.clear()
            count += len(lines)
            if lines:
                yield lines
        unfinished.append(text[end:])


def _split(text: str) -> list[str]:
    """Not `splitlines`, which also breaks at characters that may stand inside a transcript."""
    if "\r" in text:
        # Two returns are what Python's csv module writes on Windows unless told otherwise.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files joined with `cat` keep a byte-order mark each.
    lines = text.removeprefix("\ufeff").replace("\n\ufeff", "\n").split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def _not_text(name: str, line: int, encoding: str, remedy: str, binary: bool) -> InputError:
    problem = f"this is binary data, not {encoding} text; if it is a transcript,"
    if not binary:
        problem = f"this is not valid {encoding};"
    return InputError(f"{name}, line {line}: {problem} {remedy}")
