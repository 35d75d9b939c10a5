"""Lhotse's cuts, each of which lists its supervisions."""

from collections.abc import Iterable, Iterator
from typing import Any

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request
from misheard.formats.source import Source, within
from misheard.formats.tables import jsonl
from misheard.formats.tables.named_rows import Records
from misheard.formats.vendors.shape import find, find_all, number

Row = dict[str, Any]
_DEEPEST_MIX = 10


def is_cut(record: Any) -> bool:
    listed = find(record, "supervisions|tracks.*.cut.supervisions")
    return isinstance(listed, list) and find(record, "text") is None


def read(source: Source, request: Request) -> list[Transcripts]:
    return of_cuts(jsonl.objects(source), source, request, "line")


def of_cuts(
    cuts: Iterable[tuple[int, Any]], source: Source, request: Request, counted: str
) -> list[Transcripts]:
    """A text for each cut. If some cut has several supervisions, a text for each supervision."""
    found = []
    for line, cut in cuts:
        with within(f"{source.name}, {counted} {line}"):
            found.append((line, find(cut, "id"), list(_supervisions(cut, 0))))
    by_cut = request.id_column == "cut_id" or all(len(rows) < 2 for _, _, rows in found)
    records = Records(source, "lhotse", counted)
    for line, key, rows in found:
        for row in [{**_joined(rows), "id": key}] if by_cut else rows:
            records.add(line, {**row, "cut_id": key})
    return records.transcripts(request)


def _supervisions(cut: Any, depth: int) -> Iterator[Row]:
    """A cut's supervisions, with times from the start of the recording, and the audio's path."""
    # A mixed cut is audio of its own, so its tracks' times and paths are not passed on.
    for track in find_all(cut, "tracks.*.cut") if depth < _DEEPEST_MIX else ():
        for row in _supervisions(track, depth + 1):
            yield {name: row.get(name) for name in ("id", "supervision_id", "text", "speaker")}
    sources = find_all(cut, "recording.sources.*")
    is_file = [find(each, "type") for each in sources] == ["file"]
    is_unchanged = not find(cut, "recording.transforms")
    audio = {"audio_filepath": find(sources[0], "source")} if is_file and is_unchanged else {}
    listed = [each for each in find_all(cut, "supervisions.*") if isinstance(each, dict)]
    for each in sorted(listed, key=_start):
        placed = {"start": round(_start(cut) + _start(each), 9), "supervision_id": each.get("id")}
        yield {**jsonl.flatten(each), **audio, **placed}


def _start(record: Row) -> float:
    if (start := number(record.get("start", 0))) is None:
        raise InputError(f"{quote(record['start'])} is not a start; write seconds, such as 1.25")
    return start


def _joined(rows: list[Row]) -> Row:
    """One row for a cut, with the details that all its supervisions share."""
    if len(rows) < 2:
        return rows[0] if rows else {"text": ""}
    shared = {
        key: value for key, value in rows[0].items() if all(x.get(key) == value for x in rows)
    }
    texts = [row.get("text") for row in rows]
    shared["text"] = " ".join(map(str, texts)) if None not in texts else None
    if "start" in rows[0]:
        ends = (row.get("start", 0) + (number(row.get("duration")) or 0) for row in rows)
        shared |= {"start": rows[0]["start"], "duration": round(max(ends) - rows[0]["start"], 9)}
    return shared
