"""A leaderboard, and how it describes itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from misheard.analysis.comparison import wording
from misheard.analysis.comparison.leaderboard.ranking import (
    SetResult,
    Standing,
    figures_of,
    pareto_front,
)
from misheard.analysis.comparison.results import Comparison
from misheard.analysis.comparison.tables import range_text
from misheard.analysis.comparison.verdicts import System
from misheard.data.catalogue import counted, in_form, labelled, listed, say
from misheard.data.description import Fields, Tabular, flattened
from misheard.data.escape import for_terminal
from misheard.data.tables import Best, Section, Table, figures_table, in_pieces, paragraph, percent
from misheard.errors import plural
from misheard.formats.audio.audio_files import is_audio
from misheard.scoring.metric import METRICS, Metric
from misheard.scoring.result import Result

Columns: TypeAlias = dict[str, Callable[[Standing], object]]

_OF_A_SET = "metric signature language resampled units speakers as_spoken judged_as_spoken".split()


@dataclass(frozen=True, repr=False)
class Leaderboard(Tabular):
    """Systems by test sets. `board["whisper"]` is a system's row.

    Attributes:
        systems: Each system's row, best first.
        sets: Each test set's scores and comparison, by its name.
        averaged: The names of the sets that the averages and ranks are of.
        files: The files and folders that it was read from, and those that were left out.
        ignored: Notes, metadata and whatever else was found among the results, and not read.
        rank_by: The metric whose headline gives the ranks, if the error rate does not.
    """

    TABLES = ("systems", "cells")

    systems: list[Standing]
    sets: dict[str, SetResult]
    averaged: Sequence[str]
    title: str = "Leaderboard"
    files: Sequence[str] = ()
    ignored: Sequence[str] = ()
    rank_by: Metric | None = None

    def __getitem__(self, name: str) -> Standing:
        return {each.name: each for each in self.systems}[name]

    def __repr__(self) -> str:
        return (
            f"<Leaderboard: {plural(len(self.systems), 'system')}, {plural(len(self.sets), 'set')}>"
        )

    @property
    def judged_as_spoken(self) -> bool:
        return any(each.comparison.judged_as_spoken for each in self.sets.values())

    @property
    def has_average(self) -> bool:
        """Whether the systems are ranked, and by rates: silent sets have only counts of errors."""
        is_by_rate = self.systems[0].rank is not None and self.rank_by is None
        return is_by_rate and not self.sets[self.averaged[0]].comparison.is_silent

    @property
    def pareto(self) -> dict[str, list[str]]:
        """For "speed" and "price", where given, the systems that none beats on that and errors."""
        costs = {
            "speed": {each.name: -each.rtfx for each in self.systems if each.rtfx is not None},
            "price": {each.name: each.price for each in self.systems if each.price is not None},
        }
        return {name: pareto_front(self.systems, own) for name, own in costs.items() if own}

    def sections(self) -> list[Section]:
        tables = [self.table()]
        if any(each.comparison.as_spoken for each in self.sets.values()):
            tables.append(self.other_table())
        conclusions = paragraph([self.lead(), *self.other_conclusions()])
        notes = map(paragraph, (self.failures(), self.gaps(), self.method()))
        further = self.metric_tables()
        if by := self.rank_by:
            tables.insert(0, further.pop((by.name, str(by.headline))))
        first, *others = map(in_pieces, [*tables, *further.values()])
        parts: list[Section] = [first, conclusions, *others, *notes]
        return [part for part in parts if part]

    def table(self) -> Table:
        """The deciding rates; with the ranking, unless a metric gives that."""
        columns: Columns = {}
        if self.has_average:
            columns[say("average")] = lambda each: _percent(each.average_as_spoken, each.average)
        title = in_form(say("system"), self.judged_as_spoken)
        columns = columns if self.rank_by else self._with_ranking(columns)
        return self._table(title, columns, Comparison.deciding)

    def _with_ranking(self, average: Columns) -> Columns:
        """The columns of ranks, that of the average that gives them, and those of costs."""
        columns: Columns = {}
        if self.systems[0].rank:
            columns[say("board.rank")] = lambda each: each.rank or "-"
            if any(each.tied_with for each in self.systems):
                columns[say("tied")] = self.tied_ranks
            columns |= average
        if "speed" in self.pareto:
            columns["RTFx"] = lambda each: _figure(each.rtfx)
        if "price" in self.pareto:
            columns[say("price")] = lambda each: _figure(each.price)
        return columns

    def tied_ranks(self, standing: Standing) -> str:
        """The ranks of the systems that it cannot be told from, as in "1-3, 5"."""
        return _ranges([self[name].rank or 0 for name in standing.tied_with])

    def other_table(self) -> Table:
        """The rates that do not decide: as written; or as spoken, if a profile was named."""
        if not self.judged_as_spoken:
            title = in_form(say("system"), is_spoken=True)
            return self._table(title, {}, lambda _, cell: cell.as_spoken or cell)
        columns: Columns = {}
        if self.has_average:
            columns[say("average")] = lambda each: _percent(each.average)
        return self._table(say("board.written"), columns, lambda _, cell: cell)

    def _table(
        self,
        title: str,
        columns: Columns,
        form: Callable[[Comparison, System], System],
    ) -> Table:
        header = [title, *columns]
        rows = [[each.name, *(cell(each) for cell in columns.values())] for each in self.systems]
        for name, _, comparison in self.sets.values():
            figure = say("errors").lower() if comparison.is_silent else f"%{comparison.metric}"
            header.append(for_terminal(f"{name} {figure}"))
            cells = {each.name: form(comparison, each) for each in comparison.systems}
            lowest = min(each.rate for each in cells.values()) if len(cells) > 1 else None
            for row, standing in zip(rows, self.systems, strict=True):
                cell = cells.get(standing.name)
                kind = Best if cell and cell.rate == lowest else str
                if cell and comparison.is_silent:
                    row.append(kind(round(cell.counts.errors, 2)))
                else:
                    row.append(kind(_with_interval(cell.rate, cell.interval) if cell else "-"))
        return figures_table(header, rows)

    def metric_tables(self) -> dict[tuple[str, str], Table]:
        """Each further metric's headline and cost, for the systems and sets that have them."""
        figures: dict[tuple[str, str], dict[tuple[str, str], str]] = {}
        for each in self.systems:
            for name, cell in each.sets.items():
                repeats_rate = self.sets[name].comparison.metric == "DER" and not self.rank_by
                for metric, found in () if repeats_rate else cell.metrics.items():
                    for own in filter(None, (found, found.cost)):
                        show = METRICS[metric].judged_by(own.headline).show
                        cells = figures.setdefault((metric, own.headline), {})
                        cells[each.name, name] = _with_interval(own.value, own.interval, show)
        return {key: self._metric_table(*key, cells) for key, cells in figures.items()}

    def _metric_table(self, metric: str, headline: str, cells: dict[tuple[str, str], str]) -> Table:
        by, columns = self.rank_by, {}
        if by and (by.name, by.headline) == (metric, headline):
            columns = self._with_ranking({say("average"): lambda x: by.show(x.metric_average)})
        title = labelled(METRICS[metric].heading, METRICS[metric].title_of(headline))
        header = title, *columns, *map(for_terminal, self.sets)
        rows = [
            [
                each.name,
                *(cell(each) for cell in columns.values()),
                *(cells.get((each.name, name), "-") for name in self.sets),
            ]
            for each in self.systems
        ]
        return figures_table(header, rows)

    def lead(self) -> str:
        """One sentence that names the best system, and says whether its lead is real."""
        best, *others = self.systems
        if best.rank is None:
            return say("board.unranked")
        if not (others and others[0].rank):
            return ""
        if self.rank_by:
            average = say("board.best_average", metric=self.rank_by.heading.lower())
        else:
            form = say("lead.spoken") if self.judged_as_spoken else ""
            average = say("board.lowest_average", form=form)
        key = "board.unclear" if best.tied_with else "board.clear"
        return say(key, best=best.name, average=average, others=listed(best.tied_with))

    def other_conclusions(self) -> Iterator[str]:
        """Any other system that is first as written, and those that are worth their cost."""
        ranked = [each for each in self.systems if each.rank]
        if len(ranked) < 2:
            return
        first = min(ranked, key=lambda each: each.average or 0.0)
        if first.average != ranked[0].average and not self.rank_by:
            yield say("board.first_as_written", name=first.name)
        merit = (self.rank_by.heading if self.rank_by else say("errors")).lower()
        for cost, front in self.pareto.items():
            if front:
                yield say(f"board.unbeaten.{cost}", merit=merit, systems=listed(front))

    def failures(self) -> Iterator[str]:
        for each in self.systems:
            for name in each.sets:
                if note := self.sets[name].scores[each.name].failures_note:
                    yield labelled(say("board.cell", name=each.name, set=name), note)
        for name, _, comparison in self.sets.values():
            warnings = (wording.shaky_interval(comparison, each) for each in comparison.systems)
            yield from (labelled(name, line) for line in warnings if line)

    def gaps(self) -> Iterator[str]:
        yield from self.unranked()
        for name, _, comparison in self.sets.values():
            yield from (labelled(name, line) for line in wording.gaps(comparison))
        if self.ignored:
            named = [path for path in self.ignored if not is_audio(path)]
            if clips := len(self.ignored) - len(named):
                named.append(counted("audio_file", clips))
            yield say("board.ignored", files=listed(named))

    def unranked(self) -> Iterator[str]:
        """Why each system without a rank has none, if others have one."""
        for each in self.systems if self.systems[0].rank else ():
            if lacking := [name for name in self.averaged if each.name not in self._figures(name)]:
                yield say("board.lacking", name=each.name, sets=listed(lacking))

    def _figures(self, name: str) -> dict[str, float]:
        """Each system's figure in the set with this name, of the kind that gives the ranks."""
        return figures_of(self.sets[name].comparison, self.rank_by)

    def unaveraged(self) -> Iterator[str]:
        """The sets that are not in the average, and why."""
        unmeasured = [name for name in self.sets if not self._figures(name)]
        if unmeasured and (by := self.rank_by):
            yield say("board.apart.unmeasured", metric=by.name, sets=listed(unmeasured))
        apart = [x for name, x in self.sets.items() if name not in (*self.averaged, *unmeasured)]
        if silent := [each.name for each in apart if each.comparison.is_silent]:
            yield say("board.apart.silent", sets=listed(silent))
        if of_time := [each.name for each in apart if not each.comparison.is_silent]:
            yield say("board.apart.der", sets=listed(of_time))

    def method(self) -> Iterator[str]:
        yield say("board.method")
        yield from self.unaveraged()
        if any(each.tied_with for each in self.systems):
            yield say("board.ties")
        of_words = (x for x in self.sets.values() if x.comparison.metric != "DER")
        if unknown := [x.name for x in of_words if not x.comparison.speakers]:
            yield say("board.no_speakers", sets=listed(unknown))
        for name, _, each in self.sets.values():
            units = counted(each.resampled, each.units)
            facts = [each.language, say("board.resampled", units=units)]
            facts.append(each.as_spoken and say("board.profile", profile=each.as_spoken))
            yield labelled(name, listed(filter(None, facts)))
            yield "  " + labelled(say("signature"), str(each.signature))

    def fields(self) -> Fields:
        return {
            "title": self.title,
            "systems": list(map(self._system_fields, self.systems)),
            "sets": [
                {"name": name, **{key: getattr(comparison, key) for key in _OF_A_SET}}
                for name, _, comparison in self.sets.values()
            ],
            "averaged": self.averaged,
            "rank_by": self.rank_by and self.rank_by.name,
            "pareto": self.pareto,
            "ignored": self.ignored,
        }

    def rows(self, table: str = "systems") -> list[Fields]:
        """A row for each system, with columns for each set; or in "cells", a row for each cell."""
        systems = list(map(self._system_fields, self.systems))
        if table == "cells":
            cells = ((each, *cell) for each in systems for cell in each["sets"].items())
            return [flattened({"system": x["name"], "set": name, **own}) for x, name, own in cells]
        for each in systems:
            sets = each.pop("sets")
            each |= {name: _brief(sets[name]) for name in self.sets if name in sets}
        return list(map(flattened, systems))

    def _system_fields(self, standing: Standing) -> Fields:
        cells = {
            name: _cell_fields(cell, self.sets[name].scores[standing.name])
            for name, cell in standing.sets.items()
        }
        return {**standing._asdict(), "sets": cells}


