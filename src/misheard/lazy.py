"""Import a package's public names on first use, so that a command loads only what it needs."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def import_name(
    namespace: dict[str, Any],
    modules: Mapping[str, str],
    name: str,
    load: Callable[[str], object] = import_module,
) -> object:
    """A module's `__getattr__`. `modules` lists each neighbour's names, with spaces between."""
    for module, names in modules.items():
        if name in names.split():
            found = load(f"{namespace['__package__']}.{module}")
            return namespace.setdefault(name, found if name == module else getattr(found, name))
    raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
