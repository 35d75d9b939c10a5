"""Change some of a text's tokens where they are written, and leave its case and punctuation."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from misheard.text.spacing import as_text
from misheard.text.tokenizer import Tokenizer

_COMMAS = ",，、،"
_PAUSES = (*_COMMAS, *".;:!?…。；：！？؛؟।")


class Splice(NamedTuple):
    """What to write in place of a text's characters from `start` to `end`."""

    start: int
    end: int
    text: str


class Splicer:
    """One text and its `tokens`, which a tokenizer of the unit `mixed` makes."""

    def __init__(self, text: str, tokenizer: Tokenizer) -> None:
        self.tokens = tokenizer.tokens(text)
        self._text, self._spell = text, tokenizer.spelling
        self._places = tokenizer.places(text, self.tokens)

    def splice(self, start: int, stop: int, new: str) -> Splice:
        """How to put `new` in place of the tokens from `start` to `stop`."""
        if not self.tokens:
            return Splice(len(self._text), len(self._text), new)
        (first, begin), (last, end) = self._cut(start, step=-1), self._cut(stop, step=1)
        new = as_text([*filter(None, [*self.tokens[first:start], new, *self.tokens[stop:last]])])
        if first < last:
            begin, end = self._trimmed(begin, end, first, last)
        elif first < len(self.tokens):
            new += _gap(new, self._text[begin:])
        else:
            begin = end = self._trimmed(self._places.start(last - 1), end, last - 1, last)[1]
            new = _gap(self._text[:end], new) + new
        return Splice(begin, end, self._cased(new, begin, end))

    def spliced(self, splices: Sequence[Splice]) -> str:
        """The text after these splices, which are in order and do not overlap."""
        text = self._text
        # From the end, so that the offsets still to be used stay true.
        for start, end, new in reversed(splices):
            left, right = text[:start], text[end:]
            text = _joined(_joined(left, new), right) if new else _closed_up(left, right)
        return text

    def _cut(self, token: int, step: int) -> tuple[int, int]:
        """The nearest token this way before which the text can be cut, and the offset of the cut.

        It cannot be cut inside words that made their tokens together, as "$5" makes "5 dollars".
        """
        places = self._places
        while token < len(self.tokens):
            words, offset = places.words_of(token), places.start(token)
            if not words or (first := places.starts[words.start]) == token:
                return token, offset
            head = self._text[places.offsets[words.start] : offset]
            tail = self._text[offset : places.end(token)]
            if self._spell(head) == self.tokens[first:token] and self._spell(tail):
                return token, offset
            token += step
        return token, len(self._text)

    def _trimmed(self, begin: int, end: int, first: int, last: int) -> tuple[int, int]:
        """The span of some tokens, without the tags after it or the marks around it."""
        end = min(end, self._places.end(last - 1))
        while begin < end and self._is_beside(self._text[begin], self.tokens[first]):
            begin += 1
        while begin < end and self._is_beside(self._text[end - 1], self.tokens[last - 1]):
            end -= 1
        return begin, end

    def _is_beside(self, char: str, token: str) -> bool:
        # Some marks are spoken, as "%" is, and a profile may have spelled them out.
        is_in_token = char in (token[0], token[-1]) or self._spell(f"1{char}") != self._spell("1")
        return char.isspace() or (_is_punctuation(char) and not is_in_token)

    def _cased(self, new: str, begin: int, end: int) -> str:
        if self._text.isupper():
            return new.upper()
        is_capitalised = self._text[begin:end][:1].isupper()
        return new[:1].upper() + new[1:] if is_capitalised and new.islower() else new


def _is_punctuation(char: str) -> bool:
    return unicodedata.category(char).startswith("P")


def _gap(left: str, right: str) -> str:
    """A space, unless there is one already or either side is of a script without spaces."""
    edges = [left[-1:].strip(), right[:1].strip()]
    return " " if all(edges) and " " in as_text(edges) else ""


def _joined(left: str, right: str) -> str:
    """With a space between only if two words would fuse."""
    has_mark = any(map(_is_punctuation, left[-1:] + right[:1]))
    return left + right if has_mark else left + _gap(left, right) + right


def _closed_up(left: str, right: str) -> str:
    """The two sides of a deleted word, with no doubled space or mark where they meet."""
    left, right = left.removesuffix("-"), right.removeprefix("-")
    if right.startswith(_PAUSES):
        left = left.rstrip().rstrip(_COMMAS)
        if not left or left.endswith(_PAUSES):
            right = right.lstrip("".join(_PAUSES))
    if not left or left[-1].isspace():
        right = right.lstrip()
    return _joined(left, right).rstrip()
