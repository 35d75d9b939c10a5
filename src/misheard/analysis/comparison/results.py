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
from misheard.data.description import Fields, Tabular, flattened
from misheard.data.escape import for_terminal
from misheard.data.tables import Section, Table, percent
from misheard.errors import plural

_OF_CHANGES = ("utterances", "words", "causes")
_BY_ERRORS = [
    "Tokens are those of the alternatives that each system chose, so error counts are tested:",
    "Change is the difference in errors, per 100 of the baseline's tokens.",
]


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
        sections: list[Section] = [self.table()]
        if spoken := [each.as_spoken for each in self.systems if each.as_spoken]:
            sections.append(self.table(f"As spoken ({self.as_spoken})", spoken))
        verdicts = []
        for system in self.systems[1:]:
            verdicts += [self.verdict(system), wording.what_would_settle(self, system)]
        verdicts += [self.lead()] if len(self.systems) > 2 else []
        failed = [f"Regression, by the rule {x.rule}: {x.sentence}" for x in self.breaches if gate]
        notes = [f"{name}: {note}" for name, note in self.failures_notes.items()]
        for lines in (notes + self.shaky_intervals(), verdicts, failed):
            if lines:
                sections.append("\n".join(for_terminal(line) for line in lines if line))
        sections += [*self.metric_tables(), *self._group_tables(top), self.method()]
        for system in self.systems[1:]:
            if system.changes is not None:
                sections += tables.change_sections(system.name + self._form, system.changes, top)
        return sections

    @property
    def _form(self) -> str:
        """What follows the title of anything that is counted on the deciding rate."""
        return ", as spoken" if self.judged_as_spoken else ""

    def shaky_intervals(self) -> list[str]:
        """A sentence for each system whose rate's interval rests on a few utterances."""
        noun = "recording" if self.metric == "DER" else "utterance"
        return [
            f"The interval of {each.name} rests on {plural(each.rests_on, noun)}, so it is rough."
            for each in map(self.deciding, self.systems)
            if each.rests_on
        ]

    def table(self, title: str = "System", systems: Sequence[System] = ()) -> Table:
        """A row for each system. One system alone has no change to show."""
        counts = ("Errors", "Tokens") if self.tested == "errors" else ()
        figures = ("Errors",) if self.is_silent else (f"%{self.metric}", *counts, "95% interval")
        changes = ("Change", "95% interval", "p") if len(self.systems) > 1 else ()
        header = title, *figures, *changes
        rows = [
            (each.name, *self._figures(each), *tables.change_cells(each, self.is_silent))[
                : len(header)
            ]
            for each in systems or [x.as_written or x for x in self.systems]
        ]
        return Table(header, rows, "<".ljust(len(header), ">"))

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
                title = f"{system.name} by {by}{self._form}"
                if len(shown) < len(groups):
                    title += f" ({len(shown)} of {len(groups)})"
                yield tables.group_table(for_terminal(title), self.metric, shown, number)

    def method(self) -> str:
        """What was compared, and how."""
        labels = ", ".join(filter(None, (self.dataset, self.language)))
        lines = [f"Test set: {labels}"] if labels else []
        lines += self.gaps()
        if self.unshared:
            lines.append(f"Left out as not shared: {plural(self.unshared, 'reference')}.")
        if names := ", ".join(self.uncompared):
            lines.append(f"Not compared, as only some systems have it: {names}. Ask for it again.")
        if self.is_silent:
            lines.append("The references are silent, so errors are counted in place of a rate.")
        if self.tested == "errors":
            lines += _BY_ERRORS
        lines.append(f"Resampled {self.resampling()}.")
        if len(self.systems) > 2:
            lines.append("Each change's p and interval are corrected for all the pairs (Holm).")
        if count := sum(map(len, self.groups.values())):
            lines.append(f"A group's p and interval are corrected for {plural(count, 'group')}.")
        return "\n".join([*map(for_terminal, lines), f"Signature: {self.signature}"])

    def gaps(self) -> list[str]:
        """A sentence for each system that lacks hypotheses."""
        skipped = self.signature.settings["missing"] == "skip"
        outcome = "left out for every system" if skipped else "counted as deletions"
        return [
            f"{name} has no hypothesis for {plural(count, 'utterance')}: {outcome}."
            for name, count in ((each.name, len(each.missing)) for each in self.systems)
            if count
        ]

    def resampling(self) -> str:
        """What was resampled, and so what the intervals hold for."""
        text = plural(self.units, self.resampled)
        if self.resampled == "utterance" and self.speakers:
            text += f"; with just {plural(self.speakers, 'speaker')}, this holds for those only"
        elif self.resampled == "utterance":
            text += "; speakers are not known, so the intervals may be too narrow"
        if self.stretches:
            text += f". The less certain of that and of {self.stretches} stretches of time counts"
        return text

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
