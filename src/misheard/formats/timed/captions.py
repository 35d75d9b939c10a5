"""What subtitles say: their cues without markup, speakers' names, or text that is shown again."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Collection
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from misheard.data.origin import Label
from misheard.data.segments import Segment, Word
from misheard.formats import labels
from misheard.formats.timed.parsing import CLOCK, as_seconds

_INLINE_TIME = re.compile(f"<({CLOCK})>")
_STYLE = re.compile(r"</?(?:[biuc]|font)(?:[. ][^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE)
# Only the tags of these formats: <unk> and "x < 5" are the transcript's.
_MARKUP = re.compile(
    r"<rt>(?:(?!<rt>).)*?(?:</rt>|(?=</ruby>))"
    rf"|</?(?:lang|ruby)(?:[. ][^<>]*)?>|<\d[\d:.]+>|{_STYLE.pattern}",
    re.IGNORECASE,
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>")
# Line breaks, and changes of speaker.
_BREAK = re.compile(r"\\N|<br ?/?>|</v>|(?<!\S)(?:>>+|&gt;&gt;)")
# Captions for deaf viewers describe a sound in brackets, on a line of its own or before the words.
_SOUND = re.compile(r"[-\s]*(?:\[[^\[\]]+\]|【[^【】]+】|\([^()]+\)$|（[^（）]+）$)\s*")
# Captions that are redrawn follow each other within this many seconds.
_REDRAW = 0.25


class Cue(NamedTuple):
    """A cue as its file writes it."""

    start: float
    end: float
    lines: list[str]


class _Line(NamedTuple):
    text: str
    speaker: str | None
    words: tuple[Word, ...]


class _Caption(NamedTuple):
    """A cue as it is shown. `highlight` has the places in its text where the style changes."""

    start: float
    end: float
    lines: list[_Line]
    highlight: tuple[int, ...]

    @property
    def text(self) -> str:
        return " ".join([line.text for line in self.lines])


def speech_in(cues: list[Cue], said: Collection[str]) -> tuple[list[Segment], list[Label]]:
    """A segment for what each speaker newly says in each cue; and the labels that were left out.

    The phrases in `said` are known to be speech.
    """
    has_word_times = any(_INLINE_TIME.search(line) for cue in cues for line in cue.lines)
    is_underlined = any("<u>" in line for cue in cues for line in cue.lines)
    captions, names = _without_names([_caption(cue, has_word_times) for cue in cues], said)
    captions, sounds = _without_sounds(captions, said)
    captions = _without_growth(_without_karaoke(captions, is_underlined))
    segments = []
    for caption in _without_scrolling(captions, has_word_times):
        for speaker, run in groupby(caption.lines, lambda line: line.speaker):
            texts, _, words = zip(*run, strict=True)
            timed = Segment(speaker=speaker, start=caption.start, end=caption.end)
            all_words = tuple(chain(*words)) if all(words) else ()
            segments.append(timed._replace(text="\n".join(texts), words=all_words))
    return segments, names + sounds


def _plain(marked: str) -> str:
    return html.unescape(_MARKUP.sub("", _BREAK.sub(" ", marked))).strip()


def _caption(cue: Cue, has_word_times: bool) -> _Caption:
    lines, voice = [], None
    for line in cue.lines:
        parts = _VOICE.split(line)
        for name, marked in zip([voice, *parts[1::2]], parts[::2], strict=True):
            voice = " ".join(html.unescape(name or "").split()) or None
            if text := _plain(marked):
                lines.append(_Line(text, voice, _words(marked, cue) if has_word_times else ()))
    highlight, place = [], 0
    for piece in _STYLE.split(_VOICE.sub("", " ".join(cue.lines)))[:-1]:
        place += len("".join(_plain(piece).split()))
        highlight.append(place)
    return _Caption(cue.start, cue.end, lines, tuple(highlight))


def _words(marked: str, cue: Cue) -> tuple[Word, ...]:
    """The words of a line that has a time before each but the first, as YouTube's have."""
    parts = _INLINE_TIME.split(marked)
    times = [cue.start, *(as_seconds(time) or 0.0 for time in parts[1::2]), cue.end]
    pieces = zip(map(_plain, parts[::2]), pairwise(times), strict=True)
    words = [Word(text, *span) for text, span in pieces if text]
    are_whole = [word.text for word in words] == _plain(marked).split()
    return tuple(words) if are_whole and times == sorted(times) else ()


