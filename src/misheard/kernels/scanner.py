"""Turn a text into tokens in one pass, with no Python object per token.

The scanner knows no language: a table of `entries` says what becomes of each character. A scanned
text is the entries of its kept characters, with bit 0 cleared where a token starts.
"""

from __future__ import annotations

from misheard.kernels import machine
from misheard.kernels.entries import EntryTable
from misheard.kernels.runtime import Buffer

# Why a scan stops. The first is also the entry of such a character.
UNSCANNABLE = -1
REPLACED = -3
# In place of an entry: the character has composed with the one before.
ABSORBED = -4


class Scanner:
    """Scans a text, and holds the result: `tokens` tokens in `size` entries of `chars`, then 0.

    `scripts` has a bit for each script in it, and may have more.
    """

    def __init__(self) -> None:
        self.memory = Buffer()
        self.replaced_memory = Buffer()
        self.length = self.room = 0
        self.chars = self.memory.ints(1)
        self.size = 0
        self.tokens = 0
        self.scripts = 0

    def scan(self, text: str, table: EntryTable) -> int:
        """Scan a text. Return 1, or 0 if it holds a character that is not scannable."""
        self.storage = machine.storage(text)
        self.width = machine.width(text)
        self.length = machine.length(text)
        is_copy = False
        while True:
            outcome = self.scan_storage(table)
            if outcome != REPLACED or is_copy:
                return outcome == 0
            count = table.replace(self.width, self.storage, self.length, self.replaced_memory)
            self.storage = machine.as_storage(self.replaced_memory.ints(count), count)
            self.width = 4
            self.length = count
            is_copy = True

    def scan_storage(self, table: EntryTable) -> int:
        """Scan the characters in `storage`. Return 0, or the reason why the scan stopped."""
        if self.length > self.room:
            self.chars = self.memory.ints(self.length + 1)
            self.room = self.length
        self.tag_end = self.suffix_at = -1
        self.changed_at = -2
        # Constants let the C compiler make a tight loop for each case.
        if table.joins:
            return self.scan_by_width(True, False, table)
        if table.space:
            return self.scan_by_width(False, True, table)
        return self.scan_by_width(False, False, table)

    def scan_by_width(self, joins: bool, spaces: bool, table: EntryTable) -> int:
        if self.width == 1:
            return self.scan_as(1, joins, spaces, table)
        if self.width == 2:
            return self.scan_as(2, joins, spaces, table)
        return self.scan_as(4, joins, spaces, table)

    def scan_as(self, width: int, joins: bool, spaces: bool, table: EntryTable) -> int:
        storage = self.storage
        length = self.length
        entries = table.entries
        space = table.space
        chars = self.chars
        index = size = joined = seen = previous = 0
        while index < length:
            entry = entries[machine.code_at(width, storage, index)]
            if entry <= 0:
                entry = self.resolve(index, size, table)
                if entry == ABSORBED:
                    index += 1
                    continue
                if entry < 0:
                    return entry
                previous |= self.suffix_at == index
                index = max(index, self.tag_end)
            # No branch on spaces, which the processor cannot predict: a separator is written
            # like any other character, and then overwritten.
            char = entry & (previous | -2) if joins else entry
            if spaces:
                char = space ^ (space ^ entry) & -(entry >> 1 & 1)
            chars[size] = char
            size += (entry | previous if spaces else entry) >> 1 & 1
            joined += char & joins
            seen |= char
            previous = entry
            index += 1
        if spaces and size:
            size -= not previous & 2
            # Where white space is kept as it is written, the ends may need stripping.
            if not (chars[0] >> 2 & 7 and chars[size - 1] >> 2 & 7):
                return UNSCANNABLE
        chars[size] = 0
        self.size = size
        self.tokens = size - joined
        self.scripts = seen >> 5 & 31
        return 0

    def code_at(self, index: int) -> int:
        """The code point at this index, or a space beyond the ends of the text."""
        if index < 0 or index >= self.length:
            return ord(" ")
        return machine.code_at(self.width, self.storage, index)

    def resolve(self, index: int, size: int, table: EntryTable) -> int:
        """The entry for a new or special character: 0 for a tag, or a mark that is not kept."""
        code = self.code_at(index)
        entry = table.entries[code] or table.entry_of(code)
        if entry >= UNSCANNABLE:
            return entry
        if entry & 2:
            return self.combine(index, size, code, table)
        if entry & 1:
            return REPLACED
        if entry & 32:
            return 0 if self.pass_tag(index) else UNSCANNABLE
        if (
            entry & 64
            and self.code_at(index - 1) == ord(" ")
            and self.kind_bit(index - 2, table) == 1 << (entry >> 7 & 7)
        ):
            self.suffix_at = index
            return table.mark_elsewhere(entry)
        return table.mark_between(
            entry,
            self.kind_bit(index - 1, table)
            | self.kind_bit(index + 1, table) << 8
            | self.kind_bit(index + 2, table) << 16,
        )

    def combine(self, index: int, size: int, code: int, table: EntryTable) -> int:
        """As Unicode would, compose or swap a combining character with the last that was kept.

        Only where that changes no kind or script, which other characters have gone by.
        """
        entry = table.entries[code]
        before = self.changed_to if self.changed_at == index - 1 else self.code_at(index - 1)
        if entry >> 30 & 1:
            made = table.composed(before, code)
            if made == 0:
                return entry & 0x3FFFFFFF
            if made == 1 or index - 1 == self.tag_end:
                return UNSCANNABLE
            whole = table.entries[made] or table.entry_of(made)
            if whole < 0 or (whole ^ table.entries[before]) & 1023 or (whole ^ entry) & 31:
                return UNSCANNABLE
            self.change(index, size, made, whole)
            return ABSORBED
        if table.classes[before] <= table.classes[code]:
            return entry & 0x3FFFFFFF
        if table.classes[self.code_at(index - 2)] or (entry ^ table.entries[before]) & 1023:
            return UNSCANNABLE
        self.change(index, size, before, entry & 0x3FFFFFFF)
        return table.entries[before] & 0x3FFFFFFF

    def change(self, index: int, size: int, code: int, entry: int) -> None:
        """Replace the last entry kept, and record that `code` now stands at `index`."""
        self.chars[size - 1] = entry & (self.chars[size - 1] | -2)
        self.changed_at = index
        self.changed_to = code

    def kind_bit(self, index: int, table: EntryTable) -> int:
        if index == self.tag_end or index >= self.length:
            return 1
        code = self.code_at(index)
        return 1 << ((table.entries[code] or table.entry_of(code)) >> 2 & 7)

    def pass_tag(self, index: int) -> bool:
        """Find `tag_end`, if a tag in ASCII opens here: `<unk>`, `</s>`, `[noise]` or `<|0.5|>`."""
        closer = ord(">") if self.code_at(index) == ord("<") else ord("]")
        index += 1
        if closer == ord(">") and self.code_at(index) == ord("|"):
            index += 1
            while is_between_bars(self.code_at(index)):
                index += 1
            if self.code_at(index) != ord("|"):
                return False
            index += 1
        else:
            index += self.code_at(index) == ord("/")
            if not is_letter(self.code_at(index)):
                return False
            while is_in_name(self.code_at(index)):
                index += 1
        self.tag_end = index
        return self.code_at(index) == closer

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


def is_letter(code: int) -> bool:
    return ord("a") <= code | 32 <= ord("z")


def is_in_name(code: int) -> bool:
    # A name with "_" or "-" is left to `prepare`: <asr_text> and [laughter-yes] are not plain tags.
    return is_letter(code) or ord("0") <= code <= ord("9")


def is_between_bars(code: int) -> bool:
    return ord(" ") < code < ord("|") and code != ord("<") and code != ord(">")
