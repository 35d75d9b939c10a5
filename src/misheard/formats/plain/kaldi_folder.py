"""A Kaldi data folder: `text`, with the speakers of `utt2spk` and the times of `segments`."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from misheard.data.transcripts import Transcripts, as_number
from misheard.formats.plain import kaldi
from misheard.formats.plain.kaldi import from_columns, gather
from misheard.formats.source import Source
from misheard.formats.timed.parsing import span

_CHANNELS = {"a": 0, "b": 1, **{str(number): number for number in range(64)}}


class Place(NamedTuple):
    """A line of `segments`. Without an end, it lasts as long as the recording."""

    line: int
    id: str
    recording: str
    start: float
    end: float | None
    channel: int | None


def read_places(source: Source) -> Iterator[Place]:
    for number, key, rest in kaldi.rows(source):
        words = rest.split()
        times = [as_number(word) for word in words[1:3]]
        channel = _CHANNELS.get(words[3].lower()) if len(words) == 4 else None
        if (len(words) != 3 and channel is None) or None in times:
            raise source.error(number, "expected `id recording start end`, with times in seconds")
        is_to_the_end = times[1] == -1
        with source.at_line(number):
            start, end = span(words[1], words[1 if is_to_the_end else 2])
        yield Place(number, key, words[0], start, None if is_to_the_end else end, channel)


def with_details(texts: Transcripts, folder: Source) -> Transcripts:
    """The texts, with a column for each thing that the folder's other files tell of them."""
    by_id: dict[str, dict[str, Any]] = {}
    if file := _file(folder, "utt2spk"):
        by_id |= _speakers(file)
    if file := _file(folder, "segments"):
        by_id |= _places(file)
    fields = {name: [*map(values.get, texts)] for name, values in by_id.items()}
    return texts.replace(fields=fields)


def _file(folder: Source, name: str) -> Source | None:
    path = os.path.join(folder.name, name)
    if os.path.isfile(path) and (file := Source(path, folder.encoding)).head(1):
        return file
    return None


def _speakers(file: Source) -> dict[str, dict[str, Any]]:
    numbers, ids, names = kaldi.columns(file)
    for number, name in zip(numbers, names, strict=True):
        if len(name.split()) != 1:
            raise file.error(number, "expected `id speaker`, with no space in either")
    speakers = from_columns(file, "kaldi", numbers, ids, names)
    # Where the speakers are not known, Kaldi has each utterance be its own.
    return {} if ids == names else {"speaker": dict(speakers)}


def _places(file: Source) -> dict[str, dict[str, Any]]:
    places = list(read_places(file))
    gather(file, "kaldi", ((place.line, place.id, "") for place in places))  # refuses repeated ids
    channels = Counter(name for name, _ in {(each.recording, each.channel) for each in places})
    return {
        # The two sides of a call must not be taken for one.
        "recording_id": {
            each.id: f"{each.recording}-{each.channel}"
            if channels[each.recording] > 1
            else each.recording
            for each in places
        },
        "start": {each.id: each.start for each in places},
        "end": {each.id: each.end for each in places},
    }
