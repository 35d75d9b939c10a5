"""The steps of `en`, in order."""

from __future__ import annotations

import re
import unicodedata

from misheard.text.basic import BASIC, LIST_COMMA
from misheard.text.english import figures, numbers, words
from misheard.text.english.number_words import PAUSE
from misheard.text.tables import scan_prepared

# In capitals, which the prepared text has none of, these pass the search for hesitations.
_NOT_HESITATIONS = re.compile(r"(?<![\w.])[a-z](?:\.[a-z])+(?:\.(?='s))?(?!\w)|\buh-uh\b")
_PAUSES = re.compile(rf"[,;:.!?](?![\w$-])|[—(){LIST_COMMA}、。]|--")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def normalize_english(text: str, keep_hesitations: bool = False, read_numbers: bool = True) -> str:
    text = BASIC.prepare(text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
    if "." in text or "-" in text:
        text = _NOT_HESITATIONS.sub(_join_in_capitals, text)
    if read_numbers:
        text = _PAUSES.sub(f" {PAUSE} ", figures.join_phone_numbers(text))
    tokens = scan_prepared(text, BASIC, "word").split()
    if read_numbers:
        tokens = figures.split_figures(tokens)
    tokens = words.respell(tokens, keep_hesitations)
    return " ".join(numbers.write_in_digits(tokens) if read_numbers else tokens)


def _join_in_capitals(found: re.Match[str]) -> str:
    return found[0].replace(".", "").replace("-", "").upper()
