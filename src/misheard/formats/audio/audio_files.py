"""Find audio files: in a folder, and where a list says they are."""

from __future__ import annotations

import os

from misheard.formats.one_recording import AUDIO_EXTENSIONS
from misheard.formats.source import files_below

_EXTENSIONS = (*AUDIO_EXTENSIONS, "aif", "aiff", "amr", "au", "caf", "mov", "oga", "wma")


def is_audio(path: str) -> bool:
    return os.path.splitext(path)[1][1:].lower() in _EXTENSIONS


def audio_files(folder: str) -> list[str]:
    return [*filter(is_audio, files_below(folder))]


def locate(path: str, listed_in: str, working: str = "") -> str:
    """Find a listed file: from the list's folder, or else from the working folder."""
    beside = os.path.join(os.path.dirname(listed_in), os.path.expanduser(path))
    path = os.path.join(working, path)
    return path if os.path.isfile(path) and not os.path.isfile(beside) else beside
