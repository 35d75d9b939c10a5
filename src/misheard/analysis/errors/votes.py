"""The changes to one reference on which several systems agree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from misheard.analysis.comparison.paths import shared_tokens
from misheard.data.alignment import Alignment
from misheard.kernels.calls import sequence_distance

FEWEST_VOTES = 3
# A run that is longer than a change by more tokens than this holds it only by chance.
_MOST_BESIDE = 12

# For each run of errors, its tokens in the reference and in the hypothesis.
Runs: TypeAlias = Iterable[tuple[range, range]]


class Change(NamedTuple):
    """These tokens in place of the reference's from `start` to `stop`."""

    start: int
    stop: int
    tokens: tuple[str, ...]

    @property
    def slots(self) -> range:
        """Token n is slot 2n + 1, and the gap before it slot 2n."""
        inserts = self.start == self.stop
        return range(2 * self.start + (not inserts), 2 * self.stop + inserts)


class Vote(NamedTuple):
    """By position, the systems that heard a change. `against` counts those that heard no error."""

    change: Change
    systems: list[int]
    against: int


def agreed_changes(
    ref: list[str],
    alignments: Sequence[Alignment],
    runs_of: Callable[[Alignment], Runs] = Alignment.runs,
) -> list[Vote]:
    """The changes with enough votes, in the order of the text. No two overlap.

    Each is some system's whole run of errors, so that none is a piece of a garbled word.
    `runs_of` gives the runs that count.
    """
    runs = {n: list(_runs(ref, x, runs_of(x))) for n, x in enumerate(alignments) if x.hyp}
    # A run also holds the gap on either side of it.
    run_at = {
        number: {slot: run for run in own for slot in range(2 * run.start, 2 * run.stop + 1)}
        for number, own in runs.items()
    }
    votes = []
    for change in {run for own in runs.values() for run in own}:
        heard = {n: {at[x] for x in change.slots if x in at} for n, at in run_at.items()}
        wrong = {number: found for number, found in heard.items() if found}
        if len(wrong) >= FEWEST_VOTES:
            systems = [n for n, found in wrong.items() if _holds(ref, found.pop(), change, found)]
            against = len(heard) - len(wrong)
            if len(systems) >= max(FEWEST_VOTES, against):
                votes.append(Vote(change, systems, against))
    chosen: list[Vote] = []
    taken: set[int] = set()
    for vote in sorted(votes, key=lambda x: (-len(x.systems), -len(x.change.slots), x.change)):
        if taken.isdisjoint(vote.change.slots):
            taken.update(range(2 * vote.change.start, 2 * vote.change.stop + 1))
            chosen.append(vote)
    return sorted(chosen)


def changed(ref: list[str], changes: Sequence[Change]) -> list[str]:
    """The reference after these changes, which are in order."""
    tokens, done = [], 0
    for start, stop, new in changes:
        tokens += [*ref[done:start], *new]
        done = stop
    return tokens + ref[done:]


def _runs(ref: list[str], alignment: Alignment, runs: Runs) -> Iterator[Change]:
    """A system's runs of errors. It may have taken another path through the alternatives."""
    own, places = shared_tokens(alignment.ref, ref)
    place_of = {-1: -1, **dict(zip(own, places, strict=True)), len(alignment.ref): len(ref)}
    for covered, heard in runs:
        if all(at in place_of for at in range(covered.start - 1, covered.stop + 1)):
            start, stop = place_of[covered.start - 1] + 1, place_of[covered.stop]
            if stop - start == len(covered):
                yield Change(start, stop, tuple(alignment.hyp[heard.start : heard.stop]))


def _holds(ref: list[str], run: Change, change: Change, other_runs: set[Change]) -> bool:
    """Whether a system's run of errors has the whole change in it, perhaps beside other errors."""
    if run == change:
        return True
    if other_runs or not run.start <= change.start <= change.stop <= run.stop:
        return False
    if max(run.stop - run.start, len(run.tokens)) > len(change.tokens) + _MOST_BESIDE:
        return False
    corrected = [*ref[run.start : change.start], *change.tokens, *ref[change.stop : run.stop]]
    saved = sequence_distance(ref[change.start : change.stop], change.tokens)
    left = sequence_distance(corrected, run.tokens)
    return left + saved == sequence_distance(ref[run.start : run.stop], run.tokens)
