"""Identities for stored results. In doubt they differ: a miss costs time, a stale hit the truth."""

from __future__ import annotations

import hashlib
import os
import pickle
import sys
import sysconfig
import uuid
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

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
    return [distribution and distribution.version for distribution in found]


def setting_value(value: object) -> object:
    """A setting's value as JSON can hold it, with the content of any file that it names."""
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        return {"path": text, "content": content} if (content := of_named(text)) else text
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, list | tuple):
        return [setting_value(item) for item in value]
    if isinstance(value, Mapping):
        return {repr(key): setting_value(item) for key, item in value.items()}
    return {"object": of_object(value)}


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


def of_object(value: object) -> str:
    """A function's or object's code and all the data it can reach, as they are now."""
    hashed = hashlib.sha256()
    try:
        _Describer(SimpleNamespace(write=hashed.update)).dump(value)
    except Exception:  # state that cannot be read may have changed, so it matches nothing
        return uuid.uuid4().hex
    return hashed.hexdigest()[:32]


class _Describer(pickle.Pickler):
    """Pickle, which is never read back, with the user's code by content instead of by name."""

    def reducer_override(self, value: Any) -> Any:
        parts = _parts(value)
        # As state, the parts are written after the value is memoised, so they may refer to it.
        return NotImplemented if parts is None else (dict, (), parts)

    def persistent_id(self, value: object) -> str | None:
        if isinstance(value, set | frozenset):  # whose order differs from process to process
            return digest(sorted(map(of_object, value)))
        return None


def _parts(value: Any) -> tuple[object, ...] | None:
    if isinstance(value, CodeType):
        counts = value.co_argcount, value.co_kwonlyargcount, value.co_flags
        return value.co_code, value.co_consts, value.co_names, value.co_varnames, counts
    if isinstance(value, ModuleType):
        path = getattr(value, "__file__", None)
        return value.__name__, None if is_installed(path) else of_file(str(path))
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        if is_installed(value.__code__.co_filename) or str(value.__module__).startswith(
            "misheard."
        ):
            return value.__module__, value.__qualname__, cells
        scope = value.__globals__
        used = [(name, scope[name]) for name in _names(value.__code__) if name in scope]
        return value.__code__, value.__defaults__, value.__kwdefaults__, cells, used
    if isinstance(value, type) and _is_users(value):
        members = {k: v for k, v in vars(value).items() if k not in _BOOKKEEPING}
        return value.__qualname__, value.__bases__, members
    if isinstance(value, staticmethod | classmethod):
        return (value.__func__,)
    if isinstance(value, property):
        return (value.fget,)
    if isinstance(value, MappingProxyType):
        return (dict(value),)
    if hasattr(type(value), "cache_info"):  # functools.cache, which pickles by name
        return (value.__wrapped__,)
    return None


_BOOKKEEPING = {"__dict__", "__weakref__", "__slotnames__", "__dataclass_fields__", "_abc_impl"}


def _is_users(kind: type) -> bool:
    path = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return kind.__module__ == "__main__" or not is_installed(path)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
