"""The words and Chinese characters of a written text, with their offsets."""

import re
from functools import lru_cache
from typing import NamedTuple

from misheard.text.basic import BASIC
from misheard.text.characters import HAN_OR_KANA
from misheard.text.languages.chinese.script import simplify
from misheard.text.scanning import scan

_LETTER = rf"(?:[^\W_{HAN_OR_KANA}]|[\u0300-\u036f])"
_TOKEN = re.compile(
    # Tags and addresses are passed over, and so is a possessive ending.
    r"<[^<>\s]*>|\[[^\[\]\s]*\]|[A-Za-z0-9-]+(?:[@/._:]+[A-Za-z0-9-]+)+|(?<=\w)['’][sS]\b"
    rf"|([{HAN_OR_KANA}]|{_LETTER}+(?:['’](?![sS]\b){_LETTER}+)*)"
)
# What may stand between the tokens of one term.
_JOINT = re.compile(r"\s*|[-·]")


class Tokens(NamedTuple):
    """A text, and for each of its tokens the form in which it is compared and its offsets."""

    text: str
    forms: list[str]
    offsets: list[tuple[int, int]]

    def written(self, span: range) -> str:
        return self.text[self.offsets[span.start][0] : self.offsets[span.stop - 1][1]]

    def is_unbroken(self, span: range) -> bool:
        """Whether no punctuation divides these tokens."""
        gaps = ((self.offsets[at - 1][1], self.offsets[at][0]) for at in span[1:])
        return all(_JOINT.fullmatch(self.text, start, end) for start, end in gaps)


def tokens_of(text: str) -> Tokens:
    found = [match for match in _TOKEN.finditer(text) if match[1]]
    return Tokens(text, [_form(match[1]) for match in found], [match.span() for match in found])


@lru_cache(1 << 16)
def _form(token: str) -> str:
    form = scan(token, BASIC, "word") or token
    return form if form.isascii() else simplify(form)
