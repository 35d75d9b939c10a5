"""Files, folders and standard input, as bytes or as lines of text."""

from __future__ import annotations

import codecs
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from itertools import chain, compress, islice
from typing import BinaryIO, TypeAlias

from misheard.errors import InputError

Path: TypeAlias = str | os.PathLike[str]

STDIN = "-"
OPENING_LINES = 20
LONGEST_LINE = 256 << 20
# Past this size, a compressed file may grow only as much as any real text does.
FREELY_UNPACKED = 256 << 20
MOST_GROWTH = 100
# whisper.cpp's tokens may hold parts of a character's bytes, which its reader puts together.
_WHISPER_CPP = re.compile(rb'\s*\{\s*"(?:systeminfo"|transcription"\s*:\s*\[)')
_BLOCK_BYTES = 1 << 16
_OTHER_ENCODING = (
    "name its encoding with --encoding (usually gbk, utf-16 or utf-16-le), "
    "and the hypotheses' with --hyp-encoding if the two files differ; save any other file as UTF-8"
)
ONLY_UTF8 = "save it as UTF-8"


class Source:
    """A file, a folder or standard input. It is read a block at a time, as lines are asked for.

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
        self.extension = extension_of(self.name)
        self._bytes = _byte_blocks(path, self.name)
        self._dropped_marks: list[bool] = []
        self._unread = _line_blocks(self._bytes, encoding, self.name, remedy, self._dropped_marks)
        self._lines: list[str] = []

    @property
    def had_byte_order_mark(self) -> bool:
        """Whether a byte-order mark was dropped from the lines read so far."""
        return any(self._dropped_marks)

    def data(self) -> bytes:
        """All of its bytes, for a format that is not text."""
        if data := b"".join(self._bytes):
            return data
        raise self.empty()

    def head(self, count: int) -> list[tuple[int, str]]:
        """The first lines that are not blank, with their numbers."""
        head = list(islice(_filled(self._lines, 1), count))
        while len(head) < count and (more := next(self._unread, None)):
            head += islice(_filled(more, len(self._lines) + 1), count - len(head))
            self._lines += more
        return head

    def first_line(self) -> tuple[int, str]:
        """The first line that is not blank, with its number. A file without one is refused."""
        if not (head := self.head(1)):
            raise self.empty()
        return head[0]

    @cached_property
    def opening(self) -> list[str]:
        """The first lines that are not blank, from which the format is recognised."""
        return [line for _, line in self.head(OPENING_LINES)]

    def lines(self) -> list[str]:
        self._lines += chain.from_iterable(self._unread)
        return self._lines

    def drain_blocks(self) -> Iterator[list[str]]:
        """Every line, in blocks. They are not kept, so the file cannot be read again."""
        lines, self._lines = self._lines, []
        return chain(_let_go(lines), self._unread)

    def drain(self) -> Iterator[tuple[int, str]]:
        """Every line, with its number. They are not kept, so the file cannot be read again."""
        return enumerate(chain.from_iterable(self.drain_blocks()), 1)

    def drain_filled(self) -> Iterator[tuple[int, str]]:
        """As `drain`, without the blank lines."""
        return ((number, line) for number, line in self.drain() if line.strip())

    @contextmanager
    def at_line(self, line: int, layout: str = "") -> Iterator[None]:
        """Add the file and line, and how its lines are laid out, to an `InputError`."""
        try:
            yield
        except InputError as error:
            raise self.error(line, f"{error} ({layout})" if layout else str(error)) from None

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def empty(self) -> InputError:
        return InputError(f"{self.name} is empty; check how it was made")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Start an `InputError` with the place where it arose. In a hot loop, `try` is faster."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


def extension_of(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def _filled(lines: list[str], first_number: int) -> Iterator[tuple[int, str]]:
    return compress(enumerate(lines, first_number), map(str.strip, lines))


def _let_go(lines: list[str]) -> Iterator[list[str]]:
    """The lines in blocks, each of which can be freed once it has been used."""
    blocks = [lines[start : start + 1000] for start in reversed(range(0, len(lines), 1000))]
    lines.clear()
    while blocks:
        yield blocks.pop()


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
    packed = start + file.read()
    checked = False
    for block, growth in _gunzipped(packed, name):
        # Unpacking alone is quick, so a file that may be refused is refused before it is parsed.
        if growth > MOST_GROWTH and not checked:
            for _ in _gunzipped(packed, name):
                pass
            checked = True
        yield block


def require_modest_growth(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(FREELY_UNPACKED, MOST_GROWTH * packed):
        raise InputError(
            f"{name} unpacks to over {FREELY_UNPACKED >> 20} MiB and over {MOST_GROWTH} times its "
            "size, which no real transcript does; if it is one, give it as uncompressed text"
        )


def _gunzipped(packed: bytes, name: str) -> Iterator[tuple[bytes, float]]:
    """Each block, with how many times larger the file has grown so far."""
    import gzip
    import zlib

    stream = BytesIO(packed)
    try:
        with gzip.open(stream) as unzipped:
            while block := unzipped.read(16 * _BLOCK_BYTES):
                require_modest_growth(name, stream.tell(), unzipped.tell())
                yield block, unzipped.tell() / stream.tell()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file ({error}); copy it again") from None


def _line_blocks(
    blocks: Iterator[bytes], encoding: str, name: str, remedy: str, dropped: list[bool]
) -> Iterator[list[str]]:
    """The lines of each block. `dropped` gets whether byte-order marks were dropped from it."""
    decoder = codecs.getincrementaldecoder(encoding)()
    unfinished: list[str] = []
    count = unfinished_bytes = 0
    for block in chain(filter(None, blocks), [b""]):
        if not (count or unfinished) and _WHISPER_CPP.match(block):
            decoder.errors = "surrogateescape"
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            line = count + block.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise _not_text(name, line, encoding, remedy, binary=b"\0" in block) from None
        if "\0" in text:
            line = count + text.count("\n", 0, text.index("\0")) + 1
            raise _not_text(name, line, encoding, remedy, binary=True)
        # A last return may be the start of a line end that the next block finishes.
        end = text.rfind("\n") + 1 or text.rstrip("\r").rfind("\r") + 1
        unfinished_bytes = 0 if end else unfinished_bytes + len(block)
        if unfinished_bytes > LONGEST_LINE:
            raise InputError(
                f"{name}, line {count + 1}: the line is over {LONGEST_LINE >> 20} MiB; "
                "give each utterance a line of its own, as in JSON Lines"
            )
        if end or not block:
            whole = "".join([*unfinished, text[:end] if block else text])
            dropped.append(whole.startswith("\ufeff") or "\n\ufeff" in whole)
            lines = _split(whole)
            unfinished.clear()
            count += len(lines)
            if lines:
                yield lines
        unfinished.append(text[end:])


def _split(text: str) -> list[str]:
    """The lines of a text. `splitlines` would also break at characters inside a transcript."""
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


def files_below(folder: str, skip_unreadable: bool = False) -> list[str]:
    """The files at any depth, sorted. Links are followed, and hidden files are left out."""
    files, seen = [], {os.path.realpath(folder)}
    on_error = None if skip_unreadable else _refuse
    for parent, folders, names in os.walk(folder, onerror=on_error, followlinks=True):
        unseen = []
        # A folder goes by its own name rather than by that of a link beside it.
        for name in sorted(folders, key=lambda x: (os.path.islink(os.path.join(parent, x)), x)):
            real = os.path.realpath(os.path.join(parent, name))
            if not name.startswith((".", "__")) and real not in seen:
                seen.add(real)
                unseen.append(name)
        folders[:] = unseen
        files += [os.path.join(parent, name) for name in names if not name.startswith(".")]
    return sorted(files)


def _refuse(error: OSError) -> None:
    raise InputError(f"cannot read {error.filename}: {error.strerror}; allow it, or move it")
