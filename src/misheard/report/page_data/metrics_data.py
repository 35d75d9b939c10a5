"""The page's further metrics, each from its own description."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from misheard.analysis.comparison.metrics import MetricComparison
from misheard.analysis.comparison.tables import figure_title
from misheard.analysis.comparison.verdicts import System
from misheard.data.description import Fields
from misheard.data.tables import Section, Table, without_columns
from misheard.metrics.entities import describe_types
from misheard.scoring.metric import METRICS
from misheard.scoring.result import Result
from misheard.scoring.score import Score
from misheard.text.places import WrittenPlaces

# These have their details in cards of their own, whose rows link to their words.
_SHOWN_ELSEWHERE = ("keywords", "attribution")
_PLOTS = ("drift", "reliability")


def metrics_data(system: System, score: Result) -> Fields:
    fields = {}
    for name, compared in system.metrics.items():
        result = score.metrics[name]
        sections = [] if name in _SHOWN_ELSEWHERE else result.sections(score.metric)
        if name == "entities":
            sections = [describe_types(result)]
        fields[name] = headline_data(name, compared) | {
            "answer": result.metric.answer(compared.headline, compared.value),
            "cost": compared.cost and headline_data(name, compared.cost),
            "sections": sections_data(sections),
            "plots": {plot: result[plot] for plot in _PLOTS if plot in result},
        }
    return fields


def headline_data(name: str, compared: MetricComparison) -> Fields:
    show = METRICS[name].judged_by(compared.headline).show
    return {
        "title": figure_title(name, compared),
        "value": show(compared.value),
        "interval": compared.interval and list(map(show, compared.interval)),
        "difference": compared.verdict and show(compared.difference, "+"),
        "verdict": compared.verdict,
    }


def sections_data(sections: Iterable[Section]) -> list[object]:
    """A sentence is itself, and a table is its header and then its rows."""
    return [
        [list(map(str, row)) for row in (each.header, *each.rows)]
        if isinstance(each, Table)
        else each
        for each in without_columns(sections)
    ]


def entities_data(score: Score) -> list[list[object]]:
    """Each wrong entity's type and two texts; its utterance's place; its first and last slot."""
    if (entities := score.metrics.get("entities")) is None:
        return []
    utterances = {str(each.id): (place, each) for place, each in enumerate(score.utterances)}

    @cache
    def places_in(key: str) -> WrittenPlaces:
        _, utterance = utterances[key]
        return utterance.settings.tokenizer().places(utterance.chosen[0], utterance.alignment.ref)

    rows: list[list[object]] = []
    for each in entities["wrong"]:
        place, _ = utterances[each["id"]]
        places, words = places_in(each["id"]), slice(each["start"], each["stop"])
        first, stop = min(places.starts[words], default=0), max(places.ends[words], default=1)
        rows.append([each["type"], each["ref"], each["hyp"], place, 2 * first + 1, 2 * stop - 1])
    return rows


def diarization_data(score: Result) -> list[Fields]:
    """Each recording's DER, and a strip for each kind of error, of its seconds through time."""
    if (der := score.metrics.get("der")) is None:
        return []
    return [
        {"name": name, "rate": der.metric.values(own)["rate"], "strips": der["timeline"][name]}
        for name, own in der.rows
        if name in der["timeline"]
    ]
