"""Run the kernels over a batch: in pieces, in threads, preparing only the texts that need it."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from functools import reduce
from operator import add
from typing import NamedTuple, TypeAlias, TypeVar

from misheard.kernels import calls
from misheard.kernels.scanner import Table
from misheard.kernels.tally import SCRIPTS
from misheard.scoring.pairing import Batch, typical_length
from misheard.scoring.threads import map_in_threads
from misheard.text.tokenizer import Tokenizer

Result = TypeVar("Result")
Progress: TypeAlias = Callable[[int], object]

# About this many reference characters make a piece: under a millisecond, yet worth a thread.
_PIECE_CHARS = 130_000
_LONG_TEXT = 2_000


class Totals(NamedTuple):
    """Sums over pairs. `by_script` has reference tokens, S, D and I for each script in turn."""

    by_script: tuple[int, ...] = (0,) * (4 * len(SCRIPTS))
    unspaced: int = 0
    sentences: int = 0
    sentence_errors: int = 0
    fingerprint: int = 0

    def plus(self, other: Totals) -> Totals:
        return Totals(
            tuple(map(add, self.by_script, other.by_script)),
            self.unspaced + other.unspaced,
            self.sentences + other.sentences,
            self.sentence_errors + other.sentence_errors,
            (self.fingerprint + other.fingerprint) % 2**64,
        )


def measure(batch: Batch, tokenizer: Tokenizer, progress: Progress | None) -> tuple[int, int]:
    """The batch's errors and reference tokens."""

    def measure_piece(piece: range) -> tuple[int, int]:
        errors = ref_len = 0
        passed = list(range(len(piece))) if tokenizer.raw_table is None else []
        if tokenizer.raw_table is not None:
            errors, ref_len, passed = calls.measure_batch(*_cut(batch, piece), tokenizer.raw_table)
        if passed:
            prepared = _prepare(batch, piece, passed, tokenizer)
            more_errors, more_len, _ = calls.measure_batch(*prepared, tokenizer.prepared_table)
            return errors + more_errors, ref_len + more_len
        return errors, ref_len

    errors, ref_lens = zip(*_each_piece(measure_piece, batch, tokenizer, progress), strict=True)
    return sum(errors), sum(ref_lens)


def count(
    batch: Batch, tokenizer: Tokenizer, keep_rows: bool, progress: Progress | None
) -> tuple[Totals, array[int]]:
    """The batch's totals and, if kept, each pair's reference tokens, S, D and I in a row."""

    def count_piece(piece: range) -> tuple[Totals, array[int]]:
        if tokenizer.raw_table is None:
            prepared = _prepare(batch, piece, list(range(len(piece))), tokenizer)
            totals, rows, passed = _count(*prepared, tokenizer.prepared_table)
        else:
            totals, rows, passed = _count(*_cut(batch, piece), tokenizer.raw_table)
        if passed:
            prepared = _prepare(batch, piece, passed, tokenizer)
            more_totals, more_rows, _ = _count(*prepared, tokenizer.prepared_table)
            totals = totals.plus(more_totals)
            for row, index in enumerate(passed):
                rows[4 * index : 4 * index + 4] = more_rows[4 * row : 4 * row + 4]
        return totals, rows if keep_rows else array("i")

    totals, rows = zip(*_each_piece(count_piece, batch, tokenizer, progress), strict=True)
    return reduce(Totals.plus, totals), reduce(array.__iadd__, rows)


def _count(refs: list[str], hyps: list[str], table: Table) -> tuple[Totals, array[int], list[int]]:
    by_script, unspaced, wrong, fingerprint, rows, passed = calls.count_batch(refs, hyps, table)
    totals = Totals(tuple(by_script), unspaced, len(refs) - len(passed), wrong, fingerprint)
    return totals, array("i", rows), passed


def _cut(batch: Batch, piece: range) -> tuple[list[str], list[str]]:
    return batch.refs[piece.start : piece.stop], batch.hyps[piece.start : piece.stop]


def _prepare(
    batch: Batch, piece: range, passed: list[int], tokenizer: Tokenizer
) -> tuple[list[str], list[str]]:
    refs, hyps = [], []
    for offset in passed:
        index = piece[offset]
        batch.check_texts(index)
        refs.append(tokenizer.prepare(batch.refs[index]))
        hyps.append(tokenizer.prepare(batch.hyps[index]))
    return refs, hyps


def _each_piece(
    work: Callable[[range], Result], batch: Batch, tokenizer: Tokenizer, progress: Progress | None
) -> list[Result]:
    def reported(piece: range) -> Result:
        result = work(piece)
        if progress is not None:
            progress(len(piece))
        return result

    length = typical_length(batch.refs)
    # A long text costs more by the character, and a very short one by the pair.
    size = max(1, _PIECE_CHARS // ((length + 20) * (1 + length // _LONG_TEXT)))
    everything = range(len(batch.refs))
    pieces = [everything[start : start + size] for start in everything[::size]]
    # Threads do nothing for Python code, and a user's normaliser may not be safe in them.
    if len(pieces) > 1 and calls.COMPILED and tokenizer.raw_table is not None:
        return map_in_threads(reported, pieces)
    return [reported(piece) for piece in pieces]
