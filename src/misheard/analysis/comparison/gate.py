"""The rules of `--fail-on-regression`. Each finds where a system has regressed, and says how."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from misheard.analysis.comparison.compared import Compared
from misheard.analysis.comparison.tables import figure_title, p_text
from misheard.analysis.comparison.verdicts import System
from misheard.data.tables import percent
from misheard.errors import plural
from misheard.scoring.metric import METRICS

# On a small or easy test set, a few errors are a large share.
_FEWEST_ERRORS = 10

# Each figure that breaks a rule, with what to say after the system's name.
_Found: TypeAlias = Iterator[tuple[str, str]]


class Breach(NamedTuple):
    """A rule that a system broke, the figure by which it did, and a sentence that says so."""

    system: str
    rule: str
    figure: str
    sentence: str


def _worse_rate(comparison: Compared, system: System) -> _Found:
    before, after = map(comparison.deciding, (comparison.systems[0], system))
    if after.verdict == "worse":
        figure = comparison.deciding_rate
        yield figure, _is_worse(figure, _rate(before), _rate(after), after.p_value)


def _worse_metric(comparison: Compared, system: System) -> _Found:
    for name in comparison.further_metrics:
        base, own = comparison.systems[0].metrics[name], system.metrics.get(name)
        for before, after in ((base, own), (base.cost, own and own.cost)):
            if before and after and after.verdict == "worse":
                show = METRICS[name].judged_by(after.headline).show
                title = f"{name} ({figure_title(name, after).lower()})"
                sentence = _is_worse(title, show(before.value), show(after.value), after.p_value)
                yield f"{name}.{after.headline}", sentence


def _worse_group(comparison: Compared, system: System) -> _Found:
    for by, groups in comparison.groups.items():
        for group in groups:
            before = group.systems[0]
            after = next(each for each in group.systems if each.name == system.name)
            if after.verdict == "worse":
                title = f"{comparison.deciding_rate} for {by} {group.name}"
                sentence = _is_worse(title, _rate(before), _rate(after), after.p_value)
                yield f"{by}={group.name}", sentence


def _large_increase(comparison: Compared, system: System) -> _Found:
    """Whatever p is: a disaster in a few utterances cannot be told from chance."""
    before, after = map(comparison.deciding, (comparison.systems[0], system))
    more, errors = after.counts.errors - before.counts.errors, before.counts.errors
    if more >= _FEWEST_ERRORS and (not errors or more / errors > comparison.max_increase):
        figure, allowed = comparison.deciding_rate, f"{100 * comparison.max_increase:g}%"
        change = f"{figure} from {_rate(before)} to {_rate(after)}"
        yield figure, f"raises {change}, by more than {allowed} of itself (--max-increase)"


def _lacking(comparison: Compared, system: System) -> _Found:
    baseline = comparison.systems[0]
    skips = comparison.signature.settings["missing"] == "skip"
    # What is skipped is never judged, even if the baseline lacks it too.
    lacking = {*map(str, system.missing)} - {*map(str, () if skips else baseline.missing)}
    if lacking and (skips or system.counts.errors > baseline.counts.errors):
        yield "utterances", f"lacks {plural(len(lacking), 'utterance')}"


RULES: list[tuple[str, Callable[[Compared, System], _Found]]] = [
    ("worse", _worse_rate),
    ("worse", _worse_metric),
    ("worse", _worse_group),
    ("max_increase", _large_increase),
    ("missing", _lacking),
]


def find_breaches(comparison: Compared) -> list[Breach]:
    """Every rule that each system breaks against the baseline, in the order of the rules."""
    return [
        Breach(system.name, name, figure, f"{system.name} {predicate}.")
        for system in comparison.systems[1:]
        for name, rule in RULES
        for figure, predicate in rule(comparison, system)
    ]


def _is_worse(figure: str, before: str, after: str, p_value: float | None) -> str:
    return f"is worse in {figure}: from {before} to {after}, p {p_text(p_value)}"


def _rate(system: System) -> str:
    counts = system.counts
    return f"{percent(counts.rate)}%" if counts.ref_len else f"{counts.errors:g} errors"
