"""Wrappers: what a speech language model writes around a transcript, such as "Here it is:".

No phrase is known in advance. A wrapper is what one system keeps adding before or after the
speech, or what it adds there before a colon or in Roman letters among others.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

from misheard.kernels.calls import sequence_distance, sequence_operations
from misheard.kernels.rule import DEFAULT_RULE
from misheard.pairing.batches import Batch
from misheard.scoring.judging.wrong_language import SHORTEST_FOREIGN
from misheard.text.basic import BASIC
from misheard.text.characters import UNSPACED, classify
from misheard.text.places import WrittenPlaces
from misheard.text.scanning import scan

Phrase: TypeAlias = tuple[str, ...]

# A habit shows in this share of the utterances, and each of its wordings so many times.
_LEAST_SHARE = 0.02
_LEAST_TIMES = 3
# In tokens. What is added may be longer than a phrase, since it may say the speech again.
_LONGEST_PHRASE = 30
_LONGEST_ADDED = 100
# A phrase that comes up all through a long text can close it only near its end.
_MOST_CLOSINGS = 6
# The colon of "10:30" or "http://" announces nothing.
_ANNOUNCEMENT = re.compile(r"[^:：]{1,200}(?:：|:(?![\d/]))")
_QUOTES = "\"'“”「」"


class Sides(NamedTuple):
    """An utterance's tokens. The hypothesis's first `announced` ones stand before a colon."""

    ref: list[str]
    hyp: list[str]
    announced: int

    @staticmethod
    def of(
        ref: list[str], hyp: list[str], text: str, tokenize: Callable[[str], list[str]]
    ) -> "Sides":
        """`text` is the hypothesis as written."""
        found = _ANNOUNCEMENT.match(text)
        return Sides(ref, hyp, len(tokenize(found[0])) if found else 0)


class Wrappers:
    """The openings and closings of one system, from those of its utterances that may have any."""

    def __init__(self, candidates: Iterable[Sides], utterances: int) -> None:
        openings: Counter[Phrase] = Counter()
        closings: Counter[Phrase] = Counter()
        for ref, hyp, _ in candidates:
            openings.update(_phrases(hyp[: _added(ref, hyp)], ref))
            closings.update(_phrases(hyp[len(hyp) - _added(ref[::-1], hyp[::-1]) :], ref))
        self.openings = _habits(openings, utterances)
        self.closings = _habits(closings, utterances)
        self._closing_starts = {phrase[0] for phrase in self.closings}

    def inside(self, sides: Sides) -> range:
        """The hypothesis's tokens inside its wrapper. No match with the reference is left out."""
        ref, hyp, announced = sides
        starts, stops = {0, *_lengths(self.openings, hyp)}, {len(hyp)}
        if 0 < announced < len(hyp) and announced <= _added(ref, hyp):
            starts.add(announced)
        if len(hyp) - len(ref) >= SHORTEST_FOREIGN and (foreign := _foreign(ref, hyp)):
            start, stop = _added(ref, hyp), len(hyp) - _added(ref[::-1], hyp[::-1])
            if foreign.issuperset(range(start - SHORTEST_FOREIGN, start)):
                starts.add(start)
            if foreign.issuperset(range(stop, stop + SHORTEST_FOREIGN)):
                stops.add(stop)
        for at, length in list(self._closings_in(hyp))[-_MOST_CLOSINGS:]:
            # A model may give the speech twice, on both sides of the phrase.
            stops.add(at)
            starts.add(at + length)
        if len(starts) == len(stops) == 1 or not ref:
            return range(len(hyp))
        hits = sequence_operations(ref, hyp, DEFAULT_RULE).count("C")
        choices = []
        for start, stop in product(starts, stops):
            steps = sequence_operations(ref, hyp[start:stop], DEFAULT_RULE)
            if start <= stop and steps.count("C") >= hits:
                choices.append((len(steps) - steps.count("C"), stop - start, start))
        _, length, start = min(choices)
        return range(start, start + length)

    def name(self, removed: list[str]) -> str:
        """Some removed tokens, shortened to the phrase that they start with."""
        length = max(_lengths(self.openings | self.closings, removed), default=len(removed))
        return " ".join(removed[:length]) + (" ..." if length < len(removed) else "")

    def _closings_in(self, hyp: list[str]) -> Iterator[tuple[int, int]]:
        """The place and the length of each."""
        for at, token in enumerate(hyp if self.closings else ()):
            following = hyp[at : at + _LONGEST_PHRASE] if token in self._closing_starts else []
            if lengths := _lengths(self.closings, following):
                yield at, max(lengths)


