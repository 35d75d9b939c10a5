"""One spelling for each word: hesitations, letters, contractions, abbreviations and compounds."""

from __future__ import annotations

from misheard.text.english.compounds import COMPOUNDS, NOT_AFTER_RE, PREFIXES
from misheard.text.english.contractions import expand
from misheard.text.english.number_words import PAUSE, is_numeric
from misheard.text.english.spelling import american

_HESITATIONS = frozenset("uh uhh um umm uhm er erm hm hmm hmmm mm mmm".split())
# Sounds that answer or exclaim are words, though made of hesitations.
_SOUND_WORDS = {
    ("uh", "huh"): "uhhuh",
    ("uh", "oh"): "uhoh",
    ("mm", "hmm"): "mhm",
    ("mm", "hm"): "mhm",
    ("um", "hum"): "mhm",
}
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
    "mt": "mount",
    "vs": "versus",
}
_RESPELLED = {
    **TITLES,
    "missis": "missus",
    "etc": "etcetera",
    "ok": "okay",
    "mmhmm": "mhm",
    "mmhm": "mhm",
    "til": "till",
    "oclock": "o'clock",
    "ave": "avenue",
    "blvd": "boulevard",
}
_MONTHS = {
    "sept": "september",
    **{
        month[:3]: month
        for month in "january february april august september october november december".split()
    },
}
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
_BEFORE_A_ROMAN_NUMERAL = frozenset(
    "act book chapter class grade level part phase stage tier title type volume war".split()
)
# A title before a name, and a kind of road after one.
_TITLE_OR_ROAD = {"dr": ("doctor", "drive"), "st": ("saint", "street")}
_SAINTS = frozenset(
    "andrew andrews ann anne anthony augustine bernard catherine charles clair francis george "
    "helena helens james john johns joseph jude lawrence louis lucia luke mark martin mary matthew "
    "michael nicholas patrick paul peter petersburg stephen thomas valentine vincent".split()
)
_NOT_NAMES = frozenset(["", *"and at but for in is near on or that the to was with".split()])
# "A" before one of these letters would be "an", so it is a letter too.
_VOWEL_SOUNDS = frozenset("aefhilmnorsx")


def respell(tokens: list[str], keep_hesitations: bool) -> list[str]:
    tokens = _join_letters(_without_hesitations(tokens, keep_hesitations))
    words: list[str] = []
    previous = ""
    for index, token in enumerate(tokens):
        if token in _TITLE_OR_ROAD:
            token = _title_or_road(token, previous, "".join(tokens[index + 1 : index + 2]))
        elif token in _ROMAN and previous in _BEFORE_A_ROMAN_NUMERAL:
            token = _ROMAN[token]
        elif token in _MONTHS and is_numeric("".join(tokens[index + 1 : index + 2])):
            token = _MONTHS[token]
        elif token in _RESPELLED:
            token = _RESPELLED[token]
        elif expanded := expand(token, tokens, index):
            words += expanded
            previous = ""
            continue
        else:
            token = american(token)
        if (previous, token) in COMPOUNDS or _takes_prefix(previous, token):
            token = words.pop() + token
        words.append(token)
        previous = token
    return words


def _without_hesitations(tokens: list[str], keep: bool) -> list[str]:
    """Also drops each pause that does not follow a number, as nothing else depends on those."""
    kept = [""]
    previous = ""
    for token in tokens:
        if (previous, token) in _SOUND_WORDS:
            kept[len(kept) - (kept[-1] == previous) :] = [_SOUND_WORDS[previous, token]]
        elif token == PAUSE:
            if is_numeric(kept[-1]):
                kept.append(token)
        elif token not in _HESITATIONS or keep or _is_a_word_after(previous, token):
            kept.append(token.lower())
        previous = token
    return kept[1:]


def _is_a_word_after(previous: str, token: str) -> bool:
    """Five mm; the ER."""
    return (token == "mm" and is_numeric(previous)) or (token == "er" and previous in ("the", "an"))


def _join_letters(tokens: list[str]) -> list[str]:
    """b b c becomes bbc."""
    joined: list[str] = []
    letters = ""
    for token in [*tokens, ""]:
        if len(token) == 1 and "a" <= token <= "z":
            letters += token
            continue
        if letters:
            owner = token if len(token) == 3 and token.endswith("'s") else ""
            joined += _acronym(letters + owner[:1]) if len(letters + owner) > 1 else [letters]
            letters = ""
            if owner:
                joined[-1] += "'s"
                continue
        joined.append(token)
    return joined[:-1]


def _acronym(letters: str) -> list[str]:
    # "I, I think" and "w- w- we" are stumbles.
    if set(letters) <= {"a", "i"} or (len(set(letters)) == 1 and letters != "www"):
        return list(letters)
    article = letters[0] == "a" and letters[1] not in _VOWEL_SOUNDS
    if article and (len(letters) > 3 or len(letters) == 2 or letters[1] == "u"):
        return ["a", letters[1:]] if letters != "ad" else [letters]
    return [letters]


def _title_or_road(token: str, previous: str, following: str) -> str:
    title, road = _TITLE_OR_ROAD[token]
    if token == "st":
        is_title = following.removesuffix("'s") in _SAINTS or previous in _NOT_NAMES
    else:
        is_title = following not in _NOT_NAMES or previous in _NOT_NAMES
    return title if is_title else road


def _takes_prefix(prefix: str, token: str) -> bool:
    if prefix not in PREFIXES or (prefix == "re" and token.startswith(NOT_AFTER_RE)):
        return False
    return token.isalpha() and token not in PREFIXES and not is_numeric(token)
