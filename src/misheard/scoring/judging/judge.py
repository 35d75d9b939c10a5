"""The judgement of each distinct difference between texts as they are spoken."""

from collections.abc import Hashable
from functools import cache, cached_property
from typing import Any, NamedTuple

from misheard.data.alignment import Alignment
from misheard.pairing.matching import Settings
from misheard.scoring.judging.differences import Difference, Error, find_differences, widened
from misheard.scoring.judging.meaning import ChangeOfMeaning, Meaning
from misheard.scoring.judging.mishearings import Part, character_parts, word_parts
from misheard.scoring.judging.word_causes import Mishearing, Reason
from misheard.text.lexicon import lexicon_of
from misheard.text.quantities import Quantities
from misheard.text.scanning import operations

# A letter that is added costs less than one that is wrong or lost.
_ADDED_LETTER = 0.5


class Judgement:
    """What the tokens of a difference show, wherever it stands. It is worked out on demand."""

    def __init__(self, judge: "Judge", errors: list[Error]) -> None:
        self._judge, self._errors = judge, errors

    @cached_property
    def reasons(self) -> list[tuple[Part, Reason]]:
        """Its mishearings, each with the cause that its words show."""
        parts = word_parts(self._errors, self._judge.lexicon.language.hesitations)
        return [(part, self._judge.reason(*part[1:])) for part in parts]

    @cached_property
    def wrong_letters(self) -> float:
        """The letters that are wrong, lost or added."""
        said = "".join([error.ref or "" for error in self._errors])
        heard = "".join([error.hyp or "" for error in self._errors])
        steps = operations(said, heard, "char")
        return steps.count("S") + steps.count("D") + _ADDED_LETTER * steps.count("I")


class Judge:
    """Judges differences in one language, under `settings` that score it as spoken."""

    def __init__(self, settings: Settings, code: str | None) -> None:
        self.settings, self.tokenizer = settings, settings.tokenizer()
        self.lexicon = lexicon = lexicon_of(code)
        self.quantities = Quantities(lexicon)
        self.meaning = Meaning(lexicon, self.quantities)
        keeps = settings.normalization.keep_hesitations
        self.reason = cache(lambda *fields: Mishearing(lexicon, keeps, *fields).reason())
        self._judgements: dict[tuple[Any, ...], Judgement] = {}
        self._memory: dict[Any, Any] = {}

    def judgement(self, difference: Difference) -> Judgement:
        key = tuple([(error.ref, error.hyp) for error in difference.errors])
        if key not in self._judgements:
            self._judgements[key] = Judgement(self, difference.errors)
        return self._judgements[key]

    def align(self, ref: str, hyp: str) -> Alignment:
        return Alignment(*self.tokenizer.align(ref, hyp, self._memory))

    def hear(self, key: Hashable, alignment: Alignment) -> "Heard":
        """The utterance with this id and this alignment as spoken."""
        return Heard(self, alignment, find_differences(key, alignment))


class Heard(NamedTuple):
    """An utterance as spoken: its alignment in `mixed` tokens, and the differences that remain."""

    judge: Judge
    alignment: Alignment
    differences: list[Difference]

    def reasons(self) -> list[tuple[Difference, list[tuple[Part, Reason]]]]:
        """Each difference in whole words, with its mishearings and what their words show."""
        judge, lexicon = self.judge, self.judge.lexicon
        if not lexicon.segmenter:
            return [(each, judge.judgement(each).reasons) for each in self.differences]
        starts = lexicon.word_starts(tuple(self.alignment.ref))
        found = []
        for each in widened(self.differences, self.alignment.ref_len, starts.__contains__):
            if "".join([error.ref or error.hyp or "" for error in each.errors]).isascii():
                found.append((each, judge.judgement(each).reasons))
                continue
            parts = character_parts(each, self.alignment, starts, lexicon.pairs_characters)
            found.append((each, [(part, judge.reason(*part[1:])) for part in parts]))
        return found

    def changes(self) -> list[ChangeOfMeaning]:
        """The changes of meaning."""
        return self.judge.meaning.changes(self.alignment, self.differences)
