"""FunASR's streaming Paraformer, which hears a clip chunk by chunk."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from misheard.recognition.backends.decoding_settings import SettingKind, check, whole
from misheard.recognition.backends.libraries import library, quiet
from misheard.recognition.backends.protocol import Hypothesis
from misheard.recognition.backends.simulated_streaming import stream
from misheard.recognition.waveforms import RATE, Samples

MODEL_CLASS = "ParaformerStreaming"
_FRAME_SAMPLES = 960  # 60 ms
_DEFAULT_CHUNK = [0, 10, 5]


def _is_chunk_size(value: object) -> bool:
    sizes = value if isinstance(value, list | tuple) else ()
    return len(sizes) == 3 and all(map(whole(0).accepts, sizes)) and min(sizes[1:]) > 0


SETTINGS = {
    "chunk_size": SettingKind(
        "frames before, in and after a chunk, such as [0, 10, 5]", _is_chunk_size
    ),
    "encoder_chunk_look_back": whole(-1),
    "decoder_chunk_look_back": whole(-1),
}


class StreamingParaformer:
    batch_size = 1

    def __init__(self, auto: Any, name: str) -> None:
        self.auto, self.name = auto, name
        self.spell = library("funasr.utils.postprocess_utils", "funasr").sentence_postprocess
        # The library spells each chunk's tokens alone, which cuts up a word that spans two.
        self.tokens: list[str] = []
        decode_chunk = auto.model.generate_chunk

        def keep_tokens(*given: Any, **options: Any) -> Any:
            self.tokens += (tokens := decode_chunk(*given, **options))
            return tokens

        auto.model.generate_chunk = keep_tokens
        self.configure({})

    def configure(self, settings: Mapping[str, Any]) -> None:
        check(self.name, settings, SETTINGS)
        self.options = {**settings, "chunk_size": [*settings.get("chunk_size", _DEFAULT_CHUNK)]}

    def decode(self, batch: Sequence[Samples]) -> list[Hypothesis]:
        size = self.options["chunk_size"][1] * _FRAME_SAMPLES
        with quiet():
            return [stream(self._texts, clip, size) for clip in batch]

    def _texts(self, chunks: Iterator[Samples]) -> Iterator[str]:
        cache: dict[str, Any] = {}
        self.tokens = []
        for chunk in chunks:
            yield self._hear(chunk, cache, is_final=False)
        if cache:
            yield self._hear(chunk[:0], cache, is_final=True)

    def _hear(self, chunk: Samples, cache: dict[str, Any], is_final: bool) -> str:
        self.auto.generate(chunk, cache=cache, is_final=is_final, fs=RATE, **self.options)
        return str(self.spell(self.tokens)[0])
