"""Where each token was written: which words of the text went into it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, chain

from misheard.kernels import calls
from misheard.kernels.rule import DEFAULT_RULE
from misheard.text.scanning import mixed_tokens

_OPENING = "“‘（【《〈「『"
# What words made together. They may also have moved a neighbour, as "$5 million" moves "dollars".
_MADE_TOGETHER = re.compile("[SDI]+(?:C(?:D+|I+)(?![SDI]))?")


class Places:
    """Ties some tokens to the words that they came from, given what each word spells alone.

    Word `n` went into the tokens from `starts[n]` up to `ends[n]`. Most words keep their own. Only
    where a rule or a reading took several words together, as in "twenty one", are their spellings
    set against the tokens, and they then share those. `by_letter` is for tokens that are cut
    otherwise than the spellings are.
    """

    def __init__(
        self, spellings: Sequence[Sequence[str]], tokens: Sequence[str], by_letter: bool = False
    ) -> None:
        self.starts: list[int]
        self.ends: list[int]
        if by_letter:
            letters = Places(list(map("".join, spellings)), "".join(map(str.strip, tokens)))
            bounds = list(accumulate(map(len, map(str.strip, tokens)), initial=0))
            self.starts = [bisect_right(bounds, letter) - 1 for letter in letters.starts]
            self.ends = [bisect_left(bounds, letter) for letter in letters.ends]
            return
        cuts = list(accumulate(map(len, spellings), initial=0))
        own = list(chain.from_iterable(spellings))
        self.starts, self.ends = cuts[:-1], cuts[1:]
        if own != list(tokens):
            self._move_to(calls.sequence_operations(own, list(tokens), DEFAULT_RULE))

    def _move_to(self, steps: str) -> None:
        """Turn positions among the words' own tokens into positions among the actual ones."""
        starts: list[int] = []
        ends: list[int] = []
        done = own = shift = 0
        for together in _MADE_TOGETHER.finditer(steps):
            first = own + together.start() - done
            own, done = first + len(together[0]) - together[0].count("I"), together.end()
            starts += _moved(self.starts[len(starts) : bisect_left(self.starts, first)], shift)
            ends += _moved(self.ends[len(ends) : bisect_right(self.ends, first)], shift)
            starts += [first + shift] * (bisect_left(self.starts, own) - len(starts))
            shift += together[0].count("I") - together[0].count("D")
            ends += [own + shift] * (bisect_right(self.ends, own) - len(ends))
        starts += _moved(self.starts[len(starts) :], shift)
        ends += _moved(self.ends[len(ends) :], shift)
        # A word that spells nothing takes any tokens that appear in its place.
        self.starts, self.ends = list(map(min, starts, ends)), list(map(max, starts, ends))

    def tokens_of(self, word: int) -> range:
        return range(self.starts[word], self.ends[word])

    def words_of(self, token: int) -> range:
        """The words that went into a token. If there are none, it still says where it stands."""
        return range(bisect_right(self.ends, token), bisect_right(self.starts, token))


class WrittenPlaces(Places):
    """The places of a text's tokens among its own words, and so among its characters."""

    def __init__(
        self,
        written: str,
        tokens: Sequence[str],
        spell: Callable[[str], Sequence[str]],
        by_letter: bool = False,
    ) -> None:
        self.written, self._tokens = written, tokens
        self.words = mixed_tokens(written)
        spellings = list(map(spell, self.words))
        for at in range(1, len(spellings)):
            if not spellings[at]:
                # A word that is silent alone may not be after its neighbour, as in "5 mm".
                both = spell(f"{self.words[at - 1]} {self.words[at]}")
                spellings[at] = both[len(spell(self.words[at - 1])) :]
        super().__init__(spellings, tokens, by_letter)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each word starts in the text, and then where the text ends."""
        offsets, end = [], 0
        for word in self.words:
            offsets.append(self.written.index(word, end))
            end = offsets[-1] + len(word)
        return [*offsets, len(self.written)]

    def text_of(self, words: range) -> str:
        """These words as they are written."""
        if not words:
            return ""
        return self.written[self.offsets[words.start] : self.offsets[words.stop]].rstrip()

    def start(self, token: int) -> int:
        """Where to cut the text so that this token is the first after the cut."""
        words = self.words_of(token)
        if not words or self.starts[words.start] == token:
            cut = self.offsets[words.start]
            while cut and self.written[cut - 1] in _OPENING:
                cut -= 1
            return cut
        own = self._tokens[self.starts[words.start] : self.ends[words.stop - 1]]
        before = self._tokens[self.starts[words.start] : token]
        return self.offsets[words.start] + _inside(self.text_of(words), own, before)

    def end(self, token: int) -> int:
        """The end of the last word that went into this token."""
        words = self.words_of(token)
        return self.offsets[words.start] + len(self.text_of(words))


def _moved(positions: list[int], shift: int) -> list[int]:
    return [at + shift for at in positions] if shift else positions


def _inside(written: str, tokens: Sequence[str], before: Sequence[str]) -> int:
    """The offset in some words after the tokens `before`, or their end if those are not there."""
    wanted, letters, at = len(_folded(before)), _folded(tokens), 0
    for offset, char in enumerate(written):
        folded = _folded(char)
        if folded and letters.startswith(folded, at):
            if at >= wanted:
                return offset
            at += len(folded)
    return len(written)


def _folded(tokens: Sequence[str]) -> str:
    letters = "".join(map(str.strip, tokens))
    return unicodedata.normalize("NFKD", letters).casefold().replace("’", "'")
