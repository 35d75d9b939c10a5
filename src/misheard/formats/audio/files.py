"""Find audio files: in a folder, and where a list says they are."""

from __future__ import annotations

import os
from collections.abc import Callable

from misheard.errors import InputError
from misheard.formats.recordings import AUDIO_EXTENSIONS

_EXTENSIONS = (*AUDIO_EXTENSIONS, "aif", "aiff", "amr", "au", "caf", "mov", "oga", "wma")


def is_audio(path: str) -> bool:
    return os.path.splitext(path)[1][1:].lower() in _EXTENSIONS


def audio_files(folder: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}; allow it, or move it")

    return [*filter(is_audio, files_below(folder, refuse))]


def files_below(folder: str, on_error: Callable[[OSError], None] | None = None) -> list[str]:
    """At any depth, through links, in order. But not hidden ones, such as macOS's ._ files."""
    files, seen = [], {os.path.realpath(folder)}
    for parent, folders, names in os.walk(folder, onerror=on_error, followlinks=True):
        unseen = []
        for name in sorted(folders):
            real = os.path.realpath(os.path.join(parent, name))
            if not name.startswith((".", "__")) and real not in seen:
                seen.add(real)
                unseen.append(name)
        folders[:] = unseen
        files += [os.path.join(parent, name) for name in names if not name.startswith(".")]
    return sorted(files)


def locate(path: str, listed_in: str) -> str:
    """A relative path starts at the list's folder, or else at the working folder."""
    beside = os.path.join(os.path.dirname(listed_in), os.path.expanduser(path))
    return path if os.path.isfile(path) and not os.path.isfile(beside) else beside
