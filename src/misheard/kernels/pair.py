"""Scan a reference and a hypothesis, and hand the part where they differ to the aligner."""

from __future__ import annotations

from misheard.kernels import limits, machine
from misheard.kernels.aligner import Aligner
from misheard.kernels.band import Band
from misheard.kernels.entries import EntryTable
from misheard.kernels.scanner import Scanner
from misheard.kernels.vocabulary import Vocabulary


class Pair:
    """A scanned reference and hypothesis, and the aligner for the part where they differ.

    After `load`, the first `head` scanned characters are common, and so are some at the end.

    Matching common ends is always among the best alignments, so only the middle is aligned,
    unless the rule's ties could fall otherwise; then the middle is the whole.
    `spelled` says that its symbols are vocabulary numbers rather than single characters.
    """

    def __init__(self) -> None:
        self.ref = Scanner()
        self.hyp = Scanner()
        self.vocabulary = Vocabulary()
        self.aligner = Aligner(Band(self.vocabulary))

    def load(self, ref: str, hyp: str, table: EntryTable) -> int:
        """Scan both texts. Return 1, or 0 if either is not a string that the table can scan."""
        if not (machine.is_text(ref) and machine.is_text(hyp)):
            return 0
        may_be_long = machine.length(ref) + machine.length(hyp) > limits.surely_few
        if may_be_long:
            limits.require_characters(max(machine.length(ref), machine.length(hyp)))
        if not self.ref.scan(ref, table):
            return 0
        if may_be_long:
            limits.require_tokens(self.ref.tokens)
        self.same = same_text(ref, hyp)
        if self.same:
            return 1
        if not self.hyp.scan(hyp, table):
            return 0
        if may_be_long:
            limits.require_tokens(self.hyp.tokens)
        self.load_middle()
        return 1

    def load_middle(self) -> int:
        ref = self.ref.chars
        hyp = self.hyp.chars
        n = self.ref.size
        m = self.hyp.size
        shorter = min(n, m)
        head = 0
        while head < shorter and ref[head] == hyp[head]:
            head += 1
        while (ref[head] | hyp[head]) & 1:
            head -= 1
        tail = 0
        while tail < shorter - head and ref[n - 1 - tail] == hyp[m - 1 - tail]:
            tail += 1
        while ref[n - tail] & 1:
            tail -= 1
        self.same = n == m == head
        if not self.aligner.band.rule.trims:
            head = tail = 0
        self.head = head
        self.spelled = self.ref.tokens < n or self.hyp.tokens < m
        ref = machine.skip(ref, head)
        hyp = machine.skip(hyp, head)
        n -= head + tail
        m -= head + tail
        if self.spelled:
            self.aligner.reserve(count_tokens(ref, n), count_tokens(hyp, m))
            self.vocabulary.clear(self.aligner.n + self.aligner.m, n + m)
            self.vocabulary.number(ref, n, self.aligner.ref)
            self.vocabulary.number(hyp, m, self.aligner.hyp)
        else:
            self.aligner.reserve(n, m)
            copy_codes(ref, n, self.aligner.ref)
            copy_codes(hyp, m, self.aligner.hyp)
        return 0

    def distance(self) -> int:
        return 0 if self.same else self.aligner.distance()

    def trace(self) -> int:
        """Align the middle of a pair that is not the same."""
        return self.aligner.trace(self.aligner.measure(), self.spelled)

    def operations(self) -> str:
        """The alignment of the whole pair after `trace`: a letter (C, S, D or I) for each step."""
        if self.same:
            return "C" * self.ref.tokens
        head = count_tokens(self.ref.chars, self.head)
        middle = self.aligner.operations()
        return "C" * head + middle + "C" * (self.ref.tokens - head - self.aligner.n)


def same_text(ref: str, hyp: str) -> bool:
    length = machine.length(ref)
    width = machine.width(ref)
    if length != machine.length(hyp) or width != machine.width(hyp):
        return False
    return machine.same_storage(machine.storage(ref), machine.storage(hyp), length * width)


def count_tokens(chars: machine.Array, size: int) -> int:
    joined = 0
    for index in range(size):
        joined += chars[index] & 1
    return size - joined


def copy_codes(chars: machine.Array, size: int, codes: machine.Array) -> None:
    for index in range(size):
        codes[index] = chars[index] >> 10
