"""Where each token stands in its text as written, so that the page can mark it there.

The page takes a token to be the next word of the text, or the next character if the tokens are not
spaced. So only the exceptions are listed, each as the token's index, its start and its end.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate

from misheard.scoring.score import Score


class TokenSpans:
    """Finds the exceptions for texts that were scored in one way."""

    def __init__(self, score: Score) -> None:
        self.spaced = score.base_metric == "WER"
        self._piece = re.compile("[^ ]+" if self.spaced else "[^ ]")
        self._tokenizer = score.settings.tokenizer()

    def exceptions(self, text: str, tokens: list[str]) -> list[int]:
        pieces = self._piece.findall(text.lower())
        if len(pieces) == len(tokens) and all(map(str.__contains__, pieces, tokens)):
            return []
        found: list[int] = []
        # JavaScript counts two for a character beyond U+FFFF.
        units = list(accumulate((2 if char > "\uffff" else 1 for char in text), initial=0))
        reached = 0
        for index, (start, end) in enumerate(self._spans(text, tokens)):
            piece = self._piece.search(text, reached)
            if not piece or piece.span() != (start, end):
                found += index, units[start], units[end]
            reached = end
        return found

    def _spans(self, text: str, tokens: list[str]) -> Iterator[tuple[int, int]]:
        places = self._tokenizer.places(text, tokens)
        starts = [*map(places.start, range(len(tokens))), len(text)]
        for index, start in enumerate(starts[:-1]):
            end, following = places.end(index), starts[index + 1]
            # Several tokens may each be a part of one word, or all stand for the whole of it.
            yield start, max(start, following if start < following < end else end)
