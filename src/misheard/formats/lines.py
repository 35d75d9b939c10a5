"""Plain lines: each is an utterance, even a blank one."""

from __future__ import annotations

from misheard.formats import columns
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts


def parse(source: Source, request: columns.Request) -> list[Transcripts]:
    if not source.lines():
        raise source.empty()
    return [Transcripts(None, source.lines(), source=source.name, format="lines")]
