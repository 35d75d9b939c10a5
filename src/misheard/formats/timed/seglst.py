"""SegLST: a JSON list of segments, each with session_id, speaker, words and perhaps times."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from misheard.data import columns
from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request
from misheard.formats.source import Source
from misheard.formats.tables.json_text import load_document
from misheard.formats.timed import parsing
from misheard.formats.vendors.shape import find

_KEYS = ("sessionid", "words", "speaker", "starttime", "endtime", "channel")
# CHiME says where to listen, as in [inaudible 0:00:58.20].
_INAUDIBLE = re.compile(r"\[inaudible [\d:. ]+\]")


def is_seglst(document: Any) -> bool:
    """Whether a JSON value is a list of SegLST segments, judged by its first ones."""
    first = document[:20] if isinstance(document, list) else []
    names = {
        columns.plain(str(key))
        for each in first
        if isinstance(each, dict)
        for key, value in each.items()
        # CHiME's "ref" names the nearest microphone array.
        if not (key == "ref" and re.fullmatch(r"U\d\d|", str(value or "")))
    }
    # A list with a "text" as well is a table of utterances.
    texts = columns.TEXT + columns.REF + columns.HYP
    return names >= {"sessionid", "words"} and names.isdisjoint(texts)


def read(source: Source, request: Request) -> list[Transcripts]:
    return [of_document(load_document(source), source.name)]


def of_document(document: Any, source: str) -> Transcripts:
    turns = []
    records: Any = document if isinstance(document, list) else [document]
    for number, record in enumerate(records, 1):
        try:
            turns.append(_turn(record))
        except InputError as error:
            raise InputError(f"{source}, segment {number}: {error}") from None
    return Transcripts.of_turns(turns, source, "seglst", fields=_other_columns(records))


def _turn(record: Any) -> Segment:
    if not isinstance(record, dict):
        raise InputError(f"{quote(record)} is not a JSON object; write one for each segment")
    by_name = {columns.plain(str(key)): value for key, value in record.items()}
    recording, text, speaker, start, end, channel = map(by_name.get, _KEYS)
    if not isinstance(recording, str | int) or not isinstance(text, str):
        raise InputError('it needs a "session_id", and its "words" as one string')
    if start is not None or end is not None:
        # CHiME-5 also lists each device's own times.
        start, end = parsing.span(*(find(time, "original|.") for time in (start, end)))
    text = _INAUDIBLE.sub("[inaudible]", text)
    speaker = None if speaker is None else str(speaker).strip()
    channel = "" if channel is None else str(channel)
    return Segment("", str(recording).strip(), channel, speaker, start, end, text)


def _other_columns(records: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(key for record in records for key in record)
    others = [name for name in names if columns.plain(str(name)) not in _KEYS]
    return {name: [record.get(name) for record in records] for name in others}
