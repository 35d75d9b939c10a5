"""The error rate as a torchmetrics metric."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import torch
from torchmetrics import Metric

from misheard.errors import InputError
from misheard.scoring.api import score
from misheard.scoring.options import PairOptions
from misheard.scoring.settings import make_settings
from misheard.training.batch import dropped_ids
from misheard.training.detokenizing import Vocabulary, decoder
from misheard.training.distances import errors_and_lengths


class ErrorRate(Metric):
    """All errors over all reference tokens, pooled across batches and processes.

    `pad`, `blank`, `ignore` and `vocabulary` apply to ids, as in `edit_distance`. The keywords
    of `score` that apply to one pair, such as `unit` and `normalize`, apply to strings and to
    ids spelled out by a vocabulary. Other keywords go to `torchmetrics.Metric`.
    """

    is_differentiable = False
    higher_is_better = False
    full_state_update = False
    plot_lower_bound = 0.0

    errors: torch.Tensor
    ref_len: torch.Tensor

    def __init__(
        self,
        *,
        pad: int | None = -1,
        blank: int | None = None,
        ignore: Iterable[int] = (),
        vocabulary: Vocabulary | None = None,
        **keywords: Any,
    ) -> None:
        text_options = {
            name: keywords.pop(name) for name in PairOptions.__annotations__ if name in keywords
        }
        # A wrong setting should stop the run now, not after the first epoch.
        make_settings(**text_options)
        dropped = dropped_ids(pad, blank, ignore)
        super().__init__(**keywords)
        self._text_options = text_options
        self._id_options: dict[str, Any] = {
            "pad": pad,
            "blank": blank,
            "ignore": dropped,
            "vocabulary": None if vocabulary is None else decoder(vocabulary),
            **text_options,
        }
        # Integers, since a 32-bit float stops counting at 16 million.
        self.add_state("errors", torch.tensor(0), dist_reduce_fx="sum")
        self.add_state("ref_len", torch.tensor(0), dist_reduce_fx="sum")
        # A MetricCollection merges metrics for good if their states agree after the first batch.
        digest = sha256(repr(self._id_options).encode(errors="backslashreplace")).digest()
        self.add_state("settings", torch.tensor(list(digest)), dist_reduce_fx="max")

    def update(
        self, preds: Any, target: Any, pred_lengths: Any = None, target_lengths: Any = None
    ) -> None:
        """Add a batch of ids or strings. As everywhere in torchmetrics, hypotheses come first."""
        if _is_empty(preds) and _is_empty(target):
            return
        if _is_text(preds) or _is_text(target):
            if pred_lengths is not None or target_lengths is not None:
                raise InputError("lengths go with batches of ids, not with strings")
            result = score(target, preds, keep_utterances=False, **self._text_options)
            self.errors += result.errors
            self.ref_len += result.ref_len
            return
        errors, lengths = errors_and_lengths(
            target, preds, target_lengths, pred_lengths, **self._id_options
        )
        if errors.ndim != 1:
            raise InputError(
                "ErrorRate takes one hypothesis for each reference; "
                "from an N-best batch, pass preds[:, 0]"
            )
        self.errors += torch.as_tensor(errors.sum()).to(self.errors.device)
        self.ref_len += torch.as_tensor(lengths.sum()).to(self.ref_len.device)

    def compute(self) -> torch.Tensor:
        return self.errors / self.ref_len.clamp(min=1)


def _is_empty(batch: object) -> bool:
    return isinstance(batch, list | tuple) and not batch


def _is_text(batch: object) -> bool:
    if isinstance(batch, list | tuple) and batch:
        return isinstance(batch[0], str)
    return isinstance(batch, str)
