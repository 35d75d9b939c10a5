"""A comparison's result: the rates, a verdict on each system, and what changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from dataclasses import fields as fields_of
from functools import cached_property

from misheard.analysis.comparison.changes import Changes
from misheard.analysis.comparison.metrics import MetricComparison
from misheard.analysis.comparison.resampling import Interval, Sample
from misheard.analysis.comparison.verdicts import System, judge, with_spoken
from misheard.data.description import Described, Fields, flattened
from misheard.data.escape import for_terminal
from misheard.data.tables import Section, Table, percent
from misheard.errors import plural, require_choice
from misheard.scoring.metric import METRICS
from misheard.scoring.settings import Signature

TABLES = ("systems", "utterances", "words", "causes")
_CHANGE_FIELDS = "difference difference_interval relative_reduction p_value verdict".split()
_BY_ERRORS = [
    "Tokens are those of the alternatives that each system chose, so error counts are tested:",
    "Change is the difference in errors, per 100 of the baseline's tokens.",
]


@dataclass(frozen=True)
class Comparison(Described):
    """Systems beside a baseline, which is the first.

    `resampled` is "speaker", "utterance" or, for the DER, "recording"; `units` is their number.

    `speakers` is how many are known, if all are. `tested` is "rates"; or "errors" where each
    system's reference length is that of the alternatives that it chose. `stretches` is how many
    parts of meetings were resampled too, for whichever result is less certain. `as_spoken` names
    the profile of each system's second rate, and `judged_as_spoken` tells whether that decides.
    """

    systems: list[System]
    metric: str
    signature: Signature
    resampled: str
    units: int
    speakers: int | None
    dataset: str | None
    language: str | None
    tested: str = "rates"
    stretches: int = 0
    as_spoken: str | None = None
    judged_as_spoken: bool = False
    # The counts as written and, if there is a second rate, as spoken.
    samples: Sequence[Sample] = field(default=(), repr=False, compare=False)

    def against(self, baseline: str) -> Comparison:
        """The same rates tested against another baseline, without the changes and metrics."""
        require_choice("baseline", baseline, [each.name for each in self.systems])
        systems = sorted(self.systems, key=lambda each: each.name != baseline)
        judged = judge(systems, self.samples[0])
        if spoken := [each.as_spoken for each in systems if each.as_spoken]:
            judged = with_spoken(judged, judge(spoken, self.samples[1]), self.judged_as_spoken)
        return replace(self, systems=judged)

    def deciding(self, system: System) -> System:
        """The form of a system's result that gives the verdict: as spoken, or as written."""
        return system.as_spoken if self.judged_as_spoken and system.as_spoken else system

    @cached_property
    def ranking(self) -> list[str]:
        """The systems' names, fewest errors first."""
        ranked = sorted(self.systems, key=lambda each: self.deciding(each).counts.errors)
        return [each.name for each in ranked]

    @property
    def best(self) -> str:
        return self.ranking[0]

    @cached_property
    def runner_up(self) -> System | None:
        """The second best system, tested against the best."""
        others = self.against(self.best).systems[1:]
        return next((each for each in others if each.name == self.ranking[1]), None)

    def lead(self) -> str:
        """One sentence that names the best system, and says whether its lead is real."""
        if (second := self.runner_up) is None:
            return ""
        best = self.deciding(self.against(self.best).systems[0])
        own = self.deciding(second)
        spoken = " as spoken" if self.judged_as_spoken else ""
        if own.counts.errors == best.counts.errors:
            return f"{best.name} and {own.name} make the fewest errors{spoken}."
        gap = f"{1 - best.counts.errors / own.counts.errors:.1%} fewer errors"
        doubt = ", but that could be chance" if second.verdict == "unclear" else ""
        return (
            f"{best.name} is the best{spoken}, with {gap} than the runner-up, {own.name}{doubt} "
            f"(p {_p(own.p_value)})."
        )

    @property
    def regressions(self) -> dict[str, str]:
        """The systems that fail `--fail-on-regression`, each with the reason."""
        baseline, *others = self.systems
        skips = self.signature.settings["missing"] == "skip"
        found = {each.name: "worse" for each in others if each.verdict == "worse"}
        for each in others:
            # What is skipped is never judged, even if the baseline lacks it too.
            lacking = {*map(str, each.missing)} - {*map(str, () if skips else baseline.missing)}
            if lacking and (skips or each.counts.errors > baseline.counts.errors):
                found.setdefault(each.name, f"lacks {plural(len(lacking), 'utterance')}")
        return found

    @property
    def is_silent(self) -> bool:
        """Whether the references have no speech, so that only counts of errors mean anything."""
        return not any(each.counts.ref_len for each in self.systems)

    @property
    def regressed(self) -> bool:
        return bool(self.regressions)

    def sections(self, top: int = 5) -> list[Section]:
        sections: list[Section] = [self.table()]
        if spoken := [each.as_spoken for each in self.systems if each.as_spoken]:
            sections.append(self.table(f"As spoken ({self.as_spoken})", spoken))
        verdicts = [*map(self.verdict, self.systems[1:])]
        verdicts += [self.lead()] if len(verdicts) > 1 else []
        sections.append("\n".join(map(for_terminal, verdicts)))
        sections += self.metric_tables()
        sections.append(self.method())
        for system in self.systems[1:]:
            if system.changes is not None:
                sections += _changes(system.name, system.changes, top)
        return sections

    def table(self, title: str = "System", systems: Sequence[System] = ()) -> Table:
        """A row for each system. One system alone has no change to show."""
        counts = ("Errors", "Tokens") if self.tested == "errors" else ()
        figures = ("Errors",) if self.is_silent else (f"%{self.metric}", *counts, "95% interval")
        changes = ("Change", "95% interval", "p") if len(self.systems) > 1 else ()
        header = title, *figures, *changes
        rows = [
            (each.name, *self._figures(each), *self._change_cells(each))[: len(header)]
            for each in systems or self.systems
        ]
        return Table(header, rows, "<".ljust(len(header), ">"))

    def _figures(self, system: System) -> tuple[str | int, ...]:
        errors, ref_len = system.counts.errors, system.counts.ref_len
        if self.is_silent:
            return (round(errors, 2),)
        counts = (errors, ref_len) if self.tested == "errors" else ()
        return percent(system.rate), *counts, _interval(system.interval)

    def _change_cells(self, system: System) -> tuple[str, str, str]:
        if system.difference is None or system.p_value is None:
            return "", "", ""
        # With no reference tokens, a rate is the count of errors itself.
        scale = 1 if self.is_silent else 100
        interval = _interval(system.difference_interval, "+", scale)
        return f"{scale * system.difference:+.2f}", interval, _p(system.p_value)

    def metric_tables(self) -> list[Table]:
        further = [name for name in self.systems[0].metrics if name != self.metric.lower()]
        tables = []
        for name in further:
            found = {each.name: each.metrics[name] for each in self.systems}
            costs = {system: each.cost for system, each in found.items() if each.cost}
            tables += [_metric_table(name, each) for each in (found, costs) if each]
        return tables

    def method(self) -> str:
        """What was compared, and how."""
        labels = ", ".join(filter(None, (self.dataset, self.language)))
        stricter = any(
            each.verdict_as_written == "unclear"
            and (ends := each.difference_interval)
            and ends[0] * ends[1] > 0
            for each in self.systems
        )
        lines = [f"Test set: {labels}"] if labels else []
        lines += self.gaps()
        if self.is_silent:
            lines.append("The references are silent, so errors are counted in place of a rate.")
        if self.tested == "errors":
            lines += _BY_ERRORS
        resampled = f"Resampled {self.resampling()}."
        if len(self.systems) > 2:
            resampled += " p is corrected for several systems (Holm)."
        elif stricter:
            resampled += " p is stricter than the interval when few utterances differ."
        lines.append(resampled)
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

    def verdict(self, system: System) -> str:
        """One plain sentence; or two, where how the text is written changes the verdict."""
        baseline = self.systems[0]
        written = self._sentence(baseline, system)
        if not (baseline.as_spoken and system.as_spoken):
            return written
        spoken = f"As spoken, {self._sentence(baseline.as_spoken, system.as_spoken)}"
        if system.as_spoken.verdict == system.verdict_as_written:
            return spoken if self.judged_as_spoken else written
        if self.judged_as_spoken:
            return f"{spoken} How the text is written changes the verdict: as written, {written}"
        return f"{written} How the text is written changes the verdict. {spoken}"

    def _sentence(self, baseline: System, system: System) -> str:
        change = system.counts.errors - baseline.counts.errors
        if not change:
            return f"{system.name} makes as many errors as {baseline.name}."
        reduction, verdict = system.relative_reduction, system.verdict_as_written
        size = round(abs(change), 2) if reduction is None else f"{abs(reduction):.1%}"
        noun = "seconds of error" if self.metric == "DER" else "error" if size == 1 else "errors"
        errors = f"{size} {'more' if change > 0 else 'fewer'} {noun}"
        if verdict == "unclear":
            too_few = f"one {self.resampled} is too few to judge"
            doubt = too_few if self.units < 2 else "that could be chance"
            return f"{system.name} makes {errors} than {baseline.name}, but {doubt}."
        few = self.resampled == "utterance" and self.speakers
        scope = (
            f", for {'this speaker' if few == 1 else f'these {few} speakers'} only" if few else ""
        )
        return f"{system.name} is {verdict} than {baseline.name}, with {errors}{scope}."

    def fields(self) -> Fields:
        systems = []
        for system in self.systems:
            fields = {**self.system_fields(system), "missing": system.missing}
            if changes := system.changes:
                fields |= {
                    "mapsswe": changes.mapsswe._asdict(),
                    "mcnemar": changes.mcnemar._asdict(),
                }
                fields |= {x: [each._asdict() for each in getattr(changes, x)] for x in TABLES[1:]}
            systems.append(fields)
        shown = {each.name: getattr(self, each.name) for each in fields_of(self) if each.repr}
        second = self.runner_up
        lead = second and {"name": second.name, **_rate_fields(self.deciding(second))}
        return shown | {"systems": systems, "best": self.best, "runner_up": lead}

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
        if system.metrics:
            fields["metrics"] = {name: each.fields() for name, each in system.metrics.items()}
        return fields

    def rows(self, table: str) -> list[Fields]:
        if table == "systems":
            return [flattened(self.system_fields(system)) for system in self.systems]
        return [
            {"system": system.name, **row._asdict()}
            for system in self.systems
            for row in getattr(system.changes, table, ())
        ]


