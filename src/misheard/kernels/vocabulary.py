"""The distinct tokens of one pair: a number for each, and how alike two are spelled."""

from __future__ import annotations

from misheard.kernels import machine
from misheard.kernels.runtime import Buffer, Interrupts

# Spellings are compared by this many leading characters, so that the cost per pair is bounded.
COMPARED_CHARS = 64


class Vocabulary:
    """A hash table that numbers tokens, and keeps their spellings."""

    def __init__(self) -> None:
        self.slot_memory = Buffer()
        self.start_memory = Buffer()
        self.letter_memory = Buffer()
        self.memo_memory = Buffer()
        self.cost_memory = Buffer()
        self.interrupts = Interrupts()

    def clear(self, tokens: int, chars: int) -> int:
        """Forget everything, and make room for this many tokens and characters."""
        self.shift = 60
        while machine.wide(1) << (64 - self.shift) < tokens + (tokens >> 1):
            self.shift -= 1
        size = machine.wide(1) << (64 - self.shift)
        slots = self.slots = self.slot_memory.ints(size)
        for slot in range(size):
            slots[slot] = -1
        self.starts = self.start_memory.ints(tokens + 2)
        self.starts[0] = 0
        self.letters = self.letter_memory.ints(chars)
        self.size = 0
        self.has_memo = False
        return 0

    def number(self, chars: machine.Array, size: int, numbers: machine.Array) -> int:
        """Write the number of each token in `size` scanned characters; return how many."""
        letters = self.letters
        multiplier = machine.word(0x4F1BBCDC) << 32 | 0x7F4A7C15
        count = index = 0
        while index < size:
            # Spell the token out where a new one would go; a known one is overwritten.
            end = self.starts[self.size]
            digest = machine.word(0)
            while True:
                letters[end] = chars[index] >> 10
                digest = machine.word((digest + machine.word(chars[index])) * multiplier)
                end += 1
                index += 1
                if not chars[index] & 1:
                    break
            numbers[count] = self.find(digest >> self.shift, end)
            count += 1
        return count

    def find(self, slot: int, end: int) -> int:
        letters = self.letters
        starts = self.starts
        start = starts[self.size]
        while self.slots[slot] >= 0:
            known = self.slots[slot]
            if starts[known + 1] - starts[known] == end - start:
                differences = 0
                for offset in range(end - start):
                    differences |= letters[starts[known] + offset] ^ letters[start + offset]
                if differences == 0:
                    return known
            slot = (slot + 1) & (machine.wide(1) << (64 - self.shift)) - 1
        self.slots[slot] = self.size
        self.size += 1
        starts[self.size] = end
        return self.size - 1

    def letters_in(self, numbers: machine.Array, count: int, shortest: int) -> int:
        """The `letter_set` of those of these tokens that have `shortest` letters or more."""
        bits = machine.word(0)
        for index in range(count):
            start = self.starts[numbers[index]]
            size = self.starts[numbers[index] + 1] - start
            if size >= shortest:
                bits |= letter_set(machine.skip(self.letters, start), size)
        return bits

    def spelling_distance(self, left: int, right: int, scale: int) -> int:
        """The edit distance between two spellings over the longer length, from 0 to `scale`.

        A looping hypothesis asks about the same few words millions of times, so recent answers are
        kept until `clear`. `scale` must not change before then.
        """
        slots = machine.wide(1) << (64 - self.shift)
        if not self.has_memo:
            self.memo = self.memo_memory.longs(2 * slots)
            for slot in range(slots):
                self.memo[2 * slot] = -1
            self.has_memo = True
        key = machine.wide(left) << 32 | right
        slot = (left + machine.wide(right) * self.size) & (slots - 1)
        if self.memo[2 * slot] != key:
            self.memo[2 * slot + 1] = self.compare(left, right, scale)
            self.memo[2 * slot] = key
        return self.memo[2 * slot + 1]

    def compare(self, left: int, right: int, scale: int) -> int:
        left_letters = machine.skip(self.letters, self.starts[left])
        right_letters = machine.skip(self.letters, self.starts[right])
        n = min(self.starts[left + 1] - self.starts[left], COMPARED_CHARS)
        m = min(self.starts[right + 1] - self.starts[right], COMPARED_CHARS)
        self.interrupts.poll(n * m + 16)
        if letter_set(left_letters, n) & letter_set(right_letters, m) == 0:
            return scale
        return self.distance(left_letters, n, right_letters, m) * scale // max(n, m)

    def distance(self, left: machine.Array, n: int, right: machine.Array, m: int) -> int:
        """The edit distance of two spellings, a column of the table at a time."""
        costs = self.cost_memory.ints(COMPARED_CHARS)
        for row in range(n):
            costs[row] = row + 1
        above = n
        for column in range(m):
            diagonal = column
            above = column + 1
            for row in range(n):
                paired = diagonal + (left[row] != right[column])
                diagonal = costs[row]
                costs[row] = above = min(paired, min(diagonal, above) + 1)
        return above


def letter_set(letters: machine.Array, count: int) -> int:
    """A bit for each letter. Disjoint sets share no letter; the reverse need not hold."""
    bits = machine.word(0)
    for index in range(count):
        bits |= machine.word(1) << ((letters[index] & 31) + 32 * (letters[index] > 127))
    return bits
