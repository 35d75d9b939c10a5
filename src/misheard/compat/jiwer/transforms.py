"""Steps that clean sentences and split them into tokens, exactly as jiwer's do."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeAlias

from misheard.errors import InputError, quote

Transform: TypeAlias = Callable[[Any], Any]

# The order matters: whole words go before the endings that they contain.
_CONTRACTIONS = {
    "won't": "will not",
    "can't": "can not",
    "let's": "let us",
    "n't": " not",
    "'re": " are",
    "'s": " is",
    "'d": " would",
    "'ll": " will",
    "'t": " not",
    "'ve": " have",
    "'m": " am",
}

_SPACES = re.compile(r"\s\s+")


class AbstractTransform:
    """A step that is called on a sentence or a list. A subclass defines `process_string`."""

    def __call__(self, sentences: str | list[str]) -> Any:
        if isinstance(sentences, list):
            return self.process_list(sentences)
        if isinstance(sentences, str):
            return self.process_string(sentences)
        raise InputError(f"expected a string or a list of strings, not {quote(sentences)}")

    def process_string(self, s: str) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define process_string")

    def process_list(self, inp: list[str]) -> Any:
        return list(map(self.process_string, inp))


class Compose:
    """Transforms run in turn. For scoring, the last must split into words or characters."""

    def __init__(self, transforms: Sequence[Transform]) -> None:
        self.transforms = transforms

    def __call__(self, text: Any) -> Any:
        for step in self.transforms:
            text = step(text)
        return text


class _Splitter(AbstractTransform):
    def process_list(self, inp: list[str]) -> list[list[str]]:
        # No sentences at all count as one empty sentence.
        return [self.process_string(sentence)[0] for sentence in inp] or [[]]


class ReduceToListOfListOfWords(_Splitter):
    """Split at the delimiter and nowhere else: by default a tab does not end a word."""

    def __init__(self, word_delimiter: str = " ") -> None:
        self.word_delimiter = word_delimiter

    def process_string(self, s: str) -> list[list[str]]:
        return [list(filter(None, s.split(self.word_delimiter)))]


class ReduceToListOfListOfChars(_Splitter):
    """Make a token of every code point, spaces included."""

    def process_string(self, s: str) -> list[list[str]]:
        return [list(s)]


class ReduceToSingleSentence(AbstractTransform):
    """Join the sentences that are not empty, so that the two sides need not have as many."""

    def __init__(self, word_delimiter: str = " ") -> None:
        self.word_delimiter = word_delimiter

    def process_string(self, s: str) -> str:
        return s

    def process_list(self, inp: list[str]) -> list[str]:
        joined = str(self.word_delimiter).join(filter(len, inp))
        return [joined] if joined else []


class SubstituteRegexes(AbstractTransform):
    """Apply `re.sub` with each pattern and its replacement, in order."""

    def __init__(self, substitutions: Mapping[str, str]) -> None:
        self.substitutions = substitutions

    def process_string(self, s: str) -> str:
        for pattern, replacement in self.substitutions.items():
            s = re.sub(pattern, replacement, s)
        return s


class SubstituteWords(AbstractTransform):
    """Replace each word, in order, where it stands between regex word boundaries."""

    def __init__(self, substitutions: Mapping[str, str]) -> None:
        self.substitutions = substitutions

    def process_string(self, s: str) -> str:
        for word, replacement in self.substitutions.items():
            if word in s:
                s = re.sub(rf"\b{re.escape(word)}\b", replacement, s)
        return s


class RemoveSpecificWords(SubstituteWords):
    """Leave a space where each of the words stood."""

    def __init__(self, words_to_remove: Iterable[str]) -> None:
        super().__init__(dict.fromkeys(words_to_remove, " "))


class BaseRemoveTransform(AbstractTransform):
    """Replace each of some substrings, wherever it occurs, with one other."""

    def __init__(self, tokens_to_remove: Iterable[str], replace_token: str = "") -> None:
        self.tokens_to_remove = tokens_to_remove
        self.replace_token = replace_token

    def process_string(self, s: str) -> str:
        for token in self._candidates(s):
            s = s.replace(token, self.replace_token)
        return s

    def _candidates(self, sentence: str) -> Iterable[str]:
        return self.tokens_to_remove


class RemoveWhiteSpace(BaseRemoveTransform):
    """Delete ASCII whitespace, or turn each such character into a space."""

    def __init__(self, replace_by_space: bool = False) -> None:
        super().__init__(list(" \t\n\r\v\f"), " " if replace_by_space else "")


class RemovePunctuation(BaseRemoveTransform):
    """Delete the characters of Unicode's P categories."""

    def __init__(self) -> None:
        super().__init__(_punctuation())

    def _candidates(self, sentence: str) -> Iterable[str]:
        # A sentence has far fewer characters than Unicode has punctuation marks.
        return set(sentence).intersection(self.tokens_to_remove)


class RemoveMultipleSpaces(AbstractTransform):
    """Turn two or more whitespace characters into a space. A lone tab stays a tab."""

    def process_string(self, s: str) -> str:
        return _SPACES.sub(" ", s)


class Strip(AbstractTransform):
    """Drop whitespace from both ends."""

    def process_string(self, s: str) -> str:
        return s.strip()


class RemoveEmptyStrings(Strip):
    """Drop blank sentences from a list. A sentence on its own is stripped."""

    def process_list(self, inp: list[str]) -> list[str]:
        return list(filter(self.process_string, inp))


class ExpandCommonEnglishContractions(AbstractTransform):
    """Spell out lower-case contractions by their endings, so a possessive becomes "is" too."""

    def process_string(self, s: str) -> str:
        if "'" in s:
            for short, full in _CONTRACTIONS.items():
                s = s.replace(short, full)
        return s


class ToLowerCase(AbstractTransform):
    def process_string(self, s: str) -> str:
        return s.lower()


class ToUpperCase(AbstractTransform):
    def process_string(self, s: str) -> str:
        return s.upper()


class RemoveKaldiNonWords(AbstractTransform):
    """Delete from each `<` or `[` to the next `>` or `]`."""

    def process_string(self, s: str) -> str:
        return re.sub(r"(?s)[\[<].*?[\]>]", "", s)


@cache
def _punctuation() -> set[str]:
    everything = map(chr, range(sys.maxunicode + 1))
    return {char for char in everything if unicodedata.category(char)[0] == "P"}
