"""Read and score the files named on the command line, and say how they were understood."""

from __future__ import annotations

from argparse import Namespace

import misheard
from misheard.cli.console import note
from misheard.errors import examples, plural
from misheard.formats.transcripts import Transcripts
from misheard.report.progress import ProgressBar
from misheard.scoring.score import Score

_FORMAT_NAMES = {
    "kaldi": "`id text` lines",
    "lines": "plain lines without ids",
    "trn": "trn",
    "csv": "CSV",
    "tsv": "TSV",
    "jsonl": "JSON Lines",
}


def score_inputs(args: Namespace, keep_utterances: bool) -> Score:
    with ProgressBar() as bar:
        refs, hyps = misheard.read_pair(
            args.ref,
            args.hyp,
            format=args.format,
            encoding=args.encoding,
            hyp_format=args.hyp_format,
            hyp_encoding=args.hyp_encoding,
            ref_column=args.ref_column,
            hyp_column=args.hyp_column,
            id_column=args.id_column,
        )
        bar.begin("scoring", len(refs))
        score = misheard.score(
            refs,
            hyps,
            unit=args.unit,
            normalize=args.normalize,
            aligner=args.aligner,
            missing=args.missing,
            count_spaces=args.count_spaces,
            keep_utterances=keep_utterances,
            progress=bar.advance,
        )
    _note_reading(refs, hyps, one_file=args.hyp is None)
    _note_gaps(score, args.missing)
    return score


def describe(texts: Transcripts) -> str:
    column = "" if texts.column is None else f" (column {texts.column!r})"
    return _FORMAT_NAMES[texts.format] + column


def _note_reading(refs: Transcripts, hyps: Transcripts, one_file: bool) -> None:
    paired = "paired by id" if refs.keyed else "paired by position"
    if one_file:
        note(f"read references from {refs.column!r} and hypotheses from {hyps.column!r}")
    elif describe(refs) == describe(hyps):
        note(f"read both files as {describe(refs)}, {paired}")
    else:
        note(f"read {refs.source} as {describe(refs)}, {hyps.source} as {describe(hyps)}, {paired}")


def _note_gaps(score: Score, policy: str) -> None:
    if score.missing:
        fate = "counted as deletions" if policy == "count" else "left out"
        count = plural(len(score.missing), "reference")
        note(f"{count} missing a hypothesis, {fate}: {examples(score.missing)}")
    if score.extra:
        count = plural(len(score.extra), "extra hypothesis", "extra hypotheses")
        note(f"{count} without a reference, not scored: {examples(score.extra)}")
