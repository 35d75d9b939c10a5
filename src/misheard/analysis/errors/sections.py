"""An analysis as sentences and tables: the score, the diagnosis, then the head of each table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import ceil
from typing import TypeVar

from misheard.analysis.errors.confusions import Substitution, TokenErrors
from misheard.analysis.errors.diagnosis import Finding
from misheard.analysis.errors.explanation import Forgiven
from misheard.analysis.errors.findings import Findings
from misheard.analysis.errors.flips import Flip
from misheard.data.catalogue import counted, headings, labelled, rate_name, say, sentences, title_of
from misheard.data.counts import format_rate
from misheard.data.escape import for_terminal
from misheard.data.tables import Section, Table, figures_table, paragraph, percent
from misheard.metrics.keywords import describe_keywords
from misheard.scoring.groups import Group
from misheard.scoring.score import Score

Confusion = TypeVar("Confusion", Substitution, TokenErrors)


def analysis_sections(analysis: Findings, top: int, by_rate: bool) -> Iterator[Section]:
    score = analysis.score
    yield score.summary().text if score.ref_len else _on_silence(score)
    shown_below = {"keywords", *(analysis.groups.keys() & {"speaker"})}
    yield from score.detail_sections(shown_below)
    if analysis.errors:
        yield from _explanations(analysis, top)
        yield from _confusions(analysis, top, by_rate)
    if analysis.keywords:
        yield from describe_keywords(score.metrics["keywords"], score.metric, top)
    if outside := analysis.out_of_vocabulary:
        counts = f"{outside.tokens} / {score.ref_len}"
        yield say("unknown_words", rate=percent(outside.rate), counts=counts, errors=outside.errors)
    for by, groups in analysis.groups.items():
        yield _groups(score, by, groups, top)
    if analysis.oracle:
        rows = [
            (each.depth, percent(each.rate) if score.ref_len else "-", each.errors, each.lists)
            for each in analysis.oracle
        ]
        header = say("oracle.depth"), f"%{score.metric}", *headings("errors", "oracle.lists")
        yield figures_table(header, rows)


def _on_silence(score: Score) -> str:
    """With no words in the references, a rate means nothing."""
    sentence = say("silent.clips", wrong=score.sentence_errors, count=score.sentences)
    return paragraph([sentence, labelled(say("signature"), str(score.signature))])


def without_finding(finding: Finding, score: Score) -> str:
    """A sentence with the rate if a finding's errors were gone; none if there is no rate."""
    if finding.rate_without is None:
        return ""
    name = rate_name(score.metric, score.deciding is not score)
    return say("finding.without", metric=name, rate=f"{percent(finding.rate_without)}%")


def _finding(number: int, finding: Finding, score: Score) -> str:
    ref, hyp, count, key = finding.example
    total, share = counted("error", score.deciding.errors), f"{finding.share:.0%}"
    size = say("finding.size", errors=finding.errors, total=total, share=share)
    where = say("finding.times", count=count) if count > 1 else say("finding.in", id=key)
    lines = [
        finding.evidence,
        sentences(size, without_finding(finding, score)),
        labelled(say("such_as"), f"{_arrow(ref, hyp)} ({where})"),
        labelled(say("finding.try"), finding.lever),
    ]
    if finding.command:
        lines.append(f"     {finding.command}")
    return f"  {number}. " + "\n     ".join(map(for_terminal, lines))


def _explanations(analysis: Findings, top: int) -> Iterator[Section]:
    if analysis.diagnosis:
        numbered = enumerate(analysis.diagnosis, 1)
        yield "\n".join([say("diagnosis"), *(_finding(*x, analysis.score) for x in numbered)])
    rows: list[tuple[object, ...]] = []
    for cause in analysis.causes:
        rows.append((title_of("cause", cause.name), cause.errors, f"{cause.share:.0%}"))
        rows += [(f"  {title_of('detail', x)}", count, "") for x, count in cause.details.items()]
    # The diagnosis above may count as spoken, and these counts never do.
    title = say("causes.written" if analysis.score.as_spoken else "causes")
    yield figures_table([title, *headings("errors", "share")], rows)
    if note := analysis.score.judges.of(analysis.errors[0].id).lexicon.missing_extra:
        yield note
    if analysis.forgiven:
        yield _forgiven(analysis.forgiven, top)
    if analysis.flips:
        yield _meaning(analysis.flips, top)


