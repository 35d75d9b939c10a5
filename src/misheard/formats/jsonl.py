"""JSON Lines: an object on each line, as in NeMo's manifests."""

from __future__ import annotations

import json

from misheard.formats import columns
from misheard.formats.records import Records
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts


def parse(source: Source, request: columns.Request) -> list[Transcripts]:
    records = Records(source, "jsonl")
    for number, line in source.drain():
        if not line.strip():
            continue
        remedy = "JSON Lines needs one whole object on each line"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too large or too deeply nested")
            raise source.error(number, f"not valid JSON ({reason}); {remedy}") from None
        if not isinstance(record, dict):
            raise source.error(number, f"not a JSON object; {remedy}")
        records.add(number, record)
    if not records:
        raise source.empty()
    return records.transcripts(columns.choose(records.names(), request, source.name))
