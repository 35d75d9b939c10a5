"""Which token of one text stands against which of the other."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from misheard.data.counts import Counts


class Step(NamedTuple):
    """`op` is C (correct), S, D or I. The side that has no token is None."""

    op: str
    ref: str | None
    hyp: str | None


class Alignment(Counts):
    """One pair's alignment: iterate over its steps, print it, or read its counts.

    `ref` and `hyp` are the normalised tokens, and `ops` has one letter for each step.
    """

    __slots__ = ("hyp", "ops", "ref")

    def __init__(self, ref: list[str], hyp: list[str], ops: str) -> None:
        self._counts = len(ref), ops.count("S"), ops.count("D"), ops.count("I")
        self.ref = ref
        self.hyp = hyp
        self.ops = ops

    def __len__(self) -> int:
        return len(self.ops)

    def __iter__(self) -> Iterator[Step]:
        ref, hyp = iter(self.ref), iter(self.hyp)
        for op in self.ops:
            yield Step(op, None if op == "I" else next(ref), None if op == "D" else next(hyp))

    def runs(self) -> Iterator[tuple[range, range]]:
        """For each run of neighbouring errors, the positions that it covers in `ref` and `hyp`."""
        ref_at = hyp_at = 0
        for hits, run in re.findall("(C*)([SDI]+)", self.ops.rstrip("C")):
            ref_start, hyp_start = ref_at + len(hits), hyp_at + len(hits)
            ref_at = ref_start + len(run) - run.count("I")
            hyp_at = hyp_start + len(run) - run.count("D")
            yield range(ref_start, ref_at), range(hyp_start, hyp_at)

    def _identity(self) -> tuple[object, ...]:
        return self.ref, self.hyp, self.ops

    def __str__(self) -> str:
        from misheard.data.alignment_text import format_alignment

        return format_alignment(self.ref, self.hyp, self.ops)

    def _repr_html_(self) -> str:
        from misheard.data.html_and_markdown import alignment_html

        return alignment_html(self)


class Aligned(NamedTuple):
    """A pair with its alignment. `chosen` has its two texts without their marks, if any."""

    id: Hashable
    ref: str
    hyp: str
    alignment: Alignment
    chosen: tuple[str, str] | None = None
