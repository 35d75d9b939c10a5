"""Intervals and paired tests for any further metric, from its statistics alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from operator import sub
from random import Random
from typing import Any, NamedTuple

from misheard.analysis.comparison.distributions import t_critical, t_p
from misheard.analysis.comparison.resampling import ALPHA, Interval, holm, standard_error
from misheard.scoring.metric import Metric, MetricResult, Row, add_up

# A metric's figures may be slow to work out, so more units than this are left out in blocks.
_MOST_BLOCKS = 100
# Each block costs a pass over all the statistics, so a metric with very many gets fewer.
_FEWEST_BLOCKS = 20
_MOST_WORK = 200_000


class MetricComparison(NamedTuple):
    """One system's `value` for a metric's `headline`, and how it differs from the baseline's.

    `values` has all the metric's figures. The rest are as in `System`, and None if not known.
    `cost` is the same for the metric's figure of that name, if it has one.
    """

    headline: str
    value: float | None
    interval: Interval | None
    values: dict[str, Any]
    difference: float | None = None
    difference_interval: Interval | None = None
    p_value: float | None = None
    verdict: str | None = None
    cost: MetricComparison | None = None

    def fields(self) -> dict[str, Any]:
        own = {key: value for key, value in self._asdict().items() if key != "cost"}
        return own | ({"cost": self.cost.fields()} if self.cost else {})


def compare_metric(
    results: Sequence[MetricResult],
    speakers: Mapping[str, Hashable],
    skipped: Collection[str],
    seed: int,
) -> list[MetricComparison]:
    """The baseline is first. A row whose id has no speaker, such as a recording's, is a unit."""
    metric = results[0].metric
    for other in results[1:]:
        results[0].require_same_options(other, f"add --metric {metric.name} to measure it again")
    rows = [[row for row in each.rows if str(row[0]) not in skipped] for each in results]
    unit_of = {str(key): speakers.get(str(key), key) for each in rows for key, _ in each}
    units = list(dict.fromkeys(unit_of.values()))
    Random(seed).shuffle(units)
    affordable = _MOST_WORK // max(1, *(len(each.totals) for each in results))
    blocks = min(len(units), _MOST_BLOCKS, max(_FEWEST_BLOCKS, affordable))
    numbers = {unit: number % blocks for number, unit in enumerate(units)}
    block_of = {key: numbers[unit] for key, unit in unit_of.items()}
    found = _tested(metric.judged_by(metric.headline_of(results[0])[0]), rows, block_of, blocks)
    if not metric.cost:
        return found
    costs = _tested(metric.judged_by(metric.cost), rows, block_of, blocks)
    return [each._replace(cost=cost) for each, cost in zip(found, costs, strict=True)]


def _tested(
    metric: Metric, rows: Sequence[Sequence[Row]], block_of: Mapping[str, int], blocks: int
) -> list[MetricComparison]:
    found, left_out = zip(
        *(_estimate(metric, each, block_of, blocks) for each in rows), strict=True
    )
    others = [
        _against(system, own, found[0], left_out[0])
        for system, own in zip(found[1:], left_out[1:], strict=True)
    ]
    p_values = holm([1.0 if each.p_value is None else each.p_value for each in others])
    return [found[0], *(_judged(metric, *pair) for pair in zip(others, p_values, strict=True))]


def _estimate(
    metric: Metric, rows: Sequence[Row], block_of: Mapping[str, int], blocks: int
) -> tuple[MetricComparison, list[float]]:
    """The figures; and the headline without each block, or nothing if one of those is unknown."""
    parts: list[Counter[Any]] = [Counter() for _ in range(blocks)]
    for key, statistics in rows:
        parts[block_of[str(key)]].update(statistics)
    values = metric.values(totals := add_up(parts))
    headline, value = metric.headline_of(values)
    left_out = []
    for part in parts if blocks > 1 and value is not None else ():
        (rest := totals.copy()).subtract(part)
        left_out.append(metric.values(rest)[headline])
    if value is None or not left_out or None in left_out:
        return MetricComparison(headline, value, None, values), []
    low, high = _around(value, left_out)
    # No interval takes a share past 1, or makes a positive figure negative.
    high = min(high, 1.0) if metric.unit == "%" and max(value, *left_out) <= 1 else high
    low = max(low, 0.0) if min(value, *left_out) >= 0 else low
    return MetricComparison(headline, value, (low, high), values), left_out


def _around(value: float, left_out: Sequence[float]) -> Interval:
    margin = t_critical(ALPHA, len(left_out) - 1) * standard_error(left_out)
    return value - margin, value + margin


def _against(
    system: MetricComparison, own: list[float], baseline: MetricComparison, others: list[float]
) -> MetricComparison:
    if system.value is None or baseline.value is None:
        return system
    difference = system.value - baseline.value
    if not (system.interval and baseline.interval):
        return system._replace(difference=difference)
    left_out = [*map(sub, own, others)]
    error = standard_error(left_out)
    p_value = t_p(difference / error, len(own) - 1) if error > 1e-12 else float(not difference)
    low, high = _around(difference, left_out)
    lowest = system.interval[0] - baseline.interval[1]
    highest = system.interval[1] - baseline.interval[0]
    return system._replace(
        difference=difference,
        difference_interval=(max(low, lowest), min(high, highest)),
        # Chance puts k units all one way once in 2^(k-1) times.
        p_value=max(p_value, 0.5 ** (len(own) - 1)),
    )


def _judged(metric: Metric, system: MetricComparison, p_value: float) -> MetricComparison:
    if system.difference is None or system.p_value is None:
        return system._replace(verdict="unclear")
    direction = "better" if (system.difference > 0) == metric.higher_is_better else "worse"
    return system._replace(p_value=p_value, verdict=direction if p_value < ALPHA else "unclear")
