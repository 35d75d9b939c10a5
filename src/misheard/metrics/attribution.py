"""Speaker attribution in a meeting: who was taken for whom, and how many errors that cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from misheard.data.catalogue import counted, headings, say
from misheard.data.counts import error_rate
from misheard.data.tables import Section, Table, percent
from misheard.errors import InputError
from misheard.scoring.metric import Metric, Row, Statistics
from misheard.scoring.utterances import Shard

_MOST_ROWS = 40
_SUMMED = "errors_with_speakers errors_without_speakers missed_speakers false_speakers ref_len"


def _count(shard: Shard) -> Iterator[Row]:
    """Each recording's errors, and a key for each of its pairs of speakers."""
    if shard.attribution is None:
        raise InputError("the metric attribution is for meetings; add --speakers cp, tcp or orc")
    lengths = {utterance.id: utterance.ref_len for utterance in shard}
    for name, result in shard.attribution.recordings.items():
        figures = (
            *result.errors_with_and_without_speakers,
            len(result.missed_speakers),
            len(result.false_speakers),
            sum(lengths[key] for key in result.heard_as),
        )
        statistics: dict[Any, float] = dict(zip(_SUMMED.split(), figures, strict=True))
        statistics |= {("pair", name, *pair): 1 for pair in result.assignment}
        statistics |= {("unused", name, None, hyp): 1 for hyp in result.false_speakers}
        yield name, statistics


def _rate_terms(statistics: Statistics) -> tuple[int, int]:
    errors = statistics["errors_with_speakers"] - statistics["errors_without_speakers"]
    return int(errors), int(statistics["ref_len"])


def _values(statistics: Statistics) -> dict[str, Any]:
    values = {name: int(statistics[name]) for name in _SUMMED.split()}
    errors, ref_len = _rate_terms(statistics)
    return {"rate": error_rate(errors, ref_len), "speaker_errors": errors, **values}


def _details(statistics: Statistics) -> dict[str, Any]:
    """By recording: the pairs, and the hypothesis speakers that have no partner."""
    assignment: dict[str, list[list[str | None]]] = {}
    unused: dict[str, list[str]] = {}
    for kind, name, ref, hyp in (key for key in statistics if isinstance(key, tuple)):
        if kind == "pair":
            assignment.setdefault(name, []).append([ref, hyp])
        else:
            unused.setdefault(name, []).append(hyp)
    return {"assignment": assignment, "unused": unused}


def _describe(values: Mapping[str, Any], rate_name: str) -> list[Section]:
    errors, with_speakers = values["speaker_errors"], values["errors_with_speakers"]
    if rate_name.startswith("ORC-"):
        rate = percent(error_rate(with_speakers, values["ref_len"]))
        name = rate_name.replace("ORC-", "cp")
        cost = [say("attribution.would_add", errors=counted("error", errors), name=name, rate=rate)]
        table = _segments_table(values)
    else:
        rate = percent(error_rate(values["errors_without_speakers"], values["ref_len"]))
        missed, false = values["missed_speakers"], values["false_speakers"]
        total = counted("error", with_speakers)
        cost = [
            say("attribution.causes", errors=errors, total=total, rate=rate),
            say("attribution.speakers", missed=missed, false=false),
        ]
        table = _speakers_table(values)
    sections: list[Section] = ["\n".join(cost), table._replace(rows=table.rows[:_MOST_ROWS])]
    if len(table.rows) > _MOST_ROWS:
        sections.append(say("attribution.more", count=len(table.rows) - _MOST_ROWS))
    return sections


def _speakers_table(values: Mapping[str, Any]) -> Table:
    false, missed = headings("attribution.no_ref", "attribution.no_hyp")
    rows = [
        (name, false if ref is None else ref, missed if hyp is None else hyp)
        for name, pairs in values["assignment"].items()
        for ref, hyp in pairs
    ]
    return Table(headings("assignment", "reference", "hypothesis"), rows, "<<<")


def _segments_table(values: Mapping[str, Any]) -> Table:
    """Under ORC, how many of the reference's segments each hypothesis speaker was given."""
    rows = []
    for name, pairs in values["assignment"].items():
        counts = Counter(say("group.none") if hyp is None else hyp for _, hyp in pairs)
        counts.update(dict.fromkeys(values["unused"].get(name, ()), 0))
        rows += [(name, speaker, counts[speaker]) for speaker in sorted(counts)]
    return Table(headings("assignment", "hypothesis", "segments"), rows, "<<>")


ATTRIBUTION = Metric(
    "attribution",
    _count,
    _values,
    unit="%",
    details=_details,
    describe=_describe,
    ratios={"rate": _rate_terms},
)
