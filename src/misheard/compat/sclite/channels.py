"""Group the lines of stm and ctm files by recording and channel."""

from __future__ import annotations

from itertools import groupby, pairwise
from operator import attrgetter
from typing import TypeAlias

from misheard.compat.keyed_files import Note, note_byte_order_mark, some
from misheard.compat.sclite.letters import Letters
from misheard.data.segments import Segment, in_time_order
from misheard.errors import InputError
from misheard.formats.source import Source

Key: TypeAlias = tuple[str, str]
Channels: TypeAlias = dict[Key, list[Segment]]


def by_channel(
    segments: list[Segment], source: Source, letters: Letters, note: Note, slack: float = 0
) -> Channels:
    """Group lines by channel, sorting a channel if a line is over `slack` seconds early."""
    note_byte_order_mark(source, note)
    channels: Channels = {}
    was_in_order = True
    for (recording, channel), run in groupby(segments, attrgetter("recording", "channel")):
        key = letters.lower(recording), letters.lower(channel)
        was_in_order &= key not in channels or key == next(reversed(channels))
        channels.setdefault(key, []).extend(run)
    for key, lines in channels.items():
        starts = [line.start or 0.0 for line in lines]
        if any(later + slack < earlier for earlier, later in pairwise(starts)):
            channels[key], was_in_order = in_time_order(lines), False
    if not was_in_order:
        note(f"{source.name} is not in order, which sclite assumes; it was sorted")
    return channels


def check_channels(refs: Channels, hyps: Channels, source: Source, note: Note) -> None:
    if extra := [" ".join(key) for key in hyps if key not in refs]:
        raise InputError(
            f"no reference for {some('channel', extra)} in {source.name}; "
            "remove their words, or check that the files are the same test set"
        )
    if absent := [" ".join(key) for key in refs if key not in hyps]:
        note(f"no words in {source.name} for {some('channel', absent)}: all deletions")


def place(key: Key) -> str:
    """The lines of the `pra` report that name a recording and channel."""
    return f"File: {key[0]}\nChannel: {key[1]}\n"
