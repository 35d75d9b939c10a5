"""Write an output whole or not at all, and never over an input."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, TextIO

from misheard.data.escape import for_terminal
from misheard.errors import InputError, is_closed_pipe
from misheard.formats.source import STDIN, Path

STDOUT = "-"


def refuse_overwriting(output: str, inputs: Iterable[str | None]) -> None:
    for path in filter(None, inputs):
        with suppress(OSError):
            found = os.fstat(sys.stdin.fileno()) if path == STDIN else os.stat(path)
            inside = os.path.realpath(output).startswith(os.path.join(os.path.realpath(path), ""))
            written = os.stat(output)
            same = stat.S_ISREG(found.st_mode) and os.path.samestat(found, written)
            # In a folder of inputs, an earlier table or report is all that cannot be one.
            if same or (inside and not output.lower().endswith((".csv", ".html"))):
                raise InputError(f"{output} is one of the inputs; choose another output file")


def refuse_protected(path: str) -> None:
    # Renaming needs only the folder's permission, and root needs none.
    if os.path.isfile(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"cannot write {path}: it is write-protected; choose another output file")


@contextmanager
def atomic_output(path: str) -> Iterator[TextIO]:
    try:
        if path == STDOUT:
            yield sys.stdout
            sys.stdout.flush()
        elif (descriptor := _descriptor(path)) is not None:
            # It may lead to a log that holds other output, which replacing or reopening would lose.
            with _open(os.dup(descriptor), "w") as file:
                yield file
        elif os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device cannot be replaced, only written to.
            with _open(path, "w") as file:
                yield file
        else:
            with _replacing(os.path.realpath(path)) as file:
                yield file
    except OSError as error:
        if not is_closed_pipe(error):
            raise InputError(
                f"cannot write {path}: {error.strerror}; choose another output file"
            ) from None


def write_lines(path: Path, lines: Iterable[str], inputs: Iterable[Path]) -> None:
    """Write lines that hold users' text, which a terminal gets escaped."""
    refuse_overwriting(os.fspath(path), [os.fspath(each) for each in inputs])
    with atomic_output(os.fspath(path)) as file:
        shown = map(for_terminal, lines) if file.isatty() else lines
        file.write("".join([f"{line}\n" for line in shown]))


def _descriptor(path: str) -> int | None:
    """The open file that a path such as /dev/stdout stands for."""
    folder, name = os.path.split(os.path.abspath(path))
    if folder in ("/dev/fd", "/proc/self/fd") and name.isdecimal():
        return int(name)
    return {"stdout": 1, "stderr": 2}.get(name) if folder == "/dev" else None


@contextmanager
def _replacing(path: str) -> Iterator[TextIO]:
    refuse_protected(path)
    draft = os.path.join(os.path.dirname(path), f".misheard-{os.urandom(6).hex()}.tmp")
    try:
        with _open(draft, "x") as file:
            if os.path.exists(path):
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def _open(path: str | int, mode: Literal["w", "x"]) -> TextIO:
    return open(path, mode, encoding="utf-8", errors="backslashreplace", newline="")
