"""Run the kernels over a batch: in pieces, in threads, preparing only the texts that need it."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import chain
from operator import add
from typing import NamedTuple, TypeAlias, TypeVar

from misheard.errors import InputError, quote
from misheard.kernels import calls
from misheard.kernels.entries import EntryTable
from misheard.kernels.limits import TooLongError
from misheard.kernels.phrasing import Memory
from misheard.kernels.tally import SCRIPTS
from misheard.pairing.batches import Batch, typical_length
from misheard.scoring.threads import map_in_threads, thread_count
from misheard.text.tokenizer import Tokenizer

Result = TypeVar("Result")
Progress: TypeAlias = Callable[[int], object]
_Pair: TypeAlias = tuple[str, str]

ROW = 4
# About this many reference characters make a piece: under a millisecond, yet worth a thread.
_PIECE_CHARS = 130_000
_LONG_TEXT = 2_000


class Totals(NamedTuple):
    """Sums over pairs. `by_script` has a row for each script.

    A last row has the errors of the `postponed` pairs, whose scripts are slow to find.
    `profiles` names those that were used, if each pair was scored by its own language.
    """

    by_script: tuple[int, ...] = (0,) * (ROW * (len(SCRIPTS) + 1))
    unspaced: int = 0
    sentences: int = 0
    sentence_errors: int = 0
    fingerprint: int = 0
    postponed: tuple[_Pair, ...] = ()
    chosen_paths: bool = False
    profiles: frozenset[str] = frozenset()

    def plus(self, other: "Totals") -> "Totals":
        return Totals(
            tuple(map(add, self.by_script, other.by_script)),
            self.unspaced + other.unspaced,
            self.sentences + other.sentences,
            self.sentence_errors + other.sentence_errors,
            (self.fingerprint + other.fingerprint) % 2**64,
            self.postponed + other.postponed,
            self.chosen_paths or other.chosen_paths,
            self.profiles | other.profiles,
        )


def measure(batch: Batch, tokenizer: Tokenizer, progress: Progress | None) -> tuple[int, int]:
    """The batch's errors and reference tokens."""

    memory: Memory = {}

    def measure_piece(piece: range) -> list[tuple[int, int]]:
        return [sums for _, sums in _passes(calls.measure_batch, batch, piece, tokenizer, memory)]

    pieces = _each_piece(measure_piece, batch, tokenizer, progress)
    errors, ref_lens = zip(*chain.from_iterable(pieces), strict=True)
    return sum(errors), sum(ref_lens)


def count(
    batch: Batch,
    tokenizer: Tokenizer,
    keep_rows: bool,
    progress: Progress | None,
    memory: Memory | None = None,
) -> tuple[Totals, "array[int]"]:
    """The batch's totals and, if kept, a row of counts for each pair.

    Only where the rows are kept, and so the texts, may the totals have postponed pairs.
    """
    if len(batch.ids) == 1 and progress is None:
        ref, hyp = batch.pair(0)
        if len(ref) + len(hyp) < _LONG_TEXT:
            return _count_one(ref, hyp, tokenizer)
    kernel = partial(calls.count_batch, rule=tokenizer.rule, postpones=keep_rows)
    known = {} if memory is None else memory

    def count_piece(piece: range) -> tuple[Totals, "array[int]"]:
        totals, rows = [], array("i")
        for offsets, (sums, packed, postponed) in _passes(kernel, batch, piece, tokenizer, known):
            pairs = [batch.pair(piece[offsets[position]]) for position in postponed]
            totals.append(Totals(*sums, tuple(pairs)))
            if keep_rows and not rows:
                rows.frombytes(packed)
            elif keep_rows:
                more = array("i", packed)
                for row, offset in enumerate(offsets):
                    rows[row_at(offset)] = more[row_at(row)]
        return reduce(Totals.plus, totals), rows

    totals, rows = zip(*_each_piece(count_piece, batch, tokenizer, progress), strict=True)
    return reduce(Totals.plus, totals), reduce(array.__iadd__, rows)


