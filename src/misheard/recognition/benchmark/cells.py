"""A benchmark's cells, and the curves that they make."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from misheard.analysis.comparison.leaderboard.board import Leaderboard
from misheard.analysis.comparison.resampling import Interval
from misheard.data.catalogue import headings
from misheard.data.counts import format_rate
from misheard.data.description import Described
from misheard.data.escape import for_terminal
from misheard.data.tables import Section, Table
from misheard.errors import examples, plural
from misheard.recognition.conditions import Condition
from misheard.recognition.outcomes import Transcription
from misheard.scoring.score import Score

RTF_LEGEND = "RTF is seconds of decoding for each second of audio."
_DELAYS = ("first_word", "word_delay", "finalization", "request")


class Cell(NamedTuple):
    """One model on one data set under one condition.

    `set` is the name of its column in the leaderboard. `rtf` is None if every clip failed.
    """

    model: str
    data: str
    condition: Condition
    set: str
    settings: dict[str, Any]
    score: Score
    rtf: float | None
    transcription: Transcription
    interval: Interval | None = None


class DataSetColumn(NamedTuple):
    """A data set. `resampled`, `units` and `speakers` are as in a `Comparison`."""

    name: str
    language: str | None
    metric: str
    signature: str
    utterances: int
    unlabelled: int
    resampled: str
    units: int
    speakers: int | None


class Curve(NamedTuple):
    """Each model's cells along one condition's severity, from `start` to `end`.

    Clean audio comes first, at None, unless it has a place of its own on the scale.
    """

    data: DataSetColumn
    family: str
    unit: str
    start: float
    end: float
    points: dict[str, list[tuple[float | None, Cell]]]


@dataclass(frozen=True, repr=False)
class Benchmark(Described):
    """A leaderboard of models, with the runs behind it.

    `result["whisper", "test-other", "clean"]` is a cell. `models` maps each name to its
    BACKEND:NAME, and `files` are those that it was read from.
    """

    title: str
    seed: int
    models: dict[str, str]
    columns: list[DataSetColumn]
    cells: list[Cell]
    files: list[str]
    leaderboard: Leaderboard

    def __getitem__(self, key: tuple[str, str, str]) -> Cell:
        for cell in self.cells:
            if (cell.model, cell.data, cell.condition.name) == key:
                return cell
        raise KeyError(key)

    @property
    def curves(self) -> list[Curve]:
        graded = (cell.condition for cell in self.cells if cell.condition.severity is not None)
        families = {condition.family: condition for condition in graded}
        curves = (self._curve(each, like) for each in self.columns for like in families.values())
        return [curve for curve in curves if max(map(len, curve.points.values())) > 1]

    def _curve(self, column: DataSetColumn, like: Condition) -> Curve:
        # A higher SNR is milder.
        sign = -1 if "noise" in like.kind else 1
        points: dict[str, list[tuple[float | None, Cell]]] = {}
        for cell in (cell for cell in self.cells if cell.data == column.name):
            if cell.condition.kind == "clean":
                place = 1.0 if like.kind == "speed" else None
            elif cell.condition.family == like.family:
                place = cell.condition.severity
            else:
                continue
            points.setdefault(cell.model, []).append((place, cell))
        for each in points.values():
            each.sort(key=lambda point: (point[0] is not None, sign * (point[0] or 0)))
        places = [place for place, _ in next(iter(points.values())) if place is not None]
        return Curve(column, like.family, like.severity_unit, places[0], places[-1], points)

    def __repr__(self) -> str:
        return f"<Benchmark {self.title!r}: {len(self.cells)} cells>"

    def sections(self) -> list[Section]:
        paragraphs = ("\n".join(map(for_terminal, x)) for x in (gap_lines(self), model_lines(self)))
        return [*self.leaderboard.sections(), *delay_table(self.cells), *filter(None, paragraphs)]

    def fields(self) -> dict[str, Any]:
        languages = {column.name: column.language for column in self.columns}
        return {
            "title": self.title,
            "seed": self.seed,
            "models": self.models,
            "data": [column._asdict() for column in self.columns],
            "leaderboard": self.leaderboard.fields(),
            "results": [
                {
                    "model": cell.model,
                    # TOML has dates, which JSON has not.
                    "settings": json.loads(json.dumps(cell.settings, default=str)),
                    "data": cell.data,
                    "language": languages[cell.data],
                    "condition": cell.condition.name,
                    "severity": cell.condition.severity,
                    "severity_unit": cell.condition.severity_unit or None,
                    "interval": cell.interval,
                    **run_fields(cell.rtf, cell.transcription),
                    **cell.score.fields(),
                }
                for cell in self.cells
            ],
        }


def run_fields(rtf: float | None, heard: Transcription) -> dict[str, Any]:
    names = "audio_seconds", "decode_seconds", "latency", "reused", "failed"
    return {"rtf": rtf, **{name: getattr(heard, name) for name in names}}


def format_rtf(rtf: float | None) -> str:
    if rtf is None:
        return "-"
    return f"{rtf:.3f}" if rtf >= 0.01 else f"{rtf:.4f}"


def delay_table(cells: list[Cell]) -> list[Table]:
    """Accuracy beside the median delays, for the runs that streamed or went to a server."""
    rows = []
    for cell in cells:
        found = {**cell.score.metrics.get("streaming", {}), "request": cell.transcription.latency}
        medians = [(found.get(name) or {}).get("median") for name in _DELAYS]
        if any(each is not None for each in medians):
            shown = ("-" if each is None else f"{1000 * each:.0f}" for each in medians)
            rows.append((cell.model, cell.set, format_rate(cell.score.deciding), *shown))
    header = headings("delay.median", "set", "delay.rate", *(f"delay.{name}" for name in _DELAYS))
    return [Table(header, rows, "<<>>>>>")] if rows else []


def gap_lines(result: Benchmark) -> Iterator[str]:
    """What was not scored, and why. Each set of missing utterances is given once."""
    for each in result.columns:
        if each.unlabelled:
            yield f"{each.name}: left out {plural(each.unlabelled, 'clip')} with no reference."
    runs: dict[tuple[str, tuple[object, ...]], list[Cell]] = {}
    for cell in result.cells:
        if cell.score.missing:
            runs.setdefault((cell.data, tuple(cell.score.missing)), []).append(cell)
    for (name, missing), cells in runs.items():
        first = cells[0]
        where = (
            f"{first.model}, {first.condition.name}" if len(cells) == 1 else f"{len(cells)} runs"
        )
        reason = first.transcription.failed.get(str(missing[0]), "it has a reference but no clip")
        if len(missing) > 1:
            reason = f"the first: {reason}"
        yield (
            f"{name}: {plural(len(missing), 'utterance')} missing in {where}, counted as "
            f"deletions: {examples(missing)} ({reason})"
        )


def model_lines(result: Benchmark) -> Iterator[str]:
    for name, model in result.models.items():
        settings = {cell.data: cell.settings for cell in result.cells if cell.model == name}
        described = {data: _describe(each) for data, each in settings.items()}
        if len(set(described.values())) == 1:
            yield f"{name}: {model}, {described.popitem()[1]}"
        else:
            yield from (f"{name} on {data}: {model}, {each}" for data, each in described.items())


def _describe(settings: dict[str, Any]) -> str:
    pairs = (f"{k}={json.dumps(v, ensure_ascii=False, default=str)}" for k, v in settings.items())
    return " ".join(pairs) or "default settings"
