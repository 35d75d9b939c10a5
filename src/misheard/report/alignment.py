"""An alignment as rows of text: reference above hypothesis, and a letter under each error."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from misheard.report.escape import for_terminal
from misheard.report.summary import format_counts
from misheard.report.tables import display_width
from misheard.scoring.alignment import Alignment
from misheard.scoring.utterances import Utterance

_LABELS = ("REF  ", "HYP  ", "     ")
_NARROWEST = 12
# Yellow, magenta and cyan stay distinct without red-green vision.
_COLORS = {"S": "\x1b[1;33m", "D": "\x1b[1;35m", "I": "\x1b[1;36m"}
_BOLD = "\x1b[1m"
_RESET = "\x1b[0m"


class _Cell(NamedTuple):
    """One step's three rows, each padded to `width` columns."""

    op: str
    rows: tuple[str, str, str]
    width: int


def format_utterance(utterance: Utterance, metric: str, width: int | None, color: bool) -> str:
    name = for_terminal(str(utterance.id))
    name = f"{_BOLD}{name}{_RESET}" if color else name
    rows = format_alignment(utterance.alignment, width, color)
    return f"{name}  %{metric} {format_counts(utterance)}\n{rows}"


def format_alignment(alignment: Alignment, width: int | None = None, color: bool = False) -> str:
    """Wrapped to `width` columns, by default the terminal's."""
    room = max((width or shutil.get_terminal_size((100, 24)).columns), _NARROWEST) - len(_LABELS[0])
    lines: list[list[_Cell]] = [[]]
    used = 0
    for step in alignment:
        for cell in _cells(*step, room):
            if used + cell.width > room and used:
                lines.append([])
                used = 0
            lines[-1].append(cell)
            used += cell.width + 1
    return "\n\n".join(_format_line(cells, color) for cells in lines)


def _format_line(cells: list[_Cell], color: bool) -> str:
    rows = []
    for row, label in enumerate(_LABELS):
        texts = [cell.rows[row] for cell in cells]
        if color:
            texts = [_paint(text, cell.op) for text, cell in zip(texts, cells, strict=True)]
        rows.append((label + " ".join(texts)).rstrip())
    return "\n".join(filter(None, rows))


def _paint(padded: str, op: str) -> str:
    text = padded.rstrip()
    return padded if op == "C" else f"{_COLORS[op]}{text}{_RESET}{padded[len(text) :]}"


@lru_cache(maxsize=8192)
def _cells(op: str, ref: str | None, hyp: str | None, room: int) -> list[_Cell]:
    """One cell, or several if a token is wider than a line."""
    sides = [list(_pieces(_visible(token), room)) if token else [] for token in (ref, hyp)]
    cells = []
    for part in range(max(map(len, sides))):
        texts = [pieces[part] if part < len(pieces) else "" for pieces in sides]
        width = max(1, *map(display_width, texts))
        top, bottom = (
            text + " " * (width - display_width(text)) if pieces else "*" * width
            for text, pieces in zip(texts, sides, strict=True)
        )
        cells.append(_Cell(op, (top, bottom, ("" if op == "C" else op).ljust(width)), width))
    return cells


def _visible(token: str) -> str:
    if token.isspace():
        return "␣"
    token = for_terminal(token)
    # A combining mark on its own would attach to the token before it.
    return token if display_width(token[0]) else f"◌{token}"


def _pieces(text: str, room: int) -> Iterator[str]:
    if display_width(text) <= room:
        yield text
        return
    piece = ""
    for char in text:
        if piece and display_width(piece + char) > room:
            yield piece
            piece = ""
        piece += char
    yield piece
