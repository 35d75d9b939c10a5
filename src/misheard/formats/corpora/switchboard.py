"""Switchboard's transcripts: an id, a start and an end, then the words."""

from __future__ import annotations

from misheard.data.transcripts import Transcripts
from misheard.formats.format_table import Request
from misheard.formats.plain import kaldi
from misheard.formats.source import Source
from misheard.formats.timed import parsing


def read(source: Source, request: Request) -> Transcripts:
    rows, times = [], []
    for number, cells in parsing.rows(source, 3):
        key, start, end, text = [*cells, "", "", ""][:4]
        with source.at_line(number, "id start end words"):
            times.append(parsing.span(start, end))
        rows.append((number, key, text.strip()))
    texts = kaldi.gather(source, "switchboard", rows)
    starts, ends = map(list, zip(*times, strict=True))
    speakers = [key.partition("-")[0] for key in texts]
    return texts.replace(fields={"speaker": speakers, "start": starts, "end": ends})
