"""The times of tokens, and the alignment that pairs only tokens whose times overlap."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from heapq import merge
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import NamedTuple

from misheard.errors import InputError
from misheard.kernels.meetings.time_constrained import TimeConstrainedAligner, Track
from misheard.pairing.meetings.passages import Passage
from misheard.pairing.meetings.streams import Stream
from misheard.text.places import Places

# Times are whole picoseconds, so that those equal on paper are equal here; this many fit 64 bits.
_LONGEST_SECONDS = 4_000_000
_MOST_CELLS = 1 << 30
# Words further outside their segment, in seconds, are timed from something else, such as a clip.
_SLACK = 1.0


class Spans(NamedTuple):
    tokens: list[str]
    starts: list[int]
    ends: list[int]


class Clock:
    """Gives each token a time: a share, by its length, of its word's or else its segment's.

    `tokens_of` normalises one word.
    """

    def __init__(
        self, passages: Sequence[Passage], collar: float, tokens_of: Callable[[str], list[str]]
    ) -> None:
        self._spelling = cache(lambda word: "".join(tokens_of(word)))
        first = min(passage.start for passage in passages)
        length = max(passage.end for passage in passages) - first
        if length > _LONGEST_SECONDS:
            raise InputError(f"its times span {length:.0f} seconds; write them in seconds")
        self._origin = _ticks(first)
        self._collar = _ticks(min(collar, length + 2 * _SLACK + 1))

    def of_reference(self, stream: Stream) -> Spans:
        """The reference tokens' spans. Each lasts for its share."""
        spans = Spans(stream.tokens, [], [])
        for passage in stream.passages:
            for start, length, before in self._shares(passage, passage.tokens):
                whole = before[-1] or 1
                edges = [start + length * count // whole for count in before]
                spans.starts.extend(edges[:-1])
                spans.ends.extend(edges[1:])
        return spans

    def of_hypothesis(self, stream: Stream) -> Spans:
        """The hypothesis units' spans: the middle of each share, give or take the collar."""
        middles: list[int] = []
        for passage in stream.passages:
            for start, length, before in self._shares(passage, passage.units):
                whole = 2 * before[-1]
                middles += [start + length * (a + b) // whole for a, b in pairwise(before)]
        collar = self._collar
        return Spans(stream.units, [at - collar for at in middles], [at + collar for at in middles])

    def _shares(self, passage: Passage, tokens: list[str]) -> Iterator[tuple[int, int, list[int]]]:
        """For each run of tokens: its start, its length, and the characters before each token."""
        marks = [(0, passage.start), *self._word_marks(passage, tokens), (len(tokens), passage.end)]
        for (first, start), (last, end) in pairwise(marks):
            if first < last:
                before = list(accumulate(map(len, tokens[first:last]), initial=0))
                yield _ticks(start) - self._origin, max(_ticks(end) - _ticks(start), 0), before

    def _word_marks(self, passage: Passage, tokens: list[str]) -> list[tuple[int, float]]:
        """The places between tokens at which timed words start and end, with those times."""
        marks: list[tuple[int, float]] = []
        if len(passage.words) < 2 or not tokens:
            return marks
        spellings = [self._spelling(word.text) for word in passage.words]
        places = Places(spellings, tokens, by_letter=True)
        for number, word in enumerate(passage.words):
            own = places.tokens_of(number)
            if not own or word.start is None or word.end is None:
                continue
            if word.start < passage.start - _SLACK or word.end > passage.end + _SLACK:
                return []
            # Words that make one token, as "twenty one" does, last from the first to the last.
            if marks and own.start < marks[-1][0]:
                marks[-1] = own.stop, word.end
            else:
                marks += (own.start, word.start), (own.stop, word.end)
        return marks


def _ticks(seconds: float) -> int:
    """Picoseconds, rounded to the digits that the float holds, which undoes its binary error."""
    return round(seconds * 1e9) * 10**3 if abs(seconds) < 1e6 else round(seconds * 1e6) * 10**6


def joined(units: Spans, words: list[str], first_units: Sequence[int]) -> Spans:
    """The spans of words, each from its first unit to its last."""
    starts = [units.starts[first] for first in first_units[:-1]]
    return Spans(words, starts, [units.ends[after - 1] for after in first_units[1:]])


def timed_operations(ref: Track, hyp: Track, most_matches: bool) -> str:
    overlaps = TimeConstrainedAligner(ref, hyp)
    if overlaps.area > _MOST_CELLS:
        raise InputError(
            f"its times leave {overlaps.area:,} pairs of tokens to weigh for two speakers, and the "
            f"limit is {_MOST_CELLS:,}; use a narrower --collar, or --speakers cp"
        )
    return overlaps.operations(most_matches)


def by_spelling(
    ops: str, ref: Spans, hyp: Spans, align: Callable[[list[str], list[str]], str]
) -> str:
    """In each run of errors, pair the tokens that `align` would, if their times allow."""

    def respelled(old: str, row: int, column: int) -> str:
        if not 0 < old.count("S") < len(old):
            return old
        rows, columns = len(old) - old.count("I"), len(old) - old.count("D")
        new = align(ref.tokens[row : row + rows], hyp.tokens[column : column + columns])
        for op in new:
            if op == "D":
                row += 1
            elif op == "I":
                column += 1
            elif hyp.starts[column] < ref.ends[row] and ref.starts[row] < hyp.ends[column]:
                row, column = row + 1, column + 1
            else:
                return old
        return new

    return "".join(_rewritten(ops, "SDI", respelled))


def in_order_of_time(ops: str, ref: Spans, hyp: Spans) -> str:
    """Put neighbouring deletions and insertions in the order in which they were spoken."""

    def ordered(old: str, row: int, column: int) -> str:
        if "D" not in old or "I" not in old:
            return old
        deleted = [(ref.starts[row + at] * 2, "D") for at in range(old.count("D"))]
        columns = range(column, column + old.count("I"))
        inserted = [(hyp.starts[at] + hyp.ends[at], "I") for at in columns]
        return "".join([op for _, op in merge(deleted, inserted, key=itemgetter(0))])

    return "".join(_rewritten(ops, "DI", ordered))


def _rewritten(ops: str, letters: str, rewrite: Callable[[str, int, int], str]) -> Iterator[str]:
    """The steps, with each run of these letters rewritten, given each side's tokens before it."""
    row = column = 0
    for number, run in enumerate(re.split(f"([{letters}]{{2,}})", ops)):
        yield rewrite(run, row, column) if number % 2 else run
        row += len(run) - run.count("I")
        column += len(run) - run.count("D")
