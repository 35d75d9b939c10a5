"""A side's segments as tokens, with the words of a word-level file normalised together."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from misheard.data.segments import Segment, Word
from misheard.pairing.matching import Settings
from misheard.text.scanning import mixed_tokens
from misheard.text.tokenizer import Tokenizer

# A longer silence, in seconds, ends a run of words.
_PAUSE = 1.0
# Chinese or Japanese segments longer than this on average are clauses, not words.
_LONGEST_MEAN_WORD = 4
# A word-level file may hold the odd phrase, such as a name: one in this many segments.
_SEGMENTS_A_PHRASE = 20


class Passage(NamedTuple):
    """A segment, at `position` among those given.

    `units` are its `tokens`, or their characters where the reference sets the words. `words` are
    the segment's, if it lists them.
    """

    position: int
    speaker: str
    start: float
    end: float
    written: str
    tokens: list[str]
    units: list[str]
    words: tuple[Word, ...] = ()


class Passages:
    """One side's passages: in order of time if all have times, and as given if not."""

    def __init__(
        self,
        segments: Sequence[Segment],
        tokens_of: Callable[[str], list[str]],
        by_character: bool,
        settings: Settings,
    ) -> None:
        self.timed = all(each.start is not None and each.end is not None for each in segments)
        self._word_level = self.timed and _are_words([each.text for each in segments])
        passages = [
            Passage(position, each.speaker or "", each.start or 0, each.end or 0, each.text, [], [])
            for position, each in enumerate(segments)
        ]
        if self.timed:
            passages.sort(key=lambda passage: passage.start)
        in_runs = self._word_level and _reads_across_words(settings)
        found = {}
        for run in _runs(passages, in_runs):
            for each in _read(run, tokens_of, settings.tokenizer()):
                units = mixed_tokens(" ".join(each.tokens)) if by_character else each.tokens
                words = segments[each.position].words
                found[each.position] = each._replace(units=units, words=words)
        self.passages = [found[passage.position] for passage in passages]

    def turns(self) -> list[list[Passage]]:
        """Each passage alone or, if they are words, each speaker's runs of them."""
        return _runs(self.passages, self._word_level)


def _runs(passages: list[Passage], are_joined: bool) -> list[list[Passage]]:
    """Each speaker's passages from pause to pause, if they `are_joined`; else each alone."""
    if not are_joined:
        return [[passage] for passage in passages]
    runs: list[list[Passage]] = []
    open_runs: dict[str, list[Passage]] = {}
    for passage in passages:
        run = open_runs.get(passage.speaker)
        if run is None or passage.start - run[-1].end > _PAUSE:
            run = open_runs[passage.speaker] = []
            runs.append(run)
        run.append(passage)
    return runs


def by_speaker(passages: Iterable[Passage]) -> dict[str, list[Passage]]:
    """Each speaker's passages, in order of name, so that a file's order decides no tie."""
    spoken: dict[str, list[Passage]] = {}
    for passage in passages:
        spoken.setdefault(passage.speaker, []).append(passage)
    return {name: spoken[name] for name in sorted(spoken)}


def _are_words(texts: list[str]) -> bool:
    phrases = sum(len(text.split(None, 1)) > 1 for text in texts)
    if phrases > len(texts) / _SEGMENTS_A_PHRASE:
        return False
    return len(mixed_tokens(" ".join(texts))) <= _LONGEST_MEAN_WORD * len(texts)


def _reads_across_words(settings: Settings) -> bool:
    cuts_anew = settings.tokenization.segmenter not in ("reference", "space")
    return cuts_anew or settings.normalization.scanned_profile() is None


def _read(
    run: list[Passage], tokens_of: Callable[[str], list[str]], tokenizer: Tokenizer
) -> Iterator[Passage]:
    """Give each token to the word where it starts, which takes in the others that made it."""
    written = " ".join([word.written for word in run])
    tokens = tokens_of(written)
    if len(run) == 1:
        yield run[0]._replace(tokens=tokens)
        return
    places = tokenizer.places(written, tokens)
    ends = list(accumulate(len(word.written) + 1 for word in run))
    owned: list[list[str]] = [[] for _ in run]
    last_words = list(range(len(run)))
    owner = 0
    for index, token in enumerate(tokens):
        first = min(bisect_right(ends, places.start(index)), len(run) - 1)
        owner = first if first > last_words[owner] else owner
        owned[owner].append(token)
        last_words[owner] = max(last_words[owner], bisect_left(ends, places.end(index)))
    taken = -1
    for number, word in enumerate(run):
        if number <= taken:
            yield word._replace(written="")
            continue
        taken = last_words[number]
        words = run[number : taken + 1]
        text = " ".join([each.written for each in words])
        yield word._replace(end=max(each.end for each in words), written=text, tokens=owned[number])
