"""SRT and WebVTT: a recording as cues, each with its times."""

from __future__ import annotations

import re
from collections.abc import Iterator

from misheard.data.transcripts import Transcripts
from misheard.formats import one_recording
from misheard.formats.format_table import Request
from misheard.formats.source import Source
from misheard.formats.timed.captions import Cue, speech_in
from misheard.formats.timed.parsing import CLOCK, as_seconds

_TIME = f"({CLOCK})"
# In brackets, and with the text on the same line, it is what Whisper prints to a terminal.
_TIMING = re.compile(rf"\s*\[?{_TIME}\s*-->\s*{_TIME}(?:\](?P<text>.*)|\s.*)?")
_ROUGH_TIME = r"[\d:.,]*\d:\d\d[.,:]\d+"
_MEANT_AS_TIMING = re.compile(
    rf"\s*{_ROUGH_TIME}(?:\s*[-–—>→]|\s+{_ROUGH_TIME})|.*\d\s*-->|.*-->\s*\d"
)
# Teams pads no part of a time with zeros, so its 0:0:7.23 is 7 seconds and 23 milliseconds.
_UNPADDED = re.compile(r"\d:\d\d?:\d\.")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_EXAMPLE = "00:00:01,000 --> 00:00:02,500"


def read(source: Source, request: Request) -> list[Transcripts]:
    is_vtt = source.first_line()[1].startswith("WEBVTT") or source.extension == ".vtt"
    cues = sorted(_cues(source, is_vtt), key=lambda cue: cue.start)
    said, labels = speech_in(cues, request.spoken)
    texts = [each.text for each in said]
    whole = one_recording.as_recording(source.name, "vtt" if is_vtt else "srt", texts, said)
    return [whole.replace(labels=tuple(labels))]


def _cues(source: Source, is_vtt: bool) -> Iterator[Cue]:
    lines = source.lines()
    filled = [index for index, line in enumerate(lines) if line.strip()]
    cue, in_note = None, False
    is_unpadded = any("-->" in line and _UNPADDED.search(line) for line in lines)
    for index, following in zip(filled, [*filled[1:], None], strict=True):
        line, next_line = lines[index], "" if following is None else lines[following]
        # In WebVTT, a line of spaces does not end a cue.
        opens_block = index == 0 or not (lines[index - 1] if is_vtt else lines[index - 1].strip())
        if opens_block:
            in_note = is_vtt and bool(_NOT_A_CUE.match(line))
        if timing := _TIMING.fullmatch(line):
            start, end = (_seconds(time, is_unpadded) for time in timing.groups()[:2])
            if end < start:
                raise source.error(index + 1, "the cue ends before it starts; correct its times")
            cue, in_note = Cue(start, end, [timing["text"] or ""]), False
            yield cue
        elif in_note:
            continue
        elif _MEANT_AS_TIMING.match(line):
            raise source.error(index + 1, f"broken times; write them as {_EXAMPLE}")
        elif _names_cue(line, next_line, is_vtt, opens_block, following == index + 1):
            continue
        # Teams may leave a blank line between a cue's times and its text.
        elif cue is None or (opens_block and (any(cue.lines) if is_vtt else _is_number(line))):
            raise source.error(index + 1, f"expected a cue's times, such as {_EXAMPLE}")
        else:
            cue.lines.append(line)


def _seconds(time: str, is_unpadded: bool) -> float:
    whole, _, milliseconds = time.partition(".")
    if is_unpadded and milliseconds:
        time = f"{whole}.{milliseconds:0>3}"
    return as_seconds(time) or 0.0


def _is_number(line: str) -> bool:
    return line.strip().isdecimal()


def _names_cue(line: str, next_line: str, is_vtt: bool, opens_block: bool, adjacent: bool) -> bool:
    """Whether this line is the next cue's number or name, rather than the last cue's text."""
    if not (_TIMING.fullmatch(next_line) or _MEANT_AS_TIMING.match(next_line)):
        return False
    if is_vtt:
        return opens_block and adjacent
    return _is_number(line) and (opens_block or adjacent)
