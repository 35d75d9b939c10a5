"""Turn a text into tokens in one pass, with no Python object per token.

The scanner knows no language. A `Table` says what becomes of each character, in one entry:

    bit  0       joins: it continues the token of a preceding character that also joins
    bit  1       kept: it is part of a token, not a separator
    bits 2-4     its kind, which only neighbouring marks look at
    bits 5-9     its script, one bit each
    bits 10-30   the code point it becomes
    bit  31      special: a mark, with its number for a code point, or else not scannable

A scanned text is the entries of its kept characters, with bit 0 cleared where a token starts.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from misheard.kernels import machine
from misheard.kernels.buffer import Buffer

CODE_POINTS = 0x110000
SPECIAL = -0x8000_0000
UNSCANNABLE = -1
MOST_CONTEXTS = 3


def kept_entry(code: int, kind: int, script: int, joins: bool) -> int:
    return code << 10 | 32 << script | kind << 2 | 2 | joins


def separator_entry(kind: int) -> int:
    return ord(" ") << 10 | kind << 2


def unscannable_entry() -> int:
    """For a character that cannot be judged alone: its text must be prepared first."""
    return UNSCANNABLE


def mark_entry(number: int, kind: int) -> int:
    return SPECIAL | number << 10 | kind << 2


def context(before: int, after: int, after_next: int) -> int:
    """Where a mark is kept: for each of three neighbours, a bit for each kind it may be."""
    return before | after << 8 | after_next << 16


class Table:
    """Entries by code point, each asked of `describe` when its character first appears.

    A mark is kept only between certain neighbours; `marks` gives each one's entry when it is
    kept, and its contexts. Beyond the ends of a text lies kind 0.
    """

    def __init__(
        self, describe: Callable[[str], int], marks: Sequence[tuple[int, Sequence[int]]]
    ) -> None:
        self.describe = describe
        self.entry_memory = Buffer()
        self.entry_memory.reserve_zeroed(4 * CODE_POINTS)
        self.entries = machine.as_ints(self.entry_memory.block, CODE_POINTS)
        self.mark_memory = Buffer()
        self.marks = self.mark_memory.ints(len(marks) * (1 + MOST_CONTEXTS))
        for number, (entry, contexts) in enumerate(marks):
            record = [entry, *contexts] + [0] * MOST_CONTEXTS
            for field in range(1 + MOST_CONTEXTS):
                self.marks[number * (1 + MOST_CONTEXTS) + field] = record[field]

    def learn(self, code: int) -> int:
        # Threads may race here, but they store the same value.
        self.entries[code] = self.describe(chr(code))
        return 0

    def entry_at(self, text: str, index: int) -> int:
        if index < 0 or index >= machine.length(text):
            return 0
        code = machine.code_at(machine.width(text), machine.storage(text), index)
        if self.entries[code] == 0:
            self.learn(code)
        return self.entries[code]

    def kind_bit(self, text: str, index: int) -> int:
        return 1 << (self.entry_at(text, index) >> 2 & 7)

    def resolve(self, text: str, index: int) -> int:
        """The entry for a new or special character: 0 for a mark that is not kept here."""
        entry = self.entry_at(text, index)
        if entry >= UNSCANNABLE:
            return entry
        found = (
            self.kind_bit(text, index - 1)
            | self.kind_bit(text, index + 1) << 8
            | self.kind_bit(text, index + 2) << 16
        )
        record = (entry >> 10 & 0xFF) * (1 + MOST_CONTEXTS)
        for field in range(1, 1 + MOST_CONTEXTS):
            if self.marks[record + field] & found == found:
                return self.marks[record]
        return 0


class Scanner:
    """The last text scanned: `size` entries in `chars`, then a 0, making `tokens` tokens."""

    def __init__(self) -> None:
        self.memory = Buffer()
        self.room = 0
        self.chars = self.memory.ints(1)
        self.size = 0
        self.tokens = 0
        self.scripts = 0

    def scan(self, text: str, table: Table) -> int:
        """Return 1, or 0 if the text holds a character that is not scannable."""
        length = machine.length(text)
        if length > self.room:
            self.chars = self.memory.ints(length + 1)
            self.room = length
        # A constant width lets the C compiler make one tight loop for each.
        if machine.width(text) == 1:
            return self.scan_storage(text, 1, table)
        if machine.width(text) == 2:
            return self.scan_storage(text, 2, table)
        return self.scan_storage(text, 4, table)

    def scan_storage(self, text: str, width: int, table: Table) -> int:
        storage = machine.storage(text)
        entries = table.entries
        chars = self.chars
        size = joined = seen = previous = 0
        for index in range(machine.length(text)):
            entry = entries[machine.code_at(width, storage, index)]
            if entry <= 0:
                entry = table.resolve(text, index)
                if entry < 0:
                    return 0
            # No branch on spaces, which the processor cannot predict: a separator is written
            # like any other character, and then overwritten.
            char = entry & (previous | -2)
            chars[size] = char
            size += entry >> 1 & 1
            joined += char & 1
            seen |= entry
            previous = entry
        chars[size] = 0
        self.size = size
        self.tokens = size - joined
        self.scripts = seen >> 5 & 31
        return 1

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
