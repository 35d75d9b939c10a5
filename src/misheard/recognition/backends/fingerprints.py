"""Identities for stored results. In doubt they differ: a miss costs time, a stale hit the truth."""

from __future__ import annotations

import hashlib
import os
import sys
import sysconfig
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

from misheard.formats.audio.files import is_audio
from misheard.formats.walking import files_below

LARGEST_READ = 16 << 20  # a larger file, such as weights, is known by its size and times


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def of_file(path: str | Path) -> str:
    status = os.stat(path)
    # A value may happen to name a corpus's folder, which must not be read whole.
    if status.st_size > LARGEST_READ or is_audio(os.fspath(path)) or not os.access(path, os.R_OK):
        # A copy can keep the time of modification, but not the time of change.
        return digest(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:32]


def of_folder(folder: Path) -> str:
    """Every file in the folder or below it, except logs and hidden files."""
    paths = filter(_counts, files_below(os.fspath(folder), skip_unreadable=True))
    return digest([(os.path.relpath(path, folder), of_file(path)) for path in paths])


def of_named(text: str, start: str = "") -> str | None:
    """What the text names, seen from `start`, if that is a folder, or a file other than a log."""
    if _counts(path := os.path.join(start, text)):
        return of_file(path)
    if not os.path.isdir(path):
        return None
    # A folder that holds the working folder holds our own outputs too.
    working = Path.cwd(), Path(start).resolve()
    holds_outputs = any(each.is_relative_to(Path(path).resolve()) for each in working)
    return None if holds_outputs else of_folder(Path(path))


def named_files(settings: Mapping[str, object]) -> dict[str, str]:
    """The content of each file that is a setting's value."""
    paths = [os.fspath(v) for v in settings.values() if isinstance(v, str | os.PathLike)]
    return {path: of_file(path) for path in paths if _counts(path)}


def _counts(path: str) -> bool:
    return os.path.isfile(path) and not path.endswith(".log")


def versions(*packages: str) -> list[str | None]:
    """The installed releases, found without importing them."""
    found = (next(iter(metadata.distributions(name=package)), None) for package in packages)
    return [distribution.version if distribution else None for distribution in found]


def is_installed(path: str | None) -> bool:
    """Whether a module's file belongs to Python or to a package, and not to the user."""
    if path is None or not os.path.isabs(path):
        return path in (None, "built-in", "frozen")
    in_packages = not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)
    return in_packages or Path(path).is_relative_to(sysconfig.get_path("stdlib"))


def package_versions(module: str) -> list[str | None]:
    """The releases that provide an installed module."""
    top = module.partition(".")[0]
    return [] if top in sys.stdlib_module_names else versions(*_providers().get(top, []))


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()
