"""Read a recogniser's JSON response as one recording, with its segments and words."""

import re
from typing import Any
from urllib.parse import unquote

from misheard.data.segments import Segment, grouped, in_time_order
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.one_recording import SENT_AS, as_recording, recording_name
from misheard.formats.source import within
from misheard.formats.timed.channels import without_copies
from misheard.formats.vendors.extraction import segments_of
from misheard.formats.vendors.jobs import missing_transcript
from misheard.formats.vendors.open_source import FUNASR
from misheard.formats.vendors.shape import Shape, find, find_all, find_text
from misheard.formats.vendors.shapes import SHAPES

_SURROGATE = re.compile("[\ud800-\udfff]")


def read_response(document: Any, source: str) -> Transcripts | None:
    """The transcript in a JSON document, or None if it is not a recogniser's response."""
    with within(source):
        if isinstance(document, list):
            return _listed(document, source)
        if not isinstance(document, dict):
            return None
        shape = next((each for each in SHAPES if each.fits(document)), None)
        if problem := missing_transcript(document, shape is not None):
            raise InputError(problem)
        if shape is FUNASR:
            return _funasr_results([document], source)
        return None if shape is None else _recording(document, shape, source)


def _listed(parts: list[Any], source: str) -> Transcripts | None:
    """A list of the responses to each phrase of a recording, or FunASR's to several recordings."""
    shape = next((each for each in SHAPES if each.is_listed and each.fits(parts)), None)
    if shape is None and not any(map(FUNASR.fits, parts)):
        return None
    for position, part in enumerate(parts, 1):
        if isinstance(part, dict) and (problem := missing_transcript(part, True)):
            raise InputError(f"part {position}: {problem}")
    return _recording(parts, shape, source) if shape else _funasr_results(parts, source)


def _funasr_results(results: list[Any], source: str) -> Transcripts:
    """FunASR's results, one for each recording. A key is random if the audio had no name."""
    found = []
    for result in results:
        if not (FUNASR.fits(result) or isinstance(find(result, "text"), str)):
            raise InputError(f'{quote(result)} has no "text"; give it one')
        recording, key = _recording(result, FUNASR, source), find_text(result, "key")
        if key and not (key.startswith("rand_key_") and len(results) == 1):
            segments = [each._replace(id=key, recording=key) for each in recording.segments]
            recording = recording.replace(ids=[key], segments=segments)
        found.append(recording)
    if len(found) == 1:
        return found[0]
    if len({each.ids[0] for each in found}) < len(found):
        raise InputError('its results do not all have different keys; give each its own "key"')
    return found[0].followed_by(*found[1:]).replace(keyed=True, is_recording=False)


def _recording(document: Any, shape: Shape, source: str) -> Transcripts:
    parts = find_all(document, shape.parts)
    segments = [
        segment._replace(channel=segment.channel or str(position))
        for position, part in enumerate(parts, shape.first_channel)
        for segment in segments_of(part, shape)
    ]
    whole = find_text(parts[0], shape.text) if len(parts) == 1 else ""
    if len({each.channel for each in segments}) > 1:
        whole, segments = "", without_copies(segments)
    if len({each.channel for each in segments}) > 1:
        segments = _interleaved(segments, shape.first_channel)
    else:
        segments = [each._replace(channel="") for each in segments]
    pieces = [whole] if whole.strip() else [each.text for each in segments]
    if any(map(_SURROGATE.search, pieces)):
        raise InputError("its text is not valid UTF-8; save it as UTF-8, or name its --encoding")
    recording = as_recording(source, "json", pieces, segments)
    audio = recording_name(unquote(find_text(document, shape.audio).partition("?")[0]))
    return recording.replace(fields={SENT_AS: [audio]}) if audio else recording


def _interleaved(segments: list[Segment], first_channel: int) -> list[Segment]:
    """Several channels as one conversation. They count from 1, and each has its own speakers."""
    by_speaker = grouped(segments, lambda each: each.speaker or "")
    shared = any(len({each.channel for each in own}) > 1 for own in by_speaker.values())

    def named(segment: Segment) -> Segment:
        digits = re.fullmatch(r"(?:ch_|channel_)?([0-9]{1,3})", segment.channel)
        channel = str(int(digits[1]) + 1 - first_channel) if digits else segment.channel

        def speaker(own: str | None) -> str:
            if own is None:
                return channel
            return f"{channel}-{own}" if shared else own

        words = tuple(word._replace(speaker=speaker(word.speaker)) for word in segment.words)
        return segment._replace(channel=channel, speaker=speaker(segment.speaker), words=words)

    are_timed = all(each.start is not None for each in segments)
    return list(map(named, in_time_order(segments) if are_timed else segments))
