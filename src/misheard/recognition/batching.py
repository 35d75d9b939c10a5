"""Which clips are decoded together."""

from __future__ import annotations

from collections.abc import Iterator

from misheard.recognition.decoding import Pending

# A batch of long recordings is cut short, to bound both memory and what a killed run loses.
_BATCH_SECONDS = 1800
# About FLAC's rate: until a file is decoded, its size stands in for its length.
_BYTES_A_SECOND = 16_000


def in_batches(pending: list[Pending], size: int) -> Iterator[list[Pending]]:
    """Like lengths together, which wastes least on padding, and a recording's segments in a row."""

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
