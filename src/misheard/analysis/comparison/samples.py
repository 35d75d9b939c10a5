"""One figure of several systems on the same utterances, with every pair of them tested once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from math import ceil, fsum
from operator import ne
from typing import NamedTuple, TypeAlias

from misheard.analysis.comparison.resampling import (
    ALPHA,
    Correction,
    Difference,
    Estimate,
    Interval,
    holm,
    least_p,
)
from misheard.data.counts import Counts, pool

FEWEST_SPEAKERS = 5
FEWEST_STRETCHES = 4

# Each utterance's unit, or None for the utterances themselves.
Labels: TypeAlias = Sequence[Hashable] | None
Corrections: TypeAlias = Mapping[float, Correction]


class Units(NamedTuple):
    """Each utterance's speaker and, in a meeting, its stretch of time; if they are resampled."""

    speakers: Labels = None
    stretches: Labels = None

    def among(self, positions: Sequence[int]) -> Units:
        """Those of some utterances. Too few speakers or stretches tell nothing, and are dropped."""
        return Units(
            _if_enough(self.speakers, positions, FEWEST_SPEAKERS),
            _if_enough(self.stretches, positions, FEWEST_STRETCHES),
        )

    @property
    def ways(self) -> list[Labels]:
        """Each way to resample. The least certain result counts."""
        return [self.speakers, self.stretches] if self.stretches else [self.speakers]


def _if_enough(labels: Labels, positions: Sequence[int], fewest: int) -> Labels:
    own = [labels[at] for at in positions] if labels else []
    return own if len(set(own)) >= fewest else None


class Figure(NamedTuple):
    """One system's estimate for each way to resample, and what each utterance adds to it."""

    estimates: list[Estimate]
    rows: Sequence[object]

    @classmethod
    def of_ratio(
        cls, parts: Sequence[float], sizes: Sequence[float], units: Units, is_share: bool = True
    ) -> Figure:
        """The ratio of two sums, given each utterance's term in both."""
        totals = ((_totals(labels, parts), _totals(labels, sizes)) for labels in units.ways)
        estimates = [Estimate.of_ratio(*each, is_share) for each in totals]
        return cls(estimates, list(zip(parts, sizes, strict=True)))

    @property
    def interval(self) -> Interval | None:
        found = [each.interval for each in self.estimates if each.interval]
        return (min(low for low, _ in found), max(high for _, high in found)) if found else None

    def minus(self, baseline: Figure) -> Difference:
        differing = sum(map(ne, self.rows, baseline.rows))
        pairs = zip(self.estimates, baseline.estimates, strict=True)
        found = [own.minus(base, differing) for own, base in pairs]
        return max(found, key=Difference.margin) if len(found) > 1 else found[0]


def _totals(labels: Labels, values: Sequence[float]) -> Sequence[float]:
    if labels is None:
        return values
    members: defaultdict[Hashable, list[float]] = defaultdict(list)
    for label, value in zip(labels, values, strict=True):
        members[label].append(value)
    return list(map(fsum, members.values()))


class PairedTest(NamedTuple):
    """How a system's figure differs from a baseline's. `System` describes the fields."""

    difference: float
    difference_interval: Interval | None
    p_value: float
    verdict: str
    units_needed: int | None = None
    detectable: float | None = None


class Sample:
    """Each system's figure. Whichever is the baseline, a pair has the same test."""

    def __init__(self, figures: Mapping[str, Figure], higher_is_better: bool = False) -> None:
        self.figures = figures
        self._higher_is_better = higher_is_better
        self._compared = figures

    @property
    def units(self) -> int:
        return next(iter(self.figures.values())).estimates[0].units

    @cached_property
    def pairs(self) -> dict[tuple[str, str], Difference]:
        figures = self._compared
        return {(a, b): figures[a].minus(figures[b]) for a, b in combinations(sorted(figures), 2)}

    @cached_property
    def _corrections(self) -> Corrections:
        return corrected_together([self])

    def difference(self, system: str, baseline: str) -> Difference:
        if (system, baseline) in self.pairs:
            return self.pairs[system, baseline]
        opposite = self.pairs[baseline, system]
        return opposite._replace(value=0 - opposite.value)

    def test(self, system: str, baseline: str, among: Corrections | None = None) -> PairedTest:
        """Corrected for this sample's pairs, or for those of all the samples that it is `among`."""
        pair = self.pairs[min(system, baseline), max(system, baseline)]
        p_value, level = (among or self._corrections)[pair.p_value]
        found = self.difference(system, baseline)
        if found.error is None:
            return PairedTest(found.value, None, p_value, "unclear")
        own, base = (self.figures[name].estimates[0].limits for name in (system, baseline))
        margin = found.margin(level)
        low = max(found.value - margin, min(found.value, own[0] - base[1]))
        high = min(found.value + margin, max(found.value, own[1] - base[0]))
        if p_value < ALPHA:
            verdict = "better" if (found.value > 0) == self._higher_is_better else "worse"
            return PairedTest(found.value, (low, high), p_value, verdict)
        needed = None
        if found.value:
            needed = _rounded_up(max(self.units + 1, self.units * found.growth_needed(level)))
        can_detect = found.differing and least_p(len(self.figures[system].rows)) < level
        detectable = found.detectable(level) if can_detect else None
        return PairedTest(found.value, (low, high), p_value, "unclear", needed, detectable)


def _rounded_up(count: float) -> int:
    """To two digits, since more would seem exact."""
    step: int = 10 ** max(0, len(str(int(count))) - 2)
    return step * ceil(count / step)


class Rates(Sample):
    """The error rates of several systems, from each one's counts for the same utterances.

    Where the systems chose different alternatives, a longer path must not be a gain. So their
    errors are compared over one length, and a difference is then given over the baseline's.
    """

    def __init__(self, systems: Mapping[str, Sequence[Counts]], units: Units) -> None:
        self.counts = {name: pool(rows) for name, rows in systems.items()}
        errors = {name: [each.errors for each in rows] for name, rows in systems.items()}
        lengths = {name: [each.ref_len for each in rows] for name, rows in systems.items()}
        super().__init__({x: Figure.of_ratio(errors[x], lengths[x], units) for x in systems})
        self.rests_on = {}
        for name, figure in self.figures.items():
            # A loop is one utterance's, however few speakers there are.
            by_utterance = figure.estimates[0]
            if units.speakers:
                by_utterance = Estimate.of_ratio(errors[name], lengths[name], is_share=True)
            self.rests_on[name] = by_utterance.rests_on
        first, *others = lengths.values()
        self._scales = dict.fromkeys(systems, 1.0)
        if any(each != first for each in others):
            longest = list(map(max, first, *others))
            self._compared = {x: Figure.of_ratio(errors[x], longest, units) for x in systems}
            self._scales = {x: sum(longest) / (self.counts[x].ref_len or 1) for x in systems}

    def difference(self, system: str, baseline: str) -> Difference:
        found, scale = super().difference(system, baseline), self._scales[baseline]
        # From the counts, it is free of the rounding in each rate.
        change = self.counts[system].errors - self.counts[baseline].errors
        value = found.value and change / (self.counts[baseline].ref_len or 1)
        return found._replace(value=value, error=found.error and scale * found.error)


def corrected_together(samples: Iterable[Sample]) -> Corrections:
    return holm([pair.p_value for each in samples for pair in each.pairs.values()])
