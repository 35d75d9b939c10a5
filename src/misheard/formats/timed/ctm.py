"""NIST's ctm: `recording channel start duration word [confidence [type [speaker]]]`."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from misheard.data.segments import Segment, Word
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import quote
from misheard.formats.format_table import Request
from misheard.formats.plain.trn import check_braces
from misheard.formats.source import Source
from misheard.formats.timed import parsing

_LAYOUT = "a ctm line is: recording channel start duration word [confidence]"
_BRACES = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}
_NO_VALUE = ("NA", "<NA>", "-", "*", "NULL", "UNKNOWN")

# Rounding leaves some durations just below zero, in NIST's own files too.
_LEAST_DURATION = -0.05

_Rows = Iterator[tuple[int, list[str]]]


def read(source: Source, request: Request) -> list[Transcripts]:
    if not (words := list(map(parsing.without_remarks, read_words(source)))):
        raise source.empty()
    return [Transcripts.of_words(words, source.name, "ctm", has_alternatives=True)]


def read_words(source: Source, as_sclite: bool = False) -> list[Segment]:
    """The words in the file's order. An alternation is one, `{ a / b }`, timed as its latest.

    sclite takes any number for a start or a confidence.
    """
    rows = parsing.rows(source) if as_sclite else _checked(source, parsing.rows(source))
    return [
        _alternation(source, number, cells, rows) if _brace(cells) else _word(source, number, cells)
        for number, cells in rows
    ]


def confidences_of(lines: list[Segment]) -> tuple[float, ...]:
    """The confidence of each word but `@`. A word without one gets 0, if any has one."""
    found = [word.confidence for line in lines for word in line.words if word.text != "@"]
    return tuple(each or 0.0 for each in found) if any(x is not None for x in found) else ()


def _checked(source: Source, rows: _Rows) -> _Rows:
    for number, cells in rows:
        confidence = as_number(cells[5]) if len(cells) > 5 else None
        negative_start = as_number(cells[2]) if len(cells) > 4 and cells[2][0] == "-" else None
        # `checked_word` words the refusal, but is too slow to call for every line.
        if negative_start is not None or not 0 <= (confidence or 0) <= 1:
            with source.at_line(number):
                parsing.checked_word(cells[4], negative_start, None, confidence)
        yield number, cells


def _brace(cells: list[str]) -> str | None:
    return _BRACES.get(cells[4].upper()) if len(cells) > 4 and cells[4][0] == "<" else None


def _word(source: Source, number: int, cells: list[str]) -> Segment:
    if len(cells) < 5:
        raise source.error(number, f"too few fields; {_LAYOUT}")
    try:
        start, duration = float(cells[2]), float(cells[3])
    except ValueError:
        start = duration = inf
    if not (-inf < start < inf and _LEAST_DURATION <= duration < inf):
        raise source.error(
            number,
            f"{quote(cells[2])} and {quote(cells[3])} are not a start and a duration; "
            f"write them in seconds, such as 1.25 ({_LAYOUT})",
        )
    confidence = as_number(cells[5]) if len(cells) > 5 else None
    if len(cells) > 5 and confidence is None and cells[5].upper() not in _NO_VALUE:
        raise source.error(
            number, f"{quote(cells[5])} is not a confidence; give each word a line of its own"
        )
    if "{" in cells[4] or "}" in cells[4]:
        check_braces(source, number, cells[4])
    speaker = cells[7] if len(cells) > 7 and cells[7].upper() not in _NO_VALUE else None
    word = Word(cells[4], start, round(start + duration, 9), confidence, speaker)
    return Segment("", cells[0], cells[1], speaker, start, word.end, word.text, (word,))


def _alternation(source: Source, first: int, cells: list[str], rows: _Rows) -> Segment:
    if _brace(cells) != "{":
        raise source.error(first, f"{cells[4]} has no <ALT_BEGIN> before it; add one")
    pieces, depth, words = ["{"], 1, []
    for number, row in rows:
        if row[:2] != cells[:2]:
            break
        if brace := _brace(row):
            if brace != "{" and pieces[-1] in ("{", "/"):
                pieces.append("@")
            pieces.append(brace)
            depth += {"{": 1, "/": 0, "}": -1}[brace]
        elif row[2:5] == ["*", "*", "@"]:
            pieces.append("@")
        else:
            words.append(_word(source, number, row))
            pieces.append(words[-1].text)
        if depth == 0:
            # With one choice, the braces would be read as text.
            text = " ".join(pieces if "/" in pieces else pieces[1:-1])
            check_braces(source, first, text)
            nothing = Segment("", cells[0], cells[1], None, 0.0, 0.0, "")
            latest = max(words, key=lambda word: word.middle, default=nothing)
            return latest._replace(text=text, words=tuple(each.words[0] for each in words))
    raise source.error(first, "this <ALT_BEGIN> has no <ALT_END>; add one after its last word")
