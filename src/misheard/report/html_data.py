"""Everything that the page shows, as compact data. The page looks up and draws; it never scores.

Utterances are referred to by position. A system's `edits` has, for each utterance, three numbers
for each error: its reference position, its row of `confusions`, and its place in `causes`.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from misheard.analysis.analysis import Analysis
from misheard.analysis.causes import CAUSES
from misheard.analysis.comparison import Comparison, System
from misheard.analysis.confusions import spelling_difference
from misheard.report.findings_data import system_fields
from misheard.report.json_output import count_fields, detection_fields, score_fields

Fields = dict[str, Any]


def page_data(analyses: Mapping[str, Analysis], comparison: Comparison) -> Fields:
    base = next(iter(analyses.values()))
    utterances = list(base.score.utterances)
    refs = [utterance.ref for utterance in utterances]
    spaced = base.score.metric == "WER"
    places = _places(base)
    return {
        "metric": comparison.metric,
        "language": base.language,
        "resampling": {key: getattr(comparison, key) for key in ("resampled", "units", "speakers")},
        "causes": CAUSES,
        "ids": [str(utterance.id) for utterance in utterances],
        "refs": refs,
        "spaced": spaced,
        # 0 where splitting the reference at spaces, or into characters, gives its tokens.
        "tokens": [
            0 if tokens == (ref.split(" ") if spaced else list(ref)) else tokens
            for ref, tokens in zip(refs, (each.alignment.ref for each in utterances), strict=True)
        ],
        "lengths": [utterance.ref_len for utterance in utterances],
        "empty": [place for place, utterance in enumerate(utterances) if not utterance.ref_len],
        "groups": {
            by: {group.name: _at(places, group.ids) for group in groups}
            for by, groups in base.groups.items()
        },
        "systems": [
            _system(analysis, system, comparison, places)
            for analysis, system in zip(analyses.values(), comparison.systems, strict=True)
        ],
    }


def _places(analysis: Analysis) -> dict[Hashable, int]:
    return {utterance.id: place for place, utterance in enumerate(analysis.score.utterances)}


def _at(places: Mapping[Hashable, int], ids: Iterable[Hashable]) -> list[int]:
    return [places[key] for key in ids if key in places]


def _system(
    analysis: Analysis, system: System, comparison: Comparison, base_places: dict[Hashable, int]
) -> Fields:
    places = _places(analysis)

    def listed(records: Iterable[Any]) -> list[Fields]:
        return [{**each._asdict(), "utterances": _at(places, each.utterances)} for each in records]

    score = analysis.score
    confusions = _confusions(analysis)
    return {
        **system_fields(comparison, system),
        "score": score_fields(score)
        | {"missing": list(map(str, score.missing)), "extra": list(map(str, score.extra))},
        "missing": _at(places, score.missing),
        "hyps": [0 if each.hyp == each.ref else each.hyp for each in score.utterances],
        "utterance_errors": [each.errors for each in score.utterances],
        "utterance_rates": [round(each.rate, 4) for each in score.utterances],
        "confusions": confusions,
        "edits": _edits(analysis, confusions, places),
        "words": [[each.token, each.count, round(each.rate, 4)] for each in analysis.words],
        "phrases": [[*each[:3], _at(places, each.utterances)] for each in analysis.longer_phrases],
        "diagnosis": listed(analysis.diagnosis),
        "causes": [
            {key: getattr(each, key) for key in ("name", "errors", "share")}
            for each in analysis.causes
        ],
        "flips": [[each.kind, each.ref, each.hyp, places[each.id]] for each in analysis.flips],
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
        "keywords": _keywords(analysis, places),
        "changes": _changes(system, base_places),
    }


def _confusions(analysis: Analysis) -> list[list[Any]]:
    """Operation, reference, hypothesis, count, rate and, for like spellings, how they differ."""
    return [
        *(
            ["S", ref, hyp, count, round(rate, 4), spelling_difference(ref, hyp)]
            for ref, hyp, count, rate, _ in analysis.substitutions
        ),
        *(["D", each.token, None, each.count, round(each.rate, 4)] for each in analysis.deletions),
        *(["I", None, each.token, each.count, round(each.rate, 4)] for each in analysis.insertions),
    ]


def _edits(
    analysis: Analysis, confusions: list[list[Any]], places: dict[Hashable, int]
) -> list[Any]:
    rows = {(ref, hyp): row for row, (_, ref, hyp, *_) in enumerate(confusions)}
    edits: list[list[int]] = [[] for _ in places]
    for error in analysis.errors:
        edits[places[error.id]] += (
            error.ref_at,
            rows[error.ref, error.hyp],
            CAUSES.index(error.cause),
        )
    return edits


def _keywords(analysis: Analysis, places: dict[Hashable, int]) -> Fields | None:
    if (keywords := analysis.keywords) is None:
        return None
    return {
        "biased": count_fields(keywords.biased),
        "unbiased": count_fields(keywords.unbiased),
        "each": [
            {
                "name": name,
                **detection_fields(each),
                "utterances": _at(places, keywords.utterances[name]),
            }
            for name, each in keywords.each.items()
        ],
    }


def _changes(system: System, places: dict[Hashable, int]) -> Fields | None:
    if (changes := system.changes) is None:
        return None
    return {
        "utterances": [[places[each.id], *each[1:]] for each in changes.utterances],
        "words": changes.words,
        "mapsswe": changes.mapsswe._asdict(),
        "mcnemar": changes.mcnemar._asdict(),
    }
