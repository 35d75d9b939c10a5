"""The reference tokens that a recogniser's vocabulary lacks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from os import PathLike
from typing import NamedTuple

from misheard.analysis.spans import Error
from misheard.errors import strings
from misheard.formats.source import Path
from misheard.formats.word_lists import read_dictionary
from misheard.scoring.counts import error_rate
from misheard.scoring.settings import Settings


class OutOfVocabulary(NamedTuple):
    """The reference tokens outside the vocabulary, and the errors on them."""

    rate: float
    tokens: int
    errors: int
    words: dict[str, int]


def vocabulary_tokens(vocabulary: Iterable[str] | Path, settings: Settings) -> frozenset[str]:
    words = read_dictionary(vocabulary) if isinstance(vocabulary, str | PathLike) else vocabulary
    # An entry is one word already, and must not be segmented again.
    tokenization = settings.tokenization
    if tokenization.unit == "word":
        tokenization = tokenization._replace(segmenter="space", dictionary=frozenset())
    tokenizer = settings._replace(tokenization=tokenization).tokenizer()
    words = strings("the vocabulary", words)
    return frozenset(token for word in words for token in tokenizer.spaced(word).split())


def outside(
    vocabulary: frozenset[str], in_refs: Counter[str], errors: Iterable[Error]
) -> OutOfVocabulary:
    ranked = sorted(in_refs.keys() - vocabulary, key=lambda word: (-in_refs[word], word))
    words = {word: in_refs[word] for word in ranked}
    tokens = sum(words.values())
    missed = sum(error.ref in words for error in errors)
    return OutOfVocabulary(error_rate(tokens, in_refs.total()), tokens, missed, words)
