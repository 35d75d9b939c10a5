"""A score as lines of text, opening as Kaldi's do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from misheard.scoring.counts import Counts
from misheard.scoring.score import Score

if TYPE_CHECKING:
    from misheard.scoring.orthography import Detection, Orthography

_MARK_NAMES = {
    ",": "comma",
    ".": "full stop",
    "?": "question mark",
    "!": "exclamation mark",
    ";": "semicolon",
    ":": "colon",
    "、": "enumeration comma",
    "…": "ellipsis",
}


def format_summary(score: Score) -> str:
    lines = [
        f"%{score.metric} {format_counts(score)}",
        f"%SER {percent(score.ser)} [ {score.sentence_errors} / {score.sentences} ]",
        f"Scored {score.sentences} sentences, {len(score.missing)} not present in hyp.",
        f"Signature: {score.signature}",
        f"MER {percent(score.mer)}%, WIL {percent(score.wil)}%, WIP {percent(score.wip)}%",
    ]
    scripts = score.scripts
    code_switched = "latin" in scripts and ("han" in scripts or "kana" in scripts)
    if code_switched or score.metric == "MixedER":
        lines.append("By script:")
        lines += [
            f"  {name.capitalize():<6} {format_counts(counts, 6)}"
            for name, counts in scripts.items()
        ]
    return "\n".join(lines)


def format_orthography(orthography: Orthography, punctuation: bool, capitalization: bool) -> str:
    rows: list[tuple[str, Detection]] = []
    if punctuation:
        rows.append(("Punctuation", orthography.punctuation))
        rows += [(f"  {_MARK_NAMES[mark]}", each) for mark, each in orthography.marks.items()]
    if capitalization:
        rows.append(("Capitalisation", orthography.capitalization))
    table: list[tuple[object, ...]] = [("", "Precision", "Recall", "F1", "In ref", "In hyp")]
    table += [
        (
            name,
            percent(each.precision) if each.hyp_count else "-",
            percent(each.recall) if each.ref_count else "-",
            percent(each.f1) if any(each) else "-",
            each.ref_count,
            each.hyp_count,
        )
        for name, each in rows
    ]
    return "\n".join("{:<20}{:>9}{:>8}{:>8}{:>8}{:>8}".format(*row) for row in table)


def format_counts(counts: Counts, width: int = 0) -> str:
    return (
        f"{percent(counts.rate):>{width}} [ {counts.errors} / {counts.ref_len}, "
        f"{counts.insertions} ins, {counts.deletions} del, {counts.substitutions} sub ]"
    )


def percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"
