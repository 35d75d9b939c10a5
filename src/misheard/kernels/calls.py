"""The kernels' entry points. Each borrows a worker, so any number of threads may call at once.

A pair that a table cannot scan is deferred, and the caller told: it may prepare the texts and
try again. Batches run without the GIL, so their lists must be the caller's own, not a user's.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import islice
from typing import Any

from misheard.kernels import limits, machine, runtime
from misheard.kernels.entries import EntryTable
from misheard.kernels.pair import Pair
from misheard.kernels.rule import DEFAULT_RULE, Rule
from misheard.kernels.runtime import Buffer, Interrupts, Task
from misheard.kernels.tally import Sums, Tally

COMPILED = runtime.COMPILED
# Letting go of the GIL costs about as much as scoring a sentence.
LONG_TEXT = 4_000
# A worker that has grown for a text this long is freed rather than kept for the next call.
HUGE_TEXT = 20_000

MEASURE_BATCH = 0
COUNT_BATCH = 1
DISTANCE = 2
TRACE = 3

idle_workers: list[Worker] = []
# Compiled, this name needs no lookup.
default_rule = DEFAULT_RULE


class Worker(Task):
    """The scratch memory for one call, and the task that it runs without the GIL."""

    def __init__(self) -> None:
        self.pair = Pair()
        self.tally = Tally()
        self.interrupts = Interrupts()
        self.row_memory = Buffer()
        self.rows = self.row_memory.ints(0)
        self.deferred_memory = Buffer()
        self.text_memory = Buffer()

    def run(self) -> int:
        if self.task == DISTANCE:
            return self.pair.aligner.distance()
        if self.task == TRACE:
            return self.pair.trace()
        errors = ref_len = scanned = machine.wide(0)
        deferred = 0
        for index in range(self.size):
            if not self.pair.load(self.refs[index], self.hyps[index], self.table):
                self.deferred[deferred] = index
                deferred += 1
            elif self.task == COUNT_BATCH:
                self.tally.add(self.pair, index, machine.skip(self.rows, 4 * index))
            else:
                errors += self.pair.distance()
                ref_len += self.pair.ref.tokens
            scanned += self.pair.ref.length + self.pair.hyp.length
            if scanned > LONG_TEXT:
                self.interrupts.poll(4 * scanned)
                scanned = 0
        self.errors = errors
        self.ref_len = ref_len
        return deferred

    def perform(self, task: int) -> int:
        self.task = task
        size = self.pair.aligner.n + self.pair.aligner.m
        return machine.without_gil(self) if size > LONG_TEXT else self.run()

    def run_batch(
        self, task: int, refs: list[str], hyps: list[str], table: EntryTable
    ) -> list[int]:
        if len(refs) != len(hyps):
            raise ValueError("a batch needs one hypothesis for each reference")
        self.task = task
        self.size = len(refs)
        self.refs = machine.borrow_items(refs)
        self.hyps = machine.borrow_items(hyps)
        self.table = table
        self.deferred = self.deferred_memory.ints(self.size)
        return [self.deferred[index] for index in range(machine.without_gil(self))]


def acquire() -> Worker:
    try:
        return idle_workers.pop()
    except IndexError:
        return Worker()


def release(worker: Worker) -> None:
    """Keep a worker for the next call. One that raised an exception is never released."""
    if worker.pair.ref.room + worker.pair.hyp.room < HUGE_TEXT:
        worker.pair.aligner.band.rule = default_rule
        idle_workers.append(worker)


def pair_rate(ref: Any, hyp: Any, table: EntryTable | None) -> float | None:
    """The error rate of two strings, or None if the table cannot scan them."""
    if table is None:
        return None
    worker = acquire()
    rate = None
    if worker.pair.load(machine.borrow(ref), machine.borrow(hyp), table):
        errors = 0 if worker.pair.same else worker.perform(DISTANCE)
        rate = float(errors) / max(worker.pair.ref.tokens, 1)
    release(worker)
    return rate


def pair_alignment(
    ref: str, hyp: str, table: EntryTable, rule: Rule = DEFAULT_RULE
) -> tuple[str, str, str] | None:
    """Each side's tokens, spaced, and a letter for each operation; or None if deferred."""
    worker = acquire()
    pair = worker.pair
    pair.aligner.band.rule = rule
    alignment = None
    if pair.load(machine.borrow(ref), machine.borrow(hyp), table):
        ref_tokens = hyp_tokens = pair.ref.spaced(worker.text_memory)
        if not pair.same:
            hyp_tokens = pair.hyp.spaced(worker.text_memory)
            worker.perform(TRACE)
        alignment = ref_tokens, hyp_tokens, pair.operations()
    release(worker)
    return alignment


def pair_operations(ref: str, hyp: str, table: EntryTable) -> str:
    """A letter for each step of the alignment of two texts that the table can scan."""
    worker = acquire()
    if not worker.pair.load(machine.borrow(ref), machine.borrow(hyp), table):
        raise ValueError("these texts must be prepared first")
    if not worker.pair.same:
        worker.perform(TRACE)
    operations = worker.pair.operations()
    release(worker)
    return operations


