"""Lines whose id is set off by a mark rather than a space: `utt001:hello`, or `1. hello`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from misheard.data.transcripts import Transcripts
from misheard.formats.format_table import Request
from misheard.formats.plain.id_detection import looks_like_id
from misheard.formats.plain.kaldi import gather
from misheard.formats.source import OPENING_LINES, Source

_LINE = re.compile(
    r"\s*(?:(?P<number>\d+)[.)．](?!\d)|(?P<id>[^\s:：，；｜、]+) ?(?:(?P<mark>[:：，；｜、])|$))"
    r"\s*(?P<text>.*)"
)
# A lone line's id may be a word such as "Q3", unless it is in lower case or longer than this.
_LONGEST_CODE = 5


def sniff(source: Source, request: Request) -> bool:
    found = [_LINE.match(line) for line in source.opening]
    marked = [match for match in found if match and match["mark"]]
    ids = [match["id"] or "" for match in found if match]
    if not all(found) or len(marked) <= len(ids) / 2 or len({*ids}) < len(ids):
        return False
    # Chinese prose is full of commas, so they count only after an id in ASCII.
    if not any(re.match(r"\s*(?:\S+? ?[:：｜]|[!-~]+ ?[，；、])", line) for line in source.opening):
        return False
    # The mark may be part of a longer id, as in rec1:0-150, or of a time of day.
    tails = ["".join(match["text"].split(None, 1)[:1]) for match in marked if _is_unspaced(match)]
    if sum(map(looks_like_id, tails)) > len(marked) / 2 or not all(map(looks_like_id, ids)):
        return False
    if all(map(str.isdecimal, ids)):
        # A few numbers may have been said.
        are_padded = all(key[0] == "0" and len(key) > 2 for key in ids)
        return are_padded or len(ids) == OPENING_LINES
    return len(ids) > 1 or (ids[0].isascii() and (ids[0].islower() or len(ids[0]) > _LONGEST_CODE))


def _is_unspaced(match: re.Match[str]) -> bool:
    return match["mark"] == ":" and match.end("id") + 1 == match.start("text")


def read(source: Source, request: Request) -> Transcripts:
    return gather(source, "prefixed", _rows(source))


def _rows(source: Source) -> Iterator[tuple[int, str, str]]:
    for number, line in source.drain_filled():
        match = _LINE.match(line.rstrip())
        key = (match["number"] or match["id"]) if match else ""
        if not match or not looks_like_id(key):
            raise source.error(
                number,
                "no id and mark start it, as in `utt001: some words`; rejoin a wrapped line, "
                "or pass --format lines if the file has no ids",
            )
        yield number, key, match["text"]
