"""Files that hold one recording: however it is cut up, it is scored as one text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from misheard.formats.transcripts import Transcripts

AUDIO_EXTENSIONS = ("wav", "flac", "mp3", "ogg", "opus", "m4a", "aac", "sph", "webm", "mp4", "mkv")


def whole(path: str, format: str, pieces: Iterable[str]) -> Transcripts:
    text = "\n".join(filter(None, map(str.strip, pieces)))
    recording = Transcripts([recording_name(path)], [text], source=path, format=format)
    # Two such files pair with each other whatever they are called.
    recording.keyed, recording.is_recording = False, True
    return recording


def recording_name(path: str) -> str:
    """The file's name without its extension, or the audio's: calls/a.mp3.words.json is a."""
    name = re.split(r"[/\\]", path)[-1].removesuffix(".gz")
    audio = re.search(rf"\.(?:{'|'.join(AUDIO_EXTENSIONS)})(?:\.|$)", name, re.IGNORECASE)
    return name[: audio.start()] if audio else re.sub(r"\.[A-Za-z]\w{1,4}$", "", name)
