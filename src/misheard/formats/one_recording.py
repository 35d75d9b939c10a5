"""Files that hold one recording: however it is cut up, it is scored as one text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts

AUDIO_EXTENSIONS = ("wav", "flac", "mp3", "ogg", "opus", "m4a", "aac", "sph", "webm", "mp4", "mkv")
# The column with the name of the audio that a service was given.
SENT_AS = "sent_as"


def as_recording(
    path: str, format: str, pieces: Iterable[str], segments: Iterable[Segment] = ()
) -> Transcripts:
    """One text, made of the pieces. `segments` are the same speech, with its times and speakers."""
    text = "\n".join(filter(None, map(str.strip, pieces)))
    name = recording_name(path)
    named = [each._replace(id=name, recording=name) for each in segments]
    whole = Transcripts.of_recordings({name: text}, named, path, format)
    # Two such files pair with each other whatever they are called.
    return whole.replace(keyed=False, is_recording=True)


def possible_ids(recording: Transcripts) -> list[str]:
    """The ids that a recording may have: call.amazon.nlp may be "call.amazon" or "call"."""
    parts = recording.ids[0].split(".")
    return [".".join(parts[:size]) for size in range(len(parts), 0, -1)]


def beginnings(key: str) -> list[str]:
    """The recordings that a segment's id may name, longest first: call7-001 may be of call7."""
    ends = [match.start() for match in re.finditer(r"[\W_]", key)]
    return [key[:end] for end in reversed([*ends, len(key)])]


def recording_name(path: str) -> str:
    """The file's name without its extension, or the audio's: calls/a.mp3.words.json is a."""
    name = re.split(r"[/\\]", path)[-1].removesuffix(".gz")
    audio = re.search(rf"\.(?:{'|'.join(AUDIO_EXTENSIONS)})(?:\.|$)", name, re.IGNORECASE)
    return (
        name[: audio.start()]
        if audio
        else re.sub(r"\.(?:[A-Za-z]\w{1,4}|(?i:textgrid))$", "", name)
    )
