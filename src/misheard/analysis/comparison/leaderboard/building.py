"""Score every system on every test set, and rank them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Any, TypeAlias, Unpack, cast

from misheard.analysis.comparison.comparison import compare_scores
from misheard.analysis.comparison.leaderboard.board import Leaderboard
from misheard.analysis.comparison.leaderboard.folders import name_of
from misheard.analysis.comparison.leaderboard.ranking import (
    SetResult,
    Standing,
    figures_of,
    rank_systems,
)
from misheard.analysis.comparison.leaderboard.sources import SetSource, Sources
from misheard.analysis.comparison.verdicts import System
from misheard.data.frames import is_frame
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote, require_choice
from misheard.formats import source
from misheard.formats.reading import read_sides
from misheard.formats.source import within
from misheard.formats.tables.system_columns import read_system_table
from misheard.pairing.inputs import Texts
from misheard.pairing.speakers import Speakers, with_speakers
from misheard.scoring.metric import METRICS, Metric
from misheard.scoring.metric_options import installed_options
from misheard.scoring.options import ReadingOptions, ScoreOptions, among, spelled_out, table_of
from misheard.scoring.result import Result
from misheard.scoring.settings import read_metrics
from misheard.scoring.systems import as_score, score_systems

Sets: TypeAlias = Mapping[str, Mapping[str, Texts | Result]]


class LeaderboardOptions(ScoreOptions, ReadingOptions, total=False):
    """How every set is read and scored, unless a TOML file gives a set its own options."""


@spelled_out(LeaderboardOptions)
def leaderboard(
    results: source.Path | Iterable[source.Path | Result] | Sets,
    *,
    rtfx: Mapping[str, float] | None = None,
    price: Mapping[str, float] | None = None,
    without: Collection[str] = (),
    rank_by: str | None = None,
    **options: Unpack[LeaderboardOptions],
) -> Leaderboard:
    """Rank systems over several test sets.

    Args:
        results: A folder of `SET/ref` and `SET/SYSTEM` files in any format; a TOML file; a list
            of folders or stored results; or `{SET: {"ref": refs, SYSTEM: hyps or Score}}`. A table
            with the references and a column for each system is one set.
        rtfx: Each system's speed, in seconds of audio for each second of work.
        price: Each system's price, in any one unit.
        without: The names of sets and systems to leave out.
        rank_by: A further metric, such as "punctuation", to measure and to rank by.

    >>> board = leaderboard({"news": {"ref": ["a b"], "old": ["a x"], "new": ["a b"]}})
    >>> [(each.name, each.rank, each.average) for each in board.systems]
    [('new', 1, 0.0), ('old', 2, 0.5)]
    """
    not_ours = options.keys() - table_of(LeaderboardOptions).keys()
    if not_ours and (unknown := not_ours - installed_options().keys()):
        raise TypeError(f"unknown keyword {min(unknown)!r}; see help(misheard.leaderboard)")
    metric = None if rank_by is None else METRICS.require(rank_by)._replace(name=rank_by)
    without = [without] if isinstance(without, str) else without
    found = Sources(without)
    is_several = isinstance(results, Iterable) and not isinstance(results, str | Mapping)
    is_several = is_several and not is_frame(results)
    for each in cast("Iterable[Any]", results if is_several else [results]):
        found.add(each)
    for own in found.sets.values():
        if own.table is not None:
            own.ref, own.systems = read_system_table(own.table, among(ReadingOptions, options))
    systems = dict.fromkeys(name for each in found.sets.values() for name in each.systems)
    figures = {"rtfx": {**found.figures["rtfx"], **(rtfx or {})}}
    figures["price"] = {**found.figures["price"], **(price or {})}
    _check_figures(figures, systems)
    for name in {*without} - {*map(name_of, found.ignored)}:
        require_choice("set or system to leave out", name, {**found.sets, **systems})
    sets = []
    read: set[Path] = set()
    for name, own in found.sets.items():
        if not own.systems and isinstance(own.ref, Path):
            found.ignored.append(own.ref)
        given = [
            own.table,
            own.ref,
            *own.systems.values(),
            *found.options.values(),
            *own.options.values(),
        ]
        paths = [each for each in given if isinstance(each, Path)]
        found.files += map(str, paths)
        own.systems = {key: each for key, each in own.systems.items() if key not in without}
        if own.systems and name not in without:
            read.update(paths)
            chosen = {**found.options, **options, **own.options}
            with within(name):
                if rank_by:
                    chosen["metrics"] = {rank_by: {}} | read_metrics(chosen.get("metrics") or ())
                sets.append(_score_set(name, own, chosen))
    if not sets:
        raise InputError("there is no system to rank; put each one's hypotheses beside its ref")
    board = ranked(sets, **figures, by=metric)
    ignored = [str(path) for path in dict.fromkeys(found.ignored) if path not in read]
    return replace(board, title=found.title or board.title, files=found.files, ignored=ignored)


def ranked(
    sets: list[SetResult],
    rtfx: Mapping[str, float],
    price: Mapping[str, float],
    by: Metric | None = None,
) -> Leaderboard:
    """The leaderboard of sets that are scored already, `by` a metric or else the deciding rate."""
    averaged = _of_one_kind([each for each in sets if figures_of(each.comparison, by)])
    by = by and _with_one_headline(by, averaged)
    standings = {each.name: each for each in rank_systems(averaged, by)}
    cells: dict[str, dict[str, System]] = {name: {} for name in standings}
    for each in sets:
        for system in each.comparison.systems:
            cells.setdefault(system.name, {})[each.name] = system
    systems = []
    for name, own in cells.items():
        standing = standings.get(name) or Standing(name, None, None, None, [], {})
        systems.append(standing._replace(sets=own, rtfx=rtfx.get(name), price=price.get(name)))
    names = [each.name for each in averaged]
    return Leaderboard(systems, {each.name: each for each in sets}, names, rank_by=by)


def _with_one_headline(metric: Metric, sets: list[SetResult]) -> Metric:
    """The metric with the headline that it has in all these sets."""
    headlines = {x.comparison.systems[0].metrics[metric.name].headline: x.name for x in sets}
    if not headlines:
        raise InputError(f"no set has a figure for {metric.name}; rank by another metric")
    if len(headlines) > 1:
        found = " and ".join(f"{headline} in {name}" for headline, name in headlines.items())
        raise InputError(f"{metric.name} gives {found}, which have no average; use --without SET")
    return metric.judged_by(*headlines)


def _of_one_kind(sets: list[SetResult]) -> list[SetResult]:
    """The sets to average: those with rates of words, else those with DERs, else silent ones."""
    with_rates = [each for each in sets if not each.comparison.is_silent]
    return [each for each in with_rates if each.comparison.metric != "DER"] or with_rates or sets


def _check_figures(figures: Mapping[str, Mapping[str, Any]], systems: Collection[str]) -> None:
    for kind, values in figures.items():
        for name, value in values.items():
            require_choice(f"system with the {kind}", name, systems)
            if not (isinstance(value, int | float) and isfinite(value) and value >= 0):
                raise InputError(f"the {kind} of {name} must be 0 or more, not {quote(value)}")


def _score_set(name: str, own: SetSource, options: dict[str, Any]) -> SetResult:
    ref, systems = own.ref, {key: as_score(each) for key, each in own.systems.items()}
    files = {key: each for key, each in systems.items() if isinstance(each, Path)}
    speakers, reading = options.pop("speakers_file", None), among(ReadingOptions, options)
    scoring = {key: value for key, value in options.items() if key not in reading}
    with _offering_to_leave_out(files):
        if files and isinstance(ref, Path):
            ref, hyps = read_sides(ref, [*files.values()], **reading)
            systems |= zip(files, hyps, strict=True)
        if speakers and isinstance(ref, Transcripts):
            ref, speakers = with_speakers(ref, speakers), None
        scores = score_systems(ref, systems, scoring)
    return compare_set(name, scores, speakers)


@contextmanager
def _offering_to_leave_out(files: Mapping[str, Path]) -> Iterator[None]:
    """A file that cannot be scored may be no system's at all, so its error says so too."""
    try:
        yield
    except InputError as error:
        for name, path in files.items():
            if re.search(
                rf"^{re.escape(name)}: |(?<!\S){re.escape(str(path))}[ ,:;/\\]", str(error)
            ):
                remedy = f"If {path.name} is no system's, add --without {shlex.quote(name)}"
                raise InputError(f"{error}. {remedy}") from None
        raise


def compare_set(
    name: str, scores: Mapping[str, Result], speakers: Speakers | None = None, seed: int = 0
) -> SetResult:
    """One test set's intervals and tests, under the name of its language if that can be told."""
    comparison = compare_scores(scores, speakers, seed, known=None)
    if not comparison.language and (language := next(iter(scores.values())).ref_language):
        comparison = replace(comparison, language=language.code)
    return SetResult(name, scores, comparison)
