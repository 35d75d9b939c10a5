"""Tokens with what `basic` drops from them: their case, and the punctuation that follows."""

from __future__ import annotations

import re
from typing import TypeAlias

from misheard.text.basic import BASIC, LIST_COMMA, with_plain_marks
from misheard.text.languages.english.words import TITLES
from misheard.text.scanning import scan_prepared

MARKS = (",", ".", "?", "!", ";", ":", "、", "…")
NO_MARKS: frozenset[str] = frozenset()

_SAME_MARK = {LIST_COMMA: ",", "،": ",", "。": ".", "।": ".", "؟": "?"}
_MARK = re.compile(rf"\.{{3,}}|。{{3,}}|[{''.join([*MARKS, *_SAME_MARK])}]")
_ABBREVIATIONS = frozenset([*TITLES, "dr", "ms", "mt", "st"])
_CLOSING_ABBREVIATIONS = frozenset(["co", "corp", "etc", "inc", "ltd"])


# A token, and the marks that follow it.
Written: TypeAlias = tuple[str, frozenset[str]]


def written_tokens(text: str) -> list[Written]:
    """The text's `mixed` tokens in their own case. Marks before the first token are not scored."""
    text = BASIC.prepare(text, keep_case=True)
    tokens = scan_prepared(text, BASIC, "mixed").split()
    text = with_plain_marks(text)
    written, end = [], text.index(tokens[0]) if tokens else 0
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        start, after = end, end + len(token)
        end = text.index(following, after) if following else len(text)
        if (gap := text[after:end]) in ("", " "):
            written.append((token, NO_MARKS))
            continue
        if following and _has_own_dot(text[start - 1 : start], token, gap, following):
            gap = gap[1:]
        marks = (
            "…" if len(mark) > 1 else _SAME_MARK.get(mark, mark) for mark in _MARK.findall(gap)
        )
        written.append((token, frozenset(marks)))
    return written


def _has_own_dot(before: str, token: str, gap: str, following: str) -> bool:
    """Whether the gap after a token starts with the dot of an abbreviation or of a name."""
    if not gap.startswith(".") or gap.startswith("..."):
        return False
    is_inside_a_name = gap == "." and token.isascii() and following.isascii()
    if is_inside_a_name or token.lower() in _ABBREVIATIONS:
        return True
    is_dotted_letter = len(token) == 1 and token.isascii() and before == "."
    # These can end a sentence too, which a capital then shows.
    if token.lower() in _CLOSING_ABBREVIATIONS or (is_dotted_letter and token == "m"):
        return not following[0].isupper()
    return is_dotted_letter
