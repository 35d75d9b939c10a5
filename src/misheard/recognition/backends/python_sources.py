"""Identify Python code by its source and imports, without running it: that may load a model."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from misheard.recognition.backends.fingerprints import is_installed, of_file, package_versions


def of_modules(names: Iterable[str], folder: str) -> list[tuple[str, object]]:
    """The user's modules by content, with all that they import; installed ones by release."""
    return [
        (name, package_versions(name) if is_installed(path) else of_file(path))
        for name, path in sorted(module_files(names, folder).items())
    ]


def module_files(names: Iterable[str], folder: str) -> dict[str, str]:
    """The file of each module, and of each that the user's modules among them import."""
    found: dict[str, str] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name in found or name.partition(".")[0] == "misheard":
            continue
        if (spec := find(name, folder)) is None or not spec.has_location:
            continue
        found[name] = str(spec.origin)
        if not is_installed(spec.origin):
            parent = name.rpartition(".")[0]
            package = name if spec.submodule_search_locations else parent
            waiting += [parent, *_imports(str(spec.origin), package)]
    return found


def of_script(path: str) -> list[tuple[str, object]]:
    return of_modules(_imports(path, ""), os.path.dirname(os.path.abspath(path)))


def find(name: str, folder: str) -> ModuleSpec | None:
    """Where a module is, on Python's path or in the folder, without importing its packages."""
    parent, _, last = name.rpartition(".")
    if parent:
        above = find(parent, folder)
        folders = above and above.submodule_search_locations
        return PathFinder.find_spec(last, list(folders)) if folders else None
    if not name.isidentifier():
        return None
    spec = PathFinder.find_spec(name, [*sys.path, folder])
    try:
        return spec if spec and spec.has_location else find_spec(name) or spec
    except ValueError:  # imported already, and not from a file
        return None


def _imports(path: str, package: str) -> Iterator[str]:
    try:
        tree = ast.parse(Path(path).read_bytes())
    except (SyntaxError, ValueError):  # compiled; or broken, which loading will report
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = ".".join(filter(None, [above, node.module]))
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
