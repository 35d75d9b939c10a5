"""Indexes of terms by their sound, which find the spans of a text that may be near misses."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

from misheard.kernels.calls import text_distance
from misheard.recognition.correction.tokens import Tokens
from misheard.text.languages.chinese.lexicon import CantoneseLexicon, MandarinLexicon
from misheard.text.lexicon import Lexicon
from misheard.text.pronunciation import phonemes
from misheard.text.sounds import NEAR, NEAR_LETTERS, sounds_of

# A shorter term sounds like too many words to be sought.
_FEWEST_SYLLABLES = 2
_UNLIKE = 2
# How many sounds of a syllable differ, by its likeness. Sounds that speakers merge are in between.
_SYLLABLE_COSTS = {"same pinyin": 0, "same jyutping": 0, "tone only": 0.25, NEAR: 1, "": _UNLIKE}
_MERGED_COST = 0.5
# A recogniser may write a term as this many more words than it has.
_MORE_WORDS = 2
_KEY_CONSONANTS = 8
_MANY_CONSONANTS = 5
# The dictionary's phonemes and English digraphs in one alphabet, which has five vowels.
_PHONEME_LETTERS = str.maketrans(
    dict(zip("AxcEIOUYJ", "aaoeiouij", strict=True)) | {"W": "au", "R": "er"}
)
_DIGRAPHS = {"th": "T", "sh": "S", "kh": "C", "ng": "N", "x": "ks"}
# All vowels as one, all nasals as one, and each voiced consonant as its voiceless twin.
_BROADLY = str.maketrans("eioubdgvzDZjmN", "aaaaptkfsTSCnn")
_VOWELS = re.compile("a+")


class Match(NamedTuple):
    """A span of tokens that sounds like a term.

    Attributes:
        distance: How many sounds differ. One that is easily confused counts as a part of one.
        syllables: How many the term has.
    """

    span: range
    term: Tokens
    distance: float
    syllables: int


def farthest(syllables: int) -> int:
    """The most sounds by which any near miss of a term with so many syllables may differ."""
    return min(3, syllables - 1)


class SyllableIndex:
    """Chinese terms, by their first three syllables without tones. One of the three may differ."""

    def __init__(self, terms: list[Tokens], lexicon: MandarinLexicon | CantoneseLexicon) -> None:
        self.lexicon = lexicon
        self._usual = cache(self._usual_syllable)
        self._cost = cache(self._syllable_cost)
        self._terms: dict[tuple[str, ...], list[tuple[Tokens, list[str], list[str]]]] = {}
        self.sought = [term for term in terms if len(term.forms) >= _FEWEST_SYLLABLES]
        assert lexicon.language.pronounce
        for term in self.sought:
            chars = _characters(term)
            usual = list(map(self._usual, chars))
            said = ["".join(each) for each in lexicon.language.pronounce(chars)]
            # Texts are looked up by usual readings, and a term may be said otherwise: 重庆.
            for key in {*_term_keys(usual), *_term_keys(said)}:
                self._terms.setdefault(key, []).append((term, chars, said))

    def find(self, tokens: Tokens) -> Iterator[Match]:
        chars = _characters(tokens)
        sounds = [self._usual(char)[:-1] for char in chars]
        for start, (a, b, c) in enumerate(zip(sounds, sounds[1:], [*sounds[2:], ""], strict=False)):
            for key in ((a, b), (a, b, "*"), (a, "*", c), ("*", b, c)):
                for term, own, said in self._terms.get(key, ()):
                    span = range(start, start + len(said))
                    if span.stop <= len(chars) and all(sounds[start : span.stop]):
                        distance = self._distance(own, said, chars[start : span.stop])
                        if distance < _UNLIKE:
                            yield Match(span, term, distance, len(said))

    def _distance(self, term: list[str], said: list[str], written: list[str]) -> float:
        """The sum of the syllables' costs, until that shows them to be unlike."""
        distance = 0.0
        for char, syllable, other in zip(term, said, written, strict=True):
            if char != other:
                distance += self._cost(char, syllable, other)
            if distance >= _UNLIKE:
                break
        return distance

    def _usual_syllable(self, char: str) -> str:
        return "".join(self.lexicon.syllables(char)[:1]) if len(char) == 1 else ""

    def _syllable_cost(self, char: str, said: str, written: str) -> float:
        assert self.lexicon.language.likeness
        likeness = self.lexicon.language.likeness([said], [self._usual(written)]) if said else ""
        return _SYLLABLE_COSTS.get(likeness or self.lexicon.likeness(char, written), _MERGED_COST)


