"""Turn a text into tokens in one pass, with no Python object per token.

The scanner knows no language. A `Table` says what becomes of each character, in one entry:

    bit  0       joins: it continues the token of a preceding character that also joins
    bit  1       kept: it is part of a token, not a separator
    bits 2-4     its kind, which only neighbouring marks look at
    bits 5-9     its script, one bit each
    bits 10-30   the code point it becomes
    bit  31      special: with all bits, not scannable; else, with bit 1, kept if it stands in
                 Unicode's canonical order; with bit 0, replaced by up to three ASCII characters,
                 seven bits each; with neither, a mark, with its number for a code point

A scanned text is the entries of its kept characters, with bit 0 cleared where a token starts.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from unicodedata import combining

from misheard.kernels import machine
from misheard.kernels.buffer import Buffer

CODE_POINTS = 0x110000
SPECIAL = -0x8000_0000
UNSCANNABLE = -1
REPLACED = -3
MOST_CONTEXTS = 3
LONGEST_REPLACEMENT = 3


def kept_entry(code: int, kind: int, script: int, joins: bool) -> int:
    return code << 10 | 32 << script | kind << 2 | 2 | joins


def separator_entry(kind: int) -> int:
    return ord(" ") << 10 | kind << 2


def unscannable_entry() -> int:
    """For a character that cannot be judged alone: its text must be prepared first."""
    return UNSCANNABLE


def ordered_entry(kept: int) -> int:
    """For a combining character, which is not scannable after one of a higher class."""
    return SPECIAL | kept


def replaced_entry(replacement: str) -> int:
    """For a character that is read as if this text, which may be empty, stood in its place."""
    if len(replacement) > LONGEST_REPLACEMENT or not replacement.isascii() or "\0" in replacement:
        return UNSCANNABLE
    codes = sum([ord(char) << 7 * place for place, char in enumerate(replacement)])
    return SPECIAL | codes << 10 | 1


def mark_entry(number: int, kind: int) -> int:
    return SPECIAL | number << 10 | kind << 2


def context(before: int, after: int, after_next: int) -> int:
    """Where a mark is kept: for each of three neighbours, a bit for each kind it may be."""
    return before | after << 8 | after_next << 16


class Table:
    """Entries by code point, each asked of `describe` when its character first appears.

    A mark is kept only between certain neighbours; `marks` gives each one's entry when it is
    kept, which may be unscannable, and its contexts. Beyond the ends of a text lies kind 0.
    Where no entry `joins`, saying so makes the scan quicker.
    """

    def __init__(
        self,
        describe: Callable[[str], int],
        marks: Sequence[tuple[int, Sequence[int]]],
        joins: bool = True,
    ) -> None:
        self.describe = describe
        self.joins = joins
        self.entry_memory = Buffer()
        self.entry_memory.reserve_zeroed(4 * CODE_POINTS)
        self.entries = machine.as_ints(self.entry_memory.block, CODE_POINTS)
        self.class_memory = Buffer()
        self.class_memory.reserve_zeroed(CODE_POINTS)
        self.classes = machine.as_bytes(self.class_memory.block, CODE_POINTS)
        self.mark_memory = Buffer()
        self.marks = self.mark_memory.ints(len(marks) * (1 + MOST_CONTEXTS))
        for number, (entry, contexts) in enumerate(marks):
            record = [entry, *contexts] + [0] * MOST_CONTEXTS
            for field in range(1 + MOST_CONTEXTS):
                self.marks[number * (1 + MOST_CONTEXTS) + field] = record[field]

    def learn(self, code: int) -> int:
        # Threads may race here, but they store the same value.
        self.classes[code] = combining(chr(code))
        self.entries[code] = self.describe(chr(code))
        return 0

    def entry_of(self, code: int) -> int:
        if self.entries[code] == 0:
            self.learn(code)
        return self.entries[code]


class Scanner:
    """The last text scanned: `size` entries in `chars`, then a 0, making `tokens` tokens."""

    def __init__(self) -> None:
        self.memory = Buffer()
        self.replaced_memory = Buffer()
        self.length = self.room = 0
        self.chars = self.memory.ints(1)
        self.size = 0
        self.tokens = 0
        self.scripts = 0

    def scan(self, text: str, table: Table) -> int:
        """Return 1, or 0 if the text holds a character that is not scannable."""
        self.storage = machine.storage(text)
        self.width = machine.width(text)
        self.length = machine.length(text)
        is_copy = False
        while True:
            outcome = self.scan_storage(table)
            if outcome != REPLACED or is_copy:
                return outcome == 0
            self.replace(table)
            is_copy = True

    def scan_storage(self, table: Table) -> int:
        """Return 0, or UNSCANNABLE or REPLACED on meeting such a character."""
        if self.length > self.room:
            self.chars = self.memory.ints(self.length + 1)
            self.room = self.length
        # Constants let the C compiler make a tight loop for each case.
        if self.width == 1:
            return self.scan_as(1, True, table) if table.joins else self.scan_as(1, False, table)
        if self.width == 2:
            return self.scan_as(2, True, table) if table.joins else self.scan_as(2, False, table)
        return self.scan_as(4, True, table) if table.joins else self.scan_as(4, False, table)

    def scan_as(self, width: int, joins: bool, table: Table) -> int:
        storage = self.storage
        length = self.length
        entries = table.entries
        chars = self.chars
        size = joined = seen = previous = 0
        for index in range(length):
            entry = entries[machine.code_at(width, storage, index)]
            if entry <= 0:
                entry = self.resolve(index, table)
                if entry < 0:
                    return entry
            # No branch on spaces, which the processor cannot predict: a separator is written
            # like any other character, and then overwritten.
            char = entry & (previous | -2) if joins else entry
            chars[size] = char
            size += entry >> 1 & 1
            joined += char & joins
            seen |= entry
            previous = entry
        chars[size] = 0
        self.size = size
        self.tokens = size - joined
        self.scripts = seen >> 5 & 31
        return 0

    def resolve(self, index: int, table: Table) -> int:
        """The entry for a new or special character: 0 for a mark that is not kept here."""
        code = machine.code_at(self.width, self.storage, index)
        entry = table.entry_of(code)
        if entry >= UNSCANNABLE:
            return entry
        if entry & 2:
            before = machine.code_at(self.width, self.storage, max(index - 1, 0))
            return (
                UNSCANNABLE if table.classes[before] > table.classes[code] else entry & 0x7FFFFFFF
            )
        if entry & 1:
            return REPLACED
        found = (
            self.kind_bit(index - 1, table)
            | self.kind_bit(index + 1, table) << 8
            | self.kind_bit(index + 2, table) << 16
        )
        record = (entry >> 10 & 0xFF) * (1 + MOST_CONTEXTS)
        for field in range(1, 1 + MOST_CONTEXTS):
            if table.marks[record + field] & found == found:
                return table.marks[record]
        return 0

    def kind_bit(self, index: int, table: Table) -> int:
        if index < 0 or index >= self.length:
            return 1
        return 1 << (table.entry_of(machine.code_at(self.width, self.storage, index)) >> 2 & 7)

    def replace(self, table: Table) -> int:
        """Turn to a copy of the text in which every replacement has been made."""
        codes = self.replaced_memory.ints(LONGEST_REPLACEMENT * self.length)
        storage = self.storage
        width = self.width
        count = 0
        for index in range(self.length):
            code = machine.code_at(width, storage, index)
            entry = table.entry_of(code)
            if entry >= 0 or entry & 3 != 1:
                codes[count] = code
                count += 1
            else:
                replacement = entry >> 10 & 0x1FFFFF
                while replacement:
                    codes[count] = replacement & 127
                    replacement >>= 7
                    count += 1
        self.storage = machine.as_storage(codes, count)
        self.width = 4
        self.length = count
        return 0

    def fingerprint(self) -> int:
        """A 64-bit hash of the tokens. Signatures hold it, so it must never change."""
        chars = self.chars
        state = machine.word(self.size + 1)
        for half in range((self.size + 1) >> 1):
            first = machine.word(chars[2 * half] & 0x7FFFFC01)
            second = machine.word(chars[2 * half + 1] & 0x7FFFFC01)
            state = mix(state ^ (first | second << 32))
        return mix(mix(state))

    def spaced(self, memory: Buffer) -> str:
        """The tokens, with one space between them."""
        codes = memory.ints(self.size + self.tokens)
        count = 0
        for index in range(self.size):
            char = self.chars[index]
            codes[count] = 32
            count += ~char & 1
            codes[count] = char >> 10
            count += 1
        return machine.to_text(machine.skip(codes, 1), count - 1) if count else ""


def mix(state: int) -> int:
    state = machine.word(state * (machine.word(0x4F1BBCDC) << 32 | 0x7F4A7C15))
    return state ^ state >> 32
