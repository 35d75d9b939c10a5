"""Join a model's tokens, with their times, into words."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import NamedTuple

from misheard.data.segments import Segment, Word, segment_of
from misheard.recognition.backends.protocol import Hypothesis
from misheard.text.characters import UNSPACED, classify

_PART_OF_A_CHARACTER = "\ufffd"


class Token(NamedTuple):
    id: int
    start: float
    end: float
    probability: float | None = None


def words_of(tokens: Iterable[Token], spell: Callable[[list[int]], str]) -> list[Word]:
    """The words that the tokens make. In a script without spaces, each token starts a word.

    `spell` gives the text of some ids, so no tokenizer's own marks need be known.
    """
    groups: list[tuple[str, list[Token]]] = []
    ids: list[int] = []
    text = ""
    for token in tokens:
        longer = spell([*ids, token.id]).strip()
        if longer == text and not text.endswith(_PART_OF_A_CHARACTER):
            # A space, or a token that is not written.
            if text:
                ids.append(token.id)
            continue
        if not text or _starts_a_word(text, longer):
            ids, longer = [], spell([token.id]).strip()
            groups.append(("", []))
        ids.append(token.id)
        text = longer
        groups[-1] = text, [*groups[-1][1], token]
    return [_word(*group) for group in groups]


def _starts_a_word(text: str, longer: str) -> bool:
    if text.endswith(_PART_OF_A_CHARACTER):
        return False
    added = longer[len(text) : len(text) + 1] or "."
    is_letter = added.isalnum() or added == _PART_OF_A_CHARACTER
    is_unspaced = any(classify(char)[0] == UNSPACED for char in text + added)
    return added.isspace() or (is_letter and is_unspaced)


def _word(text: str, tokens: list[Token]) -> Word:
    known = [token.probability for token in tokens if token.probability is not None]
    times = round(tokens[0].start, 3), round(tokens[-1].end, 3)
    return Word(text, *times, round(fmean(known), 4) if known else None)


def with_words(text: str, words: list[Word]) -> Hypothesis:
    """A hypothesis whose words are all in one segment."""
    segments: list[Segment] = [segment_of(words)._replace(text=text)] if words else []
    return Hypothesis(text, segments)
