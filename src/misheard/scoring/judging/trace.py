"""Follow each error as written to the alignment as spoken, by the written words that both share.

An error is forgiven if its words are right as spoken. Otherwise it is one of the errors there.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from misheard.data.alignment import Alignment
from misheard.scoring.judging.differences import Difference, Error
from misheard.scoring.judging.judge import Heard
from misheard.text.places import WrittenPlaces
from misheard.text.tokenizer import Tokenizer

# In steps. Two alignments may put one error on either of two neighbouring words.
_NEAR = 3


class Stretch(NamedTuple):
    """The fewest whole words of each side that the alignment as spoken sets against each other.

    `errors` counts among the utterance's errors as spoken. It is empty if the words are right.
    """

    ref: range
    hyp: range
    errors: range


class _Side:
    """One text, with the places of its tokens as written and as spoken."""

    def __init__(self, written: WrittenPlaces, spoken: WrittenPlaces, steps: str, gap: str) -> None:
        self.written, self.spoken = written, spoken
        self.step_of = [step for step, op in enumerate(steps) if op != gap]
        self.tokens_before = list(accumulate([op != gap for op in steps], initial=0))

    def step_at(self, word: int) -> int:
        """The step at which a word starts as spoken, even if nothing is left of it."""
        token = self.spoken.starts[word] if word < len(self.spoken.starts) else len(self.step_of)
        return bisect_left(self.tokens_before, token)

    def steps_of(self, words: range) -> range:
        first, stop = self.spoken.starts[words.start], self.spoken.ends[words.stop - 1]
        return range(self.step_of[first], self.step_of[stop - 1] + 1) if first < stop else range(0)

    def words_in(self, steps: range) -> range:
        first, stop = self.tokens_before[steps.start], self.tokens_before[steps.stop]
        if first == stop:
            return range(0)
        return range(self.spoken.words_of(first).start, self.spoken.words_of(stop - 1).stop)


class Trace:
    """Links an alignment of two `texts`, which `tokenizer` made, with the same texts as `heard`."""

    def __init__(
        self, texts: tuple[str, str], alignment: Alignment, tokenizer: Tokenizer, heard: Heard
    ) -> None:
        spoken, places = heard.alignment, heard.judge.tokenizer.places
        ref, hyp = texts
        self._ref = _Side(
            tokenizer.places(ref, alignment.ref), places(ref, spoken.ref), spoken.ops, "I"
        )
        self._hyp = _Side(
            tokenizer.places(hyp, alignment.hyp), places(hyp, spoken.hyp), spoken.ops, "D"
        )
        self._errors_before = list(accumulate([op != "C" for op in spoken.ops], initial=0))
        # Neighbouring errors often share a stretch, and a long one would be slow to find again.
        self._last = dict.fromkeys((self._ref, self._hyp), Stretch(range(0), range(0), range(0)))

    def stretches(self, error: Error) -> list[Stretch]:
        """Where the error's tokens are as spoken: the reference's, then the hypothesis's."""
        found = []
        if error.ref is not None:
            found.append(self._around(self._ref, error.ref_at))
        if error.hyp is not None:
            found.append(self._around(self._hyp, error.hyp_at))
        return found

    def errors_near(self, error: Error) -> range:
        """The errors as spoken that are within a few steps of where this one's word stands."""
        side, token = (self._ref, error.ref_at) if error.ref else (self._hyp, error.hyp_at)
        step = side.step_at(side.written.words_of(token).start)
        last = len(self._errors_before) - 1
        first, stop = max(step - _NEAR, 0), min(step + _NEAR, last)
        return range(self._errors_before[first], self._errors_before[stop])

    def errors_in(self, ref: range, hyp: range) -> Iterator[int]:
        """The errors as spoken that these tokens of each side are part of."""
        for side, tokens in ((self._ref, ref), (self._hyp, hyp)):
            for token in tokens:
                yield from self._around(side, token).errors

    def of_difference(self, difference: Difference) -> Stretch:
        """The words that went into a difference as spoken."""
        sides = (self._ref, difference.ref), (self._hyp, difference.hyp)
        steps = [side.step_of[at] for side, tokens in sides for at in (*tokens[:1], *tokens[-1:])]
        return self._in_whole_words(range(min(steps), max(steps) + 1))

    def words(self, stretch: Stretch) -> tuple[str, str]:
        """Each side of a stretch as it is written, with a space between its words."""
        ref, hyp = stretch.ref, stretch.hyp
        return (
            " ".join(self._ref.written.words[ref.start : ref.stop]),
            " ".join(self._hyp.written.words[hyp.start : hyp.stop]),
        )

    def in_context(self, difference: Difference, size: int) -> tuple[str, str, str, str]:
        """The reference's `size` words before a difference, its two sides, and those after."""
        ref, hyp, _ = self.of_difference(difference)
        said, heard = self._ref.spoken, self._hyp.spoken
        if not ref:
            gap = min(said.words_of(difference.ref.start).start, len(said.words))
            ref = range(gap, gap)
        before = range(max(0, ref.start - size), ref.start)
        after = range(ref.stop, min(ref.stop + size, len(said.words)))
        return said.text_of(before), said.text_of(ref), heard.text_of(hyp), said.text_of(after)

    def _around(self, side: _Side, token: int) -> Stretch:
        words = side.written.words_of(token)
        last = self._last[side]
        known = last.ref if side is self._ref else last.hyp
        if not (words and words.start in known and words.stop <= known.stop):
            self._last[side] = last = self._grown(side, words)
        return last

    def _grown(self, side: _Side, words: range) -> Stretch:
        steps = side.steps_of(words) if words else range(0)
        if not steps:
            sides = (words, range(0)) if side is self._ref else (range(0), words)
            return Stretch(*sides, range(0))
        return self._in_whole_words(steps)

    def _in_whole_words(self, steps: range) -> Stretch:
        while True:
            ref, hyp = self._ref.words_in(steps), self._hyp.words_in(steps)
            covered = [own.steps_of(x) for own, x in ((self._ref, ref), (self._hyp, hyp)) if x]
            covered = [each for each in (*covered, steps) if each]
            wider = range(min(x.start for x in covered), max(x.stop for x in covered))
            if wider == steps:
                errors = range(self._errors_before[steps.start], self._errors_before[steps.stop])
                return Stretch(ref, hyp, errors)
            steps = wider
