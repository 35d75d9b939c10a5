"""A comparison's tables of metrics, groups and changes, and the cells that they share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from misheard.analysis.comparison.changes import Changes
from misheard.analysis.comparison.groups import GroupComparison
from misheard.analysis.comparison.metrics import MetricComparison
from misheard.analysis.comparison.resampling import Interval
from misheard.analysis.comparison.verdicts import System
from misheard.data.escape import for_terminal
from misheard.data.tables import Section, Table, percent
from misheard.errors import plural
from misheard.scoring.metric import METRICS


def metric_table(name: str, systems: Mapping[str, MetricComparison]) -> Table:
    base = next(iter(systems.values()))
    show = METRICS[name].judged_by(base.headline).show

    def ends(interval: Interval | None, sign: str = "") -> str:
        return " to ".join(show(end, sign) for end in interval) if interval else "-"

    rows = []
    for system, own in systems.items():
        change = show(own.difference, "+"), ends(own.difference_interval, "+"), p_text(own.p_value)
        cells = (*change, own.verdict) if own.verdict else ("",) * 4
        rows.append((system, show(own.value), ends(own.interval), *cells))
    titles = METRICS[name].heading, figure_title(name, base)
    header = *titles, "95% interval", "Change", "95% interval", "p", "Verdict"
    kept = slice(None if len(systems) > 1 else 3)
    return Table(header[kept], [row[kept] for row in rows], "<>>>>><"[kept])


def figure_title(metric: str, figure: MetricComparison) -> str:
    title = METRICS[metric].figure_titles.get(figure.headline, figure.headline)
    return f"{title}, as spoken" if figure.as_spoken else title


def group_table(title: str, metric: str, groups: Sequence[GroupComparison], number: int) -> Table:
    """How the system with this number differs from the baseline in each group."""
    rows = []
    for group in groups:
        base, own = group.systems[0], group.systems[number]
        rates = (percent(each.rate) if each.counts.ref_len else "-" for each in (base, own))
        cells = change_cells(own, is_silent=not base.counts.ref_len)
        rows.append((group.name, plural(group.units, group.resampled), *rates, *cells, own.verdict))
    figures = f"%{metric} before", "after", "Change", "95% interval", "p", "Verdict"
    return Table((title, "Resampled", *figures), rows, "<>>>>>><")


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
    return " to ".join(f"{scale * end:{sign}.2f}" for end in interval)


def p_text(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}" if value >= 0.001 else "<0.001"


def change_sections(name: str, changes: Changes, top: int) -> Iterator[Section]:
    mapsswe, mcnemar = changes.mapsswe, changes.mcnemar
    segments = plural(mapsswe.segments, "segment")
    sentences = f"{mcnemar.gained} now right, {mcnemar.lost} now wrong"
    yield (
        f"{for_terminal(name)}: {changes.fixed} fixed, {changes.introduced} introduced\n"
        f"  MAPSSWE  p {p_text(mapsswe.p_value)}, Z {mapsswe.z:.2f}, {segments}\n"
        f"  McNemar  p {p_text(mcnemar.p_value)}, {sentences}"
    )
    if changes.causes:
        causes = [(x.replace("_", " "), a, b, f"{b - a:+}") for x, a, b in changes.causes]
        yield Table(("Cause", "Fixed", "Introduced", "Change"), causes, "<>>>")
    if worse := [each[:3] for each in changes.utterances[:top] if each.after > each.before]:
        yield Table(("Utterances that got worse", "Before", "After"), worse, "<>>")
    if words := [each for each in changes.words[:top] if each.introduced > each.fixed]:
        yield Table(("Tokens that got worse", "Fixed", "Introduced"), words, "<>>")