def _cell_fields(cell: System, score: Result) -> Fields:
    fields = {**cell.counts.count_fields(), "interval": cell.interval, "missing": cell.missing}
    fields["failures_note"] = score.failures_note
    if spoken := cell.as_spoken:
        fields["as_spoken"] = {**spoken.counts.count_fields(), "interval": spoken.interval}
    if cell.metrics:
        fields["metrics"] = {
            name: {"headline": own.headline, "interval": own.interval, **own.values}
            for name, own in cell.metrics.items()
        }
    return fields


def _brief(cell: Fields) -> Fields:
    spoken = {"rate_as_spoken": cell["as_spoken"]["rate"]} if "as_spoken" in cell else {}
    return {"rate": cell["rate"], "interval": cell["interval"], **spoken}


def _with_interval(
    value: float | None,
    interval: tuple[float, float] | None,
    show: Callable[[float], str] = percent,
) -> str:
    if value is None:
        return "-"
    return f"{show(value)} ({range_text(*map(show, interval))})" if interval else show(value)


def _percent(*rates: float | None) -> str:
    """The first rate that is known."""
    return next((percent(rate) for rate in rates if rate is not None), "-")


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.0f}" if value >= 1000 else f"{value:.3g}"


def _ranges(numbers: Sequence[int]) -> str:
    """Numbers in short, as in "1-3, 5"."""
    ordered = enumerate(sorted(set(numbers)))
    runs = ([x for _, x in run] for _, run in groupby(ordered, lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
