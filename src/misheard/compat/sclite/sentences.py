"""An aligned utterance, and the totals over several."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple

# Steps that pass over an optional word, on either side. They count as correct.
SKIPPED_REF = "d"
SKIPPED_HYP = "i"


class Sentence(NamedTuple):
    """An aligned utterance. `place` says where an stm segment is; `ops` has a letter a step.

    `confidences` has one for each token of `hyp`, or is empty if the system gave none.
    """

    id: str
    place: str
    ref: list[str]
    hyp: list[str]
    ops: str
    confidences: Sequence[float] = ()


class SystemOutput(NamedTuple):
    """One system's sentences. Its title and speakers are as `Letters.as_bytes` gives them."""

    title: str
    speakers: dict[str, list[Sentence]]
    by_character: bool

    def sentences(self) -> list[Sentence]:
        return [each for spoken in self.speakers.values() for each in spoken]


class SummaryCounts(NamedTuple):
    sentences: int
    words: int
    correct: int
    substitutions: int
    deletions: int
    insertions: int
    errors: int
    wrong_sentences: int


def add_up(sentences: Sequence[Sentence]) -> SummaryCounts:
    ops = "".join([each.ops for each in sentences])
    substitutions, deletions, insertions = map(ops.count, "SDI")
    errors = substitutions + deletions + insertions
    wrong = sum([bool(each.ops.strip("C" + SKIPPED_REF + SKIPPED_HYP)) for each in sentences])
    words, correct = len(ops) - insertions, len(ops) - errors
    return SummaryCounts(
        len(sentences), words, correct, substitutions, deletions, insertions, errors, wrong
    )


def percent(part: int, whole: int) -> float:
    return part / whole * 100 if whole else 0.0


def rounded(value: float, places: int) -> float:
    """Round halves away from zero. As in sclite, NaN becomes the lowest 32-bit integer."""
    scale = 10.0**places
    if not isfinite(value):
        return -(2**31) / scale
    return int(value * scale + (0.5 if value > 0 else -0.5)) / scale
