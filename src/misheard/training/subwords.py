"""Spell subword ids out, and count the errors in their words."""

from __future__ import annotations

from typing import Any

import numpy as np

from misheard.kernels.rows import Rows
from misheard.scoring.api import score
from misheard.training import cpu
from misheard.training.batch import Array, Batch
from misheard.training.decoding import Decode


def count_words(
    batch: Batch, dropped: tuple[int, ...], collapses: bool, decode: Decode, options: dict[str, Any]
) -> Array:
    """As `cpu.count_rows`, but in words, or as the keywords of `score` in `options` say."""
    size, choices, _ = batch.hyp.shape
    if not size * choices:
        return np.zeros((size, choices, 4), np.int64)
    ref, hyp = cpu.readers(batch, dropped, collapses)

    def texts(rows: Rows, width: int) -> list[str]:
        return [decode(rows.kept(item, choice)) for item in range(size) for choice in range(width)]

    options = {"unit": "word", "normalize": "none", **options}
    refs = [text for text in texts(ref, 1) for _ in range(choices)]
    scored = score(refs, texts(hyp, choices), **options)
    counts = [(u.ref_len, u.hyp_len, u.errors, u.substitutions) for u in scored.utterances]
    return np.array(counts, np.int64).reshape(size, choices, 4)
