"""One form for each word or spelled-out number that has several: 帐户 and 账户, 两百 and 二百.

Every rule for numbers needs numerals around it, so words such as 一起, 十分 and 万一 stay whole.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from misheard.lazy import lazy_pattern
from misheard.text.languages.han_numbers import DIGITS

_NONZERO = f"{DIGITS[1:]}两"
_NUMERAL = f"{DIGITS}两十百千万亿"
_NUMBER = f"[{_NUMERAL}]+(?:点[{DIGITS}]+)?"
_HOUR = f"(?:(?<=[{_NUMERAL}]点)(?<![百千万亿]点))"
_ENDS = "(?![\u4e00-\u9fff])"
# Before these, 二 can only say how many. 二层 and 二级 say which one, and so differ from 两层.
_MEASURE = "[个只位名天块元角毛米斤吨克升度点秒倍岁件条张台辆种项万亿]|人(?![转台世])|公[里斤]"
_PLACE_BELOW = {"百": "十", "千": "百", "万": "千"}

_Rule = tuple[str, str, str | Callable[[re.Match[str]], str]]
# In order. Each is tried only on texts that hold its first field, which keeps the usual text quick.
_RULES: list[_Rule] = [
    # 二〇一九, 二○一九, 幺幺零
    ("〇", "〇", "零"),
    ("○", f"(?<=[{DIGITS}])○+|○+(?=[{DIGITS}])", lambda zeros: "零" * len(zeros[0])),
    ("幺", f"(?<=[{DIGITS}])幺+|幺+(?=[{DIGITS}])|幺幺+", lambda ones: "一" * len(ones[0])),
    ("幺", f"(?<=[{DIGITS}幺]点)幺|幺(?=点[{DIGITS}幺])", "一"),
    # 一十五 → 十五, 一百十五 → 一百一十五, 十万零四千 → 十万四千
    ("一十", f"(?<![{_NUMERAL}点])一十(?=[{DIGITS}个万亿]|{_ENDS})", "十"),
    ("十", f"(?<=[百千万零])十(?=[{DIGITS[1:]}])", "一十"),
    ("千", f"(?<=[万亿])零(?=[{_NONZERO}]千)", ""),
    # 一点五万 → 一万五千
    ("万", f"(?<=[{_NONZERO}十])点([{_NONZERO}])万(?!亿)", r"万\1千"),
    # 二百 → 两百, 二个 → 两个, 一百零两万 → 一百零二万
    ("二", "二(?=[百千])(?<![一第]二)", "两"),
    ("二", f"(?<![{_NUMERAL}第周期初之点比高小老])二(?={_MEASURE})", "两"),
    ("两", "(?<=[百千零])两(?=[万亿])", "二"),
    # 二零零零年 → 两千年, 两千零八年 → 二零零八年, 五月一号 → 五月一日
    ("零零零年", f"(?<![{_NUMERAL}])二零零零年", "两千年"),
    ("两千零", f"(?<![{_NUMERAL}])两千零([{_NONZERO}])年", r"二零零\1年"),
    ("号", f"(月[一二三十]{{0,2}}[{DIGITS}十])号", r"\1日"),
    # 百分之百 → 百分之一百, 百分之负五 → 负百分之五, 负五度 → 零下五度, 三至五 → 三到五
    ("分之百", f"百分之百(?![{_NUMERAL}])", "百分之一百"),
    ("分之负", "([百千]分之)负", r"负\1"),
    ("负", f"负(?={_NUMBER}(?:摄氏)?度)", "零下"),
    ("至", f"(?<=[{_NUMERAL}])至(?=[{_NUMERAL}])", "到"),
    # 十点二十 → 十点二十分, 十点三十分 → 十点半
    ("点", f"{_HOUR}([二三四五]?十[{DIGITS}]?)(?![{_NUMERAL}分几多个])", r"\1分"),
    ("点三十分", f"{_HOUR}三十分(?![{_NUMERAL}钟])", "半"),
    # 三块五 → 三点五元, 三块钱 → 三元
    (
        "块",
        f"(?<=[{_NUMERAL}])块([{_NONZERO}])(?:[毛角](?!不)([{_NONZERO}])?分?钱?|钱|{_ENDS})",
        lambda price: f"点{price[1]}{price[2] or ''}元".replace("两", "二"),
    ),
    ("块钱", f"(?<=[{_NUMERAL}])块钱", "元"),
]
_COMPILED = [(needed, lazy_pattern(pattern), result) for needed, pattern, result in _RULES]
# Each rule needs one of these characters.
_IN_NUMBERS = "〇○幺十百千万二两号负至点块"
_VARIANT_CHARACTER = re.compile(f"[{_IN_NUMBERS}]")
# 三万五 leaves its last place unsaid. Before most words, the digit could start something new.
_CLIPPED = re.compile(
    f"([百千万])(?<=[{_NONZERO}十].)([{DIGITS[1:]}])(?=[块元多左的了吧啊呢]|{_ENDS})"
)


# Words with one sound, one meaning and two spellings, mostly from 第一批异形词整理表. Each row has
# a character, the usual one in its place, and where it is only a variant.
_IN_WORDS = {
    "帐": ("账", "帐(?=[户号单目本簿款面务])|帐(?<=[转结记算付欠对查入到报销赊买认还进]帐)"),
    "它": ("他", "它(?<=其它)"),
    "份": ("分", "份(?<=[部成过充水养本]份)(?!额)|份(?=量)"),
    "分": ("份", "分(?<=身分)(?=证)"),
    "惟": ("唯", "惟(?=[一独恐])"),
    "像": ("象", "像(?<=想像)"),
    "象": ("像", "象(?<=[图录摄影好]象)(?![征棋])"),
    "座": ("坐", "座(?=[标落])"),
}
_VARIANT_IN_A_WORD = lazy_pattern("|".join(pattern for _, pattern in _IN_WORDS.values()))
VARIANT_CHARACTERS = _IN_NUMBERS + "".join(_IN_WORDS)


def settle_words(text: str) -> str:
    """A simplified text with the usual spelling of each word that has two."""
    return _VARIANT_IN_A_WORD.sub(lambda found: _IN_WORDS[found[0]][0], text)


def settle_variants(text: str) -> str:
    """The text with one form for each spelled-out number that has several."""
    if not _VARIANT_CHARACTER.search(text):
        return text
    text = _CLIPPED.sub(lambda found: found[0] + _PLACE_BELOW[found[1]], text)
    for needed, pattern, result in _COMPILED:
        if needed in text:
            text = pattern.sub(result, text)
    return text
