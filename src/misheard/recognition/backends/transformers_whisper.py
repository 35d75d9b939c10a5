"""Whisper through transformers: short clips in a batch, long ones window by window."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from misheard.data.segments import Candidate
from misheard.errors import InputError
from misheard.recognition.backends import whisper_settings
from misheard.recognition.backends.decoding_settings import (
    DTYPE,
    NUMBER,
    SWITCH,
    WORDS,
    check,
    phrases,
    refuse,
    under_own_names,
    whole,
)
from misheard.recognition.backends.libraries import quiet
from misheard.recognition.backends.protocol import Hypothesis, Output, distinct
from misheard.recognition.backends.timed_tokens import Token, with_words, words_of
from misheard.recognition.backends.transformers_checkpoint import Checkpoint
from misheard.recognition.waveforms import RATE, Samples

SETTINGS = {
    "num_beams": whole(1),
    "length_penalty": NUMBER,
    "nbest": whole(2),
    "prompt": WORDS,
    **whisper_settings.SETTINGS,
    "condition_on_prev_tokens": SWITCH,
    "dtype": DTYPE,
}
_WHOLE = {"truncation": False, "padding": "longest", "return_attention_mask": True}


class Whisper:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.batch_size = checkpoint.batch_size
        self.options: dict[str, Any] = {}
        self.nbest, self.with_words = 0, False

    def configure(self, settings: Mapping[str, Any]) -> None:
        settings = under_own_names(settings, SETTINGS)
        check(self.checkpoint.name, settings, SETTINGS)
        self.checkpoint.read_weights(settings)
        defaults = self.checkpoint.model.generation_config
        if nbest := settings.get("nbest", 0):
            settings.setdefault("num_beams", nbest)
            if nbest > settings["num_beams"] or settings.get("word_timestamps"):
                raise InputError("nbest needs num_beams at least as large, and no word_timestamps")
        if settings.get("word_timestamps") and not getattr(defaults, "alignment_heads", None):
            raise InputError(
                f"word_timestamps needs alignment_heads in {self.checkpoint.name}'s "
                "generation_config.json; copy them from the model that it was trained from"
            )
        if (settings.get("num_beams") or defaults.num_beams or 1) == 1:
            refuse(settings, ["length_penalty"], "without beam search; set num_beams above 1")
        languages = self._languages()
        whisper_settings.check_language(settings, languages)
        unsent = ["dtype", "prompt", "nbest", "word_timestamps"]
        unsent += [] if languages else ["language", "task"]
        options = {name: value for name, value in settings.items() if name not in unsent}
        if "repetition_penalty" in options:  # the library refuses an int
            options["repetition_penalty"] = float(options["repetition_penalty"])
        if prompt := ", ".join(phrases(settings.get("prompt", ""))):
            try:
                ids = self.checkpoint.tokenizer.get_prompt_ids(prompt, return_tensors="pt")
            except ValueError as error:
                raise InputError(f"the prompt cannot be used: {error}") from None
            options["prompt_ids"] = ids.to(self.checkpoint.device)
        conditioned = settings.get("condition_on_prev_tokens", False)
        # The first id only marks the start of a prompt.
        prompt_tokens = len(options["prompt_ids"]) - 1 if prompt else 0
        whisper_settings.check_room(settings, prompt_tokens, conditioned)
        self.options, self.nbest = options, nbest
        self.with_words = settings.get("word_timestamps", False)

    def decode(self, batch: Sequence[Samples]) -> Sequence[Output]:
        window = self.checkpoint.extractor.n_samples
        with quiet(), self.checkpoint.torch.inference_mode():
            if self.with_words:
                return [self._decode_words(clip, len(clip) > window) for clip in batch]
            if self.nbest:
                return [
                    self._decode_nbest(clip) if len(clip) <= window else self._decode_long(clip)
                    for clip in batch
                ]
            short = [clip for clip in batch if len(clip) <= window]
            texts = iter(self._decode_short(short) if short else [])
            return [next(texts) if len(c) <= window else self._decode_long(c) for c in batch]

    def _decode_short(self, clips: list[Samples]) -> list[str]:
        features = self._features(clips).input_features
        # Given the features alone, the library encodes them again to detect the language.
        encoded = self.checkpoint.model.get_encoder()(features)
        ids = self._generate(
            encoder_outputs=encoded, return_timestamps=False, force_unique_generate_call=True
        )
        return self._texts(ids[:, len(self.options.get("prompt_ids", ())) :])

    def _decode_long(self, clip: Samples) -> str:
        """Decode a clip of several windows alone, since padding would change its last window."""
        inputs = self._features([clip], **_WHOLE)
        return self._texts(self._generate(**inputs, return_timestamps=True))[0]

    def _decode_words(self, clip: Samples, is_long: bool) -> Hypothesis:
        """Decode a clip alone, with the time at which its attention leaves each token."""
        inputs = self._features([clip], **(_WHOLE if is_long else {"return_attention_mask": True}))
        config, tokenizer = self.checkpoint.model.config, self.checkpoint.tokenizer
        attention = config._attn_implementation
        try:
            found = self._generate(
                **inputs, return_timestamps=True, return_token_timestamps=True, return_segments=True
            )
        finally:  # the library changes it to a slower one for good
            config._attn_implementation = attention
        ids, ends = (
            [value for segment in found["segments"][0] for value in segment[name].tolist()]
            for name in ("tokens", "token_timestamps")
        )
        tokens = [Token(*each) for each in zip(ids, [0.0, *ends], ends, strict=False)]
        written = [token for token in tokens if token.id < tokenizer.eos_token_id]
        return with_words(self._texts([ids])[0], words_of(written, tokenizer.decode))

    def _decode_nbest(self, clip: Samples) -> Hypothesis:
        """The best texts of a beam search. Whisper's own `generate` would repeat the first."""
        model, options = self.checkpoint.model, dict(self.options)
        encoded = model.get_encoder()(self._features([clip]).input_features)
        # One step gives the tokens that start the text: the prompt, language and task.
        first = {**options, "num_beams": 1, "length_penalty": 1.0, "max_new_tokens": 1}
        start = model.generate(
            encoder_outputs=encoded,
            return_timestamps=False,
            force_unique_generate_call=True,
            **first,
        )[:, :-1]
        for name in ("language", "task", "prompt_ids", "condition_on_prev_tokens", "temperature"):
            options.pop(name, None)
        found = self.checkpoint.transformers.GenerationMixin.generate(
            model,
            encoder_outputs=encoded,
            decoder_input_ids=start,
            num_return_sequences=self.nbest,
            return_dict_in_generate=True,
            output_scores=True,
            **options,
        )
        # The library divides each log probability by a power of the text's length.
        lengths = (found.beam_indices >= 0).sum(-1)
        penalty = options.get("length_penalty", model.generation_config.length_penalty)
        scores = found.sequences_scores * lengths ** (1.0 if penalty is None else penalty)
        texts = self._texts(found.sequences[:, start.shape[1] :])
        return Hypothesis(texts[0], nbest=distinct(map(Candidate, texts, scores.tolist())))

    def _features(self, clips: list[Samples], **options: Any) -> Any:
        device = self.checkpoint.device
        inputs = self.checkpoint.extractor(
            clips, sampling_rate=RATE, return_tensors="pt", device=device, **options
        )
        return inputs.to(device=device, dtype=self.checkpoint.model.dtype)

    def _generate(self, **inputs: Any) -> Any:
        return self.checkpoint.model.generate(**inputs, **self.options)

    def _texts(self, ids: Any) -> list[str]:
        texts = self.checkpoint.tokenizer.batch_decode(ids, skip_special_tokens=True)
        return [text.strip() for text in texts]

    def _languages(self) -> set[str]:
        defaults = self.checkpoint.model.generation_config
        if not getattr(defaults, "is_multilingual", True):
            return set()
        codes = {token.strip("<|>") for token in getattr(defaults, "lang_to_id", ())}
        names = self.checkpoint.transformers.models.whisper.tokenization_whisper.TO_LANGUAGE_CODE
        return codes | {name for name, code in names.items() if code in codes}
