"""Spreadsheets: a sheet with a header, perhaps under a title, then a row an utterance."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal, localcontext
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple
from zipfile import ZipFile

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.formats.format_table import Request
from misheard.formats.source import Source, require_modest_growth
from misheard.formats.tables import headers
from misheard.formats.tables.named_rows import Records

# A sign before, digits with or without commas, decimals, and a sign after: $#,##0.00, 0000 or 0%.
_NUMBER_FORMAT = r'"?([$€£¥￥]?)"?(#,##0|#*0+|#+)(?:\.(0+))?(%?)(?:_.)?'
_FORMULA = re.compile(rb"[<:]f[\s/>]")
_LAST_ROW = 1 << 20
_AS_TEXT = "format the cell as text and type it again"


class _Cell(NamedTuple):
    """A cell's value, and the text that it shows. `fault` says why that is not known."""

    value: Any
    shown: str = ""
    fault: str = ""


_Rows = dict[int, dict[int, _Cell]]
_EMPTY = _Cell("")


def read(source: Source, request: Request) -> list[Transcripts]:
    sheets = _sheets(source, request.sheet)
    found_headers = {
        name: header
        for name, rows in sheets.items()
        if (header := headers.best_header(_first_rows(rows), request))
    }
    if not any(sheets.values()):
        raise source.empty()
    if not found_headers:
        number, cells = next(_first_rows(next(filter(None, sheets.values()))))
        raise InputError(f"{source.name}, row {number}: {headers.no_header(cells, request)}")
    fullest = max(min(roles, 2) for _, _, roles in found_headers.values())
    candidates = [name for name, (_, _, roles) in found_headers.items() if roles >= fullest]
    if len(candidates) > 1:
        option = "--sheet" if "ref" in request.sides else "--hyp-sheet"
        raise InputError(
            f"{source.name}: the sheets {examples(candidates, 8)} could each hold the "
            f"transcripts; name one with {option}"
        )
    header_row, names, _ = found_headers[candidates[0]]
    records = Records(source, "xlsx", "row")
    layout = records.choose(names, request, header_row)
    as_shown = {*layout.texts, layout.id}
    places = {name: place for place, name in enumerate(names) if name}
    for number, row in sheets[candidates[0]].items():
        named = {name: row.get(place, _EMPTY) for name, place in places.items()}
        if number <= header_row or all(cell is _EMPTY for cell in named.values()):
            continue
        if name := next((x for x in named if x in as_shown and named[x].fault), None):
            raise InputError(f"{source.name}, row {number}: {quote(name)} is {named[name].fault}")
        records.add(
            number, {x: cell.shown if x in as_shown else cell.value for x, cell in named.items()}
        )
    return records.transcripts(request, layout)


def _first_rows(rows: _Rows) -> Iterator[tuple[int, list[str]]]:
    for number, row in islice(rows.items(), headers.TITLE_ROWS):
        yield number, [row.get(place, _EMPTY).shown for place in range(max(row) + 1)]


def _sheets(source: Source, wanted: str | None) -> dict[str, _Rows]:
    """The cells that are not empty, by sheet, row number and column."""
    from openpyxl import load_workbook

    data = source.data()
    try:
        with ZipFile(BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            unpacked = sum(part.file_size for part in archive.infolist())
            require_modest_growth(source.name, len(data), unpacked)
            book = load_workbook(BytesIO(data), read_only=True, data_only=True)
            if wanted is not None and wanted not in book.sheetnames:
                names = examples(book.sheetnames, 8)
                raise InputError(f"{source.name} has no sheet {quote(wanted)}; it has {names}")
            visible = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
            # openpyxl gives either formulas or their results, so formulas cost a second reading.
            parts = (archive.read(x) for x in archive.namelist() if "sheet" in x.lower())
            has_formulas = any(map(_FORMULA.search, parts))
            formulas = load_workbook(BytesIO(data), read_only=True) if has_formulas else None
            chosen = [wanted] if wanted else visible
            return {name: _rows(book[name], formulas and formulas[name]) for name in chosen}
    except (InputError, MemoryError):
        raise
    # openpyxl lets the errors of its zip, XML and number parsers through as they are.
    except Exception as error:
        raise InputError(
            f"{source.name} is not a readable spreadsheet ({quote(str(error))}); "
            "save it again as .xlsx"
        ) from None


def _rows(sheet: Any, formulas: Any) -> _Rows:
    """A sheet's cells. `formulas` is the same sheet with formulas in place of results, or None."""
    rows: _Rows = {}
    unsure = set()
    for cell in _cells(sheet):
        if cell.data_type == "n" and not cell.value:
            unsure.add((cell.row, cell.column))
        if cell.value is not None and str(cell.value).strip():
            rows.setdefault(cell.row, {})[cell.column - 1] = _as_shown(cell)
    # A program that writes a formula leaves its result out, or writes 0.
    for cell in _cells(formulas) if formulas and unsure else ():
        if cell.data_type == "f" and (cell.row, cell.column) in unsure:
            fault = "a formula with no saved result; open and save the file, or type the text"
            row = rows.setdefault(cell.row, {})
            row[cell.column - 1] = row.get(cell.column - 1, _EMPTY)._replace(fault=fault)
    return dict(sorted(rows.items()))


def _cells(sheet: Any) -> Iterator[Any]:
    from openpyxl.cell.read_only import EMPTY_CELL

    # Otherwise every row is filled out to the farthest cell of the sheet.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows()):
        if number > _LAST_ROW:
            raise ValueError("a row is past the last")
        if row:
            yield from (cell for cell in row if cell is not EMPTY_CELL)


def _as_shown(cell: Any) -> _Cell:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if cell.data_type == "e":
        return _Cell(value, fault=f"the error {quote(value)}; {_AS_TEXT}")
    if isinstance(value, str | bool):
        text = unescape(value) if isinstance(value, str) else str(value).upper()
        return _Cell(text, text)
    if not isinstance(value, int | float):
        return _Cell(str(value), fault=f"a date or a time ({value}); {_AS_TEXT}")
    shown = _shown_number(value, cell.number_format)
    fault = "" if shown else f"a number in the format {quote(cell.number_format)}; {_AS_TEXT}"
    # A label such as 007 keeps its zeros, and a time such as 1.25 its decimals.
    return _Cell(
        shown if shown.isdecimal() and int(shown) == value else f"{value:.15g}", shown, fault
    )


def _shown_number(value: float, format: str) -> str:
    """A number as the usual formats show it; "" for any other, or if digits may have been lost."""
    digits = f"{value:.15g}"
    if not abs(value) < 1e15 or "e" in digits:
        return ""
    if format.lower() in ("general", "@"):
        return digits
    parts = re.fullmatch(_NUMBER_FORMAT, format.partition(";")[0])
    if not parts or (";" in format and value <= 0) or len(format) > 40:
        return ""
    before, whole, decimals, percent = parts.groups("")
    number = abs(Decimal(digits)) * (100 if percent else 1)
    grouping = "," if "," in whole else ""
    with localcontext(rounding=ROUND_HALF_UP):
        written = f"{number:{grouping}.{len(decimals)}f}"
    integer, point, fraction = written.partition(".")
    sign = "-" if value < 0 else ""
    return sign + before + integer.zfill(whole.count("0")) + point + fraction + percent
