"""Count a batch's errors on the host."""

from __future__ import annotations

import numpy as np

from misheard.kernels.calls import COMPILED
from misheard.kernels.rows import RowCounter, Rows
from misheard.scoring.threads import map_in_threads
from misheard.training.batch import COLUMNS, Array, IdBatch

# About this many ids make a piece: under a millisecond, yet worth a thread.
_PIECE_IDS = 100_000


def readers(batch: IdBatch, dropped: tuple[int, ...], collapses: bool) -> tuple[Rows, Rows]:
    ref_lengths = None if batch.ref_lengths is None else batch.ref_lengths[:, None].data
    hyp_lengths = None if batch.hyp_lengths is None else batch.hyp_lengths.data
    return (
        Rows(batch.ref[:, None].data, ref_lengths, dropped, False),
        Rows(batch.hyp.data, hyp_lengths, dropped, collapses),
    )


def count_rows(batch: IdBatch, dropped: tuple[int, ...], collapses: bool, splits: bool) -> Array:
    """Count each hypothesis: both lengths, the errors and, with `splits`, the substitutions."""
    size, choices, width = batch.hyp.shape
    counts = np.empty((size, choices, len(COLUMNS)), np.int64)
    longer = max(width, batch.ref.shape[1])
    # Each row has a fixed cost of about 8 ids, and a long one costs more by the id.
    row_cost = (longer + 8) * (1 + longer // 256)
    step = _PIECE_IDS // (1 + choices * row_cost) + 1

    def count_piece(start: int) -> None:
        counter = RowCounter(*readers(batch, dropped, collapses), counts.data, splits)
        counter.count(start, min(start + step, size))

    starts = range(0, size, step)
    if len(starts) > 1 and COMPILED:
        map_in_threads(count_piece, starts)
    else:
        for start in starts:
            count_piece(start)
    return counts
