"""Figures, spelled as a Mandarin speaker would read them where they stand."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import permutations

from misheard.lazy import lazy_pattern
from misheard.text.basic import BASIC
from misheard.text.languages.chinese.script import simplify
from misheard.text.languages.chinese.variants import settle_variants
from misheard.text.languages.han_notation import Notation, SignWords, differing
from misheard.text.languages.han_numbers import (
    FIGURE,
    HAS_DIGIT,
    Numerals,
    keep_apart,
    myriads_in,
    one_by_one,
)

NUMERALS = Numerals(myriads_in("zh"), says_one_and_zero=True)
_SIGN_WORDS = SignWords(
    hour="点",
    parts_of="分之",
    to="到",
    against="比",
    over="比|杠|斜杠| ",
    per="每",
    rates="每{unit}{amount}|{unit}速{amount}|{amount}一{unit}|一{unit}{amount}",
    counted="小时|时|小時|時|h 分钟|分|分鐘|min 天|日|d 周|週 月 年 晚 岁|歲 人 次 个|個 件 "
    "张|張 台 片 斤 吨|噸 亩|畝 股 转|轉",
)
_NOTATION = Notation("zh", _SIGN_WORDS)
_SHARES = {"%": "百分之", "‰": "千分之"}

_SCORE = lazy_pattern(r"(比分[是为]?|以)(\d{1,3})[:-](?=\d{1,3}(?![\d%]|[个天年元人倍]))")
_SCORE_AND_RESULT = lazy_pattern(
    r"(?<=\d)[:-](?=\d{1,3}(?:[获战险大完]?胜|[击惜]败|不敌|领先|落后))"
)
# The dot of a day that is known by its digits: 3·15, 9·11.
_NAMED_DAY = lazy_pattern(r"(?<![\d.·・•])(1[0-2]|[1-9])[·・•]([0-3]?[0-9])(?![\d·・•])")
_HEIGHT = lazy_pattern(r"(?<![\d.])([12])\.(\d\d?) ?(米|m(?![a-zA-Z/]))")
# It matches every figure, so that the search never starts again inside a long one.
_SHARE = lazy_pattern(rf"({FIGURE}(?:到{FIGURE})?)(?: ?([%‰]))?")
_COUNTRY_CODE = re.compile(r"(?<![0-9])\+ ?([0-9]{1,3})[- ]?(?=[0-9](?:[- ]?[0-9]){8})")
_SIGN = re.compile(r"[-+](?=[\d.]|[百千]分之)")
_FIGURE = re.compile(f"(?=[0-9.]){FIGURE}")

# Before these, a figure is a quantity, which is never said digit by digit.
_MEASURED = re.compile(
    "[个元块人多万亿米吨件台名位份张条辆家户倍岁天分%]|[美欧日港]元|公[里斤]|平[方米]"
)
_NO_MEASURE = rf"(?![\d.°度秒]|{_MEASURED.pattern})"
_CENTIMETERS = lazy_pattern(rf"(?<=[12][米m])(?<![\da-z.]..)\d\d{_NO_MEASURE}(?![厘公])")
# After the name of an aircraft, a missile or an element, a hyphen is no minus: 歼-20, 碳-14.
_MODEL = lazy_pattern(
    "([歼轰碳铀钚铯碘钴氦]|(?<![客货航海水空])运|(?<![一垂简])直|(?<![江复])苏"
    rf"|米格|伊尔|东风|红旗|鹰击|霹雳|巨浪|长征|空警)-(?=\d{{1,3}}{_NO_MEASURE})"
)
_AFTER_A_YEAR = re.compile(r"(?:[到至]\d{4})?(?:年(?!的?历史)|届|财年|赛季)")
_BEFORE_A_WORD = re.compile(" (?![0-9])")
_WITH_ITS_SIGNS = lazy_pattern(r"[0-9０-９¥￥][!-~０-９°℃]*[\u4e00-\u9fff]{0,2}")
_WRITTEN = re.compile(r"(?<![0-9.])([0-9]+)(?![0-9]|\.[0-9])(?=(.{0,3}))")


def spell_marks(written: str) -> str:
    """A text as written, with words for the marks between figures that `basic` would drop."""
    if not HAS_DIGIT.search(written):
        return written
    written = _NAMED_DAY.sub(lambda day: one_by_one(day[1] + day[2]), written)
    return _NOTATION.spell_marks(written)


def spell_figures(text: str) -> str:
    """The text with its figures, and the signs around them, spelled out."""
    if "+" in text:
        text = _COUNTRY_CODE.sub(lambda code: f"加{one_by_one(code[1])}", text)
    if ":" in text or "-" in text:
        text = _SCORE_AND_RESULT.sub("比", _SCORE.sub(r"\1\2比", text))
        text = _MODEL.sub(r"\1", text)
    if "米" in text or "m" in text:
        text = _CENTIMETERS.sub(lambda digits: one_by_one(digits[0]), text)
    text = _NOTATION.spell(text)
    if "%" in text or "‰" in text:
        text = _SHARE.sub(lambda share: _SHARES.get(share[2], "") + share[1], text)
    return keep_apart(_FIGURE.sub(_spell, _SIGN.sub(_sign, text)))


def _sign(sign: re.Match[str]) -> str:
    if sign[0] == "-":
        return "负"
    return "加" if sign.string[max(0, sign.start() - 1) : sign.start()].isdigit() else "正"


def _spell(found: re.Match[str]) -> str:
    """The likeliest reading. The others are left to `figure_readings`."""
    figure, after = found[0], found.string[found.end() : found.end() + 8]
    is_year = len(figure) == 4 and "1000" < figure < "2200" and _AFTER_A_YEAR.match(after)
    is_code = len(figure) > 6 and not figure.endswith("000") and not _MEASURED.match(after)
    return (
        one_by_one(figure) if figure.isdigit() and (is_year or is_code) else NUMERALS.figure(figure)
    )


def sign_readings(
    normalize: Callable[[str], str], written: str, other: str
) -> Iterator[tuple[str, str]]:
    """The other ways to say the signs between a text's figures, each with the usual way."""
    if not HAS_DIGIT.search(written):
        return
    yield from _NOTATION.readings(normalize, written, other)
    for month, day in _NAMED_DAY.findall(written):
        for form in (f"{month}月{day}日", f"{month}点{one_by_one(day)}"):
            yield one_by_one(month + day), normalize(form)
    for height in _HEIGHT.finditer(written):
        for digits in {height[2], height[2].rstrip("0")}:
            yield differing(normalize(height[0]), normalize(f"{height[1]}米{digits}"))
    for digits in _CENTIMETERS.findall(written):
        for form in (NUMERALS.figure(digits), one_by_one(digits.rstrip("0"))):
            yield f"米{one_by_one(digits)}", f"米{form}"
    if "-" in written:
        yield from ((name, f"{name}杠") for name in _MODEL.findall(simplify(written)))


