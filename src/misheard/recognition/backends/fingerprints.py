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

LARGEST_READ = 16 << 20  # a larger file, such as weights, is known by its size and times


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def of_file(path: str | Path) -> str:
    status = os.stat(path)
    if status.st_size > LARGEST_READ:
        # A copy can keep the time of modification, but not the time of change.
        return digest(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:32]


def of_folder(folder: Path) -> str:
    """Every file in the folder or below it, except the hidden ones that tools keep there."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        found += [(str(p.relative_to(folder)), of_file(p)) for p in paths if p.is_file()]
    return digest(sorted(found))


def of_named(text: str) -> str | None:
    """What the text names, if that is a file other than a log, or is plainly a folder's path."""
    if os.path.isfile(text):
        return None if text.endswith(".log") else of_file(text)
    is_path = "/" in text.replace(os.sep, "/") or "model" in text.lower()
    # A folder that holds the working folder holds our own outputs too.
    if is_path and os.path.isdir(text) and not Path.cwd().is_relative_to(Path(text).resolve()):
        return of_folder(Path(text))
    return None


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
