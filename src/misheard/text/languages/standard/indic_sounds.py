"""The sounds of a word in an Indic script, and those that a word in Latin letters may stand for.

Sounds are written as in ISO 15919, except that ɛ is ai, ɔ is au, ə is an inherent vowel that may be
silent, and ~ is a nasal mark at the end of a word. The native script settles a word's sounds. Latin
letters leave some open, so they give a `Saying`.
"""

import re
from collections.abc import Iterator
from typing import TypeAlias

from misheard.text.frequency import frequencies
from misheard.text.pronunciation import phonemes

# For each part of a word in turn, the sounds that it may have.
Saying: TypeAlias = list[list[str]]

_LONGEST_ACRONYM = 5
_LONGEST_CHANCE_NAME = 3
_VOWELS = "aāæeɛiīoŏɔuū"
# From ICU's letters to our sounds, in this order.
_FROM_ICU = {
    "ai": "ɛ",
    "au": "ɔ",
    "r̥": "ri",
    "[ēĕ]": "e",
    "ō": "o",
    "ṣ": "ś",
    "jñ": "gy",
    "(?:ṁ|m̐)$": "~",
    "ṁ|m̐|n̄|[ṅñṇṉ]": "n",
    "ḷ": "l",
    "ṟ": "r",
    "ḥ$": "h",
    "ḥ": "",
    "ṯ": "t",
    "ẏ": "y",
    "'": "",
    # A glide beside i or e may be written or not.
    f"(?<=[iīeɛ])y(?=[{_VOWELS}])(?!a$)|(?<=[{_VOWELS}])y(?=[iīe])": "",
}
_CONSONANT = f"[^{_VOWELS}~]"
# A final inherent vowel is heard only after some clusters, as in "mitra".
_MAY_BE_HEARD = re.compile(f"(?<={_CONSONANT})a(?=[^~])|(?<={_CONSONANT}[mnrvy])a$")
_FIRST_SYLLABLE = re.compile(f"{_CONSONANT}*.?")

# In these tables the first pattern that fits gives a part's sounds, and "-" is silence. Any other
# letter is its own sound.
_ROMANIZED = {
    "aa": "ā",
    "ai": "ɛ ai aī āi āī",
    "au": "ɔ āu āū",
    "ay(?![aeiou])": "ay āy e",
    "a": "a ā",
    "ee|ii": "ī",
    "ei": "e ei eī",
    "(?<=^y)eh$": "e ah",
    # Beside h, the inherent vowel sounds like e or o.
    "e(?=h)|(?<=eh)e": "e a",
    "oh$": "o oh ah",
    "i": "i ī",
    "oo|uu": "ū",
    "ou": "ɔ",
    "o": "o ŏ",
    "(?<=y)u": "u ū o",
    "u": "u ū",
    "c?chh|ch?ch": "ch cch cc",
    "ch": "c ch cch",
    "c(?=[eiy])": "s",
    "ck|c|q": "k",
    "th": "th ṭh",
    "dh": "dh ḍh ṛh",
    "t": "t ṭ",
    "d": "d ḍ ṛ",
    "r": "r ṛ",
    "f|ph": "ph f",
    "sh": "ś",
    "zh": "ḻ jh",
    "z": "j z",
    "w": "v",
    "x": "ks kś",
    "n$": "n ~",
    "[mn](?=[bpvw])": "m n",
    "(?<=[aeiou])y+(?=[ie])|(?<=[ie])y+(?=[aou])": "y yy -",
    "(?<=[^aeiou])y(?![aeiou])": "i ī",
}
# Hindi's "log" and "main" are English words too. Such a word is not given the sounds that would
# make it another English word, as "ship" would be "sheep", and "not" would be "note".
_ROMANIZED_IF_ENGLISH = [
    ("ai(?=.)", "ɛ"),
    ("i(?=[^aeiou]+$)", "i"),
    ("(?<!y)u(?=[^aeiou]+$)", "u"),
    ("t(?!h)", "t"),
    ("d(?!h)", "d ṛ"),
    ("c(?![ch])|ea|(?<![aeiou])y$", ""),
    *_ROMANIZED.items(),
]
# By the letters of `phonemes`, as they are said in India.
_ENGLISH = {
    "a(?=r)": "ā ŏ",
    "a": "ŏ",
    "^A": "ɛ æ e",
    "A(?=[sfT]|n[sCtd])": "ɛ æ ā",
    "A": "ɛ æ",
    "(?<=..)x$": "ā",
    "(?<=[IiY])x|(?<=..)x(?=l)": "a -",
    "x": "a",
    "cr": "or ŏr",
    "c": "ŏ",
    "W": "āu āū āv",
    "Y(?=[Rx])": "ā āi āī āy",
    "Y": "āi āī āy",
    "er": "er ɛr ear",
    "(?<=...)e(?=l$)": "e a",
    "E": "e",
    "(?<=.)R(?=[aAeEiIoOx])": "ar r",
    "R": "ar",
    "[iI]r": "ir īr iar īar",
    "I(?=$|[aAeEiIoORx])|(?<=...)I": "i ī",
    "I": "ī",
    "O": "ŏy ŏi oy oi",
    "ur": "ur ūr or",
    "(?<=[dnst])U": "ū yū yu",
    "(?<=y)[uU]": "u ū",
    "U": "ū",
    "(?<=.)y(?=[xR])": "y i",
    "C": "c",
    "J": "j",
    "s(?=C)": "s ś",
    "S": "ś",
    "Z": "j z ś",
    "(?<=[bdglmnNrRv])z$": "j z s",
    "z": "j z",
    "t": "ṭ",
    "d": "ḍ",
    "T": "th",
    "^D": "d",
    "D": "d th",
    "f": "ph f",
    "N(?=[gk])": "n",
    "N": "ng",
    "m(?=[bpf])": "m n",
    "^w": "v vh",
    "w": "v",
}
# In a word of several syllables, a vowel is often said as it is spelled: the e of "system" may be
# e. These are the further sounds of each phoneme and letter.
_AS_SPELLED = {
    ("x", "a"): "ā e ɛ",
    ("x", "e"): "e i ī",
    ("x", "i"): "i ī āi",
    ("x", "o"): "o ŏ u",
    ("x", "u"): "u ū",
    ("i", "a"): "e",
    ("i", "e"): "a e ī",
    ("i", "i"): "ī",
    ("I", "e"): "i",
    ("I", "i"): "i",
    ("e", "e"): "ɛ",
    ("A", "a"): "ā",
    ("a", "a"): "ā",
    ("a", "o"): "ā o",
    ("c", "a"): "ā",
    ("c", "o"): "ā o",
    ("R", "o"): "or",
}
_ENGLISH_VOWELS = "aAxcWYeREiIoOuU"
_WRITTEN_VOWELS = re.compile("[aeiou]+y?|(?<=.)y")


