"""NIST's trn: the transcript, then its id in parentheses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from misheard.data.transcripts import Transcripts
from misheard.formats.format_table import Request
from misheard.formats.guessing import most
from misheard.formats.plain.id_detection import looks_like_id
from misheard.formats.plain.kaldi import gather
from misheard.formats.source import Source


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(";;")


def split_id(line: str) -> tuple[str, str]:
    """The text and the id, which is empty if the line ends in none."""
    text, opening, ending = line.rstrip().rpartition("(")
    key = ending[:-1].strip() if opening and ending.endswith(")") else ""
    # Sphinx puts a score after the id.
    return text.strip(), re.sub(r" -\d+$", "", key) if " -" in key else key


def check_braces(source: Source, number: int, text: str) -> None:
    """Refuse, with its line, a text whose alternatives cannot be read."""
    if "{" in text or "}" in text:
        from misheard.text.choices import alternatives

        with source.at_line(number):
            alternatives.parse(text)


def sniff(source: Source, request: Request) -> bool:
    ids = [split_id(line)[1] for line in source.opening if not is_comment(line)]
    # Plain lines may end in a year, or in a remark such as "(laughs)", though not each a new one.
    if all(len(key) == 4 and key.isdigit() and key[:2] in ("19", "20") for key in ids):
        return False
    if most(map(looks_like_id, ids)):
        return True
    return len(ids) > 1 and all(ids) and len(set(ids)) == len(ids) and " " not in "".join(ids)


def read(source: Source, request: Request) -> list[Transcripts]:
    return [gather(source, "trn", _rows(source)).replace(has_alternatives=True, caseless_ids=True)]


def _rows(source: Source) -> Iterator[tuple[int, str, str]]:
    for number, line in source.drain_filled():
        if is_comment(line):
            continue
        text, key = split_id(line)
        if not key:
            raise source.error(number, "no id; a trn line ends with one, as in: some words (utt1)")
        check_braces(source, number, text)
        yield number, key, text
