"""How sure a rate or a difference is, by leaving out one speaker or utterance at a time.

The jackknife gives the standard error. With few units, or a few that outweigh the rest, that is
itself uncertain, so Student's t stands in for the normal.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import exp, fsum, inf, prod, sqrt
from operator import attrgetter, mul, sub
from typing import NamedTuple

from misheard.analysis.comparison.distributions import t_critical, t_p
from misheard.data.counts import Counts, error_rate

ALPHA = 0.05
# A standard error below this is only rounding.
_CERTAIN = 1e-12

Interval = tuple[float, float]
Groups = Sequence[Hashable] | None


class RateDifference(NamedTuple):
    """A system's rate minus a baseline's.

    `error` is its standard error, with `freedom` degrees; one unit alone has none. `least_p` is
    the least p that so few differing units can show. `limits` are the values that are possible.
    """

    value: float
    error: float | None
    freedom: float = 1.0
    least_p: float = 0.0
    limits: Interval = (-inf, inf)

    @property
    def margin(self) -> float:
        return inf if self.error is None else t_critical(ALPHA, self.freedom) * self.error

    @property
    def interval(self) -> Interval | None:
        if self.error is None:
            return None
        margin, (lowest, highest) = self.margin, self.limits
        return max(lowest, self.value - margin), min(highest, self.value + margin)

    @property
    def p_value(self) -> float:
        if self.error is None:
            return 1.0
        if self.error < _CERTAIN:
            return max(self.least_p, float(abs(self.value) < _CERTAIN))
        return max(self.least_p, t_p(self.value / self.error, self.freedom))


def mean_difference(differences: Sequence[RateDifference]) -> RateDifference:
    """The plain average over test sets, with Welch and Satterthwaite's degrees of freedom."""
    value = fsum(each.value for each in differences) / len(differences)
    if any(each.error is None for each in differences):
        return RateDifference(value, None)
    variances = [((each.error or 0) / len(differences)) ** 2 for each in differences]
    spread = fsum(x**2 / each.freedom for x, each in zip(variances, differences, strict=True))
    # The floors of k and m differing units, 2^(1-k) and 2^(1-m), make that of k + m.
    floors = [each.least_p / 2 for each in differences if each.value or each.error]
    freedom = fsum(variances) ** 2 / spread if spread else 1.0
    return RateDifference(value, sqrt(fsum(variances)), freedom, min(1.0, 2 * prod(floors)))


class Jackknife:
    """`lengths` has each unit's reference tokens."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self.units = len(lengths)
        self._length = sum(lengths)
        # Silent references count as one token in all, which their units share equally.
        sizes: Sequence[float] = lengths if self._length else [1 / self.units for _ in lengths]
        total = self._length or 1
        # Kish's effective number of units.
        effective = max(2.0, total**2 / (sum(map(mul, sizes, sizes)) or 1))
        self._freedom = effective - 1
        self._lengths_left = [total - size or 1 for size in sizes]

    def interval(self, errors: Sequence[int]) -> Interval | None:
        """A rate's interval, taken on its logarithm, since rates are skewed and never negative."""
        if self.units < 2:
            return None
        rate = error_rate(sum(errors), self._length)
        if rate == 0:
            # The rule of three: no error in n tokens bounds the rate at about 3 / n.
            return 0.0, min(1.0, error_rate(3, self._length))
        spread = t_critical(ALPHA, self._freedom) * self._standard_error(errors) / rate
        # Beyond a factor of e, the logarithm would stretch the top without reason.
        return rate * exp(-spread), rate * (exp(spread) if spread < 1 else exp(1) * spread)

    def difference(
        self, errors: Sequence[int], base: Sequence[int], grouped: bool
    ) -> RateDifference:
        changes = [*map(sub, errors, base)]
        value = error_rate(sum(changes), self._length)
        if self.units < 2:
            return RateDifference(value, None)
        error = self._standard_error(changes)
        least_p = 0.0
        if error < _CERTAIN or not grouped:
            # If only k units differ, chance puts them all one way once in 2^(k-1) times.
            least_p = min(1.0, 0.5 ** (sum(map(bool, changes)) - 1))
        return RateDifference(value, error, self._freedom, least_p)

    def _standard_error(self, errors: Sequence[int]) -> float:
        """The standard error of the rate that these errors, one count for each unit, make."""
        total = sum(errors)
        pairs = zip(errors, self._lengths_left, strict=True)
        return standard_error([(total - own) / length for own, length in pairs])


class _Units(NamedTuple):
    """One system's errors by unit, under one way of grouping the utterances."""

    jackknife: Jackknife
    errors: list[int]
    grouped: bool


class Sample:
    """Several systems' counts for the same utterances, from which any two can be tested.

    Each of `groupings` gives every utterance its unit, or is None for the utterances themselves.
    With several, the least certain result counts.
    """

    def __init__(self, systems: Mapping[str, Sequence[Counts]], *groupings: Groups) -> None:
        self._units: dict[str, list[_Units]] = {}
        self._highest: dict[str, float] = {}
        self.intervals: dict[str, Interval | None] = {}
        for name, rows in systems.items():
            lengths, errors = [each.ref_len for each in rows], [each.errors for each in rows]
            self._units[name] = own = [
                _Units(Jackknife(_totals(groups, lengths)), _totals(groups, errors), bool(groups))
                for groups in groupings
            ]
            # Only insertions take a rate above 1.
            inserted = _totals(groupings[0], [each.insertions for each in rows])
            ends = own[0].jackknife.interval(inserted) if any(inserted) else None
            self._highest[name] = highest = 1 + (ends[1] if ends else 0)
            found = [ends for each in own if (ends := each.jackknife.interval(each.errors))]
            lows, highs = zip(*found, strict=True) if found else ((), ())
            self.intervals[name] = (min(lows), min(highest, max(highs))) if found else None
        self.units = own[0].jackknife.units

    def difference(self, system: str, baseline: str) -> RateDifference:
        """Over the baseline's length, so that no system gains by choosing longer alternatives."""
        found = [
            base.jackknife.difference(own.errors, base.errors, base.grouped)
            for own, base in zip(self._units[system], self._units[baseline], strict=True)
        ]
        widest = max(found, key=attrgetter("margin")) if len(found) > 1 else found[0]
        limits = -self._highest[baseline], max(widest.value, self._highest[system])
        return widest._replace(least_p=max(each.least_p for each in found), limits=limits)


def _totals(groups: Groups, values: list[int]) -> list[int]:
    if groups is None:
        return values
    totals: defaultdict[Hashable, int] = defaultdict(int)
    for group, value in zip(groups, values, strict=True):
        totals[group] += value
    return list(totals.values())


def standard_error(left_out: Sequence[float]) -> float:
    """The jackknife's standard error of a figure, from its value without each unit in turn."""
    mean = fsum(left_out) / len(left_out)
    deviations = [value - mean for value in left_out]
    return sqrt(fsum(map(mul, deviations, deviations)) * (len(left_out) - 1) / len(left_out))


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct for making several comparisons (Holm, 1979)."""
    corrected = [0.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = corrected[index] = max(
            highest, min(1.0, p_values[index] * (len(p_values) - rank))
        )
    return corrected
