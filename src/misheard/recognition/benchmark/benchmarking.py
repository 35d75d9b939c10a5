"""Run every model on every data set under every condition, and rank them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, Unpack

from misheard.analysis.comparison.leaderboard.building import compare_set, ranked
from misheard.formats.source import Path, within
from misheard.recognition.benchmark.cells import Benchmark, Cell, DataSetColumn
from misheard.recognition.benchmark.config import Config, Entry, read_config
from misheard.recognition.conditions import Condition
from misheard.recognition.outcomes import Stages
from misheard.recognition.run_options import RunOptions, checked_run
from misheard.recognition.transcription import Transcriber
from misheard.scoring.options import spelled_out


@spelled_out(RunOptions)
def benchmark(
    config: Path | Mapping[str, Any] | Config,
    *,
    allow_commands: bool = False,
    progress: Stages | None = None,
    **options: Unpack[RunOptions],
) -> Benchmark:
    """Score models on data sets under conditions, as docs/reference/benchmarking.md describes.

    Args:
        config: The path of a TOML file, or the same as a mapping, whose models may be functions.
            A file's relative paths start from its folder.
        allow_commands: As for `read_audio`. The configuration cannot turn it on.
        progress: A function, called with each run's name and number of clips. It returns a
            context manager, whose value is called with each number of clips finished.

    Raises:
        InputError: Something in the configuration is bad. Nothing has been decoded.
    """
    running = checked_run(options, RunOptions)
    plan = config if isinstance(config, Config) else read_config(config, allow_commands)
    with within(plan.name):
        cells = list(_run(plan, running, progress))
    return _ranked(plan, cells)


def _ranked(plan: Config, cells: list[Cell]) -> Benchmark:
    """The result, whose leaderboard has a set for each data set under each condition."""
    sets, columns = [], {}
    for data, condition in product(plan.data.values(), plan.conditions):
        name = _set_name(plan, data.name, condition)
        scores = {cell.model: cell.score for cell in cells if cell.set == name}
        sets.append(compare_set(name, scores, seed=plan.seed))
        found = sets[-1].comparison
        columns[data.name] = DataSetColumn(
            name=data.name,
            language=found.language,
            metric=found.metric,
            signature=found.signature,
            utterances=len(data.clips.references),
            unlabelled=data.unlabelled,
            resampled=found.resampled,
            units=found.units,
            speakers=found.speakers,
        )
    speeds = {}
    for entry in plan.models:
        runs = [cell.transcription for cell in cells if cell.model == entry.name]
        if seconds := sum(run.decode_seconds for run in runs):
            speeds[entry.name] = sum(run.audio_seconds for run in runs) / seconds
    prices = {entry.name: entry.price for entry in plan.models if entry.price is not None}
    board = replace(ranked(sets, speeds, prices), title=plan.title, files=plan.files)
    cells = [cell._replace(interval=board[cell.model].sets[cell.set].interval) for cell in cells]
    models = {entry.name: entry.model.name for entry in plan.models}
    return Benchmark(plan.title, plan.seed, models, [*columns.values()], cells, plan.files, board)


def _set_name(plan: Config, data: str, condition: Condition) -> str:
    is_plain = len(plan.conditions) == 1 and condition.kind == "clean"
    return data if is_plain else f"{data} {condition.name}"


def _run(plan: Config, running: dict[str, Any], stages: Stages | None) -> Iterator[Cell]:
    # One model is in memory at a time. The first is checked last, and so need not load twice.
    for entry in plan.models[1:]:
        with _runner(plan, entry, running) as runner:
            _check(plan, entry, runner)
    for entry in plan.models:
        with _runner(plan, entry, running) as runner:
            if entry is plan.models[0]:
                _check(plan, entry, runner)
            yield from _cells(plan, entry, runner, stages)


def _runner(plan: Config, entry: Entry, running: dict[str, Any]) -> Transcriber:
    """A model's runner. An option is for the models that take it; if none does, it is an error."""
    for option, trait in (("device", "takes_device"), ("concurrency", "concurrency")):
        takers = [each for each in plan.models if getattr(each.model.backend, trait)]
        if takers and entry not in takers:
            running = {**running, option: None}
    return Transcriber(entry.model, **running)


def _check(plan: Config, entry: Entry, runner: Transcriber) -> None:
    for name, settings in entry.settings.items():
        with within(f"models.{entry.name} on {name}"):
            plan.data[name].clips.check(runner, settings, plan.conditions[0])


def _cells(
    plan: Config, entry: Entry, runner: Transcriber, stages: Stages | None
) -> Iterator[Cell]:
    for (data, settings), condition in product(entry.settings.items(), plan.conditions):
        name = _set_name(plan, data, condition)
        stage = f"{entry.name}, {name}"
        run = plan.data[data].clips.measure(runner, settings, condition, stage, stages)
        yield Cell(
            entry.name, data, condition, name, settings, run.score, run.rtf, run.transcription
        )
