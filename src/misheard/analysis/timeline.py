"""Timed references, laid out by recording and speaker."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from misheard.data.transcripts import Transcripts


class Timeline(NamedTuple):
    """One recording. Each speaker's lane has positions among the utterances, in order of time.

    `unscored` has the times of the segments that were ignored, or lie outside the UEM.
    """

    recording: str
    lanes: dict[str, list[int]]
    unscored: list[tuple[float, float]]


def in_time_order(
    ref: Transcripts, ids: Sequence[Hashable], by_channel: bool
) -> list[list[Hashable]]:
    """Each recording's utterances, or each channel's. Those without times stay as given."""
    recordings, times = ref.recordings, ref.times
    channels: dict[Hashable, str] = {x.id: x.channel for x in ref.segments} if by_channel else {}
    found: dict[Hashable, list[Hashable]] = {}
    for key in sorted(ids, key=lambda key: times.get(str(key), (0.0, 0.0))):
        found.setdefault((recordings.get(str(key)), channels.get(key)), []).append(key)
    return list(found.values())


def find_timelines(ref: Transcripts, ids: Sequence[Hashable]) -> list[Timeline]:
    """Each recording's timeline, if the references place their utterances in recordings."""
    if not ref.recordings:
        return []
    keys = list(map(str, ids))
    placed = [at for at, key in enumerate(keys) if key in ref.times and key in ref.recordings]
    names = dict.fromkeys(ref.recordings[keys[at]] for at in placed)
    # A manifest of clips may call each a recording.
    if not ref.lists_turns and len(names) == len(placed):
        return []
    found = {name: Timeline(name, {}, []) for name in names}
    for at in sorted(placed, key=lambda at: ref.times[keys[at]]):
        lanes = found[ref.recordings[keys[at]]].lanes
        lanes.setdefault(ref.speakers.get(keys[at], ""), []).append(at)
    scored = set(keys)
    for turn in ref.segments if ref.lists_turns else ():
        timed = turn.start is not None and turn.end is not None
        if timed and turn.id not in scored and turn.recording in found:
            found[turn.recording].unscored.append((turn.start or 0.0, turn.end or 0.0))
    return list(found.values())
