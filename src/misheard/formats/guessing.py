"""Decide between the readings of a file: its format, whether it has ids, and its columns."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from misheard.errors import InputError

Reading = TypeVar("Reading")

# What a clue rests on, weakest first.
USUAL = 0  # what holds if nothing else shows
LOOKS = 1  # the look of a name, a word or a column
LAYOUT = 2  # a layout that makes sense in only one reading
PROOF = 3  # such as ids that the other side has too


def most(answers: Iterable[object]) -> bool:
    """Whether more than half are true; a companion of `all` and `any`."""
    truths = [*map(bool, answers)]
    return sum(truths) > len(truths) / 2


def decide(
    clues: Iterable[tuple[int, Reading]], ask: Callable[..., str], otherwise: Reading | None = None
) -> Reading:
    """The reading that the weightiest clues agree on. If they do not, `otherwise`, or an error.

    `ask` is given their readings, and words the doubt and the option that settles it.
    """
    found = list(clues)
    heaviest = max(weight for weight, _ in found)
    readings = [*dict.fromkeys(reading for weight, reading in found if weight == heaviest)]
    if len(readings) == 1:
        return readings[0]
    if otherwise is None:
        raise InputError(ask(*readings))
    return otherwise
