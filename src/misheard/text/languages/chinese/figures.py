"""Figures, spelled as a Mandarin speaker would read them where they stand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import permutations

from misheard.text.basic import BASIC
from misheard.text.languages.chinese.script import simplify
from misheard.text.languages.chinese.variants import settle_variants
from misheard.text.languages.han_numbers import (
    FIGURE,
    HAS_DIGIT,
    Notation,
    Numerals,
    keep_apart,
    myriads_in,
    one_by_one,
)

_NUMERALS = Numerals(myriads_in("zh"), says_one_and_zero=True)
_NOTATION = Notation("zh", hour="点", parts_of="分之", to="到", against="比")
_SHARES = {"%": "百分之", "‰": "千分之"}

_SCORE = re.compile(r"(比分[是为]?|以)(\d{1,3})[:-](?=\d{1,3}(?![\d%]|[个天年元人倍]))")
# It matches every figure, so that the search never starts again inside a long one.
_SHARE = re.compile(rf"({FIGURE}(?:到{FIGURE})?)(?: ?([%‰]))?")
_SIGN = re.compile(r"[-+](?=[\d.]|[百千]分之)")
_FIGURE = re.compile(f"(?=[0-9.]){FIGURE}")

# Before these, a figure is a quantity, which is never said digit by digit.
_MEASURED = re.compile(
    "[个元块人多万亿米吨件台名位份张条辆家户倍岁天分%]|[美欧日港]元|公[里斤]|平[方米]"
)
_AFTER_A_YEAR = re.compile(r"(?:[到至]\d{4})?(?:年(?!的?历史)|届|财年|赛季)")
_BEFORE_A_WORD = re.compile(" (?![0-9])")
_WITH_ITS_SIGNS = re.compile(r"[0-9０-９¥￥][!-~０-９°℃]*[\u4e00-\u9fff]{0,2}")
_WRITTEN = re.compile(r"(?<![0-9.])([0-9]+)(?![0-9]|\.[0-9])(?=(.{0,3}))")


def spell_figures(text: str) -> str:
    """The text with its figures, and the signs around them, spelled out."""
    if ":" in text or "-" in text:
        text = _SCORE.sub(r"\1\2比", text)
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
        one_by_one(figure)
        if figure.isdigit() and (is_year or is_code)
        else _NUMERALS.figure(figure)
    )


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
    yield from ((decimal, settle_variants(whole)) for decimal, whole in _NUMERALS.scaled(text))
    for digits, after in _WRITTEN.findall(text):
        cardinal = _NUMERALS.figure(digits)
        forms = {cardinal, settle_variants(cardinal)}
        # Two digits are said one by one only in a few words. Elsewhere 三四 is "three or four".
        is_label = len(digits) == 2 and after.startswith(tuple("年后折届级"))
        if is_label or (len(digits) > 2 and not _MEASURED.match(after)):
            forms.add(one_by_one(digits))
        elif digits == "2":
            # The next character ties this to its place, as 二 is also common without a figure.
            following = after[:1] if after[:1].isalpha() else ""
            forms = {f"二{following}", f"两{following}"}
        yield from permutations(forms, 2)
