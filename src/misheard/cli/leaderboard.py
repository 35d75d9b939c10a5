"""`misheard leaderboard`"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from misheard.analysis.comparison.leaderboard.board import Leaderboard
from misheard.analysis.comparison.leaderboard.building import leaderboard
from misheard.cli import flags, input_files, outputs
from misheard.cli.console import note
from misheard.cli.progress import ProgressBar
from misheard.data.catalogue import say
from misheard.scoring.options import ReadingOptions

USAGE = "FOLDER | RESULT... | CONFIG.toml"
EXAMPLES = """\
misheard leaderboard results/    # results/SET/ref.txt and results/SET/SYSTEM.txt, in any format
misheard leaderboard results/ -o report.html
misheard leaderboard results/ --rank-by punctuation
misheard leaderboard results/ --price small=0.10 --price large=0.36 --markdown
misheard leaderboard stored/*.result --csv table.csv
misheard leaderboard leaderboard.toml --latex"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources", metavar="SOURCE", nargs="+", help="folders, stored results or a TOML file"
    )
    group = parser.add_argument_group("systems")
    group.add_argument(
        "--without", action="append", default=[], metavar="NAME", help="leave out a set or a system"
    )
    group.add_argument(
        "--rank-by", metavar="METRIC", help="rank by this --metric, and not by the error rate"
    )
    for name, meaning in (("rtfx", "seconds of audio it does in a second"), ("price", "price")):
        group.add_argument(
            f"--{name}",
            action="append",
            default=[],
            type=_named_number,
            metavar="NAME=NUMBER",
            help=f"a system's {meaning}; may be repeated",
        )
    group = outputs.add_tables(parser, Leaderboard.TABLES)
    group.add_argument("--latex", action="store_true", help="print LaTeX tables, for a paper")
    group.add_argument(
        "-o", "--output", "--html", metavar="FILE", help="also write the report, with every error"
    )
    outputs.add_lang(group, "the results and the report")
    flags.add_two_sides(parser)


def run(args: Namespace) -> int:
    outputs.check(args, csv=args.csv, output=args.output)
    with ProgressBar() as bar:
        bar.begin("scoring")
        board = leaderboard(
            args.sources,
            rtfx=dict(args.rtfx),
            price=dict(args.price),
            without=args.without,
            rank_by=args.rank_by,
            **input_files.scoring_options(args),
            **flags.given(args, ReadingOptions),
        )
    args.paths = board.files
    outputs.check(args, csv=args.csv, output=args.output)
    if args.csv is not None:
        outputs.write_table(args.csv, board.rows(args.csv_table))
    outputs.show_result(args, None, board.fields, board.sections)
    if args.output is not None:
        from misheard.report.html_report import write_report

        with ProgressBar() as bar:
            bar.begin("analysing")
            write_report(board, args.output, lang=args.lang)
        note(say("note.wrote", path=args.output))
    if not board.systems[0].rank:
        note(say("note.unranked"))
    return 0


def _named_number(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        return name, float(number)
    except ValueError:
        raise ArgumentTypeError(f"expected NAME=NUMBER, not {text!r}") from None
