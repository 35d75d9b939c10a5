"""`misheard score`"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from misheard.cli import options
from misheard.cli.console import note, show
from misheard.cli.inputs import score_inputs
from misheard.errors import InputError
from misheard.report.progress import ProgressBar
from misheard.report.summary import format_orthography, format_summary
from misheard.scoring.score import Score

SUMMARY = "give the error rate of a recogniser's output"
USAGE = "REF [HYP]"
EXAMPLES = """\
misheard score ref.txt hyp.txt
misheard score ref.srt hyp.json --normalize en --punctuation
misheard score manifest.jsonl --json
misheard score ref.txt hyp.txt --csv utterances.csv --max-rate 5%"""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_inputs(parser)
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print one JSON object")
    group.add_argument("--csv", metavar="FILE", help="also write a row for each utterance")
    group.add_argument(
        "--max-rate",
        type=_rate,
        metavar="RATE",
        help="exit with status 1 if the rate is above this, given as 5%% or 0.05",
    )
    group.add_argument("--punctuation", action="store_true", help="also score each mark")
    group.add_argument("--capitalization", action="store_true", help="also score capital letters")
    options.add_scoring(parser)
    options.add_text(parser)
    options.add_reading(parser, paired=True)


def run(args: Namespace) -> int:
    if args.csv is not None:
        _check_output(args)
    wanted = args.punctuation, args.capitalization
    score = score_inputs(args, keep_utterances=args.csv is not None or any(wanted))
    orthography = None
    if any(wanted):
        with ProgressBar() as bar:
            bar.begin("scoring punctuation and capitals")
            orthography = score.orthography()
    if args.csv is not None:
        _write_csv(score, args.csv)
    if args.json:
        from misheard.report.json_output import score_json

        show([score_json(score, orthography, *wanted)])
    else:
        show([format_summary(score)])
        show([format_orthography(orthography, *wanted)] if orthography else [])
    if args.max_rate is None:
        return 0
    failed = score.rate > args.max_rate
    verdict = "above" if failed else "within"
    note(f"{score.metric} {100 * score.rate:g}% is {verdict} --max-rate {100 * args.max_rate:g}%")
    return int(failed)


def _check_output(args: Namespace) -> None:
    from misheard.report.files import refuse_overwriting

    if args.csv in ("", "-"):
        raise InputError("--csv needs the name of a file, as standard output takes the summary")
    refuse_overwriting(args.csv, [args.ref, args.hyp, args.rules, args.dictionary])


def _write_csv(score: Score, path: str) -> None:
    from misheard.report.csv_output import write_utterances
    from misheard.report.files import atomic_output

    with ProgressBar() as bar, atomic_output(path) as file:
        write_utterances(bar.track(score.utterances, "writing", score.sentences), file)


def _rate(text: str) -> float:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if not 0 <= number < float("inf"):
        raise ArgumentTypeError(f"expected a rate such as 5% or 0.05, not {text!r}")
    # Taken as a fraction, 5 would be a gate that never closes.
    in_percent = text.endswith("%") or number > 1
    return round(number / 100, 15) if in_percent else number
