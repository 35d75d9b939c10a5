"""A file's format, where its name or its first lines give that away."""

from __future__ import annotations

import re

from misheard.errors import InputError
from misheard.formats import columns, trn
from misheard.formats.keys import looks_like_id
from misheard.formats.source import Source

_BY_EXTENSION = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".trn": "trn",
}
# Read as lines, their times and headers would be scored as words.
_UNSUPPORTED = (".srt", ".vtt", ".stm", ".ctm", ".nlp", ".rttm", ".textgrid")


def structured_format(source: Source, request: columns.Request) -> str | None:
    """None for a text file, whose lines may or may not start with ids."""
    if source.extension in _UNSUPPORTED:
        raise InputError(
            f"{source.name}: {source.extension} files are not supported; convert it to "
            "`id text` lines, or name its real format with --format"
        )
    head = [line for _, line in source.head(20)]
    if head and re.match(r'\s*\{\s*"', head[0]):
        return "jsonl"
    if source.extension in _BY_EXTENSION:
        return _BY_EXTENSION[source.extension]
    if _looks_like_trn(head):
        return "trn"
    if any(mark in line for line in head for mark in "\t,;|"):
        from misheard.formats.table import find_header

        header = find_header(source, request)
        if header is not None and header.recognised > 1:
            return "csv"
    return None


def _looks_like_trn(head: list[str]) -> bool:
    ids = [trn.split_id(line)[1] for line in head if not trn.is_comment(line)]
    if 2 * sum(map(looks_like_id, ids)) > len(ids):
        return True
    # Plain lines may each end in a remark such as "(laughs)", but not each in a different one.
    return len(ids) > 1 and all(ids) and len(set(ids)) == len(ids) and " " not in "".join(ids)
