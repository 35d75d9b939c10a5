"""Words that were recognised, but scored under another speaker or at another time.

Such words are wrong twice: lost in one place, and extra in another. Without this they would pass
for failed decodes, clipped edges and hallucinations.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from misheard.analysis.errors.explanation import Wrong
from misheard.analysis.errors.receivers import Move, moves_by_time
from misheard.analysis.timeline import in_time_order
from misheard.data.segments import grouped
from misheard.pairing.matching import BY_TIME
from misheard.scoring.judging.differences import Error
from misheard.scoring.score import Score

# Fewer tokens in a row than this recur by chance, so they count only at the edges of neighbours.
_TELLING_RUN = 3
# Bounds the work on a phrase that is repeated throughout.
_MOST_CANDIDATES = 200


class _Run(NamedTuple):
    """One side of a span, from some token on. `turn` is its utterance's rank in time."""

    turn: int
    errors: list[Error]
    start: int


def find_moves(score: Score, wrong: Iterable[Wrong]) -> list[Move]:
    """Those that the hypothesis's times show, and then those that the words alone show."""
    matching = score.settings.matching
    if not (matching.speakers or matching.segments == BY_TIME):
        return []
    by_id = {each.utterance.id: each for each in wrong}
    meetings = score.attribution.recordings if score.attribution else {}
    heard = grouped(score.hyp.segments if meetings else (), lambda segment: segment.recording)
    moves: list[Move] = []
    for ids in in_time_order(score.ref, score.utterances.ids, by_channel=not matching.speakers):
        name = score.ref.recordings.get(str(ids[0]), "")
        heard_as = meetings[name].heard_as if name in meetings else {}
        timed = list(moves_by_time(score, ids, by_id, heard.get(name, ()), heard_as))
        turns = [(turn, by_id[key]) for turn, key in enumerate(ids) if key in by_id]
        moves += timed
        moves += _by_words(turns, bool(matching.speakers), heard_as, moved_errors(timed))
    return moves


def moved_errors(moves: Iterable[Move]) -> set[Error]:
    return {error for move in moves for error in (*move.lost, *move.extra)}


def _by_words(
    recording: Sequence[tuple[int, Wrong]],
    anywhere: bool,
    heard_as: Mapping[str, str | None],
    moved: set[Error],
) -> Iterator[Move]:
    """From one recording's wrong utterances, each with its rank in time.

    With `anywhere`, as in a meeting, the words may have gone further than to a neighbour.
    """
    extra: defaultdict[Hashable, list[_Run]] = defaultdict(list)
    for turn, errors in _sides(recording, "D", anywhere, moved):
        tokens = [error.hyp for error in errors]
        for start in range(max(1, len(tokens) - _TELLING_RUN + 1)):
            words = tuple(tokens[start : start + _TELLING_RUN])
            extra[_key(words, turn, anywhere)].append(_Run(turn, errors, start))
    taken: set[Error] = set()
    for turn, errors in _sides(recording, "I", anywhere, moved):
        tokens = [error.ref for error in errors]
        start = 0
        while start < max(1, len(tokens) - _TELLING_RUN + 1):
            words = tuple(tokens[start : start + _TELLING_RUN])
            keys = dict.fromkeys(_key(words, near, anywhere) for near in (turn - 1, turn + 1))
            free = [
                run
                for key in keys
                for run in extra.get(key, [])[:_MOST_CANDIDATES]
                if run.errors[run.start] not in taken
            ]
            found: list[Error] = []
            if free:
                run = min(free, key=lambda run: abs(run.turn - turn))
                for ours, theirs in zip(errors[start:], run.errors[run.start :], strict=False):
                    if ours.ref != theirs.hyp or theirs in taken:
                        break
                    found.append(theirs)
                taken.update(found)
            if found:
                lost = errors[start : start + len(found)]
                yield Move(lost, found, heard_as.get(str(found[0].id)))
            start += max(1, len(found))


def _key(words: tuple[str | None, ...], turn: int, anywhere: bool) -> Hashable:
    return words if anywhere and len(words) == _TELLING_RUN else (turn, words)


def _sides(
    recording: Iterable[tuple[int, Wrong]], without: str, anywhere: bool, moved: set[Error]
) -> Iterable[tuple[int, list[Error]]]:
    """Each span's errors that have a token on one side."""
    for turn, wrong in recording:
        for span in wrong.differences:
            errors = [error for error in span.errors if error.op != without and error not in moved]
            at_edge = span.ref.start == 0 or span.ref.stop == wrong.alignment.ref_len
            if errors and (at_edge or (anywhere and len(errors) >= _TELLING_RUN)):
                yield turn, errors
