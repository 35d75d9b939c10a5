"""CSV and TSV: a header that names the columns, perhaps under a title, then a row an utterance."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from misheard.errors import InputError, examples, plural, quote
from misheard.formats import columns
from misheard.formats.keys import looks_like_id
from misheard.formats.records import Records
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = "\t,;|"
_TITLE_LINES = 20
_QUOTING_REMEDY = "put a text that holds {!r} or a quote in double quotes, and double its own"


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    recognised: int


def find_header(source: Source, request: columns.Request) -> Header | None:
    """The line near the top, and the delimiter, that give the most names of ids and texts."""
    best = None
    for number, line in source.head(_TITLE_LINES):
        for delimiter in _DELIMITERS:
            names = [name.strip() for name in _cells(line[:10_000], delimiter)]
            while names and not names[-1]:
                names.pop()
            recognised = columns.recognised(names, request)
            if recognised > (best.recognised if best else 0):
                best = Header(number, delimiter, names, recognised)
        if best and best.recognised > 1:
            break
    return best


def parse(source: Source, request: columns.Request) -> list[Transcripts]:
    # An hour's transcript is past the default limit on one field.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    header = _header(source, request)
    names = [name for name in header.names if name]
    where = f"{source.name}, line {max(header.line, 1)}"
    layout = columns.choose(names, request, where)
    for name in (*layout.texts, layout.id):
        if names.count(name or "") > 1:
            raise InputError(f"{where}: two columns are called {quote(name)}; rename one")
    records = Records(source, "tsv" if header.delimiter == "\t" else "csv")
    for number, cells in _rows(source, header):
        row = dict(zip(header.names, cells, strict=False))
        row.pop("", None)
        records.add(number, row)
    if not records:
        raise source.empty()
    return records.transcripts(layout)


def _header(source: Source, request: columns.Request) -> Header:
    head = source.head(_TITLE_LINES)
    if not head:
        raise source.empty()
    header = find_header(source, request)
    if (header is None or header.recognised == 1) and len(request.sides) == 1:
        # An id and a text on each row need no header.
        for delimiter in _DELIMITERS:
            rows = [_cells(line, delimiter) for _, line in head]
            keyed = len(rows[0]) == 2 and all(looks_like_id(row[0].strip()) for row in rows)
            if keyed and not columns.recognised(rows[0], request):
                return Header(0, delimiter, ["id", "text"], 0)
    if header is None:
        number, line = head[0]
        cells = max((_cells(line, delimiter) for delimiter in _DELIMITERS), key=len)
        raise source.error(
            number,
            f"found no known column name among {examples(cells, 8)}; add a header such as "
            "id,ref,hyp, or name the columns with --id-column, --ref-column and --hyp-column",
        )
    if len(header.names) == 1 and source.extension != ".tsv":
        return header._replace(delimiter=",")
    return header


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _rows(source: Source, header: Header) -> Iterator[tuple[int, list[str]]]:
    width = len(header.names)
    quoted = header.delimiter != "\t" or _uses_quotes(source.lines()[header.line :])
    lines = (line for number, line in source.drain() if number > header.line)
    reader = _reader(lines, header.delimiter, quoted)
    number = header.line + 1
    remedy = _QUOTING_REMEDY.format(header.delimiter)
    try:
        for cells in reader:
            blank = not "".join(cells).strip() and (width > 1 or not cells)
            # Files joined with `cat` repeat the header.
            if not blank and cells != header.names:
                # Editors trim the tab before an empty last cell.
                if header.delimiter == "\t" and len(cells) == width - 1 and " " not in cells[0]:
                    cells.append("")
                if len(cells) < width or any(map(str.strip, cells[width:])):
                    found = plural(len(cells), "cell")
                    raise source.error(number, f"{found} where {width} were expected; {remedy}")
                yield number, cells
            number = header.line + reader.line_num + 1
    except csv.Error as error:
        raise source.error(number, f"broken quoting ({error}); {remedy}") from None


def _uses_quotes(lines: list[str]) -> bool:
    """Spreadsheets quote the cells of a TSV file; other writers leave quotes in the text."""
    if not any('"' in line for line in lines):
        return False
    try:
        return not any("\t" in cell for row in _reader(lines, "\t", True) for cell in row)
    except csv.Error:
        return False


def _reader(lines: Iterable[str], delimiter: str, quoted: bool) -> Reader:
    return csv.reader(
        (line + "\n" for line in lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=quoted,
        strict=True,
    )
