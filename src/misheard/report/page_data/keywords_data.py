"""The page's keywords. The spans where all systems have one are written once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from misheard.data.description import Fields
from misheard.metrics.keywords import Keywords
from misheard.report.page_data.system import Places

_Spans: TypeAlias = dict[str, set[tuple[int, int, int]]]


def keywords_data(
    systems: Sequence[Keywords | None], places: Places
) -> tuple[list[list[Any]], list[Fields | None]]:
    """Every keyword with its shared spans; and each system's own part."""
    found = [_spans(keywords, places) if keywords else {} for keywords in systems]
    shared = {
        name: set.intersection(*(each.get(name, set()) for each in found))
        for name in dict.fromkeys(name for each in found for name in each)
    }
    own = [
        _own(keywords, spans, shared) if keywords else None
        for keywords, spans in zip(systems, found, strict=True)
    ]
    return [[name, *_flat(spans)] for name, spans in shared.items()], own


def _spans(keywords: Keywords, places: Places) -> _Spans:
    return {
        name: {(places[key], first, last) for key, first, last in found}
        for name, found in keywords.slots.items()
    }


def _own(keywords: Keywords, spans: _Spans, shared: _Spans) -> Fields:
    """A row has its place in the shared keywords and in `detections`, then its own spans."""
    names = {name: row for row, name in enumerate(shared)}
    detections = {each: row for row, each in enumerate(dict.fromkeys(keywords.each.values()))}
    return {
        "biased": keywords.biased.count_fields(),
        "unbiased": keywords.unbiased.count_fields(),
        "detections": [each.fields() for each in detections],
        "each": [
            [names[name], detections[each], *_flat(spans[name] - shared[name])]
            for name, each in keywords.each.items()
        ],
    }


def _flat(spans: Iterable[tuple[int, int, int]]) -> list[int]:
    return [number for span in sorted(spans) for number in span]
