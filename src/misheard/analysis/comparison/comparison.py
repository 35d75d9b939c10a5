"""Did a change really help?"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil, inf
from operator import attrgetter
from typing import Unpack

from misheard.analysis.comparison.changes import Explained, explain, find_changes
from misheard.analysis.comparison.comparable import (
    DifferentReferences,
    Rows,
    line_up,
    on_shared,
    require_references,
    skipped_ids,
)
from misheard.analysis.comparison.compared import MAX_INCREASE
from misheard.analysis.comparison.groups import compare_groups
from misheard.analysis.comparison.metrics import MetricComparison, compare_metric
from misheard.analysis.comparison.results import Comparison
from misheard.analysis.comparison.samples import Rates, Sample, Units
from misheard.analysis.comparison.verdicts import System, judge, with_spoken
from misheard.analysis.timeline import in_time_order
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote, require_choice
from misheard.pairing.inputs import Texts, read_paths
from misheard.pairing.speakers import Speakers, find_speakers, split_speakers
from misheard.scoring.groups import Grouping, Titled, groupings
from misheard.scoring.metric import MetricResult
from misheard.scoring.options import Options, spelled_out
from misheard.scoring.result import Result
from misheard.scoring.score import Score
from misheard.scoring.systems import Systems, by_name, score_systems, with_words

# A meeting is cut into about this many stretches of time.
_STRETCHES = 8
_FEWEST_TURNS = 2


@spelled_out(Options)
def compare(
    ref: Texts | None,
    systems: Systems | None = None,
    *,
    baseline: str | None = None,
    speakers: Speakers | None = None,
    utt2spk: Speakers | None = None,
    by: Grouping | Sequence[Grouping] | None = None,
    max_increase: float = MAX_INCREASE,
    shared: bool = False,
    seed: int | None = 0,
    **options: Unpack[Options],
) -> Comparison:
    """Compare systems with a baseline, and name the best.

    Args:
        ref: As for `score`. None will do if any system is scored already.
        systems: For each name, its hypotheses, its `Score`, or a stored result from `load`. Or a
            table with a column for each. Without it, `ref` is such a table, with the references.
        baseline: The name of the system to test the others against. By default it is the first.
        speakers: Each utterance's speaker, by id, in order, or as the path of a utt2spk file. By
            default they come from a column, or from ids in LibriSpeech's or AISHELL's form.
            Or "cp", "tcp" or "orc", to score a meeting as `score` does.
        utt2spk: Each utterance's speaker, for when `speakers` names a metric.
        by: Groups that each get a verdict: as for `analyze`, or by "script".
        max_increase: The share of itself by which the rate may rise before `regressed` is true,
            whatever the verdict is.
        shared: Compare on the utterances that all systems have with the same references, as when
            the test set has grown since one was stored.
        seed: For sharing very many units among blocks, for a metric that is no ratio.
    """
    ref, systems = by_name(ref, systems)
    speakers, scoring = split_speakers(speakers, utt2spk, options)
    if not isinstance(seed, int | None):
        raise InputError(f"the seed must be a whole number, not {quote(seed)}")
    if not (isinstance(max_increase, int | float) and 0 <= max_increase < inf):
        raise InputError(f"max_increase must be a share such as 0.25, not {quote(max_increase)}")
    scores = score_systems(ref, systems, scoring, fewest=2)
    if baseline is not None:
        require_choice("baseline", baseline, scores)
        scores = {baseline: scores[baseline], **scores}
    # References that were used for no scoring are still checked, and may name speakers and groups.
    is_unused = ref is not None and all(isinstance(each, Result) for each in systems.values())
    given = read_paths(ref, [])[0] if ref is not None and is_unused else None
    scores, unshared = on_shared(scores, given) if shared else (scores, 0)
    name, base = next(iter(scores.items()))
    try:
        if given is not None and not (shared and isinstance(base, Score)):
            require_references(name, base, given)
        if speakers is None and getattr(given, "speakers", None):
            labels = zip(base.ids, find_speakers(base.ids, given, None) or (), strict=True)
            speakers = {key: label or "" for key, label in labels}
        table = given if isinstance(given, Transcripts) else None
        comparison = compare_scores(scores, speakers, seed or 0, by=groupings(by), ref=table)
    except DifferentReferences as error:
        remedy = "" if shared else ", or add --shared to compare on the utterances that both have"
        raise InputError(f"{error}{remedy}") from None
    return replace(comparison, max_increase=max_increase, unshared=unshared)


def compare_scores(
    scores: Mapping[str, Result],
    speakers: Speakers | None = None,
    seed: int = 0,
    known: Sequence[Explained] | None = (),
    by: Sequence[Titled] = (),
    ref: Transcripts | None = None,
) -> Comparison:
    """Compare scores with the first of them. One alone gets its interval.

    `known` has the causes of each system's deciding errors, or of none. If it is None, the errors
    fixed and introduced are not sought. `ref` may have columns for `by` that the scores lack.
    """
    spoken, deciding = as_spoken(with_words(scores)), deciding_as_spoken(scores)
    rows = dict(zip(scores, line_up(scores), strict=True))
    base = next(iter(scores.values()))
    ids = [each.id for each in next(iter(rows.values()))]
    labels = _speakers(scores, rows, speakers)
    units = Units(labels, _stretches(base, ids)).among(range(len(ids)))
    missing = {name: each.missing for name, each in scores.items()}
    samples = [Rates(rows, units)]
    systems = judge(samples[0], missing)
    profile = None
    if spoken:
        profile = str(next(iter(spoken.values())).settings.normalization.profile)
        spoken_rows = dict(zip(scores, line_up(spoken), strict=True))
        samples.append(Rates(spoken_rows, units))
        systems = with_spoken(systems, judge(samples[1], missing), bool(deciding))
        rows = spoken_rows if deciding else rows
    if known is not None:
        systems = _with_changes(systems, deciding or scores, list(rows.values()), known)
    found, metric_samples = _compare_metrics(scores, deciding, ids, units, seed)
    systems = [each._replace(metrics=own) for each, own in zip(systems, found, strict=True)]
    groups = {}
    if by:
        # A stored result has not kept the references' columns.
        ref = ref or min(scores.values(), key=attrgetter("was_stored")).ref
        groups = compare_groups(rows, by, ref, labels, units)
    lengths = {each.counts.ref_len for each in systems}
    return Comparison(
        systems,
        base.metric,
        base.signature,
        "speaker" if units.speakers else "utterance" if isinstance(base, Score) else "recording",
        samples[0].units,
        None if labels is None else len(set(labels)),
        _labels(each.dataset for each in scores.values()),
        _labels(each.language for each in scores.values()),
        "errors" if base.chosen_paths or len(lengths) > 1 else "rates",
        len(set(units.stretches or ())),
        as_spoken=profile,
        judged_as_spoken=bool(deciding),
        groups=groups,
        uncompared=sorted({x for each in scores.values() for x in each.metrics} - {*found[0]}),
        unmeasured={name: sorted(base.metrics.keys() - x.metrics) for name, x in scores.items()},
        failures_notes={name: x.failures_note for name, x in scores.items() if x.failures_note},
        samples=samples,
        metric_samples=metric_samples,
    )


def as_spoken(scores: Mapping[str, Score]) -> dict[str, Score] | None:
    """Every system under the references' language, if that changes the rate of any."""
    if not scores or any(each.options_lost() for each in scores.values()):
        return None
    # They have the same references, whose language is worked out once.
    first, *others = scores.values()
    for other in others:
        if other.language == first.language:
            other.spoken_profile = first.spoken_profile
    profiles = (each.spoken_profile for each in scores.values() if each.as_spoken)
    if (profile := next(profiles, None)) is None:
        return None
    return {name: each.under_profile(profile) for name, each in scores.items()}


