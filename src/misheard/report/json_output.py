"""Results as JSON. Rates are fractions."""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from misheard.report.escape import for_terminal
from misheard.scoring.counts import Counts
from misheard.scoring.score import Score
from misheard.scoring.utterances import Utterance

if TYPE_CHECKING:
    from misheard.scoring.detection import Detection
    from misheard.scoring.orthography import Orthography

FORMAT_VERSION = 1

COUNT_KEYS = ("rate", "errors", "ref_len", "hits", "substitutions", "deletions", "insertions")
_SCORE_KEYS = ("hyp_len", "ser", "sentences", "sentence_errors", "mer", "wil", "wip", "signature")


def as_json(fields: dict[str, Any]) -> str:
    return _dump({"format_version": FORMAT_VERSION, **fields})


def orthography_fields(
    orthography: Orthography, punctuation: bool, capitalization: bool
) -> dict[str, Any]:
    fields = {}
    if punctuation:
        marks = {mark: detection_fields(each) for mark, each in orthography.marks.items()}
        fields["punctuation"] = {**detection_fields(orthography.punctuation), "marks": marks}
    if capitalization:
        fields["capitalization"] = detection_fields(orthography.capitalization)
    return fields


def alignments_json(score: Score, utterances: Iterable[Utterance]) -> Iterator[str]:
    """The lines of one object, an utterance to a line, so that it is never all in memory."""
    opening = as_json({"score": score_fields(score)})
    yield f'{opening[:-1]}, "utterances": ['
    separator = " "
    for utterance in utterances:
        fields = {"id": utterance.id, **count_fields(utterance)}
        steps = [step._asdict() for step in utterance.alignment]
        yield separator + _dump({**fields, "alignment": steps})
        separator = ","
    yield "]}"


def score_fields(score: Score) -> dict[str, Any]:
    return {
        "metric": score.metric,
        **count_fields(score),
        **{key: getattr(score, key) for key in _SCORE_KEYS},
        "unicode_version": unicodedata.unidata_version,
        "scripts": {name: count_fields(counts) for name, counts in score.scripts.items()},
        "missing": score.missing,
        "extra": score.extra,
        **_detail_fields(score),
    }


def _detail_fields(score: Score) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if score.groups:
        fields["groups"] = {
            by: [{"name": name, **count_fields(counts)} for name, counts in found.items()]
            for by, found in score.groups.items()
        }
    if score.attribution is not None:
        from misheard.report.attribution import attribution_fields

        fields["attribution"] = attribution_fields(score)
    return fields


def count_fields(counts: Counts) -> dict[str, Any]:
    return {key: getattr(counts, key) for key in COUNT_KEYS}


def detection_fields(found: Detection) -> dict[str, Any]:
    return {"precision": found.precision, "recall": found.recall, "f1": found.f1, **found._asdict()}


def _dump(fields: dict[str, Any]) -> str:
    return for_terminal(json.dumps(fields, ensure_ascii=False))
