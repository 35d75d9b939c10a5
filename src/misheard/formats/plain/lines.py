"""Plain lines: each is an utterance, even a blank one."""

from __future__ import annotations

from misheard.data.transcripts import Transcripts
from misheard.formats.format_table import Request
from misheard.formats.source import Source


def read(source: Source, request: Request) -> list[Transcripts]:
    if not source.lines():
        raise source.empty()
    return [Transcripts.of_texts(source.lines(), source=source.name, format="lines")]
