"""Rows of numbers below a hundred, in which a figure may be said: "two fifty five" for 255."""

import re
from functools import lru_cache
from itertools import combinations

from misheard.text.languages.english.number_words import DIGITS, REPEATS, TEENS, TENS, UNITS

_WORD = f"(?:{'|'.join([*TEENS, *TENS, *DIGITS, *REPEATS])})"
_RUN = re.compile(rf"\b{_WORD}(?:[ -]{_WORD}\b){{1,20}}")


# A text is searched for each of the other side's figures.
@lru_cache(2)
def spans_of_small_numbers(text: str) -> dict[str, list[list[str]]]:
    """The words of each part of each such row in a text in lower case, by their digits."""
    spans: dict[str, list[list[str]]] = {}
    for run in set(_RUN.findall(text)):
        words = run.replace("-", " ").split()
        for start, end in combinations(range(len(words) + 1), 2):
            spans.setdefault(digits_of(words[start:end]), []).append(words[start:end])
    return spans


def digits_of(words: list[str]) -> str:
    """The digits of numbers below a hundred, one after another."""
    digits, previous = "", ""
    for word in words:
        if word in UNITS and previous in TENS:
            digits = digits[:-1] + str(UNITS[word])
        elif word not in REPEATS:
            value = TENS.get(word) or TEENS.get(word) or DIGITS[word]
            digits += str(value) * REPEATS.get(previous, 1)
        previous = word
    return digits
