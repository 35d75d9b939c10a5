"""Write the audio that a recogniser hears under each condition, with a manifest."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from misheard.errors import InputError, plural, quote
from misheard.formats.audio.lists import MANIFEST, Clip
from misheard.formats.source import Path
from misheard.recognition.clips import AudioSet, as_audio
from misheard.recognition.conditions import Condition, as_condition
from misheard.recognition.waveforms import RATE, ClipError, ClipReader, Samples, as_pcm16, encode
from misheard.scoring.engine import Progress

_AUDIO = "audio"
_LONGEST_NAME_BYTES = 200


class Augmented(NamedTuple):
    """The manifest's path and rows, and why each clip that is not in it was left out."""

    manifest: str
    rows: list[dict[str, Any]]
    failed: dict[str, str]


def augment(
    audio: AudioSet | Path,
    conditions: Condition | str | Sequence[Condition | str],
    folder: Path,
    *,
    seed: int = 0,
    pcm16: bool = False,
    progress: Progress | None = None,
) -> Augmented:
    """Write each clip under each condition into a new or empty folder, as WAV files at 16 kHz.

    Args:
        seed: For conditions given as text.
        pcm16: Write 16-bit integers, turning down a clip that would not fit, in place of the
            32-bit floats that `transcribe` hears.
        progress: A function, called with each number of clips finished.
    """
    audio = as_audio(audio)
    listed = [conditions] if isinstance(conditions, Condition | str) else conditions
    chosen = [as_condition(each, seed) for each in listed]
    if not chosen or len({each.name for each in chosen}) < len(chosen):
        raise InputError("give at least one condition, and each only once")
    folder = os.fspath(folder)
    draft = os.path.join(folder, f".misheard-{os.urandom(6).hex()}")
    try:
        _require_free(folder, audio)
        os.makedirs(os.path.join(draft, _AUDIO))
        rows, failed = _Writer(audio, chosen, draft, pcm16).write_all(progress)
        if not rows:
            key, reason = next(iter(failed.items()))
            count = plural(len(failed), "clip")
            raise InputError(f"nothing was written: {count} failed, first {quote(key)}: {reason}")
        path = os.path.join(draft, MANIFEST)
        with open(path, "w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        for name in (_AUDIO, MANIFEST):
            os.rename(os.path.join(draft, name), os.path.join(folder, name))
    except OSError as error:
        raise InputError(
            f"cannot write {folder}: {error.strerror}; choose another folder"
        ) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Augmented(os.path.join(folder, MANIFEST), rows, failed)


def _require_free(folder: str, audio: AudioSet) -> None:
    with suppress(FileNotFoundError):
        if any(not name.startswith(".") for name in os.listdir(folder or ".")):
            raise InputError(f"{folder or '.'} is not empty; name a new folder, or empty this one")
    source = os.path.join(os.path.realpath(audio.source), "")
    is_listed = any(os.path.basename(path) in ("wav.scp", MANIFEST) for path in audio.lists)
    if os.path.realpath(folder).startswith(source) and not is_listed:
        raise InputError(f"audio in {folder} would become part of {audio.source}; write elsewhere")


class _Writer:
    def __init__(self, audio: AudioSet, conditions: list[Condition], to: str, pcm16: bool) -> None:
        self._audio, self._conditions, self._folder, self._pcm16 = audio, conditions, to, pcm16
        self._reader = ClipReader()
        self._names: set[str] = set()

    def write_all(self, progress: Progress | None) -> tuple[list[dict[str, Any]], dict[str, str]]:
        rows, failed = {}, {}
        clips = self._audio.clips
        for clip in sorted(clips, key=lambda clip: (clip.recording.location, str(clip.channel))):
            try:
                rows[clip.id] = self._write(clip)
            except ClipError as error:
                failed[clip.id] = str(error)
            if progress:
                progress(1)
        return [row for clip in clips for row in rows.get(clip.id, ())], failed

    def _write(self, clip: Clip) -> list[dict[str, Any]]:
        refs = self._audio.references
        if refs is not None and clip.id not in refs:
            raise ClipError(f"{refs.source} has no text for it")
        labels = {} if refs is None else {"text": refs[clip.id]}
        if clip.id in self._audio.speakers:
            labels["speaker"] = self._audio.speakers[clip.id]
        original, _ = self._reader.read(clip)
        changed = [condition.apply(original, clip.id) for condition in self._conditions]
        rows = []
        for number, (condition, samples) in enumerate(zip(self._conditions, changed, strict=True)):
            key = clip.id if len(changed) == 1 else f"{clip.id}-{condition.kind}-{number + 1}"
            row = {"id": key, **self._save(key, samples), **labels, "original_id": clip.id}
            rows.append({**row, "condition": condition.name, "seed": condition.seed})
        return rows

    def _save(self, key: str, samples: Samples) -> dict[str, Any]:
        path = f"{_AUDIO}/{self._file_name(key)}.wav"
        row: dict[str, Any] = {"audio_filepath": path, "duration": len(samples) / RATE}
        if self._pcm16:
            samples, row["gain"] = as_pcm16(samples)
        with open(os.path.join(self._folder, path), "xb") as file:
            file.write(encode(samples))
        return row

    def _file_name(self, key: str) -> str:
        """A safe, unique file name for an id, even on a file system that ignores case."""
        name = re.sub(r"[^\w.+@-]+", "_", key).lstrip("._-")
        spelled = name.encode(encoding := sys.getfilesystemencoding(), "ignore")
        name = spelled[-_LONGEST_NAME_BYTES:].decode(encoding, "ignore").lstrip(".-") or "clip"
        if name != key or name.casefold() in self._names:
            name += "-" + hashlib.sha256(ascii(key).encode()).hexdigest()[:12]
        self._names.add(name.casefold())
        return name
