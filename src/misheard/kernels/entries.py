"""The table that drives the scanner, with an entry for each character. An entry has 32 bits.

    bit  0       joins: it continues the token of a preceding character that also joins
    bit  1       kept: it is part of a token, not a separator
    bits 2-4     its kind, which only neighbouring marks look at
    bits 5-9     its script, one bit each
    bits 10-30   the code point it becomes
    bit  31      special: with all bits, not scannable; else one of the three below

With bit 1, a special character is a combining one, which may compose if it has bit 30. With bit 0,
it is replaced by up to three others of seven bits each: from nearby if it has bit 5, and else
from ASCII. With neither, it opens a tag if it has bit 5, and else is a mark, with its number
for a code point. A mark with bit 6 is a suffix, with the kind that it follows in bits 7-9.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from unicodedata import combining

from misheard.kernels import machine
from misheard.kernels.runtime import Buffer

CODE_POINTS = 0x110000
SPECIAL = -0x8000_0000
UNSCANNABLE = -1
MOST_CONTEXTS = 3
LONGEST_REPLACEMENT = 3
# The parts of Thai, Indic and Armenian letters lie within 128 places from this far before them.
NEARBY = 96
PAIR_SLOTS = 1 << 16


def kept_entry(code: int, kind: int, script: int, joins: bool) -> int:
    return code << 10 | 32 << script | kind << 2 | 2 | joins


def separator_entry(kind: int) -> int:
    return ord(" ") << 10 | kind << 2


def unscannable_entry() -> int:
    """The entry of a character that cannot be judged alone, whose text must be prepared."""
    return UNSCANNABLE


def combining_entry(kept: int, composes: bool) -> int:
    """The entry of a character that may compose or change places with the one before it."""
    return SPECIAL | composes << 30 | kept


def replaced_entry(char: str, replacement: str) -> int:
    """The entry of a character that is read as another text, which may be empty."""
    base = 0 if replacement.isascii() else ord(char) - NEARBY
    codes = [ord(each) - base for each in replacement]
    if len(codes) > LONGEST_REPLACEMENT or not set(codes).issubset(range(1, 128)):
        return UNSCANNABLE
    packed = sum([code << 7 * place for place, code in enumerate(codes)])
    return SPECIAL | packed << 10 | (base != 0) << 5 | 1


def tag_entry() -> int:
    """The entry of `<` or `[`. A plain tag is read as a space; other brackets are unscannable."""
    return SPECIAL | 32


def mark_entry(number: int, kind: int) -> int:
    return SPECIAL | number << 10 | kind << 2


def suffix_entry(mark: int, follows: int) -> int:
    """The entry of a mark that joins a character of the kind `follows` across one space."""
    return mark | 64 | follows << 7


def context(before: int, after: int, after_next: int) -> int:
    """The neighbours between which a mark is kept: for each of three, a bit for each kind."""
    return before | after << 8 | after_next << 16


class EntryTable:
    """Entries by code point, each asked of `describe` when its character first appears.

    A mark is kept only between certain neighbours; `marks` gives each one's entry in its contexts,
    which may be unscannable, its entry elsewhere (0 if it is dropped, or another mark's), and those
    contexts. Beyond the ends of a text lies kind 0.
    Where no entry `joins`, saying so makes the scan quicker.
    `compose` turns two characters into one, or returns both, or None if that depends on others.
    If there is a `space`, that entry stands for each run of separators between two tokens.
    """

    def __init__(
        self,
        describe: Callable[[str], int],
        marks: Sequence[tuple[int, int, Sequence[int]]],
        joins: bool = True,
        compose: Callable[[str], str | None] = str,
        space: int = 0,
    ) -> None:
        self.describe = describe
        self.joins = joins
        self.compose = compose
        self.space = space
        self.entry_memory = Buffer()
        self.entry_memory.reserve_zeroed(4 * CODE_POINTS)
        self.entries = machine.as_ints(self.entry_memory.block, CODE_POINTS)
        self.class_memory = Buffer()
        self.class_memory.reserve_zeroed(CODE_POINTS)
        self.classes = machine.as_bytes(self.class_memory.block, CODE_POINTS)
        self.pair_memory = Buffer()
        self.pair_memory.reserve_zeroed(8 * PAIR_SLOTS)
        self.pairs = machine.as_longs(self.pair_memory.block, PAIR_SLOTS)
        self.mark_memory = Buffer()
        self.marks = self.mark_memory.ints(len(marks) * (2 + MOST_CONTEXTS))
        for number, (entry, elsewhere, contexts) in enumerate(marks):
            record = [entry, elsewhere, *contexts] + [0] * MOST_CONTEXTS
            for field in range(2 + MOST_CONTEXTS):
                self.marks[number * (2 + MOST_CONTEXTS) + field] = record[field]

    def learn(self, code: int) -> int:
        # Threads may race here, but they store the same value.
        self.classes[code] = combining(chr(code))
        self.entries[code] = self.describe(chr(code))
        return 0

    def entry_of(self, code: int) -> int:
        if self.entries[code] == 0:
            self.learn(code)
        return self.entries[code]

    def mark_elsewhere(self, mark: int) -> int:
        return self.marks[(mark >> 10 & 0xFF) * (2 + MOST_CONTEXTS) + 1]

    def mark_between(self, mark: int, neighbours: int) -> int:
        """The mark's entry between these kinds, given as a `context`."""
        record = (mark >> 10 & 0xFF) * (2 + MOST_CONTEXTS)
        for field in range(2, 2 + MOST_CONTEXTS):
            if self.marks[record + field] & neighbours == neighbours:
                return self.marks[record]
        elsewhere = self.mark_elsewhere(mark)
        return self.mark_between(elsewhere, neighbours) if elsewhere < 0 else elsewhere

    def learn_pair(self, before: int, code: int) -> int:
        made = self.compose(chr(before) + chr(code))
        return 1 if made is None else ord(made) if len(made) == 1 else 0

    def composed(self, before: int, code: int) -> int:
        """The code point that these two make: 0 if they stay apart, and 1 if that is unknown."""
        key = machine.wide(before) << 21 | code
        slot = (before + 40503 * machine.wide(code)) & (PAIR_SLOTS - 1)
        # Question and answer share a word, so that no thread sees one without the other.
        known = self.pairs[slot]
        if known >> 21 != key:
            known = key << 21 | self.learn_pair(before, code)
            self.pairs[slot] = known
        return known & 0x1FFFFF

    def replace(self, width: int, storage: str, length: int, memory: Buffer) -> int:
        """Copy a text's code points with every replacement made; return how many there are."""
        codes = memory.ints(LONGEST_REPLACEMENT * length)
        entries = self.entries
        count = 0
        for index in range(length):
            code = machine.code_at(width, storage, index)
            entry = entries[code] or self.entry_of(code)
            if entry & 3 != 1:
                codes[count] = code
                count += 1
                continue
            base = code - NEARBY if entry & 32 else 0
            replacement = entry >> 10 & 0x1FFFFF
            while replacement:
                codes[count] = base + (replacement & 127)
                replacement >>= 7
                count += 1
        return count
