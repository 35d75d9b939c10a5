"""A run's words, turns, N-best lists and partial results, as rows of JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from misheard.data import columns
from misheard.data.segments import Segment, Word
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.timed.parsing import checked_word
from misheard.recognition.outcomes import Transcription, results_of
from misheard.recognition.store import ClipResult


def rows(texts: Transcripts) -> Iterator[dict[str, Any]]:
    """Transcripts of any format as rows, with their own columns, times, speakers and words."""
    stale = columns.matching(texts.fields, ["words", "alignment"]) if texts.words else []
    for key, result in results_of(texts).items():
        row = {texts.id_column or "id": key} if texts.keyed or texts.is_recording else {}
        row[texts.column or "text"] = result.text
        own = {name: cell for name, cell in texts.metadata[key].items() if name not in stale}
        # An utterance's own times and speaker are among its columns.
        has_parts = key in texts.words or texts.lists_recordings
        parts = details(result) if has_parts else {}
        yield row | _known(**(parts | own))


def details(result: ClipResult) -> dict[str, Any]:
    """The keys that follow a clip's id and text in JSON Lines."""
    segments = result.segments
    has_turns = any(
        each.speaker or (each.start is not None and not each.words) for each in segments
    )
    has_words = any(each.words or each.speaker for each in segments)
    turns = [
        _known(text=each.text, **_possible(start=each.start, end=each.end), speaker=each.speaker)
        for each in segments
    ]
    return _known(
        words=[word for each in segments for word in _words(each)] if has_words else None,
        turns=turns if has_turns else None,
        nbest=[candidate._asdict() for candidate in result.nbest] or None,
        latency=result.latency and round(result.latency, 4),
    )


def _words(segment: Segment) -> list[dict[str, Any]]:
    """The segment's words. If it lists none, they still carry its speaker."""
    return [
        _known(
            word=word.text,
            **({} if word.bad_field == "time" else _possible(start=word.start, end=word.end)),
            **_possible(confidence=word.confidence),
            speaker=word.speaker or segment.speaker,
        )
        for word in segment.words or map(Word, segment.text.split())
    ]


def _possible(**numbers: float | None) -> dict[str, Any]:
    """The times or confidence, or nothing if reading them back would refuse the whole file."""
    try:
        word = checked_word("", **numbers)
    except InputError:
        return {}
    return {name: getattr(word, name) for name in numbers}


def _known(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def partial_lines(heard: Transcription) -> list[str]:
    """The log of partial results, with one on each line."""
    return [
        json.dumps({"id": segment.id, **partial._asdict()}, ensure_ascii=False)
        for segment in heard.segments
        for partial in segment.partials
    ]
