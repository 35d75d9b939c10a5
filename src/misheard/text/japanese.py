"""The `ja` profile: numbers in kanji, and everything as its reading if asked."""

from __future__ import annotations

import re
from functools import partial

from misheard.text.basic import BASIC
from misheard.text.numerals import DIGITS, FIGURE, Numerals, one_by_one
from misheard.text.spacing import ignoring_spaces, without_hesitations
from misheard.text.sudachi import readings
from misheard.text.tables import scan

JAPANESE = Numerals(("", "万", "億", "兆"), says_one_and_zero=False)

_CURRENCIES = {"¥": "円", "$": "ドル", "€": "ユーロ", "£": "ポンド"}
_NUMERAL = f"{DIGITS}十百千万億兆"
_TO_FIGURES = str.maketrans(f"〇{DIGITS}", "00123456789")

_HESITATION = re.compile("えー+っ?と|あのー+|そのー+")
_DIGIT = re.compile("[0-9]")
_DATE = re.compile(r"(?<![\d.])([12]\d{3})([-/.])(0?[1-9]|1[0-2])\2([0-2]?\d|3[01])(?![\d.])")
_TIME = re.compile(r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d)(?![\d:])")
_PADDED = re.compile(r"(?<![\d.])0(?=[1-9][月日時分秒])")
_PHONE_NUMBER = re.compile(r"(?<![\d-])0\d{1,3}-\d{2,4}-\d{3,4}(?![\d-])")
_FRACTION = re.compile(r"(?<![\d/.])([1-9]\d*)/([1-9]\d*)(?![\d/.])")
_RANGE = re.compile(r"(?<=[\d%])[-~](?=\d)")
_MONEY = re.compile(rf"([¥$€£])({FIGURE}[万億兆]?)")
_MINUS = re.compile(r"-(?=[\d.])")
_FIGURE = re.compile(FIGURE)
# Kanji used as place-value digits: 二〇一八年, 三〇人.
_POSITIONAL = re.compile(
    f"(?<![{_NUMERAL}〇点])(?:[{DIGITS[1:]}]+〇[〇{DIGITS[1:]}]*(?=[年月日人円個歳回])"
    f"|[一二][{DIGITS[1:]}]{{3}}(?=年))"
)
_SILENT_ONE = re.compile(f"一(?=千)(?<![{DIGITS}]一)")
_COUNTER_KA = re.compile(f"(?<=[{_NUMERAL}数何])[ヶヵケカ箇](?=[月所国年])")
_HALF_PAST = re.compile(f"(?<=[{_NUMERAL}]時)三十分(?![{_NUMERAL}間])")


def normalize_japanese(text: str, keep_hesitations: bool, by_reading: bool) -> str:
    text = scan(text, BASIC, "word")
    if not keep_hesitations:
        text = ignoring_spaces(partial(without_hesitations, _HESITATION), text)
    text = ignoring_spaces(_spell_numbers, text)
    return readings(text) if by_reading else text


def _spell_numbers(text: str) -> str:
    text = _POSITIONAL.sub(lambda kanji: kanji[0].translate(_TO_FIGURES), text)
    if _DIGIT.search(text):
        text = _spell_figures(text)
    text = text.replace("〇", "零").replace("ゼロ", "零").replace("%", "パーセント")
    return _HALF_PAST.sub("半", _COUNTER_KA.sub("か", _SILENT_ONE.sub("", text)))


def _spell_figures(text: str) -> str:
    text = _PHONE_NUMBER.sub(lambda found: one_by_one(found[0].replace("-", "")), text)
    text = _DATE.sub(r"\1年\3月\4日", text)
    text = _TIME.sub(lambda time: f"{int(time[1])}時{time[2]}分".removesuffix("00分"), text)
    text = _RANGE.sub("から", _FRACTION.sub(r"\2分の\1", _PADDED.sub("", text)))
    text = _MINUS.sub("マイナス", _MONEY.sub(lambda money: money[2] + _CURRENCIES[money[1]], text))
    return _FIGURE.sub(lambda figure: JAPANESE.figure(figure[0]), text)
