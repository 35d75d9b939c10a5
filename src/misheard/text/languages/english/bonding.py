"""Which neighbours the rules of `en` look at, so that all other words can be rewritten alone."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import TypeAlias

from misheard.text.bonds import NO_BONDS, OWN_KINDS, PLAIN, Bonds
from misheard.text.languages.english import contractions, words
from misheard.text.languages.english.compounds import COMPOUNDS, PREFIXES
from misheard.text.languages.english.figures import CURRENCIES, CURRENCY_CODES, split_figures
from misheard.text.languages.english.number_words import (
    DENOMINATORS,
    MONTHS,
    NUMBER_WORDS,
    PAUSE,
    REPEATS,
    is_figure,
)
from misheard.text.languages.english.numbers import BEFORE_THE_NOUN_POINT, COUNTED
from misheard.text.languages.english.rewrite import english_tokens
from misheard.text.languages.english.spelling import american
from misheard.text.languages.english.spoken_forms import may_have_readings
from misheard.text.languages.english.units import (
    AFTER_PER,
    FULL_NAMES,
    HUNDREDTHS,
    SHORT_SCALES,
    UNIT_NAMES,
)

# Stands for any figure.
_FIGURE = "0"
_MONEY = [*CURRENCIES, *CURRENCY_CODES, "rs"]
_NUMBERS = [_FIGURE, *NUMBER_WORDS, *REPEATS, *_MONEY, "half", "minus", "#"]
_UNITS = [*UNIT_NAMES, *FULL_NAMES, *SHORT_SCALES, "per", "mw", "o'clock", "oclock", "am", "pm"]
_IS_OR_HAS = [word for word in contractions.AMBIGUOUS if word.endswith("s")]

# The words that come first, those that follow them, and those that may stand between.
_Bond: TypeAlias = tuple[Collection[str], Collection[str], Collection[str]]
_BONDS: list[_Bond] = [
    (_NUMBERS, _NUMBERS, ["and", "a"]),  # two and a half
    (_NUMBERS, [*_UNITS, *DENOMINATORS, *COUNTED, "hundreds"], []),  # five km, two thirds
    (_NUMBERS, words.LETTERS, []),  # 3.30 p m
    ([*SHORT_SCALES, "s"], _UNITS, []),  # 5 bn kg
    (["per"], [*AFTER_PER, *words.LETTERS], []),  # per kg
    (["mm"], ["hg"], []),
    (_MONEY, _NUMBERS, [*_NUMBERS, "to"]),  # $5 to $10 million
    ([*words.LETTERS, "an", "negative", *words.SHORT_MONTHS], _NUMBERS, []),  # a hundred, jan 5
    (MONTHS, NUMBER_WORDS, []),  # march fifteen nineteen eighty
    (["a"], ["dollar", "euro"], []),
    (DENOMINATORS, ["party"], []),  # one third party
    (BEFORE_THE_NOUN_POINT, ["point"], []),
    (words.BEFORE_A_ROMAN_NUMERAL, words.ROMAN, []),  # phase iii
    (words.LETTERS, words.LETTERS, []),  # b b c
    (words.LETTERS - {"a", "i"}, ["and"], []),  # a t and t
    (words.HESITATIONS, [*words.HESITATIONS, *(second for _, second in words.SOUND_WORDS)], []),
    *((before, [word], []) for word, before in words.WORDS_AFTER.items()),  # a few mm
    (_IS_OR_HAS, contractions.AFTER_HAS, contractions.ADVERBS),  # it's just been
    (COMPOUNDS["to"], ["to"], []),  # day to day
]
# These look at their neighbours whatever those are: "re open", "I'd asked", "five dollars fifty".
_REACH = {
    **dict.fromkeys(PREFIXES, 1),
    **dict.fromkeys(contractions.AMBIGUOUS.difference(_IS_OR_HAS), 2),
    **{word: 4 for word, unit in UNIT_NAMES.items() if unit in HUNDREDTHS},
}
_LOOKS_BACK = re.compile(r"(?i:n?['’](?:s|d|t|m|ll|re|ve)\b)")
_PUNCTUATION = ',.?!;:"'


def _kinds() -> tuple[dict[str, int], ...]:
    """For each listed word, the kinds of bond that it opens, that it joins and that it keeps."""
    kinds: tuple[dict[str, int], ...] = defaultdict(int), defaultdict(int), defaultdict(int)
    own, spare = OWN_KINDS[: len(_BONDS)], OWN_KINDS[len(_BONDS) :]
    # There are more compounds than kinds, so they share them. A needless bond costs only time.
    compounds: list[tuple[int, _Bond]] = [
        (spare[number % len(spare)], ([first], seconds, []))
        for number, (first, seconds) in enumerate(COMPOUNDS.items())
    ]
    for kind, bond in [*zip(own, _BONDS, strict=True), *compounds]:
        for by_word, listed in zip(kinds, bond, strict=True):
            for word in listed:
                by_word[word] |= kind
    return kinds


_OPENS, _JOINS, _KEEPS = _kinds()
_BONDED = frozenset().union(_OPENS, _JOINS, _KEEPS, _REACH)
# These have a rule or a reading even when they stand alone.
_NOT_PLAIN = NUMBER_WORDS.union(
    words.HESITATIONS, words.RESPELLED, contractions.WHOLE, contractions.AMBIGUOUS, ["dr", "st"]
)


def english_bonds(written: str) -> Bonds:
    """A written word's bonds, which are those of all its tokens."""
    word = written.strip(_PUNCTUATION).lower()
    if word.removesuffix("'s").isalpha() and word.isascii():
        if word in _NOT_PLAIN or american(word) != word:
            return _bonds_of(written, [american(word)])
        return _plain_bonds(word) if word in _BONDED else PLAIN
    tokens = [token.lower() for token in split_figures(english_tokens(written)) if token != PAUSE]
    tokens = [_FIGURE if is_figure(token) else american(token) for token in tokens]
    return _bonds_of(written, tokens) if tokens else NO_BONDS


@cache
def _plain_bonds(word: str) -> Bonds:
    return _bonds_of(word, [word])._replace(is_plain=True)


def _bonds_of(written: str, tokens: list[str]) -> Bonds:
    opens = joins = reach = 0
    for token in tokens:
        opens |= _OPENS.get(token, 0)
        joins |= _JOINS.get(token, 0)
        reach = max(reach, _REACH.get(token, 0))
    # Some corpora write "don 't".
    if _LOOKS_BACK.match(written):
        reach = max(reach, 2)
    return Bonds(opens, joins, _KEEPS.get(tokens[0], 0), reach, may_have_readings(written))
