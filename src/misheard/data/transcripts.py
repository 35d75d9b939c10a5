"""Texts by id, with whatever their source tells of speakers, times and words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal

from misheard.data import columns
from misheard.data.origin import Origin
from misheard.data.segments import (
    Segment,
    Word,
    grouped,
    in_time_order,
    split_by_speaker,
    turn_columns,
    with_turn_ids,
)
from misheard.errors import InputError, plural, quote

Level = Literal["utterance", "turn", "recording", "word"]

_UNNAMED = "the transcripts"
_COPIED = ("ids", "texts", "source", "format", "keyed", "has_alternatives", "fields", "origin")


def _of_origin(name: str) -> Any:
    return property(attrgetter(f"origin.{name}"))


class Transcripts(Mapping[str, str]):
    """A mapping from id to text, in the order of the file. Every reader returns one.

    Make one with `of_texts`, `of_turns`, `of_words`, `of_recordings` or `of_diarization`. If the
    class itself is given `segments`, the texts are recordings if any has several segments or
    speakers, and otherwise utterances.

    Attributes:
        source: The file's name, for messages.
        format: The format that it was read as, for messages.
        keyed: Whether pairing is by id. If the file has none, the ids are "1", "2", ...
        has_alternatives: Whether braces in its texts are choices, as in `{ okay / ok }`.
        fields: The file's other columns, each a list with a value for each text.
        origin: How the file was understood. Each of its fields is an attribute here too.
    """

    column: str | None = _of_origin("column")
    id_column: str | None = _of_origin("id_column")
    unread_predictions: str | None = _of_origin("unread_predictions")
    lacks_ids: bool = _of_origin("lacks_ids")
    caseless_ids: bool = _of_origin("caseless_ids")
    is_recording: bool = _of_origin("is_recording")
    is_corpus: bool = _of_origin("is_corpus")
    has_text: bool = _of_origin("has_text")

    def __init__(
        self,
        ids: list[str] | None,
        texts: list[str],
        *,
        source: str,
        format: str,
        keyed: bool = True,
        has_alternatives: bool = False,
        fields: Mapping[str, list[Any]] | None = None,
        segments: list[Segment] | None = None,
        origin: Origin | None = None,
    ) -> None:
        self.ids = [str(number + 1) for number in range(len(texts))] if ids is None else ids
        self.texts = texts
        self.source = source
        self.format = format
        self.keyed = keyed and ids is not None
        self.has_alternatives = has_alternatives
        self.fields = fields or {}
        self.origin = origin or Origin()
        self._level: Level = "utterance"
        self._segments = segments
        for name, values in (("id", self.ids), *self.fields.items()):
            if len(values) != len(texts):
                raise InputError(
                    f"{source}: {plural(len(texts), 'text')} but {plural(len(values), 'value')} "
                    f"under {quote(name)}; give one for each text"
                )
        if segments:
            self._infer_from(segments)

    @staticmethod
    def of_texts(
        texts: list[str],
        ids: list[str] | None = None,
        source: str = _UNNAMED,
        format: str = "",
        *,
        fields: Mapping[str, list[Any]] | None = None,
    ) -> Transcripts:
        """Utterances, with any columns such as "speaker". Without ids, they pair in order."""
        _require_distinct(ids or [], source)
        return Transcripts(ids, texts, source=source, format=format, fields=fields)

    @staticmethod
    def of_turns(
        turns: Sequence[Segment],
        source: str = _UNNAMED,
        format: str = "",
        *,
        fields: Mapping[str, list[Any]] | None = None,
        has_alternatives: bool = False,
    ) -> Transcripts:
        """A text for each turn that is not ignored, as in stm. `fields` are of those turns.

        Each turn's id is made anew, of its recording, speaker and times.
        """
        if any((turn.start is None) != (turn.end is None) for turn in turns):
            raise InputError(f"{source}: a turn has only one time; give both a start and an end")
        named = with_turn_ids(turns)
        scored = [turn for turn in named if not turn.ignored]
        if not scored:
            raise InputError(f"{source} has no segment to score; check how it was made")
        return Transcripts(
            [turn.id for turn in scored],
            [turn.text for turn in scored],
            source=source,
            format=format,
            has_alternatives=has_alternatives,
            fields={**(fields or {}), **turn_columns(scored)},
        )._listing("turn", named)

    @staticmethod
    def of_diarization(
        turns: Sequence[Segment], source: str = _UNNAMED, format: str = ""
    ) -> Transcripts:
        """Who spoke when, as in RTTM: an empty text for each recording, and its turns."""
        if not all(turn.id == turn.recording != "" for turn in turns):
            raise InputError(f"{source}: give each turn its recording's name, and that as its id")
        ids = [*dict.fromkeys(map(attrgetter("id"), turns))]
        return Transcripts(
            ids,
            [""] * len(ids),
            source=source,
            format=format,
            fields={"recording_id": ids},
            origin=Origin(has_text=False),
        )._listing("turn", list(turns))

    @staticmethod
    def of_words(
        words: Sequence[Segment],
        source: str = _UNNAMED,
        format: str = "",
        *,
        has_alternatives: bool = False,
    ) -> Transcripts:
        """A text for each recording, or each channel where it has several, as in ctm.

        Each segment is one word, and has that `Word` as its `words`.
        """
        spoken: dict[tuple[str, str], list[Segment]] = {}
        for word in words:
            if not word.recording or word.start is None or word.end is None:
                raise InputError(f"{source}: give {quote(word.text)} its recording, start and end")
            spoken.setdefault((word.recording, word.channel), []).append(word)
        channels = Counter(recording for recording, _ in spoken)
        ids = [name if channels[name] == 1 else f"{name}-{channel}" for name, channel in spoken]
        id_of = dict(zip(spoken, ids, strict=True))
        named = [Segment(id_of[word.recording, word.channel], *word[1:]) for word in words]
        return Transcripts(
            ids,
            [" ".join([word.text for word in in_time_order(each)]) for each in spoken.values()],
            source=source,
            format=format,
            has_alternatives=has_alternatives,
            fields={"recording_id": [recording for recording, _ in spoken]},
        )._listing("word", named)

    @staticmethod
    def of_recordings(
        texts: Mapping[str, str],
        segments: Sequence[Segment],
        source: str = _UNNAMED,
        format: str = "",
    ) -> Transcripts:
        """Whole texts by id, and the segments that cut them up, as in subtitles."""
        whole = Transcripts([*texts], [*texts.values()], source=source, format=format)
        return whole._listing("recording", whole._under_own_ids(segments))

    def _listing(self, level: Level, segments: list[Segment] | None) -> Transcripts:
        self._level, self._segments = level, segments
        return self

    def _under_own_ids(self, segments: Sequence[Segment]) -> list[Segment]:
        """Each segment under its text's id, and one more for each text that has none."""
        sole = self.ids[0] if len(self) == 1 else ""
        own = []
        for segment in segments:
            if segment.id in self._by_id or segment.ignored:
                own.append(segment)
                continue
            key = segment.recording if segment.recording in self._by_id else segment.id or sole
            if key not in self._by_id:
                raise InputError(
                    f"{self.source}: a segment has the id {quote(segment.id)}, which no text has; "
                    "give each segment the id of the text that it is part of"
                )
            own.append(segment._replace(id=key))
        cut_up = {segment.id for segment in own if not segment.ignored}
        return own + [Segment(key, text=text) for key, text in self.items() if key not in cut_up]

    def _infer_from(self, given: list[Segment]) -> None:
        """Work out whether the texts are utterances or recordings, and their columns."""
        _require_distinct(self.ids, self.source)
        given = self._under_own_ids(given)
        counts = Counter(each.id for each in given)
        self._segments = []
        for each in given:
            whole = self.get(each.id, "") if counts[each.id] == 1 else ""
            text = each.text or whole or " ".join([word.text for word in each.words])
            self._segments += split_by_speaker(each._replace(text=text))
        parts = grouped((each for each in self._segments if not each.ignored), attrgetter("id"))
        firsts = [parts[key][0] for key in self.ids]
        if all(len(own) == 1 for own in parts.values()):
            found = turn_columns(firsts)
        elif any(len({each.recording for each in own}) > 1 for own in parts.values()):
            raise InputError(f"{self.source}: a text is of several recordings; give each its own")
        else:
            self._level = "recording"
            found = {"recording_id": [x.recording if x.recording != x.id else "" for x in firsts]}
        self.fields = {name: cells for name, cells in found.items() if any(cells)} | {**self.fields}

    def replace(self, **changes: Any) -> Transcripts:
        """A copy, with these attributes changed."""
        segments = changes.pop("segments", self._segments)
        of_origin = {name: changes.pop(name) for name in Origin._fields if name in changes}
        copy = Transcripts(**{name: getattr(self, name) for name in _COPIED} | changes)
        copy.origin = copy.origin._replace(**of_origin)
        return copy._listing(self._level, segments)

    def with_ids(self, ids: list[str], id_column: str | None = None) -> Transcripts:
        """The same texts under other ids."""
        segments = self._segments
        if segments and ids != self.ids:
            renamed = dict(zip(self.ids, ids, strict=True))
            segments = [each._replace(id=renamed.get(each.id, each.id)) for each in segments]
        id_column = id_column or self.id_column
        return self.replace(ids=ids, keyed=True, id_column=id_column, segments=segments)

    def select(self, rows: Sequence[int]) -> Transcripts:
        """Just the texts at these positions."""

        def pick(values: list[Any]) -> list[Any]:
            return [values[row] for row in rows]

        fields = {name: pick(values) for name, values in self.fields.items()}
        ids, segments = pick(self.ids), self._segments
        kept = set(ids) if segments else set()
        if segments and self.lists_turns:
            # What was said in a turn that is left out must not go to its neighbours.
            segments = [each._replace(ignored=each.id not in kept) for each in segments]
        elif segments:
            segments = [each for each in segments if each.id in kept]
        return self.replace(ids=ids, texts=pick(self.texts), fields=fields, segments=segments)

    def without(self, ids: Collection[object]) -> Transcripts:
        """All but the texts with these ids."""
        if not ids:
            return self
        return self.select([row for row, key in enumerate(self.ids) if key not in ids])

    def followed_by(self, *others: Transcripts) -> Transcripts:
        """These texts and then the others', with the columns that all of them have."""
        parts = (self, *others)
        shared = [name for name in self.fields if all(name in part.fields for part in others)]
        has_segments = any(part._segments for part in parts)
        return self.replace(
            ids=[key for part in parts for key in part.ids],
            texts=[text for part in parts for text in part.texts],
            fields={name: [x for part in parts for x in part.fields[name]] for name in shared},
            segments=[each for part in parts for each in part.segments] if has_segments else None,
        )

    @cached_property
    def _by_id(self) -> dict[str, str]:
        return dict(zip(self.ids, self.texts, strict=True))

    def __getitem__(self, key: str) -> str:
        return self._by_id[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def segments(self) -> list[Segment]:
        """The source's own, ignored ones too. If it has none, each text is one."""
        return self.whole_segments() if self._segments is None else self._segments

    def whole_segments(self) -> list[Segment]:
        """Each text as one segment, with the recording, speaker and times of its columns."""
        recordings, speakers, times = self.recordings, self.speakers, self.times
        return [
            Segment(key, recordings.get(key, ""), "", speakers.get(key), start, end, text)
            for key, text in zip(self.ids, self.texts, strict=True)
            for start, end in [times.get(key, (None, None))]
        ]

    @cached_property
    def words(self) -> dict[str, list[Word]]:
        """The words of each id, where the source lists them one by one."""
        words: dict[str, list[Word]] = {}
        for segment in self._segments or ():
            if segment.words:
                words.setdefault(segment.id, []).extend(segment.words)
        return words

    @property
    def level(self) -> Level:
        """What the source lists, which is what its constructor is named for."""
        return self._level

    @property
    def lists_turns(self) -> bool:
        return self._level == "turn"

    @property
    def lists_words(self) -> bool:
        return self._level == "word"

    @property
    def lists_recordings(self) -> bool:
        return self._level == "recording"

    @property
    def lists_parts(self) -> bool:
        """Whether it lists turns or words, which pair by their place in a recording."""
        return self.lists_turns or self.lists_words

    @property
    def has_times(self) -> bool:
        """Whether it tells when its segments were said."""
        return any(each.start is not None for each in self._segments or ()) or bool(self.times)

    @property
    def has_speakers(self) -> bool:
        named = any(each.speaker for each in self._segments or ()) or bool(self.speakers)
        return named or self._any_word_has("speaker")

    @property
    def has_word_times(self) -> bool:
        return self._any_word_has("start")

    @property
    def has_confidences(self) -> bool:
        return self._any_word_has("confidence")

    @property
    def has_partials(self) -> bool:
        return any(each.partials for each in self._segments or ())

    def _any_word_has(self, name: str) -> bool:
        words = (word for segment in self._segments or () for word in segment.words)
        return any(getattr(word, name) is not None for word in words)

    @cached_property
    def is_plain(self) -> bool:
        """Whether its texts can be scored as they are, with no turns, timed words or choices."""
        has_choices = self.has_alternatives and any("{" in text for text in self.texts)
        return not (self.lists_parts or has_choices)

    @cached_property
    def metadata(self) -> dict[str, dict[str, Any]]:
        """For each id, its values in the file's other columns."""
        return {
            key: {name: values[row] for name, values in self.fields.items()}
            for row, key in enumerate(self.ids)
        }

    @cached_property
    def speakers(self) -> dict[str, str]:
        """The speaker of each id that has one."""
        return self._labels(columns.SPEAKER)

    @cached_property
    def audio(self) -> dict[str, str]:
        """The path of each id's audio, where it is known."""
        return self._labels(columns.AUDIO)

    @cached_property
    def languages(self) -> dict[str, str]:
        """The language of each id that has one, as the source labels it."""
        return self._labels(columns.LANGUAGE)

    @cached_property
    def splits(self) -> dict[str, str]:
        """The part of the corpus that each id belongs to, where it is known."""
        return self._labels(columns.SPLIT)

    @cached_property
    def recordings(self) -> dict[str, str]:
        """The recording that each id is a segment of, where it is known."""
        return self._labels(columns.RECORDING)

    @cached_property
    def times(self) -> dict[str, tuple[float, float]]:
        """The start and end of each id that has an end or a duration, in the file's own unit."""
        starts, ends, durations = (
            map(as_number, self._field(names))
            for names in (columns.START, columns.END, columns.DURATION)
        )
        times = {}
        for key, start, end, duration in zip(self.ids, starts, ends, durations, strict=True):
            if end is not None:
                times[key] = (start or 0.0, end)
            elif duration is not None:
                times[key] = (start or 0.0, (start or 0.0) + duration)
        return times

    def _labels(self, names: Sequence[str]) -> dict[str, str]:
        pairs = zip(self.ids, self._field(names), strict=True)
        return {key: str(label) for key, label in pairs if label not in (None, "")}

    def _field(self, names: Sequence[str]) -> list[Any]:
        found = columns.matching(self.fields, names)
        return self.fields[found[0]] if found else [None] * len(self)

    def __repr__(self) -> str:
        return f"<Transcripts: {len(self)} from {self.source}, read as {self.format}>"


def _require_distinct(ids: list[str], source: str) -> None:
    if len(set(ids)) < len(ids):
        [(repeated, _)] = Counter(ids).most_common(1)
        raise InputError(f"{source}: the id {quote(repeated)} is repeated; give each text its own")


def as_number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None
