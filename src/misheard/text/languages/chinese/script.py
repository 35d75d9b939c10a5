"""Turn traditional characters into simplified ones."""

import re
from collections.abc import Callable
from functools import cache

# What OpenCC's t2s leaves. 著 is also a simplified character, in the words read zhù.
_LEFT_TRADITIONAL = re.compile(
    "[妳牠祂馀聼砲甚著](?:(?<![甚著])|(?<=甚)(?=么)|(?<=[随味带看跟接拿朝沿向对有]著)|(?<=配合著)"
    "|(?<=著)(?<![显名原土卓编论专巨拙昭译合遗所知]著)(?![名作称述书有者录]))"
)
_SIMPLIFIED = dict(zip("妳牠祂馀聼砲甚著", "你它他余听炮什着", strict=True))
# OpenCC changes these only in certain words.
_CHANGED_IN_WORDS = "沈坏藉哩覆衹瞭甦"


def simplify(text: str) -> str:
    """The text in simplified characters. No word is exchanged for another region's."""
    # A call of OpenCC takes longer than looking up each character of a phrase.
    return _simplified(text) if any(map(may_be_simplified, text)) else text


@cache
def may_be_simplified(char: str) -> bool:
    """Whether `simplify` changes this character in any word."""
    return char in _SIMPLIFIED or char in _CHANGED_IN_WORDS or _simplified(char) != char


def _simplified(text: str) -> str:
    return _LEFT_TRADITIONAL.sub(lambda found: _SIMPLIFIED[found[0]], _to_simplified()(text))


def libraries() -> list[str]:
    """The release of OpenCC, whose tables change from one to the next."""
    import opencc

    return [f"opencc{opencc.__version__}"]


@cache
def _to_simplified() -> Callable[[str], str]:
    import opencc

    converter = opencc.OpenCC("t2s")

    def convert(text: str) -> str:
        try:
            return str(converter.convert(text))
        except UnicodeEncodeError:
            # Half a surrogate pair, as broken JSON can hold, is not UTF-8.
            return re.sub("[^\ud800-\udfff]+", lambda run: converter.convert(run[0]), text)

    return convert
