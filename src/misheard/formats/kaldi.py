"""Kaldi's `text`: an id, whitespace, then the transcript."""

from __future__ import annotations

from array import array

from misheard.formats import columns
from misheard.formats.keys import is_heading
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts, require_unique


def parse(source: Source, request: columns.Request) -> list[Transcripts]:
    ids: list[str] = []
    texts = []
    numbers = array("i")
    for number, line in source.drain():
        parts = line.split(None, 1)
        if parts and (ids or not is_heading(line)):
            ids.append(parts[0])
            texts.append(parts[1].rstrip() if len(parts) > 1 else "")
            numbers.append(number)
    if not ids:
        raise source.empty()
    require_unique(ids, numbers, source.name, "pass --format lines if the file has none")
    return [Transcripts(ids, texts, source=source.name, format="kaldi")]
