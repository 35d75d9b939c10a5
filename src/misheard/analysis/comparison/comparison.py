"""Did a change really help?"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import Unpack

from misheard.analysis.comparison.changes import Explained, explain, find_changes
from misheard.analysis.comparison.comparable import (
    Rows,
    line_up,
    require_references,
    skipped_ids,
)
from misheard.analysis.comparison.metrics import compare_metric
from misheard.analysis.comparison.resampling import Groups, Sample
from misheard.analysis.comparison.results import Comparison
from misheard.analysis.comparison.verdicts import System, judge, with_spoken
from misheard.analysis.timeline import in_time_order
from misheard.data.counts import pool
from misheard.errors import InputError, quote, require_choice
from misheard.pairing.inputs import Texts, read_paths, reusable
from misheard.pairing.speakers import Speakers, find_speakers, split_speakers
from misheard.scoring.options import Options, spelled_out
from misheard.scoring.result import Result
from misheard.scoring.score import Score
from misheard.scoring.systems import Systems, score_systems, with_words

FEWEST_SPEAKERS = 5
# A meeting is cut into about this many stretches of time. Fewer than half as many tell nothing.
_STRETCHES = 8
_FEWEST_TURNS = 2
_JUDGEMENT = ("interval", "difference_interval", "p_value", "verdict")


@spelled_out(Options)
def compare(
    ref: Texts | None,
    systems: Systems,
    *,
    baseline: str | None = None,
    speakers: Speakers | None = None,
    utt2spk: Speakers | None = None,
    seed: int | None = 0,
    **options: Unpack[Options],
) -> Comparison:
    """Compare systems with a baseline, and name the best.

    Args:
        ref: As for `score`. None will do if any system is scored already.
        systems: For each name, its hypotheses, its `Score`, or a stored result from `load`.
        baseline: The name of the system to test the others against. By default it is the first.
        speakers: Each utterance's speaker, by id, in order, or as the path of a utt2spk file. By
            default they come from a column, or from ids in LibriSpeech's or AISHELL's form.
            Or "cp", "tcp" or "orc", to score a meeting as `score` does.
        utt2spk: Each utterance's speaker, for when `speakers` names a metric.
        seed: For sharing the units among blocks, where a further metric has very many.
    """
    ref = reusable(ref)
    speakers, scoring = split_speakers(speakers, utt2spk, options)
    if not isinstance(seed, int | None):
        raise InputError(f"the seed must be a whole number, not {quote(seed)}")
    scores = score_systems(ref, systems, scoring, fewest=2)
    if baseline is not None:
        require_choice("baseline", baseline, scores)
        scores = {baseline: scores[baseline], **scores}
    if ref is not None and all(isinstance(each, Result) for each in systems.values()):
        ref = read_paths(ref, [])[0]
        require_references(*next(iter(scores.items())), ref)
        ids = next(iter(scores.values())).ids
        if speakers is None and getattr(ref, "speakers", None):
            labels = zip(ids, find_speakers(ids, ref, None) or (), strict=True)
            speakers = {key: label or "" for key, label in labels}
    return compare_scores(scores, speakers, seed or 0)


def compare_scores(
    scores: Mapping[str, Result],
    speakers: Speakers | None = None,
    seed: int = 0,
    known: Sequence[Explained] | None = (),
) -> Comparison:
    """Compare scores with the first of them. One alone gets its interval.

    `known` has the causes for each score, or for none. If it is None, the errors that were fixed
    and introduced are not sought.
    """
    spoken_scores = as_spoken(with_words(scores))
    written = _compare(scores, speakers, seed, known)
    if spoken_scores is None:
        return written
    spoken = _compare(spoken_scores, speakers, seed, None)
    decides = not any("normalize" in each.settings.options for each in scores.values())
    return replace(
        written,
        systems=with_spoken(written.systems, spoken.systems, decides),
        as_spoken=str(next(iter(spoken_scores.values())).settings.normalization.profile),
        judged_as_spoken=decides,
        samples=[*written.samples, *spoken.samples],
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


def _compare(
    scores: Mapping[str, Result],
    speakers: Speakers | None,
    seed: int,
    known: Sequence[Explained] | None,
) -> Comparison:
    rows = line_up(scores)
    ids = [each.id for each in rows[0]]
    labels = _speakers(scores, rows, speakers)
    speaker_count = None if labels is None else len(set(labels))
    units = labels if (speaker_count or 0) >= FEWEST_SPEAKERS else None
    base = next(iter(scores.values()))
    has_words = isinstance(base, Score)
    stretches = _stretches(base, ids)
    groupings: list[Groups] = [units, stretches] if stretches else [units]
    sample = Sample(dict(zip(scores, rows, strict=True)), *groupings)
    systems = _systems(scores, rows, sample, known)
    lengths = {each.counts.ref_len for each in systems}
    speaker_of = dict(zip(map(str, ids), units or (), strict=False))
    skipped = set(map(str, skipped_ids(scores.values())))
    # Some metrics count by recording.
    skipped |= {name for key in skipped if (name := base.ref.recordings.get(key))}
    for name in base.metrics:
        if all(name in each.metrics for each in scores.values()):
            results = [each.metrics[name] for each in scores.values()]
            found = compare_metric(results, speaker_of, skipped, seed)
            for system, own in zip(systems, found, strict=True):
                # A metric that is the main result must not get a second interval and verdict.
                shared = () if has_words else _JUDGEMENT
                system.metrics[name] = own._replace(**{x: getattr(system, x) for x in shared})
    return Comparison(
        systems,
        base.metric,
        base.signature,
        "speaker" if units else "utterance" if has_words else "recording",
        sample.units,
        speaker_count,
        _labels(each.dataset for each in scores.values()),
        _labels(each.language for each in scores.values()),
        "errors" if base.chosen_paths or len(lengths) > 1 else "rates",
        len(set(stretches or ())),
        samples=[sample],
    )


def _systems(
    scores: Mapping[str, Result],
    rows: list[Rows],
    sample: Sample,
    known: Sequence[Explained] | None,
) -> list[System]:
    alone = [
        System(name, pool(own), sample.intervals[name], score.missing, {})
        for (name, score), own in zip(scores.items(), rows, strict=True)
    ]
    systems = judge(alone, sample)
    if known is not None and len(worded := with_words(scores)) > 1:
        known = known or explain(list(worded.values()), rows)
        for index in range(1, len(rows)):
            changes = find_changes(rows[0], rows[index], (known[0], known[index]))
            systems[index] = systems[index]._replace(changes=changes)
    return systems


def _speakers(
    scores: Mapping[str, Result], rows: list[Rows], given: Speakers | None
) -> list[str | None] | None:
    """Each utterance's speaker, from the first system that knows them all."""
    for score, utterances in zip(scores.values(), rows, strict=True):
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
    stretches = [stretch_of[key] for key in ids]
    return stretches if 2 * len(set(stretches)) >= _STRETCHES else None


def _labels(labels: Iterable[str | None]) -> str | None:
    return " / ".join(dict.fromkeys(filter(None, labels))) or None
