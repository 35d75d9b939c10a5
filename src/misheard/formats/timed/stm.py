"""NIST's stm: `recording channel speaker start end [<labels>] text`."""

from __future__ import annotations

import re

from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts, as_number
from misheard.formats.format_table import Request
from misheard.formats.guessing import most
from misheard.formats.plain.trn import check_braces
from misheard.formats.source import Source
from misheard.formats.timed import parsing

_LAYOUT = "an stm line is: recording channel speaker start end text"
_DECLARATION = r'\s*;;\s*LABEL\s+"([^"]*)"\s+"([^"]*)"'
_IGNORE = re.compile("IGNORE_?TIME_?SEGMENT_?IN_?SCORING", re.IGNORECASE)
_LABELS = re.compile(r"<([^\s<>]*(?:,\s*[^\s<>]*)*)>(?:\s+|$)")
_NUMBERED = re.compile("speaker|spk|说话人|发言人", re.IGNORECASE)
_WORDS_IN_BRACKETS = "unk noise sil eps s spoken_noise laughter hes foreign".split()


def read(source: Source, request: Request) -> list[Transcripts]:
    return [Transcripts.of_turns(read_turns(source), source.name, "stm", has_alternatives=True)]


def read_turns(source: Source) -> list[Segment]:
    """The turns as they are scored, with their labels named by the headings in the file."""
    headings = declared_labels(source)
    turns = read_segments(source)
    for index, match in enumerate(find_labels(turns, headings)):
        if match:
            keys = filter(None, map(str.strip, match[1].split(",")))
            labels = tuple(f"{key} ({headings[key]})" if headings.get(key) else key for key in keys)
            text = turns[index].text[match.end() :]
            turns[index] = turns[index]._replace(text=text, labels=labels)
    return list(map(parsing.without_remarks, turns))


def declared_labels(source: Source) -> dict[str, str]:
    """The heading of each label. Ask before `read_segments`, which uses the lines up."""
    found = (re.match(_DECLARATION, line) for line in source.lines() if ";;" in line)
    return {match[1]: match[2].replace("\\", " ").strip() for match in found if match}


def find_labels(turns: list[Segment], declared: dict[str, str]) -> list[re.Match[str] | None]:
    """The `<labels>` that start each text. sclite would take a first word <unk> for one too."""
    matches = [_LABELS.match(turn.text) for turn in turns]
    usual = most(matches)

    def are_labels(keys: str) -> bool:
        return "," in keys or keys in declared or (usual and keys.lower() not in _WORDS_IN_BRACKETS)

    return [match if match and are_labels(match[1]) else None for match in matches]


def read_segments(source: Source) -> list[Segment]:
    """The turns as they are written, in the file's order. Any labels still start the text."""
    turns = []
    for number, cells in parsing.rows(source, 5):
        if len(cells) < 5:
            raise source.error(number, f"too few fields; {_LAYOUT}")
        recording, channel, speaker, start, end, *rest = cells
        if _NUMBERED.fullmatch(speaker) and _is_shifted(start, end, "".join(rest)):
            problem = f"the speaker's name has a space; write {speaker}_{start} ({_LAYOUT})"
            raise source.error(number, problem)
        with source.at_line(number, _LAYOUT):
            times = parsing.span(start, end)
        text = "".join(rest).strip()
        check_braces(source, number, text)
        ignored = _IGNORE.search(text) is not None
        turns.append(Segment("", recording, channel, speaker, *times, text, ignored=ignored))
    if not turns:
        raise source.empty()
    return turns


def _is_shifted(start: str, end: str, text: str) -> bool:
    """Whether the start is really part of the name, as in `Speaker 1 2.5 4.0 hello`."""
    first, last = as_number(end), as_number("".join(text.split(None, 1)[:1]))
    return start.isdigit() and first is not None and last is not None and first <= last
