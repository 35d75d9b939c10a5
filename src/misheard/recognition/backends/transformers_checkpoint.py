"""Find a model in the format of transformers, and read its parts."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from misheard.errors import InputError, examples, quote
from misheard.recognition.backends import hubs
from misheard.recognition.backends.libraries import library, loading, torch_device
from misheard.recognition.backends.protocol import ModelName
from misheard.recognition.waveforms import RATE

_MULTILINGUAL_TOKENS = 51865  # the English-only vocabulary has one fewer
# The library's classes that load recognisers, and its tables of the models that each takes.
CTC = "AutoModelForCTC"
TRANSDUCERS = {
    "AutoModelForTDT": "MODEL_FOR_TDT_MAPPING",
    "AutoModelForRNNT": "MODEL_FOR_RNNT_MAPPING",
}
_RECOGNIZERS = {
    CTC: "MODEL_FOR_CTC_MAPPING",
    **TRANSDUCERS,
    "AutoModelForSpeechSeq2Seq": "MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING",
}
# A model of these tables is a recogniser if its processor can ask for a transcription.
_GENERAL = {
    "AutoModelForMultimodalLM": "MODEL_FOR_MULTIMODAL_LM_MAPPING",
    "AutoModelForSeq2SeqLM": "MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING",
}
# The library lists these among the recognisers, but they make sound or music.
_NOT_RECOGNIZERS = "dia", "pop2piano", "vibevoice"


class Pretrained:
    """A model's folder, from which to read its parts. None of its code is run."""

    def __init__(self, name: str, source: ModelName, device: str | None) -> None:
        self.name = name
        with loading(name):
            self.transformers = library("transformers", "transformers")
            self.torch = library("torch", "transformers")
            self.device = torch_device(self.torch, device)
            self.location = locate(source)
            self.folder = self.location.complete(weights=False)
        with loading(name, "a model's folder needs its config.json"):
            self.config = self.read("AutoConfig")

    def read(self, kind: str, **options: Any) -> Any:
        """The part that the library's class of this name reads."""
        bars = self.transformers.utils.logging
        shown = bars.is_progress_bar_enabled()
        bars.disable_progress_bar()
        try:
            return getattr(self.transformers, kind).from_pretrained(
                self.folder, local_files_only=True, trust_remote_code=False, **options
            )
        finally:
            if shown:
                bars.enable_progress_bar()

    def read_model(self, kind: str, dtype: str, remedy: str) -> Any:
        # Without peft the library would leave out an adapter, such as Granite Speech's.
        has_adapter = (self.folder / "adapter_config.json").is_file()
        if has_adapter and not find_spec("peft"):
            raise InputError(f"{self.name} has an adapter; to load it, run: pip install peft")
        self.location.complete(*(["adapter_model.safetensors"] if has_adapter else []))
        model, found = self.read(kind, dtype=dtype, output_loading_info=True)
        # The library would fill these in at random. Only training uses the masking vector.
        if missing := sorted(key for key in found["missing_keys"] if "masked_spec" not in key):
            raise InputError(f"{self.name} has no weights for {examples(missing)}; {remedy}")
        return model