def _without_names(
    captions: list[_Caption], said: Collection[str]
) -> tuple[list[_Caption], list[Label]]:
    """The captions that have text, with each speaker's name moved from the text to its lines."""
    captions = [caption for caption in captions if caption.lines]
    unvoiced = [line.text for caption in captions for line in caption.lines if not line.speaker]
    openings = [name for name, _ in map(labels.split, unvoiced) if name not in said]
    names = labels.speakers(openings, len(captions))
    # Broadcasters name a speaker now and then, in capitals.
    if any(map(str.islower, "".join(unvoiced))):
        names |= {x: True for x, count in Counter(openings).items() if x.isupper() and count > 1}
    found, left_out, speaker = [], [], None
    for caption in captions:
        lines = []
        for line in caption.lines:
            name, rest = labels.split(line.text)
            if name in names:
                speaker, line = name, line._replace(text=rest, words=())
                left_out.append(labels.label(name, rest or caption.lines[-1].text, names[name]))
            if line.text:
                lines.append(line._replace(speaker=line.speaker or speaker))
        if lines:
            found.append(caption._replace(lines=lines))
    return found, left_out


def _without_sounds(
    captions: list[_Caption], said: Collection[str]
) -> tuple[list[_Caption], list[Label]]:
    """The captions without descriptions of sounds. One word in square brackets stays, as a tag."""
    found, left_out = [], []
    for caption in captions:
        lines = caption.lines
        # A description may be wrapped.
        if len(lines) > 1 and _SOUND.fullmatch(caption.text):
            lines = [lines[0]._replace(text=caption.text)]
        kept = []
        for line in lines:
            match = _SOUND.match(line.text)
            sound = match[0].strip("- ") if match else ""
            if match and sound not in said and not re.fullmatch(r"\[\w+\]", sound, re.ASCII):
                left_out.append(labels.label(sound, "", True))
                line = line._replace(text=line.text[match.end() :], words=())
            if line.text:
                kept.append(line)
        if kept:
            found.append(caption._replace(lines=kept))
    return found, left_out


def _without_karaoke(captions: list[_Caption], is_underlined: bool) -> list[_Caption]:
    """One caption for each run that shows the same text as a highlight moves along it."""

    def is_partial(caption: _Caption) -> bool:
        return any(0 < place < len("".join(caption.text.split())) for place in caption.highlight)

    if not is_underlined and not any(
        one.text == two.text and one.highlight < two.highlight and is_partial(two)
        for one, two in pairwise(captions)
    ):
        return captions
    found: list[_Caption] = []
    reached: tuple[int, ...] = ()
    for caption in captions:
        # A highlight that starts again shows that the words were said again.
        moves_on = caption.highlight > reached if caption.highlight else bool(reached)
        is_redrawn = found and (caption.highlight or caption.start - found[-1].end <= _REDRAW)
        if is_redrawn and moves_on and caption.text == found[-1].text:
            found[-1] = found[-1]._replace(end=max(caption.end, found[-1].end))
            reached = caption.highlight or reached
        else:
            found.append(caption)
            reached = caption.highlight
    return found


def _without_growth(captions: list[_Caption]) -> list[_Caption]:
    """The last caption of each run that grows as it is spoken, if the file is made of such runs."""
    grows = [
        two.start - one.end <= _REDRAW
        and one.lines[0].speaker == two.lines[0].speaker
        and _extends(two, one)
        for one, two in pairwise(captions)
    ]
    grows_twice_running = any(map(all, pairwise(grows)))
    if sum(grows) < len(captions) / 3 or not grows_twice_running:
        return captions
    found = captions[:1]
    for caption, has_grown in zip(captions[1:], grows, strict=True):
        found.append(caption._replace(start=found.pop().start) if has_grown else caption)
    return found


def _extends(caption: _Caption, before: _Caption) -> bool:
    start = before.text.rstrip(".,!?…。，！？")
    return len(caption.text) > len(before.text) and caption.text.startswith(start or before.text)


def _without_scrolling(captions: list[_Caption], has_word_times: bool) -> list[_Caption]:
    """The captions without the lines that have moved up from the one before, as live ones do."""
    repeated = [0, *(_lines_repeated(one, two) for one, two in pairwise(captions))]
    scrolls = sum(0 < count < len(x.lines) for count, x in zip(repeated, captions, strict=False))
    if not scrolls or not (has_word_times or scrolls >= len(captions) / 3):
        return captions
    return [x._replace(lines=x.lines[count:]) for count, x in zip(repeated, captions, strict=True)]


def _lines_repeated(before: _Caption, caption: _Caption) -> int:
    old, new = ([line.text for line in each.lines[:5]] for each in (before, caption))
    most = min(len(old), max(len(new) - 1, 1))
    return next((count for count in range(most, 0, -1) if old[-count:] == new[:count]), 0)
