"""Any speech recogniser in the format of Hugging Face transformers."""

from __future__ import annotations

import re
from typing import Any

from misheard.errors import InputError
from misheard.recognition.backends import fingerprints
from misheard.recognition.backends.protocol import Backend, ModelName, Recognizer
from misheard.recognition.backends.transformers_checkpoint import (
    CTC,
    Checkpoint,
    is_whisper,
    locate,
)
from misheard.recognition.backends.transformers_ctc import Ctc
from misheard.recognition.backends.transformers_generating import Generating, ProcessorRequest
from misheard.recognition.backends.transformers_whisper import Whisper


def _load(source: ModelName, device: str | None) -> Recognizer:
    checkpoint = Checkpoint(source, device)
    checkpoint.read_weights({})
    if checkpoint.is_whisper:
        return Whisper(checkpoint)
    return Ctc(checkpoint) if checkpoint.kind == CTC else Generating(checkpoint)


def _fingerprint(source: ModelName) -> object:
    location = locate(source)
    found = location.fingerprint(), fingerprints.versions("transformers", "torch")
    # Earlier releases stored wrong texts for these, which must not be reused.
    config = location.file("config.json", download=False)
    is_ctc = config.is_file() and re.search(rb"lasr|ForCTC", config.read_bytes())
    return (*found, "no special tokens") if is_ctc else found


def _hotword_settings(source: ModelName, words: list[str]) -> dict[str, Any]:
    if is_whisper(source):
        return {"prompt": ", ".join(words)}
    checkpoint = Checkpoint(source, "cpu")
    if checkpoint.kind == CTC or "hotwords" not in ProcessorRequest(checkpoint).kinds:
        raise InputError(f"transformers:{source} cannot take hotwords, since it has no prompt")
    return {"hotwords": words}


BACKEND = Backend(_load, _fingerprint, _hotword_settings, own_settings=lambda source: ())
