"""Align two sequences of symbols, each by the quickest exact method for the question asked."""

from __future__ import annotations

from misheard.kernels import limits, machine
from misheard.kernels.band import Band
from misheard.kernels.buffer import Buffer
from misheard.kernels.corridor import Corridor
from misheard.kernels.detours import Detours
from misheard.kernels.diagonals import Diagonals
from misheard.kernels.frontier import Frontier

# With up to this many errors, all nearby diagonals cost less than finding the exact corridor.
FEW_ERRORS = 12
# Likewise for a rule with other weights, whose corridor is never narrower than a stripe.
FEW_DIAGONALS = 400


class Aligner:
    """The caller makes room with `reserve`, then fills `ref` and `hyp` with symbols from 0 up."""

    def __init__(self, corridor: Corridor) -> None:
        self.memory = Buffer()
        self.diagonals = Diagonals()
        self.band = Band()
        self.corridor = corridor
        self.detours = Detours(corridor)
        self.frontier = Frontier(corridor)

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
        n = self.n
        m = self.m
        if n == 0 or m == 0:
            return n + m
        if n == 1 and m == 1:
            return self.ref[0] != self.hyp[0]
        # Diagonals cost the square of the errors; give up once bit vectors would have finished.
        limit = 6
        while limit * limit < m:
            limit += limit >> 1
        if max(n, m) > 64 or max(n, m) <= 4:
            errors = self.diagonals.distance(self.ref, n, self.hyp, m, min(limit, max(n, m) - 1))
            if errors <= limit:
                return errors
        # Blocks overlap in the processor and columns cannot, so the longer side runs down.
        if n < m:
            return self.band.distance(self.hyp, m, self.ref, n, False)
        return self.band.distance(self.ref, n, self.hyp, m, False)

    def measure(self) -> int:
        """The distance, found in a way that `substitutions` or `trace` can follow up."""
        n = self.n
        m = self.m
        if n == 0 or m == 0:
            return n + m
        # A sentence's bit vectors take less time than its diagonals would to fail.
        if max(n, m) > 64 or max(n, m) <= 8:
            limit = min(FEW_ERRORS, max(n, m) - 1)
            errors = self.diagonals.distance(self.ref, n, self.hyp, m, limit)
            if errors <= FEW_ERRORS:
                return errors
        return self.band.distance(self.ref, n, self.hyp, m, True)

    def substitutions(self, errors: int) -> int:
        beyond_gap = errors - max(self.n - self.m, self.m - self.n)
        # It takes two errors to trade substitutions for a deletion and an insertion.
        if beyond_gap < 2:
            return beyond_gap
        self.find_corridor(errors)
        return self.substitutions_in_corridor(errors)

    def substitutions_in_corridor(self, errors: int) -> int:
        self.corridor.begin(errors, False)
        column = 0
        while self.next_wide_stretch(errors):
            column = self.frontier.leap(column)
        self.corridor.fill(column, self.m, False)
        return self.corridor.costs[self.n] - errors * self.corridor.error_weight

    def trace(self, errors: int, spelled: bool) -> int:
        self.find_corridor(errors)
        while self.next_wide_stretch(errors):
            if not spelled or self.frontier.is_spelled_apart():
                self.frontier.narrow(False)
        return self.corridor.trace(errors, spelled)

    def operations(self) -> str:
        """After `trace`: a letter, C, S, D or I, for each step."""
        path = machine.export(self.corridor.path_memory.block, self.n + self.m)
        return path[self.corridor.path_start :].decode()

    def next_wide_stretch(self, errors: int) -> bool:
        """After `find_corridor`: move `frontier` to the next stretch that it could narrow."""
        return errors > FEW_ERRORS and self.corridor.rule.refines and self.frontier.next_stretch()

    def find_corridor(self, errors: int) -> int:
        self.frontier.rewind()
        self.corridor.load(self.ref, self.n, self.hyp, self.m)
        if not self.corridor.rule.fewest_errors:
            # The path with the fewest errors bounds the cost, and so the gaps, of the cheapest.
            length_gap = max(self.n - self.m, self.m - self.n)
            swaps = (errors - length_gap) * self.corridor.rule.substitution
            spare = swaps // self.corridor.rule.gap
            if spare > FEW_DIAGONALS and self.corridor.rule.has_cheap_swaps:
                self.follow_band(errors)
                self.detours.widen(errors)
            else:
                self.corridor.surround_diagonals(length_gap + spare)
        elif errors <= FEW_ERRORS or self.n == 0 or self.m == 0:
            self.corridor.surround_diagonals(errors)
        else:
            self.follow_band(errors)
        return 0

    def follow_band(self, errors: int) -> int:
        return self.band.corridor(
            errors, self.corridor.rule, self.corridor.first, self.corridor.last
        )
