"""Chinese words, which jieba finds, and which are compared syllable by syllable."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from misheard.text import pronunciation
from misheard.text.languages.chinese import names
from misheard.text.languages.chinese.script import simplify
from misheard.text.languages.language import Language
from misheard.text.lexicon import CONTEXT, HanLexicon, Tokens
from misheard.text.sounds import NEAR, NEAR_LETTERS, compared

# The Zipf values of a character that is an everyday word by itself, and a familiar one.
_EVERYDAY = 5
_FAMILIAR = 4
# A negation in place of one of these makes the opposite word: 有效 and 无效, 买得起 and 买不起.
_AFFIRMING = frozenset("有得已合可必很能要")
# Jieba's tags for verbs, adjectives, adverbs, idioms, set phrases and numbers.
_PHRASE_TAGS = tuple("vadilm")
_HAN_RUN = re.compile("[\u3400-\u9fff]{2,}")
_CANTONESE_PARTICLE = re.compile("[嘅咗喺唔佢冇啲哋嘢嚟噉咁嗰㗎乜係喇啦呀咩]")


class _Character(NamedTuple):
    """A character's sounds: its `usual` syllable with the tone, and all `readings` without."""

    usual: str
    initial: str
    final: str
    readings: frozenset[str]


class _ChineseLexicon(HanLexicon):
    tokens_per_word = 1.5
    segmenter = "jieba"
    not_negations = (
        "非常|[南北东西中]非|非洲|[特区分类级性差个告识]别|别[人的墅]|未[来來]|无[锡线论]|否则|是否"
        "|[能与可]否|(?<!切)莫(?!要)|[沉淹埋出]没|不[过仅但管论断]"
        # A question: 是不是.
        r"|(.)[不没唔]\1(?<!不不)"
    )

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._character = cache(self._describe)
        self._of_syllables = cache(self._compare_syllables)

    def syllables(self, char: str) -> list[str]:
        """A character's readings, the usual one first."""
        raise NotImplementedError

    def likeness(self, ref: Tokens, hyp: Tokens) -> str:
        """The likeness of the least alike of the characters that stand against each other."""
        said, heard = "".join(ref), "".join(hyp)
        if len(said) == len(heard) == 1:
            return self._of_syllables(said, heard)
        if len(said) == len(heard) and all(kinds := [*map(self._of_syllables, said, heard)]):
            return max(kinds, key=lambda kind: (kind == NEAR, not kind.startswith("same")))
        return NEAR if compared(self.letters(ref), self.letters(hyp), NEAR_LETTERS) else ""

    def letters(self, tokens: Tokens) -> str:
        return "".join([self._character(char).usual[:-1] or char for char in "".join(tokens)])

    def _compare_syllables(self, ref: str, hyp: str) -> str:
        """The likeness of two characters: by their usual readings, or else by any they share."""
        ours, theirs = self._character(ref), self._character(hyp)
        if not (ours.readings and theirs.readings and self.language.likeness):
            return ""
        if kind := self.language.likeness([ours.usual], [theirs.usual]):
            return kind
        if ours.readings & theirs.readings:
            return "polyphone"
        return NEAR if ours.initial == theirs.initial or ours.final == theirs.final else ""

    def _describe(self, char: str) -> _Character:
        syllables = self.syllables(char)
        usual = syllables[0] if syllables else ""
        readings = frozenset(syllable[:-1] for syllable in syllables)
        return _Character(usual, *pronunciation.initial_and_final(usual[:-1]), readings)

    def may_gain_negation(self, tokens: Tokens, run: range) -> bool:
        """Whether it denies anything. A 不 inside a word or a name is only a syllable."""
        if not run or (len(run) == 1 and not _AFFIRMING.isdisjoint(tokens[run.start])):
            return True
        start = max(0, run.start - CONTEXT)
        starts = self.word_starts(tuple(tokens[start : run.stop + CONTEXT]))
        return len(run) == 1 and {run.start - start, run.stop - start} <= starts

    def terms(self, text: str) -> Iterator[tuple[int, str, bool]]:
        # Jieba knows only Mandarin, in simplified characters.
        simplified = simplify(self._without_particles(text))
        for run in _HAN_RUN.finditer(simplified if len(simplified) == len(text) else text):
            start = run.start()
            for word, is_name in names.chinese_words(run[0]):
                yield start, text[start : start + len(word)], is_name
                start += len(word)

    def _without_particles(self, text: str) -> str:
        return text

    def as_hotword(self, word: str, is_name: bool, references: str) -> str:
        return names.completed(word, references) if is_name and _HAN_RUN.fullmatch(word) else word


class MandarinLexicon(_ChineseLexicon):
    def syllables(self, char: str) -> list[str]:
        return pronunciation.mandarin_readings(char)

    def is_known_name(self, word: str) -> bool:
        return names.is_known_name(word)

    def is_phrase(self, word: str) -> bool:
        """Whether it is a verb, an idiom, a quantity, or common words that jieba took for one."""
        import rjieba

        commonness = min(map(self.frequencies.zipf, word)) if self.frequencies else 0
        if commonness >= _EVERYDAY or any(map(self.is_function_word, word)):
            return True
        tags = rjieba.tag(word)
        tag = tags[0][1] if len(tags) == 1 else ""
        if tag == "n" and len(rjieba.cut(word, False)) > 1 and not names.is_like_a_person(word):
            return commonness >= _FAMILIAR
        return tag.startswith(_PHRASE_TAGS)


class CantoneseLexicon(_ChineseLexicon):
    def syllables(self, char: str) -> list[str]:
        return pronunciation.jyutping([char])[0]

    def _without_particles(self, text: str) -> str:
        return _CANTONESE_PARTICLE.sub(" ", text)
