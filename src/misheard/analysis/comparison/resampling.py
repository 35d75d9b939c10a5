"""How sure any figure or difference is, by leaving out one speaker or utterance at a time.

The jackknife gives the standard error. With few units, or a few that outweigh the rest, that is
itself uncertain, so Student's t stands in for the normal.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from math import exp, fsum, inf, sqrt
from operator import mul, sub
from statistics import NormalDist, median
from typing import NamedTuple

from misheard.analysis.comparison.distributions import t_critical, t_p

ALPHA = 0.05
POWER = 0.8
# A standard error or a difference below this is only rounding.
_ROUNDING = 1e-12
# An interval rests on a few units if so many, and at most one in ten, hold most of the variance.
_FEW_UNITS = 5
_MOST_VARIANCE = 0.8

Interval = tuple[float, float]


class Estimate:
    """A figure's value, its value without each unit in turn, and the units' sizes.

    `limits` are the values that are possible. A share is a count of something, over the sizes.
    """

    def __init__(
        self,
        value: float,
        left_out: Sequence[float],
        sizes: Sequence[float],
        limits: Interval = (-inf, inf),
        is_share: bool = False,
    ) -> None:
        self.value, self.limits, self.is_share = value, limits, is_share
        self.units, self.size = len(sizes), fsum(sizes)
        mean = fsum(left_out) / len(left_out)
        self.deviations = [each - mean for each in left_out]
        # Kish's effective number of units, less one.
        self.freedom = max(2.0, self.size**2 / (_sum_of_squares(sizes) or 1)) - 1

    @classmethod
    def of_ratio(cls, parts: Sequence[float], sizes: Sequence[float], is_share: bool) -> Estimate:
        """The ratio of two sums, given each unit's term in both."""
        if not any(sizes):
            # Silent references count as one token in all, which their units share equally.
            sizes = [1 / len(sizes)] * len(sizes)
        total, size = fsum(parts), round(fsum(sizes), 9)
        units = list(zip(parts, sizes, strict=True))
        left_out = [(total - part) / (size - own or 1) for part, own in units]
        lowest = 0 if min(parts) >= 0 else -inf
        highest = inf
        if is_share:
            # Only insertions take a rate above 1, and no further than they take some unit's.
            above = (part / own if own else inf for part, own in units if part > own)
            highest = max(above, default=1.0)
        return cls(total / size, left_out, sizes, (lowest, highest), is_share)

    @cached_property
    def _squares(self) -> list[float]:
        return sorted(map(mul, self.deviations, self.deviations), reverse=True)

    @cached_property
    def interval(self) -> Interval | None:
        """A figure that is never negative is skewed, so its interval is taken on its logarithm."""
        if self.units < 2:
            return None
        value, (lowest, highest) = self.value, self.limits
        # The rule of three: what never happened in n tries may happen about 3 times in n.
        if self.is_share and value == lowest:
            return 0.0, min(1.0, 3 / self.size)
        if self.is_share and value == highest == 1:
            return max(0.0, 1 - 3 / self.size), 1.0
        freedom = min(self.freedom, self._freedom_of_tails())
        margin = t_critical(ALPHA, freedom) * _standard_error(self.deviations)
        low, high = value - margin, value + margin
        if lowest == 0 and value > 0:
            spread = margin / value
            # Beyond a factor of e, the logarithm would stretch the top without reason.
            stretch = exp(spread) if spread < 1 else exp(1) * spread
            low, high = value * exp(-spread), value * stretch
        return max(lowest, low), min(highest, high)

    def _freedom_of_tails(self) -> float:
        """The degrees of freedom that the kurtosis leaves: 2 if one unit holds all the variance.

        A difference needs none of this. By chance its outliers fall on both sides, and t then errs
        towards "unclear".
        """
        squared = fsum(self._squares) ** 2
        excess = _sum_of_squares(self._squares) - squared / self.units
        return 2 * squared / excess if excess > 0 else inf

    @property
    def rests_on(self) -> int | None:
        """How many units hold most of the variance, if they are only a few of many."""
        if _standard_error(self.deviations) < _ROUNDING:
            return None
        most = _MOST_VARIANCE * fsum(self._squares)
        held = accumulate(self._squares[: min(_FEW_UNITS, self.units // 10)])
        return next((count for count, variance in enumerate(held, 1) if variance >= most), None)

    def minus(self, baseline: Estimate, differing: int) -> Difference:
        """The paired difference. `differing` is the number of utterances that make it."""
        value = self.value - baseline.value
        value = value if abs(value) > _ROUNDING else 0.0
        if self.units < 2:
            return Difference(value, None, 1.0, differing)
        error = _standard_error([*map(sub, self.deviations, baseline.deviations)])
        return Difference(value, error, min(self.freedom, baseline.freedom), differing)


def least_p(differing: int) -> float:
    """If only k utterances differ, chance puts them all one way once in 2^(k-1) times."""
    return min(1.0, 0.5 ** (differing - 1))


class Difference(NamedTuple):
    """A system's figure minus a baseline's, which comes from `differing` utterances.

    `error` is its standard error, with `freedom` degrees; one unit alone has none.
    """

    value: float
    error: float | None
    freedom: float
    differing: int

    @property
    def p_value(self) -> float:
        """Two-sided, and not corrected for other tests."""
        if self.error is None or not self.value:
            return 1.0
        by_error = t_p(self.value / self.error, self.freedom) if self.error > _ROUNDING else 0
        return max(by_error, least_p(self.differing))

    @property
    def _tested_error(self) -> float:
        """The standard error that gives `p_value`: a larger one, where that is the least p."""
        if self.error is None:
            return inf
        least = least_p(self.differing)
        if not least or self.p_value > least:
            return self.error
        # No error gives the p of 1 that one utterance has, so it gets the error of two.
        return max(self.error, abs(self.value) / t_critical(min(0.5, least), self.freedom))

    def margin(self, level: float = ALPHA) -> float:
        """Half the interval, which leaves out zero exactly if `p_value` is below the level."""
        return t_critical(level, self.freedom) * self._tested_error

    def detectable(self, level: float) -> float:
        """The smallest true difference that a test at this level finds with our `POWER`."""
        return self.margin(level) + self.margin(2 * (1 - POWER))

    def growth_needed(self, level: float) -> float:
        """How many times as many units would find a difference as large as this with `POWER`."""
        critical, beyond = map(NormalDist().inv_cdf, (1 - level / 2, POWER))
        growth = ((critical + beyond) * self._tested_error / self.value) ** 2
        # Student's t needs a few more units than the normal does (Guenther, 1981).
        return growth + critical**2 / 2 / (self.freedom + 1)


def mean_difference(differences: Sequence[Difference]) -> Difference:
    """The plain average over test sets, with Welch and Satterthwaite's degrees of freedom.

    A set of one unit adds no variance. Nor is it evidence: it can shrink a lead, but not make one.
    """
    count = len(differences)
    value = fsum(each.value for each in differences) / count
    varying = [each for each in differences if each.error is not None]
    if not varying:
        return Difference(value, None, 1.0, 0)
    lead = median((0.0, value, fsum(each.value for each in varying) / count))
    variances = [((each.error or 0) / count) ** 2 for each in varying]
    spread = fsum(x**2 / each.freedom for x, each in zip(variances, varying, strict=True))
    freedom = fsum(variances) ** 2 / spread if spread else 1.0
    return Difference(lead, sqrt(fsum(variances)), freedom, sum(x.differing for x in varying))


class Correction(NamedTuple):
    """A test's p among several. That is below `ALPHA` exactly if its own p is below `level`."""

    p_value: float
    level: float


def holm(p_values: Sequence[float]) -> dict[float, Correction]:
    """The correction of each p for making all these tests (Holm, 1979)."""
    corrections: dict[float, Correction] = {}
    corrected, level = 0.0, ALPHA
    for rank, p_value in enumerate(sorted(p_values)):
        left = len(p_values) - rank
        # The level rises step by step, and stays where the first test fails.
        if corrected < ALPHA:
            level = ALPHA / left
        corrected = max(corrected, min(1.0, p_value * left))
        corrections.setdefault(p_value, Correction(corrected, level))
    return corrections


def _standard_error(deviations: Sequence[float]) -> float:
    return sqrt(_sum_of_squares(deviations) * (len(deviations) - 1) / len(deviations))


def _sum_of_squares(values: Sequence[float]) -> float:
    return fsum(map(mul, values, values))
