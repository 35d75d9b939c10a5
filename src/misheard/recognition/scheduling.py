"""Prepare clips for decoding: hash their recordings, and put them in batches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from misheard.formats.audio.lists import Clip, Recording
from misheard.recognition.waveforms import ClipError, Content, identify
from misheard.scoring.executors import KILLED, Executor, Lost, unchanged

_GROUP = 32
_MOST_KEPT_BYTES = 256 << 20
# A batch of long recordings is cut short, to bound both memory and what a killed run loses.
_BATCH_SECONDS = 1800
# About FLAC's rate: until a file is decoded, its size stands in for its length.
_BYTES_A_SECOND = 16_000


class Pending(NamedTuple):
    """A clip to decode, and what its recording held when it was looked up in the store."""

    clip: Clip
    content: Content


def identify_clips(
    clips: Sequence[Clip], executor: Executor, keep_outputs: bool
) -> Iterator[list[tuple[Clip, Content | str]]]:
    """Each clip with its recording's content, or why that has none.

    With `keep_outputs`, a command need not run again to be decoded. The clips then come in
    rounds, each of which fits in memory.
    """
    parts: dict[Recording, list[Clip]] = {}
    for clip in clips:
        parts.setdefault(clip.recording, []).append(clip)
    recordings = list(parts)
    size = 1 if keep_outputs and any(each.run_in for each in recordings) else _GROUP
    groups = (recordings[at : at + size] for at in range(0, len(recordings), size))
    found: list[tuple[Clip, Content | str]] = []
    kept = 0
    for group, contents in executor.run(unchanged, partial(_identify, keep_outputs), groups):
        listed = [KILLED] * len(group) if isinstance(contents, Lost) else contents
        for recording, content in zip(group, listed, strict=True):
            found += [(clip, content) for clip in parts[recording]]
            kept += len(content.output) if isinstance(content, Content) else 0
        if kept > _MOST_KEPT_BYTES:
            yield found
            found, kept = [], 0
    yield found


def _identify(keep_outputs: bool, recordings: Sequence[Recording]) -> list[Content | str]:
    found: list[Content | str] = []
    for recording in recordings:
        try:
            found.append(identify(recording, keep_outputs))
        except ClipError as error:
            found.append(str(error))
    return found


def in_batches(pending: list[Pending], size: int) -> Iterator[list[Pending]]:
    """Batches of clips of like length, to save padding. A recording's segments stay together."""

    def seconds(each: Pending) -> float:
        clip, whole = each.clip, each.content.size / _BYTES_A_SECOND
        return (whole if clip.end is None else clip.end) - clip.start

    def order(each: Pending) -> tuple[object, ...]:
        clip = each.clip
        return -each.content.size, clip.recording.location, str(clip.channel), -seconds(each)

    batch: list[Pending] = []
    total = 0.0
    for each in sorted(pending, key=order):
        total += seconds(each)
        if batch and (len(batch) == size or total > _BATCH_SECONDS):
            yield batch
            batch, total = [], seconds(each)
        batch.append(each)
    yield batch
