"""`misheard rescore`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from misheard.analysis.comparison.comparison import deciding_as_spoken
from misheard.cli import flags, hypotheses, recognizing
from misheard.cli.console import note
from misheard.errors import InputError, plural
from misheard.recognition.rescoring.rescorer import read_lists, rescore
from misheard.scoring.score import Score

USAGE = "NBEST [--scores FILE] --set NAME=VALUE [-o HYP]"
EXAMPLES = """\
misheard rescore 5best.txt --scores 5best.scores --ref ref.txt -o hyp.txt \\
    --set lm=google-bert/bert-base-chinese --set lm_weight=0.5
misheard rescore lists.jsonl --set hotwords=names.txt --set hotword_bonus=2 -o hyp.txt"""


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_nbest(parser, "nbest")
    hypotheses.add_output(parser)
    group = parser.add_argument_group("rescoring")
    recognizing.add_scores(group)
    recognizing.add_settings(group)
    recognizing.add_references(parser)
    recognizing.add_store_and_device(parser)
    flags.add_plain_scoring(parser)


def run(args: Namespace) -> int:
    if not (settings := recognizing.by_name("--set", args.set)):
        raise InputError("nothing to rank by; give --set lm=NAME --set lm_weight=0.5, or a bonus")
    lists = read_lists(args.nbest, args.scores, args.encoding)
    refs = None if args.ref is None else recognizing.references(args, args.ref, lists)
    read = [args.ref, args.scores, *recognizing.files_among(settings.values())]
    hypotheses.check(args, refs, lambda: list(filter(None, read)))
    with recognizing.progress("rescoring", len(lists)) as advance:
        heard = rescore(
            lists, settings=settings, cache=args.cache, device=args.device, progress=advance
        )
    changed = sum(heard[key] != lists[key] for key in heard)
    note(f"{plural(len(heard), 'list')}: {changed} with another text first")
    hypotheses.write(args, heard)
    score = None
    if refs is not None:
        before, score = (hypotheses.score(args, refs, each) for each in (lists, heard))
        note(_errors_of({"before": before, "after": score}))
    hypotheses.show(args, heard, score, {"settings": settings, "changed": changed})
    return 0


def _errors_of(scores: dict[str, Score]) -> str:
    spoken = deciding_as_spoken(scores)
    before, after = (each.errors for each in (spoken or scores).values())
    how = ", as spoken" if spoken else ""
    return f"{before} errors before rescoring, and {after} after{how}"
