"""What one system gets right that another does not, and the tests made on that."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import compress, starmap
from math import fsum, sqrt
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from misheard.analysis.comparison.comparable import Rows
from misheard.analysis.comparison.distributions import normal_p, sign_test_p
from misheard.analysis.comparison.paths import shared_tokens
from misheard.analysis.errors.explanation import Explainer, Wrong
from misheard.analysis.errors.misplaced import find_moves, moved_errors
from misheard.analysis.errors.witnesses import Witnesses
from misheard.data.slots import slot_of
from misheard.scoring.judging.differences import Error
from misheard.scoring.score import Score

# A system's wrong utterances by id, with the causes of their errors.
Explained: TypeAlias = Mapping[Hashable, Wrong]

# As `_segments` cuts them, where both have their errors in the same places.
_SEGMENT = re.compile("[SDI](?:C?[SDI])*")


class UtteranceChange(NamedTuple):
    id: Hashable
    before: int
    after: int
    fixed: int
    introduced: int


class WordChange(NamedTuple):
    token: str
    fixed: int
    introduced: int


class CauseChange(NamedTuple):
    """A fixed error has its cause in the baseline, and an introduced one in the other system."""

    name: str
    fixed: int
    introduced: int


class Mapsswe(NamedTuple):
    """NIST's matched-pairs test. `mean` is the baseline's errors less the other's, per segment."""

    segments: int
    mean: float
    deviation: float
    z: float
    p_value: float


class McNemar(NamedTuple):
    """Utterances that only the other system, or only the baseline, got wholly right."""

    gained: int
    lost: int
    p_value: float


class Changes(NamedTuple):
    """`utterances` and `words` have all that changed, from most worsened to most improved.

    `causes` has the largest gain first.
    """

    fixed: int
    introduced: int
    utterances: list[UtteranceChange]
    words: list[WordChange]
    causes: list[CauseChange]
    mapsswe: Mapsswe
    mcnemar: McNemar


def explain(scores: Sequence[Score], rows: Sequence[Rows]) -> list[Explained]:
    """Each system's wrong utterances. Their errors have causes wherever the systems differ."""
    changed = [
        any(x.hyp != row[0].hyp or x.errors != row[0].errors for x in row)
        for row in zip(*rows, strict=True)
    ]
    known: list[Explained] = []
    witnesses = Witnesses(scores)
    for score, own in zip(scores, rows, strict=True):
        explainer = Explainer(score, witnesses)
        wrong = [explainer.wrong(each, each.alignment) for each in own if each.errors]
        differing = {each.position for each in compress(own, changed)}
        misplaced = moved_errors(find_moves(score, wrong))
        for number, each in enumerate(wrong):
            if each.utterance.position in differing:
                wrong[number] = explainer.explain(each, explainer.follow(each), misplaced)
        known.append({each.utterance.id: each for each in wrong})
    return known


def find_changes(base: Rows, other: Rows, known: tuple[Explained, Explained]) -> Changes:
    fixed: list[Error] = []
    introduced: list[Error] = []
    utterances, segments = [], []
    gained = lost = 0
    for ours, theirs in zip(base, other, strict=True):
        if not (ours.errors or theirs.errors):
            continue
        old = known[0].get(ours.id) or Wrong(ours, ours.alignment, [])
        new = known[1].get(theirs.id) or Wrong(theirs, theirs.alignment, [])
        if old.alignment.ops == new.alignment.ops and old.alignment.ref == new.alignment.ref:
            segments += [0] * len(_SEGMENT.findall(old.alignment.ops))
            continue
        old_errors, new_errors = _by_place(old, new)
        places = sorted(old_errors.keys() | new_errors.keys())
        gone, come, differences = [], [], []
        for place in places:
            before, after = old_errors.get(place, []), new_errors.get(place, [])
            differences.append(len(before) - len(after))
            if len(before) > len(after):
                gone += _surplus(before, after)
            elif len(after) > len(before):
                come += _surplus(after, before)
        if gone or come:
            utterances.append(
                UtteranceChange(ours.id, ours.errors, theirs.errors, len(gone), len(come))
            )
            fixed += gone
            introduced += come
        segments += _segments(places, differences)
        gained += not theirs.errors
        lost += not ours.errors
    words = starmap(WordChange, _tally(fixed, introduced, _token))
    causes = starmap(CauseChange, _tally(fixed, introduced, attrgetter("cause")))
    return Changes(
        len(fixed),
        len(introduced),
        sorted(utterances, key=lambda change: (change.before - change.after, str(change.id))),
        sorted(words, key=lambda change: (change.fixed - change.introduced, change.token)),
        sorted(causes, key=lambda change: (change.introduced - change.fixed, change.name)),
        _mapsswe(segments),
        McNemar(gained, lost, sign_test_p(gained, lost)),
    )


def _token(error: Error) -> str:
    return error.ref or error.hyp or ""


def _tally(
    fixed: list[Error], introduced: list[Error], key: Callable[[Error], str]
) -> list[tuple[str, int, int]]:
    gone, come = Counter(map(key, fixed)), Counter(map(key, introduced))
    return [(name, gone[name], come[name]) for name in gone | come]


def _by_place(old: Wrong, new: Wrong) -> list[dict[int, list[Error]]]:
    """Two systems' errors by place. Places are slots, but count only the tokens that both have.

    So where the two chose different alternatives, all of that choice is one place.
    """
    found = []
    shared_by_side = shared_tokens(old.alignment.ref, new.alignment.ref)
    for side, shared in zip((old, new), shared_by_side, strict=True):
        by_place: dict[int, list[Error]] = {}
        is_whole = isinstance(shared, range)
        for error in side.errors:
            slot = slot_of(error.ref_at, error.op)
            by_place.setdefault(slot if is_whole else _place(slot, shared), []).append(error)
        found.append(by_place)
    return found


def _place(slot: int, shared: Sequence[int]) -> int:
    before = bisect_left(shared, slot // 2)
    is_shared = slot % 2 == 1 and before < len(shared) and shared[before] == slot // 2
    return 2 * before + 1 if is_shared else 2 * before


def _surplus(errors: list[Error], others: list[Error]) -> list[Error]:
    """As many as there are more of, choosing those whose tokens the other side lacks."""
    if not others:
        return errors
    matched, surplus = Counter(map(_token, others)), []
    for error in errors:
        matched[_token(error)] -= 1
        if matched[_token(error)] < 0:
            surplus.append(error)
    return surplus[: len(errors) - len(others)]


def _segments(places: Sequence[int], differences: Sequence[int]) -> list[int]:
    """A segment ends after two words in a row that both got right, with nothing inserted."""
    segments: list[int] = []
    for index, (place, difference) in enumerate(zip(places, differences, strict=True)):
        if index and place // 2 - (places[index - 1] + 1) // 2 < 2:
            segments[-1] += difference
        else:
            segments.append(difference)
    return segments


def _mapsswe(segments: list[int]) -> Mapsswe:
    count = len(segments)
    mean = sum(segments) / max(1, count)
    deviation = sqrt(fsum((each - mean) ** 2 for each in segments) / max(1, count - 1))
    if not deviation:
        # sc_stats calls such systems the same, even if one is worse in every segment.
        return Mapsswe(count, mean, 0.0, 0.0, sign_test_p(count, 0) if mean else 1.0)
    z = mean * sqrt(count) / deviation
    return Mapsswe(count, mean, deviation, z, normal_p(z))
