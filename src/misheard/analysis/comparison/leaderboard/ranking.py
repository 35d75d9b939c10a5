"""Rank systems by their plain average over test sets, and find those that cannot be told apart."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from misheard.analysis.comparison.resampling import ALPHA, holm, mean_difference
from misheard.analysis.comparison.results import Comparison
from misheard.analysis.comparison.verdicts import System
from misheard.scoring.result import Result


class SetResult(NamedTuple):
    """One test set: each system's score, and their comparison."""

    name: str
    scores: Mapping[str, Result]
    comparison: Comparison


class Standing(NamedTuple):
    """One system's row. If it lacks a set, it has no rank and no average.

    Attributes:
        rank: Its place, from 1. It follows `average_as_spoken` where there is one.
        average: The plain average of its rates, in which every set weighs the same.
        average_as_spoken: The same, with the rate as spoken for each set that is judged so.
        tied_with: The ranked systems from which a paired test cannot tell it apart.
        sets: Its rate, interval and metrics on each set that it has.
        rtfx: Its speed, in seconds of audio for each second of work, if given.
        price: Its price, in any one unit, if given.
    """

    name: str
    rank: int | None
    average: float | None
    average_as_spoken: float | None
    tied_with: list[str]
    sets: dict[str, System]
    rtfx: float | None = None
    price: float | None = None


def rank_systems(sets: Sequence[SetResult]) -> list[Standing]:
    """Best first. After the ranked systems come those that lack sets, the fullest first."""
    cells: dict[str, dict[str, System]] = {}
    for each in sets:
        for system in each.comparison.systems:
            cells.setdefault(system.name, {})[each.name] = system
    deciding = {
        name: fmean(each.comparison.deciding(own[each.name]).rate for each in sets)
        for name, own in cells.items()
        if len(own) == len(sets)
    }
    ranked = sorted(deciding, key=deciding.__getitem__)
    ties = _ties(ranked, [each.comparison for each in sets])
    is_spoken = any(each.comparison.judged_as_spoken for each in sets)
    standings = [
        Standing(
            name,
            1 + sum(other < deciding[name] for other in deciding.values()),
            fmean(cells[name][each.name].rate for each in sets),
            deciding[name] if is_spoken else None,
            [other for other in ranked if frozenset((name, other)) in ties],
            cells[name],
        )
        for name in ranked
    ]
    unranked = sorted(cells.keys() - deciding.keys(), key=lambda name: (-len(cells[name]), name))
    return standings + [Standing(name, None, None, None, [], cells[name]) for name in unranked]


def _ties(names: Sequence[str], comparisons: Sequence[Comparison]) -> set[frozenset[str]]:
    """The pairs whose averages could differ by chance, corrected for the number of pairs."""
    pairs = list(combinations(names, 2))
    samples = [each.samples[each.judged_as_spoken] for each in comparisons]
    differences = (mean_difference([each.difference(*pair) for each in samples]) for pair in pairs)
    p_values = dict(zip(map(frozenset, pairs), (x.p_value for x in differences), strict=True))
    corrected = holm(list(p_values.values()))
    return {pair for pair, p in p_values.items() if corrected[p].p_value >= ALPHA}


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
