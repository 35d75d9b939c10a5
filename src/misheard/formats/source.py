"""A file or standard input, as lines of text."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

from misheard.errors import InputError

Path: TypeAlias = str | os.PathLike[str]

STDIN = "-"
_OTHER_ENCODING = "name its encoding with --encoding (gbk and utf-16 are the usual ones)"


class Source:
    def __init__(self, path: Path, encoding: str) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"expected the path of a file, not a {type(path).__name__}")
        self.name = "standard input" if path == STDIN else os.fspath(path)
        self.extension = os.path.splitext(self.name.lower().removesuffix(".gz"))[1]
        text = self._decode(self._load(path), encoding)
        if not text:
            raise self.empty()
        # Not `splitlines`, which also breaks at characters that may stand inside a transcript.
        self.lines = text.removesuffix("\n").split("\n")

    def head(self, count: int) -> list[tuple[int, str]]:
        """The first lines that are not blank, with their numbers."""
        numbered = enumerate(self.lines, 1)
        return list(islice(((number, line) for number, line in numbered if line.strip()), count))

    def drain(self) -> Iterator[tuple[int, str]]:
        """The numbered lines, each let go once it is read, so that a file is not held twice."""
        lines, self.lines = self.lines, []
        for index, line in enumerate(lines):
            lines[index] = ""
            yield index + 1, line

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def empty(self) -> InputError:
        return InputError(f"{self.name} is empty: it holds no transcripts; check how it was made")

    def _load(self, path: Path) -> bytes:
        try:
            if path == STDIN:
                data = sys.stdin.buffer.read()
            else:
                with open(path, "rb") as file:
                    data = file.read()
        except OSError as error:
            raise InputError(
                f"cannot read {self.name}: {error.strerror}; give the path of a transcript file"
            ) from None
        return self._unzip(data) if data.startswith(b"\x1f\x8b") else data

    def _unzip(self, data: bytes) -> bytes:
        import gzip
        import zlib

        try:
            return gzip.decompress(data)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"{self.name} is a damaged gzip file ({error}); copy or compress it again"
            ) from None

    def _decode(self, data: bytes, encoding: str) -> str:
        try:
            text = data.decode(encoding)
        except LookupError:
            raise InputError(f"unknown text encoding {encoding!r}; {_OTHER_ENCODING}") from None
        except UnicodeDecodeError as error:
            line = data[: error.start].decode(encoding, "replace").count("\n") + 1
            raise self._not_text(line, encoding, b"\0" in data) from None
        except UnicodeError:
            raise self._not_text(1, encoding, False) from None
        if "\0" in text:
            raise self._not_text(text.count("\n", 0, text.index("\0")) + 1, encoding, True)
        if "\r" in text:
            # Two returns are what Python's csv module writes on Windows unless told otherwise.
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        # Files joined with `cat` keep a byte-order mark each.
        return text.removeprefix("\ufeff").replace("\n\ufeff", "\n")

    def _not_text(self, line: int, encoding: str, has_nul: bool) -> InputError:
        if has_nul:
            problem = f"this is binary data, not {encoding} text; if it is a transcript,"
        else:
            problem = f"this is not valid {encoding};"
        return self.error(line, f"{problem} {_OTHER_ENCODING}")