class Checkpoint(Pretrained):
    """A speech model's feature extractor, tokenizer and weights."""

    def __init__(self, source: ModelName, device: str | None) -> None:
        super().__init__(f"transformers:{source}", source, device)
        self.is_whisper = self.config.model_type == "whisper"
        with loading(self.name):
            self.kind = self._kind()
            if self.is_whisper or self.kind == CTC:
                self._read_extractor_and_tokenizer()
            else:
                self._read_processor()
        self.batch_size = 8 if self.device == "cpu" else 16
        self.variant: tuple[str, str | None] | None = None
        self.model: Any = None

    def _kind(self) -> str:
        """The name of the library's class that loads this model."""
        config, tables = type(self.config), dict(_RECOGNIZERS)
        processor = self.transformers.PROCESSOR_MAPPING.get(config, None)
        if hasattr(processor, "apply_transcription_request"):
            tables |= _GENERAL
        kinds = [kind for kind in tables if config in getattr(self.transformers, tables[kind])]
        if not kinds or self.config.model_type in _NOT_RECOGNIZERS:
            raise InputError(
                f"{self.name} is a {self.config.model_type} model, which transformers does not "
                "have as a speech recogniser; call it from a function, with python:MODULE:FUNCTION"
            )
        return kinds[0]

    def _read_processor(self) -> None:
        self.processor = processor = self.read("AutoProcessor")
        self.extractor = getattr(processor, "audio_processor", None) or processor.feature_extractor
        self.tokenizer = processor.tokenizer

    def _read_extractor_and_tokenizer(self) -> None:
        self.extractor = self.read("AutoFeatureExtractor", dither=0.0)
        self.tokenizer = self.read("AutoTokenizer")
        if (rate := self.extractor.sampling_rate) != RATE:
            raise InputError(f"{self.name} takes audio at {rate} Hz; only {RATE} Hz is supported")

    def read_weights(self, settings: Mapping[str, Any]) -> None:
        """Read the weights for `dtype` and `target_lang`. Casting would not undo a rounding."""
        # In half precision the batch changes the rounding enough to change a word.
        dtype, language = variant = settings.get("dtype", "float32"), settings.get("target_lang")
        if variant == self.variant:
            return
        with loading(self.name):
            model = self.read_model(
                self.kind, dtype, "use one that was trained to recognise speech"
            )
            tokenizer = self.read("AutoTokenizer") if self.variant else self.tokenizer
            if language:
                self._use_adapter(language, model, tokenizer)
            if self.is_whisper:
                _fill_in_languages(model, tokenizer)
            self.model, self.tokenizer = model.to(self.device).eval(), tokenizer
            self.variant = variant

    def _use_adapter(self, language: str, model: Any, tokenizer: Any) -> None:
        """Switch an MMS model to one language's weights and vocabulary."""
        if not isinstance(tokenizer.vocab.get(language), dict):
            known = examples(tokenizer.vocab)
            raise InputError(f"{self.name} has no language {quote(language)}; it has {known}")
        self.location.complete(f"adapter.{language}.*")
        dtype = model.dtype
        model.load_adapter(language, local_files_only=True)
        model.lm_head.to(dtype)
        tokenizer.set_target_lang(language)


def _fill_in_languages(model: Any, tokenizer: Any) -> None:
    """Give a Whisper model the tables that an old or absent generation_config.json lacks."""
    defaults = model.generation_config
    if getattr(defaults, "lang_to_id", None) or getattr(defaults, "is_multilingual", None) is False:
        return
    ids = tokenizer.get_vocab()
    defaults.no_timestamps_token_id = ids["<|notimestamps|>"]
    defaults.prev_sot_token_id = ids["<|startofprev|>"]
    defaults.max_length = model.config.max_target_positions  # or the library stops at 20 tokens
    if model.config.vocab_size < _MULTILINGUAL_TOKENS:
        return
    defaults.is_multilingual = True
    defaults.lang_to_id = {t: ids[t] for t in ids if re.fullmatch(r"<\|[a-z]{2,3}\|>", t)}
    defaults.task_to_id = {task: ids[f"<|{task}|>"] for task in ("transcribe", "translate")}
    # The language is detected, where config.json would force English.
    defaults.forced_decoder_ids = [[1, None], [2, ids["<|transcribe|>"]]]


def is_whisper(source: ModelName) -> bool:
    with loading(f"transformers:{source}", "a model's folder needs its config.json"):
        config = json.loads(locate(source).file("config.json").read_bytes())
        return bool(config["model_type"] == "whisper")


def locate(source: ModelName) -> hubs.Folder | hubs.HuggingFace:
    if folder := hubs.own_folder(source):
        return hubs.Folder(folder)
    small = "*.json", "*.txt", "*.model", "*.jinja"
    weights = "model*.safetensors", "pytorch_model*.bin"
    return hubs.HuggingFace(source.text, "transformers", "config.json", small, weights)
