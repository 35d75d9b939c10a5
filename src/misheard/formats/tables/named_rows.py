"""Rows with named columns, from any kind of table or from JSON, gathered into `Transcripts`."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from misheard.data import columns
from misheard.data.origin import Origin
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError, quote
from misheard.formats import one_recording
from misheard.formats.format_table import Request
from misheard.formats.plain.kaldi import require_unique
from misheard.formats.source import Source
from misheard.formats.tables import chunks, headers, rivals, timed_rows

# Rows with times and a text, and nothing to say which recording they are from, are one recording's.
_SEGMENT_COLUMNS = {"start", "end", "text"}
_SEGMENT_DETAILS = {*columns.SPEAKER, "words", "confidence", "duration", "language"}
_TOTALS = "total totals grandtotal sum average mean overall 合计 总计 平均 平均值 合計".split()


class Records:
    """The rows of a table, stored by column, which takes far less memory than a dict for each.

    `counted` is the word for what the rows' numbers count, for messages.
    """

    def __init__(self, source: Source, format: str, counted: str = "line") -> None:
        self._source = source
        self._format = format
        self._where = f"{source.name}, {counted}"
        self._numbers = array("i")
        self._columns: dict[str, list[Any]] = {}

    def add(self, number: int, row: Mapping[str, Any]) -> None:
        if row.keys() != self._columns.keys():
            for name in row:
                if name not in self._columns:
                    self._columns[name] = [None] * len(self._numbers)
        for name, values in self._columns.items():
            values.append(row.get(name))
        self._numbers.append(number)

    def add_table(self, names: Sequence[str], rows: Iterable[tuple[int, Sequence[Any]]]) -> None:
        self._columns = {name: [] for name in names if name}
        for number, cells in rows:
            row = dict(zip(names, cells, strict=False))
            row.pop("", None)
            self.add(number, row)

    def choose(self, names: Sequence[str], request: Request, number: int) -> headers.ChosenColumns:
        """The layout of a table whose header, with these names, has this number."""
        if timed_rows.are_speaker_turns(names):
            return headers.ChosenColumns([], None, None, None)
        where = f"{self._where} {max(number, 1)}"
        layout = headers.choose([name for name in names if name], request, where)
        for name in (*layout.texts, layout.id):
            if name and names.count(name) > 1:
                raise InputError(f"{where}: two columns are called {quote(name)}; rename one")
        return layout

    def transcripts(
        self, request: Request, layout: headers.ChosenColumns | None = None
    ) -> list[Transcripts]:
        if not self._numbers and not self._are_segments():
            raise self._source.empty()
        if request.as_rows:
            places = [*map(self._place, range(len(self._numbers)))]
            return [Transcripts.of_texts([""] * len(places), places, fields=self._columns)]
        self._unnest()
        if calls := chunks.joined(self._columns, request, self._source.name):
            rows, self._columns = calls
            self._numbers, layout = array("i", [self._numbers[row] for row in rows]), None
        timed_rows.standardise_times(self._columns)
        if timed_rows.are_speaker_turns(self._columns):
            path = self._source.name
            return [timed_rows.of_speaker_turns(self._columns, path, self._format, self._place)]
        layout = layout or headers.choose(list(self._columns), request, self._source.name)
        self._drop_totals(layout)
        rivals.refuse_labels(layout, self._columns, request, self._source.name)
        if self._are_segments() and len(layout.texts) == 1 and request.id_column is None:
            texts = self._texts(layout.texts[0])
            parts = timed_rows.as_segments(texts, self._columns, self._place)
            return [one_recording.as_recording(self._source.name, self._format, texts, parts)]
        ids = self._ids(layout)
        id_column = (layout.id or layout.audio) if ids else None
        taken = (*layout.texts, layout.id)
        fields = {name: values for name, values in self._columns.items() if name not in taken}
        sides = [
            Transcripts(
                ids,
                self._texts(name),
                source=self._source.name,
                format=self._format,
                fields=fields,
                origin=Origin(name, id_column, layout.unread_predictions),
            )
            for name in layout.texts
        ]
        timed_rows.check_times(sides[0], self._place)
        # Beside both sides, a list of words could be either's.
        if len(sides) == 1 and not columns.matching(
            fields, columns.REF + columns.HYP + columns.TEXT
        ):
            return [timed_rows.with_words(sides[0], self._place)]
        return sides

    def _place(self, row: int) -> str:
        return f"{self._where} {self._numbers[row]}"

    def _unnest(self) -> None:
        """Give the texts and numbers inside objects columns of their own, as in "audio.path"."""
        for name, cells in [*self._columns.items()]:
            if cells and isinstance(cells[0], dict):
                for key, value in cells[0].items():
                    if isinstance(value, str | int | float):
                        inner = [x.get(key) if isinstance(x, dict) else None for x in cells]
                        self._columns.setdefault(f"{name}.{key}", inner)

    def _drop_totals(self, layout: headers.ChosenColumns) -> None:
        """Drop the last rows if they have no text, and are labelled "Total" or the like."""
        first = next(iter(self._columns))
        labels = self._columns[layout.id or layout.audio or first]
        while (
            len(labels) > 1
            and columns.plain(str(labels[-1] or self._columns[first][-1])) in _TOTALS
            and all(self._columns[name][-1] in ("", None) for name in layout.texts)
        ):
            for cells in (self._numbers, *self._columns.values()):
                cells.pop()

    def _are_segments(self) -> bool:
        names = set(map(columns.plain, self._columns))
        # Only Whisper's segments have a "seek"; their "id" just counts them.
        return names >= _SEGMENT_COLUMNS and (
            "seek" in names or names <= _SEGMENT_COLUMNS | _SEGMENT_DETAILS
        )

    def _texts(self, name: str) -> list[str]:
        for number, text in zip(self._numbers, self._columns[name], strict=True):
            if not isinstance(text, str):
                found = "null or absent" if text is None else quote(text)
                remedy = 'write "" where nothing was said' if text is None else "store it as text"
                raise InputError(
                    f"{self._where} {number}: {quote(name)} is {found}, not a string; {remedy}"
                )
        return self._columns[name]

    def _ids(self, layout: headers.ChosenColumns) -> list[str] | None:
        name = layout.id or layout.audio
        if name is None:
            return None
        cells = self._columns[name]
        # With both sides in each row, nothing depends on the ids.
        has_both = len(layout.texts) > 1
        if layout.id is None and not any(isinstance(cell, str) and cell.strip() for cell in cells):
            return None
        if has_both and any(cell is None or not str(cell).strip() for cell in cells):
            return None
        ids = self._labels(name)
        if layout.id is None:
            ids = self._with_offsets(ids)
            if has_both and len(set(ids)) < len(ids):
                return None
        require_unique(ids, self._numbers, self._where, "name another column with --id-column")
        return ids

    def _labels(self, name: str) -> list[str]:
        labels = []
        for number, value in zip(self._numbers, self._columns[name], strict=True):
            label = str(value).strip() if isinstance(value, str | int | float) else ""
            if not label:
                raise InputError(
                    f"{self._where} {number}: no id under {quote(name)}; give each row one"
                )
            labels.append(label)
        return labels

    def _with_offsets(self, paths: list[str]) -> list[str]:
        """Ids made of each path and start, since the segments of one recording share its path."""
        names = columns.matching(self._columns, columns.START)
        if not names:
            return paths
        starts = map(_offset, self._columns[names[0]])
        return [path + start for path, start in zip(paths, starts, strict=True)]


def _offset(start: Any) -> str:
    """One spelling for 1.5, "1.5" and "1.50"; none for the start of the recording."""
    seconds = as_number(start)
    if seconds is None:
        return f"@{start}" if start else ""
    return f"@{seconds:.10g}" if seconds else ""
