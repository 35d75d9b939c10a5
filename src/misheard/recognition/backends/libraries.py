"""Run third-party recognisers quietly and privately, with one message when one cannot load."""

from __future__ import annotations

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from misheard.errors import InputError, quote
from misheard.extras import import_extra
from misheard.recognition.waveforms import RATE, Samples

PRIVATE = (
    "HF_HUB_DISABLE_TELEMETRY",
    "HF_HUB_DISABLE_UPDATE_CHECK",
    "ORT_DISABLE_TELEMETRY",
    "DISABLE_SAFETENSORS_CONVERSION",  # or transformers asks a public service to convert the model
)
SHORTEST = RATE // 10


def library(module: str, backend: str) -> Any:
    """A module that a back end needs, imported with its telemetry off and its prints dropped."""
    for name in PRIVATE:
        os.environ.setdefault(name, "1")
    root = logging.getLogger()
    level, handlers = root.level, root.handlers[:]
    try:
        with redirect_stdout(io.StringIO()):  # FunASR asks for ffmpeg, which it will not need
            return import_extra(module, backend, f"the {backend} back end")
    finally:  # importing FunASR sets up logging for the whole program
        root.setLevel(level)
        root.handlers[:] = handlers


@contextmanager
def quiet() -> Iterator[None]:
    """Keep prints off stdout, which is for results, and drop advice meant for programmers."""
    before = logging.root.manager.disable
    logging.disable(max(before, logging.WARNING))
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        logging.disable(before)


@contextmanager
def loading(model: str, remedy: str = "") -> Iterator[None]:
    """Turn any error into an InputError that names the model."""
    try:
        with quiet():
            yield
    except InputError:
        raise
    except Exception as error:  # the libraries raise every kind
        reason = str(error).strip().partition("\n")[0].rstrip(".:")[:300]
        message = f"cannot load {model}: {type(error).__name__}: {reason}"
        raise InputError(f"{message}; {remedy}" if remedy else message) from error


def torch_device(torch: Any, device: str | None) -> str:
    if device in (None, "auto"):
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.ones(1, device=device).item()
    except Exception:  # which one depends on the device and the build of PyTorch
        raise InputError(
            f"PyTorch has no device {quote(device)} here; use cpu, or cuda with a GPU"
        ) from None
    return str(device)


def long_enough(samples: Samples) -> Samples:
    """The clip, with silence added if it is too short for a model's first convolutions."""
    import numpy as np

    return samples if len(samples) >= SHORTEST else np.pad(samples, (0, SHORTEST - len(samples)))
