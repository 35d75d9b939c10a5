"""Models in the format of Hugging Face transformers: Whisper, and any with a CTC head."""

from __future__ import annotations

from typing import Any

from misheard.errors import InputError
from misheard.recognition.backends import fingerprints
from misheard.recognition.backends.protocol import Backend, Named
from misheard.recognition.backends.transformers_checkpoint import Checkpoint, is_whisper, locate
from misheard.recognition.backends.transformers_ctc import Ctc
from misheard.recognition.backends.transformers_whisper import Whisper


def load(source: Named, device: str | None) -> Backend:
    checkpoint = Checkpoint(source, device)
    backend = Whisper(checkpoint) if checkpoint.is_whisper else Ctc(checkpoint)
    backend.configure({})
    return backend


def fingerprint(source: Named) -> object:
    return locate(source).fingerprint(), fingerprints.versions("transformers", "torch")


def hotword_settings(source: Named, words: list[str]) -> dict[str, Any]:
    if not is_whisper(source):
        raise InputError(f"transformers:{source} cannot take hotwords; only Whisper has a prompt")
    return {"prompt": ", ".join(words)}
