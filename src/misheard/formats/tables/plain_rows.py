"""The rows of a table that is not of transcripts, so that its ids may repeat."""

from __future__ import annotations

from collections.abc import Sequence

from misheard.data import columns
from misheard.data.escape import from_spreadsheet
from misheard.errors import InputError, quote
from misheard.formats.detect import structured_format
from misheard.formats.format_table import FORMATS, Request
from misheard.formats.source import ONLY_UTF8, Path, Source


def read_rows(path: Path, key: str, text: str, others: Sequence[str]) -> dict[str, dict[str, str]]:
    """The cells of the named columns in each row, by its place, such as "fixes.csv, line 2".

    The header is the row that names `key` and `text`.
    """
    source = Source(path, "utf-8", ONLY_UTF8)
    request = Request({"ref": text}, key, as_rows=True)
    names = [key, text, *others]
    remedy = f"it needs a header with {', '.join(names)}"
    format = structured_format(source, request)
    if format is None or not FORMATS[format].has_columns:
        raise InputError(f"{source.name} is not a table; {remedy}")
    [table] = FORMATS[format].read_sides(source, request)
    cells = {}
    for name in names:
        found = columns.matching(table.fields, [name])
        if len(found) != 1:
            raise InputError(f"{source.name} has {len(found)} columns {quote(name)}; {remedy}")
        cells[name] = ["" if cell is None else str(cell).strip() for cell in table.fields[found[0]]]
    return {
        place: {name: from_spreadsheet(cells[name][row]) for name in names}
        for row, place in enumerate(table.ids)
    }
