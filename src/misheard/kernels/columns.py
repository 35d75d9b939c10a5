"""One column of the edit-distance table, as bit vectors (Myers, 1999; Hyyrö, 2003).

The reference runs down the table and the hypothesis across. A block is 64 rows of a column, held
as two words: the rows that cost one more than the row above (`rises`), and one less (`falls`).
Only the blocks from `top` to `bottom` are live. Rows outside them count as reached by insertions
or deletions alone, so every value is the cost of some real path.
"""

from __future__ import annotations

from misheard.kernels import machine
from misheard.kernels.buffer import Buffer
from misheard.kernels.pulse import Pulse


class Column:
    def __init__(self) -> None:
        self.rise_memory = Buffer()
        self.fall_memory = Buffer()
        self.match_memory = Buffer()
        self.carry_memory = Buffer()
        self.step_memory = Buffer()
        self.pulse = Pulse()

    def load(self, ref: machine.Array, n: int, hyp: machine.Array, m: int) -> int:
        self.ref = ref
        self.n = n
        self.hyp = hyp
        self.blocks = (n + 63) >> 6
        self.rises = self.rise_memory.words(self.blocks + 4)
        self.falls = self.fall_memory.words(self.blocks + 4)
        symbol_bits = 0
        for row in range(n):
            symbol_bits |= ref[row]
        for column in range(m):
            symbol_bits |= hyp[column]
        # For each symbol, the rows that hold it in the four blocks in hand; all zero between uses.
        self.match_memory.reserve_zeroed(32 * (machine.wide(symbol_bits) + 1))
        self.matches = machine.as_words(self.match_memory.block, 4 * (symbol_bits + 1))
        return 0

    def rewind(self) -> None:
        self.top = self.bottom = self.top_cost = 0

    def change(self, block: int) -> int:
        """How much more the block's last row costs than the row above the block."""
        return count_bits(self.rises[block]) - count_bits(self.falls[block])

    def cost_at(self, row: int) -> int:
        cost = self.top_cost
        block = min(row >> 6, self.bottom)
        for passed in range(self.top, block):
            cost += self.change(passed)
        if block == self.bottom:
            return cost + row - 64 * block
        rows = (machine.word(1) << (row & 63)) - 1
        return cost + count_bits(self.rises[block] & rows) - count_bits(self.falls[block] & rows)

    def drop_top(self) -> None:
        self.top_cost += self.change(self.top)
        self.top += 1

    def set_bottom(self, bottom: int) -> None:
        """End the live blocks at `bottom`, or just past it, so that they come in fours."""
        bottom = max(min(bottom, self.blocks), self.top + 1)
        bottom += (self.top - bottom) & 3
        for block in range(self.bottom, bottom):
            self.rises[block] = machine.word(-1)
            self.falls[block] = 0
        self.bottom = bottom

    def advance(self, start: int, count: int, record: bool) -> int:
        """Move `count` columns right from column `start`.

        With `record`, `steps` gets three words for each block of each column: the cells that a
        cheapest path can enter from above, from the left, and diagonally.
        """
        carries = self.carry_memory.octets(count)
        for column in range(count):
            carries[column] = 1
        self.steps = self.step_memory.words(3 * count * (self.bottom - self.top) if record else 0)
        hyp = machine.skip(self.hyp, start)
        for tile in range((self.bottom - self.top) >> 2):
            block = self.top + 4 * tile
            ref = machine.skip(self.ref, min(64 * block, self.n))
            rows = min(256, self.n - 64 * block)
            matches = self.matches
            for row in range(rows):
                matches[4 * ref[row] + (row >> 6)] |= machine.word(1) << (row & 63)
            # A constant `record` lets the C compiler drop the stores from the hotter loop.
            if record:
                self.advance_tile(block, hyp, count, carries, True)
            else:
                self.advance_tile(block, hyp, count, carries, False)
            for row in range(rows):
                matches[4 * ref[row] + (row >> 6)] = 0
            self.pulse.beat(4 * count)
        self.top_cost += count
        return 0

    def advance_tile(
        self, block: int, hyp: machine.Array, count: int, carries: machine.Array, record: bool
    ) -> None:
        """Four blocks at once, held in registers, so that their steps overlap in the processor."""
        matches = self.matches
        steps = self.steps
        rises = [0, 0, 0, 0]
        falls = [0, 0, 0, 0]
        for lane in range(4):
            rises[lane] = self.rises[block + lane]
            falls[lane] = self.falls[block + lane]
        height = self.bottom - self.top
        offset = block - self.top
        for column in range(count):
            symbol = 4 * machine.wide(hyp[column])
            carry_rise = machine.word(carries[column] & 1)
            carry_fall = machine.word(carries[column] >> 1)
            for lane in range(4):
                match = matches[symbol + lane]
                rise = rises[lane]
                free = match | falls[lane] | carry_fall
                free |= machine.word((free & rise) + rise) ^ rise
                rise_across = falls[lane] | machine.word(~(free | rise))
                fall_across = rise & free
                shifted_rise = machine.word(rise_across << 1) + carry_rise
                shifted_fall = machine.word(fall_across << 1) + carry_fall
                carry_rise = rise_across >> 63
                carry_fall = fall_across >> 63
                rises[lane] = shifted_fall | machine.word(~(free | shifted_rise))
                falls[lane] = shifted_rise & free
                if record:
                    step = 3 * (column * height + offset + lane)
                    steps[step] = rises[lane]
                    steps[step + 1] = rise_across
                    steps[step + 2] = match | machine.word(~free)
            carries[column] = carry_rise + 2 * carry_fall
        for lane in range(4):
            self.rises[block + lane] = rises[lane]
            self.falls[block + lane] = falls[lane]

    def enters(self, column: int, row: int, way: int) -> bool:
        """Whether a cheapest path enters a recorded cell from above (0), left (1) or between."""
        block = ((row - 1) >> 6) - self.top
        if block < 0:
            return way == 1
        step = 3 * (column * (self.bottom - self.top) + block) + way
        return self.steps[step] >> ((row - 1) & 63) & 1 != 0


def count_bits(bits: int) -> int:
    everything = machine.word(-1)
    bits -= bits >> 1 & everything // 3
    bits = (bits & everything // 5) + (bits >> 2 & everything // 5)
    bits = (bits + (bits >> 4)) & everything // 17
    return machine.word(bits * (everything // 255)) >> 56
