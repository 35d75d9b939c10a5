"""Kaldi's `text`: an id, whitespace, then the transcript."""

from __future__ import annotations

from collections.abc import Iterator

from misheard.formats.columns import Request
from misheard.formats.ids import is_heading
from misheard.formats.keyed import gather
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts


def parse(source: Source, request: Request) -> list[Transcripts]:
    return [gather(source, "kaldi", rows(source))]


def rows(source: Source) -> Iterator[tuple[int, str, str]]:
    heading = next((number for number, line in source.head(1) if is_heading(line)), 0)
    for number, line in source.drain():
        parts = line.split(None, 1)
        if parts and number != heading:
            yield number, parts[0], parts[1].rstrip() if len(parts) > 1 else ""
