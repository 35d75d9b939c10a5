"""The profile `zh`, whose steps `yue` shares."""

import re
from collections.abc import Callable
from functools import partial

from misheard.lazy import lazy_pattern
from misheard.text import pronunciation
from misheard.text.basic import BASIC
from misheard.text.languages.chinese.english_spans import (
    normalize_english_spans,
    spell_outside_english,
)
from misheard.text.languages.chinese.figures import figure_readings
from misheard.text.languages.chinese.script import may_be_simplified, simplify
from misheard.text.languages.chinese.variants import VARIANT_CHARACTERS, settle_variants
from misheard.text.languages.han_numbers import han_bonds, is_number
from misheard.text.languages.hesitations import LONGEST_RUN
from misheard.text.languages.language import Language
from misheard.text.scanning import scan
from misheard.text.spacing import ignoring_spaces, without_hesitations

# Subtitles put these in round brackets. In other brackets, `basic` has dropped them.
_MARKER = re.compile("[(（](?:笑|大笑|笑声|笑聲|掌声|掌聲|鼓掌|音乐|音樂|咳嗽|叹气|嘆氣)[)）]")
_ERHUA = lazy_pattern(
    "儿(?<=[\u4e00-\u9fff]儿)(?<![女婴幼孤健宠胎患少男妻孙育托弃侄血生产乳聋我吾犬小养运]儿)"
    "(?![子童女科歌媳时孙戏化郎庄])"
)


def hesitation_pattern(characters: str, not_before: str) -> re.Pattern[str]:
    """Finds runs of these characters, unless they are a loop or begin a word."""
    sound = f"[{characters}]"
    return re.compile(
        f"{sound}(?<!{sound}.){sound}{{0,{LONGEST_RUN - 1}}}(?![{characters}{not_before}])"
    )


_HESITATION = hesitation_pattern("呃嗯", not_before="逆哼")


def normalize_chinese(
    text: str,
    keep_hesitations: bool,
    remove_erhua: bool = False,
    *,
    respell: Callable[[str], str] = simplify,
    hesitation: re.Pattern[str] = _HESITATION,
) -> str:
    """The text in simplified characters, with its figures spelled out."""
    text = normalize_english_spans(scan(_MARKER.sub(" ", text), BASIC, "word"), keep_hesitations)

    def rewrite(text: str) -> str:
        text = respell(text)
        if not keep_hesitations:
            text = without_hesitations(hesitation, text)
        return _ERHUA.sub("", text) if remove_erhua else text

    return ignoring_spaces(_spell_numbers, ignoring_spaces(rewrite, text))


def _spell_numbers(text: str) -> str:
    return settle_variants(spell_outside_english(text))


def may_change(char: str, also: str = "") -> bool:
    """Whether a rule can start from this Han character."""
    return char in f"呃嗯儿{VARIANT_CHARACTERS}{also}" or may_be_simplified(char)


MANDARIN = Language(
    "zh",
    "Chinese",
    version="3",
    hesitations=frozenset("呃嗯"),
    negations=frozenset("不没无非未别否勿莫"),
    is_number=is_number,
    pronounce=pronunciation.pinyin,
    likeness=pronunciation.mandarin_likeness,
    bonds=partial(han_bonds, may_change),
    steps=normalize_chinese,
    options=("remove_erhua",),
    written_readings=figure_readings,
    lexicon=f"{__package__}.lexicon:MandarinLexicon",
    dictated={".": "点", "@": "at|艾特", "_": "下划线", "-": "杠|横杠", "/": "斜杠"},
)
