"""Import a package that only some features need."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from misheard.errors import InputError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{purpose} needs the extra {extra!r}; in misheard's source folder, "
            f'run: pip install ".[{extra}]"'
        ) from None
