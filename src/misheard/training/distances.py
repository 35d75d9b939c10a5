"""Edit distances and error counts for padded batches of token ids."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from misheard.errors import InputError
from misheard.scoring.options import PairOptions
from misheard.scoring.settings import make_settings
from misheard.training import cpu
from misheard.training.batch import (
    ERRORS,
    HYP_LEN,
    REF_LEN,
    SUBSTITUTIONS,
    Array,
    IdBatch,
    check_batch,
    dropped_ids,
)

if TYPE_CHECKING:
    from misheard.training.detokenizing import Vocabulary


class DistanceOptions(PairOptions, total=False):
    blank: int | None
    ignore: Iterable[int]
    vocabulary: Vocabulary | None


class ErrorCounts(NamedTuple):
    """The substitutions, deletions and insertions of each row."""

    substitutions: Array
    deletions: Array
    insertions: Array


def edit_distance(
    ref: Array,
    hyp: Array,
    ref_lengths: Array | None = None,
    hyp_lengths: Array | None = None,
    pad: int | None = -1,
    **options: Unpack[DistanceOptions],
) -> Array:
    """One distance for each row of `hyp`, as the same kind of array, on the same device.

    Args:
        ref: Integer ids, [batch, length].
        hyp: The same, or N-best lists, [batch, n, length].
        ref_lengths, hyp_lengths: Where each row ends. By default it is as long as the array.
        pad: An id that is dropped wherever it stands, as is -100. With None, neither is.
        blank: A CTC blank. Repeats in `hyp` are collapsed, and then blanks are dropped.
        ignore: More ids to drop, such as those that start and end a sentence.
        vocabulary: Counts words instead of ids: the subword pieces, a tokenizer, or a function
            from ids to text. With it, `unit`, `normalize` and the like apply as in `score`.

    >>> edit_distance([[1, 2, 3], [4, 5, -1]], [[1, 3], [4, 5]]).tolist()
    [1, 0]
    """
    batch, counts = _count(ref, hyp, ref_lengths, hyp_lengths, pad, False, **options)
    return batch.as_given(_column(counts, ERRORS))


def error_counts(
    ref: Array,
    hyp: Array,
    ref_lengths: Array | None = None,
    hyp_lengths: Array | None = None,
    pad: int | None = -1,
    **options: Unpack[DistanceOptions],
) -> ErrorCounts:
    """S, D and I for each row, as `misheard.score` counts them. See `edit_distance`."""
    batch, counts = _count(ref, hyp, ref_lengths, hyp_lengths, pad, True, **options)
    substitutions = _column(counts, SUBSTITUTIONS)
    gaps = counts[..., ERRORS] - substitutions
    deletions = (gaps + counts[..., REF_LEN] - counts[..., HYP_LEN]) // 2
    return ErrorCounts(*map(batch.as_given, (substitutions, deletions, gaps - deletions)))


def errors_and_lengths(
    ref: Array,
    hyp: Array,
    ref_lengths: Array | None = None,
    hyp_lengths: Array | None = None,
    pad: int | None = -1,
    **options: Unpack[DistanceOptions],
) -> tuple[Array, Array]:
    """Each row's errors and reference tokens: the two halves of a rate. See `edit_distance`."""
    batch, counts = _count(ref, hyp, ref_lengths, hyp_lengths, pad, False, **options)
    return batch.as_given(_column(counts, ERRORS)), batch.as_given(_column(counts, REF_LEN))


def _count(
    ref: Array,
    hyp: Array,
    ref_lengths: Array | None,
    hyp_lengths: Array | None,
    pad: int | None,
    splits: bool,
    *,
    blank: int | None = None,
    ignore: Iterable[int] = (),
    vocabulary: Vocabulary | None = None,
    **text_options: Any,
) -> tuple[IdBatch, Array]:
    batch = check_batch(ref, hyp, ref_lengths, hyp_lengths, needs_host=vocabulary is not None)
    dropped = dropped_ids(pad, blank, ignore)
    if vocabulary is not None:
        from misheard.training.detokenizing import count_words, decoder

        decode = decoder(vocabulary)
        return batch, count_words(batch, dropped, blank is not None, decode, text_options)
    if text_options:
        make_settings(**{"unit": "word", **text_options})
        raise InputError(f"{' and '.join(text_options)} cannot apply to ids; give a vocabulary")
    if batch.on_cuda:
        from misheard.training import cuda

        lengths = batch.ref_lengths, batch.hyp_lengths
        return batch, cuda.count_rows(batch.ref, batch.hyp, *lengths, dropped, blank)
    return batch, cpu.count_rows(batch, dropped, blank is not None, splits)


def _column(counts: Array, index: int) -> Array:
    """One column as a contiguous copy, which adding makes of an array and a tensor alike."""
    return counts[..., index] + 0
