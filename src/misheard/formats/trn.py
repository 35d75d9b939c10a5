"""NIST's trn: the transcript, then its id in parentheses."""

from __future__ import annotations

import re
from array import array

from misheard.formats import columns
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts, require_unique

_ALTERNATIVES = r"\{[^{}]*/[^{}]*\}"


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(";;")


def split_id(line: str) -> tuple[str, str]:
    """The text and the id, which is empty if the line ends in none."""
    text, opening, ending = line.rstrip().rpartition("(")
    return text.strip(), ending[:-1].strip() if opening and ending.endswith(")") else ""


def parse(source: Source, request: columns.Request) -> list[Transcripts]:
    ids, texts, numbers = [], [], array("i")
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
        ids.append(key)
        texts.append(text)
        numbers.append(number)
    if not ids:
        raise source.empty()
    require_unique(ids, numbers, source.name, "pass --format lines if the file has none")
    return [Transcripts(ids, texts, source=source.name, format="trn")]
