"""Run a recogniser on a set of clips, decoding only what the store does not have."""

from __future__ import annotations

import os
import sys
import uuid
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Self, Unpack

from misheard.errors import InputError, quote
from misheard.formats.audio.lists import Clip
from misheard.formats.source import Path
from misheard.recognition.backends.decoding_settings import CORRECTING, RESCORING
from misheard.recognition.backends.fingerprints import named_files
from misheard.recognition.backends.models import Model, parse_model
from misheard.recognition.clips import AudioSet, as_audio
from misheard.recognition.conditions import Condition, as_condition
from misheard.recognition.decoding import Done, Job, unload
from misheard.recognition.outcomes import Stages, Transcription, gathered, stage
from misheard.recognition.rescoring.rescorer import Rescorer
from misheard.recognition.run_options import ModelRunOptions, checked_run
from misheard.recognition.scheduling import Pending, identify_clips, in_batches
from misheard.recognition.store import ClipResult, Store, result_key
from misheard.scoring.engine import Progress
from misheard.scoring.executors import KILLED, Executor, Lost, open_executor, unchanged
from misheard.scoring.options import spelled_out


class Transcriber:
    """One model, store and executor for many calls. The model loads when a clip first needs it."""

    @spelled_out(ModelRunOptions)
    def __init__(
        self, model: str | Callable[..., Any] | Model, **options: Unpack[ModelRunOptions]
    ) -> None:
        """Open the store and the executor, for a `with` block. `model` is as in `transcribe`."""
        run = checked_run(options)
        self.model = parse_model(model, version=run["model_version"])
        concurrency, scheduler = run["concurrency"], run["scheduler"]
        usual = self.model.backend.concurrency
        if concurrency and not usual:
            raise InputError(f"--concurrency is for servers and commands, not {self.model.name}")
        self._threads = 1 if scheduler else concurrency or usual or 1
        self._destinations: set[str] = set()
        self._resume, self._device = run["resume"], run["device"]
        self._batch_size = run["batch_size"]
        self._on_cluster = scheduler is not None
        self._handle = uuid.uuid4().hex
        self._fingerprint: str | None = None
        # The finished runs of a model that cannot be identified. They are kept until all is done.
        self._finished: set[str] = set()
        with ExitStack() as opened:
            self._store = Store(run["cache"])
            opened.callback(self._store.close)
            self.rescorer = Rescorer(self._store, self._device)
            self._executor: Executor = open_executor(scheduler)
            opened.callback(self._executor.close)
            opened.callback(self._unload)
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        if error:
            self._finished.clear()
        self.close()

    def close(self) -> None:
        with self._opened:
            while self._finished:
                self._store.discard(self._finished.pop())

    def _unload(self) -> None:
        self._executor.everywhere(partial(unload, self._handle))

    def transcribe(
        self,
        audio: AudioSet | Path,
        *,
        settings: Mapping[str, Any] | None = None,
        condition: Condition | str | None = None,
        progress: Progress | None = None,
    ) -> Transcription:
        """Decode the audio. The arguments and the result are as in `misheard.transcribe`."""
        decoding, ranking = self.split(settings)
        audio, job = as_audio(audio), self._job(decoding, condition)
        return self.rescorer.rank(self._hear(audio, job, progress or (lambda count: None)), ranking)

    def in_stages(
        self,
        audio: AudioSet,
        settings: Mapping[str, Any],
        condition: Condition,
        name: str,
        stages: Stages | None,
    ) -> Transcription:
        """As `transcribe`, but with the progress of decoding, and then that of rescoring."""
        decoding, ranking = self.split(settings)
        job = self._job(decoding, condition)
        with stage(stages, len(audio), name) as advance:
            heard = self._hear(audio, job, advance)
        return self.rescorer.rank(heard, ranking, name, stages)

    @cached_property
    def own_settings(self) -> Collection[str]:
        """The back end's `own_settings`, found once since that may import the user's module."""
        return self.model.backend.own_settings(self.model.source)

    def rescores(self, names: Collection[str]) -> bool:
        """Whether settings with these names ask for rescoring that the model does not do itself."""
        asked = RESCORING.keys() & names
        return "nbest" in names and any(name not in self.own_settings for name in asked)

    def split(self, settings: Mapping[str, Any] | None) -> tuple[dict[str, Any], dict[str, Any]]:
        """The settings for decoding, and those for rescoring and correcting, which are checked."""
        if not isinstance(settings, Mapping | None):
            raise InputError(f"settings must map names to values, not {quote(settings)}")
        decoding, ranking = self.model.located(settings or {}), {}
        if self.rescores(decoding):
            ranking = {name: decoding.pop(name) for name in RESCORING if name in decoding}
        if "correct" in decoding:
            ranking |= {name: decoding.pop(name) for name in CORRECTING if name in decoding}
        self.rescorer.check(ranking)
        return decoding, ranking

    def _hear(self, audio: AudioSet, job: Job, advance: Progress) -> Transcription:
        if job.fingerprint or self.model.version:
            return self._run(job, audio.clips, advance)
        # The model may be another one next time, so its results serve only to resume this run.
        source, applied = os.path.abspath(audio.source), job.condition.key("")
        run = result_key(job.identity, job.settings_key, applied, source, audio.ids)
        resume = self._resume and run not in self._finished
        if not resume:
            self._finished.discard(run)
            self._store.discard(run)
        result = self._run(replace(job, identity=run), audio.clips, advance, run, resume)
        if not result.failed:
            self._finished.add(run)
        return result

    def _run(
        self,
        job: Job,
        clips: list[Clip],
        advance: Progress,
        run: str | None = None,
        reuse: bool = True,
    ) -> Transcription:
        outcomes: dict[str, ClipResult | str] = {}
        reused = 0
        # On a cluster, sending a command's output to and fro would cost more than running it again.
        for identified in identify_clips(clips, self._executor, keep_outputs=not self._on_cluster):
            before = len(outcomes)
            # Clips with one key are the same work, whatever they are called.
            alike: dict[str, list[Pending]] = {}
            for clip, content in identified:
                if isinstance(content, str):
                    outcomes[clip.id] = content
                else:
                    key = job.key(clip, content.digest)
                    alike.setdefault(key, []).append(Pending(clip, content))
            for key, heard in self._store.find(alike if reuse else ()).items():
                reused += len(alike[key])
                outcomes.update((clip.id, heard) for clip, _ in alike.pop(key))
            advance(len(outcomes) - before)
            for key, outcome in self._decode_and_store(job, list(alike.values()), run):
                outcomes[key] = outcome
                advance(1)
        return gathered([(clip.id, outcomes[clip.id]) for clip in clips], reused)

    def check(self, settings: Mapping[str, Any] | None = None) -> int:
        """Load the model now, and refuse bad settings. Returns the batch size it prefers."""
        return self._preferred_size(self._job(self.split(settings)[0], None))

    def has_run(self, audio: AudioSet, settings: Mapping[str, Any], condition: Condition) -> bool:
        """Whether the first clip that can be read has a stored result."""
        job = self._job(self.split(settings)[0], condition)
        for clip in audio.clips:
            [[(_, content)]] = identify_clips([clip], self._executor, keep_outputs=False)
            if not isinstance(content, str):
                return bool(self._store.find([job.key(clip, content.digest)]))
        return False

    def _job(self, chosen: Mapping[str, Any], condition: Condition | str | None) -> Job:
        applied, key = as_condition(condition), self.model.settings_key(chosen)
        # The model may have been replaced since the last call.
        if (fingerprint := self.model.fingerprint()) != self._fingerprint:
            self._unload()
            self._fingerprint = fingerprint
        identity = fingerprint or self.model.label()
        if fingerprint and self.model.version:
            identity = result_key(fingerprint, self.model.version)
        files = named_files(chosen) if self._on_cluster else None
        return Job(
            self.model,
            self._handle,
            fingerprint,
            identity,
            self._device,
            chosen,
            key,
            applied,
            files,
        )

    def _preferred_size(self, job: Job) -> int:
        [(_, size)] = self._executor.run(unchanged, Job.batch_size, [job])
        if isinstance(size, Lost):
            raise InputError(f"loading {self.model.name} killed the workers; give them more memory")
        return size

    def _tell_destination(self, job: Job) -> None:
        find = self.model.backend.destination
        if find and (address := find(job.settings)) not in self._destinations:
            self._destinations.add(address)
            print(f"misheard: sending audio to {address}", file=sys.stderr, flush=True)

    def _decode_and_store(
        self, job: Job, groups: list[list[Pending]], run: str | None
    ) -> Iterator[tuple[str, ClipResult | str]]:
        """Decode the first of each group of like clips, and give every id its outcome."""
        copies = {group[0].clip.id: group for group in groups}
        added: list[str] = []
        try:
            for outcomes in self._decode(job, [group[0] for group in groups]):
                # A file may have changed since it was hashed: the key is that of the bytes decoded.
                done = {job.key(c, o.digest): o.result for c, o in outcomes if isinstance(o, Done)}
                self._store.add(done, run)
                added += done
                for clip, outcome in outcomes:
                    result = outcome if isinstance(outcome, str) else outcome.result
                    yield from ((copy.id, result) for copy, _ in copies[clip.id])
        except BaseException:
            if self._threads > 1:  # stop the other threads' requests or commands
                self._unload()
            raise
        finally:
            has_changed = bool(added) and self.model.fingerprint() != job.fingerprint
            if has_changed:
                self._store.remove(added)
        if has_changed:
            raise InputError(
                f"{self.model.name} changed while it ran, so its results are not kept; "
                "run a copy that nothing writes to"
            )

    def _decode(self, job: Job, pending: list[Pending]) -> Iterator[list[tuple[Clip, Done | str]]]:
        if not pending:
            return
        preferred = self._preferred_size(job)
        self._tell_destination(job)
        suspects: list[Pending] = []
        batches = in_batches(pending, self._batch_size or preferred)
        decoded: Iterator[tuple[Sequence[Pending], list[Done | str] | Lost]]
        if self._threads > 1:
            decoded = job.in_threads(batches, self._threads)
        else:
            decoded = self._executor.run(job.load, job.decode, batches)
        for batch, results in decoded:
            if isinstance(results, Lost):
                suspects += batch
            else:
                yield [(each.clip, result) for each, result in zip(batch, results, strict=True)]
        # Dask blames a death on all that the worker held, so each suspect gets a try by itself.
        for each in suspects:
            [(_, results)] = self._executor.run(job.load, job.decode, [[each]])
            yield [(each.clip, KILLED if isinstance(results, Lost) else results[0])]


@spelled_out(ModelRunOptions)
def transcribe(
    audio: AudioSet | Path,
    model: str | Callable[..., Any] | Model,
    *,
    settings: Mapping[str, Any] | None = None,
    condition: Condition | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[ModelRunOptions],
) -> Transcription:
    """Run a recogniser on audio. The result can be the `hyp` of `score`.

    Args:
        audio: From `read_audio`, or a path for it to read.
        model: "BACKEND:NAME", or a function from one clip's samples, mono at 16 kHz, to text.
        settings: For decoding, under the back end's own names. With `nbest`, also those of
            `rescore`.
        condition: Such as "noise:snr=10", or from `parse_condition`.
        progress: A function, called with each number of clips finished.

    Raises:
        InputError: The list, model or settings are bad, or every clip failed.
    """
    with Transcriber(model, **options) as runner:
        return runner.transcribe(audio, settings=settings, condition=condition, progress=progress)
