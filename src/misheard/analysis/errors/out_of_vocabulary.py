"""The reference words, or characters, that a recogniser's vocabulary lacks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import NamedTuple

from misheard.analysis.errors.explanation import Wrong
from misheard.data.counts import error_rate
from misheard.errors import strings
from misheard.formats.source import Path
from misheard.formats.word_lists import read_dictionary
from misheard.lazy import lazy_pattern
from misheard.pairing.matching import Settings
from misheard.scoring.judging.differences import Error
from misheard.scoring.score import Score
from misheard.scoring.utterances import Utterance
from misheard.text.characters import HAN_OR_KANA
from misheard.text.places import Places
from misheard.text.scanning import mixed_tokens
from misheard.text.tokenizer import Tokenization

_HAN_OR_KANA = lazy_pattern(f"[{HAN_OR_KANA}]")
# A list of characters may hold a few longer entries, such as "blank".
_LEAST_SHARE_OF_WORDS = 0.1


class OutOfVocabulary(NamedTuple):
    """The reference tokens outside the vocabulary, and the errors on them.

    `words` counts each thing that is missing, which may be a word of several tokens.
    """

    rate: float
    tokens: int
    errors: int
    words: dict[str, int]


def read_vocabulary(entries: Iterable[str] | Path) -> list[str]:
    listed = read_dictionary(entries) if isinstance(entries, str | PathLike) else entries
    return strings("the vocabulary", listed)


class KnownWords:
    def __init__(self, entries: Sequence[str], settings: Settings) -> None:
        unit = settings.tokenization.unit
        # An entry is one word already, and must not be segmented again.
        as_words = Tokenization("word", segmenter="space")
        self._tokens = _cut(entries, settings, as_words if unit == "word" else Tokenization(unit))
        self._words: frozenset[str] = frozenset()
        self._by_word: set[str] = set()
        self._settings = settings._replace(tokenization=Tokenization("word"))
        if unit != "word" and not settings.normalization.by_reading:
            self._words = _cut(entries, settings, as_words)
            finer = ["han", "spaced"] if unit == "char" else ["han"]
            self._by_word = {writing for writing in finer if _has_words(self._words, writing)}

    def check(self, result: Score, wrong: list[Wrong]) -> tuple[OutOfVocabulary, set[Error]]:
        """What is missing, and the errors on it."""
        errors = (error for each in wrong for error in each.errors)
        in_refs = Counter(token for each in result.utterances for token in each.alignment.ref)
        if self._by_word:
            counts: Counter[str] = Counter()
            places = set()
            for utterance in result.utterances:
                for word, covered in self._missing(utterance):
                    counts[word] += 1
                    places.update([(utterance.id, at) for at in covered])
            tokens = len(places)
            missed = {each for each in errors if each.ref and (each.id, each.ref_at) in places}
        else:
            counts = Counter(
                {word: in_refs[word] for word in in_refs.keys() - self._tokens - {" "}}
            )
            tokens = counts.total()
            missed = {each for each in errors if each.ref in counts}
        ranked = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
        rate = error_rate(tokens, in_refs.total())
        return OutOfVocabulary(rate, tokens, len(missed), ranked), missed

    def _missing(self, utterance: Utterance) -> Iterator[tuple[str, range]]:
        """Each word or token that is not listed, and where it is among the reference's tokens."""
        tokens = utterance.alignment.ref
        words = self._settings.tokenizer().tokens(utterance.chosen[0])
        places = Places(words, tokens, by_letter=True)
        for number, word in enumerate(words):
            covered = places.tokens_of(number)
            if not covered or word in self._words:
                continue
            if _writing(word) in self._by_word:
                yield word, covered
            else:
                unknown = (at for at in covered if tokens[at] not in self._tokens)
                yield from ((tokens[at], range(at, at + 1)) for at in unknown)


def _cut(entries: Iterable[str], settings: Settings, tokenization: Tokenization) -> frozenset[str]:
    tokenizer = settings._replace(tokenization=tokenization).tokenizer()
    return frozenset(token for entry in entries for token in tokenizer.tokens(entry))


def _writing(word: str) -> str:
    """No segmenter here finds the words of an "unspaced" script, such as Thai."""
    if _HAN_OR_KANA.search(word):
        return "han"
    return "spaced" if len(mixed_tokens(word)) == 1 else "unspaced"


def _has_words(entries: Iterable[str], writing: str) -> bool:
    longer = [len(entry) > 1 for entry in entries if _writing(entry) == writing]
    return any(longer) and sum(longer) >= _LEAST_SHARE_OF_WORDS * len(longer)
