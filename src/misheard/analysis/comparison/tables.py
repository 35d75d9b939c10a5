"""A comparison's tables of metrics, groups and changes, and the cells that they share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from misheard.analysis.comparison.changes import Changes
from misheard.analysis.comparison.groups import GroupComparison
from misheard.analysis.comparison.metrics import MetricComparison
from misheard.analysis.comparison.resampling import Interval
from misheard.analysis.comparison.verdicts import System
from misheard.data.catalogue import counted, headings, in_form, labelled, say, title_of
from misheard.data.counts import format_rate
from misheard.data.tables import Section, Table, figures_table, paragraph
from misheard.scoring.metric import METRICS


def metric_table(name: str, systems: Mapping[str, MetricComparison]) -> Table:
    base = next(iter(systems.values()))
    metric = METRICS[name].judged_by(base.headline)

    def ends(interval: Interval | None, sign: str = "") -> str:
        return range_text(*(metric.show(end, sign) for end in interval)) if interval else "-"

    def change(own: MetricComparison) -> list[str]:
        if not own.verdict:
            return ["", "", "", ""]
        difference = metric.show(own.difference, "+"), ends(own.difference_interval, "+")
        return [*difference, p_text(own.p_value), title_of("verdict.word", own.verdict)]

    header = [metric.heading, figure_title(name, base), say("interval")]
    rows = [[key, metric.show(own.value), ends(own.interval)] for key, own in systems.items()]
    if len(systems) == 1:
        return figures_table(header, rows)
    rows = [row + change(own) for row, own in zip(rows, systems.values(), strict=True)]
    return Table([*header, *_test_headings()], rows, "<>>>>><")


def _test_headings() -> list[str]:
    return [*headings("change", "interval"), "p", say("verdict")]


def figure_title(metric: str, figure: MetricComparison) -> str:
    return in_form(METRICS[metric].title_of(figure.headline), figure.as_spoken)


def group_table(title: str, metric: str, groups: Sequence[GroupComparison], number: int) -> Table:
    """How the system with this number differs from the baseline in each group."""
    rows = []
    for group in groups:
        base, own = group.systems[0], group.systems[number]
        size = counted(group.resampled, group.units)
        rates = format_rate(base.counts), format_rate(own.counts)
        cells = change_cells(own, is_silent=not base.counts.ref_len)
        rows.append((group.name, size, *rates, *cells, title_of("verdict.word", str(own.verdict))))
    header = title, say("resampled"), say("by.before", metric=metric), say("by.after")
    return Table([*header, *_test_headings()], rows, "<>>>>>><")


def change_cells(system: System, is_silent: bool) -> tuple[str, str, str]:
    """The difference from the baseline, its interval, and p."""
    if system.difference is None or system.p_value is None:
        return "", "", ""
    # With no reference tokens, a rate is the count of errors itself.
    scale = 1 if is_silent else 100
    interval = interval_text(system.difference_interval, "+", scale)
    return f"{scale * system.difference:+.2f}", interval, p_text(system.p_value)


def interval_text(interval: Interval | None, sign: str = "", scale: int = 100) -> str:
    if interval is None:
        return "-"
    return range_text(*(f"{scale * end:{sign}.2f}" for end in interval))


def range_text(low: str, high: str) -> str:
    return say("range", low=low, high=high)


def p_text(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}" if value >= 0.001 else "<0.001"


def change_sections(name: str, changes: Changes, top: int) -> Iterator[Section]:
    mapsswe, mcnemar = changes.mapsswe, changes.mcnemar
    segments = counted("segment", mapsswe.segments)
    flipped = say("changes.sentences", gained=mcnemar.gained, lost=mcnemar.lost)
    totals = say("changes.totals", fixed=changes.fixed, introduced=changes.introduced)
    yield paragraph(
        [
            labelled(name, totals),
            f"  MAPSSWE  p {p_text(mapsswe.p_value)}, Z {mapsswe.z:.2f}, {segments}",
            f"  McNemar  p {p_text(mcnemar.p_value)}, {flipped}",
        ]
    )
    if changes.causes:
        causes = [
            (title_of("cause", cause), fixed, introduced, f"{introduced - fixed:+}")
            for cause, fixed, introduced in changes.causes
        ]
        yield figures_table(headings("cause", "fixed", "introduced", "change"), causes)
    if worse := [each[:3] for each in changes.utterances[:top] if each.after > each.before]:
        yield figures_table(headings("worse.utterances", "before", "after"), worse)
    if words := [each for each in changes.words[:top] if each.introduced > each.fixed]:
        yield figures_table(headings("worse.words", "fixed", "introduced"), words)
