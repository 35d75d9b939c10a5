"""The ruled table that holds sclite's summaries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

PAGE_WIDTH = 80


class Row(NamedTuple):
    """`rule` is what the line above it is drawn with: `-`, `=` or nothing."""

    cells: Sequence[str]
    rule: str = ""
    centres_name: bool = False


def centred(text: str, width: int) -> str:
    """Unlike `str.center`, it always puts an odd space on the right."""
    return (" " * ((width - len(text)) // 2) + text).ljust(width)


def box(title: str, rows: Sequence[Row], bars: Sequence[int]) -> Iterator[str]:
    """`bars` are the columns that have a bar on their left, besides the first."""
    titles = title.split("//")
    longest = max(map(len, titles))
    widths = [max(map(len, column)) for column in zip(*(row.cells for row in rows), strict=True)]
    inner = sum(widths) + len(widths) - 1
    # A long title widens the columns evenly.
    spare = max(longest - inner, 0)
    shares = [int(spare * column / len(widths) + 0.5) for column in range(len(widths) + 1)]
    widened = [
        width + end - start for width, (start, end) in zip(widths, pairwise(shares), strict=True)
    ]
    inner += spare
    groups = [slice(*ends) for ends in pairwise([0, *bars, len(widths)])]
    rules = {
        "-": "+".join("-".join("-" * width for width in widened[group]) for group in groups),
        "=": "=" * inner,
    }
    margin = " " * ((PAGE_WIDTH - inner - 2) // 2)

    yield f"{margin},{'-' * inner}."
    for line in titles:
        yield f"{margin}|{centred(centred(line, longest), inner)}|"
    yield f"{margin}|{'-' * inner}|"
    for row in rows:
        if row.rule:
            yield f"{margin}|{rules[row.rule]}|"
        cells = list(map(centred, row.cells, widths))
        if not row.centres_name:
            cells[0] = row.cells[0].ljust(widths[0])
        cells = list(map(centred, cells, widened))
        yield f"{margin}|{'|'.join(' '.join(cells[group]) for group in groups)}|"
    yield f"{margin}`{'-' * inner}'"
