"""Transducers, encoder-decoders and speech language models, through their own processors.

The library's pipeline is not used: it gives a language model no prompt, and stops at 256 tokens.
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from misheard.data.segments import Word
from misheard.errors import InputError
from misheard.recognition.backends.decoding_settings import (
    DTYPE,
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
from misheard.recognition.backends.libraries import long_enough, quiet
from misheard.recognition.backends.protocol import Output
from misheard.recognition.backends.timed_tokens import Token, with_words, words_of
from misheard.recognition.backends.transformers_checkpoint import TRANSDUCERS, Checkpoint
from misheard.recognition.waveforms import RATE, Samples, audio_library, cut_at_pauses

# Few models are trained on more, and some processors drop the rest.
LONGEST = 30 * RATE
# Far above the fastest speech, even with a token for each byte, so only a loop is stopped.
TOKENS_A_SECOND = 50
SPARE_TOKENS = 64
NO_TOKEN = 2**30

SEARCH = {
    "num_beams": whole(1),
    "length_penalty": NUMBER,
    "repetition_penalty": POSITIVE,
    "no_repeat_ngram_size": whole(0),
    "max_new_tokens": whole(1),
}
# Each is a setting of the models whose processors have a parameter of that name.
OF_PROCESSORS = {
    "language": TEXT,
    "target_language": TEXT,
    "punctuation": SWITCH,
    "transcript_mode": TEXT,
    "prompt": TEXT,
}
INSTRUCTION = "can you transcribe the speech into a written format?"


class ProcessorRequest:
    """The way in which a model's processor is asked for a transcription."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.name, self.processor = checkpoint.name, checkpoint.processor
        self.rate = checkpoint.extractor.sampling_rate
        self.instruction = getattr(self.processor, "default_transcription_prompt", "")
        self.call: Any = self.processor
        if hasattr(self.processor, "apply_transcription_request"):
            self.call = self.processor.apply_transcription_request
        elif hasattr(self.processor, "audio_token"):
            self.call, self.instruction = self._in_a_chat, INSTRUCTION
        self.parameters = inspect.signature(self.call).parameters
        self.kinds = {name: kind for name, kind in OF_PROCESSORS.items() if name in self.parameters}
        if "source_language" in self.parameters:
            self.kinds["language"] = TEXT
        if "keywords" in self.parameters or "prompt" in self.parameters:
            self.kinds["hotwords"] = WORDS

    def options(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The processor's keywords for these settings."""
        options = {name: settings[name] for name in self.kinds if name in settings}
        if "source_language" in self.parameters and "language" in options:
            options["source_language"] = options.pop("language")
        hotwords = phrases(options.pop("hotwords", ""), split=True)
        if hotwords and "keywords" in self.parameters:
            options["keywords"] = hotwords
        elif hotwords:
            prompt = options.get("prompt", self.instruction)
            options["prompt"] = f"{prompt} Keywords: {', '.join(hotwords)}".strip()
        if self.call is self.processor:
            return {"sampling_rate": self.rate, "return_tensors": "pt", **options}
        facts = {"sampling_rate": self.rate, "model_id": self.name, "format": "wav"}
        return options | _taken_by(self.call, facts)

    def inputs(self, clips: list[Samples], options: Mapping[str, Any]) -> Any:
        clips = [long_enough(clip) for clip in clips]
        if self.rate != RATE:
            clips = [audio_library("soxr").resample(clip, RATE, self.rate) for clip in clips]
        return self.call(audio=clips if len(clips) > 1 else clips[0], **options)

    def _in_a_chat(self, audio: Samples, prompt: str = INSTRUCTION) -> Any:
        turn = {"role": "user", "content": self.processor.audio_token + prompt}
        text = self.processor.tokenizer.apply_chat_template(
            [turn],
            chat_template=self.processor.chat_template,
            tokenize=False,
            add_generation_prompt=True,
        )
        return self.processor(text=text, audio=audio, return_tensors="pt")


class Piece(NamedTuple):
    """The text of a part of a clip, and its words, timed from the start of that part."""

    text: str
    words: Sequence[Word] = ()


class Generating:
    """A recogniser that writes token by token. A long clip is heard in pieces, cut at pauses."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.request = checkpoint, ProcessorRequest(checkpoint)
        self.is_transducer = checkpoint.kind in TRANSDUCERS
        # Only the transducers are known to hide a batch's padding from every layer.
        self.batch_size = checkpoint.batch_size if self.is_transducer else 1
        own = {"word_timestamps": SWITCH} if self.is_transducer else SEARCH
        self.kinds = {**self.request.kinds, **own, "dtype": DTYPE}
        # A model that translates transcribes when it is told to write the language spoken.
        self.translates = "tgt_lang" in inspect.signature(checkpoint.model.generate).parameters
        if self.translates:
            self.kinds["language"] = TEXT
        self.options, self.with_words = self.request.options({}), False
        self.search: dict[str, Any] = {}

    def configure(self, settings: Mapping[str, Any]) -> None:
        name, settings = self.checkpoint.name, under_own_names(settings, self.kinds)
        check(name, settings, self.kinds)
        language = self.request.parameters.get("language")
        is_required = self.translates or (language and language.default is language.empty)
        if is_required and "language" not in settings:
            raise InputError(f"{name} must be told what is spoken; set language to its code")
        options = self.request.options(settings)
        self.checkpoint.read_weights(settings)
        defaults = self.checkpoint.model.generation_config
        if (settings.get("num_beams") or defaults.num_beams or 1) == 1:
            refuse(settings, ["length_penalty"], "without beam search; set num_beams above 1")
        search = {name: settings[name] for name in SEARCH if name in settings}
        if "repetition_penalty" in search:  # the library refuses an int
            search["repetition_penalty"] = float(search["repetition_penalty"])
        if self.translates:
            search["tgt_lang"] = settings["language"]
        self._try_out(options, search)
        self.options, self.search = options, search
        self.with_words = settings.get("word_timestamps", False)

    def _try_out(self, options: Mapping[str, Any], search: Mapping[str, Any]) -> None:
        """Write one token, so that a language that the model lacks does not fail every clip."""
        silence = audio_library("numpy").zeros(RATE, "float32")
        try:
            with quiet(), self.checkpoint.torch.inference_mode():
                inputs = self._inputs([silence], options)
                self.checkpoint.model.generate(**inputs, **{**search, "max_new_tokens": 1})
        except (ValueError, ImportError) as error:
            reason = " ".join(str(error).split())
            raise InputError(
                f"{self.checkpoint.name} cannot run with these settings: {reason}"
            ) from None

    def decode(self, batch: Sequence[Samples]) -> list[Output]:
        cuts = [cut_at_pauses(clip, LONGEST) for clip in batch]
        parts = [samples for cut in cuts for _, samples in cut]
        size = len(batch) if self.is_transducer else 1
        hear = self._transduce if self.is_transducer else self._write
        with quiet(), self.checkpoint.torch.inference_mode():
            groups = (parts[first : first + size] for first in range(0, len(parts), size))
            pieces = (piece for group in groups for piece in hear(group))
            return [self._joined(cut, list(islice(pieces, len(cut)))) for cut in cuts]

    def _joined(self, cut: list[tuple[int, Samples]], pieces: list[Piece]) -> Output:
        text = " ".join(piece.text.strip() for piece in pieces if piece.text.strip())
        if not self.with_words:
            return text
        words = []
        for (start, samples), piece in zip(cut, pieces, strict=True):
            words += [_moved(word, start / RATE, len(samples) / RATE) for word in piece.words]
        return with_words(text, words)

    def _write(self, clips: list[Samples]) -> list[Piece]:
        [clip], model, processor = clips, self.checkpoint.model, self.checkpoint.processor
        inputs = self._inputs(clips, self.options)
        prompt = inputs.get("decoder_input_ids", inputs.get("input_ids"))
        given = 0 if prompt is None else prompt.shape[1]
        limit = int(min(_most_tokens(clip), _positions(model.config) - given - 1))
        search = {"max_new_tokens": limit, **self.search}
        found = model.generate(**inputs, do_sample=False, **search)
        ids = getattr(found, "sequences", found)[:, given:]
        plain = {"return_format": "transcription_only", "strip_prefix": True}
        texts = processor.decode(
            ids, skip_special_tokens=True, **_taken_by(processor.decode, plain)
        )
        return [Piece(" ".join(texts))]

    def _transduce(self, clips: list[Samples]) -> list[Piece]:
        model, processor = self.checkpoint.model, self.checkpoint.processor
        limits = [_most_tokens(clip) for clip in clips]
        # Only if it has an end token does the library stop writing in a row whose audio has ended.
        ends = {"eos_token_id": NO_TOKEN, "pad_token_id": self.checkpoint.tokenizer.pad_token_id}
        inputs = self._inputs(clips, self.options)
        found = model.generate(**inputs, max_new_tokens=max(limits), **ends)
        pieces = []
        for ids, durations, limit in zip(found.sequences, found.durations, limits, strict=True):
            [text], [tokens] = processor.decode(
                ids[None, :limit], durations=durations[None, :limit], skip_special_tokens=True
            )
            pieces.append(Piece(text, _words(tokens)))
        return pieces

    def _inputs(self, clips: list[Samples], options: Mapping[str, Any]) -> Any:
        inputs = self.request.inputs(clips, options)
        return inputs.to(device=self.checkpoint.device, dtype=self.checkpoint.model.dtype)


def _taken_by(function: Any, keywords: dict[str, Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    return {name: value for name, value in keywords.items() if name in parameters}


def _most_tokens(clip: Samples) -> int:
    return SPARE_TOKENS + TOKENS_A_SECOND * len(clip) // RATE


def _positions(config: Any) -> float:
    """The most tokens that a decoder can hold. Rotary positions have no end."""
    decoder = config.get_text_config(decoder=True)
    if getattr(decoder, "rope_parameters", None):
        return math.inf
    return float(getattr(decoder, "max_position_embeddings", math.inf))


def _words(timed: list[dict[str, Any]]) -> list[Word]:
    tokens = [Token(place, each["start"], each["end"]) for place, each in enumerate(timed)]
    return words_of(tokens, lambda places: "".join(timed[place]["token"] for place in places))


def _moved(word: Word, offset: float, length: float) -> Word:
    """The word on its clip's clock. A transducer's last step can pass the end of the audio."""
    start, end = (round(offset + min(time or 0, length), 3) for time in (word.start, word.end))
    return word._replace(start=start, end=end)