def _rate_fields(system: System) -> Fields:
    changed = _CHANGE_FIELDS if system.verdict else ()
    fields = {**system.counts.count_fields(), "interval": system.interval}
    return fields | {name: getattr(system, name) for name in changed}


def _metric_table(name: str, systems: Mapping[str, MetricComparison]) -> Table:
    headline = next(iter(systems.values())).headline
    show = METRICS[name].judged_by(headline).show

    def ends(interval: Interval | None, sign: str = "") -> str:
        return " to ".join(show(end, sign) for end in interval) if interval else "-"

    rows = []
    for system, own in systems.items():
        change = show(own.difference, "+"), ends(own.difference_interval, "+"), _p(own.p_value)
        cells = (*change, own.verdict) if own.verdict else ("",) * 4
        rows.append((system, show(own.value), ends(own.interval), *cells))
    title, figure = METRICS[name].heading, METRICS[name].figure_titles.get(headline, headline)
    header = title, figure, "95% interval", "Change", "95% interval", "p", "Verdict"
    kept = slice(None if len(systems) > 1 else 3)
    return Table(header[kept], [row[kept] for row in rows], "<>>>>><"[kept])


def _interval(interval: Interval | None, sign: str = "", scale: int = 100) -> str:
    if interval is None:
        return "-"
    return " to ".join(f"{scale * end:{sign}.2f}" for end in interval)


def _p(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}" if value >= 0.001 else "<0.001"


def _changes(name: str, changes: Changes, top: int) -> Iterator[Section]:
    mapsswe, mcnemar = changes.mapsswe, changes.mcnemar
    segments = plural(mapsswe.segments, "segment")
    sentences = f"{mcnemar.gained} now right, {mcnemar.lost} now wrong"
    yield (
        f"{for_terminal(name)}: {changes.fixed} fixed, {changes.introduced} introduced\n"
        f"  MAPSSWE  p {_p(mapsswe.p_value)}, Z {mapsswe.z:.2f}, {segments}\n"
        f"  McNemar  p {_p(mcnemar.p_value)}, {sentences}"
    )
    if changes.causes:
        causes = [(x.replace("_", " "), a, b, f"{b - a:+}") for x, a, b in changes.causes]
        yield Table(("Cause", "Fixed", "Introduced", "Change"), causes, "<>>>")
    if worse := [each[:3] for each in changes.utterances[:top] if each.after > each.before]:
        yield Table(("Utterances that got worse", "Before", "After"), worse, "<>>")
    if words := [each for each in changes.words[:top] if each.introduced > each.fixed]:
        yield Table(("Tokens that got worse", "Fixed", "Introduced"), words, "<>>")
