"""`analyze`, which explains a recogniser's errors, and its result."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from misheard.analysis.errors.findings import Findings
from misheard.analysis.errors.oracle import oracle, with_lists
from misheard.analysis.errors.out_of_vocabulary import read_vocabulary
from misheard.analysis.errors.sections import analysis_sections
from misheard.data.description import Fields, Tabular
from misheard.data.tables import Section
from misheard.errors import InputError
from misheard.formats.nbest import NBest
from misheard.formats.source import Path
from misheard.pairing.inputs import Texts, read_paths, reusable
from misheard.pairing.speakers import Speakers, find_speakers, split_speakers
from misheard.scoring.groups import Grouping, Titled, group, groupings
from misheard.scoring.options import Options, spelled_out
from misheard.scoring.result import Result
from misheard.scoring.score import Score
from misheard.scoring.systems import as_score, score_systems

_LISTS = (
    "diagnosis causes forgiven substitutions deletions insertions phrases flips hotwords".split()
)


class Analysis(Findings, Tabular):
    """Why a score is what it is. docs/reference/analysis.md describes each part."""

    TABLES = ("confusions", "errors", "worst", "forgiven", "keywords", "groups")

    def sections(self, top: int = 10, by_rate: bool = False) -> list[Section]:
        return list(analysis_sections(self, top, by_rate))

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


def _each(records: Iterable[Any]) -> list[Fields]:
    return [record._asdict() for record in records]
