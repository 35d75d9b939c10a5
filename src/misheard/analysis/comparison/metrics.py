"""Intervals and paired tests for any further metric, from its statistics alone."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from hashlib import sha256
from math import inf
from typing import Any, NamedTuple

from misheard.analysis.comparison.resampling import Estimate, Interval
from misheard.analysis.comparison.samples import Figure, Labels, Sample, Units
from misheard.scoring.metric import Metric, MetricResult, add_up

# A figure that is no ratio may be slow to work out, so more units than this are left out in blocks.
_MOST_BLOCKS = 100
# Each block costs a pass over all the statistics, so a metric with very many gets fewer.
_FEWEST_BLOCKS = 20
_MOST_WORK = 200_000


class MetricComparison(NamedTuple):
    """One system's `value` for a metric's `headline`, and how it differs from the baseline's.

    `values` has all the metric's figures. The rest are as in `System`, and None if not known.
    `cost` is the same for the metric's figure of that name, if it has one. `as_spoken` tells
    whether it was measured again for the comparison, on the tokens as spoken. `wrong` counts
    the things that are wrong, if the figure is a share of things in the texts.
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
    units_needed: int | None = None
    detectable: float | None = None
    as_spoken: bool = False
    wrong: float | None = None

    def fields(self) -> dict[str, Any]:
        own = {key: value for key, value in self._asdict().items() if key != "cost"}
        return own | ({"cost": self.cost.fields()} if self.cost else {})


class _Rows(NamedTuple):
    """Each system's statistics for the same ids, with those ids' units and blocks."""

    systems: dict[str, list[Counter[Any]]]
    units: Units
    blocks: list[list[int]]


def compare_metric(
    results: Mapping[str, MetricResult],
    ids: Sequence[Hashable],
    units: Units,
    skipped: Collection[str],
    seed: int,
    as_spoken: bool = False,
) -> tuple[list[MetricComparison], Sample]:
    """Each system's result, the baseline's first, and the sample of their headlines.

    `units` are those of `ids`; any other id, as a recording's, is one.
    """
    base, *others = results.values()
    metric = base.metric
    for other in others:
        base.require_same_options(other, f"add --metric {metric.name} to measure it again")
    rows = _line_up(results, ids, units, skipped, seed)
    values = {
        name: metric.values(add_up(own) if skipped else results[name].totals)
        for name, own in rows.systems.items()
    }
    found, sample = _tested(metric.judged_by(metric.headline_of(base)[0]), values, rows, as_spoken)
    if not metric.cost:
        return found, sample
    costs, _ = _tested(metric.judged_by(metric.cost), values, rows, as_spoken)
    return [each._replace(cost=cost) for each, cost in zip(found, costs, strict=True)], sample


def _line_up(
    results: Mapping[str, MetricResult],
    ids: Sequence[Hashable],
    units: Units,
    skipped: Collection[str],
    seed: int,
) -> _Rows:
    counted = (str(key) for each in results.values() for key, _ in each.rows)
    keys = [key for key in dict.fromkeys(counted) if key not in skipped]
    systems = {}
    for name, result in results.items():
        by_key: defaultdict[str, Counter[Any]] = defaultdict(Counter)
        for key, statistics in result.rows:
            by_key[str(key)].update(statistics)
        systems[name] = [by_key[key] for key in keys]

    def relabelled(labels: Labels) -> Labels:
        unit_of = dict(zip(map(str, ids), labels or (), strict=False))
        return labels and [unit_of.get(key, key) for key in keys]

    units = Units(*map(relabelled, units))
    affordable = _MOST_WORK // max(1, *(len(each.totals) for each in results.values()))
    most = min(_MOST_BLOCKS, max(_FEWEST_BLOCKS, affordable))
    return _Rows(systems, units, [_blocks(each or keys, most, seed) for each in units.ways])


def _blocks(labels: Sequence[Hashable], most: int, seed: int) -> list[int]:
    """Each row's block. The units are dealt out by a hash of their names, whatever their order."""
    dealt = sorted(set(labels), key=lambda name: sha256(f"{seed} {name!a}".encode()).digest())
    block_of = {name: number % most for number, name in enumerate(dealt)}
    return [block_of[name] for name in labels]


def _tested(
    metric: Metric, values: Mapping[str, dict[str, Any]], rows: _Rows, as_spoken: bool
) -> tuple[list[MetricComparison], Sample]:
    found, figures = {}, {}
    for name, own in values.items():
        headline, value = metric.headline_of(own)
        if figure := value is not None and _figure(metric, headline, rows.systems[name], rows):
            figures[name] = figure
        interval = figure.interval if figure else None
        found[name] = MetricComparison(headline, value, interval, own, as_spoken=as_spoken)
        found[name] = found[name]._replace(wrong=_wrong(metric, headline, rows.systems[name]))
    sample = Sample(figures, metric.higher_is_better)
    baseline, *others = found
    for name in others:
        if name in figures and baseline in figures:
            found[name] = found[name]._replace(**sample.test(name, baseline)._asdict())
        else:
            ours, theirs = found[name].value, found[baseline].value
            difference = None if ours is None or theirs is None else ours - theirs
            found[name] = found[name]._replace(difference=difference, verdict="unclear")
    return list(found.values()), sample


def _wrong(metric: Metric, name: str, own: list[Counter[Any]]) -> float | None:
    if metric.needs or metric.unit not in ("%", "‰") or name not in metric.ratios:
        return None
    part, whole = metric.ratios[name](add_up(own))
    return whole - part if metric.higher_is_better else part


def _figure(metric: Metric, name: str, own: list[Counter[Any]], rows: _Rows) -> Figure | None:
    """None if the figure is unknown without some unit."""
    if not own:
        return None
    if ratio := metric.ratios.get(name):
        parts, sizes = zip(*map(ratio, own), strict=True)
        return Figure.of_ratio(parts, sizes, rows.units, is_share=metric.unit == "%")
    estimates = [found for each in rows.blocks if (found := _in_blocks(metric, name, own, each))]
    return Figure(estimates, own) if len(estimates) == len(rows.blocks) else None


def _in_blocks(
    metric: Metric, name: str, rows: Sequence[Counter[Any]], blocks: Sequence[int]
) -> Estimate | None:
    if max(blocks) == 0:
        return None
    parts: list[Counter[Any]] = [Counter() for _ in range(max(blocks) + 1)]
    for block, statistics in zip(blocks, rows, strict=True):
        parts[block].update(statistics)
    totals = add_up(parts)
    value, left_out = metric.values(totals)[name], []
    for part in parts:
        (rest := totals.copy()).subtract(part)
        left_out.append(metric.values(rest)[name])
    if None in left_out:
        return None
    # No interval takes a share past 1, or makes a positive figure negative.
    lowest = 0 if min(value, *left_out) >= 0 else -inf
    highest = 1 if metric.unit == "%" and max(value, *left_out) <= 1 else inf
    return Estimate(value, left_out, [1] * len(parts), (lowest, highest))
