"""The profile `zh`, whose steps `yue` shares."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from misheard.lazy import lazy_pattern
from misheard.text import pronunciation
from misheard.text.basic import BASIC
from misheard.text.characters import HAN_OR_KANA
from misheard.text.languages.chinese import terms
from misheard.text.languages.chinese.english_spans import (
    english_span_readings,
    normalize_english_spans,
    spell_outside_english,
)
from misheard.text.languages.chinese.figures import (
    NUMERALS,
    figure_readings,
    sign_readings,
    spell_marks,
)
from misheard.text.languages.chinese.script import libraries, may_be_simplified, simplify
from misheard.text.languages.chinese.variants import (
    VARIANT_CHARACTERS,
    settle_variants,
    settle_words,
)
from misheard.text.languages.english.negations import NEGATIONS
from misheard.text.languages.glosses import Glosses
from misheard.text.languages.han_numbers import han_bonds, is_number, numerals_at
from misheard.text.languages.hesitations import LONGEST_RUN
from misheard.text.languages.language import Language
from misheard.text.scanning import scan
from misheard.text.spacing import ignoring_spaces, without_hesitations

# Subtitles put these in round brackets. In other brackets, `basic` has dropped them.
_MARKER = re.compile("[(（](?:笑|大笑|笑声|笑聲|掌声|掌聲|鼓掌|音乐|音樂|咳嗽|叹气|嘆氣)[)）]")
_GLOSSES = Glosses(HAN_OR_KANA)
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
    text = scan(spell_marks(_MARKER.sub(" ", text)), BASIC, "word")
    text = normalize_english_spans(text, keep_hesitations)

    def rewrite(text: str) -> str:
        text = settle_words(respell(text))
        if not keep_hesitations:
            text = without_hesitations(hesitation, text)
        return _ERHUA.sub("", text) if remove_erhua else text

    return ignoring_spaces(_spell_numbers, ignoring_spaces(rewrite, text))


def _spell_numbers(text: str) -> str:
    return settle_variants(spell_outside_english(text))


def chinese_readings(
    steps: Callable[..., str], written: str, other: str
) -> Iterator[tuple[str, str]]:
    """The readings of a text's figures, signs, English and glosses, for a profile's `steps`."""
    normalize = partial(steps, keep_hesitations=False)
    yield from figure_readings(written, other)
    yield from sign_readings(normalize, written, other)
    yield from english_span_readings(written, other)
    yield from _GLOSSES.readings(normalize, written, other)


def may_change(char: str, also: str = "") -> bool:
    """Whether a rule can start from this Han character."""
    return char in f"呃嗯儿{VARIANT_CHARACTERS}{also}" or may_be_simplified(char)


MANDARIN = Language(
    "zh",
    "Chinese",
    version="3",
    hesitations=frozenset("呃嗯"),
    negations=frozenset("不没无非未别否勿莫"),
    # Only the English inside has any spacing.
    ignore_spacing=True,
    kept_whole=NEGATIONS,
    is_number=is_number,
    pronounce=pronunciation.pinyin,
    likeness=pronunciation.mandarin_likeness,
    bonds=partial(han_bonds, may_change),
    steps=normalize_chinese,
    options=("remove_erhua",),
    written_readings=partial(chinese_readings, normalize_chinese),
    lexicon=f"{__package__}.lexicon:MandarinLexicon",
    dictated={".": "点", "@": "at|艾特", "_": "下划线", "-": "杠|横杠", "/": "斜杠"},
    regroupings=[NUMERALS.regroupings],
    libraries=libraries,
    affirmations=terms.AFFIRMATIONS,
    refusals=terms.REFUSALS,
    opposites=terms.OPPOSITES,
    number_at=numerals_at,
    number_terms=terms.chinese_terms,
)