def _forgiven(forgiven: list[Forgiven], top: int) -> Table:
    """Each kind with its count, and an equal share of the rows for its commonest cases."""
    kinds: Counter[str] = Counter()
    for each in forgiven:
        kinds[each.kind] += each.count
    rows: list[tuple[object, ...]] = []
    for kind, count in kinds.most_common():
        cases = [each for each in forgiven if each.kind == kind][: ceil(top / len(kinds))]
        for index, each in enumerate(cases):
            heading = ("", "") if index else (title_of("forgiven", kind), count)
            rows.append((*heading, _arrow(each.ref, each.hyp), each.count))
    return Table(headings("forgiven", "count", "such_as", "times"), rows, "<><>")


def _meaning(flips: list[Flip], top: int) -> Table:
    """Each kind of flip with its count, and an equal share of the rows for different examples."""
    kinds = Counter(sorted(flip.kind for flip in flips))
    rows: list[tuple[object, ...]] = []
    for kind, count in kinds.most_common():
        first_in: dict[str, Hashable] = {}
        for flip in sorted(flips, key=lambda each: str(each.id)):
            if flip.kind == kind and len(first_in) < top / len(kinds):
                first_in.setdefault(_arrow(flip.ref, flip.hyp), flip.id)
        for index, example in enumerate(first_in.items()):
            heading = ("", "") if index else (title_of("flip", kind), count)
            rows.append((*heading, *example))
    return Table(headings("flips", "count", "such_as", "in"), rows, "<><<")


def _confusions(analysis: Findings, top: int, by_rate: bool) -> Iterator[Section]:
    columns = "count", "rate", "first_in"
    if analysis.substitutions:
        ranked = _head(analysis.substitutions, top, by_rate)
        rows = [(_arrow(each.ref, each.hyp), *_frequency(each)) for each in ranked]
        yield Table(headings("substitutions", *columns), rows, "<>><")
    for title, found in (("deletions", analysis.deletions), ("insertions", analysis.insertions)):
        if found:
            rows = [(each.token, *_frequency(each)) for each in _head(found, top, by_rate)]
            yield Table(headings(title, *columns), rows, "<>><")
    if longer := analysis.longer_phrases[:top]:
        phrases = [(_arrow(each.ref, each.hyp), each.count, each.utterances[0]) for each in longer]
        yield Table(headings("phrases", "count", "first_in"), phrases, "<><")


def _head(found: Sequence[Confusion], top: int, by_rate: bool) -> Sequence[Confusion]:
    return (sorted(found, key=lambda each: -each.rate) if by_rate else found)[:top]


def _frequency(each: Substitution | TokenErrors) -> tuple[int, str, object]:
    return each.count, f"{each.rate:.0%}" if each.rate >= 0.01 else "<1%", each.utterances[0]


def _arrow(ref: str, hyp: str) -> str:
    return f"{ref or '*'} → {hyp or '*'}"


def _groups(score: Score, by: str, groups: list[Group], top: int) -> Table:
    shown = groups if by == "length" else groups[:top]
    title = say("by", by=for_terminal(title_of("grouping", by)))
    if len(shown) < len(groups):
        title += say("by.worst", shown=len(shown), all=len(groups))
    if score.metric == "DER":
        # It has no tokens, and its one metric is the rate.
        times = [(x.name, x.utterances, format_rate(x.counts), f"{x.share:.0%}") for x in shown]
        return figures_table([title, say("recordings"), "%DER", say("share")], times)
    header = [title, *headings("utterances", "tokens"), f"%{score.metric}"]
    header += headings("errors", "share")
    rows = [
        [name, size, counts.ref_len, format_rate(counts), counts.errors, f"{share:.0%}"]
        for name, size, counts, share, *_ in shown
    ]
    for name, result in score.metrics.items():
        if name in groups[0].metrics:
            headline, _ = result.metric.headline_of(result)
            header.append(labelled(result.metric.heading, result.metric.title_of(headline)))
            for row, each in zip(rows, shown, strict=True):
                row.append(result.metric.show(each.metrics.get(name, {}).get(headline)))
    return figures_table(header, rows)