def _count_one(ref: str, hyp: str, tokenizer: Tokenizer) -> tuple[Totals, "array[int]"]:
    """`count` for one pair of sentences, which takes less time than sharing out the work."""
    table, rule = tokenizer.raw_table, tokenizer.rule
    found = table and calls.count_batch([ref], [hyp], table, rule, False)
    if not found or found[1]:
        texts = tokenizer.prepare(ref, hyp)
        found = calls.count_batch([texts[0]], [texts[1]], tokenizer.prepared_table, rule, False)
    sums, row, _ = found[0]
    return Totals(*sums), array("i", row)


def settle(totals: Totals, tokenizer: Tokenizer) -> Totals:
    """The totals with every error under its script."""
    refs, hyps = _sides(totals.postponed)
    found = count(Batch(range(len(refs)), refs, hyps), tokenizer, False, None)[0].by_script
    by_script = [*map(add, totals.by_script[:-ROW], found), *[0] * ROW]
    # The reference tokens were never postponed.
    by_script[::ROW] = totals.by_script[::ROW]
    return totals._replace(by_script=tuple(by_script), postponed=())


def row_at(index: int) -> slice:
    """Where a flat list keeps one row: reference tokens, S, D and I."""
    return slice(ROW * index, ROW * (index + 1))


def _passes(
    kernel: Callable[[list[str], list[str], EntryTable], tuple[Result, list[int]]],
    batch: Batch,
    piece: range,
    tokenizer: Tokenizer,
    memory: Memory,
) -> Iterator[tuple[Sequence[int], Result]]:
    """Run the kernel on the raw texts, then on those that it deferred, once prepared.

    Each pass comes with the offsets in the piece that it was given. The first is given all.
    """
    cut = slice(piece.start, piece.stop)
    refs, hyps, raw_table = batch.refs[cut], batch.hyps[cut], tokenizer.raw_table
    if not len(refs) == len(hyps) == len(piece):
        raise InputError("a list of texts changed length while it was being scored; pass a copy")
    deferred: Sequence[int] = range(len(piece))
    if raw_table is not None:
        result, deferred = kernel(refs, hyps, raw_table)
        yield range(len(piece)), result
    if not deferred:
        return
    Batch(batch.ids[cut], refs, hyps).require_strings()
    if len(deferred) < len(piece):
        refs, hyps = [refs[at] for at in deferred], [hyps[at] for at in deferred]
    prepared = tokenizer.prepare_all(refs, hyps, memory)
    yield deferred, kernel(*_sides(prepared), tokenizer.prepared_table)[0]


def _sides(pairs: Iterable[_Pair]) -> tuple[list[str], list[str]]:
    refs, hyps = zip(*pairs, strict=True)
    return list(refs), list(hyps)


def _each_piece(
    work: Callable[[range], Result], batch: Batch, tokenizer: Tokenizer, progress: Progress | None
) -> list[Result]:
    def reported(piece: range) -> Result:
        try:
            result = work(piece)
        except TooLongError as error:
            raise TooLongError(f"{_name_longest(batch, piece)}: {error}") from None
        if progress is not None:
            progress(len(piece))
        return result

    if progress is not None and not callable(progress):
        raise InputError("progress must be a function, to be called with each number of pairs done")
    length = typical_length(batch.refs)
    # A long text costs more by the character, and a very short one by the pair.
    everything = range(len(batch.ids))
    count = len(everything) * (length + 20) * (1 + length // _LONG_TEXT) // _PIECE_CHARS + 1
    if count > 1 and count > (threads := thread_count()):
        # Equal pieces, and as many for each thread, let all finish together.
        count -= count % threads
    size = max(len(everything) - 1, 0) // count + 1
    pieces = [everything[start : start + size] for start in everything[::size]]
    # Threads do nothing for Python code, and a user's normaliser may not be safe in them.
    is_mostly_aligning = tokenizer.rewrites_phrases and length > _LONG_TEXT
    if len(pieces) > 1 and calls.COMPILED and (tokenizer.raw_table or is_mostly_aligning):
        return map_in_threads(reported, pieces)
    return [reported(piece) for piece in pieces]


def _name_longest(batch: Batch, piece: range) -> str:
    def length(index: int) -> int:
        texts = batch.refs[index], batch.hyps[index]
        return max(len(text) if isinstance(text, str) else 0 for text in texts)

    where = "position" if isinstance(batch.ids, range) else "id"
    return f"{where} {quote(batch.ids[max(piece, key=length)])}"
