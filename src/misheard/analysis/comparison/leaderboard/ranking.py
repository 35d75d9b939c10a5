"""Rank systems by their plain average over test sets, and find those that cannot be told apart."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from misheard.analysis.comparison.resampling import ALPHA, Difference, holm, mean_difference
from misheard.analysis.comparison.results import Comparison
from misheard.analysis.comparison.verdicts import System
from misheard.scoring.metric import Metric
from misheard.scoring.result import Result


class SetResult(NamedTuple):
    """One test set: each system's score, and their comparison."""

    name: str
    scores: Mapping[str, Result]
    comparison: Comparison


class Standing(NamedTuple):
    """One system's row. If it lacks a set, it has no rank and no average.

    Attributes:
        rank: Its place, from 1. It follows `metric_average` or else `average_as_spoken`, if known.
        average: The plain average of its rates, in which every set weighs the same.
        average_as_spoken: The same, with the rate as spoken for each set that is judged so.
        tied_with: The ranked systems from which a paired test cannot tell it apart.
        sets: Its rate, interval and metrics on each set that it has.
        rtfx: Its speed, in seconds of audio for each second of work, if given.
        price: Its price, in any one unit, if given.
        metric_average: With `rank_by`, the plain average of that metric's headline.
    """

    name: str
    rank: int | None
    average: float | None
    average_as_spoken: float | None
    tied_with: list[str]
    sets: dict[str, System]
    rtfx: float | None = None
    price: float | None = None
    metric_average: float | None = None


def rank_systems(sets: Sequence[SetResult], by: Metric | None = None) -> list[Standing]:
    """Best first, `by` a metric or else the deciding rate. Last come those that lack sets."""
    cells: dict[str, dict[str, System]] = {}
    for each in sets:
        for system in each.comparison.systems:
            cells.setdefault(system.name, {})[each.name] = system
    figures = [figures_of(each.comparison, by) for each in sets]
    averages = {
        name: fmean(own[name] for own in figures)
        for name in cells
        if all(name in own for own in figures)
    }
    sign = -1 if by and by.higher_is_better else 1
    ranked = sorted(averages, key=lambda name: sign * averages[name])
    ties = _ties(ranked, [each.comparison for each in sets], by)
    is_spoken = any(each.comparison.judged_as_spoken for each in sets)
    rates = [figures_of(each.comparison) for each in sets]
    standings = [
        Standing(
            name,
            1 + sum(sign * other < sign * averages[name] for other in averages.values()),
            fmean(cells[name][each.name].rate for each in sets),
            fmean(own[name] for own in rates) if is_spoken else None,
            [other for other in ranked if frozenset((name, other)) in ties],
            cells[name],
            metric_average=averages[name] if by else None,
        )
        for name in ranked
    ]
    unranked = sorted(cells.keys() - averages.keys(), key=lambda name: (-len(cells[name]), name))
    return standings + [Standing(name, None, None, None, [], cells[name]) for name in unranked]


def figures_of(comparison: Comparison, by: Metric | None = None) -> dict[str, float]:
    """Each system's deciding rate; or its headline of a metric, if that is known."""
    if by is None:
        return {each.name: comparison.deciding(each).rate for each in comparison.systems}
    found = {x.name: x.metrics[by.name].value for x in comparison.systems if by.name in x.metrics}
    return {name: value for name, value in found.items() if value is not None}


def _ties(
    names: Sequence[str], comparisons: Sequence[Comparison], by: Metric | None
) -> set[frozenset[str]]:
    """The pairs whose averages could differ by chance, corrected for the number of pairs."""
    p_values = {
        frozenset(pair): mean_difference([_difference(x, *pair, by) for x in comparisons]).p_value
        for pair in combinations(names, 2)
    }
    corrected = holm(list(p_values.values()))
    return {pair for pair, p in p_values.items() if corrected[p].p_value >= ALPHA}


def _difference(comparison: Comparison, one: str, other: str, by: Metric | None) -> Difference:
    if by is None:
        return comparison.deciding_sample.difference(one, other)
    sample = comparison.metric_samples[by.name]
    if one in sample.figures and other in sample.figures:
        return sample.difference(one, other)
    # The figure rests on one unit, so it has no variance.
    figures = figures_of(comparison, by)
    return Difference(figures[one] - figures[other], None, 1.0, 0)


def pareto_front(standings: Sequence[Standing], costs: Mapping[str, float]) -> list[str]:
    """The ranked systems that no other beats on both errors and cost. Lower costs are better."""
    points = {
        each.name: (each.rank, costs[each.name])
        for each in standings
        if each.rank and each.name in costs
    }
    return [
        name
        for name, own in points.items()
        if not any(x != own and x[0] <= own[0] and x[1] <= own[1] for x in points.values())
    ]
