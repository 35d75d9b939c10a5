"""Kaldi's `text`: an id, whitespace, then the transcript."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request
from misheard.formats.plain.id_detection import is_heading
from misheard.formats.source import Source
from misheard.kernels.keyed_lines import split_keyed


def read(source: Source, request: Request) -> list[Transcripts]:
    return [from_columns(source, "kaldi", *columns(source))]


def rows(source: Source) -> Iterator[tuple[int, str, str]]:
    return zip(*columns(source), strict=True)


def columns(source: Source) -> tuple[array[int], list[str], list[str]]:
    """The line numbers, the ids and the texts."""
    has_heading = any(is_heading(line) for _, line in source.head(1))
    numbers, ids, texts, first = array("i"), [], [], 1
    for lines in source.drain_blocks():
        more_numbers, more_ids, more_texts = split_keyed(lines, first)
        numbers.frombytes(more_numbers)
        ids += more_ids
        texts += more_texts
        first += len(lines)
    if has_heading:
        del numbers[0], ids[0], texts[0]
    return numbers, ids, texts


def gather(source: Source, format: str, rows: Iterable[tuple[int, str, str]]) -> Transcripts:
    """The transcripts of rows that each have a line number, an id and a text."""
    ids, texts, lines = [], [], array("i")
    for line, key, text in rows:
        lines.append(line)
        ids.append(key)
        texts.append(text)
    return from_columns(source, format, lines, ids, texts)


def from_columns(
    source: Source, format: str, lines: Sequence[int], ids: list[str], texts: list[str]
) -> Transcripts:
    if not ids:
        raise source.empty()
    otherwise = "pass --format lines if the file has none"
    require_unique(ids, lines, f"{source.name}, line", otherwise)
    return Transcripts(ids, texts, source=source.name, format=format)


def require_unique(ids: list[str], numbers: Sequence[int], where: str, otherwise: str) -> None:
    """Refuse a repeated id. `where` ends in the word for what `numbers` count, such as "line"."""
    if len(set(ids)) == len(ids):
        return
    first: dict[str, int] = {}
    for key, number in zip(ids, numbers, strict=True):
        if key in first:
            raise InputError(
                f"{where} {number}: the id {quote(key)} is repeated from {where.split()[-1]} "
                f"{first[key]}; give each utterance its own id, or {otherwise}"
            )
        first[key] = number
