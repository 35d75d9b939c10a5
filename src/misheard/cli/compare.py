"""`misheard compare`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from misheard.analysis.comparison.compared import MAX_INCREASE
from misheard.analysis.comparison.comparison import compare
from misheard.analysis.comparison.results import Comparison
from misheard.cli import flags, input_files, outputs
from misheard.cli.console import note
from misheard.cli.progress import ProgressBar
from misheard.cli.score import parse_rate
from misheard.data.catalogue import say
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.format_table import is_table
from misheard.scoring.result import Result
from misheard.scoring.systems import is_stored

USAGE = "[REF] BASELINE OTHER..."
EXAMPLES = """\
misheard compare ref.txt baseline.txt new.txt --speakers-file utt2spk
misheard compare ref.txt old=exp1/hyp.txt new=exp2/hyp.txt --fail-on-regression
misheard compare baseline.result new.txt
misheard compare systems.csv"""
_THREE_FILES = "compare takes REF BASELINE OTHER, or two files that each hold both sides"


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_systems(parser)
    parser.add_argument(
        "--baseline", metavar="NAME", help="the system to test the others against; else the first"
    )
    parser.add_argument(
        "--shared",
        action="store_true",
        help="if the test set has changed, compare on the utterances that all systems have",
    )
    group = outputs.add_tables(parser, Comparison.TABLES, top=5)
    outputs.add_lang(group, "the results")
    flags.add_by(group)
    group.add_argument(
        "--fail-on-regression",
        action="store_true",
        help="exit with status 1 on a worse verdict, a large rise, or missing utterances",
    )
    group.add_argument(
        "--max-increase",
        type=parse_rate,
        metavar="SHARE",
        help=f"a large rise, as a share of the baseline's rate (default: {MAX_INCREASE:.0%}%)",
    )
    flags.add_seed(group)
    flags.add_test_set(parser)
    flags.add_two_sides(parser)


def run(args: Namespace) -> int:
    named = [input_files.name_and_path(word) for word in args.files]
    args.paths = [path for _, path in named]
    outputs.check(args, csv=args.csv)
    if args.csv_table == "groups" and not args.by:
        raise InputError("the table of groups needs --by")
    refs, scores = _scores(args, named)
    with ProgressBar() as bar:
        bar.begin("comparing")
        comparison = compare(
            refs,
            scores,
            baseline=args.baseline,
            utt2spk=args.speakers_file,
            by=args.by,
            max_increase=MAX_INCREASE if args.max_increase is None else args.max_increase,
            shared=args.shared,
            seed=args.seed,
        )
    if args.csv is not None:
        outputs.write_table(args.csv, comparison.rows(args.csv_table))
    refs = refs or next(iter(scores.values())).ref
    # A limit that stopped nothing would pass for a gate.
    gate = args.fail_on_regression or args.max_increase is not None
    outputs.show_result(args, refs, comparison.fields, partial(comparison.sections, args.top, gate))
    if not (gate and comparison.regressed):
        return 0
    for breach in comparison.breaches:
        note(say("note.regression", sentence=breach.sentence))
    return 1


def _scores(
    args: Namespace, named: list[input_files.Named]
) -> tuple[Transcripts | None, dict[str, Result]]:
    """The scores; and the references, if they were given but all systems are scored already."""
    if len(named) == 1:
        if not is_table(named[0][1]):
            raise InputError("compare needs references, a baseline and another system")
        return None, input_files.score_table(args, named[0][1])
    # Without references first, they are a stored result's, or each file holds both sides.
    ref = None if len(named) == 2 or is_stored(named[0][1]) else named.pop(0)[1]
    try:
        scores = input_files.score_files(args, ref, named)
    except InputError as error:
        if ref is not None or any(map(is_stored, args.paths)):
            raise
        raise InputError(f"{_THREE_FILES} ({error})") from None
    return input_files.unused_references(args, ref, named), scores
