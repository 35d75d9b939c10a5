"""Where the sides of an alignment disagree: error by error, and in runs of neighbours."""

import re
from collections.abc import Callable, Hashable
from typing import NamedTuple

from misheard.data.alignment import Alignment

_RUN_OF_ERRORS = re.compile("[SDI]+")


class Error(NamedTuple):
    """One wrong step, at these positions among its utterance's reference and hypothesis tokens."""

    id: Hashable
    op: str
    ref: str | None
    hyp: str | None
    ref_at: int
    hyp_at: int
    cause: str = ""
    detail: str = ""


class Difference(NamedTuple):
    """A stretch where the sides disagree: its errors, and the tokens that it covers on each."""

    errors: list[Error]
    ref: range
    hyp: range

    @staticmethod
    def of(errors: list[Error], context: int = 0) -> "Difference":
        """The difference from the first error to the last, with `context` tokens at both ends."""
        first, last = errors[0], errors[-1]
        ref_stop = last.ref_at if last.op == "I" else last.ref_at + 1
        hyp_stop = last.hyp_at if last.op == "D" else last.hyp_at + 1
        ref = range(max(0, first.ref_at - context), ref_stop + context)
        hyp = range(max(0, first.hyp_at - context), hyp_stop + context)
        return Difference(errors, ref, hyp)

    def tokens(self, alignment: Alignment) -> tuple[list[str], list[str]]:
        ref, hyp = self.ref, self.hyp
        return alignment.ref[ref.start : ref.stop], alignment.hyp[hyp.start : hyp.stop]

    def through(self, later: "Difference") -> "Difference":
        """One difference from the start of this one to the end of a later one."""
        ref, hyp = range(self.ref.start, later.ref.stop), range(self.hyp.start, later.hyp.stop)
        return Difference(self.errors + later.errors, ref, hyp)


def find_differences(key: Hashable, alignment: Alignment) -> list[Difference]:
    """Each run of errors in the utterance with this id."""
    differences = []
    refs, hyps = alignment.ref, alignment.hyp
    ref_at = hyp_at = end = 0
    for run in _RUN_OF_ERRORS.finditer(alignment.ops):
        ref_at = ref_start = ref_at + run.start() - end
        hyp_at = hyp_start = hyp_at + run.start() - end
        errors = []
        for op in run[0]:
            ref = None if op == "I" else refs[ref_at]
            hyp = None if op == "D" else hyps[hyp_at]
            errors.append(Error(key, op, ref, hyp, ref_at, hyp_at))
            if ref is not None:
                ref_at += 1
            if hyp is not None:
                hyp_at += 1
        differences.append(Difference(errors, range(ref_start, ref_at), range(hyp_start, hyp_at)))
        end = run.end()
    return differences


def widened(
    differences: list[Difference], ref_len: int, may_end_at: Callable[[int], bool]
) -> list[Difference]:
    """The differences, grown over right tokens to where they may end, and joined if they meet."""
    grown: list[Difference] = []
    limits = [each.ref.start for each in differences[1:]] + [ref_len]
    for (errors, ref, hyp), limit in zip(differences, limits, strict=False):
        start, stop = ref.start, ref.stop
        floor = grown[-1].ref.stop if grown else 0
        while start > floor and not may_end_at(start):
            start -= 1
        while stop < limit and not may_end_at(stop):
            stop += 1
        wide_hyp = range(hyp.start - (ref.start - start), hyp.stop + (stop - ref.stop))
        wide = Difference(errors, range(start, stop), wide_hyp)
        if grown and start == floor and not may_end_at(start):
            wide = grown.pop().through(wide)
        grown.append(wide)
    return grown