def _characters(tokens: Tokens) -> list[str]:
    """The tokens in their own script, since simplifying merges characters that sound unlike."""
    return [tokens.text[start:end] for start, end in tokens.offsets]


def _term_keys(syllables: list[str]) -> list[tuple[str, ...]]:
    sounds = [each[:-1] for each in syllables[:3]]
    if len(sounds) < 3:
        return [tuple(sounds)]
    return [(*sounds[:at], "*", *sounds[at + 1 :]) for at in range(3)]


class _WordTerm(NamedTuple):
    """A term in letters, with its two ways to be said. No near miss is farther than `reach`."""

    tokens: Tokens
    ways: list[str]
    broad_ways: list[str]
    syllables: int
    reach: float


class WordIndex:
    """Terms in letters, by their first consonants. Each side may have some of its own."""

    def __init__(self, terms: list[Tokens], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._ways = cache(self._ways_of_word)
        self._near = cache(self._near_terms)
        self._keyed = cache(self._terms_of_consonants)
        self._terms = [x for x in map(self._word_term, terms) if x.syllables >= _FEWEST_SYLLABLES]
        self.sought = [term.tokens for term in self._terms]
        self._most_words = max(len(term.forms) for term in terms) + _MORE_WORDS
        self._numbers: dict[str, set[int]] = {}
        for number, term in enumerate(self._terms):
            for key in {key for way in term.broad_ways for key in _keys(_consonants(way))}:
                self._numbers.setdefault(key, set()).add(number)

    def find(self, tokens: Tokens) -> Iterator[Match]:
        forms = tokens.forms
        for start in range(len(forms)):
            for stop in range(start + 1, min(start + self._most_words, len(forms)) + 1):
                if not tokens.is_unbroken(range(max(start, stop - 2), stop)):
                    break
                for found in self._near(tuple(forms[start:stop])):
                    yield Match(range(start, stop), *found)

    def _word_term(self, term: Tokens) -> _WordTerm:
        ways = self._ways_of_words(tuple(term.forms))
        broad_ways = [way.translate(_BROADLY) for way in ways]
        syllables = len(_VOWELS.findall(broad_ways[1]))
        reach = min(NEAR_LETTERS * len(ways[0]), farthest(syllables))
        return _WordTerm(term, ways, broad_ways, syllables, reach)

    def _near_terms(self, words: tuple[str, ...]) -> list[tuple[Tokens, float, int]]:
        ways = self._ways_of_words(words)
        broad_ways = [way.translate(_BROADLY) for way in ways]
        found = []
        for number in sorted(set().union(*map(self._keyed, map(_consonants, broad_ways)))):
            term, own, own_broad, syllables, reach = self._terms[number]
            # The broad distance is never the greater, and rules out most terms.
            if min(map(text_distance, own_broad, broad_ways)) > reach:
                continue
            distance = min(map(_distance, own, ways))
            if distance <= reach and len(words) <= len(term.forms) + _MORE_WORDS:
                found.append((term, distance, syllables))
        return found

    def _terms_of_consonants(self, consonants: str) -> set[int]:
        return {number for key in _keys(consonants) for number in self._numbers.get(key, ())}

    def _ways_of_words(self, words: tuple[str, ...]) -> list[str]:
        return ["".join(parts) for parts in zip(*map(self._ways, words), strict=True)]

    def _ways_of_word(self, word: str) -> tuple[str, str]:
        """Its sounds by its spelling; and by the dictionary, or by its spelling again."""
        spelled = sounds_of(word, self.lexicon.language.code)
        if self.lexicon.code != "en":
            return spelled, spelled
        for digraph, sound in _DIGRAPHS.items():
            spelled = spelled.replace(digraph, sound)
        listed = phonemes(word)
        return spelled, listed[0].translate(_PHONEME_LETTERS) if listed else spelled


def _consonants(broad_sounds: str) -> str:
    return broad_sounds.replace("a", "")[:_KEY_CONSONANTS]


def _keys(consonants: str) -> set[str]:
    """The consonants with up to two left out; with one at most, if few would remain."""
    size = len(consonants)
    sizes = range(max(0, size - (2 if size >= _MANY_CONSONANTS else 1)), size + 1)
    return {"".join(kept) for each in sizes for kept in combinations(consonants, each)}


def _distance(term: str, written: str) -> float:
    """How many sounds differ. Another vowel, or another voicing, counts as half."""
    broadly = text_distance(term.translate(_BROADLY), written.translate(_BROADLY))
    return (text_distance(term, written) + broadly) / 2
