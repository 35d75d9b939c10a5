"""One JSON document: a recogniser's response, SegLST, a list of records, or texts by id."""

from __future__ import annotations

from typing import Any

from misheard.data import columns
from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.formats import markup
from misheard.formats.format_table import Request
from misheard.formats.guessing import most
from misheard.formats.one_recording import as_recording
from misheard.formats.source import Source
from misheard.formats.tables import jsonl, lhotse
from misheard.formats.tables.headers import column_option
from misheard.formats.tables.json_text import load_document
from misheard.formats.tables.named_rows import Records
from misheard.formats.timed import seglst
from misheard.formats.vendors.responses import read_response


def read(source: Source, request: Request) -> list[Transcripts]:
    document = load_document(source)
    if seglst.is_seglst(document) and not request.named():
        return [seglst.of_document(document, source.name)]
    listed = document if isinstance(document, list) else [document]
    if listed and lhotse.is_cut(listed[0]):
        return lhotse.of_cuts(enumerate(listed, 1), source, request, "cut")
    # An id column that it lacks is the other file's.
    has_id_column = any(isinstance(x, dict) and request.id_column in x for x in listed[:1])
    is_table = has_id_column or any(request.sides.values())
    if not is_table and (response := read_response(document, source.name)) is not None:
        return [response]
    if not is_table and (turns := _turns(document, source)):
        return [as_recording(source.name, "json", [turn.text for turn in turns], turns)]
    records = Records(source, "json", "record")
    if is_by_id := isinstance(document, dict) and not _names_a_text(document):
        listed = _records_by_id(document, source, request)
    for number, record in enumerate(listed, 1):
        if not isinstance(record, dict):
            raise InputError(
                f"{source.name}, record {number}: {quote(record)} is not a JSON object; "
                'write each utterance as {"id": ..., "text": ...}'
            )
        records.add(number, jsonl.flatten(record))
    sides = records.transcripts(request)
    has_columns = not is_by_id or any(isinstance(value, dict) for value in document.values())
    return sides if has_columns else [side.replace(column=None) for side in sides]


def _turns(document: Any, source: Source) -> list[Segment] | None:
    """A model's list of turns, which has neither the ids nor the columns of a table."""
    first = document[0] if isinstance(document, list) and document else None
    if not isinstance(first, dict) or _names_a_text(first):
        return None
    if columns.matching(first, columns.ID + columns.AUDIO):
        return None
    try:
        return markup.of_json(document)
    except InputError as error:
        raise InputError(f"{source.name}, {error}") from None


def _records_by_id(document: dict[str, Any], source: Source, request: Request) -> list[Any]:
    """A record for each key of an object, most of whose values are texts or records with one."""
    has_texts = most(
        _names_a_text(value) if isinstance(value, dict) else isinstance(value, str | None)
        for value in document.values()
    )
    if document and not has_texts and not request.named():
        raise InputError(
            f"{source.name} is JSON of an unknown layout, with the keys {examples(document, 8)}; "
            "if it is a service's response, save its words in a .txt file; if it has a text "
            f"for each id, name its key with {column_option(next(iter(request.sides)), request)}"
        )
    return [
        {"id": key, **(value if isinstance(value, dict) else {"text": value})}
        for key, value in document.items()
    ]


def _names_a_text(document: dict[str, Any]) -> bool:
    return bool(columns.matching(document, columns.TEXT + columns.REF + columns.HYP))
