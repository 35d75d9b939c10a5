"""Passages laid end to end, and a reference stream aligned with a hypothesis stream."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from misheard.pairing.meetings.passages import Passage
from misheard.text.places import Places
from misheard.text.scanning import mixed_tokens


class Stream:
    """One speaker's or channel's passages, laid end to end."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.tokens = list(chain.from_iterable([passage.tokens for passage in passages]))
        self.units = list(chain.from_iterable([passage.units for passage in passages]))

    @cached_property
    def first_units(self) -> list[int]:
        return list(accumulate([len(passage.units) for passage in self.passages], initial=0))

    def with_tokens(self, tokens: list[str], by_character: bool) -> Stream:
        """The same passages, with tokens that differ from theirs in a few places."""
        ends = Places([passage.tokens for passage in self.passages], tokens).ends
        cuts = [0, *ends[:-1], len(tokens)]
        passages = []
        for passage, (start, end) in zip(self.passages, pairwise(cuts), strict=True):
            own = tokens[start:end]
            units = mixed_tokens(" ".join(own)) if by_character else own
            passages.append(passage._replace(tokens=own, units=units))
        return Stream(passages)

    def find(self, unit: int) -> tuple[int, int]:
        """The number of the passage that holds a unit, and the unit's number in it."""
        number = bisect_right(self.first_units, unit) - 1
        return number, unit - self.first_units[number]

    def time_of(self, unit: int) -> float:
        """Roughly when a unit was spoken."""
        number, inside = self.find(unit)
        passage = self.passages[number]
        return passage.start + (passage.end - passage.start) * (inside + 0.5) / len(passage.units)


class StreamPair(NamedTuple):
    """Two aligned streams. `ops` aligns `ref.tokens` with `heard`, the hypothesis's tokens.

    `first_units` has the unit of `hyp` at which each of those starts, then the number of units.
    """

    ref: Stream
    hyp: Stream
    heard: list[str]
    first_units: Sequence[int]
    ops: str

    @property
    def errors(self) -> int:
        return len(self.ops) - self.ops.count("C")

    def time_of(self, token: int) -> float:
        return self.hyp.time_of(self.first_units[token])


SILENCE = Stream([])
