"""The profile `yue`: that of `zh`, with Cantonese spellings, numerals and sounds."""

import re
from collections.abc import Iterator
from functools import partial

from misheard.text import pronunciation
from misheard.text.languages.chinese.profile import (
    MANDARIN,
    chinese_readings,
    hesitation_pattern,
    may_change,
    normalize_chinese,
)
from misheard.text.languages.chinese.script import simplify
from misheard.text.languages.han_numbers import han_bonds, one_by_one

# Ways to write one word with one sound, after the variants listed by words.hk (粵典). Particles
# that differ in tone, such as 啦 and 喇, or 咁 and 噉, are not here. 嗰 and 喎 are given back
# because few fonts have their simplified forms.
_VARIANTS = str.maketrans("俾呀噶嘎搵𠮶㖞尐", "畀啊㗎㗎揾嗰喎啲")
_VARIANTS_IN_WORDS = re.compile("地(?<=[我你佢]地)|钟(?=意)|依(?=家)")
_USUAL = {"地": "哋", "钟": "中", "依": "而"}
_RESPELLED = "".join([*map(chr, _VARIANTS), *_USUAL, "诶"])
# 二十三 is also said 廿三, and 三十五 is said 卅五.
_SHORT_TENS = {"二": "廿", "三": "卅"}


def _respell(text: str) -> str:
    text = simplify(text).translate(_VARIANTS)
    return _VARIANTS_IN_WORDS.sub(lambda found: _USUAL[found[0]], text)


_STEPS = partial(
    normalize_chinese, respell=_respell, hesitation=hesitation_pattern("嗯诶", not_before="哼")
)


def _readings(written: str, other: str) -> Iterator[tuple[str, str]]:
    yield from chinese_readings(_STEPS, written, other)
    for digits in re.findall("[23][0-9]", written):
        tens, units = one_by_one(digits[0]), one_by_one(digits[1].strip("0"))
        yield f"{tens}十{units}", _SHORT_TENS[tens] + units
    if "$" in written:
        yield from (("美元", name) for name in ("蚊", "元"))


CANTONESE = MANDARIN._replace(
    code="yue",
    name="Cantonese",
    version="2",
    # In Cantonese, 呃 is also the verb "to cheat".
    hesitations=frozenset("嗯诶"),
    negations=frozenset("唔冇未咪不无非勿"),
    pronounce=pronunciation.jyutping,
    likeness=pronunciation.cantonese_likeness,
    steps=_STEPS,
    bonds=partial(han_bonds, partial(may_change, also=_RESPELLED)),
    options=(),
    written_readings=_readings,
    lexicon=f"{__package__}.lexicon:CantoneseLexicon",
)
