"""What speech language models write around their words: times, speakers, and turns as JSON."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any

from misheard.data import columns
from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.labels import NUMBERED, ROLE
from misheard.formats.source import within
from misheard.formats.timed.parsing import CLOCK, as_seconds, span
from misheard.lazy import lazy_pattern

LEFT_OUT = "the marks of speakers and times"
_SPEAKER = rf"[\[(<]\|?(?P<speaker>S\d\d|{NUMBERED})\|?[\])>]:?|\b(?P<label>{NUMBERED}|{ROLE})[:：]"
_MARK = rf"{_SPEAKER}|\[(?P<time>\d{{1,6}}(?:\.\d+)?|{CLOCK})\]"
# An answer may come with the model's role, and in a block of code.
_PREAMBLE = r"\s*(?:<\|\w+\|>)??(?:assistant\s*)?"
_JSON = lazy_pattern(rf'{_PREAMBLE}(?:```(?:json)?\s*)?(?:\{{\s*"\w+"\s*:\s*)?(?=\[\s*\{{\s*")')
_OPENING = lazy_pattern(f"{_PREAMBLE}(?:{_MARK})")
_TEXT = ("content", "utterance", *columns.TEXT)


def turns(text: str) -> list[Segment] | None:
    """The turns that a text marks; or None if it does not open with such markup."""
    if opening := _JSON.match(text):
        return of_json(_listed(text[opening.end() :]))
    marks = list(re.finditer(_MARK, text)) if _OPENING.match(text) else []
    names = {mark["speaker"] or mark["label"] for mark in marks} - {None}
    # A role alone may have been said, as in a dictation's "Patient: Ann Lee".
    if not names or (len(names) == 1 and re.fullmatch(ROLE, min(names))):
        return None
    found: list[Segment] = []
    speaker = time = None
    for mark, end in zip(marks, [*(x.start() for x in marks[1:]), len(text)], strict=True):
        if mark["time"]:
            time = as_seconds(mark["time"])
            if found and found[-1].end is None:
                found[-1] = found[-1]._replace(end=time)
        else:
            speaker = mark["speaker"] or mark["label"]
        if said := text[mark.end() : end].strip():
            found.append(Segment(speaker=speaker, start=time, text=said))
    return [_with_both_times(turn) for turn in found]


def _listed(answer: str) -> Any:
    """The JSON list that starts an answer, or as much as there is if a model ran out of tokens."""
    in_a_text = re.search(rf'(?i)"(?:{"|".join(_TEXT)})"\s*:\s*"[^"]*"?$', answer)
    closed = answer.rstrip('"\\') + '"}]' if in_a_text else answer[: answer.rfind("}") + 1] + "]"
    for attempt in (answer, closed):
        with suppress(ValueError, RecursionError):
            return json.JSONDecoder(strict=False).raw_decode(attempt)[0]
    raise InputError("its turns are not valid JSON; correct them, or keep only their words")


def _with_both_times(turn: Segment) -> Segment:
    """The turn with both times or neither. A model that is cut short leaves out the end."""
    if turn.start is None:
        return turn._replace(end=None)
    return turn._replace(end=max(turn.start, turn.end or 0.0))


def of_json(document: Any) -> list[Segment] | None:
    """The turns of a list of objects that each have a text, and perhaps a speaker and times."""
    if not (document and isinstance(document, list)):
        return None
    found = []
    for number, turn in enumerate(document, 1):
        if not isinstance(turn, dict):
            return None
        text, speaker, start, end = (
            next((turn[key] for key in columns.matching(turn, names)), None)
            for names in (_TEXT, columns.SPEAKER, columns.START, columns.END)
        )
        if not isinstance(text, str):
            return None
        with within(f"turn {number}"):
            start, end = (None, None) if start is None or end is None else span(start, end)
        name = None if speaker is None else str(speaker)
        found.append(Segment(speaker=name, start=start, end=end, text=text))
    return found


def with_turns(texts: Transcripts) -> Transcripts:
    """The texts without their markup, and with its turns as their segments."""
    is_marked = any(map(_OPENING.match, texts.texts)) or any(map(_JSON.match, texts.texts))
    if not is_marked or texts.lists_parts or texts.words or len(texts.segments) > len(texts):
        return texts
    said, segments = dict(texts), []
    for whole in texts.segments:
        with within(f"{texts.source}, text {quote(whole.id)}"):
            found = turns(texts[whole.id])
        if found is None:
            segments.append(whole)
            continue
        said[whole.id] = "\n".join([turn.text for turn in found])
        segments += [turn._replace(id=whole.id, recording=whole.recording) for turn in found]
    if said == dict(texts):
        return texts
    plain = texts.replace(texts=[*said.values()], left_out=(*texts.origin.left_out, LEFT_OUT))
    # Texts that pair by position, or that are parts of a recording, stay utterances.
    if not texts.lists_recordings and (not texts.keyed or texts.recordings):
        return plain
    whole_texts = Transcripts.of_recordings(said, segments, texts.source, texts.format)
    return whole_texts.replace(keyed=texts.keyed, fields=texts.fields, origin=plain.origin)
