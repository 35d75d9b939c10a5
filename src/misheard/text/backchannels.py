"""Backchannels and interjections: sounds that show attention or feeling, such as "mhm"."""

import re
from functools import cache

# "Yes" and "no" are answers, and are not here.
_BACKCHANNELS = {
    "en": "oh ah aw aha ha haha eh huh uhhuh uhoh mhm mhmm mhum oops wow whoa ugh ow hey yeah "
    "yea yep yup okay kay alright righty mh",
    "de": "oh ah aha ach achso mhm oha okay ok tja",
    "es": "oh ah ajá aja ujú uy ay okay ok okey",
    "fr": "oh ah ouais mhm ok okay hein",
    "it": "oh ah mhm ok okay",
    "pt": "oh ah aham uhum ok okay",
    "ru": "ага угу ой ох ах окей",
    "vi": "à ờ ừ ồ ạ dạ ok okay",
    "zh": "哦 噢 喔 啊 哎 唉 诶 欸 哇 哈 呀 嘿 哎呀 哎哟",
    "yue": "哦 噢 哎 唉 哇 哎呀",
    "ja": "うん ええ へえ ああ おお ほう",
    "ko": "아 오 응 와",
}
_DRAWN_OUT = re.compile(r"(.)(?=\1)")


@cache
def _sounds(language: str | None) -> frozenset[str]:
    return frozenset(_DRAWN_OUT.sub("", _BACKCHANNELS.get(language or "", "")).split())


def is_backchannel(word: str, language: str | None) -> bool:
    """Whether a word in lower case is one, however long it is drawn out: "oh", "ohh", "ooh"."""
    return _DRAWN_OUT.sub("", word) in _sounds(language)
