"""Figures spelled in Han numerals, as Chinese and Japanese share them."""

from __future__ import annotations

import re
from typing import NamedTuple

DIGITS = "零一二三四五六七八九"
# With thousands separators, or else without; then any decimals.
FIGURE = r"(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)*|\.[0-9]+)"

_ONE_BY_ONE = str.maketrans("0123456789.", f"{DIGITS}点")
_PLACES = ("千", "百", "十", "")
_RANKS = "十百千万亿億兆"
_NUMERAL = f"[{DIGITS}两{_RANKS}]"
_NEIGHBOURS = re.compile(f"(?<!{_NUMERAL})({_NUMERAL}+(?:点{_NUMERAL}+)?) (?=({_NUMERAL}+))")


def one_by_one(digits: str) -> str:
    return digits.translate(_ONE_BY_ONE)


class Numerals(NamedTuple):
    """`myriads` name each fourth power of ten. Chinese says 一百零一, and Japanese 百一."""

    myriads: tuple[str, ...]
    says_one_and_zero: bool

    def figure(self, figure: str) -> str:
        """A cardinal or a decimal. One with a leading zero, or too long, is said by digit."""
        whole, point, decimals = figure.replace(",", "").partition(".")
        if (len(whole) > 1 and whole[0] == "0") or len(whole) > 4 * len(self.myriads):
            return one_by_one(whole + point + decimals)
        return self.cardinal(int(whole or "0")) + one_by_one(point + decimals)

    def cardinal(self, value: int) -> str:
        spelled, gap = "", False
        for power in reversed(range(len(self.myriads))):
            group = f"{value // 10_000**power % 10_000:04}"
            for digit, place in zip(group, _PLACES, strict=True):
                if digit == "0":
                    gap = bool(spelled)
                    continue
                spelled += "零" * (gap and self.says_one_and_zero)
                silent = place and (not self.says_one_and_zero or (place == "十" and not spelled))
                spelled += ("" if digit == "1" and silent else one_by_one(digit)) + place
                gap = False
            if group != "0000":
                spelled += self.myriads[power]
                gap = False
        return spelled or "零"


def keep_apart(text: str) -> str:
    """Mark the space between two spelled figures that would otherwise read as one: 二十 三."""
    return (
        _NEIGHBOURS.sub(lambda pair: pair[1] + ("、" if _would_fuse(*pair.groups()) else " "), text)
        if " " in text
        else text
    )


def _would_fuse(left: str, right: str) -> bool:
    if "点" in left:
        return len(right) == 1
    if left[-1] not in _RANKS:
        return right[0] in _RANKS
    highest = max(_RANKS.find(char) for char in right)
    return highest < _RANKS.find(left[-1])
