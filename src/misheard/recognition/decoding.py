"""Read and decode one batch of clips. This is the part that runs on a cluster's workers."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple

from misheard.data.segments import Candidate
from misheard.errors import InputError, quote
from misheard.formats.audio.lists import Clip
from misheard.recognition.backends.fingerprints import named_files
from misheard.recognition.backends.models import Model
from misheard.recognition.backends.protocol import FatalError, Hypothesis, Recognizer, as_hypothesis
from misheard.recognition.conditions import Condition
from misheard.recognition.scheduling import Pending
from misheard.recognition.store import ClipResult, result_key
from misheard.recognition.waveforms import RATE, ClipError, ClipReader, Content, Samples

# No file of transcripts can hold these.
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


class Ready(NamedTuple):
    """A clip's samples under the condition, and the digest of its recording."""

    samples: Samples
    digest: str


class Done(NamedTuple):
    """A clip's result, and the digest of the recording that was decoded."""

    result: ClipResult
    digest: str


@dataclass
class _Loaded:
    recognizer: Recognizer
    # The settings that it has, after their key: the key covers files, but leaves some settings out.
    settings: tuple[str, Mapping[str, Any]] | None = None


# A process loads each model once, and its threads take turns with it.
_models: dict[str, _Loaded] = {}
_turn = threading.RLock()
# Two batches read at once would keep evicting each other's recording.
_reading = threading.Lock()
_reader = ClipReader()


def unload(handle: str) -> None:
    """Free a model. It takes no lock: Dask calls it on an event loop, which must never wait."""
    if (loaded := _models.pop(handle, None)) and hasattr(loaded.recognizer, "close"):
        loaded.recognizer.close()
    _reader.forget()


@dataclass(frozen=True)
class Job:
    """A model, settings and a condition. In a batch, a string is the reason that a clip failed.

    Attributes:
        handle: The name under which each process keeps the loaded model.
        fingerprint: The hash of the model's content, if that can be known.
        identity: What stands for the model in the store's keys.
        files: With a cluster, the hash of each file that a setting names.
    """

    model: Model
    handle: str
    fingerprint: str | None
    identity: str
    device: str | None
    settings: Mapping[str, Any]
    settings_key: str
    condition: Condition
    files: Mapping[str, str] | None = None

    def key(self, clip: Clip, digest: str) -> str:
        """The key of the clip's result in the store."""
        part, applied = [clip.start, clip.end, clip.channel], self.condition.key(clip.id)
        return result_key(digest, part, self.identity, self.settings_key, applied)

    def recognizer(self) -> Recognizer:
        with _turn:
            if (loaded := _models.get(self.handle)) is None:
                self._require_same_model()
                loaded = _models[self.handle] = _Loaded(self.model.load(self.device))
            if loaded.settings != (self.settings_key, self.settings):
                self._require_same_files()
                loaded.settings = None
                loaded.recognizer.configure(self.settings)
                loaded.settings = self.settings_key, self.settings
            return loaded.recognizer

    def _require_same_model(self) -> None:
        if self.files is not None and self.model.fingerprint() != self.fingerprint:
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
        return self.recognizer().batch_size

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
            return _decode_ready(self.recognizer(), batch)

    def in_threads(
        self, batches: Iterable[list[Pending]], count: int
    ) -> Iterator[tuple[list[Pending], list[Done | str]]]:
        """Read and decode `count` batches at once in this process, giving each as it finishes."""
        recognizer = self.recognizer()
        # Unlike those of concurrent.futures, these threads do not keep an interrupted run waiting.
        with ThreadPool(count) as pool:
            yield from pool.imap_unordered(
                lambda batch: (batch, _decode_ready(recognizer, self.load(batch))), batches
            )


def _decode_ready(recognizer: Recognizer, batch: Sequence[Ready | str]) -> list[Done | str]:
    ready = [clip for clip in batch if isinstance(clip, Ready)]
    results = iter(_decode(recognizer, ready) if ready else ())
    return [clip if isinstance(clip, str) else next(results) for clip in batch]


def _decode(recognizer: Recognizer, batch: list[Ready]) -> list[Done | str]:
    # A back end may change its input, which a second try would then hear.
    inputs = [clip.samples.copy() if len(batch) > 1 else clip.samples for clip in batch]
    began = time.perf_counter()
    try:
        outputs = recognizer.decode(inputs)
        pace = (time.perf_counter() - began) / max(1, sum(len(clip.samples) for clip in batch))
        if len(outputs) != len(batch):
            raise ValueError(f"expected a text for each clip, not {quote(outputs)}")
        return [
            Done(_result(as_hypothesis(output), len(samples), pace), digest)
            for (samples, digest), output in zip(batch, outputs, strict=True)
        ]
    except FatalError:
        raise
    except (Exception, SystemExit) as error:
        problem = f"decoding failed: {type(error).__name__}: {error}".rstrip(": ")
    # Outside the handler, so that the memory of a batch that ran out of it is free again.
    if len(batch) == 1:
        return [problem]
    return [result for clip in batch for result in _decode(recognizer, [clip])]


def _result(hypothesis: Hypothesis, samples: int, pace: float) -> ClipResult:
    """A hypothesis as it is stored. `pace` is the decoding time for each sample."""
    text, segments, nbest, latency = hypothesis
    candidates = tuple(Candidate(_one_line(each), float(score)) for each, score in nbest)
    seconds = samples * pace if latency is None else latency
    return ClipResult(_one_line(text), samples / RATE, seconds, (*segments,), candidates, latency)


def _one_line(text: str) -> str:
    return " ".join(_UNWRITABLE.sub("\ufffd", text).split())
