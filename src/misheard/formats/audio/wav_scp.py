"""Kaldi's `wav.scp`, of paths or shell commands, and the `segments` that cut it up."""

from __future__ import annotations

import math
from collections.abc import Iterator

from misheard.errors import quote
from misheard.formats import columns, kaldi
from misheard.formats.keyed import gather
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts, as_number

_CHANNELS = {"a": 0, "b": 1, **{str(number): number for number in range(64)}}


def is_command(entry: str) -> bool:
    return entry.endswith("|")


def read_wav_scp(source: Source, allow_commands: bool) -> Transcripts:
    """Each recording's path or command."""
    return gather(source, "kaldi", _entries(source, allow_commands))


def _entries(source: Source, allow_commands: bool) -> Iterator[tuple[int, str, str]]:
    for index, (number, key, entry) in enumerate(kaldi.rows(source)):
        if not index and columns.plain(entry) in columns.AUDIO:
            continue
        if not entry:
            raise source.error(number, f"{quote(key)} has no audio; write `id path` on each line")
        if is_command(entry) and not allow_commands:
            raise source.error(
                number,
                f"{quote(entry)} is a shell command; if you trust the file, add --allow-commands",
            )
        quoted = len(entry) > 2 and entry[0] == entry[-1] and entry[0] in "'\""
        yield number, key, entry[1:-1] if quoted and not is_command(entry[1:-1]) else entry


def read_segments(source: Source, recordings: Transcripts) -> Transcripts:
    """Each segment's path or command, with the fields "start", "end" and "channel"."""
    rows = []
    fields: dict[str, list[float | None]] = {"start": [], "end": [], "channel": []}
    for number, key, rest in kaldi.rows(source):
        words = rest.split()
        times = [as_number(word) for word in words[1:3]]
        channel = words[3].lower() if len(words) == 4 else "0"
        if len(words) not in (3, 4) or None in times or channel not in _CHANNELS:
            raise source.error(number, "expected `id recording start end`, with times in seconds")
        start, end = float(words[1]), float(words[2])
        if not (0 <= start < math.inf and math.isfinite(end)):
            raise source.error(number, "these times are impossible; give seconds from the start")
        if words[0] not in recordings:
            raise source.error(
                number, f"{recordings.source} has no recording {quote(words[0])}; add it there"
            )
        rows.append((number, key, recordings[words[0]]))
        fields["start"].append(start)
        fields["end"].append(None if end == -1 else end)
        fields["channel"].append(_CHANNELS[channel] if len(words) == 4 else None)
    return gather(source, "kaldi", rows).replace(fields=fields)
