"""The times, speakers and words that the rows of a table give."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from misheard.data import columns
from misheard.data.segments import Segment, Word
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError
from misheard.formats.one_recording import as_recording
from misheard.formats.timed.parsing import as_seconds, checked_word, span

_CONFIDENCE = ("confidence", "probability", "score", "conf")
# Speech has 10 to 20 letters a second, so whole numbers this far apart are milliseconds.
_MILLISECONDS_A_LETTER = 10
_RECORDING = (*columns.RECORDING, *columns.AUDIO, "recording", "sessionid")
_WHO_AND_WHEN = (columns.SPEAKER, columns.START, columns.END)
_TURN = (*_WHO_AND_WHEN, _RECORDING)


def as_segments(
    texts: list[str], table: Mapping[str, list[Any]], place: Callable[[int], str]
) -> list[Segment]:
    """The rows of one recording. `place` says where a row is, for messages."""
    starts, ends, speakers, lists, confidences = (
        next((table[name] for name in columns.matching(table, names)), [None] * len(texts))
        for names in (["start"], ["end"], columns.SPEAKER, ["words"], ["confidence"])
    )
    are_words = any(map(_given, confidences)) and all(len(text.split()) < 2 for text in texts)
    unit = 1000 if _in_milliseconds(starts, ends, texts) else 1
    found = []
    for row, text in enumerate(texts):
        try:
            details = starts[row], ends[row], confidences[row] if are_words else None, speakers[row]
            if (_given(starts[row]) is None) != (_given(ends[row]) is None):
                raise InputError("it has only one of its times; give both a start and an end")
            whole = _scaled(checked_word(text.strip(), *map(_given, details)), unit)
            words = [whole] if are_words else [_scaled(word, unit) for word in _words(lists[row])]
        except InputError as error:
            raise InputError(f"{place(row)}: {error}") from None
        found.append(
            Segment("", "", "", whole.speaker, whole.start, whole.end, whole.text, (*words,))
        )
    return found


def are_speaker_turns(header: Iterable[str]) -> bool:
    """Whether a table tells who spoke when, and has no column that could hold words."""
    names = set(map(columns.plain, header)) - {"", *columns.DURATION, *_CONFIDENCE}
    return all(map(names.intersection, _WHO_AND_WHEN)) and not names.difference(*_TURN)


def of_speaker_turns(
    table: Mapping[str, list[Any]], path: str, format: str, place: Callable[[int], str]
) -> Transcripts:
    """A diariser's table, which is of one recording unless a column names them."""
    cells = [table[found[0]] for names in _TURN if (found := columns.matching(table, names))]
    turns = []
    for row, (speaker, start, end, *named) in enumerate(zip(*cells, strict=True)):
        try:
            if None in map(_given, (speaker, *named)):
                raise InputError("a name is missing; give each turn its speaker and recording")
            recording = str(named[0]).strip() if named else ""
            turns.append(Segment("", recording, "", str(speaker).strip(), *span(start, end)))
        except InputError as error:
            raise InputError(f"{place(row)}: {error}") from None
    if columns.matching(table, _RECORDING):
        return Transcripts.of_turns(turns, path, format).replace(has_text=False)
    return as_recording(path, format, [], turns).replace(has_text=False)


def standardise_times(table: dict[str, list[Any]]) -> None:
    """Rewrite times that have a decimal comma, or are a clock's, as plain seconds."""
    for name in columns.matching(table, columns.START + columns.END + columns.DURATION):
        cells = table[name]
        written = " ".join([cell for cell in cells if isinstance(cell, str)])
        # 1,500 alone could be milliseconds.
        if ":" not in written and re.search(r"\b0,\d|,(?!\d{3}\b)\d", written):
            table[name] = [x.replace(",", ".") if isinstance(x, str) else x for x in cells]
        elif ":" in written and None not in (times := [as_seconds(cell) for cell in cells]):
            table[name] = [*times]


def check_times(texts: Transcripts, place: Callable[[int], str]) -> None:
    """Refuse impossible times in rows that are placed in a recording."""
    starts = columns.matching(texts.fields, columns.START)
    ends = columns.matching(texts.fields, columns.END + columns.DURATION)
    if not (starts and ends and columns.matching(texts.fields, columns.RECORDING)):
        return
    is_duration = columns.plain(ends[0]) in columns.DURATION
    for row, pair in enumerate(zip(texts.fields[starts[0]], texts.fields[ends[0]], strict=True)):
        start, end = map(_given, pair)
        try:
            checked_word("", start, None if is_duration else end)
            if is_duration and end is not None:
                span(0, end)
        except InputError as error:
            raise InputError(f"{place(row)}: {error}") from None


def with_words(texts: Transcripts, place: Callable[[int], str]) -> Transcripts:
    """The utterances, with the words that a column lists, as Lhotse's "alignment" does."""
    names = columns.matching(texts.fields, ["words", "alignment"])
    if not names or not any(isinstance(cell, list | dict) for cell in texts.fields[names[0]]):
        return texts
    segments = texts.whole_segments()
    for row, cell in enumerate(texts.fields[names[0]]):
        try:
            words = _words(cell.get("word") if isinstance(cell, dict) else cell)
        except InputError as error:
            raise InputError(f"{place(row)}: {error}") from None
        segments[row] = segments[row]._replace(words=tuple(words))
    return texts.replace(segments=segments)


def _words(cell: Any) -> list[Word]:
    """The words in a cell: objects, or Lhotse's lists of a symbol, start, duration and score."""
    words = []
    for item in cell if isinstance(cell, list) else ():
        if isinstance(item, list):
            item = dict(zip(("word", "start", "duration"), item, strict=False))
        if not isinstance(item, dict):
            continue
        text, start, end, confidence, speaker = (
            next((item[name] for name in names if name in item), None)
            for names in (("word", "text", "symbol"), ["start"], ["end"], _CONFIDENCE, ["speaker"])
        )
        first, duration = as_number(start), as_number(item.get("duration"))
        if end is None and first is not None and duration is not None:
            end = round(first + duration, 9)
        # An aligner's score, such as Lhotse's, is on a scale of its own.
        confidence = None if "symbol" in item else confidence
        if isinstance(text, str) and text.strip():
            words.append(checked_word(text.strip(), start, end, confidence, speaker))
    return words


def _in_milliseconds(starts: list[Any], ends: list[Any], texts: list[str]) -> bool:
    """Whether the times are as Whisper's TSV has them."""
    times = [as_number(time) or 0.0 for time in starts + ends]
    if not all(map(float.is_integer, times)):
        return False
    length = sum(times[len(starts) :]) - sum(times[: len(starts)])
    return length > _MILLISECONDS_A_LETTER * sum(len(text) or 1 for text in texts)


def _given(cell: Any) -> Any:
    return None if cell == "" else cell


def _scaled(word: Word, unit: int) -> Word:
    return word._replace(start=word.start and word.start / unit, end=word.end and word.end / unit)
