"""A log of a streaming recogniser's results: `{"id", "time", "text", "final"}` on each line."""

from collections.abc import Mapping, Sequence
from typing import Any

from misheard.data.segments import Partial, Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request
from misheard.formats.sniffing import PARTIAL_KEYS
from misheard.formats.source import Source
from misheard.formats.tables.jsonl import objects

# In seconds: thousands of years.
_LATEST = 1e11
_LAYOUT = 'each line is like {"id": "u1", "time": 0.48, "text": "the cat", "final": false}'


def read(source: Source, request: Request) -> list[Transcripts]:
    """For each id, what was shown in the end. The lines of several ids may be mixed."""
    streams: dict[str, list[Partial]] = {}
    for number, record in objects(source, _LAYOUT):
        try:
            key, result = _result(record)
        except InputError as error:
            raise source.error(number, str(error)) from None
        results = streams.setdefault(key, [])
        if results and result.time < results[-1].time:
            raise source.error(
                number,
                f"the time of {quote(key)} goes back from {results[-1].time} to {result.time}; "
                "list its results in the order that they came",
            )
        results.append(result)
    if not streams:
        raise source.empty()
    return [of_partials(streams, source.name)]


def of_partials(streams: Mapping[str, Sequence[Partial]], source: str) -> Transcripts:
    """Hypotheses from each id's results, which are in the order that they came."""
    segments = [
        Segment(key, text=_last_text(results), partials=tuple(results))
        for key, results in streams.items()
    ]
    texts = [segment.text for segment in segments]
    return Transcripts([*streams], texts, source=source, format="partials", segments=segments)


def _result(record: dict[str, Any]) -> tuple[str, Partial]:
    if not record.keys() >= PARTIAL_KEYS:
        raise InputError(f"a key is missing; {_LAYOUT}")
    key, time, text, final = record["id"], record["time"], record["text"], record["final"]
    if type(time) not in (int, float) or not 0 <= time <= _LATEST:
        raise InputError(f"{quote(time)} is not a time; write the seconds since the audio began")
    if not (type(key) in (str, int) and isinstance(text, str) and isinstance(final, bool)):
        raise InputError(f"a value has the wrong type; {_LAYOUT}")
    return str(key), Partial(time, text, final)


def _last_text(results: Sequence[Partial]) -> str:
    kept = [*(result for result in results[:-1] if result.final), *results[-1:]]
    return " ".join(filter(None, (result.text.strip() for result in kept)))