def deciding_as_spoken(scores: Mapping[str, Result]) -> dict[str, Score] | None:
    """The same, if those scores give the verdicts: that is, unless a profile was named."""
    is_named = any("normalize" in each.settings.options for each in scores.values())
    return None if is_named else as_spoken(with_words(scores))


def _with_changes(
    systems: list[System],
    scores: Mapping[str, Result],
    rows: list[Rows],
    known: Sequence[Explained],
) -> list[System]:
    if len(worded := with_words(scores)) < 2:
        return systems
    known = known or explain(list(worded.values()), rows)
    changed = systems[:1]
    for system, own, causes in zip(systems[1:], rows[1:], known[1:], strict=True):
        changed.append(system._replace(changes=find_changes(rows[0], own, (known[0], causes))))
    return changed


def _compare_metrics(
    scores: Mapping[str, Result],
    spoken: Mapping[str, Score] | None,
    ids: list[Hashable],
    units: Units,
    seed: int,
) -> tuple[list[dict[str, MetricComparison]], dict[str, Sample]]:
    """For each system, the metrics that all have; and each metric's sample.

    `spoken` is given if those scores decide.
    """
    base = next(iter(scores.values()))
    skipped = set(map(str, skipped_ids(scores.values())))
    # Some metrics count by recording.
    skipped |= {name for key in skipped if (name := base.ref.recordings.get(key))}
    systems: list[dict[str, MetricComparison]] = [{} for _ in scores]
    samples = {}
    for metric in base.metrics:
        if not all(metric in each.metrics for each in scores.values()):
            continue
        again = _measured_as_spoken(scores, spoken, metric) if spoken else None
        results = again or {name: each.metrics[metric] for name, each in scores.items()}
        found, samples[metric] = compare_metric(results, ids, units, skipped, seed, bool(again))
        for system, own in zip(systems, found, strict=True):
            system[metric] = own
    return systems, samples


