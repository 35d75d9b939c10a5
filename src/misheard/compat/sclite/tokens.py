"""Cut a text into sclite's words or characters, and align two texts by its rule."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from misheard.compat.sclite.letters import Letters
from misheard.compat.sclite.sentences import SKIPPED_HYP, SKIPPED_REF
from misheard.kernels.calls import sequence_operations
from misheard.kernels.rule import RULES
from misheard.scoring.alternatives.lattice import LatticeWord, align_lattices, is_fragment
from misheard.text.choices.alternatives import NOTHING, Choice, Part, parse

_RULE = RULES["sclite"]
# Only ASCII's spaces part words.
_WORDS = re.compile(r"\S+", re.ASCII).findall
_CHARACTERS = re.compile(r"\S", re.ASCII).findall
_ASCII_RUNS_AND_CHARACTERS = re.compile("[\0-\x08\x0e-\x1f!-\x7f]+|\\S", re.ASCII).findall
_TAGS = re.compile(r"(?<!\\);.*")


class Text(NamedTuple):
    """A text's items: strings if it is `plain`, else also choices and words with a payload.

    A payload is the word as it is shown, and its confidence. A plain text's are in `confidences`.
    """

    items: list[Any]
    plain: bool
    confidences: Sequence[float]


class ScliteTokenizer:
    """Splits texts whose case is folded. `characters` is the words after -c, or None."""

    def __init__(
        self, letters: Letters, characters: list[str] | None, optional: bool, fragments: bool
    ) -> None:
        self.letters, self.optional, self.fragments = letters, optional, fragments
        self.deletes_hyphens = "DH" in (characters or ())
        self.cut = _WORDS
        if characters is not None:
            self.cut = _ASCII_RUNS_AND_CHARACTERS if "NOASCII" in characters else _CHARACTERS
        self.has_cut_beyond_ascii = False
        marks = ";*@\\{}"
        if optional:
            marks += "("
        if fragments or self.deletes_hyphens:
            marks += "-"
        self._find_mark = re.compile(f"[{re.escape(marks)}]").search

    def split(self, text: str, confidences: Sequence[float] = ()) -> Text:
        if self._find_mark(text) or (confidences and self.cut is not _WORDS):
            items = self._items(parse(text), iter(confidences) if confidences else None)
            return Text(items, False, confidences)
        return Text(self._plain(text), True, confidences)

    def _plain(self, text: str) -> list[str]:
        if self.cut is _WORDS:
            return text.split() if text.isprintable() else _WORDS(text)
        if not text.isascii():
            self.has_cut_beyond_ascii = True
            if text.isalpha() and not text.encode("ascii", "ignore"):
                return list(text)
        return self.cut(text)

    def _items(self, parts: list[Part], confidences: Iterator[float] | None) -> list[Any]:
        items: list[Any] = []
        for part in parts:
            if not isinstance(part, str):
                options = [self._items(each, confidences) for each in part.options]
                if self.cut is not _WORDS:
                    ranks = [self._rank(each, place) for place, each in enumerate(part.options)]
                    order = sorted(range(len(options)), key=ranks.__getitem__)
                    options = [options[place] for place in order]
                items.append(Choice(options))
            elif confidences or self._find_mark(part):
                for word in _WORDS(part):
                    sure = next(confidences, 0.0) if confidences and word != NOTHING else None
                    items += self._word(word, sure)
            else:
                items += self._plain(part)
        return items

    def _rank(self, option: list[Part], place: int) -> tuple[int, int]:
        """The key that sorts an option under -c. Those whose last word was not cut come first."""
        if not option:
            return 0, place
        if not isinstance(last := option[-1], str):
            return min(self._rank(each, place) for each in last.options)
        words = _WORDS(last) or [NOTHING]
        if len(self.cut(words[-1])) == 1 and not (self.deletes_hyphens and "-" in words[-1]):
            return 0, place
        return (1, place) if len(option) == len(words) == 1 else (2, -place)

    def _word(self, word: str, confidence: float | None) -> Iterator[Any]:
        if word[0] == "{" and word[-1] == "}":
            word = word[1:-1]
        word = _TAGS.sub("", word).replace("\\", "")
        word = word.removesuffix("*") or word
        optional = self.optional and len(word) > 1 and word[0] == "(" and word[-1] == ")"
        if optional:
            word = word[1:-1]
        if self.deletes_hyphens and word != "-":
            word = word.replace("-", "")
        for token in (self._plain(word) or [word]) if self.cut is not _WORDS else [word]:
            fragment = self.fragments and is_fragment(token)
            if optional:
                # sclite does not see the hyphen in `(-ing)`.
                fragment = fragment and token[-1] == "-"
                yield LatticeWord(token, True, fragment, (f"({token})", confidence))
            elif token == NOTHING:
                yield Choice([[]])
            elif fragment or confidence is not None:
                yield LatticeWord(token, False, fragment, (token, confidence))
            else:
                yield token


def align(ref: Text, hyp: Text) -> tuple[list[str], list[str], str, Sequence[float]]:
    """The tokens of each side's chosen path, the steps, and the hypothesis's confidences."""
    if ref.plain and hyp.plain:
        ops = sequence_operations(ref.items, hyp.items, _RULE)
        return ref.items, hyp.items, ops, hyp.confidences
    steps = align_lattices(ref.items, hyp.items, "sclite")
    said = [word for _, word, _ in steps if word is not None]
    heard = [word for _, _, word in steps if word is not None]
    ops = "".join([op for op, _, _ in steps])
    confidences = hyp.confidences
    if confidences and not hyp.plain:
        confidences = [word.payload[1] for word in heard]
    if LatticeWord in map(type, said + heard):
        ops = "".join([_letter(*step) for step in steps])
        said, heard = _shown(said), _shown(heard)
    return said, heard, ops, confidences


def _letter(op: str, ref: object, hyp: object) -> str:
    if op == "C" and (ref is None or hyp is None):
        return SKIPPED_HYP if ref is None else SKIPPED_REF
    return op


def _shown(words: list[Any]) -> list[str]:
    return [word if isinstance(word, str) else word.payload[0] for word in words]
