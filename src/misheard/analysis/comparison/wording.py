"""A comparison's verdicts in plain sentences."""

from __future__ import annotations

from misheard.analysis.comparison.compared import Compared
from misheard.analysis.comparison.tables import p_text
from misheard.analysis.comparison.verdicts import System
from misheard.errors import plural


def lead(comparison: Compared) -> str:
    """One sentence that names the best system, and says whether its lead is real."""
    if (second := comparison.runner_up) is None:
        return ""
    best = comparison.deciding(comparison.against(comparison.best).systems[0])
    own = comparison.deciding(second)
    spoken = " as spoken" if comparison.judged_as_spoken else ""
    if own.counts.errors == best.counts.errors:
        return f"{best.name} and {own.name} make the fewest errors{spoken}."
    gap = f"{1 - best.counts.errors / own.counts.errors:.1%} fewer errors"
    doubt = ", but that could be chance" if second.verdict == "unclear" else ""
    return (
        f"{best.name} is the best{spoken}, with {gap} than the runner-up, {own.name}{doubt} "
        f"(p {p_text(own.p_value)})."
    )


def verdict(comparison: Compared, system: System) -> str:
    """One plain sentence; or two, where how the text is written changes the verdict."""
    baseline = comparison.systems[0]
    written = _sentence(comparison, baseline, system.as_written or system)
    if not (baseline.as_spoken and system.as_spoken):
        return written
    spoken = f"As spoken, {_sentence(comparison, baseline.as_spoken, system.as_spoken)}"
    if system.as_spoken.verdict == system.verdict_as_written:
        return spoken if comparison.judged_as_spoken else written
    if comparison.judged_as_spoken:
        return f"{spoken} How the text is written changes the verdict: as written, {written}"
    return f"{written} How the text is written changes the verdict. {spoken}"


def _sentence(comparison: Compared, baseline: System, system: System) -> str:
    change = system.counts.errors - baseline.counts.errors
    if not change:
        return f"{system.name} makes as many errors as {baseline.name}."
    reduction, verdict = system.relative_reduction, system.verdict
    size = round(abs(change), 2) if reduction is None else f"{abs(reduction):.1%}"
    noun = "seconds of error" if comparison.metric == "DER" else "error" if size == 1 else "errors"
    errors = f"{size} {'more' if change > 0 else 'fewer'} {noun}"
    if verdict == "unclear":
        too_few = f"one {comparison.resampled} is too few to judge"
        doubt = too_few if comparison.units < 2 else "that could be chance"
        return f"{system.name} makes {errors} than {baseline.name}, but {doubt}."
    few = comparison.resampled == "utterance" and comparison.speakers
    scope = f", for {'this speaker' if few == 1 else f'these {few} speakers'} only" if few else ""
    return f"{system.name} is {verdict} than {baseline.name}, with {errors}{scope}."


def what_would_settle(comparison: Compared, system: System) -> str:
    """For an unclear verdict: the smallest change that the set can detect, and the size needed."""
    if system.units_needed is None:
        return ""
    if system.detectable is None:
        reach = "is too small to detect any change"
    elif comparison.is_silent:
        reach = f"can detect a change of about {system.detectable:.1f} errors"
    else:
        reach = f"can detect a change of about {100 * system.detectable:.2f} points"
    more = plural(system.units_needed - comparison.units, f"more {comparison.resampled}")
    advice = f"to settle this one, add about {more} ({system.units_needed} in all)"
    return f"This test set {reach}; {advice}."
