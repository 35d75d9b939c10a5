"""Rewrite a text phrase by phrase, and remember where each phrase was written.

A phrase is a run of words that bond with each other, such as "twenty five dollars". Most words
stand alone, and their spelling is copied from the table. So Python meets only the phrases.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from misheard.kernels import limits, machine
from misheard.kernels.entries import EntryTable
from misheard.kernels.runtime import Buffer, Interrupts
from misheard.kernels.word_table import WordTable

# What one call has worked out for each phrase and each window. It lasts no longer than the call.
Memory = dict[Any, Any]


class Bounds:
    """Where each of a text's `count` tokens starts and ends, as it stands, with a hash of each."""

    def __init__(self, table: EntryTable) -> None:
        self.table = table
        self.memory = Buffer()

    def load(self, text: str) -> int:
        length = len(text)
        limits.require_characters(length)
        width = machine.width(machine.borrow(text))
        storage = machine.storage(machine.borrow(text))
        entries = self.table.entries
        multiplier = machine.word(0x4F1BBCDC) << 32 | 0x7F4A7C15
        self.count = index = 0
        while index < length:
            entry = self.table.entry_of(machine.code_at(width, storage, index))
            start = index
            index += 1
            if not entry & 2:
                continue
            digest = machine.word(machine.word(entry) * multiplier)
            while entry & 1 and index < length:
                code = machine.code_at(width, storage, index)
                entry = entries[code] or self.table.entry_of(code)
                if entry & 1:
                    digest = machine.word((digest + machine.word(entry)) * multiplier)
                    index += 1
            self.fields = self.memory.ints(3 * self.count + 3)
            self.fields[3 * self.count] = start
            self.fields[3 * self.count + 1] = index
            self.fields[3 * self.count + 2] = digest >> 33
            self.count += 1
        return 0

    def start(self, token: int) -> int:
        return self.fields[3 * token]

    def end(self, token: int) -> int:
        return self.fields[3 * token + 1]

    def digest(self, token: int) -> int:
        return self.fields[3 * token + 2]


