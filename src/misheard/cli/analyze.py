"""`misheard analyze`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from functools import partial

from misheard.analysis.errors.analysis import Analysis, analyze
from misheard.analysis.errors.worst import describe_worst
from misheard.cli import flags, input_files, outputs
from misheard.cli.command_lines import filled_in
from misheard.cli.console import note
from misheard.cli.notes import note_gaps
from misheard.cli.progress import ProgressBar
from misheard.data.catalogue import say
from misheard.errors import InputError, examples
from misheard.formats.output import atomic_output
from misheard.scoring.score import Score
from misheard.scoring.systems import is_stored

USAGE = "REF [HYP]"
EXAMPLES = """\
misheard analyze ref.txt hyp.txt --by speaker
misheard analyze ref.txt hyp.txt --worst 20
misheard analyze ref.txt hyp.txt --keywords names.txt --hotwords-out hotwords.txt
misheard analyze ref.txt --nbest nbest.txt"""


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_inputs(parser)
    group = parser.add_argument_group("analysis")
    flags.add_by(group)
    group.add_argument("--vocabulary", metavar="FILE", help="the recogniser's words, one a line")
    flags.add_nbest(group)
    group = outputs.add_tables(parser, Analysis.TABLES, top=10)
    outputs.add_lang(group, "the results")
    group.add_argument(
        "--sort",
        choices=("count", "rate"),
        default="count",
        help="the order of confusions (default: count)",
    )
    group.add_argument(
        "--worst", type=flags.positive, metavar="N", help="show just the N most severe errors"
    )
    group.add_argument("--hotwords-out", metavar="FILE", help="write the words most worth boosting")
    flags.add_test_set(parser)
    flags.add_two_sides(parser)


def run(args: Namespace) -> int:
    outputs.check(args, csv=args.csv, hotwords_out=args.hotwords_out)
    _check_table(args)
    asked = {"by": args.by, "utt2spk": args.speakers_file, "vocabulary": args.vocabulary}
    asked |= {"nbest": args.nbest}
    if args.nbest and not args.hyp:
        refs = input_files.read_references(args, args.ref)
        analysis = analyze(refs, **asked, **input_files.scoring_options(args))
        note_gaps(analysis.score, args.nbest)
    else:
        score = input_files.score_one(args)
        with ProgressBar() as bar:
            bar.begin("analysing")
            analysis = analyze(score, **asked)
    _note_unknown_ids(analysis.score)
    analysis.diagnosis = [x._replace(command=_filled(x.command, args)) for x in analysis.diagnosis]
    if args.csv is not None:
        outputs.write_table(args.csv, analysis.rows(args.csv_table))
    if args.hotwords_out is not None:
        _write_hotwords(analysis, args.hotwords_out)
    if args.worst:
        _show_worst(analysis, args)
        return 0
    sections = partial(analysis.sections, args.top, by_rate=args.sort == "rate")
    outputs.show_result(args, analysis.score.ref, analysis.fields, sections)
    return 0


def _show_worst(analysis: Analysis, args: Namespace) -> None:
    if not isinstance(analysis.score, Score):
        raise InputError("RTTM has no words to rank; leave out --worst")
    worst = analysis.worst(args.worst)
    outputs.show_result(
        args,
        analysis.score.ref,
        lambda: analysis.fields() | {"worst": [each._asdict() for each in worst]},
        lambda: [describe_worst(worst) if worst else say("worst.none")],
    )


def _filled(command: str, args: Namespace) -> str:
    """A finding's command with this run's files, and its options for reading and scoring."""
    if not command or (args.hotwords_out and "--hotwords-out" in command):
        return ""
    name = command.split()[1]
    files = {"REF": args.ref, "HYP": args.hyp, "NBEST": args.nbest or "NBEST"}
    if args.hyp is None:
        # `tune` takes each side in its own file, and a stored result is not scored again.
        needs_two_files = name == "tune" or (name == "score" and is_stored(args.ref))
        if args.nbest and name != "analyze":
            del files["HYP"]  # N-best lists cannot stand in for it
        elif needs_two_files:
            files = {}
    return filled_in(args, command, files)


def _check_table(args: Namespace) -> None:
    needs = {"keywords": args.keywords or args.utterance_keywords, "groups": args.by}
    if not needs.get(args.csv_table, True):
        option = "--by" if args.csv_table == "groups" else "--keywords"
        raise InputError(f"the table of {args.csv_table} needs {option}")


def _note_unknown_ids(score: Score) -> None:
    keywords = score.settings.options.get("keywords")
    scored = set(score.utterances.ids) if isinstance(keywords, Mapping) else None
    if scored and (unknown := [key for key in keywords or () if key not in scored]):
        note(say("note.unknown_ids", count=len(unknown), ids=examples(unknown)))


def _write_hotwords(analysis: Analysis, path: str) -> None:
    with atomic_output(path) as file:
        file.writelines(f"{hotword.word}\n" for hotword in analysis.hotwords)
    note(say("note.hotwords", count=len(analysis.hotwords), path=path))
