"""Facts about single characters: their kind, their script, and how they combine."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from itertools import groupby
from typing import Literal

# Kinds, as the marks beside a character see it. The ends of a text count as SPACE.
SPACE, LETTER, UNSPACED, DIGIT, POINT, DASH, SYMBOL, PUNCTUATION = KINDS = range(8)

_HAN = (
    (0x3400, 0x4DBF),
    (0x4E00, 0x9FFF),
    (0x2E80, 0x2FDF),  # radicals
    (0x3005, 0x3007),  # 々 〆 〇
    (0x3021, 0x3029),  # Suzhou numerals
    (0x3038, 0x303B),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)
_KANA = ((0x3031, 0x3035), (0x3041, 0x30FF), (0x31F0, 0x31FF), (0xFF66, 0xFF9F), (0x1AFF0, 0x1B16F))
_THAI = ((0x0E01, 0x0E3A), (0x0E40, 0x0E4E))
_LAO_KHMER_OR_MYANMAR = (
    (0x0E80, 0x0EFF),
    (0x1780, 0x17DA),
    (0x17DC, 0x17FF),
    (0x1000, 0x109F),
    (0xA9E0, 0xA9FF),
    (0xAA60, 0xAA7F),
)
_BOPOMOFO = ((0x3105, 0x312F), (0x31A0, 0x31BF))
_RARE_UNSPACED = (
    (0x0F00, 0x0FFF),  # Tibetan
    (0x1950, 0x19DF),  # Tai Le, New Tai Lue
    (0x1A20, 0x1AAF),  # Tai Tham
    (0x1B00, 0x1B7F),  # Balinese
    (0xA000, 0xA4CF),  # Yi
    (0xA980, 0xA9DF),  # Javanese
    (0xAA80, 0xAADF),  # Tai Viet
)
_OTHER_UNSPACED = _THAI + _LAO_KHMER_OR_MYANMAR + _BOPOMOFO + _RARE_UNSPACED
_UNSPACED_SCRIPTS = (("han", _HAN), ("kana", _KANA), ("other", _OTHER_UNSPACED))
# Each is the inside of a character class in a regular expression.
HAN_OR_KANA, THAI, LAO_KHMER_OR_MYANMAR, RARE_UNSPACED = (
    "".join(f"{chr(first)}-{chr(last)}" for first, last in ranges)
    for ranges in (_HAN + _KANA, _THAI, _LAO_KHMER_OR_MYANMAR, _RARE_UNSPACED)
)
# The scripts in which finding words takes a segmenter.
SEGMENTED = HAN_OR_KANA + THAI + LAO_KHMER_OR_MYANMAR + RARE_UNSPACED
# Whole blocks, so that emoji newer than Python's Unicode data are known too.
_EMOJI = (
    (0x1F000, 0x1FAFF),
    (0x2600, 0x266C),  # ♭, ♮ and ♯ come next, and are spoken
    (0x2670, 0x2775),
    (0x2794, 0x27BF),
    (0x2B00, 0x2B55),
    (0x23E9, 0x23FA),
    (0x2194, 0x2199),
    (0x25FB, 0x25FE),
)
_OTHER_EMOJI = "↩↪⌚⌛⌨⏏▪▫▶◀⤴⤵\u20e3"
# Where the first two planes have characters that NFC makes of a mark and the character before it.
_COMPOSED_IN_FIRST_PLANE = range(0xC0, 0x3100)
_COMPOSED_IN_SECOND_PLANE = range(0x10000, 0x20000)
_LONG_RUN = 2000
# Half-width voicing signs are the only letters that decompose to marks.
_MAY_BE_MARK = r"[\W\uff9e\uff9f]"
_DECOMPOSED: dict[str, Literal["NFD", "NFKD"]] = {"NFC": "NFD", "NFKC": "NFKD"}


def classify(char: str) -> tuple[int, str]:
    """The character's kind and script."""
    if char.isspace():
        return SPACE, "other"
    category = unicodedata.category(char)
    if category == "Nd":
        return DIGIT, "digits"
    if category[0] == "P":
        return PUNCTUATION, "other"
    code = ord(char)
    if category != "Sc":
        for script, ranges in _UNSPACED_SCRIPTS:
            for first, last in ranges:
                if first <= code <= last:
                    return UNSPACED, script
    if category[0] in "LM":
        return LETTER, "latin" if "LATIN" in unicodedata.name(char, "") else "other"
    return SYMBOL, "other"


def may_combine(char: str) -> bool:
    """Whether Unicode normalisation could join it to, or swap it with, the character before."""
    return (
        unicodedata.category(char)[0] == "M"
        or "\u1160" <= char <= "\u11ff"  # Hangul vowels and finals
        or char in "\U00016d67\U00016d68"  # Kirat Rai vowel signs
    )


def may_compose(char: str) -> bool:
    """Whether normalisation could merge it into the character before. Most Indic signs stay."""
    if not may_combine(char):
        return False
    if unicodedata.category(char)[0] != "M":
        return True
    composed = _COMPOSED_IN_FIRST_PLANE if char <= "\uffff" else _COMPOSED_IN_SECOND_PLANE
    return unicodedata.normalize("NFD", char)[0] in _second_parts(composed)


@cache
def _second_parts(codes: range) -> frozenset[str]:
    decompositions = map(unicodedata.decomposition, map(chr, codes))
    pairs = [
        "".join([chr(int(code, 16)) for code in parts.split()])
        for parts in filter(None, decompositions)
        if " " in parts and "<" not in parts
    ]
    return frozenset(pair[1] for pair in pairs if len(unicodedata.normalize("NFC", pair)) == 1)


def normal_form(form: Literal["NFC", "NFKC"], text: str) -> str:
    """`unicodedata.normalize`, without its quadratic time on a long run of combining marks."""

    def in_order(run: re.Match[str]) -> str:
        parts = "".join([unicodedata.normalize(_DECOMPOSED[form], char) for char in run[0]])
        groups = groupby(parts, lambda char: unicodedata.combining(char) > 0)
        return "".join(["".join(sorted(group, key=unicodedata.combining)) for _, group in groups])

    if len(text) > _LONG_RUN and not text.isascii():
        text = re.sub(
            f"{_MAY_BE_MARK}(?<!{_MAY_BE_MARK}.){_MAY_BE_MARK}{{{_LONG_RUN},}}", in_order, text
        )
    return unicodedata.normalize(form, text)


def is_ideograph_or_syllable(char: str) -> bool:
    """Whether it is a common Han character or a Hangul syllable. Unicode changes none of these."""
    return "\u4e00" <= char <= "\u9fff" or "\uac00" <= char <= "\ud7a3"


def is_emoji(char: str) -> bool:
    if char.isalpha():
        return False
    code = ord(char)
    return char in _OTHER_EMOJI or any(first <= code <= last for first, last in _EMOJI)


def is_invisible(char: str) -> bool:
    if char.isspace():
        return False
    return (
        unicodedata.category(char) in ("Cc", "Cf")
        or char in "\u034f\u115f\u1160\u17b4\u17b5\u3164\uffa0"  # joiners and fillers
        or "VARIATION SELECTOR" in unicodedata.name(char, "")
    )
