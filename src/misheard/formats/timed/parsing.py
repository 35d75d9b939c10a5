"""Parse and check the lines, times and words of stm, ctm and other timed files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import inf
from typing import Any

from misheard.data.segments import Segment, Word
from misheard.data.transcripts import as_number
from misheard.errors import InputError, quote
from misheard.formats.source import Source

# In NIST's formats a word may carry remarks, as in `yes;loud`, and `\;` is a semicolon.
_WORD_REMARKS = re.compile(r"(?<=[^\s\\;])(?:;+[A-Za-z][\w=.:-]*)+;*(?=[\s}/]|$)", re.ASCII)

# TED-LIUM, like Sphinx, writes a sound as {NOISE}, and a word's second pronunciation as the(2).
_SOUND = re.compile(r"(?<!\S)\{((?i:noise|breath|cough|(?:lip)?smack|laugh(?:ter)?|u[hm]))\}(?!\S)")
_PRONUNCIATION = re.compile(r"(?<!\S)([A-Za-z][A-Za-z'.-]+|[AaIi]|'[A-Za-z]+)\(([2-9])\)(?!\S)")

CLOCK = r"(?:\d{1,4}:)?[0-5]?\d:[0-5]?\d(?:[.,]\d+)?"

# It has no digit, and names the start in its third or fourth field.
_HEADER = re.compile(r"(?!.*\d)\s*(?:\S+\s+){2,3}\W?(?:t?start|t?beg|开始|起始)", re.IGNORECASE)


def rows(source: Source, fields: int = -1) -> Iterator[tuple[int, list[str]]]:
    """The lines that are not blank, comments or a header, with their numbers, split at spaces."""
    is_first = True
    for number, line in source.drain():
        if (cells := line.split(None, fields)) and not cells[0].startswith(";;"):
            if not (is_first and _HEADER.match(line)):
                yield number, cells
            is_first = False


def as_seconds(time: Any) -> float | None:
    """A number of seconds, or a clock's time such as 1:02:03.5 or 02:03,5; else None."""
    if not (isinstance(time, str) and ":" in time):
        return as_number(time)
    if not re.fullmatch(CLOCK, time.strip()):
        return None
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**place for place, part in enumerate(parts)), 9)


def span(start: Any, end: Any) -> tuple[float, float]:
    """A start and an end in seconds. Its `InputError` does not yet say where they were."""
    first, last = as_seconds(start), as_seconds(end)
    if first is None or last is None or not -inf < first + last < inf:
        raise InputError(
            f"{quote(start)} and {quote(end)} are not times; write them in seconds, such as 1.25"
        )
    if first < 0:
        raise InputError(f"it starts at {start}; count times from the start of the recording")
    if last < first:
        raise InputError(f"it ends at {end}, before it starts at {start}; correct the times")
    return first, last


def as_confidence(value: Any) -> float | None:
    """The value, if it is a probability. Single precision overshoots 1 a little."""
    found = as_number(value)
    return min(found, 1.0) if found is not None and 0 <= found <= 1.001 else None


def checked_word(
    text: str, start: Any = None, end: Any = None, confidence: Any = None, speaker: Any = None
) -> Word:
    """A word with whichever details are not None. Its `InputError` does not yet say where."""
    if start is not None and end is not None:
        start, end = span(start, end)
    elif start is not None:
        start, _ = span(start, start)
    elif end is not None:
        _, end = span(end, end)
    sure = as_confidence(confidence)
    if confidence is not None and sure is None:
        raise InputError(
            f"{quote(confidence)} is not a confidence; write a number from 0 to 1, or none"
        )
    return Word(text, start, end, sure, None if speaker is None else str(speaker))


def without_remarks(segment: Segment) -> Segment:
    """The segment without NIST's remarks, and with Sphinx's marks as tags, which profiles drop."""
    text = segment.text
    if ";" in text:
        text = _WORD_REMARKS.sub("", text).replace("\\;", ";")
    if "{" in text:
        text = _SOUND.sub(r"<|\1|>", text)
    if ")" in text:
        text = _PRONUNCIATION.sub(r"\1<|\2|>", text)
        # TED-LIUM ends a turn with its name, as in (talk-16.13-24.16-F0_M-S14).
        *before, last = text.rsplit(None, 1)
        if re.fullmatch(rf"\({re.escape(segment.recording)}-\d[\w.-]*\)", last):
            text = " ".join([*before, f"<|{last[1:-1]}|>"])
    return segment if text is segment.text else segment._replace(text=text)
