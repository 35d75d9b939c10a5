"""A comparison in plain sentences: its verdicts, what they rest on, and what was left out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from misheard.analysis.comparison.compared import Compared
from misheard.analysis.comparison.tables import p_text
from misheard.analysis.comparison.verdicts import System
from misheard.data.catalogue import counted, labelled, listed, say, sentences
from misheard.scoring.metric import METRICS


def lead(comparison: Compared, with_p: bool = True) -> str:
    """One sentence that names the best system, and says whether its lead is real."""
    if (second := comparison.runner_up) is None:
        return ""
    best = comparison.deciding(comparison.against(comparison.best).systems[0])
    own = comparison.deciding(second)
    names = {"best": comparison.title_of(best.name), "second": comparison.title_of(own.name)}
    form = say("lead.spoken") if comparison.judged_as_spoken else ""
    if own.counts.errors == best.counts.errors:
        errors = {each.name: comparison.deciding(each).counts.errors for each in comparison.systems}
        return say("lead.tie", **_tied(comparison, errors, best.name), form=form)
    size = f"{1 - best.counts.errors / own.counts.errors:.1%}"
    doubt = _doubt(comparison, second.verdict, own.p_value if with_p else None)
    return say("lead.best", **names, form=form, size=size, doubt=doubt)


def metric_lead(comparison: Compared, name: str, with_p: bool = True) -> str:
    """The same for a further metric. There is none unless two systems have its figure."""
    found = {each.name: each.metrics[name] for each in comparison.systems}
    values = {system: each.value for system, each in found.items() if each.value is not None}
    if len(values) < 2:
        return ""
    metric, sample = METRICS[name], comparison.metric_samples[name]
    best, second, *_ = sorted(values, key=values.__getitem__, reverse=metric.higher_is_better)
    show = metric.judged_by(found[best].headline).show
    words = {"best": comparison.title_of(best), "second": comparison.title_of(second)}
    words |= {"metric": metric.heading.lower(), "value": show(values[best])}
    if values[best] == values[second]:
        return say("lead.metric_tie", **words | _tied(comparison, values, best))
    if best in sample.figures and second in sample.figures:
        test = sample.test(second, best)
        doubt = _doubt(comparison, test.verdict, test.p_value if with_p else None)
    else:
        doubt = _doubt(comparison, "unclear", None)
    return say("lead.metric", **words, other=show(values[second]), doubt=doubt)


def _tied(comparison: Compared, values: Mapping[str, float], best: str) -> dict[str, str]:
    """All the systems that equal the best, as the two halves of "a, b and c"."""
    *others, last = (comparison.title_of(name) for name in values if values[name] == values[best])
    return {"best": listed(others), "second": last}


def _doubt(comparison: Compared, verdict: str | None, p_value: float | None) -> str:
    """The end of a sentence about a lead: how far it can be trusted."""
    trust = say("lead.chance") if verdict == "unclear" else say("lead.real") + _scope(comparison)
    return trust if p_value is None else trust + say("lead.p", p=p_text(p_value))


def _scope(comparison: Compared) -> str:
    """With too few speakers to resample, a verdict holds for those alone."""
    if comparison.resampled == "utterance" and comparison.speakers:
        return say("verdict.scope", count=comparison.speakers)
    return ""


def verdict(comparison: Compared, system: System) -> str:
    """One plain sentence; or two, where how the text is written changes the verdict."""
    baseline = comparison.systems[0]
    written = _sentence(comparison, baseline, system.as_written or system)
    if not (baseline.as_spoken and system.as_spoken):
        return written
    spoken = _sentence(comparison, baseline.as_spoken, system.as_spoken)
    spoken = say("verdict.spoken", verdict=spoken)
    if system.as_spoken.verdict == system.verdict_as_written:
        return spoken if comparison.judged_as_spoken else written
    key = "verdict.spoken_decides" if comparison.judged_as_spoken else "verdict.written_decides"
    return say(key, spoken=spoken, written=written)


def _sentence(comparison: Compared, baseline: System, system: System) -> str:
    names = {"name": comparison.title_of(system.name)}
    names["baseline"] = comparison.title_of(baseline.name)
    growth = system.counts.errors - baseline.counts.errors
    if not growth:
        return say("verdict.same", **names)
    reduction = system.relative_reduction
    size = round(abs(growth), 2) if reduction is None else f"{abs(reduction):.1%}"
    direction = "more" if growth > 0 else "fewer"
    noun = "seconds" if comparison.metric == "DER" else "errors"
    change = say(f"verdict.{direction}_{noun}", count=size)
    if system.verdict == "unclear" and comparison.units < 2:
        unit = counted(comparison.resampled, comparison.units)
        return say("verdict.too_few", **names, change=change, unit=unit)
    return say(f"verdict.{system.verdict}", **names, change=change, scope=_scope(comparison))


def what_would_settle(comparison: Compared, system: System) -> str:
    """For an unclear verdict: the smallest change that the set can detect, and the size needed."""
    if system.units_needed is None:
        return ""
    if system.detectable is None:
        reach = say("settle.none")
    elif comparison.is_silent:
        reach = say("settle.errors", change=f"{system.detectable:.1f}")
    else:
        reach = say("settle.points", change=f"{100 * system.detectable:.2f}")
    more = system.units_needed - comparison.units
    advice = say(f"settle.{comparison.resampled}", count=more, all=system.units_needed)
    return say("settle.sentence", reach=reach, advice=advice)


def shaky_interval(comparison: Compared, system: System) -> str:
    """A warning, if the interval of a system's rate rests on a few utterances."""
    if not (few := comparison.deciding(system).rests_on):
        return ""
    noun = "recording" if comparison.metric == "DER" else "utterance"
    return say("resampled.shaky", name=comparison.title_of(system.name), few=counted(noun, few))


def resampling(comparison: Compared) -> str:
    """What was resampled, and so what the intervals hold for."""
    units = counted(comparison.resampled, comparison.units)
    if comparison.resampled != "utterance":
        sentence = say("resampled.units", units=units)
    elif comparison.speakers:
        speakers = counted("speaker", comparison.speakers)
        sentence = say("resampled.few_speakers", units=units, speakers=speakers)
    else:
        sentence = say("resampled.no_speakers", units=units)
    if comparison.stretches:
        return sentences(sentence, say("resampled.stretches", count=comparison.stretches))
    return sentence


def gaps(comparison: Compared) -> list[str]:
    """A sentence for each system that lacks hypotheses."""
    skipped = comparison.signature.settings["missing"] == "skip"
    key = "compared.gap_skipped" if skipped else "compared.gap_counted"
    return [
        say(key, name=each.name, utterances=counted("utterance", len(each.missing)))
        for each in comparison.systems
        if each.missing
    ]


def method(comparison: Compared) -> Iterator[str]:
    """The lines that say what was compared, and how."""
    if labels := listed(filter(None, (comparison.dataset, comparison.language))):
        yield labelled(say("set"), labels)
    yield from gaps(comparison)
    if comparison.unshared:
        yield say("compared.unshared", references=counted("reference", comparison.unshared))
    if comparison.uncompared:
        yield say("compared.uncompared", metrics=listed(comparison.uncompared))
    if comparison.is_silent:
        yield say("compared.silent")
    if comparison.tested == "errors":
        yield say("compared.by_errors")
        yield say("compared.change_in_errors")
    yield resampling(comparison)
    if len(comparison.systems) > 2:
        yield say("compared.pairs")
    if groups := sum(map(len, comparison.groups.values())):
        yield say("compared.groups", groups=counted("group", groups))
    yield labelled(say("signature"), str(comparison.signature))
