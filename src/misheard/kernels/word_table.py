"""A profile's table of written words: how each is spelled, and how it bonds with its neighbours.

Python describes a word when it first appears, as it does a character for the scanner.
`text/bonds.py` says what the fields of a description mean.
"""

from __future__ import annotations

from collections.abc import Callable

from misheard.kernels import machine
from misheard.kernels.runtime import Buffer

# The fields of a word's record. Its letters are followed by those of its spelling.
DIGEST = 0
LETTERS = 1
LENGTH = 2
SPELLED_LENGTH = 3
OPENS = 4
JOINS = 5
KEEPS = 6
REACH = 7
HAS_READINGS = 8
FIELDS = 9

FIRST_SLOTS = 1 << 12
# A table with more letters than this starts again, so that a stream needs constant memory.
MOST_LETTERS = 1 << 21

Description = tuple[str, tuple[int, int, int, int, bool]]


class WordTable:
    """A hash table from words to their records. A word is known by where its record starts."""

    def __init__(self, describe: Callable[[str], Description]) -> None:
        self.describe = describe
        self.slot_memory = Buffer()
        self.record_memory = Buffer()
        self.letter_memory = Buffer()
        self.clear()

    def clear(self) -> int:
        self.count = self.letter_count = 0
        return self.make_slots(FIRST_SLOTS)

    def clear_if_full(self) -> int:
        return self.clear() if self.letter_count > MOST_LETTERS else 0

    def make_slots(self, size: int) -> int:
        self.slot_count = size
        self.slots = self.slot_memory.ints(size)
        for slot in range(size):
            self.slots[slot] = -1
        for number in range(self.count):
            self.put_in_slot(FIELDS * number)
        return 0

    def put_in_slot(self, word: int) -> None:
        slot = self.records[word + DIGEST] & (self.slot_count - 1)
        while self.slots[slot] >= 0:
            slot = (slot + 1) & (self.slot_count - 1)
        self.slots[slot] = word

    def find(self, text: str, start: int, end: int, digest: int) -> int:
        """The word that stands in this part of a text, which has this hash."""
        width = machine.width(machine.borrow(text))
        storage = machine.storage(machine.borrow(text))
        slot = digest & (self.slot_count - 1)
        while self.slots[slot] >= 0:
            word = self.slots[slot]
            if self.records[word + DIGEST] == digest and self.records[word + LENGTH] == end - start:
                letters = machine.skip(self.letters, self.records[word + LETTERS])
                differences = 0
                for offset in range(end - start):
                    differences |= letters[offset] ^ machine.code_at(width, storage, start + offset)
                if differences == 0:
                    return word
            slot = (slot + 1) & (self.slot_count - 1)
        return self.learn(text[start:end], digest)

    def learn(self, written: str, digest: int) -> int:
        spelled, bonds = self.describe(written)
        word = FIELDS * self.count
        self.records = self.record_memory.longs(word + FIELDS)
        self.records[word + DIGEST] = digest
        self.records[word + LETTERS] = self.letter_count
        self.records[word + LENGTH] = self.add_letters(written)
        self.records[word + SPELLED_LENGTH] = self.add_letters(spelled)
        for field in range(OPENS, FIELDS):
            self.records[word + field] = bonds[field - OPENS]
        self.count += 1
        self.put_in_slot(word)
        if 2 * self.count > self.slot_count:
            self.make_slots(4 * self.slot_count)
        return word

    def add_letters(self, text: str) -> int:
        self.letters = self.letter_memory.ints(self.letter_count + len(text))
        for char in text:
            self.letters[self.letter_count] = ord(char)
            self.letter_count += 1
        return len(text)

    def spelling(self, word: int) -> machine.Array:
        start = self.records[word + LETTERS] + self.records[word + LENGTH]
        return machine.skip(self.letters, start)

    def spelled_length(self, word: int) -> int:
        return self.records[word + SPELLED_LENGTH]

    def is_silent(self, word: int) -> bool:
        """Whether it spells nothing, or only a space."""
        length = self.spelled_length(word)
        return length == 0 or (length == 1 and self.spelling(word)[0] == ord(" "))

    def opens(self, word: int) -> int:
        return self.records[word + OPENS]

    def joins(self, word: int) -> int:
        return self.records[word + JOINS]

    def keeps(self, word: int) -> int:
        return self.records[word + KEEPS]

    def reach(self, word: int) -> int:
        return self.records[word + REACH]

    def has_readings(self, word: int) -> bool:
        return self.records[word + HAS_READINGS] != 0
