"""Whether two short texts sound alike, as far as their letters tell."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from misheard.extras import has_icu, import_icu
from misheard.kernels.calls import text_distance
from misheard.text.characters import classify

HOMOPHONE = "homophone"
NEAR = "near sound"
# The share of their sounds in which two texts may differ, if those are told from their spelling.
NEAR_LETTERS = 0.4
# Spellings of one sound, once accents are gone. Most languages' letters show sounds well enough.
_SAME_SOUNDS = {
    "en": {"ph": "f", "c(?=[eiy])|z": "s", "ck|[cq]": "k", "y": "i", "(?<=..)e$": ""},
    "ar": {"ة": "ه", "ى": "ي"},
    "de": {
        "ph|v": "f",
        "(?<=[aeiout])h|(?<=i)e": "",
        "ck|c(?!h)": "k",
        "dt|d$": "t",
        "[ae]y": "ei",
    },
    "es": {"(?<!c)h": "", "v": "b", "ll": "y", "c(?=[ei])|z": "s", "qu": "c"},
    "fr": {
        "(?<=..)(?:er|ez|ai[st]|aient)$|^est?$|^et$": "e",
        "(?<=..)e?[dt]?[sx]?$|(?<!c)(?<!p)h": "",
        "e?au": "o",
        "c(?=[eiy])": "s",
        "qu?|c": "k",
        "[ae][nm]": "an",
        "ph": "f",
        "y": "i",
    },
    "ja": {"ー": "", "(?<=o)u|(?<=e)i": ""},
}
_NAMED_LETTER = re.compile(r"(?:HIRAGANA|KATAKANA) LETTER (?:SMALL )?(\w+)|HANGUL \w+SEONG (\S+)")
_LIKE_CONSONANTS = str.maketrans("wjm", "vgn")
_VOICING = re.compile("[\u3099\u309a]")
_DOUBLED = re.compile(r"(.)\1+")


def is_transliterated(ref: str, hyp: str) -> bool:
    """Whether the sides are one word in two scripts, as "team" and "टीम" are."""
    if not (ref[:1].isalpha() and hyp[:1].isalpha()) or script_of(ref[0]) == script_of(hyp[0]):
        return False
    return have_like_consonants(ref, hyp, share=1 / 3)


def have_like_consonants(ref: str, hyp: str, share: float) -> bool:
    """Whether two texts, in whatever scripts, differ in at most this share of their consonants."""
    ours, theirs = (_consonants(_to_latin()(side)) for side in (ref, hyp))
    return bool(ours and compared(ours, theirs, share))


@cache
def script_of(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


@cache
def writing_of(letter: str) -> str:
    """A letter's script; but Han and kana are one, since Japanese may be written in either."""
    return "CJK" if classify(letter)[1] in ("han", "kana") else script_of(letter)


@cache
def _to_latin() -> Callable[[str], str]:
    if not has_icu():
        return str
    transliterator = import_icu().Transliterator.createInstance("Any-Latin")
    to_latin: Callable[[str], str] = transliterator.transliterate
    return to_latin


def _consonants(word: str) -> str:
    return re.sub("[^a-z]|[aeiouyh]", "", sounds_of(word, "en")).translate(_LIKE_CONSONANTS)


def compared(ours: str, theirs: str, share: float) -> str:
    """How alike two strings of sounds are, if they differ in no more than this share."""
    if ours == theirs:
        return HOMOPHONE
    return NEAR if text_distance(ours, theirs) <= share * max(len(ours), len(theirs)) else ""


@lru_cache(1 << 16)
def sounds_of(word: str, code: str) -> str:
    """A word's sounds, roughly, from its spelling."""
    if not word.isascii():
        word = "".join(map(_letter, _decomposed(word)))
    for spelling, sound in _SAME_SOUNDS.get(code, {}).items():
        word = re.sub(spelling, sound, word)
    return _DOUBLED.sub(r"\1", word.replace("'", ""))


def _decomposed(word: str) -> str:
    """Letters apart from their accents. A kana keeps its voicing, which makes another sound."""
    parts = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFKC", word) if _VOICING.search(parts) else parts


@cache
def _letter(char: str) -> str:
    """Nothing for an accent, Latin letters for a kana, and one form for each Korean consonant."""
    named = _NAMED_LETTER.match(unicodedata.name(char, ""))
    if not named:
        return "" if unicodedata.combining(char) else char
    if named[1]:
        return named[1].lower()
    # At the start of a syllable, this consonant is silent.
    return "" if char == "\u110b" else unicodedata.lookup(f"HANGUL LETTER {named[2]}")
