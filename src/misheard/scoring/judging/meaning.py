"""Differences that change the meaning: of a value, an answer, a negation, or to the opposite."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, compress
from typing import NamedTuple

from misheard.data.alignment import Alignment
from misheard.scoring.judging.differences import Difference, widened
from misheard.scoring.judging.entities import STRINGS, Entity, Text
from misheard.scoring.judging.side_steps import SideSteps
from misheard.text.lexicon import Lexicon
from misheard.text.quantities import Quantities

# A change among more wrong words than this is part of a garbled stretch, which no reader trusts.
_MOST_ERRORS = 3
# In tokens: how far a wrong unit or letter, or a repeat, may be from its number.
_REACH = 4


class ChangeOfMeaning(NamedTuple):
    """A difference that changes the meaning. `kind` is a name in `VALUE_RULES` or `WORD_RULES`."""

    kind: str
    difference: Difference


class _Place(NamedTuple):
    """A difference, with any entities that it touches on each side."""

    lexicon: Lexicon
    alignment: Alignment
    difference: Difference
    said: list[Entity]
    heard: list[Entity]


def _values(entities: list[Entity]) -> list[str]:
    """Their distinct values. A speaker may say a number twice, and a recogniser write it once."""
    return list(dict.fromkeys(value for each in entities for value in each.values))


def _as_string(entities: list[Entity]) -> str:
    """Their values as one string. Anything before a plus is a false start."""
    return "".join(value for each in entities for value in each.values).rpartition("+")[2]


def _may_be_a_word(entity: Entity) -> bool:
    """A month alone may be a garbled word, as in "listen april" for "lisinopril"."""
    return entity.is_doubtful or (entity.type == "date" and len(entity.values) == 1)


def _has_other_values(place: _Place) -> bool:
    said, heard = place.said, place.heard
    if not (said and heard) and all(map(_may_be_a_word, said + heard)):
        return False
    read = _as_string if any(each.type in STRINGS for each in said + heard) else _values
    if read(said) == read(heard):
        return False
    # A number may be written together with a word: "twoway".
    ref, hyp = place.difference.tokens(place.alignment)
    return not place.lexicon.has_joined_number(ref, hyp)


def _has_other_unit(place: _Place) -> bool:
    sides = _values(place.said), _values(place.heard)
    said, heard = ([value for value in side if value[0].isdecimal()] for side in sides)
    has_unit = any(each.type in ("money", "measure") for each in place.said + place.heard)
    has_same_sign = ("minus" in sides[0]) == ("minus" in sides[1])
    return has_unit and said == heard and has_same_sign and _has_other_values(place)


def _is_other_answer(place: _Place) -> bool:
    language = place.lexicon.language
    said, heard = map(place.lexicon.words_in, place.difference.tokens(place.alignment))
    if not (said and heard):
        return False
    yes, no = language.affirmations, language.refusals
    return (said <= yes and heard <= no) or (said <= no and heard <= yes)


def _negations(place: _Place) -> tuple[int, int]:
    count, (_, ref, hyp) = place.lexicon.negations, place.difference
    return count(place.alignment.ref, ref), count(place.alignment.hyp, hyp)


def _loses_negation(place: _Place) -> bool:
    said, heard = _negations(place)
    return bool(said and not heard)


def _gains_negation(place: _Place) -> bool:
    said, heard = _negations(place)
    if said or not heard:
        return False
    return place.lexicon.may_gain_negation(place.alignment.ref, place.difference.ref)


def _is_opposite(place: _Place) -> bool:
    said, heard = map(place.lexicon.words_in, place.difference.tokens(place.alignment))
    return any(not heard.isdisjoint(place.lexicon.opposites(word)) for word in said - heard)


# The kind of a change is that of the first rule that holds.
VALUE_RULES: dict[str, Callable[[_Place], bool]] = {
    "unit_changed": _has_other_unit,
    "number_changed": _has_other_values,
}
WORD_RULES: dict[str, Callable[[_Place], bool]] = {
    "answer_reversed": _is_other_answer,
    "negation_lost": _loses_negation,
    "negation_gained": _gains_negation,
    "opposite": _is_opposite,
}


class Meaning:
    """Finds the changes of meaning among the differences that remain as spoken."""

    def __init__(self, lexicon: Lexicon, quantities: Quantities) -> None:
        self._lexicon, self._quantities = lexicon, quantities
        self._may_be_value = cache(lambda x: lexicon.is_number(x) or quantities.names_a_date(x))

    def changes(self, alignment: Alignment, differences: list[Difference]) -> list[ChangeOfMeaning]:
        changes = []
        for each in differences:
            if len(each.errors) <= _MOST_ERRORS:
                changes += _first(WORD_RULES, _Place(self._lexicon, alignment, each, [], []))
        if windows := self._near_values(alignment, differences):
            for place in self._places(alignment, differences, windows):
                changes += _first(VALUE_RULES, place)
        return changes

    def _near_values(self, alignment: Alignment, differences: list[Difference]) -> list[Difference]:
        """The differences near a value, widened past it. Only these are searched for entities."""
        values = compress(range(alignment.ref_len), map(self._may_be_value, alignment.ref))
        near = {at for value in values for at in range(value - _REACH + 1, value + _REACH + 1)}
        windows = widened(differences, alignment.ref_len, lambda at: at not in near)
        return [x for x in windows if any(map(self._may_be_value, chain(*x.tokens(alignment))))]

    def _places(
        self, alignment: Alignment, differences: list[Difference], windows: list[Difference]
    ) -> Iterator[_Place]:
        """Each stretch of entities with values that has errors, but is not garbled."""
        ref_steps, hyp_steps = SideSteps(alignment.ops, "I"), SideSteps(alignment.ops, "D")
        said = [each for window in windows for each in self._valued(alignment.ref, window.ref)]
        heard = [each for window in windows for each in self._valued(alignment.hyp, window.hyp)]
        spans = [ref_steps.steps_of(each.tokens) for each in said]
        spans += [hyp_steps.steps_of(each.tokens) for each in heard]
        in_entities = {step for span in spans for step in span}
        wrong = [step for step, op in enumerate(alignment.ops) if op != "C"]
        errors = [error for each in differences for error in each.errors]
        for stretch in _stretches(in_entities.union(wrong)):
            own = errors[bisect_left(wrong, stretch.start) : bisect_left(wrong, stretch.stop)]
            has_entity = not in_entities.isdisjoint(stretch)
            is_garbled = sum(step not in in_entities for step in stretch) > _MOST_ERRORS
            if own and has_entity and not is_garbled:
                ref, hyp = ref_steps.tokens_in(stretch), hyp_steps.tokens_in(stretch)
                ours, theirs = _within(said, ref), _within(heard, hyp)
                sides = ours or _repeated(theirs, said, ref), theirs or _repeated(ours, heard, hyp)
                yield _Place(self._lexicon, alignment, Difference(own, ref, hyp), *sides)

    def _valued(self, tokens: list[str], part: range) -> Iterator[Entity]:
        """The entities with values in a part of the tokens."""
        text = Text(self._lexicon, self._quantities, tokens[part.start : part.stop])
        for each in text.entities:
            if each.values:
                yield each._replace(tokens=part[each.tokens.start : each.tokens.stop])


def _first(rules: dict[str, Callable[[_Place], bool]], place: _Place) -> list[ChangeOfMeaning]:
    for kind, holds in rules.items():
        if holds(place):
            return [ChangeOfMeaning(kind, place.difference)]
    return []


def _stretches(steps: set[int]) -> Iterator[range]:
    """The runs of consecutive steps."""
    for start in sorted(step for step in steps if step - 1 not in steps):
        stop = start
        while stop in steps:
            stop += 1
        yield range(start, stop)


def _within(entities: list[Entity], tokens: range) -> list[Entity]:
    ends = (tokens.start, tokens.stop)
    first, stop = (bisect_left(entities, at, key=lambda each: each.tokens.start) for at in ends)
    return entities[first:stop]


def _repeated(alone: list[Entity], others: list[Entity], gap: range) -> list[Entity]:
    """The other side's entities near a gap that say the same as those that only one side has."""
    near = _within(others, range(gap.start - _REACH, gap.stop + _REACH))
    return [each for each in near if any(each.values == own.values for own in alone)]
