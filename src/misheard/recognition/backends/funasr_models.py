"""FunASR's models: what identifies one, and how it takes hotwords."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any

from misheard.errors import InputError
from misheard.recognition.backends import fingerprints
from misheard.recognition.backends.funasr_building import CONTEXTUAL, locate
from misheard.recognition.backends.funasr_decoding import FunAsr
from misheard.recognition.backends.libraries import loading
from misheard.recognition.backends.protocol import Named

load = FunAsr


def fingerprint(source: Named) -> object:
    packages = "funasr", "torch", "torchaudio", "kaldi-native-fbank"
    return locate(source).fingerprint(), fingerprints.versions(*packages)


def models_in(settings: Mapping[str, Any]) -> dict[str, object]:
    """The identity of each further model that the settings name."""
    vad = settings.get("vad_model")
    named = vad and isinstance(vad, str | os.PathLike)
    return {"vad_model": locate(Named(str(vad))).fingerprint()} if named else {}


def hotword_settings(source: Named, words: list[str]) -> dict[str, Any]:
    with loading(f"funasr:{source}"):
        config = locate(source).file("config.yaml").read_text("utf-8")
    if not re.search(rf"^model:\W*({'|'.join(CONTEXTUAL)})\b", config, re.MULTILINE):
        raise InputError(f"funasr:{source} cannot take hotwords; use a contextual or SeACo model")
    return {"hotword": " ".join(words)}
