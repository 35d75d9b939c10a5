"""Rows as aligned columns of text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from misheard.report.escape import for_terminal

_WIDEST_CELL = 40


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(text)))


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]], layout: str) -> str:
    """`layout` has a < or a > for each column. The first heading is the table's title."""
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
