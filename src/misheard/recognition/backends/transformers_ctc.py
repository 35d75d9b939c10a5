"""CTC models through transformers, such as wav2vec2, decoded greedily."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from misheard.errors import InputError
from misheard.recognition.backends.decoding_settings import DTYPE, SWITCH, TEXT, SettingKind, check
from misheard.recognition.backends.libraries import long_enough, quiet
from misheard.recognition.backends.protocol import Output
from misheard.recognition.backends.timed_tokens import Token, with_words, words_of
from misheard.recognition.backends.transformers_checkpoint import Checkpoint
from misheard.recognition.waveforms import RATE, Samples

# Attention's cost grows with the square of the length, so a longer clip is heard in pieces.
LONGEST = 40 * RATE
PIECE = 20 * RATE
CONTEXT = 4 * RATE

# The likeliest token of each frame, and its probability.
Frames = list[tuple[int, float]]


class Ctc:
    """A CTC recogniser.

    Padding changes what these models hear, so each clip runs alone, or as if it did.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.batch_size = checkpoint.batch_size
        config = checkpoint.config
        self.together = (
            checkpoint.device != "cpu"
            and config.model_type in ("wav2vec2", "hubert", "wavlm")
            and not getattr(config, "add_adapter", False)
            and not getattr(config, "conv_pos_batch_norm", False)
        )
        self.with_words = False
        self.kinds = {"word_timestamps": SWITCH, "dtype": DTYPE}
        if getattr(config, "adapter_attn_dim", None):
            self.kinds["target_lang"] = TEXT
        # pyctcdecode's files, of which only the first is downloaded from a hub.
        if any((checkpoint.folder / name).exists() for name in ("alphabet.json", "language_model")):
            self.kinds["language_model"] = SettingKind("false", lambda value: value is False)

    def configure(self, settings: Mapping[str, Any]) -> None:
        try:
            check(self.checkpoint.name, settings, self.kinds)
        except InputError as error:
            raise InputError(f"{error} (a CTC model is decoded greedily)") from None
        if "language_model" in self.kinds and "language_model" not in settings:
            raise InputError(
                f"{self.checkpoint.name} has a language model, which misheard does not run; to "
                "decode without it, set language_model=false, or call the model from a function"
            )
        self.checkpoint.read_weights(settings)
        self.with_words = settings.get("word_timestamps", False)

    def decode(self, batch: Sequence[Samples]) -> list[Output]:
        with quiet(), self.checkpoint.torch.inference_mode():
            short = [long_enough(clip) for clip in batch if len(clip) <= LONGEST]
            found = iter(
                self._together(short) if self.together and short else map(self._alone, short)
            )
            rows = [next(found) if len(c) <= LONGEST else self._in_pieces(c) for c in batch]
            return [self._output(row, len(clip)) for row, clip in zip(rows, batch, strict=True)]

    def _output(self, frames: Frames, samples: int) -> Output:
        tokenizer = self.checkpoint.tokenizer
        # Special tokens become blanks. Told to skip them, the library would merge double letters.
        delimiter = getattr(tokenizer, "word_delimiter_token_id", None)
        special = set(tokenizer.all_special_ids) - {delimiter}
        blank = tokenizer.pad_token_id
        frames = [(blank if token in special else token, chance) for token, chance in frames]
        text: str = tokenizer.decode([token for token, _ in frames]).strip()
        if not self.with_words:
            return text
        step, tokens, end = samples / RATE / len(frames), [], 0
        for token, run in groupby(frames, lambda frame: frame[0]):
            chances = [chance for _, chance in run]
            start, end = end, end + len(chances)
            if token != blank:
                tokens.append(Token(token, start * step, end * step, max(chances)))
        return with_words(
            text, words_of(tokens, lambda ids: tokenizer.decode(ids, group_tokens=False))
        )

    def _inputs(self, clip: Samples) -> Any:
        inputs = self.checkpoint.extractor(clip, sampling_rate=RATE, return_tensors="pt")
        return inputs.to(device=self.checkpoint.device, dtype=self.checkpoint.model.dtype)

    def _alone(self, clip: Samples) -> Frames:
        return _likeliest(self.checkpoint.model(**self._inputs(clip)).logits[0])

    def _in_pieces(self, clip: Samples) -> Frames:
        """Decode a long clip in pieces, each with context whose frames are then dropped."""
        row: Frames = []
        stride = 0.0
        for start in range(0, len(clip), PIECE):
            before = min(start, CONTEXT)
            heard = clip[start - before : start + PIECE + CONTEXT]
            frames = self._alone(heard)
            stride = stride or _stride(len(heard) / len(frames))
            row += frames[round(before / stride) : round((before + PIECE) / stride)]
        return row

    def _together(self, clips: list[Samples]) -> list[Frames]:
        """Decode a masked batch. The convolutions normalise over time, so they see one clip."""
        torch, model = self.checkpoint.torch, self.checkpoint.model
        base = model.base_model
        alone = [base.feature_extractor(self._inputs(clip).input_values)[0].T for clip in clips]
        frames = [len(features) for features in alone]
        padded = torch.nn.utils.rnn.pad_sequence(alone, batch_first=True)
        mask = torch.arange(max(frames)) < torch.tensor(frames)[:, None]
        projected = base.feature_projection(padded)
        projected = projected[0] if isinstance(projected, tuple) else projected
        hidden = base.encoder(projected, attention_mask=mask.to(padded.device))[0]
        rows = model.lm_head(hidden)
        return [_likeliest(row[:count]) for row, count in zip(rows, frames, strict=True)]


def _stride(measured: float) -> float:
    """The samples in a frame. It is measured, since families state it in different units.

    A clip's edges gain or lose a few frames, so a value near a multiple of 5 ms is that multiple.
    """
    nearest = 80 * round(measured / 80)
    return nearest if abs(nearest / measured - 1) < 0.02 else measured


def _likeliest(logits: Any) -> Frames:
    best, tokens = logits.float().max(-1)
    chances = (best - logits.float().logsumexp(-1)).exp()
    return list(zip(tokens.tolist(), chances.tolist(), strict=True))
