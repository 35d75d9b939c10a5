"""SRT and WebVTT: the cues' words in order of time, without their markup."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from misheard.formats import recordings
from misheard.formats.columns import Request
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d\d)(?:[.,](\d{1,3}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_MEANT_AS_TIMING = re.compile(
    r"\s*(?:[\d:.,]*\d:\d\d[.,:]\d+\s*(?:[-–—>→]|$)|.*\d\s*-->|.*-->\s*\d)"
)
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_INLINE_TIME = r"<\d[\d:.]+>"
# Only the tags of these formats: <unk> and "x < 5" are the transcript's.
_MARKUP = re.compile(
    rf"<rt>.*?(?:</rt>|(?=</ruby>))|</?(?:[biuc]|v|lang|ruby|font)(?:[. ][^<>]*)?>|{_INLINE_TIME}"
    r"|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_EXAMPLE = "00:00:01,000 --> 00:00:02,500"


class _Cue(NamedTuple):
    start: float
    lines: list[str]


def parse(source: Source, request: Request) -> list[Transcripts]:
    head = source.head(1)
    if not head:
        raise source.empty()
    is_vtt = head[0][1].startswith("WEBVTT") or source.extension == ".vtt"
    cues = sorted(_cues(source, is_vtt), key=lambda cue: cue.start)
    rolling = any(re.search(f"{_INLINE_TIME}<c>", line) for cue in cues for line in cue.lines)
    pieces: list[str] = []
    for cue in cues:
        lines = [html.unescape(_MARKUP.sub("", _breaks(line))).strip() for line in cue.lines]
        # Live captions scroll: each cue starts with the line that the last one ended on.
        repeated = (
            rolling
            and lines[:1] == pieces[-1:]
            and not re.search(_INLINE_TIME, "".join(cue.lines[:1]))
        )
        pieces += filter(None, lines[repeated:])
    return [recordings.whole(source.name, "vtt" if is_vtt else "srt", pieces)]


def _breaks(line: str) -> str:
    return re.sub(r"\\N|<br ?/?>", " ", line)


def _cues(source: Source, is_vtt: bool) -> Iterator[_Cue]:
    lines = source.lines()
    numbers = [index for index, line in enumerate(lines) if line.strip()]
    cue, in_note = None, False
    for index, following in zip(numbers, [*numbers[1:], None], strict=True):
        line = lines[index]
        opens_block = index == 0 or not (lines[index - 1] if is_vtt else lines[index - 1].strip())
        before_timing = following is not None and bool(_TIMING.fullmatch(lines[following]))
        if timing := _TIMING.fullmatch(line):
            hours, minutes, seconds, fraction = (part or "0" for part in timing.groups()[:4])
            start = 3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{fraction}")
            cue, in_note = _Cue(start, []), False
            yield cue
        elif is_vtt and (in_note := bool(_NOT_A_CUE.match(line)) if opens_block else in_note):
            continue
        elif _MEANT_AS_TIMING.match(line):
            raise source.error(index + 1, f"broken times; write them as {_EXAMPLE}")
        elif before_timing and _is_cue_name(line, is_vtt, opens_block, following == index + 1):
            continue
        elif cue is None or (opens_block and (is_vtt or line.strip().isdecimal())):
            broken = (
                following
                if following is not None and _MEANT_AS_TIMING.match(lines[following])
                else index
            )
            raise source.error(broken + 1, f"expected a cue's times, such as {_EXAMPLE}")
        else:
            cue.lines.append(line)


def _is_cue_name(line: str, is_vtt: bool, opens_block: bool, touches_timing: bool) -> bool:
    """For the line before a cue's times. A number that ends the last cue's text is not one."""
    if is_vtt:
        return opens_block and touches_timing
    return line.strip().isdecimal() and (opens_block or touches_timing)
