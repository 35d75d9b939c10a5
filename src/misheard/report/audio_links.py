"""Each utterance's audio, linked on this disk or embedded; never at a network address."""

from __future__ import annotations

import base64
import os
from collections.abc import Mapping
from functools import cache
from os import PathLike
from pathlib import PureWindowsPath
from typing import Any, TypeAlias
from urllib.parse import quote as quote_url

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples
from misheard.formats.audio.audio_files import audio_files, is_audio, locate
from misheard.formats.one_recording import recording_name
from misheard.formats.output import refuse_overwriting
from misheard.formats.reading import read
from misheard.formats.source import Path
from misheard.scoring.result import Result

Audio: TypeAlias = Mapping[Any, Path] | Path

_MOST_EMBEDDED_BYTES = 200_000_000
_MEDIA_TYPES = {"mp3": "mpeg", "m4a": "mp4", "opus": "ogg"}


def audio_data(
    score: Result, audio: Audio | None, embed: bool, output: str
) -> dict[str, Any] | None:
    """`sources`, each once; and for each utterance, its source's number and any span in seconds.

    An utterance whose file was not found has that file's name, or "" if none was named.
    """
    ids, ref = score.ids, score.ref
    paths = _paths(ref, audio)
    lists = [each.source for each in (paths, ref) if isinstance(each, Transcripts)]
    existing = cache(lambda name: _existing(paths.get(name), lists))
    recordings = ref.recordings
    files = [existing(key) or existing(recordings.get(str(key), key)) for key in ids]
    numbers = {file: number for number, file in enumerate(dict.fromkeys(filter(None, files)))}
    refuse_overwriting(output, numbers)
    if not numbers and (audio is not None or embed):
        raise InputError(
            f"found no audio file for any of the ids ({examples(ids)}); give --audio a folder "
            "of files named after them or their recordings, or a wav.scp of paths"
        )
    if not paths:
        return None
    if embed and sum(map(os.path.getsize, numbers)) > _MOST_EMBEDDED_BYTES:
        raise InputError("there is over 200 MB of audio, too much to embed; link to it instead")
    times = ref.times
    if ref.lists_turns and audio is not None:
        # A file named after a segment is cut from its recording already.
        times = {key: span for key, span in times.items() if not existing(key)}
    return {
        "sources": [_embedded(file) if embed else _link(file, output) for file in numbers],
        "clips": [
            [numbers[file], *times.get(str(key), ())] if file else _name(paths.get(key))
            for key, file in zip(ids, files, strict=True)
        ],
    }


def _paths(ref: Transcripts, audio: Audio | None) -> Mapping[Any, Path]:
    if audio is None:
        return ref.audio
    if not isinstance(audio, str | PathLike):
        return audio
    if not os.path.isdir(audio):
        return read(audio, format="kaldi")
    return {recording_name(file): file for file in audio_files(os.fspath(audio))}


def _existing(path: Path | None, lists: list[str]) -> str | None:
    """Only audio files: a manifest must not be able to put any other file into a shared report."""
    if path is None or not is_audio(os.fspath(path)):
        return None
    return next(filter(os.path.isfile, (locate(os.fspath(path), name) for name in lists)), None)


def _name(path: Path | None) -> str:
    """Without its folder or host, which a shared report should not give away."""
    return os.path.basename(path) if path and is_audio(os.fspath(path)) else ""


def _link(file: str, output: str) -> str:
    file = os.path.realpath(file)
    try:
        relative = os.path.relpath(file, os.path.dirname(os.path.realpath(output)))
    except ValueError:  # on Windows, no relative path leads to another drive
        return PureWindowsPath(file).as_uri()
    return quote_url(relative.replace(os.sep, "/"), errors="surrogateescape")


def _embedded(file: str) -> str:
    extension = file.rpartition(".")[2].lower()
    try:
        with open(file, "rb") as stream:
            encoded = base64.b64encode(stream.read()).decode()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}; allow it, or link to it") from None
    return f"data:audio/{_MEDIA_TYPES.get(extension, extension)};base64,{encoded}"
