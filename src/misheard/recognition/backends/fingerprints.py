"""Hashes of models, files and settings, which say when a stored result can be reused."""

from __future__ import annotations

import hashlib
import os
import uuid
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from misheard.formats.audio.audio_files import is_audio
from misheard.formats.source import files_below

LARGEST_READ = 16 << 20  # a larger file, such as weights, is known by its size and times


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def of_file(path: str | Path) -> str:
    """A hash of a small file's content, or of the size and times of a large one."""
    status = os.stat(path)
    # A value may happen to name a corpus's folder, which must not be read whole.
    if status.st_size > LARGEST_READ or is_audio(os.fspath(path)) or not os.access(path, os.R_OK):
        # A copy can keep the time of modification, but not the time of change.
        return digest(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:32]


def of_folder(folder: Path) -> str:
    """A hash of every file in the folder or below it, except logs and hidden files."""
    paths = filter(_is_input_file, files_below(os.fspath(folder), skip_unreadable=True))
    return digest([(os.path.relpath(path, folder), of_file(path)) for path in paths])


def of_setting(name: str, value: object, start: str = "") -> object:
    """A setting's value as JSON can hold it, with a hash of any file or folder that it names."""
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        # Test sets are often in folders named after their language.
        content = None if name in ("language", "languages") else _of_path(text, start)
        return {"path": text, "content": content} if content else text
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, list | tuple):
        return [of_setting(name, item, start) for item in value]
    if isinstance(value, Mapping):
        return {repr(key): of_setting(name, item, start) for key, item in value.items()}
    return uuid.uuid4().hex  # any other object may have changed, so it matches nothing


def _of_path(text: str, start: str) -> str | None:
    if _is_input_file(path := os.path.join(start, text)):
        return of_file(path)
    if not os.path.isdir(path):
        return None
    # A folder that holds the working folder holds our own outputs too.
    working = Path.cwd(), Path(start).resolve()
    holds_outputs = any(each.is_relative_to(Path(path).resolve()) for each in working)
    return None if holds_outputs else of_folder(Path(path))


def named_files(settings: Mapping[str, object]) -> dict[str, str]:
    """A hash of each file that is a setting's value, by its path."""
    paths = [os.fspath(v) for v in settings.values() if isinstance(v, str | os.PathLike)]
    return {path: of_file(path) for path in paths if _is_input_file(path)}


def _is_input_file(path: str) -> bool:
    return os.path.isfile(path) and not path.endswith(".log")


def versions(*packages: str) -> list[str | None]:
    """The installed releases, found without importing them."""
    found = (next(iter(metadata.distributions(name=package)), None) for package in packages)
    return [distribution.version if distribution else None for distribution in found]
