"""Whole Chinese names, which a segmenter gives only in pieces."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import lru_cache

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁"
    "任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔"
)
_PERSON = re.compile(f"[{_SURNAMES}]..?")
# Jieba's tags for places and organisations. It gives the tags for people to many plain words too.
_PLACE_TAGS = ("ns", "nt")
_PERSON_TAGS = ("nr", "nz")
_FOREIGN_NAME = "nrt"
# Its tags for prepositions, conjunctions, adverbs, verbs, particles, pronouns, numbers and so on.
_JOINING_TAGS = tuple("pcdvurmqfyt")
# These often follow a name, and hardly ever end one.
_ADVERBS = "很虽仍却也还就都又已"
_KINDS_OF_PLACE = tuple("省市县区镇乡村")
_LONGEST_JOINED_NAME = 5


def chinese_words(text: str) -> Iterator[tuple[str, bool]]:
    """A text's words, each with whether it is a name. Together they spell the text."""
    import rjieba

    name = ""
    for word, kind in (part for tagged in rjieba.tag(text) for part in _parts(*tagged)):
        # A lone character that joins nothing belongs to the name before it: 许玮 and 甯.
        goes_on = kind == "lone" or (kind == "guessed" and len(name) == len(word) == 2)
        if name and goes_on and len(name + word) <= _LONGEST_JOINED_NAME and not _is_full(name):
            name += word
            continue
        if name:
            yield name, True
        name = word if kind in ("name", "guessed") else ""
        if not name:
            yield word, False
    if name:
        yield name, True


def completed(name: str, references: str) -> str:
    """A piece of a Chinese name, with the characters that always stand beside it: 沃兹尼亚奇."""
    if len(name) > 2 or is_like_a_person(name):
        return name
    places = [found.start() for found in re.finditer(name, references)]
    start, stop = 0, len(name)

    def is_fixed(offset: int) -> bool:
        char, *others = {references[at + offset : at + offset + 1] for at in places}
        return not others and "\u3400" <= char <= "\u9fff" and not _is_joining(char)

    while len(places) > 1 and stop < _LONGEST_JOINED_NAME and is_fixed(stop):
        stop += 1
    while len(places) > 1 and stop == len(name) and start > -2 and is_fixed(start - 1):
        start -= 1
    return references[places[0] + start : places[0] + stop] if places else name


def has_stray_character(name: str, others: Container[str]) -> bool:
    """Whether a name is another one with a word stuck to it, as 称 is in 称朴泰桓."""
    is_chinese = len(name) > 3 and "\u3400" <= name[0] <= "\u9fff"
    return is_chinese and (
        (name[1:] in others and _is_joining(name[0]))
        or (name[:-1] in others and _is_joining(name[-1]))
    )


def is_known_name(word: str) -> bool:
    """Whether jieba's dictionary has a word as a person or a place."""
    import rjieba

    return _parts(word, rjieba.tag(word)[0][1]) == [(word, "name")]


def is_like_a_person(word: str) -> bool:
    """Whether a word has the form of a Chinese personal name."""
    return bool(_PERSON.fullmatch(word))


def _is_full(name: str) -> bool:
    """Whether nothing can be added: a person's three characters, or a place and its kind."""
    return len(name) > 2 and (is_like_a_person(name) or name.endswith(_KINDS_OF_PLACE))


def _is_joining(char: str) -> bool:
    import rjieba

    return char in _ADVERBS or rjieba.tag(char)[0][1].startswith(_JOINING_TAGS)


@lru_cache(1 << 16)
def _parts(word: str, tag: str) -> list[tuple[str, str]]:
    """A word's parts, each "plain", a known "name", a "guessed" one, or a "lone" character."""
    import rjieba

    if len(word) == 1:
        return [(word, "plain" if _is_joining(word) else "lone")]
    if len(rjieba.cut(word, False)) == 1:
        is_person = tag.startswith(_PERSON_TAGS) and (
            len(word) > 3 or tag == _FOREIGN_NAME or is_like_a_person(word)
        )
        return [(word, "name" if is_person or tag.startswith(_PLACE_TAGS) else "plain")]
    # Jieba's guesses at unknown words often take in a word beside them: 据 in 据伟嘉安捷.
    if len(word) > 2 and word[-1] in _ADVERBS:
        return [*_parts(word[:-1], tag), (word[-1], "plain")]
    first, last = _is_joining(word[0]), _is_joining(word[-1])
    if len(word) > 3 and _is_full(word[:3]) and not word.endswith(_KINDS_OF_PLACE):
        return [(word[:3], "guessed"), (word[3:], "plain")]
    if len(word) > 3 and (first or is_like_a_person(word[1:])):
        return [(word[0], "plain"), (word[1:], "guessed")]
    is_name = tag.startswith(_PERSON_TAGS + _PLACE_TAGS) or not (first or last)
    return [(word, "guessed" if is_name else "plain")]
