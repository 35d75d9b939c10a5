"""Spreadsheets: a sheet with a header, perhaps under a title, then a row an utterance."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal, localcontext
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple
from zipfile import ZipFile, is_zipfile

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.formats.format_table import Request
from misheard.formats.source import Source, require_modest_growth
from misheard.formats.tables import headers
from misheard.formats.tables.named_rows import Records
from misheard.formats.tables.ods_extent import require_modest_extent

# A sign before, digits with or without commas, decimals, and a sign after: $#,##0.00, 0000 or 0%.
_NUMBER_FORMAT = r'"?([$€£¥￥]?)"?(#,##0|#*0+|#+)(?:\.(0+))?(%?)(?:_.)?'
_FORMULA = re.compile(rb"[<:]f[\s/>]")
_LAST_ROW = 1 << 20
_AS_TEXT = "format the cell as text and type it again"


class _Cell(NamedTuple):
    """A cell's value, and the text that it shows. `fault` says why that is not sure."""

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
        for name, cell in named.items():
            if cell.fault and (name in layout.texts or (name == layout.id and not cell.shown)):
                raise InputError(f"{source.name}, row {number}: {quote(name)} is {cell.fault}")
        records.add(
            number, {x: cell.shown if x in as_shown else cell.value for x, cell in named.items()}
        )
    return records.transcripts(request, layout)


def _first_rows(rows: _Rows) -> Iterator[tuple[int, list[str]]]:
    for number, row in islice(rows.items(), headers.TITLE_ROWS):
        yield number, [row.get(place, _EMPTY).shown for place in range(max(row) + 1)]


def _sheets(source: Source, wanted: str | None) -> dict[str, _Rows]:
    """The cells that are not empty, by sheet, row number and column."""
    data = source.data()
    try:
        with warnings.catch_warnings(action="ignore"):
            if not is_zipfile(BytesIO(data)):
                return _xls_or_ods(source, data, wanted)
            with ZipFile(BytesIO(data)) as archive:
                unpacked = sum(part.file_size for part in archive.infolist())
                require_modest_growth(source.name, len(data), unpacked)
                if "content.xml" in archive.namelist():
                    require_modest_extent(source.name, archive.read("content.xml"))
                    return _xls_or_ods(source, data, wanted)
                parts = (archive.read(x) for x in archive.namelist() if "sheet" in x.lower())
                return _xlsx(source, data, wanted, any(map(_FORMULA.search, parts)))
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    # openpyxl lets the errors of its parsers through, and a panic of calamine's is no `Exception`.
    except BaseException as error:
        raise InputError(
            f"{source.name} is not a readable spreadsheet ({quote(str(error))}); "
            "save it again as .xlsx"
        ) from None


def _chosen(source: Source, is_visible: dict[str, bool], wanted: str | None) -> list[str]:
    if wanted is not None and wanted not in is_visible:
        names = examples(is_visible, 8)
        raise InputError(f"{source.name} has no sheet {quote(wanted)}; it has {names}")
    return [wanted] if wanted else [name for name in is_visible if is_visible[name]]


def _xls_or_ods(source: Source, data: bytes, wanted: str | None) -> dict[str, _Rows]:
    from python_calamine import SheetVisibleEnum, load_workbook

    book = load_workbook(BytesIO(data))
    is_visible = {x.name: x.visible == SheetVisibleEnum.Visible for x in book.sheets_metadata}
    sheets: dict[str, _Rows] = {name: {} for name in _chosen(source, is_visible, wanted)}
    for name, rows in sheets.items():
        listed: Any = book.get_sheet_by_name(name, load_merged_cells=False)
        for number, row in enumerate(listed.iter_rows(preserve_errors=True), 1):
            # Every row is filled out to the farthest cell, so empty ones are passed over at once.
            filled = enumerate(row if row.count("") < len(row) else ())
            if cells := {place: _unformatted(x) for place, x in filled if str(x).strip()}:
                rows[number] = cells
    return sheets


def _unformatted(value: Any) -> _Cell:
    """A cell whose format is not known, so that 1 may show as 100%. That still does for an id."""
    if isinstance(value, str):
        return _Cell(value, value)
    digits = _shown_number(value, "General") if type(value) in (int, float) else ""
    return _Cell(digits or str(value), digits, f"not text; save the file as .xlsx, or {_AS_TEXT}")


def _xlsx(source: Source, data: bytes, wanted: str | None, has_formulas: bool) -> dict[str, _Rows]:
    """calamine is faster, but it has no formats or formulas, and one far cell exhausts memory."""
    from openpyxl import load_workbook

    book = load_workbook(BytesIO(data), read_only=True, data_only=True)
    is_visible = {sheet.title: sheet.sheet_state == "visible" for sheet in book.worksheets}
    # openpyxl gives either formulas or their results, so formulas cost a second reading.
    formulas = load_workbook(BytesIO(data), read_only=True) if has_formulas else None
    chosen = _chosen(source, is_visible, wanted)
    return {name: _rows(book[name], formulas and formulas[name]) for name in chosen}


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
            row[cell.column - 1] = row.get(cell.column - 1, _EMPTY)._replace(shown="", fault=fault)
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
