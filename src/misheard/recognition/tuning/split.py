"""Cut a test set in two, so that no voice is in both parts."""

from __future__ import annotations

from hashlib import sha256
from typing import NamedTuple

from misheard.errors import InputError
from misheard.recognition.clips import AudioSet


class SplitPart(NamedTuple):
    """One part of a test set. `groups` are its speakers, recordings or utterances."""

    ids: list[str]
    groups: list[str]


class Split(NamedTuple):
    """The two parts. `by` is "speaker" or, without two of those, "recording" or "utterance"."""

    by: str
    tuning: SplitPart
    held_out: SplitPart


def split_in_two(audio: AudioSet, seed: int) -> Split:
    """The split, which follows from the names and the seed: not their order, nor any text."""
    ids = audio.ids
    by, labels = _groups(audio)
    groups = sorted(
        set(labels.values()), key=lambda group: sha256(f"{seed} {group!a}".encode()).digest()
    )
    if len(groups) < 2:
        raise InputError(
            "tuning needs at least two utterances with references, one to choose on and one to "
            "confirm on; give a larger test set"
        )

    def part(chosen: set[str]) -> SplitPart:
        return SplitPart([key for key in ids if labels[key] in chosen], sorted(chosen))

    # The odd one goes to the held-out part, whose test needs it more.
    middle = len(groups) // 2
    return Split(by, part(set(groups[:middle])), part(set(groups[middle:])))


def _groups(audio: AudioSet) -> tuple[str, dict[str, str]]:
    speakers = {key: audio.speakers[key] for key in audio.ids if key in audio.speakers}
    if len(speakers) == len(audio) and len(set(speakers.values())) > 1:
        return "speaker", speakers
    # A recording goes by its first id, which stays the same when the files are moved.
    last_first = sorted(audio.clips, key=lambda clip: clip.id, reverse=True)
    names = {clip.recording: clip.id for clip in last_first}
    if 1 < len(names) < len(audio):
        return "recording", {clip.id: names[clip.recording] for clip in audio.clips}
    return "utterance", {key: key for key in audio.ids}
