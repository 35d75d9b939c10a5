"""A score as lines of text, opening as Kaldi's do."""

from __future__ import annotations

from misheard.scoring.counts import Counts
from misheard.scoring.score import Score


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


def format_counts(counts: Counts, width: int = 0) -> str:
    return (
        f"{percent(counts.rate):>{width}} [ {counts.errors} / {counts.ref_len}, "
        f"{counts.insertions} ins, {counts.deletions} del, {counts.substitutions} sub ]"
    )


def percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"