def _added(ref: list[str], hyp: list[str]) -> int:
    """How many of the first tokens are only added: without each there is one error fewer."""
    errors, most = sequence_distance(ref, hyp), min(len(hyp) - 1, _LONGEST_ADDED)
    count = 0
    while ref and count < most and sequence_distance(ref, hyp[count + 1 :]) == errors - count - 1:
        count += 1
    return count


def _foreign(ref: list[str], hyp: list[str]) -> set[int]:
    """The places of words in Roman letters, if the speech is written without them on both sides."""
    if any(map(_is_roman, ref)) or 2 * len(set(ref).difference(hyp)) > len(set(ref)):
        return set()
    return {at for at, token in enumerate(hyp) if _is_roman(token)}


def _is_roman(token: str) -> bool:
    return token[0].isascii() and token[0].isalpha()


def _phrases(added: list[str], ref: list[str]) -> Iterator[Phrase]:
    """The phrases of two words or more that start some added tokens, and do not end in speech."""
    words = 0.0
    for length, token in enumerate(added[:_LONGEST_PHRASE], 1):
        words += 0.5 if classify(token[0])[0] == UNSPACED else 1
        is_loop = 2 * len(set(added[:length])) <= length
        if words >= 2 and token not in ref and not is_loop:
            yield tuple(added[:length])


def _habits(counts: Counter[Phrase], utterances: int) -> set[Phrase]:
    """The phrases that recur, and that start as some frequent one does."""
    recurring = {phrase for phrase, count in counts.items() if count >= _LEAST_TIMES}
    frequent = {x[0] for x in recurring if counts[x] >= _LEAST_SHARE * utterances}
    return {phrase for phrase in recurring if phrase[0] in frequent}


def _lengths(phrases: set[Phrase], tokens: list[str]) -> list[int]:
    """The lengths of the phrases that these tokens start with."""
    most = min(len(tokens), _LONGEST_PHRASE) if phrases else 0
    return [length for length in range(1, most + 1) if tuple(tokens[:length]) in phrases]


def strip_wrappers(batch: Batch) -> tuple[Batch, Counter[str]]:
    """All of a system's pairs without their wrappers, and how often each wrapper was removed."""
    batch.require_strings()
    pairs = [
        Sides.of(_tokens(ref), _tokens(hyp), hyp, _tokens)
        for ref, hyp in zip(batch.refs, batch.hyps, strict=True)
    ]
    wrappers, spell = Wrappers(pairs, len(pairs)), cache(_tokens)
    removed: Counter[str] = Counter()
    hyps = []
    for text, sides in zip(batch.hyps, pairs, strict=True):
        tokens, inside = sides.hyp, wrappers.inside(sides)
        if len(inside) < len(tokens):
            outside = tokens[: inside.start], tokens[inside.stop :]
            removed.update(wrappers.name(each) for each in outside if each)
            text = _cut(WrittenPlaces(text, tokens, spell), inside, len(tokens))
        hyps.append(text)
    return batch._replace(hyps=hyps), removed


def _cut(places: WrittenPlaces, inside: range, length: int) -> str:
    if not inside:
        return ""
    start = places.start(inside.start) if inside.start else 0
    stop = places.start(inside.stop) if inside.stop < length else None
    return places.written[start:stop].strip().strip(_QUOTES)


def _tokens(text: str) -> list[str]:
    return scan(text, BASIC, "mixed").split()
