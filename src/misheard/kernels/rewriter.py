"""Both steps of a profile: rewrite each side, and then find the windows that readings may mend.

A window is some errors that are near each other, with a few right tokens around them. Python
meets it only if it has a word with readings, two figures in a row, or words that may be written
together or apart.
"""

from __future__ import annotations

from collections.abc import Callable

from misheard.kernels import calls
from misheard.kernels.entries import EntryTable
from misheard.kernels.phrasing import Bounds, Memory, Phrases
from misheard.kernels.word_table import Description, WordTable

# In right tokens: around a window, and at most between two of its runs of errors.
CONTEXT = 3
LONGEST_GAP = 6
MOST_RUNS = 9
# A window takes in up to this many more figures on each side, so that it cuts no string of digits.
MOST_FIGURES = 12
# A window with more pairs of tokens than this is not the same speech, and would be slow to search.
LARGEST_WINDOW = 100_000

# Each side as spelled, the steps between them, and each side as written, or "" if neither has
# readings.
Window = tuple[str, str, str, str, str]
Read = Callable[[Window, list[tuple[int, int]], Memory], str]


class Rewriter:
    """Prepares texts for the scanner, in one thread at a time. `table` cuts `mixed` tokens.

    `describe` is as for `WordTable`, and `spell` rewrites a phrase. `read` gives a window's
    hypothesis after its readings. If the profile `respaces`, it is also told the pairs of wrong
    tokens of which one begins the other, as in "갈 수" and "갈수".
    """

    def __init__(
        self,
        table: EntryTable,
        describe: Callable[[str], Description] | None,
        spell: Callable[[str], str],
        read: Read | None,
        respaces: bool,
    ) -> None:
        words = None if describe is None else WordTable(describe)
        self.table = table
        self.ref = Phrases(table, words, spell)
        self.hyp = Phrases(table, words, spell)
        self.ref_tokens = Bounds(table)
        self.hyp_tokens = Bounds(table)
        self.read = read
        self.respaces = respaces

    def text(self, written: str, memory: Memory) -> str:
        """One text, rewritten. `memory` has the phrases and windows that a call has met."""
        self.ref.load(plain(written), memory)
        return self.ref.spelled

    def pair(self, ref: str, hyp: str, memory: Memory) -> tuple[str, str]:
        """Both texts rewritten, with the reference's tokens wherever the hypothesis says them."""
        self.ref.load(plain(ref), memory)
        if self.ref.written == plain(hyp):
            return self.ref.spelled, self.ref.spelled
        self.hyp.load(plain(hyp), memory)
        if self.read is None or self.ref.spelled == self.hyp.spelled or not self.may_be_read():
            return self.ref.spelled, self.hyp.spelled
        return self.ref.spelled, self.after_readings(memory)

    def may_be_read(self) -> bool:
        ref, hyp = self.ref.spelled, self.hyp.spelled
        if self.ref.readable or self.hyp.readable:
            return True
        # Most texts in Chinese have no word to respace.
        if self.respaces and (self.has_word(ref) or self.has_word(hyp)):
            return True
        return has_two_figures(ref, 0, len(ref)) or has_two_figures(hyp, 0, len(hyp))

    def has_word(self, text: str) -> bool:
        for char in text:  # noqa: SIM110 (a kernel has no generators)
            if self.table.entry_of(ord(char)) & 1:
                return True
        return False

    def after_readings(self, memory: Memory) -> str:
        steps = calls.pair_operations(self.ref.spelled, self.hyp.spelled, self.table)
        self.ref_tokens.load(self.ref.spelled)
        self.hyp_tokens.load(self.hyp.spelled)
        parts: list[str] = []
        done = step = self.ref_stop = self.hyp_stop = 0
        while (first_error := skip(steps, step, True)) < len(steps):
            start = max(step, first_error - CONTEXT)
            earliest = max(step, start - MOST_FIGURES)
            while start > earliest and self.is_figure(self.ref_stop + start - step - 1):
                start -= 1
            self.ref_start = self.ref_stop = self.ref_stop + start - step
            self.hyp_start = self.hyp_stop = self.hyp_stop + start - step
            step = window_end(steps, first_error)
            for at in range(start, step):
                self.ref_stop += steps[at] != "I"
                self.hyp_stop += steps[at] != "D"
            latest = min(skip(steps, step, True), step + MOST_FIGURES)
            while step < latest and self.is_figure(self.ref_stop):
                step += 1
                self.ref_stop += 1
                self.hyp_stop += 1
            read = self.read_window(steps, start, step, memory)
            if read is not None:
                self.append(parts, self.hyp.spelled[done : self.hyp_tokens.start(self.hyp_start)])
                self.append(parts, read)
                done = self.hyp_tokens.end(self.hyp_stop - 1)
        self.append(parts, self.hyp.spelled[done:])
        return "".join(parts)

    def is_figure(self, ref_token: int) -> bool:
        return is_digit(ord(self.ref.spelled[self.ref_tokens.start(ref_token)]))

    def read_window(self, steps: str, first: int, stop: int, memory: Memory) -> str | None:
        """The current window's hypothesis after its readings, or None if they change nothing."""
        size = (self.ref_stop - self.ref_start) * (self.hyp_stop - self.hyp_start)
        if size == 0 or size > LARGEST_WINDOW:
            return None
        ref_start = self.ref_tokens.start(self.ref_start)
        ref_end = self.ref_tokens.end(self.ref_stop - 1)
        hyp_start = self.hyp_tokens.start(self.hyp_start)
        hyp_end = self.hyp_tokens.end(self.hyp_stop - 1)
        written_ref = written_hyp = ""
        uneven = self.uneven_starts(steps, first, stop) if self.respaces else []
        if has_readings(self.ref, ref_start, ref_end) or has_readings(self.hyp, hyp_start, hyp_end):
            written_ref = self.ref.as_written(ref_start, ref_end)
            written_hyp = self.hyp.as_written(hyp_start, hyp_end)
        elif not uneven:
            return None
        ref = self.ref.spelled[ref_start:ref_end]
        hyp = self.hyp.spelled[hyp_start:hyp_end]
        window = ref, hyp, steps[first:stop], written_ref, written_hyp
        read: str | None = memory.get(window)
        if read is None and self.read is not None:
            read = memory[window] = self.read(window, uneven, memory)
        return None if read == hyp else read

    def uneven_starts(self, steps: str, first: int, stop: int) -> list[tuple[int, int]]:
        starts = []
        ref_at = 0
        for ref_step in range(first, stop):
            if steps[ref_step] == "S" or steps[ref_step] == "D":
                hyp_at = 0
                for hyp_step in range(first, stop):
                    is_wrong = steps[hyp_step] == "S" or steps[hyp_step] == "I"
                    if is_wrong and self.is_uneven(ref_at, hyp_at):
                        starts.append((ref_at, hyp_at))
                    hyp_at += steps[hyp_step] != "D"
            ref_at += steps[ref_step] != "I"
        return starts

    def is_uneven(self, ref_at: int, hyp_at: int) -> bool:
        """Whether one of two tokens of the current window begins the other, and is shorter."""
        ref_token = self.ref_start + ref_at
        hyp_token = self.hyp_start + hyp_at
        ref_start = self.ref_tokens.start(ref_token)
        hyp_start = self.hyp_tokens.start(hyp_token)
        ref_length = self.ref_tokens.end(ref_token) - ref_start
        hyp_length = self.hyp_tokens.end(hyp_token) - hyp_start
        for offset in range(min(ref_length, hyp_length)):
            if self.ref.spelled[ref_start + offset] != self.hyp.spelled[hyp_start + offset]:
                return False
        return ref_length != hyp_length

    def append(self, parts: list[str], text: str) -> int:
        """Add some tokens to others, with a space if two would otherwise become one."""
        if parts and text:
            last = parts[len(parts) - 1]
            before = self.table.entry_of(ord(last[len(last) - 1]))
            if before & self.table.entry_of(ord(text[0])) & 1:
                parts.append(" ")
        if text:
            parts.append(text)
        return 0


