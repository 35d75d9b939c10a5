"""The cheapest path through two lattices, in bounded memory."""

from __future__ import annotations

from typing import Any

from misheard.kernels import machine
from misheard.kernels.lattices import graph, table
from misheard.kernels.lattices.graph import Graph
from misheard.kernels.lattices.table import LatticeTable
from misheard.kernels.rule import Rule
from misheard.kernels.runtime import Buffer, Task

# A larger table is traced in halves, which bounds memory at the price of refilling it.
MOST_STORED_MOVES = 1 << 25
# Letting go of the GIL is worth it from about this many cells.
LARGE_TABLE = 1 << 16


class Search(Task):
    """Finds the best path through two lattices. Call `load`, then `trace`.

    The table's goal moves back as the path is found.
    """

    def __init__(self) -> None:
        self.table = LatticeTable()
        self.move_memory = Buffer()
        self.path_memory = Buffer()

    def load(
        self, ref: Graph, hyp: Graph, rule: Rule, symbols: int, alike: dict[int, list[int]]
    ) -> None:
        """Take two lattices. `alike[symbol]` lists the other symbols that a symbol matches."""
        self.ref = ref
        self.hyp = hyp
        self.table.load(ref, hyp, rule, symbols, alike)
        self.path = self.path_memory.ints(3 * (ref.size + hyp.size))

    def trace(self, errors: int) -> None:
        """Find the path, given that there is one with no more errors than this."""
        self.errors = errors
        self.steps = 0
        self.table.prepare_bound(errors)
        if machine.wide(self.ref.size) * self.hyp.size > LARGE_TABLE:
            machine.without_gil(self)
        else:
            self.run()

    def run(self) -> int:
        self.table.aim_at_end(self.errors)
        return self.trace_from(0, 0)

    def trace_from(self, start: int, stacked: int) -> int:
        """Trace back from the goal to before row `start`, whose earlier rows are in the slots."""
        top = self.table.save(stacked)
        middle = (start + self.table.row + 1) >> 1
        stored = 0
        row = start
        while row <= self.table.row and (stored <= MOST_STORED_MOVES or row < middle):
            self.table.moves = self.move_memory.octets(stored + self.hyp.size)
            count = self.table.fill(row, stored)
            # Once the moves do not fit, the rest of this half is filled only for its costs.
            stored += count if stored <= MOST_STORED_MOVES else 0
            row += 1
        if row > self.table.row:
            self.walk_back(start)
            return 0
        self.trace_from(row, top)
        if self.table.row >= start and (self.table.row or self.table.column):
            self.table.restore(stacked)
            self.trace_from(start, stacked)
        return 0

    def walk_back(self, start: int) -> None:
        """Move the goal back along the path, and lower the bound to what reaching it costs."""
        row = self.table.row
        column = self.table.column
        self.table.bound = self.table.cell(self.table.slot[row], column)
        while row >= start and (row or column):
            move = self.table.moves[self.table.move_offsets[row] + column]
            if move < table.EARLIER:
                ref_node = 0 if move == table.INSERTION else row
                hyp_node = 0 if move == table.DELETION else column
                self.take(move, ref_node, hyp_node)
                row = self.ref.before[row] if ref_node else row
                column = self.hyp.before[column] if hyp_node else column
            elif self.ref.kind[row] == graph.JOIN:
                row = self.ref.before[row] if move == table.EARLIER else row - 1
            else:
                column = self.hyp.before[column] if move == table.EARLIER else column - 1
        self.table.row = row
        self.table.column = column

    def take(self, move: int, row: int, column: int) -> None:
        self.path[3 * self.steps] = move
        self.path[3 * self.steps + 1] = row
        self.path[3 * self.steps + 2] = column
        self.steps += 1
        if move == table.MATCH:
            self.table.bound -= self.table.costs.match
        elif move == table.SUBSTITUTION:
            self.table.bound -= self.table.costs.substitution
        elif self.passed_kind(row, column) != graph.EMPTY:
            self.table.bound -= self.table.gap_cost(self.passed_kind(row, column))

    def passed_kind(self, row: int, column: int) -> int:
        return self.ref.kind[row] if row else self.hyp.kind[column]

    def found_steps(self) -> list[tuple[str, Any, Any]]:
        """A letter and each side's item, or None, for every step that takes a word."""
        steps = []
        for step in range(self.steps - 1, -1, -1):
            move = self.path[3 * step]
            row = self.path[3 * step + 1]
            column = self.path[3 * step + 2]
            kind = self.passed_kind(row, column)
            if kind != graph.EMPTY:
                skipped = move >= table.DELETION and kind == graph.OPTIONAL
                letter = "CSDI"[table.MATCH if skipped else move]
                steps.append((letter, self.ref.items[row], self.hyp.items[column]))
        return steps

    def found_nodes(self, side: int) -> list[int]:
        """The nodes taken, in order, but for JOINs. Side 0 is the reference."""
        nodes = [self.path[3 * step + 1 + side] for step in range(self.steps - 1, -1, -1)]
        return list(filter(None, nodes))
