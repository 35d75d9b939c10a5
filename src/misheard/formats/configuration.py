"""A TOML file's tables, with each key and each value's type checked."""

from __future__ import annotations

import tomllib
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import PurePath
from typing import Any, NamedTuple

from misheard.errors import InputError, quote
from misheard.formats.source import Path, Source


class Kind(NamedTuple):
    description: str
    types: tuple[type, ...]


TEXT = Kind("text in quotes", (str,))
PATH = Kind("a path in quotes", (str, PathLike))
SWITCH = Kind("true or false", (bool,))
WHOLE = Kind("a whole number", (int,))
NUMBER = Kind("a number", (int, float))
LIST = Kind("a list in square brackets", (list, tuple))
TABLE = Kind("a table, such as { name = 1 }", (Mapping,))
ENTRIES = Kind("a table or a list", (Mapping, list, tuple))


def read_toml(path: Path) -> dict[str, Any]:
    source = Source(path, "utf-8", "save it as UTF-8, as TOML requires")
    lines = source.lines()
    try:
        return tomllib.loads("\n".join([*lines, ""]))
    except RecursionError:
        raise InputError(f"{source.name} nests its brackets too deeply; remove some") from None
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).rpartition(" (at ")
        number = int(place[5:].partition(",")[0]) if place.startswith("line ") else len(lines)
        shown = lines[min(number, len(lines)) - 1].strip()
        remedy = (
            "put a path with backslashes in single quotes"
            if "\\" in shown
            else "text needs straight quotes, and each key may be set once"
        )
        raise source.error(number, f"not TOML ({problem}) at {quote(shown)}; {remedy}") from None


def check_keys(
    table: Mapping[str, Any], kinds: Mapping[str, Kind], hints: Mapping[str, str]
) -> None:
    """Refuse an unknown key or a wrong type. `hints` are for keys that belong elsewhere."""
    for key, value in table.items():
        if key not in kinds:
            raise InputError(f"unknown key {quote(key)}; {hints.get(key) or nearest(key, kinds)}")
        kind = kinds[key]
        if not isinstance(value, kind.types) or (
            kind in (WHOLE, NUMBER) and isinstance(value, bool)
        ):
            raise InputError(f"{key} must be {kind.description}, not {quote(value)}")


def nearest(name: object, known: Collection[str]) -> str:
    close = get_close_matches(str(name).lower(), known, n=1)
    return f"did you mean {quote(close[0])}?" if close else f"choose from {', '.join(known)}"


def named_entries(
    document: Mapping[str, Any], section: str, main_key: str
) -> dict[str, dict[str, Any]]:
    """The `[section.NAME]` or `[[section]]` tables, by name. A bare value is the main key's."""
    found = document.get(section)
    if not found:
        raise InputError(f'no {section}; add a table [{section}.NAME] with {main_key} = "..."')
    if isinstance(found, Mapping) and not isinstance(found.get(main_key, {}), Mapping):
        raise InputError(f"[{section}] needs a name; write [{section}.NAME]")
    entries: dict[str, dict[str, Any]] = {}
    for name, value in found.items() if isinstance(found, Mapping) else ((None, v) for v in found):
        table = dict(value) if isinstance(value, Mapping) else {main_key: value}
        main = table.get(main_key, len(entries) + 1)
        last_part = PurePath(str(getattr(main, "__name__", main))).name
        name = str(table.pop("name", name or last_part or main))
        if name in entries:
            raise InputError(f"{section} has {quote(name)} twice; give each its own name")
        entries[name] = table
    return entries
