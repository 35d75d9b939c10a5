"""One table that has the references, and a column for each system."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from misheard.data.frames import is_frame
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote, require_choice
from misheard.formats.guessing import decide
from misheard.formats.reading import read
from misheard.formats.tables.frames import read_frame
from misheard.formats.tables.rivals import clues_to_output

# The references with their other columns, and each system's texts.
Split: TypeAlias = tuple[Transcripts, dict[str, Transcripts]]

_REMEDY = "name the systems' columns with --hyp-column a,b, or in Python give those on their own"


def read_system_table(table: Any, options: Mapping[str, Any]) -> Split:
    """Split a file, a table in memory or `Transcripts`. `options` are those of `read_sides`."""
    if is_frame(table):
        table = read_frame(table, "ref", "the table")
    elif not isinstance(table, Transcripts):
        own = {key: value for key, value in options.items() if not key.startswith("hyp_")}
        table = read(table, column=own.pop("ref_column", None), **own)
    named = options.get("hyp_column")
    return _split(table, [name.strip() for name in named.split(",")] if named else ())


def _split(table: Transcripts, names: Sequence[str]) -> Split:
    for name in names:
        require_choice(f"column of {table.source}", name, table.fields)
    names = names or [name for name in table.fields if _is_system(table, name)]
    if not names:
        found = examples(table.fields, 12) or "its columns"
        raise InputError(f"{table.source}: found no system's transcripts among {found}; {_REMEDY}")
    others = {name: cells for name, cells in table.fields.items() if name not in names}
    refs = table.replace(fields=others, unread_predictions=None)
    systems = {x: refs.replace(texts=_texts(table, x), fields={}, column=x) for x in names}
    return refs, systems


def _is_system(table: Transcripts, name: str) -> bool:
    doubt = f"{table.source}: {quote(name)} may or may not be a system's transcripts; {_REMEDY}"
    return decide(clues_to_output(name, table), lambda *_: doubt)


def _texts(table: Transcripts, name: str) -> list[str]:
    for key, cell in zip(table.ids, table.fields[name], strict=True):
        if not isinstance(cell, str):
            raise InputError(
                f"{table.source}: {quote(name)} has {quote(cell)} for {quote(key)}, not a string; "
                'write "" where nothing was said'
            )
    return table.fields[name]
