"""Positions that every system's alignment of an utterance shares.

Reference token i is slot 2i + 1, and what is inserted before it is in slot 2i.
"""

from __future__ import annotations


def slot_of(ref_at: int, op: str) -> int:
    """The slot of a step that has this many reference tokens before it."""
    return 2 * ref_at if op == "I" else 2 * ref_at + 1


def hypothesis_slots(ops: str) -> list[int]:
    """The slot of each hypothesis token."""
    slots, ref_at = [], 0
    for op in ops:
        if op != "D":
            slots.append(slot_of(ref_at, op))
        ref_at += op != "I"
    return slots
