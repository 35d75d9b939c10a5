"""CSV and TSV: a header that names the columns, perhaps under a title, then a row an utterance."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from misheard.data.transcripts import Transcripts
from misheard.errors import plural
from misheard.formats.format_table import Request
from misheard.formats.one_recording import AUDIO_EXTENSIONS
from misheard.formats.plain.id_detection import looks_like_id
from misheard.formats.source import Source
from misheard.formats.tables import headers
from misheard.formats.tables.named_rows import Records

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = "\t,;|"
_QUOTING_REMEDY = "put a text that holds {!r} or a quote in double quotes, and double its own"


class Header(NamedTuple):
    """A table's column names, and how many roles they name. If it has no header, `line` is 0."""

    line: int
    delimiter: str
    names: list[str]
    roles: int


def has_columns(source: Source, request: Request) -> bool:
    """Whether the lines have columns, other than an id and a text with a space between."""
    header = _named_header(source, request)
    lines = [line.strip() for _, line in source.head(headers.TITLE_ROWS)]
    if header is not None and header.roles > 1:
        below = [line for number, line in source.head(headers.TITLE_ROWS) if number > header.line]
        if all(header.delimiter in line for line in below[:1]):
            return True
    if all("\t" in line for line in lines):
        widths = {line.count("\t") for line in lines}
        spaced_start = any(" " in line.partition("\t")[0].strip() for line in lines)
        return spaced_start or (len(lines) > 1 and len(widths) == 1 and widths != {1})
    return _id_delimiter(lines, ",;|") is not None


def read(source: Source, request: Request, quoting: bool = True) -> list[Transcripts]:
    # An hour's transcript is past the default limit on one field.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    header = _header(source, request)
    records = Records(source, "tsv" if header.delimiter == "\t" else "csv")
    layout = records.choose(header.names, request, header.line)
    records.add_table(header.names, _rows(source, header, quoting))
    return records.transcripts(request, layout)


def _named_header(source: Source, request: Request) -> Header | None:
    rows = (
        ((number, delimiter), _cells(line, delimiter))
        for number, line in source.head(headers.TITLE_ROWS)
        # The delimiter that gives most cells goes first.
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True)
    )
    found = headers.best_header(rows, request)
    return Header(*found[0], *found[1:]) if found else None


def _id_delimiter(lines: list[str], delimiters: str) -> str | None:
    """The delimiter that follows an id at the start of every line, if there is one."""
    for delimiter in delimiters:
        starts = [line.partition(delimiter)[0].strip(' "') for line in lines]
        if not all(delimiter in line for line in lines) or len(set(starts)) < len(starts):
            continue
        # 1,000 people, or 1984, he said.
        if delimiter == "," and all(re.match(r"\d+,(?:\d{3}\b| )", line) for line in lines):
            continue
        if all(looks_like_id(start) or _is_audio_file(start) for start in starts):
            return delimiter
    return None


def _is_audio_file(name: str) -> bool:
    return "." in name and name.rpartition(".")[2].lower() in AUDIO_EXTENSIONS


def _header(source: Source, request: Request) -> Header:
    number, first = source.first_line()
    head = source.head(headers.TITLE_ROWS)
    header = _named_header(source, request)
    may_have_none = header is None or (header.roles == 1 and header.line > number)
    if may_have_none and len(request.sides) == 1:
        # An id and a text on each row need no header.
        delimiter = _id_delimiter([line for _, line in head], _DELIMITERS)
        if delimiter is not None and len(_cells(first, delimiter)) == 2:
            return Header(0, delimiter, ["id", "text"], 0)
    if header is None:
        cells = max((_cells(first, delimiter) for delimiter in _DELIMITERS), key=len)
        problem = headers.no_header(cells, request)
        if source.extension not in (".csv", ".tsv"):
            problem += "; if it is not a table, pass --format kaldi or --format lines"
        raise source.error(number, problem)
    if len(header.names) == 1 and source.extension != ".tsv":
        return header._replace(delimiter=",")
    return header


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))


def _rows(source: Source, header: Header, quoting: bool) -> Iterator[tuple[int, list[str]]]:
    width = len(header.names)
    quoted = quoting and (header.delimiter != "\t" or _uses_quotes(source.lines()[header.line :]))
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
    """Whether a TSV file's cells are quoted, as spreadsheets do, or its quotes are text."""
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
