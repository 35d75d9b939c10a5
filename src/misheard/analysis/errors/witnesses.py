"""Wrong words that several unrelated systems wrote, and that were therefore probably said."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import combinations
from typing import TypeAlias

from misheard.analysis.errors.votes import FEWEST_VOTES
from misheard.scoring.judging.differences import Error
from misheard.scoring.score import Score

# For an utterance and a token that was wrongly written in it: the places in the reference.
Places: TypeAlias = dict[tuple[Hashable, str | None], list[int]]

# In tokens. Two alignments may put one added word on either side of its neighbours.
_NEAR = 3
# Variants of one model write rare words wrongly in the same way: this share of them, and this many.
_KIN_SHARE = 0.4
_KIN_ERRORS = 50


class Witnesses:
    """All the systems of one test set, as spoken. Variants of one model have one vote."""

    def __init__(self, scores: Iterable[Score] = ()) -> None:
        self._scores = list(scores)
        self.are_enough = len(self._scores) >= FEWEST_VOTES

    def times_heard(self, error: Error) -> int:
        """How many copies of an error's word enough systems wrote there, its own among them."""
        return self._agreed(error, FEWEST_VOTES)

    def was_heard_by_most(self, error: Error) -> bool:
        return self._agreed(error, max(FEWEST_VOTES, len(self._families) // 2 + 1)) > 0

    def _agreed(self, error: Error, votes: int) -> int:
        def copies(places: Places) -> int:
            found = places.get((error.id, error.hyp), ())
            return sum(abs(at - error.ref_at) <= _NEAR for at in found)

        counts = sorted(max(map(copies, family)) for family in self._families)
        return counts[-votes] if len(counts) >= votes else 0

    @cached_property
    def _families(self) -> list[list[Places]]:
        places, rare = zip(*map(_wrong_words, self._scores), strict=True)
        family = list(range(len(places)))
        for (one, ours), (other, theirs) in combinations(enumerate(rare), 2):
            if len(ours & theirs) >= max(_KIN_ERRORS, _KIN_SHARE * (len(ours) + len(theirs)) / 2):
                family = [family[one] if each == family[other] else each for each in family]
        members = defaultdict(list)
        for name, own in zip(family, places, strict=True):
            members[name].append(own)
        return list(members.values())


def _wrong_words(score: Score) -> tuple[Places, set[Hashable]]:
    """Where one system wrote each wrong token, and what it made of each rare word."""
    places: Places = defaultdict(list)
    rare: set[Hashable] = set()
    for utterance in (each for each in score.judged.utterances if each.errors):
        key, alignment = utterance.id, utterance.alignment
        is_rare = score.judges.of(key).lexicon.is_rare
        for said, heard in alignment.runs():
            tokens = alignment.hyp[heard.start : heard.stop]
            for offset, token in enumerate(tokens):
                places[key, token].append(said.start + min(offset, len(said)))
            if tokens and any(map(is_rare, alignment.ref[said.start : said.stop])):
                rare.add((key, said, *tokens))
    return places, rare
