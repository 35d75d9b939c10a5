"""WenetSpeech: one JSON file of several gigabytes, read a recording at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.formats.corpora.layouts import corpus_files
from misheard.formats.format_table import Request
from misheard.formats.source import Source
from misheard.formats.tables import jsonl
from misheard.formats.tables.named_rows import Records

_OPENING = re.compile(r'"audios"\s*:\s*\[')
_BETWEEN = re.compile(r"[\s,]*")
_HELD_OUT = {"DEV", "TEST_NET", "TEST_MEETING"}
_LINES_AT_ONCE = 20_000
# No token of JSON is longer, so an error this far from the end is not for want of more lines.
_LONGEST_TOKEN = 100_000


def read(source: Source, request: Request) -> list[Transcripts]:
    path = corpus_files(source.name, "wenetspeech")[0]
    file = Source(path, source.encoding) if source.is_folder else source
    wanted = (request.split or "").upper()
    records = Records(file, "wenetspeech")
    seen: set[str] = set()
    for line, audio in _audios(file):
        try:
            location = str(path.parent / audio["path"])
            for segment in audio["segments"]:
                subsets = segment.get("subsets") or [""]
                seen.update(subsets)
                is_left_out = request.without_training and _HELD_OUT.isdisjoint(subsets)
                is_kept = wanted in subsets if wanted else not is_left_out
                if is_kept:
                    records.add(line, _record(segment, wanted or subsets[0], location))
        except (KeyError, TypeError, AttributeError) as error:
            raise file.error(
                line, f"this recording lacks a field ({error}); download the file again"
            ) from None
    if wanted and wanted not in seen:
        known = examples(sorted(seen - {""}), 10)
        raise InputError(f"{file.name} has no split {quote(request.split)}; it has {known}")
    if request.without_training and _HELD_OUT.isdisjoint(seen):
        return [Transcripts([], [], source=file.name, format="wenetspeech")]
    return records.transcripts(Request({"ref": None}))


def _record(segment: dict[str, Any], split: str, audio: str) -> dict[str, Any]:
    return {
        "id": segment["sid"],
        "text": segment["text"],
        "split": split,
        "audio": audio,
        "start": segment.get("begin_time"),
        "end": segment.get("end_time"),
        **{name: segment[name] for name in ("speaker", "confidence") if name in segment},
    }


def _audios(file: Source) -> Iterator[tuple[int, Any]]:
    """Each item of the list "audios", with the line that it starts on."""
    lines = (line + "\n" for _, line in file.drain())
    decoder = json.JSONDecoder()
    text = "".join(islice(lines, _LINES_AT_ONCE))
    if not (opening := _OPENING.search(text)):
        raise file.error(1, 'expected a list called "audios"; is this WenetSpeech.json?')
    at, line, counted = opening.end(), 1, 0
    while True:
        at = between.end() if (between := _BETWEEN.match(text, at)) else at
        line, counted = line + text.count("\n", counted, at), at
        if text.startswith("]", at):
            return
        try:
            audio, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            position = getattr(error, "pos", at)
            more = "".join(islice(lines, _LINES_AT_ONCE))
            if not more or len(text) - position > _LONGEST_TOKEN:
                problem = f"{jsonl.describe(error)}; download the file again"
                raise file.error(line + text.count("\n", at, position), problem) from None
            text, at, counted = text[at:] + more, 0, 0
        else:
            yield line, audio
