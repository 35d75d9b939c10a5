"""What to call each system named on the command line."""

from __future__ import annotations

import os
from collections.abc import Sequence

from misheard.formats.recordings import recording_name


def name_and_path(word: str) -> tuple[str | None, str]:
    name, equals, path = word.partition("=")
    return (name, path) if equals and name and not os.path.exists(word) else (None, word)


def system_names(named: Sequence[tuple[str | None, str]]) -> list[str]:
    """The shortest that tell the systems apart: as given, else the file's name, else its path."""
    short = [
        name or recording_name(path.rstrip("/")).removesuffix(".result") for name, path in named
    ]
    full = [name or path for name, path in named]
    numbered = [f"{name} ({number})" for number, name in enumerate(short, 1)]
    return next(names for names in (short, full, numbered) if len(set(names)) == len(names))
