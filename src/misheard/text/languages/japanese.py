"""The `ja` profile: numbers in kanji, and everything as its reading if asked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from misheard.text.basic import BASIC
from misheard.text.bonds import WHOLE_TEXT, Bonds
from misheard.text.characters import HAN_OR_KANA
from misheard.text.corpus_marks import CORPUS_MARKS
from misheard.text.languages.glosses import Glosses
from misheard.text.languages.han_notation import Notation, SignWords
from misheard.text.languages.han_numbers import (
    DIGITS,
    FIGURE,
    HAS_DIGIT,
    Numerals,
    han_bonds,
    is_number,
    keep_apart,
    myriads_in,
    numerals_at,
    one_by_one,
)
from misheard.text.languages.hesitations import LONGEST_RUN
from misheard.text.languages.language import Language
from misheard.text.languages.number_terms import listed, measures
from misheard.text.scanning import scan
from misheard.text.segmentation.sudachi import readings
from misheard.text.spacing import ignoring_spaces, without_hesitations

_NUMERALS = Numerals(myriads_in("ja"), says_one_and_zero=False)
_SIGN_WORDS = SignWords(
    hour="時",
    parts_of="分の",
    to="から",
    against="対",
    over="の|対| ",
    per="毎",
    rates="毎{unit}{amount}|{unit}速{amount}|{amount}パー{unit}"
    "|1{unit}あたり{amount}|1{unit}{amount}",
    counted="時|時間|h 日|d 週 月 年 人 回 個 本 枚 件 台 泊 歳",
)
_ROLES = {
    "unit": "パーセント 日間 週間 か月 年間 歳 倍",
    "counter": "人 回 個 本 枚 件 台 泊 つ 錠 階 番",
    "sign": "マイナス 第",
    "link": "から 対 分の",
    "after_year": "年",
    "after_month": "月",
    "after_day": "日",
    "clock": "時",
    "part_of_day": "午前 午後",
    "part_of_hour": "半",
    "no_number": "万一 十分",
}
_NOTATION = Notation("ja", _SIGN_WORDS)
_GLOSSES = Glosses(HAN_OR_KANA)
_CSJ = CORPUS_MARKS["CSJ"]
_NUMERAL = f"{DIGITS}十百千万億兆"
_TO_FIGURES = str.maketrans(f"〇{DIGITS}", "00123456789")

_SOUND = "えー+っ?と|あのー+|そのー+"
_HESITATION = re.compile(_SOUND)
_LOOP = re.compile(f"(?:{_SOUND}){{{LONGEST_RUN + 1}}}")
_FIRST_OF_A_RULE = frozenset(f"{_NUMERAL}〇ゼーヶヵケカ箇")
_ANY_FIGURE = re.compile("[0-9]")
_PADDED = re.compile(r"(?<![\d.])0(?=[1-9][時分秒])|(?<=時)00分(?!\d)")
_MINUS = re.compile(r"-(?=[\d.])")
_FIGURE = re.compile(FIGURE)
# Kanji used as place-value digits: 二〇一八年, 三〇人.
_POSITIONAL = re.compile(
    f"(?<![{_NUMERAL}〇点])(?:[{DIGITS[1:]}]+〇[〇{DIGITS[1:]}]*(?=[年月日人円個歳回ァ-ヶ])"
    f"|[一二][{DIGITS[1:]}]{{3}}(?=年))"
)
_SILENT_ONE = re.compile(f"一(?=千)(?<![{DIGITS}唯同統第]一)")
_COUNTER_KA = re.compile(f"(?<=[{_NUMERAL}数何])[ヶヵケカ箇](?=[月所国年])")
_HALF_PAST = re.compile(f"(?<=[{_NUMERAL}]時)三十分(?![{_NUMERAL}間])")


def normalize_japanese(text: str, keep_hesitations: bool, by_reading: bool = False) -> str:
    text = scan(_NOTATION.spell_marks(_CSJ.as_said(text)), BASIC, "word")
    if not (keep_hesitations or _LOOP.search(text.replace(" ", ""))):
        text = ignoring_spaces(partial(without_hesitations, _HESITATION), text)
    text = ignoring_spaces(_spell_numbers, text)
    return readings(text) if by_reading else text


def _spell_numbers(text: str) -> str:
    text = _POSITIONAL.sub(lambda kanji: kanji[0].translate(_TO_FIGURES), text)
    if _ANY_FIGURE.search(text):
        text = _spell_figures(text)
    text = text.replace("〇", "零").replace("ゼロ", "零").replace("%", "パーセント")
    return _HALF_PAST.sub("半", _COUNTER_KA.sub("か", _SILENT_ONE.sub("", text)))


def _spell_figures(text: str) -> str:
    text = _MINUS.sub("マイナス", _PADDED.sub("", _NOTATION.spell(text)))
    return keep_apart(_FIGURE.sub(lambda figure: _NUMERALS.figure(figure[0]), text))


def _readings(written: str, other: str) -> Iterator[tuple[str, str]]:
    """The other ways to say a text's glosses, figures and units, such as キロ for km."""
    normalize = partial(normalize_japanese, keep_hesitations=False)
    yield from _GLOSSES.readings(normalize, written, other)
    if HAS_DIGIT.search(written):
        yield from _NOTATION.readings(normalize, written, other)
        text = BASIC.prepare(written, keep_case=True)
        yield from _NOTATION.other_names(text)
        yield from _NUMERALS.scaled(text)
        for digits in re.findall(r"(?<![0-9.,])[0-9]{3,}(?![.,]?[0-9])", text):
            yield _NUMERALS.figure(digits), one_by_one(digits)


def _bonds(word: str) -> Bonds:
    bonds = han_bonds(_FIRST_OF_A_RULE.__contains__, word)
    # One of CSJ's tags may hold any number of words.
    return bonds._replace(reach=WHOLE_TEXT) if "(" in word else bonds


JAPANESE = Language(
    "ja",
    "Japanese",
    version="3",
    hesitations=("えーと", "えーっと", "あのー", "そのー"),
    negations=("ない", "なかっ", "ません", "不", "無", "非", "未"),
    is_number=is_number,
    bonds=_bonds,
    steps=normalize_japanese,
    options=("by_reading",),
    written_readings=_readings,
    lexicon=f"{__package__}.lexicons:JapaneseLexicon",
    dictated={
        ".": "ドット",
        "@": "アットマーク|アット",
        "_": "アンダーバー",
        "-": "ハイフン",
        "/": "スラッシュ",
    },
    regroupings=[_NUMERALS.regroupings],
    affirmations=frozenset(["はい", "ええ"]),
    refusals=frozenset(["いいえ"]),
    opposites="左|右 前|後 上|下 高|低 増|減 陽|陰 買|売 開|閉 入|出".split(),
    number_at=numerals_at,
    number_terms=lambda: [*listed(_ROLES), *measures("ja")],
)
