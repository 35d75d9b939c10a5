"""Rows with named columns, from a table or JSON Lines, gathered into `Transcripts`."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from typing import Any

from misheard.errors import quote
from misheard.formats import columns
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts, require_unique


class Records:
    """Values are stored by column, which takes far less memory than a dict for each row."""

    def __init__(self, source: Source, format: str) -> None:
        self._source = source
        self._format = format
        self._lines = array("i")
        self._columns: dict[str, list[Any]] = {}

    def add(self, line: int, row: Mapping[str, Any]) -> None:
        if row.keys() != self._columns.keys():
            for name in row:
                if name not in self._columns:
                    self._columns[name] = [None] * len(self._lines)
        for name, values in self._columns.items():
            values.append(row.get(name))
        self._lines.append(line)

    def names(self) -> list[str]:
        return list(self._columns)

    def __len__(self) -> int:
        return len(self._lines)

    def transcripts(self, layout: columns.Layout) -> list[Transcripts]:
        ids = self._ids(layout)
        taken = (*layout.texts, layout.id)
        fields = {name: values for name, values in self._columns.items() if name not in taken}
        return [
            Transcripts(
                ids,
                self._texts(name),
                source=self._source.name,
                format=self._format,
                column=name,
                fields=fields,
            )
            for name in layout.texts
        ]

    def _texts(self, name: str) -> list[str]:
        for line, text in zip(self._lines, self._columns[name], strict=True):
            if not isinstance(text, str):
                found = "null or absent" if text is None else quote(text)
                raise self._source.error(
                    line,
                    f'{quote(name)} is {found}, not a string; write "" where nothing was said',
                )
        return self._columns[name]

    def _ids(self, layout: columns.Layout) -> list[str] | None:
        if layout.id is not None:
            ids = self._labels(layout.id)
        elif layout.audio is not None and all(
            isinstance(path, str) and path.strip() for path in self._columns[layout.audio]
        ):
            ids = self._with_offsets(self._labels(layout.audio))
            # With both sides in each row, nothing depends on these ids.
            if len(layout.texts) > 1 and len(set(ids)) < len(ids):
                return None
        else:
            return None
        otherwise = "name another column with --id-column"
        require_unique(ids, self._lines, self._source.name, otherwise)
        return ids

    def _labels(self, name: str) -> list[str]:
        labels = []
        for line, value in zip(self._lines, self._columns[name], strict=True):
            label = str(value).strip() if isinstance(value, str | int | float) else ""
            if not label:
                raise self._source.error(line, f"no id under {quote(name)}; give each row one")
            labels.append(label)
        return labels

    def _with_offsets(self, paths: list[str]) -> list[str]:
        """Segments of one recording share its path, and differ in where they start."""
        names = columns.matching(self._columns, columns.START)
        if not names:
            return paths
        starts = (_seconds(start) for start in self._columns[names[0]])
        return [
            f"{path}@{start}" if start else path for path, start in zip(paths, starts, strict=True)
        ]


def _seconds(start: Any) -> str:
    """One spelling for 1.5, "1.5" and "1.50"; none for the start of the recording."""
    try:
        return f"{float(start):.10g}" if float(start) else ""
    except (TypeError, ValueError):
        return str(start or "")
