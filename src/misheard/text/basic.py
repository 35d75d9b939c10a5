"""The `basic` profile: forgive case, width, punctuation and tags, and nothing that is spoken."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from misheard.text.addresses import with_addresses_translated
from misheard.text.characters import (
    DASH,
    DIGIT,
    KINDS,
    LETTER,
    POINT,
    PUNCTUATION,
    SPACE,
    SYMBOL,
    UNSPACED,
    classify,
    is_emoji,
    is_ideograph_or_syllable,
    is_invisible,
    normal_form,
)
from misheard.text.scanning import Context, Mark, Profile

# What `prepare` makes of a full-width comma: a rare comma that is never part of a number.
LIST_COMMA = "⸴"

_SPOKEN_PUNCTUATION = "%‰‱#&@§′"
_SILENT_SYMBOLS = "|¦`"
_RESPELLED = {
    **dict.fromkeys("’‘ʼ´`＇", "'"),
    **dict.fromkeys("‐‑‒–", "-"),
    "⁄": "/",
    "∕": "/",
    "∶": ":",
    "〜": "~",
    "٫": ".",
    "٬": ",",
    "٪": "%",
    "▁": " ",  # SentencePiece's mark for a space
    # Between digits, these separate the numbers of a list, not thousands.
    **dict.fromkeys("，﹐︐", LIST_COMMA),
}

_IN_NUMBER = Context([DIGIT], [DIGIT])
_IN_WORD = Context([LETTER, DIGIT], [LETTER, DIGIT])
_BEFORE_SIGN = [SPACE, UNSPACED, DIGIT, SYMBOL, PUNCTUATION]
_SIGN = [Context(_BEFORE_SIGN, [DIGIT]), Context(_BEFORE_SIGN, [POINT, SYMBOL], [DIGIT])]
# `prepare` writes the marks of an address in full width, which no other prepared text has.
_IN_ADDRESS = dict(zip("._-/:", "．＿－／：", strict=True))
_ANYWHERE = [Context(KINDS, KINDS)]
_MARKS = {
    **{wide: Mark(PUNCTUATION, "latin", _ANYWHERE, mark) for mark, wide in _IN_ADDRESS.items()},
    "'": Mark(PUNCTUATION, "latin", [_IN_WORD]),
    **dict.fromkeys("׳״", Mark(PUNCTUATION, "other", [_IN_WORD])),
    ".": Mark(POINT, "digits", [Context([DIGIT, SPACE, DASH, SYMBOL, PUNCTUATION], [DIGIT])]),
    "-": Mark(DASH, "digits", _SIGN),
    "~": Mark(PUNCTUATION, "digits", _SIGN),
    **dict.fromkeys(",:/*", Mark(PUNCTUATION, "digits", [_IN_NUMBER])),
}

# The unit "char" counts no spaces, so without a comma of its own "3、4" would be "34".
_LIST_SEPARATORS = f"、{LIST_COMMA}・;،؛"
_CHAR_MARKS = dict.fromkeys(_LIST_SEPARATORS, Mark(PUNCTUATION, "digits", [_IN_NUMBER], ","))
_SPACED_LIST = rf"(?<=\d) ?([、{LIST_COMMA}]) ?(?=\d)"
_IN_LIST = [Context([DIGIT, SPACE], [DIGIT]), Context([DIGIT, SPACE], [SPACE], [DIGIT])]

# A space between a figure and its sign is typography: "5 %", "5 €", "$ 5".
_UNIT_SIGNS = "%‰‱°"
_CURRENCIES = "$¢£¥฿₦₩₪₫€₱₴₹₺₽"
_SPACED_SIGN = (
    rf"(?<=\d)\s+(?=[{_UNIT_SIGNS}]|[{_CURRENCIES}](?!\s*[-.]?\d))"
    rf"|(?<=[{_CURRENCIES}])(?<!\d.)(?<!\d\s.)\s+(?=\d)"
)
_MAY_HAVE_SPACED_SIGN = rf"[{_UNIT_SIGNS}{_CURRENCIES}](?:(?<=\s.)(?!\d)|\s+\d)"
_NO_DIGIT = set(KINDS) - {DIGIT}
_AROUND_CURRENCY = [
    Context([SPACE], _NO_DIGIT),
    Context(_NO_DIGIT, [SPACE], [SPACE, DIGIT]),
]
_AMBIGUOUS = {
    ".": Mark(POINT, "digits", [Context([LETTER, DIGIT], [LETTER], [LETTER])]),
    # Between full-width digits, a full-width comma may separate thousands after all.
    **dict.fromkeys(f"、{LIST_COMMA}", Mark(PUNCTUATION, "other", _IN_LIST)),
    **dict.fromkeys(_UNIT_SIGNS, Mark(SYMBOL, "other", [Context([SPACE], KINDS)])),
    **dict.fromkeys(_CURRENCIES, Mark(SYMBOL, "other", _AROUND_CURRENCY)),
}

_MARKERS = (
    "噪音|噪声|噪聲|杂音|雜音|静音|靜音|音乐|音樂|笑|笑声|笑聲|掌声|掌聲|咳嗽|叹气|嘆氣|呼吸|"
    "听不清|聽不清|雑音|音楽|拍手|笑い|無音|"
    "(?i:background noise|blank audio|no speech|music playing|clears throat|throat clear)"
)
_WORD = r"[A-Za-z][A-Za-z0-9_-]*"
# Transcribers' signs for noise, and for speech that they could not make out.
_SIGNS = "[%*#$+]"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?"
_TIME = rf"(?:{_CLOCK}|\d+\.\d+s?)"
_TIMES = rf"{_TIME}(?: ?(?:-{{0,2}}>|[-,~]) ?{_TIME})?"
_SPEAKER = r"(?i:speaker|spk|说话人|发言人)[ _]?(?:\d+|[A-Za-z])"
_TIMED_NOTE = rf"(?:{_WORD}|{_MARKERS})[,:]? ?{_CLOCK}(?: ?- ?{_CLOCK})?"
# Qwen3-ASR names the language before its text.
HEADER_END = "<asr_text>"
_HEADER = rf"(?i:language [a-z]+(?:,[a-z]+)* ?{HEADER_END})"
# Switchboard's [laughter-yes] is a word said while laughing, so only its brackets are the tag.
_LAUGHED = r"(?i)\[laughter-([a-z'-]+)\]"
_TAGS = {
    "<": rf"<(?:\|[^<>|]*\||/?{_WORD}/?|{_MARKERS}|{_SIGNS})>",
    "[": rf"\[(?:/?{_WORD}/?|{_MARKERS}|{_SIGNS}|{_TIMES}|{_SPEAKER}|{_TIMED_NOTE})\]",
    "【": rf"【(?:{_MARKERS}|{_TIMES}|{_SPEAKER}|{_TIMED_NOTE})】",
}
# Angle brackets that hug a phrase are punctuation; elsewhere they are comparisons.
_BRACKETED = r"<(?<![A-Za-z0-9]<)(?![\s\d=.-])([^<>]+)(?<!\s)>"

# Stands either side of digits that came from a sign such as ½ or ①. Any that the text itself
# held has been dropped as invisible by then.
_NUMBER_EDGE = "\0"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_EXPONENT = rf"(?<=\d)(?=[⁺⁻]?[{_SUPERSCRIPTS}])"
_SMALL_NUMBER = rf"[{_SUPERSCRIPTS}]+|[{_SUBSCRIPTS}]+"
_WIDE_THOUSANDS = r"(?<=[０-９])，(?=[０-９]{3}(?![０-９]))"
_TOUCHING_NUMBERS = r"(?<=\d)[.,]?\0+[.,]?(?=\d)"
# A true minus is spoken wherever it stands, so it becomes a hyphen only where that is kept.
_MINUS_AS_SIGN = r"−(?<![A-Za-z.−-]−)(?=\.?\d)"
# It only stretches an Arabic word, but between digits it is typed for a dash.
_TATWEEL = "\u0640"
_JOINER = "\u200d"
_JUDGED_WITH_NEIGHBOURS = f"{_SUPERSCRIPTS}{_SUBSCRIPTS}⁺⁻₋−{_TATWEEL}{_JOINER}"

# Letters with a second encoding that NFKC does not know. The joiner is part of these, so they are
# replaced before invisible characters are dropped.
_JOINED_LETTERS = {
    **{f"{old}്{_JOINER}": new for old, new in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True)},  # chillus
    f"ত্{_JOINER}": "ৎ",  # Bengali khanda ta
    f"र्{_JOINER}": "ऱ्",  # Marathi eyelash ra
}
# Keystrokes that look the same as the usual ones: Malayalam's "nta", and Thai and Lao "ae".
_RETYPED = {"ൻ്": "ന്", "ൻറ": "ന്റ", "เเ": "แ", "ເເ": "ແ"}
# A Thai or Lao tone mark belongs before the vowel "am", which NFKC writes in two parts.
_TONES = "\u0e48\u0e49\u0e4a\u0e4b\u0ec8\u0ec9\u0eca\u0ecb"
_LATE_TONE = f"([\u0e4d\u0e32\u0ecd\u0eb2]{{1,2}})([{_TONES}])"
_SECOND_PARTS = frozenset(f"{_TONES}്റเເ")


class _Visible(dict[int, str]):
    """A table for `str.translate` that drops invisible characters and makes digits ASCII.

    It also sets number signs apart. Full-width digits stay, since commas are judged by them.
    """

    def __missing__(self, code: int) -> str:
        char = chr(code)
        if is_invisible(char):
            respelled = ""
        elif char.isdecimal() and not "０" <= char <= "９":
            respelled = str(int(char))
        elif _is_number_sign(char):
            respelled = f"{_NUMBER_EDGE}{char}{_NUMBER_EDGE}"
        else:
            respelled = char
        self[code] = respelled
        return respelled


def _is_number_sign(char: str) -> bool:
    """Whether it is a whole number in one character, which NFKC would spell out in digits."""
    if char.isdecimal() or char in _SUPERSCRIPTS + _SUBSCRIPTS:
        return False
    return any(map(str.isdecimal, unicodedata.normalize("NFKC", char)))


_SHORT_TEXT = 120
_visible = _Visible()
_respelling = str.maketrans(_RESPELLED)
_widening = str.maketrans(_IN_ADDRESS)
_narrowing = str.maketrans({wide: mark for mark, wide in _IN_ADDRESS.items()})


class Basic(Profile):
    marks = _MARKS
    char_marks = _CHAR_MARKS
    ambiguous = _AMBIGUOUS
    figure_suffixes = _UNIT_SIGNS
    second_parts = _SECOND_PARTS
    tag_openers = "<["

    def prepare(self, text: str, keep_case: bool = False) -> str:
        text = _fold(text, str if keep_case else _fold_case)
        may_have_sign = not text.isascii() or "$" in text or "%" in text
        if may_have_sign and re.search(_MAY_HAVE_SPACED_SIGN, text):
            text = re.sub(_SPACED_SIGN, "", text)
        if "、" in text or LIST_COMMA in text:
            text = re.sub(_SPACED_LIST, r"\1", text)
        if "[" in text:
            text = re.sub(_LAUGHED, r" \1 ", text)
        if "_" in text:
            text = re.sub(_HEADER, " ", text)
        for opener, tag in _TAGS.items():
            if opener in text:
                text = re.sub(tag, " ", text)
        if "." in text:
            text = with_addresses_translated(text, _widening)
        return re.sub(_BRACKETED, r" \1 ", text) if "<" in text else text

    def prepare_alone(self, char: str) -> str | None:
        # A test set has thousands of these, and each would otherwise go through every step.
        if is_ideograph_or_syllable(char):
            return char
        if char in _JUDGED_WITH_NEIGHBOURS or _is_number_sign(char):
            return None
        prepared = super().prepare_alone(char)
        return None if prepared is None or prepared in _TAGS else prepared

    def describe(self, char: str) -> tuple[bool, int, str]:
        kind, script = classify(char)
        if char in _SPOKEN_PUNCTUATION:
            kind = SYMBOL
        elif char in _SILENT_SYMBOLS or is_emoji(char):
            kind = PUNCTUATION
        return kind not in (SPACE, PUNCTUATION), kind, script


BASIC = Basic()


def with_plain_marks(prepared: str) -> str:
    """A prepared text whose addresses have the marks that its tokens have."""
    return prepared if prepared.isascii() else prepared.translate(_narrowing)


def _fold(text: str, fold_case: Callable[[str], str]) -> str:
    """Apply NFKC and case folding and drop invisible characters, without fusing two numbers."""
    if text.isascii():
        return fold_case(text if text.isprintable() else text.translate(_visible)).replace("`", "'")
    # No step looks across a space, so a long text's ASCII parts can take the quick way.
    if len(text) > _SHORT_TEXT and (middle := text.find(" ", len(text) // 2)) > 0:
        return _fold(text[:middle], fold_case) + _fold(text[middle:], fold_case)
    if _JOINER in text:
        for joined, letter in _JOINED_LETTERS.items():
            text = text.replace(joined, letter)
    if _TATWEEL in text:
        text = re.sub(rf"(?<=\d){_TATWEEL}+(?=\d)", "-", text).replace(_TATWEEL, "")
    text = text.translate(_visible)
    if not unicodedata.is_normalized("NFKC", text):
        text = _keep_numbers_apart(text)
    text = normal_form("NFKC", text.translate(_respelling))
    # NFKC and folding can each yield what the other, or the respelling, would change.
    text = normal_form("NFKC", fold_case(text)).translate(_respelling)
    if _NUMBER_EDGE in text:
        text = re.sub(_TOUCHING_NUMBERS, " ", text).replace(_NUMBER_EDGE, "")
    if "−" in text:
        text = re.sub(_MINUS_AS_SIGN, "-", text)
    if not _SECOND_PARTS.isdisjoint(text):
        text = re.sub(_LATE_TONE, r"\2\1", text)
        for typed, usual in _RETYPED.items():
            text = text.replace(typed, usual)
    return text


def _fold_case(text: str) -> str:
    # Unicode folds "İ" to an "i" with a second dot.
    return text.casefold().replace("i\u0307", "i")


def _keep_numbers_apart(text: str) -> str:
    if not any(map(str.isdigit, text)):
        return text
    text = re.sub(_WIDE_THOUSANDS, ",", text)
    text = re.sub(_EXPONENT, "^", text)
    return re.sub(_SMALL_NUMBER, rf"{_NUMBER_EDGE}\g<0>{_NUMBER_EDGE}", text)
