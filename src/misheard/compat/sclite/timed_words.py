"""Pair two ctm files. They have no segments, so they are cut where both sides pause."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from math import inf
from typing import NamedTuple

from misheard.compat.keyed_files import Note
from misheard.compat.sclite.channels import Channels, Key, by_channel, check_channels, place
from misheard.compat.sclite.tokens import ScliteTokenizer, Text
from misheard.compat.sclite.transcript import SentencePair, open_input
from misheard.data.segments import Segment
from misheard.formats.source import Source
from misheard.formats.timed import ctm
from misheard.text.choices.alternatives import NOTHING

# A piece ends within this many lines after its first, if a shared pause allows it.
_LINES = 50
# Aligners overlap neighbouring words a little, and the file's order is then the spoken one.
_SLACK_SECONDS = 1.0


class CtmReferences:
    """A ctm file of references."""

    def __init__(self, path: str, tokenizer: ScliteTokenizer, note: Note) -> None:
        self.tokenizer, self.note = tokenizer, note
        source = open_input(path, tokenizer)
        self.words = self._read(source)
        if not self.words:
            raise source.empty()

    def pair_with(self, path: str) -> list[SentencePair]:
        source = open_input(path, self.tokenizer)
        spoken = self._read(source)
        check_channels(self.words, spoken, source, self.note)
        return [pair for key in self.words for pair in self._pairs(key, spoken.get(key, []))]

    def _read(self, source: Source) -> Channels:
        words = ctm.read_words(source, as_sclite=True)
        return by_channel(words, source, self.tokenizer.letters, self.note, _SLACK_SECONDS)

    def _pairs(self, key: Key, heard: list[Segment]) -> Iterator[SentencePair]:
        name = "-".join(key)
        speaker = self.tokenizer.letters.as_bytes(name)
        for number, (ref, hyp) in enumerate(_pieces(self.words[key], heard)):
            texts = self._text(ref), self._text(hyp, ctm.confidences_of(hyp))
            yield SentencePair(f"{name}-{number:04}", speaker, place(key), *texts)

    def _text(self, words: list[Segment], confidences: tuple[float, ...] = ()) -> Text:
        text = " ".join([word.text for word in words])
        return self.tokenizer.split(self.tokenizer.letters.lower(text), confidences)


class _Pause(NamedTuple):
    """A pause, perhaps of no length, `after` so many words, the last begun at `word_start`."""

    after: int
    word_start: float
    start: float
    end: float


class _WordQueue:
    """One channel's words, of which the first `taken` are in pieces already."""

    def __init__(self, words: list[Segment]) -> None:
        self.words, self.taken = words, 0
        sizes = (sum(each != NOTHING for each in word.text.split()) or 1 for word in words)
        self._lines = list(accumulate(sizes, initial=0))

    def lines_left(self) -> int:
        return self._lines[-1] - self._lines[self.taken]

    def pauses(self, lines: int) -> Iterator[_Pause]:
        """The pauses within so many lines, the latest first, but none beside an alternation."""
        last = bisect_right(self._lines, self._lines[self.taken] + 1 + lines) - 1
        for count in range(last, self.taken + 1, -1):
            word, *following = pair = self.words[count - 1 : count + 1]
            if not any(" " in each.text for each in pair):
                end = (following[0].start or 0.0) if following else inf
                start = word.start or 0.0
                # sclite adds the duration in binary, which decides whether two pauses touch.
                yield _Pause(count, start, start + word.duration, end)

    def take(self, count: int) -> list[Segment]:
        first, self.taken = self.taken, count
        return self.words[first:count]


def _pieces(
    said: list[Segment], heard: list[Segment]
) -> Iterator[tuple[list[Segment], list[Segment]]]:
    ref, hyp = _WordQueue(said), _WordQueue(heard)
    while ref.lines_left() or hyp.lines_left():
        lines, counts = _LINES, None
        while not counts and max(ref.lines_left(), hyp.lines_left()) > lines:
            counts = _shared_pause(ref.pauses(lines), hyp.pauses(lines))
            lines *= 2
        ref_count, hyp_count = counts or (len(said), len(heard))
        yield ref.take(ref_count), hyp.take(hyp_count)


def _shared_pause(refs: Iterator[_Pause], hyps: Iterator[_Pause]) -> tuple[int, int] | None:
    """The words before the latest pauses that touch, with no word heard after the last one said."""
    ref, hyp = next(refs, None), next(hyps, None)
    while ref and hyp:
        if hyp.start > ref.end or hyp.word_start > ref.start or hyp.start > hyp.end:
            hyp = next(hyps, None)
        elif ref.start > min(hyp.end, ref.end):
            ref = next(refs, None)
        else:
            return ref.after, hyp.after
    return None
