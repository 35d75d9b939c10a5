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
from misheard.scoring.judging.side_steps import SideSteps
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

    def __init__(self, written: WrittenPlaces, spoken: WrittenPlaces, steps: SideSteps) -> None:
        self.written, self.spoken, self.steps = written, spoken, steps

    def step_at(self, word: int) -> int:
        """The step at which a word starts as spoken, even if nothing is left of it."""
        starts = self.spoken.starts
        token = starts[word] if word < len(starts) else len(self.steps.step_of)
        return bisect_left(self.steps.tokens_before, token)

    def steps_of(self, words: range) -> range:
        if not words:
            return range(0)
        first, stop = self.spoken.starts[words.start], self.spoken.ends[words.stop - 1]
        return self.steps.steps_of(range(first, stop))

    def words_in(self, steps: range) -> range:
        if not (tokens := self.steps.tokens_in(steps)):
            return range(0)
        return range(self.spoken.words_of(tokens[0]).start, self.spoken.words_of(tokens[-1]).stop)


class Trace:
    """Links an alignment of two `texts`, which `tokenizer` made, with the same texts as `heard`."""

    def __init__(
        self, texts: tuple[str, str], alignment: Alignment, tokenizer: Tokenizer, heard: Heard
    ) -> None:
        spoken, places = heard.alignment, heard.judge.tokenizer.places
        ref, hyp = texts
        ref_steps, hyp_steps = SideSteps(spoken.ops, "I"), SideSteps(spoken.ops, "D")
        self._ref = _Side(tokenizer.places(ref, alignment.ref), places(ref, spoken.ref), ref_steps)
        self._hyp = _Side(tokenizer.places(hyp, alignment.hyp), places(hyp, spoken.hyp), hyp_steps)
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
        steps = self._ref.steps.steps_of(difference.ref), self._hyp.steps.steps_of(difference.hyp)
        return self._in_whole_words(_covering(*steps))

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
        steps = side.steps_of(words)
        if not steps:
            sides = (words, range(0)) if side is self._ref else (range(0), words)
            return Stretch(*sides, range(0))
        return self._in_whole_words(steps)

    def _in_whole_words(self, steps: range) -> Stretch:
        while True:
            ref, hyp = self._ref.words_in(steps), self._hyp.words_in(steps)
            wider = _covering(steps, self._ref.steps_of(ref), self._hyp.steps_of(hyp))
            if wider == steps:
                errors = range(self._errors_before[steps.start], self._errors_before[steps.stop])
                return Stretch(ref, hyp, errors)
            steps = wider


def _covering(*spans: range) -> range:
    """The shortest range that holds all these. Empty ones do not count."""
    filled = [span for span in spans if span]
    return range(min(span.start for span in filled), max(span.stop for span in filled))
