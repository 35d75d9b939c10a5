"""The minimum-WER loss over an N-best list."""

from __future__ import annotations

from typing import Any, Literal

import torch

from misheard.errors import InputError, require_choice


def minimum_wer_loss(
    scores: torch.Tensor, errors: Any, reduction: Literal["mean", "sum", "none"] = "mean"
) -> torch.Tensor:
    """The expected errors under each list's softmax, less that list's mean errors.

    `scores` are log-probabilities, normalized or not, and `errors` are what `edit_distance`
    gives; both are [batch, n]. An entry whose score is -inf is absent from its list, and a list
    with no entries has a loss of 0. `reduction` is over the batch. Half-precision scores give a
    32-bit loss.
    """
    require_choice("reduction", reduction, ("mean", "sum", "none"))
    if not (isinstance(scores, torch.Tensor) and scores.is_floating_point()):
        raise InputError("scores must be a floating-point tensor of shape [batch, n]")
    if not isinstance(errors, torch.Tensor):
        try:
            errors = torch.as_tensor(errors, device=scores.device)
        except (TypeError, ValueError, RuntimeError):
            raise InputError("errors must be numbers of shape [batch, n]") from None
    if scores.ndim != 2 or errors.shape != scores.shape:
        raise InputError(
            "scores and errors must both be [batch, n], "
            f"not {list(scores.shape)} and {list(errors.shape)}"
        )
    if errors.device != scores.device:
        raise InputError(f"scores are on {scores.device} but errors are on {errors.device}")

    # bfloat16 cannot count past 256.
    dtype = torch.promote_types(scores.dtype, torch.float32)
    absent = scores.isneginf()
    counts: torch.Tensor = errors.to(dtype).masked_fill(absent, 0)
    mean = counts.sum(1, keepdim=True) / (~absent).sum(1, keepdim=True).clamp(min=1)
    # The softmax of nothing but -inf is NaN, and so is its gradient.
    weights = scores.to(dtype).masked_fill(absent.all(1, keepdim=True), 0).softmax(1)
    losses = (weights * (counts - mean)).sum(1)
    if reduction == "none":
        return losses
    return losses.sum() / max(1, len(losses)) if reduction == "mean" else losses.sum()
