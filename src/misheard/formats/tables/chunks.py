"""The Open ASR Leaderboard's manifests, in which each chunk repeats its whole call's reference."""

from __future__ import annotations

from typing import Any

from misheard.data import columns
from misheard.data.transcripts import as_number
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request

PARENT, PLACE = "parent_id", "chunk_index"


def joined(
    table: dict[str, list[Any]], request: Request, path: str
) -> tuple[list[int], dict[str, list[Any]]] | None:
    """A table with a row for each call, and the rows where they start.

    None if it has no chunks, or they have references of their own, which makes them utterances.
    """
    if PARENT not in table or PLACE not in table:
        return None
    calls: dict[str, list[int]] = {}
    for row, parent in enumerate(table[PARENT]):
        if parent in (None, ""):
            return None
        calls.setdefault(str(parent), []).append(row)
    refs = [request.sides.get("ref"), *columns.matching(table, columns.REF + columns.TEXT)]
    ref = next((table[name] for name in refs if name is not None and name in table), None)
    if ref is None or any(ref[row] != ref[rows[0]] for rows in calls.values() for row in rows):
        return None
    for call, rows in calls.items():
        places = {as_number(table[PLACE][row]) for row in rows} - {None}
        if len(places) < len(rows):
            raise InputError(f"{path}: give each chunk of {quote(call)} its own {PLACE}")
        rows.sort(key=lambda row: float(table[PLACE][row]))
    hyps = [request.sides.get("hyp"), *columns.matching(table, columns.HYP)]
    found: dict[str, list[Any]] = {"id": [*calls]}
    for name, cells in table.items():
        groups = [[cells[row] for row in rows] for rows in calls.values()]
        # A chunk's duration is not its call's, even if all chunks are as long.
        is_of_a_chunk = columns.plain(name) in (*columns.DURATION, *columns.ID, "time")
        if name in hyps:
            found[name] = [_text(group) for group in groups]
        elif not is_of_a_chunk and all(group.count(group[0]) == len(group) for group in groups):
            found[name] = [group[0] for group in groups]
    return [rows[0] for rows in calls.values()], found


def _text(chunks: list[Any]) -> Any:
    """The chunks' texts as one; or a cell that is no text, to be refused as any other is."""
    others = [chunk for chunk in chunks if not isinstance(chunk, str)]
    return others[0] if others else " ".join(chunks)
