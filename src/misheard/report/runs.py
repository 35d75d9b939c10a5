"""The reports of `benchmark` and `tune`: the same report, with a view of their own."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace

from misheard.analysis.comparison.comparison import compare_scores
from misheard.analysis.study import study
from misheard.data.catalogue import say, title_of, worded_in
from misheard.data.description import Fields
from misheard.formats.output import refuse_overwriting
from misheard.formats.source import Path
from misheard.recognition.benchmark.cells import Benchmark, Curve, delay_table
from misheard.recognition.tuning.chapters import (
    Tuning,
    Usage,
    as_keyword,
    caveats,
    how_to_use,
    spell,
)
from misheard.recognition.tuning.trial_results import Confirmation, ranked
from misheard.report.document import write_document
from misheard.report.html_report import require_reportable, with_audio, write_leaderboard
from misheard.report.page_data.metrics_data import sections_data
from misheard.scoring.score import Score


def write_benchmark(result: Benchmark, path: Path, *, lang: str = "en") -> None:
    """Write a benchmark's report: its leaderboard, its curves, and every cell's errors."""
    refuse_overwriting(output := os.fspath(path), result.files)
    runs = [
        {
            "system": cell.model,
            "set": cell.set,
            "model": f"{result.models[cell.model]} {spell(cell.settings)}".strip(),
            "failure": next(iter(cell.transcription.failed.values()), None),
        }
        for cell in result.cells
    ]
    with worded_in(lang):
        curves, delays = list(map(_curve, result.curves)), sections_data(delay_table(result.cells))
        write_leaderboard(
            result.leaderboard, output, result.title, runs=runs, curves=curves, delays=delays
        )


def _curve(curve: Curve) -> Fields:
    """Each model's points are a severity, or None for clean audio, and the name of a set."""
    points = [[name, [(x, cell.set) for x, cell in own]] for name, own in curve.points.items()]
    unit = title_of("severity_unit", curve.unit)
    return curve._asdict() | {"data": curve.data.name, "unit": unit, "points": points}


def write_tuning(
    result: Tuning,
    path: Path,
    usage: Usage = as_keyword,
    inputs: Iterable[str] = (),
    *,
    lang: str = "en",
) -> None:
    """Write a search's report: what to use, the trials, and the errors of each."""
    refuse_overwriting(output := os.fspath(path), [result.source, *inputs])
    trials = {trial.name: trial.score for trial in result.trials}
    parts = {
        "held out": (_scores(result.confirmation), result.confirmation.comparison),
        "tuning part": (trials, compare_scores(trials, known=None)),
    }
    if hotwords := result.hotwords:
        parts["hotwords"] = _scores(hotwords.confirmation), hotwords.confirmation.comparison
    with worded_in(lang):
        titles, sets = _titles(result), {}
        for name, (scores, comparison) in parts.items():
            require_reportable(scores, output)
            # One model's trials share its mistakes, so their agreement says nothing of a reference.
            studied = study(scores, comparison=replace(comparison, titles=titles), audited=False)
            sets[name] = with_audio(studied, output) | {"baseline": next(iter(scores))}
        view = _tuning(result, usage, titles)
        write_document(output, result.model, sets, tuning=view, titles=titles)


def _titles(result: Tuning) -> dict[str, str]:
    """What the page calls the parts and the systems, which have no names from the user."""
    own = ("held out", "tuning part", "hotwords", "baseline", "boosting")
    trials = {x.name: say("tuning.trial", number=x.number) for x in result.trials if x.number}
    return {name: title_of("tuning.name", name) for name in own} | trials


def _scores(confirmation: Confirmation) -> dict[str, Score]:
    pairs = zip(confirmation.comparison.systems, confirmation.runs, strict=True)
    return {system.name: run.score for system, run in pairs}


def _rate(score: Score) -> float | None:
    return score.rate if score.ref_len else None


def _choice(result: Tuning, name: str) -> Fields:
    """The page's heading, and what stands before its command. Only a proven gain is advised."""
    if not result.chosen.number:
        return {"heading": say("tuning.keep"), "how": say("tuning.how_baseline")}
    heading = say("tuning.use", name=name) if result.verdict == "better" else say("tuning.unproven")
    return {"heading": heading, "how": how_to_use(result.confirmation, name)}


def _tuning(result: Tuning, usage: Usage, titles: Mapping[str, str]) -> Fields:
    hotwords = result.hotwords
    return {
        **{key: getattr(result, key) for key in ("metric", "condition", "seed")},
        **_choice(result, titles[result.chosen.name]),
        "caveats": list(caveats(result)),
        "chosen": result.chosen.name,
        "command": usage(result.chosen.settings),
        "trials": [
            {
                "name": trial.name,
                "number": trial.number,
                "settings": spell(
                    {x: y for x, y in trial.settings.items() if x in result.searched}
                ),
                "rate": _rate(trial.score),
                "spoken": trial.spoken and _rate(trial.spoken),
                "rtf": trial.rtf,
                "failed": len(trial.failed),
            }
            for trial in ranked(result.trials)
        ],
        "refused": [(spell(each.point), each.reason) for each in result.refused],
        "hotwords": hotwords
        and {
            "words": hotwords.words,
            "how": how_to_use(hotwords.confirmation, say("tuning.them")),
            "command": usage(hotwords.settings) if hotwords.confirmation.gains else None,
            "found": [each.overall.fields() for each in (hotwords.before, hotwords.after)],
        },
    }
