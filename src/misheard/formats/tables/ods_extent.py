"""Refuse an .ods sheet with a far-off cell. calamine holds every cell up to it, or aborts."""

from io import BytesIO
from xml.etree.ElementTree import iterparse

from misheard.errors import InputError

MOST_CELLS = 20_000_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def require_modest_extent(name: str, content: bytes) -> None:
    """`content` is the file's content.xml, in which one element may stand for many empty cells."""
    row = column = height = width = 0
    is_filled = False
    for _, element in iterparse(BytesIO(content)):
        kind = element.tag.removeprefix(_TABLE)
        if kind in ("table-cell", "covered-table-cell"):
            column += int(element.get(f"{_TABLE}number-columns-repeated", 1))
            if len(element) or any(key.endswith("value-type") for key in element.attrib):
                is_filled, width = True, max(width, column)
        elif kind == "table-row":
            row += int(element.get(f"{_TABLE}number-rows-repeated", 1))
            height = row if is_filled else height
            column, is_filled = 0, False
            element.clear()
        elif kind == "table":
            if height * width > MOST_CELLS:
                raise InputError(
                    f"{name} has a sheet whose cells reach row {height:,} and column {width:,}; "
                    "delete any stray cell, or save it as .xlsx"
                )
            row = height = width = 0
