"""Rev's nlp: one recording, a token a line, with its punctuation in a column of its own."""

from __future__ import annotations

from misheard.errors import plural
from misheard.formats import recordings
from misheard.formats.columns import Request
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts


def parse(source: Source, request: Request) -> list[Transcripts]:
    head = source.head(1)
    if not head:
        raise source.empty()
    header_line, header = head[0]
    names = [name.strip().lower() for name in header.split("|")]
    if names[0] != "token":
        raise source.error(
            header_line, "expected the header token|speaker|ts|endTs|punctuation|..."
        )
    words = []
    for number, line in source.drain():
        if number <= header_line or not line.strip() or line == header:
            continue
        cells = [cell.strip() for cell in line.split("|")]
        if len(cells) != len(names):
            found = plural(len(cells), "field")
            raise source.error(number, f"{found} where the header has {len(names)}; mend the line")
        row = dict(zip(names, cells, strict=True))
        words.append(row.get("prepunctuation", "") + cells[0] + row.get("punctuation", ""))
    return [recordings.as_recording(source.name, "nlp", [" ".join(words)])]
