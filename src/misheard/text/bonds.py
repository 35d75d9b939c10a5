"""Which neighbours a profile must see to rewrite a word.

A word here is a `mixed` token of the text as written: a Han character, or all that stands between
two spaces. Words that bond make a phrase, and a text is rewritten one phrase at a time.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from misheard.kernels import calls
from misheard.kernels.limits import MOST_CHARACTERS
from misheard.kernels.word_table import Description
from misheard.text.basic import BASIC, HEADER_END
from misheard.text.characters import is_ideograph_or_syllable, may_combine
from misheard.text.scanning import raw_table, scan

# Kinds of bond are bits. `basic` needs two, and leaves the others to each language.
_FIGURE = 1
_TAG = 2
OWN_KINDS = [1 << bit for bit in range(2, 63)]
_EVERY_KIND = (1 << 63) - 1
WHOLE_TEXT = MOST_CHARACTERS
# As in "language English <asr_text>".
_HEADER_WORDS = 2

# `basic` may join these across a space, as in "5 %".
_IN_FIGURES = re.compile(f"[0-9{''.join(BASIC.ambiguous.keys() - BASIC.marks)}]")
_OPENS_A_TAG = re.compile(r"<[^>]*$|\[[^\]]*$|【[^】]*$")
_CLOSES_A_TAG = re.compile(r"^[^<]*>|^[^\[]*\]|^[^【]*】")
_TABLE = raw_table(BASIC, "word")
_prepared = cache(BASIC.prepare)


class Bonds(NamedTuple):
    """How a word bonds with its neighbours.

    Attributes:
        opens: The kinds of bond that it offers to the next word.
        joins: The kinds that it accepts, which puts it in one phrase with the word that offered.
        keeps: The kinds that it leaves on offer, as "and" does in "two hundred and five".
        reach: How many words on each side are in its phrase, whatever they are.
        has_readings: Whether the language's readings may start from it.
        is_plain: Whether it is sure to be spelled as under `basic` when it stands alone.
    """

    opens: int = 0
    joins: int = 0
    keeps: int = 0
    reach: int = 0
    has_readings: bool = False
    is_plain: bool = False


NO_BONDS = Bonds()
PLAIN = Bonds(is_plain=True)


def describe_word(
    normalize: Callable[[str], str], bonds_of: Callable[[str], Bonds], word: str
) -> Description:
    """A word's spelling when it stands alone, and its bonds under a language and under `basic`."""
    opens, joins, keeps, reach, has_readings, is_plain = bonds_of(word)
    if is_plain:
        spelled = calls.spaced_tokens(word, _TABLE) or scan(word, BASIC, "word")
        return spelled, (opens, joins, keeps | _TAG, reach, has_readings)
    spelled = normalize(word)
    keeps = keeps | _TAG if spelled else _EVERY_KIND
    if may_combine(word[0]) or word[0] in BASIC.second_parts:
        reach = max(reach, 1)
    if not word.isalpha():
        prepared = "".join(map(_prepared, word))
        if HEADER_END in prepared:
            reach = max(reach, _HEADER_WORDS)
        if _IN_FIGURES.search(prepared):
            opens, joins = opens | _FIGURE, joins | _FIGURE
        # A tag says nothing, so the words on either side of it may still bond.
        if _CLOSES_A_TAG.search(prepared):
            joins, keeps = joins | _TAG, _EVERY_KIND & ~_TAG
        if _OPENS_A_TAG.search(prepared):
            opens, keeps = opens | _TAG, _EVERY_KIND
    return with_edges(word, spelled), (opens, joins, keeps, reach, has_readings)


def with_edges(written: str, spelled: str) -> str:
    """A spelling, with a space for any punctuation at its ends, as Chinese has no other."""
    if _separates(written[0]):
        spelled = " " + spelled
    if _separates(written[-1]) and spelled != " ":
        spelled += " "
    return spelled


@cache
def _separates(char: str) -> bool:
    if is_ideograph_or_syllable(char):
        return False
    return bool(_prepared(char)) and not scan(char, BASIC, "word")
