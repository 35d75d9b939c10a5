"""`misheard score`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from misheard.cli import flags, outputs
from misheard.cli.console import note
from misheard.cli.input_files import score_one
from misheard.cli.progress import ProgressBar
from misheard.data.catalogue import counted, say
from misheard.errors import InputError
from misheard.scoring.result import Result
from misheard.scoring.score import Score

USAGE = "REF [HYP]"
EXAMPLES = """\
misheard score ref.txt hyp.txt
misheard score ref.srt hyp.json --normalize en
misheard score manifest.jsonl --csv utterances.csv --max-rate 5%"""


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_inputs(parser)
    group = parser.add_argument_group("output")
    outputs.add_forms(group)
    outputs.add_lang(group, "the results")
    group.add_argument("--csv", metavar="FILE", help="also write a row for each utterance")
    group.add_argument(
        "--max-rate",
        type=parse_rate,
        metavar="RATE",
        help="exit with status 1 if the rate is above this, given as 5%% or 0.05",
    )
    group.add_argument("--save", metavar="FILE", help="store the result, for the other commands")
    group.add_argument("--name", metavar="NAME", help="the system's name, for the stored result")
    group.add_argument("--dataset", metavar="NAME", help="the test set's name, likewise")
    flags.add_test_set(parser)
    flags.add_two_sides(parser)
    group = parser.add_argument_group("many files")
    group.add_argument(
        "--shards",
        action="store_true",
        help="{} in REF and HYP, as in 'hyp.{}.txt', is each shard's name",
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="score shards on this Dask cluster")


def run(args: Namespace) -> int:
    if sharded := args.shards or args.scheduler is not None:
        from misheard.cli.shards import find_shards, score_shard_files

        shards = find_shards(args)
    outputs.check(args, csv=args.csv, save=args.save)
    if args.save is None and (args.name or args.dataset):
        raise InputError("--name and --dataset label a stored result; add --save FILE")
    if args.speakers_file and not (args.save or args.train):
        note(say("note.speakers_file"))
    if sharded:
        score = score_shard_files(args, shards, bool(args.csv or args.save or args.train))
    else:
        score = score_one(args)
    with ProgressBar(wanted=bool(args.csv or args.save)) as bar:
        if args.csv is not None:
            rows = score.rows("utterances")
            outputs.write_table(args.csv, bar.track(rows, "writing", score.sentences))
        if args.save is not None:
            from misheard.scoring.storing import save

            bar.begin("saving")
            labels = {name: getattr(args, name) for name in ("name", "dataset")}
            save(score, args.save, speakers=args.speakers_file, **labels)
    outputs.show_result(args, score.ref if args.train else None, score.fields, score.sections)
    return 0 if args.max_rate is None else _gate(score, args.max_rate)


def _gate(score: Result, most: float) -> int:
    if score.missing and score.settings.missing == "skip":
        note(say("max_rate.skipped", utterances=counted("utterance", len(score.missing))))
        return 1
    outcome = "above" if score.rate > most else "within"
    rates = {"rate": f"{100 * score.rate:g}%", "most": f"{100 * most:g}%"}
    sentence = say(f"max_rate.{outcome}", metric=score.metric, **rates)
    if not score.ref_len:
        sentence = say(f"max_rate.silent.{outcome}", errors=f"{score.errors:g}")
    elif isinstance(score, Score) and (spoken := score.as_spoken):
        profile = spoken.settings.normalization.profile
        sentence += say("max_rate.written", rate=f"{100 * spoken.rate:g}%", profile=profile)
    note(sentence)
    return int(score.rate > most)


def parse_rate(text: str) -> float:
    """A fraction, from 5%, 5 or 0.05."""
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    # A bare 1 could mean 1% or 100%.
    if not 0 <= number < float("inf") or text.strip() == "1":
        raise ArgumentTypeError(f"expected a rate such as 1%, 0.01 or 100%, not {text!r}")
    # Taken as a fraction, 5 would be a gate that never closes.
    in_percent = text.endswith("%") or number > 1
    return round(number / 100, 15) if in_percent else number
