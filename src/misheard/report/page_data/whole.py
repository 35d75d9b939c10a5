"""One test set: what its systems share, and each one's parts joined."""

from __future__ import annotations

from collections.abc import Sequence

from misheard.analysis.comparison.changes import Explained
from misheard.analysis.errors.analysis import Analysis
from misheard.analysis.errors.causes import CAUSES
from misheard.analysis.study import Study
from misheard.analysis.timeline import find_timelines
from misheard.data.description import Fields
from misheard.report.page_data.changes_data import changes_data
from misheard.report.page_data.keywords_data import keywords_data
from misheard.report.page_data.metrics_data import diarization_data, entities_data, metrics_data
from misheard.report.page_data.paths_data import paths_data
from misheard.report.page_data.system import Places, system_data
from misheard.report.page_data.timeline_data import moves_data, timeline_data, timeline_figures
from misheard.report.page_data.verdicts_data import (
    other_tests,
    rate_data,
    sentences_data,
    tests_data,
    unit_of,
)
from misheard.scoring.result import Result

_MOST_SUSPECTS = 1000
_COMPARISON = ("metric", "tested", "ranking", "as_spoken", "judged_as_spoken")
_RESAMPLING = ("resampled", "units", "speakers", "stretches")


def set_data(study: Study) -> Fields:
    scores, comparison, analyses, audit, spoken = study
    tests = tests_data(comparison)
    words, own_words = _words(analyses, spoken) if analyses else ({}, [{}] * len(scores))
    systems = [
        {
            "name": system.name,
            **rate_data(system),
            "against": tests[system.name],
            "other_tests": other_tests(system),
            "score": _score_fields(score),
            "metrics": metrics_data(system, score),
            "diarization": diarization_data(score),
            **own,
        }
        for system, score, own in zip(comparison.systems, scores.values(), own_words, strict=True)
    ]
    return {
        **{key: getattr(comparison, key) for key in _COMPARISON},
        "resampling": {key: getattr(comparison, key) for key in _RESAMPLING},
        "sentences": sentences_data(comparison),
        "unit": unit_of(next(iter(scores.values()))),
        "audit": audit
        and {
            "count": len(audit.suspects),
            "shared": audit.shared_errors,
            "suspects": [
                each._asdict() | {"id": str(each.id)} for each in audit.suspects[:_MOST_SUSPECTS]
            ],
            "systems": audit.rows("systems"),
        },
        **words,
        "systems": systems,
    }


def _score_fields(score: Result) -> Fields:
    """Its totals. The metrics may list every keyword, and have data of their own."""
    fields = {key: value for key, value in score.fields().items() if key != "metrics"}
    return fields | {"missing": list(map(str, score.missing)), "extra": list(map(str, score.extra))}


def _words(
    analyses: Sequence[Analysis], spoken: Sequence[Explained]
) -> tuple[Fields, list[Fields]]:
    """The texts and what they share; and each system's errors."""
    base = analyses[0]
    # Every system has the same utterances, in the order of the references.
    ids, refs = [], []
    for utterance in base.score.utterances:
        ids.append(utterance.id)
        refs.append(utterance.ref)
    places = {key: place for place, key in enumerate(ids)}
    tokens, paths = paths_data(analyses)
    timelines = find_timelines(base.score.ref, ids)
    groups = [_group_places(analysis, places) for analysis in analyses]
    keywords, own_keywords = keywords_data([each.keywords for each in analyses], places)
    changes = changes_data(analyses, spoken, places) if spoken else [{}] * len(analyses)
    missing = dict.fromkeys(key for each in analyses for key in each.score.missing)
    systems = [
        {
            **system_data(analysis, places),
            **paths[number],
            **changes[number],
            "keywords": own_keywords[number],
            "entities": entities_data(analysis.score),
            # An utterance's length, and so its group, may depend on the alternatives chosen.
            "own_groups": {by: own for by, own in groups[number].items() if own != groups[0][by]},
            "timeline": timeline_figures(timelines, analysis.score),
            "moves": moves_data(analysis, places),
        }
        for number, analysis in enumerate(analyses)
    ]
    shared = {
        "language": base.language,
        "mixed": base.score.settings.tokenization.unit == "mixed",
        "causes": CAUSES,
        "ids": list(map(str, ids)),
        "refs": refs,
        **tokens,
        "skipped": [str(key) for key in missing if key not in places],
        "keywords": keywords,
        "groups": groups[0],
        "timeline": timeline_data(timelines, base.score.ref, ids),
    }
    return shared, systems


def _group_places(analysis: Analysis, places: Places) -> dict[str, dict[str, list[int]]]:
    return {
        by: {group.name: [places[key] for key in group.ids] for group in groups}
        for by, groups in analysis.groups.items()
    }
