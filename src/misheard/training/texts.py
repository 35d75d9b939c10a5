"""One error rate for each utterance, from strings, as a tensor."""

from __future__ import annotations

from array import array
from typing import Any, Unpack

import torch

from misheard.pairing.inputs import Texts
from misheard.scoring.api import score
from misheard.scoring.engine import ROW
from misheard.scoring.options import Options


def batch_cer(
    refs: Texts,
    hyps: Texts,
    *,
    device: torch.device | str | None = None,
    **options: Unpack[Options],
) -> torch.Tensor:
    """Each utterance's character error rate. Takes the inputs and keywords of `score`.

    An empty reference counts as one token long. The mean of these rates is not the batch's
    rate, which pools the counts: `cer` and `ErrorRate` give that.
    """
    return _rates(refs, hyps, device, {"unit": "char", **options})


def batch_wer(
    refs: Texts,
    hyps: Texts,
    *,
    device: torch.device | str | None = None,
    **options: Unpack[Options],
) -> torch.Tensor:
    """Each utterance's word error rate; otherwise as `batch_cer`."""
    return _rates(refs, hyps, device, {"unit": "word", **options})


def _rates(
    refs: Texts, hyps: Texts, device: torch.device | str | None, options: dict[str, Any]
) -> torch.Tensor:
    options["keep_utterances"] = True
    counts = array("i")
    # `score` refuses to give a rate for no utterances, but an empty batch has an answer.
    if not all(isinstance(side, list | tuple) and not side for side in (refs, hyps)):
        for shard in score(refs, hyps, **options).utterances.shards:
            counts += shard.rows
    if not counts:
        return torch.zeros(0, device=device)
    rows = torch.frombuffer(counts, dtype=torch.int32).view(-1, ROW)
    ref_lengths, errors = rows[:, 0], rows[:, 1:].sum(1)
    return (errors / ref_lengths.clamp(min=1)).to(device)
