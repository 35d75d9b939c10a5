"""Error rates for Hugging Face's Trainer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from misheard.errors import InputError, quote
from misheard.scoring.api import cer, wer
from misheard.scoring.options import PairOptions
from misheard.scoring.settings import make_settings
from misheard.training.batch import IGNORE_INDEX
from misheard.training.detokenizing import groups_tokens

_INAPPLICABLE = {"word": ("count_spaces",), "char": ("segmenter", "dictionary")}


def compute_metrics(
    tokenizer: Any,
    *,
    ctc: bool | None = None,
    teacher_forced: bool | None = None,
    **options: Unpack[PairOptions],
) -> Callable[[Any], dict[str, float]]:
    """The function to give a Trainer as `compute_metrics`. It returns "wer" and "cer".

    `tokenizer` is a tokenizer or a processor. Predictions are ids or logits, alone or first in
    a tuple, and -100 is padding on both sides. With `ctc`, which by default is true of CTC
    tokenizers, predictions lose their repeats and then their blanks (the tokenizer's padding
    token); labels keep their repeats.

    `teacher_forced` predictions have one position for each label, and are scored only where there
    is a label. By default those are predictions of the labels' shape that are logits, or ids that
    go on after an end token. Other keywords are those of `score`, except `unit`.
    """
    tokenizer = getattr(tokenizer, "tokenizer", tokenizer)
    if not hasattr(tokenizer, "batch_decode"):
        raise InputError(
            "compute_metrics takes a tokenizer or a processor, as in "
            f"Trainer(compute_metrics=compute_metrics(processor)), not {quote(tokenizer)}"
        )
    if "unit" in options:
        raise InputError("compute_metrics gives both WER and CER, so it takes no unit")
    by_word, by_char = _options_for("word", options), _options_for("char", options)
    groups = groups_tokens(tokenizer)
    collapse = groups if ctc is None else ctc
    pad, end = (getattr(tokenizer, f"{name}_token_id", None) for name in ("pad", "eos"))
    if collapse and teacher_forced:
        raise InputError("CTC predictions are never teacher-forced; give ctc=False if these are")
    if collapse and pad is None:
        raise InputError("CTC's blank is the tokenizer's pad_token_id, and this one has none")
    # Some CTC tokenizers count the word delimiter as special, so theirs are not skipped.
    decoding = {"group_tokens": False} if groups else {"skip_special_tokens": True}

    def decode(ids: Any, keep: Any) -> list[str]:
        rows = [row[kept].tolist() for row, kept in zip(ids, keep, strict=True)]
        return list(tokenizer.batch_decode(rows, **decoding))

    def metrics(evaluation: Any) -> dict[str, float]:
        predictions, labels, are_logits = _ids(evaluation)
        keep = predictions != IGNORE_INDEX
        if collapse:
            keep[:, 1:] &= predictions[:, 1:] != predictions[:, :-1]
            keep &= predictions != pad
        elif predictions.shape == labels.shape:
            is_forced = teacher_forced
            if is_forced is None:
                is_forced = are_logits or _go_on_after_the_end(predictions, pad, end)
            if is_forced:
                keep &= _labelled(labels, pad, end)
        elif teacher_forced:
            raise InputError(
                f"teacher-forced predictions have the labels' shape, {list(labels.shape)}, "
                f"not {list(predictions.shape)}"
            )
        refs, hyps = decode(labels, labels != IGNORE_INDEX), decode(predictions, keep)
        return {"wer": wer(refs, hyps, **by_word), "cer": cer(refs, hyps, **by_char)}

    return metrics


def _options_for(unit: str, options: PairOptions) -> dict[str, Any]:
    chosen: dict[str, Any] = {"unit": unit, **options}
    for name in _INAPPLICABLE[unit]:
        chosen.pop(name, None)
    # A wrong setting should stop the run now, not at the first evaluation.
    make_settings(**chosen)
    return chosen


def _go_on_after_the_end(predictions: Any, pad: int | None, end: int | None) -> bool:
    """Whether any row has a token after its end token, which generated text never has."""
    ends = predictions == end
    # Some decoders start with the end token.
    ends[:, :1] = False
    tokens = (predictions != end) & (predictions != pad) & (predictions != IGNORE_INDEX)
    return bool((np.logical_or.accumulate(ends, 1) & tokens).any())


def _labelled(labels: Any, pad: int | None, end: int | None) -> Any:
    """Which positions have a label. Where the end token also pads, its first use is a label."""
    padding = labels == pad
    if pad == end:
        padding[:, 1:] &= labels[:, :-1] == pad
        padding[:, :1] = False
    return ~padding & (labels != IGNORE_INDEX)


def _ids(evaluation: Any) -> tuple[Any, Any, bool]:
    """The predicted ids and the labels, and whether the predictions came as logits."""
    if hasattr(evaluation, "label_ids"):
        evaluation = evaluation.predictions, evaluation.label_ids
    predictions, labels = map(_array, evaluation[:2])
    if are_logits := predictions.ndim == 3 and predictions.dtype.kind == "f":
        # The Trainer pads logits too, and the best of such a frame would be token 0.
        padded = predictions[..., 0] == IGNORE_INDEX
        padded[padded] = (predictions[padded] == IGNORE_INDEX).all(-1)
        predictions = np.where(padded, IGNORE_INDEX, predictions.argmax(-1))
    for name, ids in (("predictions", predictions), ("labels", labels)):
        if ids.ndim != 2 or ids.dtype.kind not in "iu":
            raise InputError(
                f"the {name} are {ids.dtype} of shape {list(ids.shape)}; expected integer ids "
                "[batch, length] or, for predictions, logits [batch, length, vocabulary]"
            )
    if len(predictions) != len(labels):
        raise InputError(f"there are {len(predictions)} predictions but {len(labels)} labels")
    return predictions, labels, are_logits


def _array(value: Any) -> Any:
    if isinstance(value, tuple):
        value = value[0]
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        # NumPy has no bfloat16.
        value = value.float() if value.is_floating_point() else value
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError("rows of predictions and labels must be padded with -100") from None
