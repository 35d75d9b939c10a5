"""Readings between a language's own script and Latin letters: क्लिक and "click", дан and "dan".

Only words of different scripts are paired, so two spellings in one script stay different.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import accumulate, product
from typing import Any

from misheard.extras import import_icu
from misheard.text.languages.standard.conventions import Conventions
from misheard.text.languages.standard.indic_sounds import Saying, native_sounds, sayings

icu = import_icu()

_LATIN = re.compile("[a-z]")
_LATIN_WORD = re.compile("[a-z][a-z']*")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_INDIC_WORD = re.compile("[\u0900-\u0d7f]+")
# How many Latin words may be a single native one.
_MOST_JOINED = 5
_ENGLISH_NEGATIONS = ("no", "not")


class SameLetters:
    """The readings of a language whose Cyrillic and Latin alphabets agree letter for letter."""

    def __init__(self, conventions: Conventions, normalize: Callable[[str], str]) -> None:
        self._transliteration = conventions.transliteration
        self._normalize = normalize

    def has_readings(self, word: str) -> bool:
        return bool(_CYRILLIC.search(word))

    def __call__(self, text: str, other: str) -> Iterator[tuple[str, str]]:
        if _LATIN.search(other):
            for word in filter(self.has_readings, text.split()):
                yield word, self._normalize(_transliterated(self._transliteration, word))


class SameSounds:
    """The readings of a language whose Indic script is also written by ear, in Latin letters."""

    def __init__(self, conventions: Conventions, normalize: Callable[[str], str]) -> None:
        self._conventions = conventions
        self._negations = normalize(conventions.negations).split()
        self._sounds = lru_cache(1 << 16)(self._find_sounds)
        self._sayings = lru_cache(1 << 16)(self._find_sayings)

    def has_readings(self, word: str) -> bool:
        return bool(_LATIN.search(word))

    def __call__(self, text: str, other: str) -> Iterator[tuple[str, str]]:
        """Latin words of the text, each with the native words of the other that say the same."""
        if not (_LATIN.search(text) and _INDIC_WORD.search(other)):
            return
        latin, native = text.split(), other.split()
        sounds = "".join(map(self._sounds, native))
        edges = list(accumulate((len(self._sounds(word)) for word in native), initial=0))
        for i, j in self._starts(latin, native):
            places = {edges[j]}
            for i_end, word in enumerate(latin[i : i + _MOST_JOINED], i + 1):
                places = self._after(word, sounds, places)
                for place in places.intersection(edges):
                    spans = latin[i:i_end], native[j : edges.index(place)]
                    if self._keep_negations(*spans):
                        yield " ".join(spans[0]), " ".join(spans[1])
                places.difference_update(edges)
                if not places:
                    break

    def _starts(self, latin: list[str], native: list[str]) -> Iterator[tuple[int, int]]:
        """The pairs of words that may begin with the same sound."""
        by_first_sound: dict[str, list[int]] = {}
        for j, word in enumerate(native):
            by_first_sound.setdefault(self._sounds(word)[0], []).append(j)
        for i, word in enumerate(latin):
            for first in {sound[:1] for saying in self._sayings(word) for sound in saying[0]}:
                yield from product([i], by_first_sound.get(first, ()))

    def _after(self, word: str, sounds: str, starts: set[int]) -> set[int]:
        """Where in the sounds a Latin word may end, if it starts at one of these places."""
        ends: set[int] = set()
        for saying in self._sayings(word):
            places = starts
            for part in saying:
                if not (places := _after_part(part, sounds, places)):
                    break
            ends |= places
        return ends

    def _keep_negations(self, latin: list[str], native: list[str]) -> bool:
        """Whether neither span has a negation that the other joins to another word."""
        if len(latin) > 1 and any(map(self._denies, latin)):
            return False
        return len(native) == 1 or not any(word in self._negations for word in native)

    def _denies(self, word: str) -> bool:
        negations = map(self._sounds, self._negations)
        is_native = any(len(sounds) in self._after(word, sounds, {0}) for sounds in negations)
        return is_native or word in _ENGLISH_NEGATIONS

    def _find_sounds(self, word: str) -> str:
        """A native word's sounds. Any other word gets a mark that nothing says."""
        if not _INDIC_WORD.fullmatch(word):
            return "|"
        letters = _transliterated(self._conventions.transliteration, word)
        return native_sounds(letters, self._conventions.silent_vowels) or "|"

    def _find_sayings(self, word: str) -> list[Saying]:
        if not _LATIN_WORD.fullmatch(word):
            return []
        return [list(map(self._as_written, saying)) for saying in sayings(word)]

    def _as_written(self, part: list[str]) -> list[str]:
        """The sounds, and what the script may have in their place. Any a may be inherent."""
        found = set(part)
        for sound, written in [*self._conventions.written_as.items(), ("a", "ə")]:
            found |= {each.replace(sound, written) for each in found}
        return list(found)


def two_scripts(
    conventions: Conventions, normalize: Callable[[str], str]
) -> SameLetters | SameSounds | None:
    """The readings between a language's scripts, if its conventions say that it has two."""
    if not conventions.transliteration:
        return None
    if conventions.by_ear:
        return SameSounds(conventions, normalize)
    return SameLetters(conventions, normalize)


def _after_part(part: list[str], sounds: str, starts: set[int]) -> set[int]:
    """Where one of the part's sounds may end, with or without a silent vowel after it."""
    ends = set()
    for start, sound in product(starts, part):
        if sounds.startswith(sound, start):
            end = start + len(sound)
            ends.add(end)
            if sounds.startswith("ə", end):
                ends.add(end + 1)
    return ends


@lru_cache(1 << 16)
def _transliterated(transliteration: str, word: str) -> str:
    return str(_transliterator(transliteration).transliterate(word))


@cache
def _transliterator(transliteration: str) -> Any:
    return icu.Transliterator.createFromRules("", transliteration)
