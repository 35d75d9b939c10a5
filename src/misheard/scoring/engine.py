"""Run the kernels over a batch: in pieces, in threads, preparing only the texts that need it."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import chain
from operator import add
from typing import NamedTuple, TypeAlias, TypeVar

from misheard.errors import InputError
from misheard.kernels import calls
from misheard.kernels.scanner import Table
from misheard.kernels.tally import SCRIPTS
from misheard.scoring.pairing import Batch, typical_length
from misheard.scoring.threads import map_in_threads
from misheard.text.tokenizer import Tokenizer

Result = TypeVar("Result")
Progress: TypeAlias = Callable[[int], object]

ROW = 4
# About this many reference characters make a piece: under a millisecond, yet worth a thread.
_PIECE_CHARS = 130_000
_LONG_TEXT = 2_000


class Totals(NamedTuple):
    """Sums over pairs. `by_script` has a row for each script."""

    by_script: tuple[int, ...] = (0,) * (ROW * len(SCRIPTS))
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

    def measure_piece(piece: range) -> list[tuple[int, int]]:
        return [sums for _, sums in _passes(calls.measure_batch, batch, piece, tokenizer)]

    pieces = _each_piece(measure_piece, batch, tokenizer, progress)
    errors, ref_lens = zip(*chain.from_iterable(pieces), strict=True)
    return sum(errors), sum(ref_lens)


def count(
    batch: Batch, tokenizer: Tokenizer, keep_rows: bool, progress: Progress | None
) -> tuple[Totals, array[int]]:
    """The batch's totals and, if kept, a row of counts for each pair."""

    kernel = partial(calls.count_batch, rule=tokenizer.rule)

    def count_piece(piece: range) -> tuple[Totals, array[int]]:
        (_, (sums, packed)), *later = _passes(kernel, batch, piece, tokenizer)
        totals, rows = Totals(*sums), array("i", packed if keep_rows else b"")
        for offsets, (sums, packed) in later:
            totals, more = totals.plus(Totals(*sums)), array("i", packed)
            for row, offset in enumerate(offsets if keep_rows else ()):
                rows[row_at(offset)] = more[row_at(row)]
        return totals, rows

    totals, rows = zip(*_each_piece(count_piece, batch, tokenizer, progress), strict=True)
    return reduce(Totals.plus, totals), reduce(array.__iadd__, rows)


def row_at(index: int) -> slice:
    """Where a flat list keeps one row: reference tokens, S, D and I."""
    return slice(ROW * index, ROW * (index + 1))


def _passes(
    kernel: Callable[[list[str], list[str], Table], tuple[Result, list[int]]],
    batch: Batch,
    piece: range,
    tokenizer: Tokenizer,
) -> Iterator[tuple[Sequence[int], Result]]:
    """Run the kernel on the raw texts, then on those that it deferred, once they are prepared.

    Each pass comes with the offsets in the piece that it was given. The first is given all.
    """
    deferred: Sequence[int] = range(len(piece))
    if tokenizer.raw_table is not None:
        cut = slice(piece.start, piece.stop)
        result, deferred = kernel(batch.refs[cut], batch.hyps[cut], tokenizer.raw_table)
        yield range(len(piece)), result
    if deferred:
        pairs = [tokenizer.prepare(*batch.pair(piece[offset])) for offset in deferred]
        refs, hyps = map(list, zip(*pairs, strict=True))
        yield deferred, kernel(refs, hyps, tokenizer.prepared_table)[0]


def _each_piece(
    work: Callable[[range], Result], batch: Batch, tokenizer: Tokenizer, progress: Progress | None
) -> list[Result]:
    def reported(piece: range) -> Result:
        result = work(piece)
        if progress is not None:
            progress(len(piece))
        return result

    if progress is not None and not callable(progress):
        raise InputError("progress must be a function, to be called with each number of pairs done")
    length = typical_length(batch.refs)
    # A long text costs more by the character, and a very short one by the pair.
    size = max(1, _PIECE_CHARS // ((length + 20) * (1 + length // _LONG_TEXT)))
    everything = range(len(batch.refs))
    pieces = [everything[start : start + size] for start in everything[::size]]
    # Threads do nothing for Python code, and a user's normaliser may not be safe in them.
    if len(pieces) > 1 and calls.COMPILED and tokenizer.raw_table is not None:
        return map_in_threads(reported, pieces)
    return [reported(piece) for piece in pieces]