def has_readings(side: Phrases, start: int, end: int) -> bool:
    return side.has_readings(start, end) or has_two_figures(side.spelled, start, end)


def has_two_figures(text: str, start: int, end: int) -> bool:
    """Whether a part of a rewritten text has figures in a row, which may have been words."""
    for at in range(start + 1, end - 1):
        if ord(text[at]) == 32 and is_digit(ord(text[at - 1])) and is_digit(ord(text[at + 1])):
            return True
    return False


def is_digit(code: int) -> bool:
    return ord("0") <= code <= ord("9")


def plain(text: str) -> str:
    """The text as a `str` itself, whatever a subclass overrides."""
    return text if type(text) is str else str.__str__(text)


def skip(steps: str, step: int, hits: bool) -> int:
    """The first step from this one on that is an error if `hits` are skipped, or else a hit."""
    while step < len(steps) and (steps[step] == "C") == hits:
        step += 1
    return step


def window_end(steps: str, first_error: int) -> int:
    """The step after the window whose errors start here."""
    end = skip(steps, first_error, False)
    for _ in range(MOST_RUNS - 1):
        following = skip(steps, end, True)
        if following == len(steps) or following - end > LONGEST_GAP:
            break
        end = skip(steps, following, False)
    return min(end + CONTEXT, skip(steps, end, True))
