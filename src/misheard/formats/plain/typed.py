"""A typed transcript: one recording, with speakers' labels or times before its turns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from misheard.data.segments import SENTENCE_ENDS, Segment
from misheard.data.transcripts import Transcripts
from misheard.formats import labels, markup, one_recording
from misheard.formats.format_table import Request
from misheard.formats.plain.id_detection import Starts
from misheard.formats.source import Source, within
from misheard.formats.timed.parsing import CLOCK, as_seconds

_TO = r" ?(?:-{0,2}>|[-–—~,]) ?"
_SECONDS = r"\d{1,6}\.\d+"
_BRACKETED = (
    rf"[\[(【（#](?:{CLOCK}|{_SECONDS}s?(?={_TO}))(?:{_TO}(?:{CLOCK}|{_SECONDS}s?))?[\])】）#]"
)
_BARE = rf"{CLOCK}(?:{_TO}{CLOCK})?"
_TIME_FIRST = re.compile(rf"\**({_BRACKETED}|{_BARE}(?=[\s:]|$))\**(?:\s+[-–|](?=\s)|:)?\s*")
_TIME_AFTER_LABEL = re.compile(rf"({_BRACKETED}|{CLOCK}(?=\t|\s\s|$))\s*")
# "Ann (00:12): yes", "Ann 00:00:12" or "Ann  0:12"; but "At 10:30" may have been said.
_NAME_FIRST = re.compile(
    rf"([^:：]{{1,50}}?)(?:\s*({_BRACKETED})\**[:：]?\**\s*"
    rf"|(?:\s\s+|\t|\s[-–|]\s|\s(?=\d\d:\d\d))({_BARE})[\]*]*(?:[:：]\**\s*(?!\d\d)|[:：]\s+|$))"
)
# The fields of a heading, such as "Date: 3 May".
_FIELDS = (
    "title date time duration length location file participants speakers 日期 时间 地点".split()
)
# A heading in Markdown, or Otter's last line.
_NOT_SPEECH = re.compile(r"#{1,6} .*|Transcribed by https?://\S+")
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---$", re.DOTALL | re.MULTILINE)
# f4 ends a paragraph with its time, which is when the next one starts.
_F4_TIME = re.compile(r"#(\d\d:\d\d:\d\d)-(\d)#")
# A model's answer opens with a speaker's mark, or with JSON.
_ANSWER = re.compile(r'[^\n]{0,60}\[S\d\d\]|\W*(?:assistant\W*)?(?:json\W*)?\{\s*"')
# A label or two does not make a test set one recording.
_MOST_LINES_A_LABEL = 20
_MOST_LINES_A_TIME = 3
# Unlike times of day, a transcript's times start within this many seconds.
_LATEST_START = 60
_LONGEST_TITLE = 80
_LETTERS_A_SECOND = 15


class _Line(NamedTuple):
    """A line, both as it is `written` and as it would be if `name` were a label."""

    written: str
    name: str
    time: str
    text: str
    opens_paragraph: bool = False
    follows_blank: bool = False


_NO_LINE = _Line("", "", "", "")


def sniff(source: Source, request: Request) -> bool:
    if _marked_turns(source) is not None:
        return True
    if not _may_have_turns(source) or _has_ids(source):
        return False
    lines = _lines(source.lines())
    names = _speakers(lines, request.spoken)
    labelled = sum(line.name in names for line in lines)
    return _MOST_LINES_A_LABEL * labelled >= max(1, len(lines)) or _is_timed(lines)


def _has_ids(source: Source) -> bool:
    """Whether each line starts with an id of its own, which is neither a label nor a time."""
    starts = Starts(source)
    marked = (token.endswith((":", "：")) or _TIME_FIRST.match(token) for token in starts.tokens)
    return len(starts.tokens) > 1 and starts.are_clearly_ids() and not any(marked)


def _may_have_turns(source: Source) -> bool:
    """Whether enough lines may have a label or a time. It spares most files from being parsed."""
    opening = [*map(_parse, source.opening)]
    if source.opening[0] == "---" or any(line.time for line in opening):
        return True
    counts = Counter(line.name for line in opening if line.name)
    if not any(labels.is_like_a_name(x) or (counts[x] > 1 and x.isalpha()) for x in counts):
        return False
    lines = [*filter(str.strip, source.lines())]
    marked = sum(":" in x or "：" in x or x[0] in "[(【（" or x[-1].isdigit() for x in lines)
    return _MOST_LINES_A_LABEL * marked >= len(lines)


def read(source: Source, request: Request) -> Transcripts:
    if not source.head(1):
        raise source.empty()
    if (turns := _marked_turns(source)) is None:
        return of_lines(source.lines(), source.name, "typed", request.spoken)
    whole = one_recording.as_recording(source.name, "typed", [x.text for x in turns], turns)
    return whole.replace(left_out=(markup.LEFT_OUT,))


def _marked_turns(source: Source) -> list[Segment] | None:
    """The turns of a file that is one answer of a model, rather than one on each line."""
    start = "\n".join(source.opening[:4])
    is_one_line = len(source.opening) == 1
    if not (_ANSWER.match(start) or (is_one_line and len(re.findall(labels.NUMBERED, start)) > 1)):
        return None
    with within(source.name):
        turns = markup.turns("\n".join(source.lines()))
    starts = [turn.start or 0.0 for turn in turns or ()]
    return turns if is_one_line or starts == sorted(starts) else None


def of_lines(
    written: Sequence[str], path: str, format: str, spoken: Collection[str]
) -> Transcripts:
    """The recording that these lines make. The phrases in `spoken` are not labels."""
    lines = _lines(written)
    names = _speakers(lines, spoken)
    has_times = _is_timed(lines)
    heading = _heading(lines, names, has_times)
    titles = {
        place: line.written
        for place, line in enumerate(lines)
        if (place < heading or _is_marked_title(line)) and line.written not in spoken
    }
    lines = [line for place, line in enumerate(lines) if place not in titles]
    left_out = [labels.label(title, "", True) for title in titles.values()]
    turns, speaker = [Segment()], None
    pieces: list[list[str]] = [[]]
    for line, following in pairwise([*lines, _NO_LINE]):
        if line.name in names:
            speaker = line.name
            left_out.append(labels.label(line.name, line.text or following.text, names[line.name]))
        else:
            line = _unnamed(line.written, has_times)
        if line.name or line.time:
            start, end = _times(line.time)
            # A time and a label may each have a line of their own.
            if start is None and not any(pieces[-1]):
                start, end = turns[-1].start, turns[-1].end
            turns.append(Segment(speaker=speaker, start=start, end=end))
            pieces.append([])
        pieces[-1].append(line.text)
    texts = ["\n".join(each).strip() for each in pieces]
    turns = [turn._replace(text=text) for turn, text in zip(turns, texts, strict=True) if text]
    whole = one_recording.as_recording(path, format, texts, _with_ends(turns))
    had_times = any(turn.start is not None for turn in turns)
    return whole.replace(labels=tuple(left_out), left_out=("times",) if had_times else ())


def _lines(written: Sequence[str]) -> list[_Line]:
    """The lines that have text. Without blank lines between them, each is a paragraph."""
    text = _FRONT_MATTER.sub("", "\n".join(map(str.strip, written))).strip()
    is_spaced = "\n\n" in text
    stripped = map(str.strip, _F4_TIME.sub(r"\n[\1.\2]\n", text).split("\n"))
    lines = [
        _parse(line)._replace(opens_paragraph=not (is_spaced and before), follows_blank=not before)
        for before, line in pairwise(["", *stripped])
        if line
    ]
    return _with_lone_names(lines)


def _with_lone_names(lines: list[_Line]) -> list[_Line]:
    """The lines, with their names, if every turn is a time above a name above speech."""
    below = [at for at, line in enumerate(lines, 1) if line.time and not (line.name or line.text)]
    for at in below:
        is_above_speech = at + 1 < len(lines) and not lines[at + 1].time
        if not (is_above_speech and _is_lone_name(lines[at])):
            return lines
    for at in below:
        lines[at] = lines[at]._replace(name=labels.tidy(lines[at].written), text="")
    return lines


def _is_lone_name(line: _Line) -> bool:
    is_sentence = line.written.endswith(SENTENCE_ENDS)
    return not (line.name or is_sentence) and labels.is_like_a_name(line.written)


def _parse(written: str) -> _Line:
    line = _unnamed(written.strip(), has_times=True)
    if not line.time and (match := _NAME_FIRST.match(line.text)):
        name, rest = labels.tidy(match[1]).strip("[]"), line.text[match.end() :]
        is_set_off = not rest or match[0].rstrip("* \t")[-1] in ":："
        if labels.is_like_a_name(name) and (is_set_off or labels.is_known(name)):
            return _Line(written, name, match[2] or match[3], rest)
    alone = labels.tidy(line.text)
    if labels.is_numbered(alone) or (line.time and labels.is_known(alone)):
        return line._replace(name=alone, text="")
    name, rest = labels.split(line.text)
    if name and not line.time and (match := _TIME_AFTER_LABEL.match(rest)):
        return _Line(written, name, match[1], rest[match.end() :])
    return line._replace(name=name, text=rest)


def _unnamed(written: str, has_times: bool) -> _Line:
    """A line without a label. Unless the file `has_times`, a bare time before words was said."""
    match = _TIME_FIRST.match(written)
    rest = written[match.end() :] if match else written
    if match is None or (rest and match[1][0].isdigit() and not has_times):
        return _Line(written, "", "", written)
    return _Line(written, "", match[1], rest)


def _speakers(lines: list[_Line], spoken: Collection[str]) -> dict[str, bool]:
    named = []
    padded = [_NO_LINE, *lines, _NO_LINE]
    for before, line, after in zip(padded, lines, padded[2:], strict=False):
        is_below_label = not before.text and labels.is_like_a_name(before.name)
        # With no speech after it, "Monday 10:30" is what was said.
        lacks_speech = line.time and not (line.text or after.text)
        if not (is_below_label or lacks_speech or line.name in spoken or _is_field(line)):
            named.append(line)
    worded = (line for line in lines if line.name or line.text)
    paragraphs = sum(line.opens_paragraph or labels.is_like_a_name(line.name) for line in worded)
    timed = {x.name for x in named if x.time and not x.text} if _is_timed(lines) else ()
    return labels.speakers([line.name for line in named], paragraphs, timed)


def _is_marked_title(line: _Line) -> bool:
    return _NOT_SPEECH.fullmatch(line.written) is not None


def _is_field(line: _Line) -> bool:
    return line.name.casefold() in _FIELDS


def _is_timed(lines: list[_Line]) -> bool:
    """Whether times open enough lines, and count up from the start as times of day do not."""
    timed = [line for line in lines if line.time]
    starts = [_times(line.time)[0] or 0.0 for line in timed]
    if not timed or starts != sorted(starts):
        return False
    are_many = _MOST_LINES_A_TIME * len(timed) >= len(lines)
    is_bracketed = not timed[0].time[0].isdigit()
    if is_bracketed:
        return are_many or bool(lines[0].time)
    stand_alone = not any(line.text for line in timed)
    are_enough = are_many or (stand_alone and _MOST_LINES_A_LABEL * len(timed) >= len(lines))
    return len(timed) > 1 and are_enough and starts[0] < _LATEST_START


def _heading(lines: list[_Line], names: Collection[str], has_times: bool) -> int:
    """How many lines stand above the first turn, unless they could be its speech."""
    # A paragraph of fields may name the speakers too: "Interviewer: Ann".
    second_paragraph = next((at for at in range(1, len(lines)) if lines[at].opens_paragraph), 0)
    fields = second_paragraph if any(map(_is_field, lines[:second_paragraph])) else 0
    opens_turn = (line.name in names or bool(has_times and line.time) for line in lines[fields:])
    count = next((place for place, opens in enumerate(opens_turn, fields) if opens), 0)
    texts = [x.written for x in lines[fields:count] if not (_is_field(x) or _is_marked_title(x))]
    are_titles = all(len(x) <= _LONGEST_TITLE and not x.endswith(SENTENCE_ENDS) for x in texts)
    is_set_off = len(texts) <= 1 or lines[count].follows_blank
    return count if are_titles and is_set_off else fields


def _times(written: str) -> tuple[float | None, float | None]:
    start, end, *_ = [*map(as_seconds, re.findall(f"{CLOCK}|{_SECONDS}", written)), None, None]
    return start, end


def _with_ends(turns: list[Segment]) -> list[Segment]:
    """Each turn lasts until the next time, and the last for as long as its text would take.

    Times that do not place every turn in order are not kept.
    """
    if len(turns) > 1 and turns[0].start is None:
        turns = [turns[0]._replace(start=0.0), *turns[1:]]
    starts = [turn.start for turn in turns if turn.start is not None]
    if len(starts) < len(turns) or starts != sorted(starts):
        return [turn._replace(start=None, end=None) for turn in turns]
    found = []
    for place, (turn, start) in enumerate(zip(turns, starts, strict=True), 1):
        end = starts[place] if place < len(starts) else start + len(turn.text) / _LETTERS_A_SECOND
        found.append(turn._replace(end=max(start, turn.end or end)))
    return found
