"""The segments and words of a response, found where its `Shape` says they are."""

import re
from typing import Any

from misheard.data.segments import Segment, Word, grouped, in_time_order, segment_of
from misheard.errors import InputError
from misheard.formats.timed.parsing import as_confidence
from misheard.formats.timed.word_grouping import (
    are_one_word,
    cut_at_pauses,
    holders,
    whole_words,
    with_words,
)
from misheard.formats.vendors.shape import Items, Shape, find, find_all, find_text
from misheard.text.scanning import mixed_tokens

# A longer run of Chinese or Japanese characters is a clause.
_LONGEST_WORD = 4
# A word may start this many seconds before its segment.
_EARLIEST_WORD = 1.0
# A byte that is no whole character, as Python's "surrogateescape" keeps it.
_RAW_BYTE = re.compile("[\udc80-\udcff]")


def segments_of(part: Any, shape: Shape) -> list[Segment]:
    """The segments of one response or channel that have speech, with whole words."""
    whole = find_text(part, shape.text)
    turns = in_time_order(_segment(item, shape.turns) for item in find_all(part, shape.turns.path))
    segments = []
    for position, item in enumerate(find_all(part, shape.segments.path), 1):
        if shape.segments.text and not (whole.strip() or _has_text(item, shape.segments)):
            raise InputError(f"segment {position} has no text; give it one")
        words = _words(find_all(item, shape.segment_words.path), shape.segment_words)
        segment = _segment(item, shape.segments)
        if shape.has_offsets:
            words = tuple(_later(word, segment.start or 0.0) for word in words)
        segments.append(_with_own_words(segment, words))
    if shape.has_pieces:
        segments = _without_broken_words(segments)
    loose: dict[str, list[Any]] = {}
    for item in find_all(part, shape.words.path):
        loose.setdefault(_label(find(item, shape.words.channel)) or "", []).append(item)
    if not segments:
        segments = [
            Segment(channel=channel, text=whole, words=_words(items, shape.words))
            for channel, items in loose.items()
        ] or [Segment(text=whole)]
        return [cut for each in segments for cut in cut_at_pauses(_finished(each, turns))]
    if loose and not any(each.words for each in segments):
        segments = [
            each
            for channel, own in grouped(segments, lambda each: each.channel).items()
            for each in with_words(
                own, _words(loose.get(channel) or loose.get("", []), shape.words)
            )
        ]
    segments = [_finished(each, turns) for each in segments]
    if not shape.segments.text:
        return [cut for each in segments for cut in cut_at_pauses(each)]
    return [each for each in segments if each.text]


def _later(word: Word, seconds: float) -> Word:
    if word.start is None or word.end is None:
        return word
    return word._replace(start=round(word.start + seconds, 9), end=round(word.end + seconds, 9))


def _with_own_words(segment: Segment, words: tuple[Word, ...]) -> Segment:
    """The segment with its words. They lose their times if those are far earlier than its own.

    whisper.cpp with `--vad` times its tokens as if the silences had been cut out.
    """
    first = words[0] if words and not words[0].bad_field else Word("")
    if first.start is not None and first.start + _EARLIEST_WORD < (segment.start or 0):
        words = tuple(word._replace(start=None, end=None) for word in words)
    return segment._replace(words=words)


def _has_text(item: Any, items: Items) -> bool:
    return isinstance(find(item, items.text), str)


def _label(value: Any) -> str | None:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value) if isinstance(value, str | int) and value != "" else None


def _times(item: Any, items: Items) -> tuple[float | None, float | None, bool]:
    """The start and the end, and whether they were impossible as written."""
    written = [find(item, path) for path in (items.start, items.end, items.duration)]
    start, end, duration = times = [*map(items.seconds, written)]
    is_unreadable = times.count(None) > written.count(None)
    is_bad = is_unreadable or any(time < 0 for time in times if time)
    if start is None:
        # Google leaves out a start of zero.
        return None if end is None else 0.0, end, is_bad
    if end is None:
        end = round(start + (duration or 0), 9)
    return start, max(start, end), is_bad or end < start


def _segment(item: Any, items: Items) -> Segment:
    channel, speaker = _label(find(item, items.channel)), _label(find(item, items.speaker))
    start, end, _ = _times(item, items)
    text = find_text(item, items.text)
    return Segment(channel=channel or "", speaker=speaker, start=start, end=end, text=text)


def _words(listed: list[Any], items: Items) -> tuple[Word, ...]:
    words: list[Word] = []
    for item in listed:
        start, end, has_bad_time = _times(item, items)
        written = find(item, items.confidence)
        sure = None if written is None else as_confidence(written)
        has_bad_confidence = sure is None and written is not None
        bad = "time" if has_bad_time else "confidence" if has_bad_confidence else None
        speaker = _label(find(item, items.speaker))
        word = Word(find_text(item, items.text), start, end, sure, speaker, bad)
        if words and _RAW_BYTE.search(words[-1].text):
            word = word._replace(text=_mended(words[-1].text + word.text), start=words.pop().start)
        words.append(word)
    return tuple(word._replace(text=word.text.strip()) for word in words if word.text.strip())


def _mended(text: str) -> str:
    """Put together the bytes of characters that whisper.cpp has split between two pieces."""
    try:
        return text.encode(errors="surrogateescape").decode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text


def _without_broken_words(pieces: list[Segment]) -> list[Segment]:
    """Join segments that end inside a word. If each is then one word, list it as a word too."""
    # Where no piece starts with a space, the spaces between them were left out.
    has_spaces = any(each.text.startswith(" ") for each in pieces)
    runs: list[list[Segment]] = []
    for piece in (each for each in pieces if each.text):
        before = runs[-1][-1].text if runs else ""
        is_split = _RAW_BYTE.match(piece.text) or (has_spaces and are_one_word(before, piece.text))
        if runs and is_split:
            runs[-1].append(piece)
        else:
            runs.append([piece])
    segments = [
        run[0]._replace(
            end=run[0].end if run[-1].end is None else run[-1].end,
            text=_mended("".join(each.text for each in run)),
            words=_mended_words([word for each in run for word in each.words]),
        )
        for run in runs
    ]
    if len(segments) < 2 or not all(_is_word(each.text) for each in segments):
        return segments
    return [
        each._replace(words=each.words or (Word(each.text.strip(), each.start, each.end),))
        for each in segments
        if each.text.strip()
    ]


def _mended_words(words: list[Word]) -> tuple[Word, ...]:
    return () if any(_RAW_BYTE.search(word.text) for word in words) else tuple(words)


def _is_word(text: str) -> bool:
    return len(text.split()) < 2 and len(mixed_tokens(text.strip())) <= _LONGEST_WORD


def _finished(segment: Segment, turns: list[Segment]) -> Segment:
    """The segment with whole words that have its speaker, and with their times if it has none."""
    text = segment.text.strip()
    words = whole_words(segment.words, text)
    if not any(word.speaker for word in words):
        by_time = turns and all(word.start is not None for word in words)
        places = holders(turns, words) if by_time else ()
        speakers = [turns[each].speaker for each in places] or [segment.speaker] * len(words)
        if any(speakers):
            words = [word._replace(speaker=x) for word, x in zip(words, speakers, strict=True)]
    if segment.speaker is None and len(speaking := {word.speaker for word in words}) == 1:
        segment = segment._replace(speaker=speaking.pop())
    if words and segment.start is None:
        spoken = segment_of(words)
        segment = segment._replace(start=spoken.start, end=spoken.end)
    return segment._replace(text=text, words=tuple(words))
