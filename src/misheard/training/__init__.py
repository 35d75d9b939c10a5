"""Error rates inside a training loop: batches of token ids, a metric and a loss."""

from typing import TYPE_CHECKING

from misheard.extras import import_extra

if TYPE_CHECKING:
    from misheard.training.distances import (
        ErrorCounts,
        edit_distance,
        error_counts,
        errors_and_lengths,
    )
    from misheard.training.loss import minimum_wer_loss
    from misheard.training.metric import ErrorRate
    from misheard.training.texts import batch_cer, batch_wer
    from misheard.training.trainer import compute_metrics

# Imported on first use, so that NumPy alone is enough for those that take arrays.
_DEFERRED = {
    "ErrorCounts": "distances",
    "edit_distance": "distances",
    "error_counts": "distances",
    "errors_and_lengths": "distances",
    "minimum_wer_loss": "loss",
    "ErrorRate": "metric",
    "batch_cer": "texts",
    "batch_wer": "texts",
    "compute_metrics": "trainer",
}

__all__ = [
    "ErrorCounts",
    "ErrorRate",
    "batch_cer",
    "batch_wer",
    "compute_metrics",
    "edit_distance",
    "error_counts",
    "errors_and_lengths",
    "minimum_wer_loss",
]


def __getattr__(name: str) -> object:
    if name not in _DEFERRED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_extra(f"{__name__}.{_DEFERRED[name]}", "torch", name)
    return globals().setdefault(name, getattr(module, name))


def __dir__() -> list[str]:
    return __all__
