"""One system's errors and tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from misheard.analysis.errors.analysis import Analysis
from misheard.analysis.errors.causes import CAUSES
from misheard.analysis.errors.confusions import most_frequent_first, spelling_difference
from misheard.analysis.errors.sections import without_finding
from misheard.data.description import Fields
from misheard.data.slots import slot_of
from misheard.report.page_data.timeline_data import attribution_figures
from misheard.scoring.judging.differences import Difference

Places: TypeAlias = Mapping[Hashable, int]

_MOST_WORST = 200


def system_data(analysis: Analysis, places: Places) -> Fields:
    score = analysis.score
    utterances = list(score.utterances)
    confusions = _confusions(analysis)
    return {
        "missing": [places[key] for key in score.missing if key in places],
        "attribution": score.attribution
        and attribution_figures(score, score.attribution.recordings.values()),
        "hyps": [0 if each.hyp == each.ref else each.hyp for each in utterances],
        "empty": [place for place, each in enumerate(utterances) if not each.ref_len],
        "utterance_errors": [each.errors for each in utterances],
        "utterance_rates": [_short(each.rate, 0) if each.ref_len else None for each in utterances],
        "severities": [round(each.severity, 3) or 0 for each in utterances],
        "confusions": confusions,
        "edits": _edits(analysis, confusions, places),
        "words": [[each.token, each.count, _short(each.rate, 1)] for each in analysis.words],
        "phrases": [
            [*each[:3], _flat_spans(places, analysis.phrase_spans[each.ref, each.hyp])]
            for each in analysis.longer_phrases
        ],
        "diagnosis": [
            each._asdict()
            | {"utterances": len(each.utterances), "example": each.example[:2]}
            | {"without": without_finding(each, score)}
            for each in analysis.diagnosis
        ],
        "causes": [
            {key: getattr(each, key) for key in ("name", "errors", "share")}
            for each in analysis.causes
        ],
        "flips": _flips(analysis, places),
        "worst": _worst(analysis, places),
        "forgiven": [
            [ref, hyp, count, [places[key] for key in ids], kind]
            for ref, hyp, kind, count, ids in analysis.forgiven
        ],
        "groups": {
            by: [
                {
                    "name": each.name,
                    "size": each.utterances,
                    "share": each.share,
                    **each.counts.count_fields(),
                }
                for each in groups
            ]
            for by, groups in analysis.groups.items()
        },
    }


@lru_cache(4096)
def _short(rate: float, digits: int) -> float:
    """Four decimals, unless rounding twice would change the percentage that the page shows."""
    short = round(rate, 4)
    return short if f"{short:.{digits}%}" == f"{rate:.{digits}%}" else rate


def _flat_spans(places: Places, spans: Iterable[Difference]) -> list[int]:
    return [number for span in spans for number in (places[span.errors[0].id], *_slots(span))]


def _slots(difference: Difference) -> tuple[int, int]:
    """The first and last slot that it covers."""
    ends = difference.errors[0], difference.errors[-1]
    slots = [slot_of(error.ref_at, error.op) for error in ends]
    slots += [2 * at + 1 for at in (*difference.ref[:1], *difference.ref[-1:])]
    return min(slots), max(slots)


def _flips(analysis: Analysis, places: Places) -> list[list[Any]]:
    """Like the phrases, with the kind of change at the end."""
    spans = defaultdict(list)
    for flip, span in analysis.flip_spans:
        spans[flip.ref, flip.hyp, flip.kind].append(span)
    return [
        [ref, hyp, len(spans[ref, hyp, kind]), _flat_spans(places, spans[ref, hyp, kind]), kind]
        for ref, hyp, kind in most_frequent_first(spans)
    ]


def _worst(analysis: Analysis, places: Places) -> list[list[Any]]:
    """Like the phrases, with a severity for the count, and then the context and the reasons."""
    rows = []
    for error, span in analysis.by_severity.first(_MOST_WORST):
        _, severity, before, ref, hyp, after, cause, meaning = error
        where = _flat_spans(places, [span])
        rows.append([ref, hyp, round(severity, 2), where, before, after, cause, meaning])
    return rows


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


def _edits(analysis: Analysis, confusions: list[list[Any]], places: Places) -> list[Any]:
    rows = {(ref, hyp): row for row, (_, ref, hyp, *_) in enumerate(confusions)}
    findings = {
        id(error): row for row, errors in enumerate(analysis.finding_errors) for error in errors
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
