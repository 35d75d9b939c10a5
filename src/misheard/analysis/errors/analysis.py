"""Explain a recogniser's errors: the score, the diagnosis, then the head of each table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import ceil
from typing import Any, TypeVar, Unpack

from misheard.analysis.errors.confusions import Substitution, TokenErrors
from misheard.analysis.errors.diagnosis import Finding
from misheard.analysis.errors.explanation import Forgiven
from misheard.analysis.errors.findings import Findings
from misheard.analysis.errors.flips import Flip
from misheard.analysis.errors.oracle import oracle, with_lists
from misheard.analysis.errors.out_of_vocabulary import read_vocabulary
from misheard.data.counts import format_rate
from misheard.data.description import Fields, Tabular
from misheard.data.escape import for_terminal
from misheard.data.tables import Section, Table, percent
from misheard.errors import InputError, plural
from misheard.formats.nbest import NBest
from misheard.formats.source import Path
from misheard.metrics.keywords import describe_keywords
from misheard.pairing.inputs import Texts, read_paths, reusable
from misheard.pairing.speakers import Speakers, find_speakers, split_speakers
from misheard.scoring.groups import Grouping, Titled, group, groupings
from misheard.scoring.options import Options, spelled_out
from misheard.scoring.result import Result
from misheard.scoring.score import Score
from misheard.scoring.systems import as_score, score_systems

Confusion = TypeVar("Confusion", Substitution, TokenErrors)

_LISTS = (
    "diagnosis causes forgiven substitutions deletions insertions phrases flips hotwords".split()
)


class Analysis(Findings, Tabular):
    """Why a score is what it is. docs/reference/analysis.md describes each part."""

    TABLES = ("confusions", "errors", "worst", "forgiven", "keywords", "groups")

    def sections(self, top: int = 10, by_rate: bool = False) -> list[Section]:
        score = self.score
        shown_below = {"keywords", *(self.groups.keys() & {"speaker"})}
        summary = score.summary().text if score.ref_len else _on_silence(score)
        sections = [summary, *score.detail_sections(shown_below)]
        if self.errors:
            sections += [*_explanations(self, top), *_confusions(self, top, by_rate)]
        if self.keywords:
            sections += describe_keywords(score.metrics["keywords"], score.metric, top)
        if outside := self.out_of_vocabulary:
            sections.append(
                f"Out of vocabulary: {percent(outside.rate)}% of the reference tokens "
                f"[ {outside.tokens} / {score.ref_len} ], with {outside.errors} of the errors"
            )
        sections += _groups(self, top)
        if self.oracle:
            rows = [
                (x.depth, percent(x.rate) if score.ref_len else "-", x.errors, x.lists)
                for x in self.oracle
            ]
            header = "Oracle at depth", f"%{score.metric}", "Errors", "Lists"
            sections.append(Table(header, rows, "<>>>"))
        return sections

    def fields(self) -> Fields:
        fields: Fields = {"score": self.score.fields(), "language": self.language}
        fields |= {name: _each(getattr(self, name)) for name in _LISTS}
        for finding in fields["diagnosis"]:
            finding["example"] = finding["example"]._asdict()
        if self.keywords:
            fields["keywords"] = self.score.metrics["keywords"]
        if self.out_of_vocabulary:
            fields["out_of_vocabulary"] = self.out_of_vocabulary._asdict()
        if self.groups:
            rows = self.rows("groups")
            fields["groups"] = {by: [row for row in rows if row["by"] == by] for by in self.groups}
        if self.oracle:
            fields["oracle"] = _each(self.oracle)
        return fields

    def rows(self, table: str = "errors") -> list[Fields]:
        if table in ("errors", "forgiven"):
            return _each(getattr(self, table))
        if table == "worst":
            return _each(self.worst())
        if table == "keywords":
            return list(self.score.metrics["keywords"]["each"]) if self.keywords else []
        if table == "groups":
            return [
                {"by": by, "name": each.name, "utterances": each.utterances}
                | {**each.counts.count_fields(), "share": each.share}
                | {
                    f"{name}_{key}": x
                    for name, own in each.metrics.items()
                    for key, x in own.items()
                }
                for by, groups in self.groups.items()
                for each in groups
            ]
        rows: list[tuple[object, ...]] = [("substitution", *each) for each in self.substitutions]
        rows += [("deletion", token, "", *rest) for token, *rest in self.deletions]
        rows += [("insertion", "", *each) for each in self.insertions]
        rows += [("phrase", ref, hyp, count, None, ids) for ref, hyp, count, ids in self.phrases]
        names = "kind", "ref", "hyp", "count", "rate", "utterances"
        return [dict(zip(names, row, strict=True)) for row in rows]

    def __repr__(self) -> str:
        return f"<Analysis of {self.score!r}>"


class _WithoutWords(Analysis):
    """The analysis of a `Diarization`. It has groups, and every other table is empty."""

    def __init__(self, result: Any) -> None:
        self.score, self.groups = result, {}
        self.language = result.ref_language and result.ref_language.code
        self.keywords = self.out_of_vocabulary = None
        for name in (*_LISTS, "errors", "words", "oracle"):
            setattr(self, name, [])


@spelled_out(Options)
def analyze(
    ref: Texts | Result,
    hyp: Texts | Result | None = None,
    *,
    by: Grouping | Sequence[Grouping] | None = None,
    speakers: Speakers | None = None,
    utt2spk: Speakers | None = None,
    vocabulary: Iterable[str] | Path | None = None,
    nbest: NBest | None = None,
    **options: Unpack[Options],
) -> Analysis:
    """Explain the errors of hypotheses, of a `Score`, or of a stored result.

    Args:
        ref, hyp: As for `score`; or a `Score` alone. With `nbest` and no `hyp`, each list's first
            is the hypothesis.
        by: What to group by, or a list of those: "speaker", "length", a column of the references,
            a mapping from id to group, or a Series. Or titles for such, as in {"kind": kinds}.
        speakers, utt2spk: As for `compare`.
        vocabulary: The recogniser's words, or the path of a file whose lines start with them.
        nbest: Each utterance's hypotheses, best first; or texts, or a file, with ids <id>-<rank>.
    """
    speakers, scoring = split_speakers(speakers, utt2spk, options)
    given = as_score(ref if hyp is None else hyp)
    if isinstance(given, Result):
        texts, lists = None, None if nbest is None else with_lists({}, {}, nbest)[1]
    else:
        texts, [given] = read_paths(reusable(ref), [hyp])
        given, lists = with_lists(texts, given, nbest)
    [result] = score_systems(texts, {"the score": given}, scoring).values()
    known = None if vocabulary is None else read_vocabulary(vocabulary)
    if isinstance(result, Score):
        analysis = Analysis(result, known, speakers, has_nbest=lists is not None)
    else:
        analysis = _WithoutWords(result)
    add_groups(analysis, groupings(by), speakers)
    if lists is not None:
        if not isinstance(result, Score):
            raise InputError("RTTM has no words to set against N-best lists; leave out --nbest")
        analysis.oracle = oracle(result, lists)
    return analysis


def add_groups(analysis: Analysis, by: Sequence[Titled], speakers: Speakers | None) -> None:
    result = analysis.score
    utterances = list(result.units) if by else []
    labels = None
    if speakers is not None or any(each.title == "speaker" for each in by):
        labels = find_speakers(result.ids, result.ref, speakers)
    for title, grouping in by:
        analysis.groups[title] = group(utterances, grouping, result.ref, labels, result.metrics)


def _on_silence(score: Score) -> str:
    """With no words in the references, a rate means nothing."""
    clips = plural(score.sentences, "silent clip")
    return f"{score.sentence_errors} of {clips} got words.\nSignature: {score.signature}"


def _each(records: Iterable[Any]) -> list[Fields]:
    return [record._asdict() for record in records]


def _finding(number: int, finding: Finding, score: Score) -> str:
    ref, hyp, count, key = finding.example
    deciding = score.deciding
    spoken = "" if deciding is score else " as spoken"
    size = f"{finding.errors} of {plural(deciding.errors, 'error')}{spoken} ({finding.share:.0%})."
    if finding.rate_without is not None:
        size += f" Without them, the {score.metric} would be {percent(finding.rate_without)}%."
    where = f"{count} times" if count > 1 else f"in {key}"
    lines = [finding.evidence, size, f"Such as: {_arrow(ref, hyp)} ({where})"]
    lines.append(f"Try: {finding.lever}")
    if finding.command:
        lines.append(f"     {finding.command}")
    return f"  {number}. " + "\n     ".join(map(for_terminal, lines))


def _explanations(analysis: Analysis, top: int) -> Iterator[Section]:
    if analysis.diagnosis:
        findings = enumerate(analysis.diagnosis, 1)
        yield "\n".join(["Diagnosis", *(_finding(*each, analysis.score) for each in findings)])
    rows: list[tuple[object, ...]] = []
    for cause in analysis.causes:
        rows.append((cause.name.replace("_", " "), cause.errors, f"{cause.share:.0%}"))
        rows += [(f"  {kind}", count, "") for kind, count in cause.details.items()]
    yield Table(("Causes", "Errors", "Share"), rows, "<>>")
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
            heading = ("", "") if index else (kind, count)
            rows.append((*heading, _arrow(each.ref, each.hyp), each.count))
    return Table(("Forgiven as spoken", "Count", "Such as", "Times"), rows, "<><>")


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
            rows.append(("", "", *example) if index else (kind.replace("_", " "), count, *example))
    return Table(("Meaning", "Count", "Such as", "In"), rows, "<><<")


def _confusions(analysis: Analysis, top: int, by_rate: bool) -> Iterator[Section]:
    columns = "Count", "Rate", "First in"
    if analysis.substitutions:
        ranked = _head(analysis.substitutions, top, by_rate)
        rows = [(_arrow(each.ref, each.hyp), *_frequency(each)) for each in ranked]
        yield Table(("Substitutions", *columns), rows, "<>><")
    for title, found in (("Deletions", analysis.deletions), ("Insertions", analysis.insertions)):
        if found:
            rows = [(each.token, *_frequency(each)) for each in _head(found, top, by_rate)]
            yield Table((title, *columns), rows, "<>><")
    if longer := analysis.longer_phrases[:top]:
        phrases = [(_arrow(each.ref, each.hyp), each.count, each.utterances[0]) for each in longer]
        yield Table(("Phrases", "Count", "First in"), phrases, "<><")


def _head(found: Sequence[Confusion], top: int, by_rate: bool) -> Sequence[Confusion]:
    return (sorted(found, key=lambda each: -each.rate) if by_rate else found)[:top]


def _frequency(each: Substitution | TokenErrors) -> tuple[int, str, object]:
    return each.count, f"{each.rate:.0%}" if each.rate >= 0.01 else "<1%", each.utterances[0]


def _arrow(ref: str, hyp: str) -> str:
    return f"{ref or '*'} → {hyp or '*'}"


def _groups(analysis: Analysis, top: int) -> Iterator[Section]:
    for name, groups in analysis.groups.items():
        shown = groups if name == "length" else groups[:top]
        counted = (x for key, x in analysis.score.metrics.items() if key in groups[0].metrics)
        metrics = [(x.metric, x.metric.headline_of(x)[0]) for x in counted]
        rows: list[tuple[object, ...]] = [
            (
                each.name,
                each.utterances,
                each.counts.ref_len,
                format_rate(each.counts),
                each.counts.errors,
                f"{each.share:.0%}",
                *(x.show(each.metrics.get(x.name, {}).get(headline)) for x, headline in metrics),
            )
            for each in shown
        ]
        title = f"By {for_terminal(name)}"
        if len(shown) < len(groups):
            title += f" (the worst {len(shown)} of {len(groups)})"
        header = title, "Utterances", "Tokens", f"%{analysis.score.metric}", "Errors", "Share"
        headings = [*header, *(f"{x.name} {headline}" for x, headline in metrics)]
        if isinstance(analysis, _WithoutWords):
            # It has no tokens, and its one metric is the rate.
            headings = [title, "Recordings", "%DER", "Share"]
            rows = [(row[0], row[1], row[3], row[5]) for row in rows]
        yield Table(headings, rows, "<".ljust(len(headings), ">"))
