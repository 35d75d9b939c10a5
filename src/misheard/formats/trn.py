"""NIST's trn: the transcript, then its id in parentheses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from misheard.formats.columns import Request
from misheard.formats.keyed import gather
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts

_ALTERNATIVES = r"\{[^{}]*/[^{}]*\}"


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(";;")


def split_id(line: str) -> tuple[str, str]:
    """The text and the id, which is empty if the line ends in none."""
    text, opening, ending = line.rstrip().rpartition("(")
    key = ending[:-1].strip() if opening and ending.endswith(")") else ""
    # Sphinx puts a score after the id.
    return text.strip(), re.sub(r" -\d+$", "", key) if " -" in key else key


def parse(source: Source, request: Request) -> list[Transcripts]:
    return [gather(source, "trn", _rows(source))]


def _rows(source: Source) -> Iterator[tuple[int, str, str]]:
    for number, line in source.drain():
        if not line.strip() or is_comment(line):
            continue
        text, key = split_id(line)
        if not key:
            raise source.error(number, "no id; a trn line ends with one, as in: some words (utt1)")
        # Scoring the choices as words would give a wrong number.
        if "{" in text and re.search(_ALTERNATIVES, text):
            raise source.error(
                number, "alternatives such as { a / b } are not supported; write just one of them"
            )
        yield number, key, text
