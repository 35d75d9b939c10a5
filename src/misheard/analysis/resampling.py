"""How sure a rate or a difference is, by resampling speakers or utterances.

The bootstrap gives the standard error. With few units, or a few that outweigh the rest, that runs
low and is itself uncertain; so it is scaled up, and Student's t stands in for the normal.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from math import exp, fsum, sqrt
from operator import mul, sub, truediv
from typing import NamedTuple

from misheard.analysis.distributions import t_critical, t_p
from misheard.kernels.bootstrap import Resampler
from misheard.scoring.counts import error_rate

ALPHA = 0.05
# Large sets get fewer replications, down to a thousand: plenty for a standard error.
_MOST_DRAWS = 200_000_000
_REPLICATIONS = 10_000

Interval = tuple[float, float]


class Difference(NamedTuple):
    """A system's rate minus the baseline's. One unit alone gives no interval."""

    value: float
    interval: Interval | None
    p_value: float


class Bootstrap:
    """`lengths` has each unit's reference tokens, and `errors` each system's errors by unit."""

    def __init__(self, lengths: Sequence[int], errors: Sequence[Sequence[int]], seed: int) -> None:
        self._errors = errors
        self._length = sum(lengths)
        self._units = len(lengths)
        # Kish's effective number of units.
        effective = max(2.0, self._length**2 / max(1, sum(map(mul, lengths, lengths))))
        self._freedom = effective - 1
        self._inflation = sqrt(effective / (effective - 1))
        self._critical = t_critical(ALPHA, self._freedom)
        resampler = Resampler([lengths, *errors], seed)
        sums = array("q")
        for _ in range(max(1000, min(_REPLICATIONS, _MOST_DRAWS // self._units)) // 100):
            # A hundred at a time, so that Ctrl-C is heard.
            sums.frombytes(resampler.draw(100))
        width = len(errors) + 1
        drawn = [length or 1 for length in sums[::width]]
        self._rates = [list(map(truediv, sums[k::width], drawn)) for k in range(1, width)]

    def interval(self, system: int) -> Interval | None:
        """On the scale of logarithms, since rates are skewed and never negative."""
        if self._units < 2:
            return None
        rate = self._rate(system)
        if rate == 0:
            # The rule of three: no error in n tokens bounds the rate at about 3 / n.
            return 0.0, min(1.0, error_rate(3, self._length))
        spread = self._critical * self._standard_error(self._rates[system]) / rate
        # Beyond a factor of e, the logarithm would stretch the top without reason.
        return rate * exp(-spread), rate * (exp(spread) if spread < 1 else exp(1) * spread)

    def difference(self, system: int, by_speaker: bool) -> Difference:
        value = error_rate(sum(self._errors[system]) - sum(self._errors[0]), self._length)
        if self._units < 2:
            return Difference(value, None, 1.0)
        error = self._standard_error(list(map(sub, self._rates[system], self._rates[0])))
        certain = error < 1e-12
        p_value = float(value == 0) if certain else t_p(value / error, self._freedom)
        if certain or not by_speaker:
            # If only k units differ, chance puts them all one way once in 2^(k-1) times.
            differing = sum(map(bool, map(sub, self._errors[system], self._errors[0])))
            p_value = min(1.0, max(p_value, 0.5 ** (differing - 1)))
        margin = self._critical * error
        return Difference(value, (value - margin, value + margin), p_value)

    def _rate(self, system: int) -> float:
        return error_rate(sum(self._errors[system]), self._length)

    def _standard_error(self, values: list[float]) -> float:
        mean = fsum(values) / len(values)
        deviations = [value - mean for value in values]
        return self._inflation * sqrt(fsum(map(mul, deviations, deviations)) / (len(values) - 1))


def wider(one: Interval | None, other: Interval | None) -> Interval | None:
    return one and other and (min(one[0], other[0]), max(one[1], other[1]))


def less_certain(one: Difference, other: Difference) -> Difference:
    """Of two estimates of the same difference."""
    return Difference(
        one.value, wider(one.interval, other.interval), max(one.p_value, other.p_value)
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct for making several comparisons (Holm, 1979)."""
    corrected = [0.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = corrected[index] = max(
            highest, min(1.0, p_values[index] * (len(p_values) - rank))
        )
    return corrected