class Phrases:
    """One text, as `written` and as `spelled`. Without `words`, the whole text is one phrase.

    For each of its `count` phrases and then for the end, `places` has where the phrase starts in
    the written text and in the spelled one, and how many words with readings come before it.
    """

    def __init__(
        self, table: EntryTable, words: WordTable | None, spell: Callable[[str], str]
    ) -> None:
        self.bounds = Bounds(table)
        self.words = words
        self.spell = spell
        self.interrupts = Interrupts()
        self.word_memory = Buffer()
        self.place_memory = Buffer()
        self.code_memory = Buffer()

    def load(self, written: str, memory: Memory) -> int:
        """Rewrite a text. `memory` has the phrases that have been spelled already."""
        self.written = written
        self.count = self.size = self.readable = 0
        self.places = self.place_memory.ints(6)
        if self.words is None:
            self.add_place(0)
            self.readable = 1
            self.spelled = self.spelling(written, memory)
            self.size = len(self.spelled)
        else:
            self.find_words(self.words)
            self.bond(self.words)
            self.write(self.words, memory)
        self.add_place(len(written))
        self.count -= 1
        return 0

    def find_words(self, words: WordTable) -> int:
        words.clear_if_full()
        bounds = self.bounds
        bounds.load(self.written)
        self.interrupts.poll(8 * len(self.written))
        self.found = self.word_memory.ints(2 * bounds.count + 1)
        self.is_bonded = machine.skip(self.found, bounds.count)
        for at in range(bounds.count):
            self.found[at] = words.find(
                self.written, bounds.start(at), bounds.end(at), bounds.digest(at)
            )
            self.is_bonded[at] = False
        self.is_bonded[bounds.count] = False
        return 0

    def bond(self, words: WordTable) -> None:
        """Set `is_bonded` for each word that is in one phrase with the word before it."""
        still_open = reached = 0
        for at in range(self.bounds.count):
            word = self.found[at]
            if reached > 0:
                self.is_bonded[at] = True
                reached -= not words.is_silent(word)
            if still_open & words.joins(word):
                self.bond_to_opener(words, at, still_open & words.joins(word))
            still_open = still_open & words.keeps(word) | words.opens(word)
            if words.reach(word):
                self.bond_back(words, at, words.reach(word))
                reached = max(reached, words.reach(word))

    def bond_to_opener(self, words: WordTable, at: int, bonds: int) -> None:
        while bonds:
            self.is_bonded[at] = True
            at -= 1
            bonds &= ~(words.opens(self.found[at]) | words.joins(self.found[at]))

    def bond_back(self, words: WordTable, at: int, reach: int) -> None:
        while reach > 0 and at > 0:
            self.is_bonded[at] = True
            at -= 1
            # An earlier word that reaches as far has bonded the rest.
            if words.reach(self.found[at]) >= reach:
                break
            reach -= not words.is_silent(self.found[at])

    def write(self, words: WordTable, memory: Memory) -> int:
        bounds = self.bounds
        self.places = self.place_memory.ints(3 * bounds.count + 3)
        self.codes = self.code_memory.ints(1)
        first = 0
        while first < bounds.count:
            if first and bounds.end(first - 1) < bounds.start(first):
                self.add_code(ord(" "))
            self.add_place(bounds.start(first))
            last = first
            self.readable += words.has_readings(self.found[first])
            while self.is_bonded[last + 1]:
                last += 1
                self.readable += words.has_readings(self.found[last])
            if last == first:
                self.add_word(words, self.found[first])
            else:
                phrase = self.written[bounds.start(first) : bounds.end(last)]
                self.add_phrase(self.spelling(phrase, memory))
            first = last + 1
        if self.size and self.codes[self.size - 1] == ord(" "):
            self.size -= 1
        self.spelled = machine.to_text(self.codes, self.size)
        return 0

    def spelling(self, phrase: str, memory: Memory) -> str:
        spelled: str | None = memory.get(phrase)
        if spelled is None:
            spelled = memory[phrase] = self.spell(phrase)
        return spelled

    def add_word(self, words: WordTable, word: int) -> int:
        length = words.spelled_length(word)
        letters = words.spelling(word)
        self.codes = self.code_memory.ints(self.size + length + 1)
        if length:
            self.add_code(letters[0])
            codes = machine.skip(self.codes, self.size)
            for index in range(1, length):
                codes[index - 1] = letters[index]
            self.size += length - 1
        return 0

    def add_phrase(self, spelled: str) -> int:
        self.codes = self.code_memory.ints(self.size + len(spelled) + 1)
        for char in spelled:
            self.add_code(ord(char))
        return 0

    def add_code(self, code: int) -> None:
        """Add a character, unless it is a space at the start or after another."""
        if code != ord(" ") or (self.size and self.codes[self.size - 1] != ord(" ")):
            self.codes[self.size] = code
            self.size += 1

    def add_place(self, start: int) -> None:
        self.places[3 * self.count] = start
        self.places[3 * self.count + 1] = self.size
        self.places[3 * self.count + 2] = self.readable
        self.count += 1

    def phrases_before(self, offset: int) -> int:
        """How many phrases start before this offset in the spelled text."""
        low = 0
        high = self.count
        while low < high:
            middle = (low + high) >> 1
            if self.places[3 * middle + 1] < offset:
                low = middle + 1
            else:
                high = middle
        return low

    def has_readings(self, start: int, end: int) -> bool:
        """Whether a word with readings went into this part of the spelled text."""
        first = max(self.phrases_before(start + 1) - 1, 0)
        return self.places[3 * self.phrases_before(end) + 2] > self.places[3 * first + 2]

    def as_written(self, start: int, end: int) -> str:
        """The whole phrases that went into this part of the spelled text."""
        first = max(self.phrases_before(start + 1) - 1, 0)
        return self.written[self.places[3 * first] : self.places[3 * self.phrases_before(end)]]
