"""One batch, from files to texts. This is the part that runs on a cluster's workers."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from misheard.errors import InputError, quote
from misheard.formats.audio.lists import Clip
from misheard.recognition.audio import RATE, ClipError, ClipReader, Content, Samples
from misheard.recognition.backends.fingerprints import named_files
from misheard.recognition.backends.protocol import Backend
from misheard.recognition.backends.registry import Model
from misheard.recognition.conditions import Condition
from misheard.recognition.store import Heard, result_key

# No file of transcripts can hold these.
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


class Pending(NamedTuple):
    """A clip, and what its recording held when it was looked up in the store."""

    clip: Clip
    content: Content


class Ready(NamedTuple):
    samples: Samples
    digest: str


class Done(NamedTuple):
    heard: Heard
    digest: str


@dataclass
class _Loaded:
    backend: Backend
    settings_key: str | None = None


# A process loads each model once, and its threads take turns with it.
_models: dict[tuple[str, str | None], _Loaded] = {}
_turn = threading.RLock()
# Two batches read at once would keep evicting each other's recording.
_reading = threading.Lock()
_reader = ClipReader()


def unload(fingerprint: str, device: str | None) -> None:
    """Takes no lock: Dask calls it on a worker's event loop, which must never wait."""
    _models.pop((fingerprint, device), None)
    _reader.forget()


@dataclass(frozen=True)
class Job:
    """In the lists that its methods take and give, a string is the reason a clip failed."""

    model: Model
    fingerprint: str
    device: str | None
    settings: Mapping[str, Any]
    settings_key: str
    condition: Condition
    # With a cluster, the content of each file that a setting names.
    files: Mapping[str, str] | None = None

    def key(self, clip: Clip, digest: str) -> str:
        """Where the store keeps the clip's result."""
        part, applied = [clip.start, clip.end, clip.channel], self.condition.key(clip.id)
        return result_key(digest, part, self.fingerprint, self.settings_key, applied)

    def backend(self) -> Backend:
        with _turn:
            key = self.fingerprint, self.device
            if (loaded := _models.get(key)) is None:
                self._require_same_model()
                loaded = _models[key] = _Loaded(self.model.load(self.device))
            if loaded.settings_key != self.settings_key:
                self._require_same_files()
                loaded.settings_key = None
                loaded.backend.configure(self.settings)
                loaded.settings_key = self.settings_key
            return loaded.backend

    def _require_same_model(self) -> None:
        """A function travels with the job, but a name means whatever the worker has under it."""
        is_named = self.files is not None and not callable(self.model.source)
        if is_named and self.model.fingerprint() != self.fingerprint:
            raise InputError(
                f"a worker has another {self.model.name} than this machine; give them the same "
                "files, hub cache (HF_HOME) and releases of its libraries, and use absolute paths"
            )

    def _require_same_files(self) -> None:
        here = named_files(self.settings) if self.files else {}
        for path, content in (self.files or {}).items():
            if here.get(path) != content:
                raise InputError(f"a worker has another {path}, or none; give a shared file's path")

    def batch_size(self) -> int:
        return self.backend().batch_size

    def load(self, batch: Sequence[Pending]) -> list[Ready | str]:
        with _reading:
            return [self._load(clip, content) for clip, content in batch]

    def _load(self, clip: Clip, content: Content) -> Ready | str:
        recording = clip.recording._replace(output=content.output)
        try:
            samples, digest = _reader.read(clip._replace(recording=recording), content.digest)
        except ClipError as error:
            return str(error)
        return Ready(self.condition.apply(samples, clip.id), digest)

    def decode(self, batch: Sequence[Ready | str]) -> list[Done | str]:
        with _turn:
            ready = [clip for clip in batch if isinstance(clip, Ready)]
            results = iter(_decode(self.backend(), ready) if ready else ())
        return [clip if isinstance(clip, str) else next(results) for clip in batch]


def _decode(backend: Backend, batch: list[Ready]) -> list[Done | str]:
    # A back end may change its input, which a second try would then hear.
    inputs = [clip.samples.copy() if len(batch) > 1 else clip.samples for clip in batch]
    began = time.perf_counter()
    try:
        texts = backend.decode(inputs)
        if len(texts) != len(batch) or not all(isinstance(text, str) for text in texts):
            raise ValueError(f"expected a text for each clip, not {quote(texts)}")
    except (Exception, SystemExit) as error:
        problem = f"decoding failed: {type(error).__name__}: {error}".rstrip(": ")
    else:
        pace = (time.perf_counter() - began) / max(1, sum(len(clip.samples) for clip in batch))
        return [
            Done(Heard(_one_line(text), len(samples) / RATE, len(samples) * pace), digest)
            for (samples, digest), text in zip(batch, texts, strict=True)
        ]
    # Outside the handler, so that the memory of a batch that ran out of it is free again.
    if len(batch) == 1:
        return [problem]
    return [result for clip in batch for result in _decode(backend, [clip])]


def _one_line(text: str) -> str:
    return " ".join(_UNWRITABLE.sub("\ufffd", text).split())