def native_sounds(transliterated: str, silent_vowels: bool) -> str:
    """The sounds of a word, from ICU's transliteration of it."""
    sounds = transliterated
    for letters, sound in _FROM_ICU.items():
        sounds = re.sub(letters, sound, sounds)
    if not silent_vowels:
        return sounds
    # The first vowel is always said, which tells "support" from "sport".
    first: str = _FIRST_SYLLABLE.findall(sounds)[0]
    return first + _MAY_BE_HEARD.sub("ə", sounds)[len(first) :].removesuffix("a")


def sayings(word: str) -> list[Saying]:
    """The ways to say a word in Latin letters: as a romanised word, in English, or by letter."""
    english = frequencies("en")
    is_english = english is not None and not english.is_rare(word)
    table = _ROMANIZED_IF_ENGLISH if is_english else list(_ROMANIZED.items())
    romanized = [sounds for _, sounds in _parts(word, table)]
    # A final nasal mark is often left out, as in "nahi".
    found = [[*romanized, ["", "~"]]]
    # The dictionary has many short foreign names, such as "Ja", which are Indian words too.
    if is_english or len(word) > _LONGEST_CHANCE_NAME:
        found += [_english(word, each) for each in phonemes(word)]
    if len(word) <= _LONGEST_ACRONYM and word.isalpha():
        names = ["zed" if letter == "z" else phonemes(letter)[-1] for letter in word]
        found.append([part for name in names for part in _english("", name)])
    return found


def _english(word: str, pronunciation: str) -> Saying:
    syllables = sum(map(pronunciation.count, _ENGLISH_VOWELS))
    # A final vowel is left as it is, because endings tell Indian words apart.
    letters = iter(_WRITTEN_VOWELS.findall(word.rstrip("aeiou")) if syllables > 1 else ())
    saying = []
    for part, sounds in _parts(pronunciation, list(_ENGLISH.items())):
        if part[0] in _ENGLISH_VOWELS and (letter := next(letters, "")):
            sounds += _AS_SPELLED.get((part, letter), "").split()
            # A long word is unlike any other, so each of its short vowels may be taken for weak.
            if syllables > 2 and part in "aAei":
                sounds += ["a", *_AS_SPELLED.get(("x", letter), "").split()]
        saying.append(sounds)
    return saying


def _parts(text: str, table: list[tuple[str, str]]) -> Iterator[tuple[str, list[str]]]:
    """Each part of the text, with its sounds by the table."""
    patterns = "|".join(f"({pattern})" for pattern, _ in table)
    for found in re.finditer(f"{patterns}|.", text):
        sounds = table[found.lastindex - 1][1] if found.lastindex else found[0]
        yield found[0], [sound.strip("-") for sound in sounds.split()]
