"""The table of two lattices: a row for each reference node, a column for each hypothesis node.

Only rows that a later one follows are kept, each in a slot, and of a row only the span of cells
from which the goal can still be reached within a bound on the cost.
"""

from __future__ import annotations

from misheard.kernels import machine
from misheard.kernels.lattices import graph
from misheard.kernels.lattices.costs import Costs
from misheard.kernels.lattices.graph import Graph
from misheard.kernels.lattices.remaining import Remaining
from misheard.kernels.rule import Rule
from misheard.kernels.runtime import Buffer, Interrupts

MATCH = 0
SUBSTITUTION = 1
DELETION = 2
INSERTION = 3
# Into a JOIN, from the earlier options or from the latest.
EARLIER = 4
LATEST = 5
OUTSIDE = 1 << 61
# With fewer errors than this, the span is narrow enough without a bound on those that remain.
MANY_ERRORS = 64


class LatticeTable:
    """Fills rows of the table. The caller moves the goal (`row`, `column`, `bound`)."""

    def __init__(self) -> None:
        self.costs = Costs()
        self.memory = Buffer()
        self.cell_memory = Buffer()
        self.stack_memory = Buffer()
        self.offset_memory = Buffer()
        self.remaining: Remaining | None = None
        self.interrupts = Interrupts()
        self.row = self.column = self.bound = 0
        self.moves = self.memory.octets(0)

    def load(
        self, ref: Graph, hyp: Graph, rule: Rule, symbols: int, alike: dict[int, list[int]]
    ) -> int:
        self.ref = ref
        self.hyp = hyp
        self.rule = rule
        self.costs.choose(
            rule, ref.size, hyp.size, ref.ranks + hyp.ranks, ref.empties + hyp.empties
        )
        pairs = 0
        for others in alike.values():
            pairs += len(others)
        self.slot = self.memory.ints(4 * ref.size + 2 * symbols + pairs + 1)
        self.low = machine.skip(self.slot, ref.size)
        self.high = machine.skip(self.low, ref.size)
        self.holder = machine.skip(self.high, ref.size)
        self.matched_by = machine.skip(self.holder, ref.size)
        self.alike_start = machine.skip(self.matched_by, symbols)
        self.alike = machine.skip(self.alike_start, symbols + 1)
        self.list_alike(symbols, alike)
        self.assign_slots()
        self.cells = self.cell_memory.longs(self.slots * hyp.size)
        self.move_offsets = self.offset_memory.longs(ref.size)
        self.symbols = symbols
        return 0

    def prepare_bound(self, errors: int) -> int:
        """Make ready to bound the remaining errors, where that is possible and pays."""
        is_plain = self.hyp.size > 1 and self.hyp.count_of(graph.WORD) == self.hyp.size - 1
        is_exact = self.rule.fewest_errors and not self.ref.count_of(graph.BOUND)
        if errors >= MANY_ERRORS and is_plain and is_exact:
            self.remaining = Remaining(self.ref, self.hyp, self.symbols, self.slots)
        return 0

    def aim_at_end(self, errors: int) -> int:
        """Make the last cell the goal, given that a path has no more errors than this."""
        if self.remaining is not None:
            errors = self.remaining.measure(errors, self.slot, self.alike_start, self.alike)
        self.row = self.ref.size - 1
        self.column = self.hyp.size - 1
        self.bound = (errors + 1) * self.costs.substitution
        self.bound += (self.ref.empties + self.hyp.empties) * 2 * self.costs.empty
        self.final_bound = self.bound
        return 0

    def list_alike(self, symbols: int, alike: dict[int, list[int]]) -> int:
        count = 0
        for symbol in range(symbols):
            self.matched_by[symbol] = -1
            self.alike_start[symbol] = count
            if alike:
                for other in alike.get(symbol, ()):
                    self.alike[count] = other
                    count += 1
        self.alike_start[symbols] = count
        return 0

    def assign_slots(self) -> None:
        self.slots = 0
        for row in range(self.ref.size):
            slot = 0
            while slot < self.slots and self.ref.last_use[self.holder[slot]] >= row:
                slot += 1
            if slot == self.slots:
                self.slots += 1
                self.low[slot] = 0
                self.high[slot] = -1
            self.holder[slot] = row
            self.slot[row] = slot

    def save(self, top: int) -> int:
        for slot in range(self.slots):
            stack = self.stack_memory.longs(top + 2 + self.hyp.size)
            stack[top] = self.low[slot]
            stack[top + 1] = self.high[slot]
            top += 2
            for column in range(self.low[slot], self.high[slot] + 1):
                stack[top] = self.cells[slot * self.hyp.size + column]
                top += 1
        return top

    def restore(self, top: int) -> int:
        for slot in range(self.slots):
            stack = self.stack_memory.longs(top + 2 + self.hyp.size)
            self.low[slot] = stack[top]
            self.high[slot] = stack[top + 1]
            top += 2
            for column in range(self.low[slot], self.high[slot] + 1):
                self.cells[slot * self.hyp.size + column] = stack[top]
                top += 1
        return 0

    def fill(self, row: int, at: int) -> int:
        """Fill a row, store its moves from `at` on, and return how many they are."""
        if self.ref.kind[row] == graph.JOIN:
            self.fill_join(row, at)
        else:
            self.fill_word(row, at)
        slot = self.slot[row]
        low = self.low[slot]
        high = self.high[slot]
        count = max(high - low + 1, 0)
        while low <= high and not self.can_reach_goal(row, low):
            low += 1
        while low <= high and not self.can_reach_goal(row, high):
            high -= 1
        self.low[slot] = low if low <= high else self.hyp.size
        self.high[slot] = high if low <= high else -1
        self.interrupts.poll(4 * max(high - low, 4))
        return count

    def can_reach_goal(self, row: int, column: int) -> bool:
        """Whether the errors that must lie between here and the goal are within the bound."""
        deletions = self.ref.fewest[row] - self.ref.fewest[self.row] - self.hyp.most[column]
        insertions = self.hyp.fewest[column] - self.hyp.fewest[self.column] - self.ref.most[row]
        gaps = max(deletions + self.hyp.most[self.column], insertions + self.ref.most[self.row], 0)
        cost = self.cells[self.slot[row] * self.hyp.size + column]
        if cost + gaps * self.costs.gap > self.bound + self.costs.slack:
            return False
        errors = 0 if self.remaining is None else self.remaining.at_least(row, column)
        return cost + errors * self.costs.gap <= self.final_bound + self.costs.slack

    def cell(self, slot: int, column: int) -> int:
        if self.low[slot] <= column <= self.high[slot]:
            return self.cells[slot * self.hyp.size + column]
        return OUTSIDE

    def fill_join(self, row: int, at: int) -> None:
        slot = self.slot[row]
        earlier = self.slot[self.ref.before[row]]
        latest = self.slot[row - 1]
        self.low[slot] = min(self.low[earlier], self.low[latest])
        self.high[slot] = min(max(self.high[earlier], self.high[latest]), self.column)
        moves_at = self.move_offsets[row] = at - self.low[slot]
        for column in range(self.low[slot], self.high[slot] + 1):
            first = self.cell(earlier, column)
            second = self.cell(latest, column) + self.ref.symbol[row] * self.costs.rank
            self.cells[slot * self.hyp.size + column] = min(first, second)
            self.moves[moves_at + column] = EARLIER if first <= second else LATEST

    def fill_word(self, row: int, at: int) -> None:
        # Locals, since the compiler must assume that storing a move changes any attribute.
        cells = self.cells
        moves = self.moves
        kinds = self.hyp.kind
        symbols = self.hyp.symbol
        before = self.hyp.before
        matched_by = self.matched_by
        outside = OUTSIDE
        rounds = self.costs.rounds
        gap = self.costs.gap
        match = self.costs.match
        kind = self.ref.kind[row]
        symbol = self.ref.symbol[row]
        deletion = self.gap_cost(kind)
        substitution = self.costs.substitution if kind < graph.BOUND else outside
        insertion_first = self.rule.insertion_rank < self.rule.deletion_rank
        if kind == graph.EMPTY:
            symbol = -2
        else:
            matched_by[symbol] = symbol
            for index in range(self.alike_start[symbol], self.alike_start[symbol + 1]):
                matched_by[self.alike[index]] = symbol
        slot = self.slot[row]
        above_slot = self.slot[self.ref.before[row]]
        here = slot * self.hyp.size
        above = above_slot * self.hyp.size
        low = self.low[above_slot] if row else 0
        high = self.high[above_slot] if row else -1
        end = min(self.hyp.reach[max(high, 0)], self.column)
        moves_at = self.move_offsets[row] = at - low
        column = low
        if low == 0:
            cells[here] = self.total(cells[above] + deletion) if row else 0
            moves[moves_at] = DELETION
            column = 1
        while column <= end:
            previous = before[column]
            other = kinds[column]
            left = cells[here + previous] if previous >= low else outside
            if other == graph.JOIN:
                latest = cells[here + column - 1] if column > low else outside
                latest += symbols[column] * self.costs.rank
                best = min(left, latest)
                move = EARLIER if left <= latest else LATEST
            else:
                left += gap if other == graph.WORD else self.gap_cost(other)
                up = cells[above + column] + deletion if column <= high else outside
                diagonal = cells[above + previous] if low <= previous <= high else outside
                paired = SUBSTITUTION
                if matched_by[symbols[column]] == symbol and other != graph.EMPTY:
                    paired = MATCH
                    diagonal += match
                else:
                    diagonal += substitution if other < graph.BOUND else outside
                if rounds:
                    left = self.total(left)
                    up = self.total(up)
                    diagonal = self.total(diagonal)
                move = INSERTION if left < up + insertion_first else DELETION
                best = min(left, up)
                if diagonal < best or (diagonal == best and self.wins(paired, move)):
                    best = diagonal
                    move = paired
            cells[here + column] = min(best, outside)
            moves[moves_at + column] = move
            if column > high and self.can_reach_goal(row, column):
                end = min(self.hyp.reach[column], self.column)
            column += 1
        self.low[slot] = low
        self.high[slot] = end

    def gap_cost(self, kind: int) -> int:
        if kind == graph.WORD:
            return self.costs.gap
        if kind == graph.OPTIONAL:
            return self.costs.skip
        return self.costs.empty if kind == graph.EMPTY else OUTSIDE

    def total(self, cost: int) -> int:
        if cost >= OUTSIDE:
            return OUTSIDE
        return self.costs.rounded(cost) if self.costs.rounds else cost

    def wins(self, paired: int, gap: int) -> bool:
        """Whether a match or substitution takes a tie from a deletion or insertion."""
        rank = self.rule.match_rank if paired == MATCH else self.rule.substitution_rank
        return rank < (self.rule.deletion_rank if gap == DELETION else self.rule.insertion_rank)
