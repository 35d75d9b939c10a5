"""Differences that change the meaning: a negation lost or gained, or a number changed."""

import re
from functools import cache
from typing import NamedTuple

from misheard.data.alignment import Alignment
from misheard.scoring.judging.differences import Difference
from misheard.text.lexicon import Lexicon

# These are parts of a number only beside one.
_ONLY_IN_NUMBERS = frozenset(["minus", "point", "o", "oh", "负", "点"])
_FIGURE = re.compile(r"(?:^-)?\d+(?:[.,]\d+)*")


class ChangeOfMeaning(NamedTuple):
    """`kind` is "negation_lost", "negation_gained" or "number_changed"."""

    kind: str
    difference: Difference


class Meaning:
    """Finds the changes of meaning among the differences that remain as spoken."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._in_number = cache(lambda token: token in _ONLY_IN_NUMBERS or lexicon.is_number(token))
        self._value = cache(self._value_of)

    def changes(self, alignment: Alignment, differences: list[Difference]) -> list[ChangeOfMeaning]:
        changes = [
            ChangeOfMeaning(kind, each)
            for each in differences
            if (kind := self._negation(alignment, each))
        ]
        for each in self._whole_numbers(alignment, differences):
            if self._numbers_differ(*each.tokens(alignment)):
                changes.append(ChangeOfMeaning("number_changed", each))
        return changes

    def _negation(self, alignment: Alignment, difference: Difference) -> str | None:
        lexicon = self._lexicon
        before = lexicon.negations(alignment.ref, difference.ref)
        after = lexicon.negations(alignment.hyp, difference.hyp)
        if before > after:
            return "negation_lost"
        is_gained = after > before and lexicon.may_gain_negation(alignment.ref, difference.ref)
        return "negation_gained" if is_gained else None

    def _whole_numbers(
        self, alignment: Alignment, differences: list[Difference]
    ) -> list[Difference]:
        """The differences that touch a number, widened to all of it: 三十五 heard as 三十."""
        tokens, in_number = alignment.ref, self._in_number
        found: list[Difference] = []
        limits = [each.ref.start for each in differences[1:]] + [len(tokens)]
        floor = 0
        for each, limit in zip(differences, limits, strict=False):
            said, heard = each.tokens(alignment)
            # A numeral in place of another character is usually a garbled word: 谷一 as 五一.
            own = said if said and self._lexicon.is_unspaced else said + heard
            errors, ref, hyp = each
            start, stop = ref.start, ref.stop
            if any(map(in_number, own)):
                while start > floor and in_number(tokens[start - 1]):
                    start -= 1
                while stop < limit and in_number(tokens[stop]):
                    stop += 1
                wide_hyp = range(hyp.start - (ref.start - start), hyp.stop + (stop - ref.stop))
                whole = Difference(errors, range(start, stop), wide_hyp)
                goes_on = found and found[-1].ref.stop == start
                found.append(found.pop().through(whole) if goes_on else whole)
            floor = stop
        return found

    def _numbers_differ(self, ref: list[str], hyp: list[str]) -> bool:
        before, after = self._numbers(ref), self._numbers(hyp)
        if before and after:
            return "".join(map(self._value, before)) != "".join(map(self._value, after))
        alone = before or after
        if len(alone) != 1:
            return bool(alone)
        # A lone numeral is usually part of a name (三星), and "one" or "second" often no number.
        return not (self._lexicon.is_unspaced or self._value(alone[0]) == "1" or alone == ["2nd"])

    def _numbers(self, tokens: list[str]) -> list[str]:
        found = list(filter(self._in_number, tokens))
        return [] if _ONLY_IN_NUMBERS.issuperset(found) else found

    def _value_of(self, word: str) -> str:
        """One form for a number that has several: "2" for "два", "двух" and "2-х"."""
        if figures := _FIGURE.findall(word):
            return "".join(figures)
        readings = self._lexicon.language.readings
        if readings and not self._lexicon.is_unspaced and word.isalpha():
            for figure in map(str, range(101)):
                if (figure, word) in readings(figure, word):
                    return figure
        return word.replace("两", "二")
