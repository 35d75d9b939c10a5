"""Everything that the page shows, as compact data. The page looks up and draws; it never scores.

Utterances are referred to by position. A system's `edits` has, for each utterance, four numbers
for each error: its reference position, its row of `confusions`, its place in `causes`, and its row
of `diagnosis` or -1. A stretch is three numbers: an utterance, and its first and last slot.

Where systems chose different alternatives, `tokens` holds all their paths, but a system's
positions and slots count along its own.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from misheard.analysis.analysis import Analysis
from misheard.analysis.causes import CAUSES
from misheard.analysis.changes import changed_slots
from misheard.analysis.comparison import Comparison, System
from misheard.analysis.confusions import spelling_difference
from misheard.analysis.diagnosis import example
from misheard.analysis.slots import span_slots
from misheard.analysis.spans import Span
from misheard.analysis.timeline import find_timelines
from misheard.report.findings_data import system_fields
from misheard.report.json_output import count_fields, detection_fields, score_fields
from misheard.report.paths_data import paths_data
from misheard.report.timeline_data import attribution_figures, timeline_data, timeline_figures

Fields = dict[str, Any]
_Stretch = tuple[int, int, int]


def page_data(analyses: Mapping[str, Analysis], comparison: Comparison, ref: object) -> Fields:
    base = next(iter(analyses.values()))
    utterances = list(base.score.utterances)
    refs = [utterance.ref for utterance in utterances]
    spaced = base.score.base_metric == "WER"
    tokens, paths = paths_data([analysis.score for analysis in analyses.values()])
    timelines = find_timelines(ref, [utterance.id for utterance in utterances])
    groups = _group_places(base)
    places = _places(base)
    missing = (key for analysis in analyses.values() for key in analysis.score.missing)
    keywords = _shared_keywords(analyses.values())
    return {
        "metric": comparison.metric,
        "joined": base.score.base_metric == "CER",
        "tested": comparison.tested,
        "language": base.language,
        "resampling": {key: getattr(comparison, key) for key in ("resampled", "units", "speakers")},
        "causes": CAUSES,
        "ids": [str(utterance.id) for utterance in utterances],
        "refs": refs,
        "spaced": spaced,
        # 0 where splitting the reference at spaces, or into characters, gives its tokens.
        "tokens": [
            0 if each == (text.split(" ") if spaced else list(text)) else each
            for text, each in zip(refs, tokens, strict=True)
        ],
        "skipped": [str(key) for key in dict.fromkeys(missing) if key not in places],
        "keywords": [[name, *_flat(stretches)] for name, stretches in keywords.items()],
        "groups": groups,
        "timeline": timeline_data(timelines, ref, list(places)),
        "systems": [
            {
                **_system(analysis, system, comparison, base, keywords),
                **path,
                # An utterance's length, and so its group, may depend on the alternatives chosen.
                "own_groups": {
                    by: found
                    for by, found in _group_places(analysis).items()
                    if found != groups[by]
                },
                "timeline": timeline_figures(timelines, analysis.score),
            }
            for analysis, system, path in zip(
                analyses.values(), comparison.systems, paths, strict=True
            )
        ],
    }


def _group_places(analysis: Analysis) -> dict[str, dict[str, list[int]]]:
    places = _places(analysis)
    return {
        by: {group.name: _at(places, group.ids) for group in groups}
        for by, groups in analysis.groups.items()
    }


def _places(analysis: Analysis) -> dict[Hashable, int]:
    return {utterance.id: place for place, utterance in enumerate(analysis.score.utterances)}


def _at(places: Mapping[Hashable, int], ids: Iterable[Hashable]) -> list[int]:
    return [places[key] for key in ids if key in places]


def _flat(stretches: Iterable[_Stretch]) -> list[int]:
    return [number for stretch in stretches for number in stretch]


def _stretches(places: Mapping[Hashable, int], spans: Iterable[Span]) -> list[int]:
    return _flat((places[span.errors[0].id], *span_slots(span)) for span in spans)


@lru_cache(4096)
def _short(rate: float, digits: int) -> float:
    """Four decimals, unless rounding twice would change the percentage that the page shows."""
    short = round(rate, 4)
    return short if f"{short:.{digits}%}" == f"{rate:.{digits}%}" else rate


def _system(
    analysis: Analysis,
    system: System,
    comparison: Comparison,
    base: Analysis,
    keywords: dict[str, list[_Stretch]],
) -> Fields:
    places = _places(analysis)
    score = analysis.score
    confusions = _confusions(analysis)
    return {
        **system_fields(comparison, system),
        "score": score_fields(score)
        | {"missing": list(map(str, score.missing)), "extra": list(map(str, score.extra))},
        "missing": _at(places, score.missing),
        "attribution": score.attribution
        and attribution_figures(score, score.attribution.recordings.values()),
        "hyps": [0 if each.hyp == each.ref else each.hyp for each in score.utterances],
        "empty": [place for place, each in enumerate(score.utterances) if not each.ref_len],
        "utterance_errors": [each.errors for each in score.utterances],
        "utterance_rates": [_short(each.rate, 0) for each in score.utterances],
        "confusions": confusions,
        "edits": _edits(analysis, confusions, places),
        "words": [[each.token, each.count, _short(each.rate, 1)] for each in analysis.words],
        "phrases": [
            [*each[:3], _stretches(places, analysis.phrase_spans[each.ref, each.hyp])]
            for each in analysis.longer_phrases
        ],
        "diagnosis": [
            {
                **each._asdict(),
                "utterances": len(each.utterances),
                "example": example(each.name, errors),
            }
            for each, errors in analysis.finding_errors
        ],
        "causes": [
            {key: getattr(each, key) for key in ("name", "errors", "share")}
            for each in analysis.causes
        ],
        "flips": [
            [each.kind, each.ref, each.hyp, _stretches(places, [span])]
            for each, span in analysis.flip_spans
        ],
        "groups": {
            by: [
                {
                    "name": each.name,
                    "size": each.utterances,
                    "share": each.share,
                    **count_fields(each.counts),
                }
                for each in groups
            ]
            for by, groups in analysis.groups.items()
        },
        "keywords": _keywords(analysis, keywords),
        "changes": _changes(system, base, analysis),
    }


def _confusions(analysis: Analysis) -> list[list[Any]]:
    """Operation, reference, hypothesis, count, rate and, for like spellings, how they differ."""
    return [
        *(
            ["S", ref, hyp, count, _short(rate, 1), spelling_difference(ref, hyp)]
            for ref, hyp, count, rate, _ in analysis.substitutions
        ),
        *(["D", each.token, None, each.count, _short(each.rate, 1)] for each in analysis.deletions),
        *(
            ["I", None, each.token, each.count, _short(each.rate, 1)]
            for each in analysis.insertions
        ),
    ]


def _edits(
    analysis: Analysis, confusions: list[list[Any]], places: dict[Hashable, int]
) -> list[Any]:
    rows = {(ref, hyp): row for row, (_, ref, hyp, *_) in enumerate(confusions)}
    findings = {
        id(error): row
        for row, (_, errors) in enumerate(analysis.finding_errors)
        for error in errors
    }
    edits: list[list[int]] = [[] for _ in places]
    for error in analysis.errors:
        edits[places[error.id]] += (
            error.ref_at,
            rows[error.ref, error.hyp],
            CAUSES.index(error.cause),
            findings.get(id(error), -1),
        )
    return edits


def _keyword_stretches(analysis: Analysis) -> dict[str, list[_Stretch]]:
    if analysis.keywords is None:
        return {}
    places = _places(analysis)
    return {
        name: [(places[key], first, last) for key, first, last in found]
        for name, found in analysis.keywords.slots.items()
    }


def _shared_keywords(analyses: Iterable[Analysis]) -> dict[str, list[_Stretch]]:
    """Every keyword, with the stretches where all systems have it, so as to write those once."""
    found = [_keyword_stretches(analysis) for analysis in analyses]
    return {
        name: sorted(set.intersection(*(set(each.get(name, ())) for each in found)))
        for name in dict.fromkeys(name for each in found for name in each)
    }


def _keywords(analysis: Analysis, shared: dict[str, list[_Stretch]]) -> Fields | None:
    """A row has its place in the shared keywords and in `detections`, then its own stretches."""
    if (keywords := analysis.keywords) is None:
        return None
    names = {name: row for row, name in enumerate(shared)}
    detections = {each: row for row, each in enumerate(dict.fromkeys(keywords.each.values()))}
    stretches = _keyword_stretches(analysis)
    return {
        "biased": count_fields(keywords.biased),
        "unbiased": count_fields(keywords.unbiased),
        "detections": list(map(detection_fields, detections)),
        "each": [
            [names[name], detections[each], *_flat(sorted({*stretches[name]} - {*shared[name]}))]
            for name, each in keywords.each.items()
        ],
    }


def _changes(system: System, base: Analysis, analysis: Analysis) -> Fields | None:
    if (changes := system.changes) is None:
        return None
    places = _places(base)
    old, new = base.score.utterances, analysis.score.utterances
    rows = []
    for each in changes.utterances:
        place = places[each.id]
        rows.append([place, *each[1:], *changed_slots(old[place].alignment, new[place].alignment)])
    return {
        "utterances": rows,
        "words": changes.words,
        "mapsswe": changes.mapsswe._asdict(),
        "mcnemar": changes.mcnemar._asdict(),
    }
