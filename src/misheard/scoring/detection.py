"""Precision, recall and F1, of marks, capitals or keywords."""

from __future__ import annotations

from typing import NamedTuple


class Detection(NamedTuple):
    """How many of something each side has, and how many of those agree."""

    hits: int
    ref_count: int
    hyp_count: int

    @property
    def precision(self) -> float:
        return self.hits / max(1, self.hyp_count)

    @property
    def recall(self) -> float:
        return self.hits / max(1, self.ref_count)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(1, self.ref_count + self.hyp_count)
