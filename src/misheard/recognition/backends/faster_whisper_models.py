"""Whisper through faster-whisper, which decodes one recording at a time."""

from __future__ import annotations

import re
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

from misheard.data.segments import Segment, Word
from misheard.errors import InputError, quote
from misheard.recognition.backends import fingerprints, hubs, whisper_settings
from misheard.recognition.backends.decoding_settings import (
    FRACTION,
    NUMBER,
    POSITIVE,
    SWITCH,
    TEXT,
    WORDS,
    check,
    phrases,
    refuse,
    under_own_names,
    whole,
)
from misheard.recognition.backends.libraries import library, loading, quiet
from misheard.recognition.backends.protocol import Backend, Hypothesis, ModelName, Output
from misheard.recognition.waveforms import Samples

NAME = "faster-whisper"
PROMPTS = "hotwords", "initial_prompt"
SETTINGS = {
    "beam_size": whole(1),
    "length_penalty": NUMBER,
    "patience": POSITIVE,
    **dict.fromkeys(PROMPTS, WORDS),
    **whisper_settings.SETTINGS,
    "condition_on_previous_text": SWITCH,
    "without_timestamps": SWITCH,
    "no_speech_threshold": FRACTION,
    "log_prob_threshold": NUMBER,
    "vad_filter": SWITCH,
    "compute_type": TEXT,
}


class FasterWhisper:
    batch_size = 1

    def __init__(self, source: ModelName, device: str | None) -> None:
        self.name = f"{NAME}:{source}"
        with loading(self.name):
            self.library = library("faster_whisper", NAME)
            self.folder = _locate(source).complete()
        # Without a tokenizer the library would download one, which may be another model's.
        for file in ("model.bin", "tokenizer.json"):
            if not (self.folder / file).is_file():
                raise InputError(
                    f"{self.name} has no {file}; convert the model with ct2-transformers-converter "
                    "--copy_files tokenizer.json preprocessor_config.json"
                )
        named = re.fullmatch(r"(auto|cpu|cuda)(?::(\d+))?", device or "auto")
        if not named:
            raise InputError(f"{NAME} has no device {quote(device)}; use cpu, cuda or cuda:N")
        self.device = {"device": named[1], "device_index": int(named[2] or 0)}
        self.compute_type = ""
        self.configure({})

    def configure(self, settings: Mapping[str, Any]) -> None:
        settings = under_own_names(settings, SETTINGS)
        check(self.name, settings, SETTINGS)
        if settings.get("beam_size") == 1:
            reason = "without beam search; set beam_size above 1"
            refuse(settings, ["length_penalty", "patience"], reason)
        options = {**settings, "temperature": 0}  # by default it samples when it is unsure
        self._use_precision(options.pop("compute_type", "default"))
        multilingual = self.model.model.is_multilingual
        whisper_settings.check_language(
            settings, self.model.supported_languages if multilingual else ()
        )
        tokens = 0
        for name in PROMPTS:
            if text := ", ".join(phrases(options.pop(name, ""))):
                options[name] = text
                tokens += len(self.model.hf_tokenizer.encode(f" {text}", add_special_tokens=False))
        conditioned = settings.get("condition_on_previous_text", True)
        whisper_settings.check_room(settings, tokens, conditioned)
        self.options = options

    def decode(self, batch: Sequence[Samples]) -> list[Output]:
        with quiet():
            return [self._output([*self.model.transcribe(c, **self.options)[0]]) for c in batch]

    def _output(self, parts: list[Any]) -> Output:
        text = "".join(part.text for part in parts).strip()
        if not self.options.get("word_timestamps"):
            return text
        return Hypothesis(text, [_segment(part) for part in parts])

    def _use_precision(self, compute_type: str) -> None:
        if compute_type != self.compute_type:
            with loading(self.name):
                self.model = self.library.WhisperModel(
                    str(self.folder), compute_type=compute_type, **self.device
                )
            _encode_once(self.model)
            _limit_prompt(self.model)
            self.compute_type = compute_type


def _segment(part: Any) -> Segment:
    words = tuple(
        Word(each.word.strip(), float(each.start), float(each.end), float(each.probability))
        for each in part.words
    )
    return Segment(
        start=float(part.start), end=float(part.end), text=part.text.strip(), words=words
    )


def _limit_prompt(model: Any) -> None:
    """Make hotwords and earlier text share the prompt's half of a window. Each could fill it."""
    kind, proxy = type(model), weakref.proxy(model)

    def get_prompt(tokenizer: Any, previous: list[int], **options: Any) -> Any:
        hotwords = options.get("hotwords")
        taken = len(tokenizer.encode(f" {hotwords.strip()}")) if hotwords else 0
        kept = previous[max(0, len(previous) + taken - whisper_settings.PROMPT_TOKENS) :]
        return kind.get_prompt(proxy, tokenizer, kept, **options)

    model.get_prompt = get_prompt


def _encode_once(model: Any) -> None:
    """Make the model share one encoding between detecting the language and decoding."""
    import numpy as np

    # Through a proxy, so that a model that is let go frees its memory at once.
    kind, proxy = type(model), weakref.proxy(model)
    last: list[Any] = [None, None]

    def encode(features: Any) -> Any:
        if not np.array_equal(features, last[0]):
            last[:] = features, kind.encode(proxy, features)
        return last[1]

    def detect_language(features: Any, **options: Any) -> Any:
        decoded = features[..., : max(1, features.shape[-1] - 1)]
        return kind.detect_language(proxy, features=decoded, **options)

    model.encode, model.detect_language = encode, detect_language


def _fingerprint(source: ModelName) -> object:
    return _locate(source).fingerprint(), fingerprints.versions(NAME, "ctranslate2")


def _in_key(source: ModelName, settings: Mapping[str, Any]) -> dict[str, object]:
    """Set apart the results with hotwords from those of releases that did not limit the prompt."""
    has_hotwords = "hotwords" in under_own_names(settings, SETTINGS)
    return {"prompt limit": whisper_settings.PROMPT_TOKENS} if has_hotwords else {}


def _locate(source: ModelName) -> hubs.Folder | hubs.HuggingFace:
    if folder := hubs.own_folder(source):
        return hubs.Folder(folder)
    sizes = hubs.short_names(NAME, "utils.py", "_MODELS")
    name, at, revision = source.text.partition("@")
    if "/" not in name and name not in sizes:
        raise InputError(
            f"{NAME}:{source} is not a folder, a repository or one of {', '.join(sizes)}"
        )
    small = "preprocessor_config.json", "tokenizer.json", "vocabulary.*"
    return hubs.HuggingFace(
        sizes.get(name, name) + at + revision, NAME, "config.json", small, ["model.bin"]
    )


BACKEND = Backend(
    FasterWhisper,
    _fingerprint,
    lambda source, words: {"hotwords": ", ".join(words)},
    in_key=_in_key,
)
