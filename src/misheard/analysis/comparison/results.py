"""A comparison's result: the rates, a verdict on each system, and what changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields as fields_of
from functools import cached_property

from misheard.analysis.comparison import tables, wording
from misheard.analysis.comparison.compared import Compared
from misheard.analysis.comparison.gate import Breach, find_breaches
from misheard.analysis.comparison.groups import GroupComparison
from misheard.analysis.comparison.verdicts import System
from misheard.data.catalogue import headings, in_form, labelled, say, title_of
from misheard.data.description import Fields, Tabular, flattened
from misheard.data.escape import for_terminal
from misheard.data.tables import Section, Table, figures_table, paragraph, percent

_OF_CHANGES = ("utterances", "words", "causes")


class Comparison(Compared, Tabular):
    """Systems beside a baseline, which is the first. `Compared` describes the attributes."""

    TABLES = ("systems", *_OF_CHANGES, "groups")

    def lead(self) -> str:
        """One sentence that names the best system, and says whether its lead is real."""
        return wording.lead(self)

    def verdict(self, system: System) -> str:
        """One plain sentence; or two, where how the text is written changes the verdict."""
        return wording.verdict(self, system)

    @cached_property
    def breaches(self) -> list[Breach]:
        """Each rule of `--fail-on-regression` that a system breaks."""
        return find_breaches(self)

    @property
    def regressions(self) -> dict[str, str]:
        """The systems that fail `--fail-on-regression`, each with the first reason."""
        found: dict[str, str] = {}
        for system, rule, _, sentence in self.breaches:
            reason = sentence.removeprefix(f"{system} ").removesuffix(".")
            found.setdefault(system, rule if rule == "worse" else reason)
        return found

    @property
    def regressed(self) -> bool:
        return bool(self.breaches)

    def sections(self, top: int = 5, gate: bool = True) -> list[Section]:
        """With `gate`, they include any rules of `--fail-on-regression` that are broken."""
        notes = [labelled(name, note) for name, note in self.failures_notes.items()]
        notes += [wording.shaky_interval(self, each) for each in self.systems]
        verdicts = []
        for system in self.systems[1:]:
            verdicts += [self.verdict(system), wording.what_would_settle(self, system)]
        if len(self.systems) > 2:
            verdicts.append(self.lead())
            verdicts += [wording.metric_lead(self, name) for name in self.further_metrics]
        breaches = self.breaches if gate else []
        failed = [say("gate.breach", rule=each.rule, sentence=each.sentence) for each in breaches]
        sections: list[Section | None] = [self.table(), self.spoken_table()]
        sections += map(paragraph, (notes, verdicts, failed))
        sections += [*self.metric_tables(), *self._group_tables(top), self.method()]
        for system in self.systems[1:]:
            if system.changes is not None:
                title = in_form(system.name, self.judged_as_spoken)
                sections += tables.change_sections(title, system.changes, top)
        return [section for section in sections if section]

    def table(self) -> Table:
        """A row for each system, with its rate as written."""
        return self._table(say("system"), [each.as_written or each for each in self.systems])

    def spoken_table(self) -> Table | None:
        """The same as spoken, if that is another rate."""
        spoken = [each.as_spoken for each in self.systems if each.as_spoken]
        title = say("spoken.profile", profile=self.as_spoken)
        return self._table(title, spoken) if spoken else None

    def _table(self, title: str, systems: Sequence[System]) -> Table:
        counts = headings("errors", "tokens") if self.tested == "errors" else []
        rate = [f"%{self.metric}", *counts, say("interval")]
        header = [title, *(headings("errors") if self.is_silent else rate)]
        rows = [[each.name, *self._figures(each)] for each in systems]
        if len(systems) > 1:
            header += [*headings("change", "interval"), "p"]
            for row, system in zip(rows, systems, strict=True):
                row += tables.change_cells(system, self.is_silent)
        return figures_table(header, rows)

    def _figures(self, system: System) -> tuple[str | int, ...]:
        errors, ref_len = system.counts.errors, system.counts.ref_len
        if self.is_silent:
            return (round(errors, 2),)
        counts = (errors, ref_len) if self.tested == "errors" else ()
        return percent(system.rate), *counts, tables.interval_text(system.interval)

    def metric_tables(self) -> list[Table]:
        found = []
        for name in self.further_metrics:
            headlines = {each.name: each.metrics[name] for each in self.systems}
            costs = {system: each.cost for system, each in headlines.items() if each.cost}
            found += [tables.metric_table(name, each) for each in (headlines, costs) if each]
        return found

    def _group_tables(self, top: int) -> Iterator[Table]:
        """The first groups of each grouping, and every other that has a clear verdict."""
        for by, groups in self.groups.items():
            for number, system in enumerate(self.systems[1:], 1):
                clear = (x for x in groups[top:] if x.systems[number].verdict != "unclear")
                shown = [*groups[:top], *clear]
                title = say("by.system", name=system.name, by=title_of("grouping", by))
                title = in_form(title, self.judged_as_spoken)
                if len(shown) < len(groups):
                    title += say("by.some", shown=len(shown), all=len(groups))
                yield tables.group_table(for_terminal(title), self.metric, shown, number)

    def method(self) -> str:
        """What was compared, and how."""
        return paragraph(wording.method(self))

    def fields(self) -> Fields:
        systems = []
        for system in self.systems:
            fields = {**self.system_fields(system), "missing": system.missing}
            fields["failures_note"] = self.failures_notes.get(system.name)
            if changes := system.changes:
                fields |= {
                    "mapsswe": changes.mapsswe._asdict(),
                    "mcnemar": changes.mcnemar._asdict(),
                }
                fields |= {x: [each._asdict() for each in getattr(changes, x)] for x in _OF_CHANGES}
            systems.append(fields)
        shown = {each.name: getattr(self, each.name) for each in fields_of(self) if each.repr}
        second = self.runner_up
        lead = second and {"name": second.name, **_rate_fields(self.deciding(second))}
        shown |= {"systems": systems, "best": self.best, "runner_up": lead}
        if self.groups:
            shown["groups"] = {x: list(map(_group_fields, own)) for x, own in self.groups.items()}
        breaches = [each._asdict() for each in self.breaches]
        gate = {"passed": not breaches, "max_increase": self.max_increase, "breaches": breaches}
        return shown | {"gate": gate}

    def system_fields(self, system: System) -> Fields:
        fields = {"name": system.name, **_rate_fields(system)}
        if system.changes:
            fields |= {"fixed": system.fixed, "introduced": system.introduced}
            fields["summary"] = self.verdict(system)
            if self.tested == "errors":
                fields["tested"] = self.tested
        if system.as_spoken:
            fields["as_spoken"] = {"normalize": self.as_spoken, **_rate_fields(system.as_spoken)}
            fields["verdict_as_written"] = system.verdict_as_written
        if system.as_written and system.verdict:
            fields["as_written"] = system.as_written.test
        if system.metrics:
            fields["metrics"] = {name: each.fields() for name, each in system.metrics.items()}
        return fields

    def rows(self, table: str = "systems") -> list[Fields]:
        if table == "systems":
            return [flattened(self.system_fields(system)) for system in self.systems]
        if table == "groups":
            return [
                {"by": by, "group": group.name, "utterances": group.utterances}
                | {"system": system.name, **flattened(_rate_fields(system))}
                for by, groups in self.groups.items()
                for group in groups
                for system in group.systems
            ]
        return [
            {"system": system.name, **row._asdict()}
            for system in self.systems
            for row in getattr(system.changes, table, ())
        ]


def _rate_fields(system: System) -> Fields:
    fields = {**system.counts.count_fields(), "interval": system.interval}
    fields["rests_on"] = system.rests_on
    return fields | system.test


def _group_fields(group: GroupComparison) -> Fields:
    systems = [{"name": each.name, **_rate_fields(each)} for each in group.systems]
    return group._asdict() | {"systems": systems}
