"""Speech with its place in a recording: words, and the segments that they are in."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

SENTENCE_ENDS = tuple(".?!。？！")

# The label of an ignored segment whose time still helps to tell which speaker is which.
NOISE = "NON-LEX"


class Word(NamedTuple):
    """A word as its file writes it. Times are in seconds from the start of the recording.

    `bad_field` is "time" or "confidence" if a vendor's response gives an impossible one. Its text
    can still be scored, so only a metric that needs the field refuses it.
    """

    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: str | None = None
    bad_field: str | None = None


class Partial(NamedTuple):
    """What a streaming recogniser showed, `time` seconds after the audio began.

    `text` is all that it has heard since its last `final` result, which it can no longer change.
    """

    time: float
    text: str
    final: bool = False


class Candidate(NamedTuple):
    """One text of an N-best list. A higher score is better, as with a log probability."""

    text: str
    score: float


class Segment(NamedTuple):
    """A part of one recording: a turn, a subtitle, a sentence, or a single word.

    `id` is the id of the text that it is, or that it is part of. An unknown `recording` or
    `channel` is "". Times are in seconds. Nothing that is said in an `ignored` one is scored.
    """

    id: str = ""
    recording: str = ""
    channel: str = ""
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    text: str = ""
    words: tuple[Word, ...] = ()
    labels: tuple[str, ...] = ()
    ignored: bool = False
    partials: tuple[Partial, ...] = ()

    @property
    def duration(self) -> float:
        """Its length in seconds, rounded to undo the error of binary fractions."""
        return round((self.end or 0.0) - (self.start or 0.0), 9)

    @property
    def middle(self) -> float:
        # Rounded, so that a word whose middle is on a boundary stays on it.
        return round(((self.start or 0.0) + (self.end or 0.0)) / 2, 9)


def segment_of(words: Sequence[Word], separator: str = " ") -> Segment:
    """The segment that one speaker's words make. It lasts from their first time to their last."""
    times = [time for word in words for time in (word.start, word.end) if time is not None]
    return Segment(
        speaker=words[0].speaker,
        start=min(times, default=None),
        end=max(times, default=None),
        text=separator.join([word.text for word in words]),
        words=tuple(words),
    )


def split_by_speaker(segment: Segment) -> list[Segment]:
    """The segment, cut wherever its words change speaker.

    A word without a speaker has the last one's; or the next one's, if it starts a sentence.
    """
    named = [word.speaker for word in segment.words if word.speaker]
    if len(set(named)) < 2:
        return [segment._replace(speaker=named[0]) if named else segment]
    words: list[Word] = []
    speaker, passed = named[0], 0
    for word in segment.words:
        if word.speaker or (words and words[-1].text.endswith(SENTENCE_ENDS)):
            speaker = named[min(passed, len(named) - 1)]
        passed += bool(word.speaker)
        words.append(word._replace(speaker=speaker))
    runs = [segment_of([*run]) for _, run in groupby(words, lambda word: word.speaker)]
    parts = []
    for run, text in zip(runs, _cut_text(segment.text, runs), strict=True):
        timed = segment if run.start is None else segment._replace(start=run.start, end=run.end)
        parts.append(timed._replace(speaker=run.speaker, text=text, words=run.words))
    return parts


def _cut_text(text: str, runs: list[Segment]) -> list[str]:
    """Each run's part of the text, with its own spacing; or its words, if they spell another."""
    cuts, end = [], 0
    for run in runs:
        for number, word in enumerate(run.words):
            if (start := text.find(word.text, end)) < 0:
                separator = " " if " " in text.strip() else ""
                return [segment_of(each.words, separator).text for each in runs]
            if number == 0:
                cuts.append(start)
            end = start + len(word.text)
    return [text[start:end].strip() for start, end in pairwise([0, *cuts[1:], len(text)])]


def with_turn_ids(turns: Iterable[Segment]) -> list[Segment]:
    """Each turn under an id made of its recording, speaker and times."""
    seen: Counter[str] = Counter()
    named = []
    for turn in turns:
        key = "_".join(filter(None, (turn.recording, turn.speaker)))
        if turn.start is not None:
            key += f"_{turn.start:.10g}-{turn.end:.10g}"
        seen[key] += 1
        numbered = seen[key] > 1 or turn.start is None
        named.append(turn._replace(id=f"{key}#{seen[key]}" if numbered else key))
    return named


def turn_columns(turns: Sequence[Segment]) -> dict[str, list[Any]]:
    """The turns' details. A list of labels, as in <O,F0,male>, also has a column for each place."""
    found = {"recording_id": [turn.recording for turn in turns]}
    for name in ("channel", "speaker", "start", "end"):
        found[name] = [getattr(turn, name) for turn in turns]
    most = max((len(turn.labels) for turn in turns), default=0)
    if most > 0:
        found["label"] = [", ".join(turn.labels) for turn in turns]
    if most > 1:
        for place in range(most):
            found[f"label{place + 1}"] = ["".join(turn.labels[place : place + 1]) for turn in turns]
    return found


def in_time_order(segments: Iterable[Segment]) -> list[Segment]:
    return sorted(segments, key=lambda segment: segment.start or 0.0)


def grouped(segments: Iterable[Segment], by: Callable[[Segment], str]) -> dict[str, list[Segment]]:
    groups: dict[str, list[Segment]] = {}
    for name, run in groupby(segments, by):
        groups.setdefault(name, []).extend(run)
    return groups
