"""The rules of `--fail-on-regression`. Each finds where a system has regressed, and says how."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import sqrt
from typing import NamedTuple, TypeAlias

from misheard.analysis.comparison.compared import Compared
from misheard.analysis.comparison.metrics import MetricComparison
from misheard.analysis.comparison.tables import figure_title, p_text
from misheard.analysis.comparison.verdicts import System
from misheard.data.catalogue import counted, rate_name, say, title_of
from misheard.data.tables import percent
from misheard.scoring.metric import METRICS

# On a small or easy test set, a few errors are a large share.
_FEWEST_ERRORS = 10
# Among many groups some rise a lot by chance, but not by this many standard deviations of a count.
_BEYOND_NOISE = 5

# Each figure that breaks a rule, with a sentence that says how.
_Found: TypeAlias = Iterator[tuple[str, str]]


class Breach(NamedTuple):
    """A rule that a system broke, the figure by which it did, and a sentence that says so."""

    system: str
    rule: str
    figure: str
    sentence: str


class _Change(NamedTuple):
    """One figure of the baseline's and a system's: as text, and as any counts of errors."""

    figure: str
    title: str
    shown: tuple[str, str]
    errors: tuple[float | None, float | None]
    tested: System | MetricComparison

    def sentence(self, key: str, **values: str) -> str:
        return say(key, title=self.title, before=self.shown[0], after=self.shown[1], **values)


def _of_rates(figure: str, title: str, before: System, after: System) -> _Change:
    errors = before.counts.errors, after.counts.errors
    return _Change(figure, title, (_rate(before), _rate(after)), errors, after)


def _whole(comparison: Compared, system: System) -> _Change:
    before, after = map(comparison.deciding, (comparison.systems[0], system))
    title = rate_name(comparison.metric, comparison.judged_as_spoken)
    return _of_rates(comparison.deciding_rate, title, before, after)


def _parts(comparison: Compared, system: System) -> Iterator[_Change]:
    """Each further metric's figures, and then each group's rate."""
    for name in comparison.further_metrics:
        base, own = comparison.systems[0].metrics[name], system.metrics.get(name)
        for before, after in ((base, own), (base.cost, own and own.cost)):
            if before and after:
                show = METRICS[name].judged_by(after.headline).show
                words = {"metric": METRICS[name].heading, "figure": figure_title(name, after)}
                title = say("metric_figure", **words).lower()
                shown, wrong = (show(before.value), show(after.value)), (before.wrong, after.wrong)
                yield _Change(f"{name}.{after.headline}", title, shown, wrong, after)
    rate = rate_name(comparison.metric, comparison.judged_as_spoken)
    for by, groups in comparison.groups.items():
        for group in groups:
            in_group = next(each for each in group.systems if each.name == system.name)
            title = say("gate.group", rate=rate, by=title_of("grouping", by), group=group.name)
            yield _of_rates(f"{by}={group.name}", title, group.systems[0], in_group)


def _worse(comparison: Compared, system: System) -> _Found:
    for change in (_whole(comparison, system), *_parts(comparison, system)):
        if change.tested.verdict == "worse":
            p = p_text(change.tested.p_value)
            yield change.figure, change.sentence("gate.worse", name=system.name, p=p)


def _large_increase(comparison: Compared, system: System) -> _Found:
    """Whatever p is: a disaster in a few utterances or speakers cannot be told from chance."""
    whole, allowed = _whole(comparison, system), f"{100 * comparison.max_increase:g}%"
    for change in (whole, *_parts(comparison, system)):
        before, after = change.errors
        if before is None or after is None:
            continue
        noise = 0 if change is whole else _BEYOND_NOISE * sqrt(before + after)
        is_large = not before or (after - before) / before > comparison.max_increase
        if is_large and after - before >= max(_FEWEST_ERRORS, noise):
            key = "gate.rise" if change is whole else "gate.rise_in_part"
            yield change.figure, change.sentence(key, name=system.name, allowed=allowed)


def _lacking(comparison: Compared, system: System) -> _Found:
    baseline = comparison.systems[0]
    skips = comparison.signature.settings["missing"] == "skip"
    # What is skipped is never judged, even if the baseline lacks it too.
    lacking = {*map(str, system.missing)} - {*map(str, () if skips else baseline.missing)}
    if lacking and (skips or system.counts.errors > baseline.counts.errors):
        utterances = counted("utterance", len(lacking))
        yield "utterances", say("gate.lacking", name=system.name, utterances=utterances)
    for metric in comparison.unmeasured.get(system.name, ()):
        yield metric, say("gate.unmeasured", name=system.name, metric=metric)


RULES: list[tuple[str, Callable[[Compared, System], _Found]]] = [
    ("worse", _worse),
    ("max_increase", _large_increase),
    ("missing", _lacking),
]


def find_breaches(comparison: Compared) -> list[Breach]:
    """Every rule that each system breaks against the baseline, in the order of the rules."""
    return [
        Breach(system.name, name, figure, sentence)
        for system in comparison.systems[1:]
        for name, rule in RULES
        for figure, sentence in rule(comparison, system)
    ]


def _rate(system: System) -> str:
    counts = system.counts
    return (
        f"{percent(counts.rate)}%" if counts.ref_len else counted("error", round(counts.errors, 2))
    )
