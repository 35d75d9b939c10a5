"""A result as paragraphs and tables, and those as aligned text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from misheard.data.escape import for_terminal

_WIDEST_CELL = 40
_WIDEST_TABLE = 120


class Table(NamedTuple):
    """`layout` has a < or a > for each column. The first heading is the table's title."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    layout: str


class FixedForm(NamedTuple):
    """Lines that rely on a terminal's columns, and the tables and sentences to show elsewhere."""

    text: str
    elsewhere: Sequence[Table | str]


class Code(str):
    """One line to copy, such as a command."""


class Best(str):
    """The best figure of its column, which is bold where there is bold."""


Section: TypeAlias = Table | FixedForm | str


def percent(fraction: float, sign: str = "") -> str:
    return f"{100 * fraction:{sign}.2f}"


def figures_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
    """A table with a name in its first column, and figures in the rest."""
    return Table(header, rows, "<".ljust(len(header), ">"))


def paragraph(lines: Iterable[str]) -> str:
    """Lines that may hold users' text, as one section. The empty ones are left out."""
    return "\n".join(for_terminal(line) for line in lines if line)


def merge_tables(sections: Iterable[Section]) -> list[Section]:
    """The sections, with neighbouring tables joined where they have the same header."""
    merged: list[Section] = []
    for section in sections:
        last = merged[-1] if merged else None
        if isinstance(section, Table) and isinstance(last, Table) and last.header == section.header:
            merged[-1] = last._replace(rows=[*last.rows, *section.rows])
        else:
            merged.append(section)
    return merged


def in_pieces(table: Table) -> FixedForm:
    """A table that a terminal shows a few columns at a time, each piece with the first column."""

    def text(columns: list[int]) -> str:
        header, *rows = ([row[at] for at in (0, *columns)] for row in (table.header, *table.rows))
        return format_table(
            [*map(str, header)], rows, "".join(table.layout[at] for at in (0, *columns))
        )

    pieces: list[list[int]] = [[]]
    for column in range(1, len(table.header)):
        lines = text([*pieces[-1], column]).split("\n")
        if pieces[-1] and max(map(display_width, lines)) > _WIDEST_TABLE:
            pieces.append([])
        pieces[-1].append(column)
    return FixedForm("\n\n".join(map(text, pieces)), [table])


def without_columns(sections: Iterable[Section]) -> Iterator[Table | str]:
    """The sections for a place where text is not set in columns."""
    for section in sections:
        yield from section.elsewhere if isinstance(section, FixedForm) else [section]


def display_width(text: str) -> int:
    # Loading wcwidth for an arrow would take a tenth of a short command's time.
    if text.replace("→", "").isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(text)))


def as_text(sections: Iterable[Section]) -> str:
    return "\n\n".join(map(_text_of, sections))


def _text_of(section: Section) -> str:
    if isinstance(section, Table):
        return format_table(*section)
    return section.text if isinstance(section, FixedForm) else section


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]], layout: str) -> str:
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    for row in cells[1:]:
        row[0] = f"  {row[0]}"
    widths = [max(map(display_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        padding = (
            " " * (width - display_width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        padded = (
            cell + space if side == "<" else space + cell
            for cell, space, side in zip(row, padding, layout, strict=True)
        )
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)


def _cell(value: object) -> str:
    text = for_terminal(str(value))
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 3]}..."