def figure_readings(written: str, other: str) -> Iterator[tuple[str, str]]:
    """For each figure in a text as written, pairs of ways to spell it out: 2015 has two."""
    if not HAS_DIGIT.search(written):
        return
    figures = _WITH_ITS_SIGNS.findall(_BEFORE_A_WORD.sub("", written))
    if figures == _WITH_ITS_SIGNS.findall(_BEFORE_A_WORD.sub("", other)):
        return
    text = simplify(BASIC.prepare("、".join(dict.fromkeys(figures)), keep_case=True))
    yield from _NOTATION.other_names(text)
    if "-" in text:
        yield "负", "杠"
    yield from ((decimal, settle_variants(whole)) for decimal, whole in NUMERALS.scaled(text))
    for digits, after in _WRITTEN.findall(text):
        cardinal = NUMERALS.figure(digits)
        forms = {cardinal, settle_variants(cardinal)}
        # Two digits are said one by one only in a few words. Elsewhere 三四 is "three or four".
        is_label = len(digits) == 2 and after.startswith(tuple("年后折届级"))
        if is_label or (len(digits) > 2 and not _MEASURED.match(after)):
            forms.add(one_by_one(digits))
        elif digits == "2":
            # The next character ties this to its place, as 二 is also common without a figure.
            following = after[:1] if after[:1].isalpha() and not after[0].isascii() else ""
            forms = {f"二{following}", f"两{following}"}
        yield from permutations(forms, 2)