def spaced_tokens(text: str, table: EntryTable) -> str | None:
    """The text's tokens with one space between them, or None if it was deferred."""
    worker = acquire()
    spaced = None
    if machine.is_text(machine.borrow(text)) and worker.pair.ref.scan(machine.borrow(text), table):
        spaced = worker.pair.ref.spaced(worker.text_memory)
    release(worker)
    return spaced


def measure_batch(
    refs: list[str], hyps: list[str], table: EntryTable
) -> tuple[tuple[int, int], list[int]]:
    """The sums of errors and of reference tokens, and the positions of the deferred pairs."""
    worker = acquire()
    deferred = worker.run_batch(MEASURE_BATCH, refs, hyps, table)
    result = worker.errors, worker.ref_len
    release(worker)
    return result, deferred


def count_batch(
    refs: list[str],
    hyps: list[str],
    table: EntryTable,
    rule: Rule = DEFAULT_RULE,
    postpones: bool = False,
) -> tuple[tuple[Sums, bytes, list[int]], list[int]]:
    """Count S, D and I for each pair.

    It returns the sums, four 32-bit counts for each pair and the positions postponed; then the
    positions deferred.

    A deferred pair's counts are left unset. `Tally` says what is postponed.
    """
    worker = acquire()
    worker.pair.aligner.band.rule = rule
    worker.tally.clear(postpones)
    worker.rows = worker.row_memory.ints(4 * len(refs))
    deferred = worker.run_batch(COUNT_BATCH, refs, hyps, table)
    rows = machine.export(worker.row_memory.block, 16 * len(refs))
    result = worker.tally.export(), rows, worker.tally.postponed_positions()
    release(worker)
    return result, deferred


def text_distance(left: str, right: str) -> int:
    """The edit distance between two strings, by code point."""
    worker = acquire()
    load_codes(worker, machine.borrow(left), machine.borrow(right))
    return symbol_distance(worker)


def load_codes(worker: Worker, left: str, right: str) -> None:
    if not (machine.is_text(left) and machine.is_text(right)):
        raise TypeError("expected two strings")
    worker.pair.aligner.reserve(machine.length(left), machine.length(right))
    copy_codes(left, worker.pair.aligner.ref)
    copy_codes(right, worker.pair.aligner.hyp)


def copy_codes(text: str, codes: machine.Array) -> None:
    width = machine.width(text)
    storage = machine.storage(text)
    for index in range(machine.length(text)):
        codes[index] = machine.code_at(width, storage, index)


def sequence_distance(left: Sequence[Hashable], right: Sequence[Hashable]) -> int:
    """The edit distance between two sequences of hashable items."""
    worker = acquire()
    load_items(worker, items(left), items(right))
    return symbol_distance(worker)


def sequence_operations(ref: Sequence[Hashable], hyp: Sequence[Hashable], rule: Rule) -> str:
    """A letter for each step of the alignment of two strings, or two sequences of tokens."""
    limits.require_tokens(len(ref))
    if ref == hyp or not (ref or hyp):
        return "C" * len(ref)
    worker = acquire()
    if isinstance(ref, str) and isinstance(hyp, str):
        load_codes(worker, machine.borrow(ref), machine.borrow(hyp))
    else:
        load_items(worker, items(ref), items(hyp))
    aligner = worker.pair.aligner
    aligner.band.rule = rule
    size = aligner.n + aligner.m
    head = aligner.trim() if rule.trims else 0
    tail = len(ref) - head - aligner.n
    worker.pair.spelled = False
    worker.perform(TRACE)
    operations = "C" * head + aligner.operations() + "C" * tail
    if size < HUGE_TEXT:
        release(worker)
    return operations


def items(sequence: Sequence[Hashable]) -> tuple[Hashable, ...]:
    """Copy a sequence, so that no other thread can change it. Stop just past the limit."""
    if type(sequence) is list:
        limits.require_tokens(len(sequence))
        return tuple(sequence)
    return tuple(islice(sequence, limits.MOST_TOKENS + 1))


def load_items(worker: Worker, left: tuple[Hashable, ...], right: tuple[Hashable, ...]) -> None:
    aligner = worker.pair.aligner
    aligner.reserve(len(left), len(right))
    numbers: dict[Hashable, int] = {}
    for index in range(aligner.n):
        aligner.ref[index] = numbers.setdefault(left[index], index)
    for index in range(aligner.m):
        aligner.hyp[index] = numbers.get(right[index], aligner.n)


def symbol_distance(worker: Worker) -> int:
    aligner = worker.pair.aligner
    size = aligner.n + aligner.m
    aligner.trim()
    errors = worker.perform(DISTANCE)
    if size < HUGE_TEXT:
        release(worker)
    return errors
