"""Spell out figures in Chinese or Japanese."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from misheard.lazy import lazy_pattern
from misheard.text.bonds import NO_BONDS, PLAIN, Bonds
from misheard.text.characters import is_ideograph_or_syllable
from misheard.text.languages.digit_strings import Group
from misheard.text.languages.regrouping import Regrouping, Side
from misheard.text.languages.symbols import SCALES

DIGITS = "零一二三四五六七八九"
# With thousands separators, or else without; then any decimals.
FIGURE = r"(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)*|\.[0-9]+)"

HAS_DIGIT = re.compile("[0-9０-９]")

# No rule looks further than this many characters from where it starts.
_REACH = 4
# Figures, English, and the bracket of a gloss.
_HAS_READINGS = re.compile("[0-9０-９A-Za-z(（]")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_PUNCTUATION = frozenset("，。、！？；：“”「」『』《》…—·・,.!?")
_ONE_BY_ONE = str.maketrans("0123456789.", f"{DIGITS}点")
_AS_FIGURE = str.maketrans(DIGITS, "0123456789")
_LONG_FIGURE = re.compile(r"(?<![0-9.,])[0-9]{3,16}(?![.,]?[0-9])")
_DIGITS_IN_A_ROW = lazy_pattern(f"(?<![{DIGITS}点])[{DIGITS}]{{3,16}}(?![{DIGITS}])")
_PLACES = ("千", "百", "十", "")
_RANKS = "十百千万亿億兆"
_NUMERAL = f"[{DIGITS}两{_RANKS}]"
_NUMERALS = frozenset(f"{DIGITS}两{_RANKS}")
_POWERS = (1, 2, 3, 4, 8, 8, 12)
_LONGEST_NUMBER = 60
# Two digits in a row are two numbers, as in 两三天. Digits after 点 may be minutes.
_SPELLED = lazy_pattern(
    f"(?P<digits>[{DIGITS}]{{3,}})(?![{_RANKS}])"
    f"|(?:(?:零?[{DIGITS}两]?[{_RANKS}])+零?[{DIGITS}]?|[{DIGITS}两])"
    f"(?:点[{DIGITS}]+(?![{DIGITS}十分刻])[万亿億]*)?"
)
_SCALED = lazy_pattern(r"(?<![0-9.,])([1-9][0-9]*)\.([0-9]{1,4})([万亿億兆])(?!亿)")
_NEIGHBOURS = lazy_pattern(f"(?<!{_NUMERAL})({_NUMERAL}+(?:点{_NUMERAL}+)?) (?=({_NUMERAL}+))")


def han_bonds(may_change: Callable[[str], bool], word: str) -> Bonds:
    """The bonds of a word of Chinese or Japanese. A rule can start from what `may_change`."""
    is_character = is_ideograph_or_syllable(word[0]) or _KANA.match(word)
    if is_character and len(word) == 1 and not may_change(word):
        return PLAIN
    if _PUNCTUATION.issuperset(word):
        return NO_BONDS
    return Bonds(reach=_REACH, has_readings=bool(_HAS_READINGS.search(word)))


def is_number(token: str) -> bool:
    """Whether a token is a figure, or is made of numerals."""
    return token[:1].isdecimal() or re.fullmatch(f"(?:{_NUMERAL}|[〇廿卅])+", token) is not None


def numerals_at(tokens: list[str], start: int) -> Group | None:
    """The number, or the string of digits, that is spelled out from this token on."""
    if tokens[start] not in _NUMERALS:
        return None
    # A character for each token, so that places in the text are those of the tokens.
    text = "".join([token[0] for token in tokens[start : start + _LONGEST_NUMBER]])
    found = _SPELLED.match(text)
    assert found
    if digits := found["digits"]:
        value = digits.translate(_AS_FIGURE)
        return Group(start, start + len(value), value, tuple(value))
    whole, _, rest = found[0].partition("点")
    decimals = rest.rstrip(_RANKS)
    amount = Decimal(f"{_cardinal_value(whole)}.{decimals.translate(_AS_FIGURE)}")
    value = f"{(amount * (_cardinal_value(rest[len(decimals) :]) or 1)).normalize():f}"
    return Group(start, start + found.end(), value, (value,), in_words=True)


def _cardinal_value(spelled: str) -> int:
    if not spelled:
        return 0
    rank = max(spelled, key=_RANKS.find)
    if rank not in _RANKS:
        return DIGITS.index(spelled[-1].replace("两", "二"))
    before, _, after = spelled.rpartition(rank)
    size: int = 10 ** _POWERS[_RANKS.index(rank)]
    # The last rank may go unsaid: 三百五 is 350.
    scale = size // 10 if len(after) == 1 and after not in _RANKS else 1
    return (_cardinal_value(before) or 1) * size + _cardinal_value(after) * scale


def one_by_one(digits: str) -> str:
    """Digits spelled out one at a time, as in a telephone number."""
    return digits.translate(_ONE_BY_ONE)


def myriads_in(code: str) -> tuple[str, ...]:
    """The name of each fourth power of ten, from the first."""
    return ("", *filter(None, (getattr(each, code) for each in SCALES)))


class Numerals(NamedTuple):
    """One language's numerals. Chinese says 一百零一 where Japanese says 百一."""

    # The name of each fourth power of ten.
    myriads: tuple[str, ...]
    says_one_and_zero: bool

    def figure(self, figure: str) -> str:
        """A cardinal or a decimal. One with a leading zero, or too long, is said by digit."""
        whole, point, decimals = figure.replace(",", "").partition(".")
        if (len(whole) > 1 and whole[0] == "0") or len(whole) > 4 * len(self.myriads):
            return one_by_one(whole + point + decimals)
        return self.cardinal(int(whole or "0")) + one_by_one(point + decimals)

    def scaled(self, text: str) -> Iterator[tuple[str, str]]:
        """Both ways to say each decimal before a myriad: 1.5万 is also 一万五千."""
        for whole, decimals, myriad in _SCALED.findall(text):
            if myriad in self.myriads:
                digits = whole + decimals.ljust(4 * self.myriads.index(myriad), "0")
                yield self.figure(f"{whole}.{decimals}") + myriad, self.figure(digits)

    def regroupings(self, ref: Side, hyp: Side) -> Iterator[Regrouping]:
        """A wrong figure said digit by digit, and wrong digits as the reference's figure is said.

        Right ones are left to the readings, which know where the two ways differ in meaning.
        """
        right, heard = (set(_LONG_FIGURE.findall(side.written)) for side in (ref, hyp))
        if not (right or heard):
            return
        # A character for each token, so that places in the texts are those of the tokens.
        refs, hyps = ("".join(token[0] for token in side.tokens) for side in (ref, hyp))
        for figure in sorted(heard):
            if one_by_one(figure) not in refs:
                for found in re.finditer("|".join(self._cardinals(figure)), hyps):
                    yield Regrouping((found.start(), 0), (found.end(), 0), one_by_one(figure))
        for found in _DIGITS_IN_A_ROW.finditer(hyps) if right else ():
            if (figure := found[0].translate(_AS_FIGURE)) not in right:
                for form in self._cardinals(figure):
                    yield Regrouping((found.start(), 0), (found.end(), 0), form)

    def _cardinals(self, figure: str) -> list[str]:
        """Chinese says 两 before the higher places."""
        spelled = self.figure(figure)
        return [spelled, re.sub("^二(?=万)|二(?=[百千])", "两", spelled)]

    @lru_cache(4096)  # noqa: B019 (there are two instances, and both last)
    def cardinal(self, value: int) -> str:
        spelled, gap = "", False
        for power in reversed(range(len(self.myriads))):
            group = f"{value // 10_000**power % 10_000:04}"
            for digit, place in zip(group, _PLACES, strict=True):
                if digit == "0":
                    gap = bool(spelled)
                    continue
                if gap and self.says_one_and_zero:
                    spelled += "零"
                opens_with_ten = place == "十" and not spelled
                omits_one = bool(place) and (opens_with_ten or not self.says_one_and_zero)
                spelled += place if digit == "1" and omits_one else one_by_one(digit) + place
                gap = False
            if group != "0000":
                spelled += self.myriads[power]
                gap = False
        return spelled or "零"


def keep_apart(text: str) -> str:
    """Mark the space between two spelled figures that would otherwise read as one: 二十 三."""
    return _NEIGHBOURS.sub(_with_separator, text) if " " in text else text


def _with_separator(neighbours: re.Match[str]) -> str:
    left, right = neighbours.groups()
    return f"{left}、" if _would_fuse(left, right) else f"{left} "


def _would_fuse(left: str, right: str) -> bool:
    if "点" in left:
        return len(right) == 1
    if left[-1] not in _RANKS:
        return right[0] in _RANKS
    highest = max(_RANKS.find(char) for char in right)
    return highest < _RANKS.find(left[-1])