def _measured_as_spoken(
    scores: Mapping[str, Result], spoken: Mapping[str, Score], metric: str
) -> dict[str, MetricResult] | None:
    """Each system's metric on its tokens as spoken, if it is compared so."""
    results = {}
    for name, score in scores.items():
        own, keywords = score.metrics[metric], score.settings.options.get("keywords")
        # A result stored by 0.2.0 has its keywords' counts as written, but not their list.
        if not own.metric.compared_as_spoken or (metric == "keywords" and keywords is None):
            return None
        again = spoken[name].with_metrics(metrics={metric: own.options}, keywords=keywords)
        results[name] = again.metrics[metric]
    return results


def _speakers(
    scores: Mapping[str, Result], rows: Mapping[str, Rows], given: Speakers | None
) -> list[str | None] | None:
    """Each utterance's speaker, from the first system that knows them all."""
    for score, utterances in zip(scores.values(), rows.values(), strict=True):
        labels = find_speakers([each.id for each in utterances], score.ref, given)
        if given is not None or (labels and all(labels)):
            return labels if labels and all(labels) else None
    return None


def _stretches(score: Result, ids: Sequence[Hashable]) -> list[Hashable] | None:
    """In a meeting, the stretch of time that each id is in: its recording, or a part of that.

    The errors of turns and speakers are not independent there. A turn given to the wrong speaker
    is deleted from one and inserted in another, and a diariser confuses two voices for a while.
    """
    if not score.settings.matching.speakers:
        return None
    recordings = in_time_order(score.ref, ids, by_channel=False)
    stretch_of: dict[Hashable, Hashable] = {}
    for number, turns in enumerate(recordings):
        parts = min(ceil(_STRETCHES / len(recordings)), max(1, len(turns) // _FEWEST_TURNS))
        stretch_of |= {key: (number, at * parts // len(turns)) for at, key in enumerate(turns)}
    return [stretch_of[key] for key in ids]


def _labels(labels: Iterable[str | None]) -> str | None:
    return " / ".join(dict.fromkeys(filter(None, labels))) or None
