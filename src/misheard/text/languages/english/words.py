"""One spelling for each word: hesitations, letters, contractions, abbreviations and compounds."""

import re
from functools import lru_cache
from itertools import groupby
from string import ascii_lowercase

from misheard.text.languages.english.compounds import COMPOUNDS, NOT_AFTER_RE, PREFIXES
from misheard.text.languages.english.contractions import AMBIGUOUS, expand, expand_before
from misheard.text.languages.english.number_words import MONTHS, PAUSE, is_numeric
from misheard.text.languages.english.spelling import american

HESITATIONS = frozenset("uh uhh um umm uhm er erm hm hmm hmmm mm mmm".split())
# Sounds that answer or exclaim are words, though made of hesitations.
SOUND_WORDS = {
    ("uh", "huh"): "uhhuh",
    ("uh", "oh"): "uhoh",
    ("mm", "hmm"): "mhm",
    ("mm", "hm"): "mhm",
    ("um", "hum"): "mhm",
}
# After these words, two of the hesitations are words too: a few mm, the ER.
WORDS_AFTER = {"mm": ("few", "many", "several", "per"), "er": ("the", "an")}
_SOUNDS = frozenset([*HESITATIONS, *(second for _, second in SOUND_WORDS), PAUSE])
TITLES = {
    "mr": "mister",
    "mrs": "missus",
    "messrs": "messieurs",
    "prof": "professor",
    "capt": "captain",
    "lt": "lieutenant",
    "sgt": "sergeant",
    "jr": "junior",
    "sr": "senior",
    "vs": "versus",
}
RESPELLED = {
    **TITLES,
    "missis": "missus",
    "etc": "etcetera",
    "ok": "okay",
    "cuz": "because",
    "mmhmm": "mhm",
    "mmhm": "mhm",
    "til": "till",
    "oclock": "o'clock",
    "ave": "avenue",
    "blvd": "boulevard",
}
SHORT_MONTHS = {month[:3]: month for month in MONTHS if month != "march"} | {"sept": "september"}
ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
BEFORE_A_ROMAN_NUMERAL = frozenset(
    "act book chapter class grade level part phase stage tier title type volume war".split()
)
_FUNCTION_WORDS = frozenset(["", *"and at but for in is near on or that the to was with".split()])
# "A" before one of these letters would be "an", so it is a letter too.
_VOWEL_SOUNDS = frozenset("aefhilmnorsx")
LETTERS = frozenset(letter + ending for letter in ascii_lowercase for ending in ("", "'s"))
_SHORT_ACRONYMS = frozenset("cd cv dj gp pc pr qr tv uk un us vc vp".split())
_IN_CONTEXT = AMBIGUOUS.union(ROMAN, SHORT_MONTHS)
_FIRST_PARTS = PREFIXES.union(COMPOUNDS)
_ROW = re.compile("([a-z]+)('s)?")


def respell(tokens: list[str]) -> list[str]:
    """The tokens with letters and compounds joined, and the rest in one spelling."""
    if not LETTERS.isdisjoint(tokens[1:]):
        tokens = _join_letters(tokens)
    words = list(map(_spelling, tokens))
    if not _IN_CONTEXT.isdisjoint(words):
        words = [_in_context(word, tokens, at) for at, word in enumerate(words)]
    return words if _FIRST_PARTS.isdisjoint(words) else _join_compounds(words)


@lru_cache(1 << 16)
def _spelling(token: str) -> str:
    """A token's spelling, which may be several words, unless that depends on its neighbours."""
    word = token.lower()
    return word if word in _IN_CONTEXT else expand(word) or RESPELLED.get(word) or american(word)


def _in_context(word: str, tokens: list[str], at: int) -> str:
    if word in AMBIGUOUS:
        return expand_before(word, tokens[at + 1 : at + 3])
    if word in ROMAN and at and tokens[at - 1] in BEFORE_A_ROMAN_NUMERAL:
        return ROMAN[word]
    if word in SHORT_MONTHS and any(map(is_numeric, tokens[at + 1 : at + 2])):
        return SHORT_MONTHS[word]
    return word


def _join_compounds(words: list[str]) -> list[str]:
    joined: list[str] = []
    at = 0
    while at < len(words):
        size = 2 if _joins(joined[-1] if joined else "", *words[at : at + 3]) else 1
        joined.append("".join(words[at : at + size]))
        at += size
    return joined


def _joins(previous: str, first: str, second: str = "", following: str = "") -> bool:
    """Whether two words are one compound. Those of "any one hundred" and "day to day" are not."""
    if second == "one" and is_numeric(following):
        return False
    if first == "to" and second == previous:
        return False
    if first not in PREFIXES:
        return second in COMPOUNDS.get(first, ())
    if first == "re" and second.startswith(NOT_AFTER_RE):
        return False
    return second.isalpha() and not (
        second in PREFIXES or second in _FUNCTION_WORDS or is_numeric(second)
    )


def without_hesitations(tokens: list[str], keep: bool) -> list[str]:
    """The tokens without hesitations, and without any pause that does not follow a number."""
    if _SOUNDS.isdisjoint(tokens):
        return tokens
    kept, previous = [""], ""
    for token in tokens:
        if token == PAUSE:
            is_full_stop = kept[-1] == previous == PAUSE and kept[-2] != PAUSE
            if is_numeric(kept[-1]) or is_full_stop:
                kept.append(token)
        elif (previous, token) in SOUND_WORDS:
            if kept[-1] == previous:
                kept.pop()
            kept.append(SOUND_WORDS[previous, token])
        elif token not in HESITATIONS or keep or _is_a_word_after(previous, token):
            kept.append(token)
        previous = token
    return kept[1:]


def _is_a_word_after(previous: str, token: str) -> bool:
    return previous in WORDS_AFTER.get(token, ()) or (token == "mm" and is_numeric(previous))


def _join_letters(tokens: list[str]) -> list[str]:
    """The tokens with each row of letters as one word: "b b c" becomes "bbc"."""
    joined, end = [""], 0
    for are_letters, found in groupby(tokens, LETTERS.__contains__):
        row = list(found)
        end += len(row)
        if not are_letters or len(row) == 1:
            joined += row
            continue
        following = "".join(tokens[end : end + 1])
        # An 's ends a row.
        for letters, owns in _ROW.findall("".join(row)):
            joined += _acronym(letters, joined[-1], "" if owns else following)
            joined[-1] += owns
    return joined[1:]


def _acronym(letters: str, previous: str, following: str) -> list[str]:
    # "I, I think" and "w- w- we" are stumbles.
    if (set(letters) <= {"a", "i"} or len(set(letters)) == 1) and letters not in ("ai", "www"):
        return list(letters)
    if letters in ("ami", "pmi") and is_numeric(previous):
        return [letters[:2], "i"]
    is_article = letters[0] == "a" and letters[1] not in _VOWEL_SOUNDS and letters[:3] != "abc"
    # "A T and T" is a name, and so are most runs of three: a t m.
    is_name = following == "and" if len(letters) == 2 else len(letters) == 3
    if is_article and (not is_name or letters[1:] in _SHORT_ACRONYMS):
        return ["a", letters[1:]]
    return [letters]
