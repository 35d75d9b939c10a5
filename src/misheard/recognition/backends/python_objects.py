"""Identify settings and callables as they are in memory."""

from __future__ import annotations

import dis
import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from misheard.recognition.backends.fingerprints import (
    digest,
    is_installed,
    of_named,
    package_versions,
)
from misheard.recognition.backends.python_sources import of_modules


def setting_value(value: object, start: str = "") -> object:
    """A setting's value as JSON can hold it, with the content of any file that it names."""
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        return {"path": text, "content": content} if (content := of_named(text, start)) else text
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, list | tuple):
        return [setting_value(item, start) for item in value]
    if isinstance(value, Mapping):
        return {repr(key): setting_value(item, start) for key, item in value.items()}
    return {"object": of_object(value)}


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
        return value.__name__, of_modules([value.__name__], os.getcwd())
    if isinstance(value, FunctionType):
        return _function_parts(value)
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


def _function_parts(function: FunctionType) -> tuple[object, ...]:
    module = str(function.__module__)
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    if is_installed(function.__code__.co_filename) or module.startswith("misheard."):
        return module, function.__qualname__, package_versions(module), cells
    steps = list(_instructions(function.__code__))
    names = [step.argval for step in steps if step.opcode in dis.hasname]
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    imports = [step.argval for step in steps if step.opname == "IMPORT_NAME"]
    # The user's own modules can differ from their files, if either has been changed.
    reached = *used, *cells, *map(sys.modules.get, imports)
    modules = [vars(each) for each in reached if isinstance(each, ModuleType)]
    own = [scope for scope in modules if not is_installed(scope.get("__file__"))]
    used += [scope[name] for scope in own for name in names if name in scope]
    imported = of_modules(imports, os.getcwd())
    defaults = function.__defaults__, function.__kwdefaults__
    return function.__code__, defaults, vars(function), cells, used, imported


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
