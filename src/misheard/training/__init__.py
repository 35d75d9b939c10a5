"""Error rates inside a training loop: batches of token ids, a metric and a loss."""

from typing import TYPE_CHECKING

from misheard.extras import import_extra
from misheard.lazy import import_name

if TYPE_CHECKING:
    from misheard.training.distances import (
        ErrorCounts,
        edit_distance,
        error_counts,
        errors_and_lengths,
    )
    from misheard.training.error_rate import ErrorRate
    from misheard.training.loss import minimum_wer_loss
    from misheard.training.texts import batch_cer, batch_wer
    from misheard.training.trainer import compute_metrics

# Imported on first use, so that NumPy alone is enough for those that take arrays.
_NAMES = {
    "distances": "ErrorCounts edit_distance error_counts errors_and_lengths",
    "error_rate": "ErrorRate",
    "loss": "minimum_wer_loss",
    "texts": "batch_cer batch_wer",
    "trainer": "compute_metrics",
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
    return import_name(globals(), _NAMES, name, lambda module: import_extra(module, "torch", name))


def __dir__() -> list[str]:
    return __all__
