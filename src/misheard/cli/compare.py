"""`misheard compare`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from misheard.analysis.comparison.comparison import compare
from misheard.analysis.comparison.results import TABLES
from misheard.cli import flags, input_files, outputs
from misheard.cli.console import note
from misheard.cli.progress import ProgressBar
from misheard.errors import InputError
from misheard.scoring.systems import is_stored

USAGE = "[REF] BASELINE OTHER..."
EXAMPLES = """\
misheard compare ref.txt baseline.txt new.txt --speakers-file utt2spk
misheard compare ref.txt old=exp1/hyp.txt new=exp2/hyp.txt --fail-on-regression
misheard compare baseline.result new.txt"""
_THREE_FILES = "compare takes REF BASELINE OTHER, or two files that each hold both sides"


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_systems(parser)
    parser.add_argument(
        "--baseline", metavar="NAME", help="the system to test the others against; else the first"
    )
    group = outputs.add_tables(parser, TABLES, top=5)
    group.add_argument(
        "--fail-on-regression",
        action="store_true",
        help="exit with status 1 if a system is worse beyond chance, or leaves utterances out",
    )
    flags.add_seed(group)
    flags.add_test_set(parser)
    flags.add_two_sides(parser)


def run(args: Namespace) -> int:
    named = [input_files.name_and_path(word) for word in args.files]
    args.paths = [path for _, path in named]
    outputs.check(args, csv=args.csv)
    if len(named) < 2:
        raise InputError("compare needs references, a baseline and another system")
    # Without references first, they are a stored result's, or each file holds both sides.
    ref = None if len(named) == 2 or is_stored(named[0][1]) else named.pop(0)[1]
    try:
        scores = input_files.score_files(args, ref, named)
    except InputError as error:
        if ref is not None or any(map(is_stored, args.paths)):
            raise
        raise InputError(f"{_THREE_FILES} ({error})") from None
    refs = (
        input_files.read_references(args, ref)
        if ref and all(map(is_stored, args.paths[1:]))
        else None
    )
    with ProgressBar() as bar:
        bar.begin("comparing")
        comparison = compare(
            refs, scores, baseline=args.baseline, utt2spk=args.speakers_file, seed=args.seed
        )
    if args.csv is not None:
        outputs.write_table(args.csv, comparison.rows(args.csv_table))
    refs = refs or next(iter(scores.values())).ref
    outputs.show_result(args, refs, comparison.fields, partial(comparison.sections, args.top))
    if args.fail_on_regression and comparison.regressed:
        reasons = comparison.regressions.items()
        note(
            "regression: " + ", ".join(x if why == "worse" else f"{x} {why}" for x, why in reasons)
        )
        return 1
    return 0
