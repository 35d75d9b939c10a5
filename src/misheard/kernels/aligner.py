"""Align two sequences of symbols, choosing the fastest exact method for each question."""

from __future__ import annotations

from misheard.kernels import limits, machine
from misheard.kernels.band import Band
from misheard.kernels.banded_myers import BandedMyers
from misheard.kernels.loops import LoopAligner
from misheard.kernels.runtime import Buffer
from misheard.kernels.sparse import SparseAligner
from misheard.kernels.weighted_band import WeightedBand

# A table this small is filled sooner than its band is found.
FEW_CELLS = 100
# With up to this many errors, all nearby diagonals cost less than finding the exact band.
FEW_ERRORS = 12
# Likewise for a rule with other weights, whose band is never narrower than a stripe.
FEW_DIAGONALS = 400


class Aligner:
    """Finds the edit distance, the substitutions or the whole alignment of one pair.

    The caller makes room with `reserve`, then fills `ref` and `hyp` with symbols from 0 up.
    """

    def __init__(self, band: Band) -> None:
        self.memory = Buffer()
        self.saving_memory = Buffer()
        self.myers = BandedMyers()
        self.band = band
        self.weighted_band = WeightedBand(band)
        self.loops = LoopAligner(band)
        self.sparse = SparseAligner(band)

    def reserve(self, n: int, m: int) -> int:
        if n + m > limits.surely_few:
            limits.require_tokens(max(n, m))
        self.ref = self.memory.ints(n + m)
        self.hyp = machine.skip(self.ref, n)
        self.n = n
        self.m = m
        return 0

    def trim(self) -> int:
        """Drop the symbols common to both starts, then to both ends; return how many came first."""
        head = 0
        while head < self.n and head < self.m and self.ref[head] == self.hyp[head]:
            head += 1
        self.ref = machine.skip(self.ref, head)
        self.hyp = machine.skip(self.hyp, head)
        self.n -= head
        self.m -= head
        while self.n and self.m and self.ref[self.n - 1] == self.hyp[self.m - 1]:
            self.n -= 1
            self.m -= 1
        return head

    def distance(self) -> int:
        """The edit distance, when nothing more will be asked."""
        n = self.n
        m = self.m
        if n == 0 or m == 0:
            return n + m
        if n == 1 and m == 1:
            return self.ref[0] != self.hyp[0]
        # Blocks overlap in the processor and columns cannot, so the longer side runs down.
        if n < m:
            return self.myers.distance(self.hyp, m, self.ref, n, False)
        return self.myers.distance(self.ref, n, self.hyp, m, False)

    def measure(self) -> int:
        """The distance, found in a way that `find_band` or `trace` can follow up."""
        n = self.n
        m = self.m
        if n == 0 or m == 0:
            return n + m
        return self.myers.distance(self.ref, n, self.hyp, m, True)

    def count(self) -> int:
        """The distance. It also sets `substitutions`, the fewest of any such alignment."""
        if machine.wide(self.n + 1) * (self.m + 1) <= FEW_CELLS:
            return self.count_by_cells()
        errors = self.measure()
        self.substitutions = errors - max(self.n - self.m, self.m - self.n)
        # It takes two errors to trade substitutions for a deletion and an insertion.
        if self.substitutions > 1:
            self.find_band(errors)
            self.substitutions = self.substitutions_in_band(errors)
        return errors

    def count_by_cells(self) -> int:
        """A gap costs 256 and a substitution 257. Each cell has the saving over using only gaps."""
        ref = self.ref
        n = self.n
        savings = self.saving_memory.ints(n + 1)
        for row in range(n):
            savings[row] = 0
        best = 0
        for column in range(self.m):
            symbol = self.hyp[column]
            diagonal = best = 0
            for row in range(n):
                paired = diagonal + 255 + 257 * (ref[row] == symbol)
                diagonal = savings[row]
                savings[row] = best = max(max(paired, diagonal), best)
        cost = 256 * (n + self.m) - best
        self.substitutions = cost & 255
        return cost >> 8

    def substitutions_in_band(self, errors: int) -> int:
        self.band.begin(errors, False)
        column = 0
        while self.next_wide_region(errors):
            column = self.sparse.carry_costs(column)
        self.band.fill(column, self.m, False)
        return self.band.costs[self.n] - errors * self.band.error_weight

    def trace(self, errors: int, spelled: bool) -> int:
        """Find the best alignment. With `spelled`, symbols are words and spelling breaks ties."""
        self.find_band(errors)
        while self.next_wide_region(errors):
            self.narrow_region(errors, spelled)
        return self.band.trace(errors, spelled)

    def narrow_region(self, errors: int, spelled: bool) -> int:
        """Narrow the band in the current wide region to its best path, if some method can."""
        if (not spelled or self.sparse.spelling_is_irrelevant()) and self.sparse.narrow(False):
            return 1
        self.band.begin(errors, spelled)
        return self.loops.narrow(
            self.sparse.top, self.sparse.left, self.sparse.bottom, self.sparse.right
        )

    def operations(self) -> str:
        """The alignment that `trace` found, as a letter (C, S, D or I) for each step."""
        path = machine.export(self.band.path_memory.block, self.n + self.m)
        return path[self.band.path_start :].decode()

    def next_wide_region(self, errors: int) -> bool:
        """Move `sparse` to the next wide region of the band, if there is one."""
        return errors > FEW_ERRORS and self.band.rule.refines and self.sparse.next_region()

    def find_band(self, errors: int) -> int:
        """Set the band to the cells that the best path under the rule could use."""
        self.sparse.rewind()
        self.band.load(self.ref, self.n, self.hyp, self.m)
        if not self.band.rule.fewest_errors:
            # The path with the fewest errors bounds the cost, and so the gaps, of the cheapest.
            length_gap = max(self.n - self.m, self.m - self.n)
            substitutions = (errors - length_gap) * self.band.rule.substitution
            spare = substitutions // self.band.rule.gap
            if spare > FEW_DIAGONALS and self.band.rule.has_cheap_substitutions:
                self.band_from_myers(errors)
                self.weighted_band.widen(errors)
            else:
                self.band.surround_diagonals(length_gap + spare)
        elif errors <= FEW_ERRORS or self.n == 0 or self.m == 0:
            self.band.surround_diagonals(errors)
        else:
            self.band_from_myers(errors)
        return 0

    def band_from_myers(self, errors: int) -> int:
        return self.myers.find_band(errors, self.band.rule, self.band.first, self.band.last)
