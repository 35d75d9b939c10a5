"""Figures, spelled as a Mandarin speaker would read them where they stand."""

from __future__ import annotations

import re

from misheard.text.numerals import FIGURE, Numerals, one_by_one

CHINESE = Numerals(("", "万", "亿", "万亿"), says_one_and_zero=True)

_CURRENCIES = {"¥": "元", "$": "美元", "€": "欧元", "£": "英镑"}
_SHARES = {"%": "百分之", "‰": "千分之"}
_UNITS = {
    "°c": "摄氏度",
    "°f": "华氏度",
    "°": "度",
    "km": "公里",
    "kg": "公斤",
    "cm": "厘米",
    "mm": "毫米",
    "mg": "毫克",
    "ml": "毫升",
}
_DATE = re.compile(r"(?<![\d.])([12]\d{3})([-/.])(0?[1-9]|1[0-2])\2([0-2]?\d|3[01])(?![\d.])日?")
_PADDED_DAY = re.compile(r"(?<![\d.:])0(?=[1-9][月日])|(?<=月)0(?=[1-9]号)")
_TIME = re.compile(
    r"(?<![\d:])(?<!比分)(?<!比分是)([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d))?(?![\d:])分?"
)
_FRACTION = re.compile(r"(?<![\d/.])([1-9]\d*)/([1-9]\d*)(?![\d/.])")
_PHONE_NUMBER = re.compile(r"(?<![\d-])(?:0\d{2,3}-\d{7,8}|\d{3}[- ]\d{3,4}[- ]\d{4})(?![\d-])")
_RANGE = re.compile(r"(?<=[\d%‰])[-~](?=[¥$€£]?\d)|(?<=\d[万亿年月日号点])[-~](?=\d)")
_RATIO = re.compile(r"(?<=\d):(?=\d)")
_UNIT = re.compile(rf"(?<=\d) ?({'|'.join(_UNITS)})(?![a-z])")
_SHARE = re.compile(rf"({FIGURE}(?:到{FIGURE})?) ?([%‰])")
_MONEY = re.compile(rf"([¥$€£])(-?{FIGURE}(?:到{FIGURE})?[百千万亿]*)(?:[美欧]?元|英镑)?")
_SIGN = re.compile(r"[-+](?=[\d.]|[百千]分之)")
_FIGURE = re.compile(FIGURE)

_BEFORE_A_CODE = re.compile(
    "(?:号码|电话|手机|热线|分机|[编尾工学账帐卡单房间牌机证型]号|[验证密代编]码|邮编|拨打|致电|拨"
    "|航班|车次|房间)[是为]?$|[a-z] $"
)
_AFTER_A_CODE = re.compile("房间|室|号房|次列车|航班|热线|报警|急救")
_MEASURED = re.compile(
    "[个元块人多万亿米吨年次件台名位份张条辆家户倍岁天]|[美欧日港]元|公[里斤]|平方"
)
_AFTER_A_SHORT_YEAR = re.compile(r"年(?:\d{1,2}月|的时候|出?生|[初底末]|毕业)")
_AFTER_A_DURATION = re.compile("年(?:代|[的之以]?(?:历史|[来前后间内]))")
# Where 2 says which one, not how many.
_AFTER_AN_ORDINAL_TWO = re.compile("[月日号楼期路班等手环]|年级|季度|分之|$|[^\u4e00-\u9fff]")


def spell_figures(text: str) -> str:
    text = _DATE.sub(lambda date: f"{date[1]}年{int(date[3])}月{int(date[4])}日", text)
    text = _TIME.sub(_time, _PADDED_DAY.sub("", text))
    text = _PHONE_NUMBER.sub(lambda found: one_by_one(re.sub("[- ]", "", found[0])), text)
    text = _RATIO.sub("比", _RANGE.sub("到", _FRACTION.sub(r"\2分之\1", text)))
    text = _UNIT.sub(lambda unit: _UNITS[unit[1]], text)
    text = _SHARE.sub(lambda share: _SHARES[share[2]] + share[1], text)
    text = _MONEY.sub(lambda money: money[2] + _CURRENCIES[money[1]], text)
    text = _SIGN.sub(_sign, text)
    return _FIGURE.sub(_spell, text)


def _time(time: re.Match[str]) -> str:
    minutes = "" if time[2] == "00" and not time[3] else f"{time[2]}分"
    return f"{int(time[1])}点{minutes}" + (f"{time[3]}秒" if time[3] else "")


def _sign(sign: re.Match[str]) -> str:
    if sign[0] == "-":
        return "负"
    return "加" if sign.string[: sign.start()][-1:].isdigit() else "正"


def _spell(found: re.Match[str]) -> str:
    figure = found[0]
    before = found.string[max(0, found.start() - 8) : found.start()]
    after = found.string[found.end() : found.end() + 8]
    if figure.isdigit() and (_is_year(figure, after) or _is_code(figure, before, after)):
        return one_by_one(figure)
    if figure == "2" and not _AFTER_AN_ORDINAL_TWO.match(after):
        return "二" if before.endswith(("第", "周", "星期", "初", "之", "比")) else "两"
    return CHINESE.figure(figure)


def _is_year(digits: str, after: str) -> bool:
    if len(digits) == 4:
        if re.match(r"到\d{4}年", after):
            after = "年"
        lasting = digits.endswith("00") and _AFTER_A_DURATION.match(after)
        in_range = "1000" < digits < "2200" and digits != "2000"
        return in_range and after.startswith(("年", "届", "财年", "赛季")) and not lasting
    if len(digits) != 2:
        return False
    if digits.endswith("0") and digits >= "50" and after.startswith("后"):
        return True
    late = digits > "60" and after.startswith("年") and not _AFTER_A_DURATION.match(after)
    return (late and not digits.endswith("0")) or bool(_AFTER_A_SHORT_YEAR.match(after))


def _is_code(digits: str, before: str, after: str) -> bool:
    if len(digits) < 3:
        return False
    if _AFTER_A_CODE.match(after) or re.search("[a-z]$", before):
        return True
    if _MEASURED.match(after):
        return False
    return bool(_BEFORE_A_CODE.search(before)) or (
        len(digits) == 11 and digits[0] == "1" and digits[1] > "2" and not digits.endswith("0000")
    )
