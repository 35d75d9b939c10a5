"""Import a package that only some features need."""

from __future__ import annotations

import os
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


def has_icu() -> bool:
    """Whether ICU is there. A plain install has it wherever it has a wheel."""
    from importlib.util import find_spec

    return find_spec("icu") is not None


def import_icu() -> Any:
    if not has_icu():
        raise InputError(
            "languages other than English, Chinese and Japanese need PyICU, which has no wheel for "
            "this system; install it, as in `conda install -c conda-forge pyicu`, or score the "
            "text as written, with --language und"
        )
    return import_module("icu")


def package_file(package: str, *parts: str) -> str:
    """The path of a file in an installed package, found without importing it."""
    from importlib.util import find_spec

    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise InputError(f"misheard needs the package {package}; run: pip install {package}")
    return os.path.join(os.path.dirname(spec.origin), *parts)
