"""JSON Lines: an object on each line, as in NeMo's manifests and Lhotse's supervisions."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.format_table import Request
from misheard.formats.source import Source
from misheard.formats.tables.named_rows import Records

_REMEDY = "JSON Lines needs one whole object on each line"


def read(source: Source, request: Request) -> list[Transcripts]:
    records = Records(source, "jsonl")
    record: dict[str, Any] = {}
    for number, record in objects(source):
        records.add(number, flatten(record))
    try:
        return records.transcripts(request)
    except InputError:
        from misheard.formats.vendors.shapes import SHAPES

        if "text" in record or request.named() or not any(x.fits(record) for x in SHAPES):
            raise
    raise InputError(
        f"{source.name} seems to have a speech service's response on each line; save each as a "
        ".json file named after its recording, and give their folder"
    )


def objects(source: Source, remedy: str = _REMEDY) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object."""
    for number, line in source.drain_filled():
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise source.error(number, f"{describe(error)}; {remedy}") from None
        if not isinstance(record, dict):
            raise source.error(number, f"not a JSON object; {remedy}")
        yield number, record


def describe(error: Exception) -> str:
    return f"not valid JSON ({getattr(error, 'msg', 'too large or too deeply nested')})"


def flatten(record: dict[str, object]) -> dict[str, object]:
    """The record, with the fields that Lhotse keeps under "custom" beside the others."""
    custom = record.get("custom")
    if not isinstance(custom, dict):
        return record
    del record["custom"]
    return {**record, **{f"custom.{name}": value for name, value in custom.items()}}
