"""Numbers in words, read back by checking them against the language's own ways to spell them."""

from collections.abc import Iterator
from functools import cached_property

from misheard.text.languages.digit_strings import Group
from misheard.text.languages.regrouping import Regrouping, Side
from misheard.text.languages.standard.speech import Speech

# Every number is said with these, and with the names of scales.
_PARTS = (*range(100), *range(100, 1001, 100))
# In tokens: "quatre vingt dix neuf".
_LONGEST_PART = 4
_MOST_DIGITS = 12


class SpelledNumbers:
    """One language's cardinals. Strings hold only the forms for counting, which have no case."""

    def __init__(self, speech: Speech) -> None:
        self._speech = speech

    def counted_at(self, tokens: list[str], at: int) -> Group | None:
        """The number in a counting form that starts at this token."""
        if tokens[at] not in self.first_words:
            return None
        return self._longest(tokens, at, self._counting, "counting")

    def cardinal_at(self, tokens: list[str], at: int) -> Group | None:
        """The number in any case or gender that starts at this token."""
        if not self._speech.is_number(tokens[at]) and tokens[at] not in self.first_words:
            return None
        return self._longest(tokens, at, self._inflected, "cardinal")

    def regroupings(self, ref: Side, hyp: Side) -> Iterator[Regrouping]:
        """A wrong number in words as a figure, and a wrong figure in words, so both count alike.

        A right one is left to the readings, which know when it must not meet the reference's.
        """
        spelled = {group.value for group in self._cardinals(ref.tokens)}
        figures = [at for at, token in enumerate(hyp.tokens) if token.isdecimal()]
        in_numbers = set(figures)
        for start, stop, value, *_ in self._cardinals(hyp.tokens):
            in_numbers.update(range(start, stop))
            if stop - start > 1 and value not in ref.tokens:
                yield Regrouping((start, 0), (stop, 0), [value])
        for at in figures if spelled else ():
            figure = hyp.tokens[at]
            is_alone = in_numbers.isdisjoint((at - 1, at + 1))
            is_number = figure[0] != "0" and len(figure) <= _MOST_DIGITS
            if is_alone and is_number and figure not in spelled:
                for form in self._speech.with_spaces(int(figure), "cardinal"):
                    yield Regrouping((at, 0), (at + 1, 0), form.split())

    @cached_property
    def first_words(self) -> frozenset[str]:
        """The words that a number in a counting form can start with."""
        return frozenset(form.split()[0] for form in self._counting)

    @cached_property
    def _inflected_first_words(self) -> frozenset[str]:
        return frozenset(form.split()[0] for form in self._inflected)

    @cached_property
    def _counting(self) -> dict[str, int]:
        return self._parts("counting")

    @cached_property
    def _inflected(self) -> dict[str, int]:
        return self._parts("cardinal")

    def _parts(self, kind: str) -> dict[str, int]:
        spelled = self._speech.with_spaces
        # A hundred may have another form before a smaller number: "cien", but "ciento uno".
        parts = {form.rpartition(" ")[0]: 100 for form in spelled(101, kind)}
        parts |= {form: value for value in _PARTS for form in spelled(value, kind)}
        return {form: value for form, value in parts.items() if form}

    def _cardinals(self, tokens: list[str]) -> Iterator[Group]:
        done = 0
        for at, token in enumerate(tokens):
            may_start = at >= done and token in self._inflected_first_words
            if may_start and (group := self._longest(tokens, at, self._inflected, "cardinal")):
                yield group
                done = group.stop

    def _longest(
        self, tokens: list[str], start: int, parts: dict[str, int], kind: str
    ) -> Group | None:
        found = None
        for stop, value in self._sums(tokens, start, parts):
            forms = self._speech.spell(value, kind)
            if "".join(tokens[start:stop]) in forms:
                found = Group(start, stop, str(value), (str(value),), in_words=True)
        return found

    def _sums(self, tokens: list[str], at: int, parts: dict[str, int]) -> Iterator[tuple[int, int]]:
        """After each part, where it ends and what the parts so far would come to."""
        total, may_skip = 0, False
        while at < len(tokens):
            if total and (power := self._speech.scales.get(tokens[at])):
                higher, lower = divmod(total, 10**power)
                total, at = higher * 10**power + lower * 10**power, at + 1
            elif part := _part_at(tokens, at, parts):
                # A part fills the zeros of those before it.
                if total % 10 ** len(str(part[1])):
                    return
                total, at = total + part[1], part[0]
            elif may_skip:
                # One word may link two parts: "cento e doze".
                at, may_skip = at + 1, False
                continue
            else:
                return
            yield at, total
            may_skip = total >= 100
            if not total or len(str(total)) > _MOST_DIGITS:
                return


def _part_at(tokens: list[str], at: int, parts: dict[str, int]) -> tuple[int, int] | None:
    for stop in range(min(at + _LONGEST_PART, len(tokens)), at, -1):
        if (value := parts.get(" ".join(tokens[at:stop]))) is not None:
            return stop, value
    return None
