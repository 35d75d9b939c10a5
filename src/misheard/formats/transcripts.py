"""What every reader returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from misheard.errors import InputError, quote
from misheard.formats import columns


class Transcripts(Mapping[str, str]):
    """A mapping from id to text, in the order of the file.

    Attributes:
        source: The file's name, for messages.
        format: The format that it was read as.
        keyed: Whether the file has ids. If not, the ids are "1", "2", ... and pairing is by
            position.
        column: The column or JSON key that the texts came from, if any.
        fields: The file's other columns, each a list with a value for each text.
    """

    def __init__(
        self,
        ids: list[str] | None,
        texts: list[str],
        *,
        source: str,
        format: str,
        column: str | None = None,
        fields: Mapping[str, list[Any]] | None = None,
    ) -> None:
        self.keyed = ids is not None
        self.ids = [str(number + 1) for number in range(len(texts))] if ids is None else ids
        self.texts = texts
        self.source = source
        self.format = format
        self.column = column
        self.fields = fields or {}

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
    def metadata(self) -> dict[str, dict[str, Any]]:
        """For each id, its values in the file's other columns."""
        return {
            key: {name: values[row] for name, values in self.fields.items()}
            for row, key in enumerate(self.ids)
        }

    @cached_property
    def speakers(self) -> dict[str, str]:
        """The speaker of each id that has one."""
        pairs = zip(self.ids, self._field(columns.SPEAKER), strict=True)
        return {key: str(speaker) for key, speaker in pairs if speaker not in (None, "")}

    @cached_property
    def times(self) -> dict[str, tuple[float, float]]:
        """The start and end of each id that has an end or a duration, in the file's own unit."""
        starts, ends, durations = (
            map(_number, self._field(names))
            for names in (columns.START, columns.END, columns.DURATION)
        )
        times = {}
        for key, start, end, duration in zip(self.ids, starts, ends, durations, strict=True):
            if end is not None:
                times[key] = (start or 0.0, end)
            elif duration is not None:
                times[key] = (start or 0.0, (start or 0.0) + duration)
        return times

    def _field(self, names: Sequence[str]) -> list[Any]:
        found = columns.matching(self.fields, names)
        return self.fields[found[0]] if found else [None] * len(self)

    def __repr__(self) -> str:
        return f"<Transcripts: {len(self)} from {self.source}, read as {self.format}>"


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError):
        return None


def require_unique(ids: list[str], lines: Sequence[int], source: str, otherwise: str) -> None:
    """Refuse a repeated id. `lines` has the line number of each; `otherwise` ends the remedy."""
    if len(set(ids)) == len(ids):
        return
    first_lines: dict[str, int] = {}
    for key, line in zip(ids, lines, strict=True):
        if key in first_lines:
            raise InputError(
                f"{source}, line {line}: the id {quote(key)} is repeated from line "
                f"{first_lines[key]}; give each utterance its own id, or {otherwise}"
            )
        first_lines[key] = line
