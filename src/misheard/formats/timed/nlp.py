"""Rev's nlp: one recording, a token a line, with its punctuation in a column of its own."""

from __future__ import annotations

from itertools import pairwise
from math import isfinite

from misheard.errors import plural
from misheard.formats import recordings
from misheard.formats.columns import Request
from misheard.formats.source import Source
from misheard.formats.timed.segments import Segment
from misheard.formats.transcripts import Transcripts, as_number

_STOPS = tuple(".?!。？！")
_LONG_PAUSE = 1.0


def parse(source: Source, request: Request) -> list[Transcripts]:
    head = source.head(1)
    if not head:
        raise source.empty()
    header_line, header = head[0]
    names = [name.strip().lower() for name in header.split("|")]
    if names[0] != "token":
        raise source.error(
            header_line, "expected the header token|speaker|ts|endTs|punctuation|..."
        )
    words: list[Segment] = []
    for number, line in source.drain():
        if number <= header_line or not line.strip() or line == header:
            continue
        cells = [cell.strip() for cell in line.split("|")]
        if len(cells) != len(names):
            found = plural(len(cells), "field")
            raise source.error(number, f"{found} where the header has {len(names)}; mend the line")
        row = dict(zip(names, cells, strict=True))
        text = row.get("prepunctuation", "") + cells[0] + row.get("punctuation", "")
        start, end = as_number(row.get("ts")), as_number(row.get("endts"))
        words.append(Segment("", "", "", row.get("speaker") or None, start, end, text))
    whole = recordings.as_recording(source.name, "nlp", [" ".join([word.text for word in words])])
    return [whole.replace(turns=[_turns(words)]) if any(word.speaker for word in words) else whole]


def _turns(words: list[Segment]) -> list[Segment]:
    """They have times only if all can: a word that was not timed leaves its neighbours to tell."""
    starts = [at for at, pair in enumerate(pairwise(words), 1) if _are_apart(*pair)]
    turns = [_turn(words[first:last]) for first, last in pairwise([0, *starts, len(words)])]
    if all(turn.start is not None for turn in turns):
        return turns
    return [turn._replace(start=None, end=None) for turn in turns]


def _are_apart(word: Segment, following: Segment) -> bool:
    pause = following.start - word.end if following.start and word.end else 0.0
    return word.speaker != following.speaker or word.text.endswith(_STOPS) or pause > _LONG_PAUSE


def _turn(words: list[Segment]) -> Segment:
    times = [
        time for x in words for time in (x.start, x.end) if time is not None and isfinite(time)
    ]
    text = " ".join([word.text for word in words])
    return words[0]._replace(
        start=min(times, default=None), end=max(times, default=None), text=text
    )
