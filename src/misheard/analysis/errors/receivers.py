"""Who received the words that a turn of a meeting lost: whoever was heard to speak at that time.

Scoring joins each speaker's turns, so those words count as extra in the receiver's turn before or
after, which may be minutes away.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from misheard.analysis.errors.explanation import Wrong
from misheard.data.segments import Segment, grouped, in_time_order
from misheard.kernels import calls
from misheard.kernels.rule import DEFAULT_RULE
from misheard.scoring.judging.differences import Error
from misheard.scoring.score import Score


class Move(NamedTuple):
    """Words that one utterance `lost`, and the errors that they make where they are `extra`.

    `speaker` is the hypothesis speaker who has them, if known. `extra` is empty if they happened
    to match words that this speaker had lost.
    """

    lost: list[Error]
    extra: list[Error]
    speaker: str | None


class _Track:
    """Timed segments, which can be looked up by time."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        self._segments = in_time_order(each for each in segments if each.end is not None)
        self._starts = [each.start or 0.0 for each in self._segments]
        self._ends = list(accumulate((each.end or 0.0 for each in self._segments), max))

    def around(self, turn: Segment, more: int) -> list[Segment]:
        """From the first to the last that overlaps the turn, and `more` on each side."""
        first = bisect_right(self._ends, turn.start or 0.0)
        return self._segments[
            max(0, first - more) : bisect_left(self._starts, turn.end or 0) + more
        ]

    def during(self, turn: Segment) -> list[Segment]:
        return [each for each in self.around(turn, 0) if _overlap(each, turn) > 0]


def moves_by_time(
    score: Score,
    ids: Sequence[Hashable],
    wrong: Mapping[Hashable, Wrong],
    heard: Iterable[Segment],
    heard_as: Mapping[str, str | None],
) -> Iterator[Move]:
    """In one recording, given its turns' ids and the hypothesis's segments."""
    times, tokens_of = score.ref.times, score.settings.tokenizer().tokens
    turns = [Segment(x, "", "", heard_as.get(x), *times[x]) for x in map(str, ids) if x in times]
    everyone, hypothesis = _Track(turns), _Track(each for each in heard if each.speaker)
    streams = {name: _Track(own) for name, own in grouped(turns, _speaker).items()}
    taken: set[Error] = set()

    def errors_in(segments: Iterable[Segment]) -> list[Error]:
        spans = (
            span for each in segments if each.id in wrong for span in wrong[each.id].differences
        )
        return [error for span in spans for error in span.errors]

    for turn in turns:
        lost = [error for error in errors_in([turn]) if error.ref]
        for name, segments in grouped(hypothesis.during(turn) if lost else (), _speaker).items():
            if name == turn.speaker:
                continue
            # A speaker who was matched with nobody has their words put in the nearest turn.
            stream = streams.get(name)
            said = {token for each in segments for token in tokens_of(each.text)}
            near = errors_in((stream or everyone).around(turn, 1))
            extra = [error for error in near if error.hyp in said and error not in taken]
            recognised = [error for error in lost if error.ref in said]
            move = _matched(recognised, extra, name)
            covered = 2 * sum(_overlap(each, turn) for each in segments) >= turn.duration
            if covered and not (stream and stream.during(turn)):
                # Nobody else's words explain what was heard, even if it was misheard too.
                counts = wrong[turn.id].alignment
                misheard = lost if counts.deletions == counts.ref_len else []
                unexplained = [] if recognised else extra
                move = Move(recognised or misheard, move.extra or unexplained, name)
            if move.lost:
                taken.update(move.extra)
                gone = set(move.lost)
                lost = [error for error in lost if error not in gone]
                yield move


def _matched(lost: list[Error], extra: list[Error], speaker: str) -> Move:
    """The words that are on both sides, in the same order."""
    sides = [error.ref for error in lost], [error.hyp for error in extra]
    ops = calls.sequence_operations(*sides, DEFAULT_RULE)
    ours, theirs = (
        [error for error, op in zip(errors, ops.replace(absent, ""), strict=True) if op == "C"]
        for errors, absent in ((lost, "I"), (extra, "D"))
    )
    return Move(ours, theirs, speaker)


def _speaker(segment: Segment) -> str:
    return segment.speaker or ""


def _overlap(one: Segment, other: Segment) -> float:
    return min(one.end or 0, other.end or 0) - max(one.start or 0, other.start or 0)
