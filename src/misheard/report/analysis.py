"""An analysis as text: the score, the diagnosis, then the head of each table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from misheard.analysis.analysis import Analysis
from misheard.analysis.confusions import Substitution, TokenErrors
from misheard.analysis.keywords import Keywords
from misheard.report.escape import for_terminal
from misheard.report.summary import detection_cells, format_counts, format_summary, percent
from misheard.report.tables import format_table

Confusion = TypeVar("Confusion", Substitution, TokenErrors)


def format_analysis(analysis: Analysis, top: int = 10, by_rate: bool = False) -> str:
    sections = [format_summary(analysis.score)]
    if analysis.errors:
        sections += [*_explanations(analysis, top), *_confusions(analysis, top, by_rate)]
    if analysis.keywords:
        sections.append(_keywords(analysis.keywords, analysis.score.metric, top))
    if outside := analysis.out_of_vocabulary:
        sections.append(
            f"Out of vocabulary: {percent(outside.rate)}% of the reference tokens "
            f"[ {outside.tokens} / {analysis.score.ref_len} ], with {outside.errors} of the errors"
        )
    sections += _groups(analysis, top)
    if analysis.oracle:
        rows = [
            (each.depth, percent(each.rate), each.errors, each.lists) for each in analysis.oracle
        ]
        header = "Oracle at depth", f"%{analysis.score.metric}", "Errors", "Lists"
        sections.append(format_table(header, rows, "<>>>"))
    return "\n\n".join(sections)


def _explanations(analysis: Analysis, top: int) -> Iterator[str]:
    lines = ["Diagnosis"]
    for number, finding in enumerate(analysis.diagnosis, 1):
        size = f"{finding.errors} of {analysis.score.errors} errors ({finding.share:.0%})"
        lines += [f"  {number}. {size}: {for_terminal(finding.evidence)}"]
        lines += [f"     Try: {finding.lever}"]
    yield "\n".join(lines)
    rows: list[tuple[object, ...]] = []
    for cause in analysis.causes:
        rows.append((cause.name.replace("_", " "), cause.errors, f"{cause.share:.0%}"))
        rows += [(f"  {kind}", count, "") for kind, count in cause.details.items()]
    yield format_table(("Causes", "Errors", "Share"), rows, "<>>")
    if analysis.flips:
        kinds = Counter(flip.kind for flip in analysis.flips)
        rows = []
        for kind, count in kinds.most_common():
            shown = [flip for flip in analysis.flips if flip.kind == kind][: -(-top // len(kinds))]
            rows += [
                (
                    "" if index else kind.replace("_", " "),
                    "" if index else count,
                    _arrow(flip.ref, flip.hyp),
                    flip.id,
                )
                for index, flip in enumerate(shown)
            ]
        yield format_table(("Meaning", "Count", "Such as", "In"), rows, "<><<")


def _confusions(analysis: Analysis, top: int, by_rate: bool) -> Iterator[str]:
    columns = "Count", "Rate", "First in"
    if analysis.substitutions:
        ranked = _head(analysis.substitutions, top, by_rate)
        rows = [(_arrow(each.ref, each.hyp), *_frequency(each)) for each in ranked]
        yield format_table(("Substitutions", *columns), rows, "<>><")
    for title, found in (("Deletions", analysis.deletions), ("Insertions", analysis.insertions)):
        if found:
            rows = [(each.token, *_frequency(each)) for each in _head(found, top, by_rate)]
            yield format_table((title, *columns), rows, "<>><")
    # The others are in the tables above already.
    singles = {(each.ref or "", each.hyp or "") for each in analysis.errors}
    if longer := [each for each in analysis.phrases if (each.ref, each.hyp) not in singles][:top]:
        phrases = [(_arrow(each.ref, each.hyp), each.count, each.utterances[0]) for each in longer]
        yield format_table(("Phrases", "Count", "First in"), phrases, "<><")


def _head(found: Sequence[Confusion], top: int, by_rate: bool) -> Sequence[Confusion]:
    return (sorted(found, key=lambda each: -each.rate) if by_rate else found)[:top]


def _frequency(each: Substitution | TokenErrors) -> tuple[int, str, object]:
    return each.count, f"{each.rate:.0%}" if each.rate >= 0.01 else "<1%", each.utterances[0]


def _arrow(ref: str, hyp: str) -> str:
    return f"{ref or '*'} → {hyp or '*'}"


def _keywords(keywords: Keywords, metric: str, top: int) -> str:
    if not keywords.each:
        return "No keyword occurs on either side. Each line of --keywords is one whole phrase."
    found = [("all", keywords.overall), *list(keywords.each.items())[:top]]
    rows = [(name, *detection_cells(each)) for name, each in found]
    header = "Keywords", "Precision", "Recall", "F1", "In ref", "In hyp"
    return (
        f"%B-{metric} {format_counts(keywords.biased)}\n"
        f"%U-{metric} {format_counts(keywords.unbiased)}\n{format_table(header, rows, '<>>>>>')}"
    )


def _groups(analysis: Analysis, top: int) -> Iterator[str]:
    for name, groups in analysis.groups.items():
        shown = groups if name == "length" else groups[:top]
        rows = [
            (
                each.name,
                each.utterances,
                each.counts.ref_len,
                percent(each.counts.rate),
                each.counts.errors,
                f"{each.share:.0%}",
            )
            for each in shown
        ]
        title = f"By {for_terminal(name)}"
        header = title, "Utterances", "Tokens", f"%{analysis.score.metric}", "Errors", "Share"
        hidden = f"\n  and {len(groups) - len(shown)} more, with lower rates"
        yield format_table(header, rows, "<>>>>>") + hidden * (len(shown) < len(groups))
