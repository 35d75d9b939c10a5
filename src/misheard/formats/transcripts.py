"""What every reader returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from misheard.formats import columns

if TYPE_CHECKING:
    from misheard.formats.timed.segments import Segment


class Transcripts(Mapping[str, str]):
    """A mapping from id to text, in the order of the file.

    Attributes:
        source: The file's name, for messages.
        format: The format that it was read as.
        keyed: Whether pairing is by id. If the file has none, the ids are "1", "2", ...
        is_recording: Whether the file is one recording's whole text, under the file's name.
        column, id_column: The columns or JSON keys that the texts and ids came from, if any.
        fields: The file's other columns, each a list with a value for each text.
        unread_predictions: A column of hypotheses that was passed over for the references.
        segments: The turns of an stm or SegLST file, ignored ones too, or a ctm's words.
        turns: For each text that is a whole recording, who said which part, if its file tells.
    """

    def __init__(
        self,
        ids: list[str] | None,
        texts: list[str],
        *,
        source: str,
        format: str,
        keyed: bool = True,
        is_recording: bool = False,
        column: str | None = None,
        id_column: str | None = None,
        fields: Mapping[str, list[Any]] | None = None,
        unread_predictions: str | None = None,
        segments: list[Segment] | None = None,
        turns: list[list[Segment]] | None = None,
    ) -> None:
        self.ids = [str(number + 1) for number in range(len(texts))] if ids is None else ids
        self.texts = texts
        self.source = source
        self.format = format
        self.keyed = keyed and ids is not None
        self.is_recording = is_recording
        self.column = column
        self.id_column = id_column
        self.fields = fields or {}
        self.unread_predictions = unread_predictions
        self.segments = segments
        self.turns = turns

    def replace(self, **changes: Any) -> Transcripts:
        """A copy, with these attributes changed."""
        cached = vars(Transcripts)
        kept = {name: value for name, value in vars(self).items() if name not in cached}
        return Transcripts(**{**kept, **changes})

    def with_ids(self, ids: list[str], id_column: str | None = None) -> Transcripts:
        return self.replace(ids=ids, keyed=True, id_column=id_column or self.id_column)

    def select(self, rows: Sequence[int]) -> Transcripts:
        """Just the texts at these positions."""

        def pick(values: list[Any]) -> list[Any]:
            return [values[row] for row in rows]

        fields = {name: pick(values) for name, values in self.fields.items()}
        ids, segments = pick(self.ids), self.segments
        if segments and self.format != "ctm":
            # What was said in a turn that is left out must not go to its neighbours.
            kept = set(ids)
            segments = [each._replace(ignored=each.id not in kept) for each in segments]
        texts, turns = pick(self.texts), self.turns and pick(self.turns)
        return self.replace(ids=ids, texts=texts, fields=fields, segments=segments, turns=turns)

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
    def has_structure(self) -> bool:
        """Whether it has timed segments, or braces that its format reads as alternatives."""
        return bool(self.segments) or (self.format == "trn" and any("{" in x for x in self.texts))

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


def as_number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError):
        return None
