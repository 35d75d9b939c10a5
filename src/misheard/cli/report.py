"""`misheard report`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from misheard.cli import flags, input_files, outputs
from misheard.cli.console import note
from misheard.cli.progress import ProgressBar
from misheard.data import columns
from misheard.data.catalogue import say
from misheard.formats.format_table import is_table
from misheard.report.html_report import write_report
from misheard.scoring.systems import is_stored

USAGE = "REF [HYP...] -o FILE"
EXAMPLES = """\
misheard report ref.txt hyp.txt -o report.html
misheard report ref.txt old=exp1/hyp.txt new=exp2/hyp.txt --audio wav.scp --lang zh"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ref", metavar="REF", help="the references; or a file with both sides, or a stored result"
    )
    parser.add_argument(
        "hyps", metavar="HYP", nargs="*", help="each system, as FILE or NAME=FILE, baseline first"
    )
    group = parser.add_argument_group("report")
    group.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        default="report.html",
        help="the page to write (default: report.html)",
    )
    outputs.add_lang(group)
    group.add_argument("--title", metavar="TEXT", help="for the top of the page")
    group.add_argument(
        "--audio", metavar="PATH", help="a folder of audio named by id or recording, or a wav.scp"
    )
    group.add_argument(
        "--embed-audio", action="store_true", help="include the audio, not links to it"
    )
    flags.add_by(group)
    flags.add_speakers(group)
    flags.add_two_sides(parser)


def run(args: Namespace) -> int:
    named = [input_files.name_and_path(word) for word in args.hyps]
    ref: str | None = args.ref
    if not named:
        ref, named = None, [(None, args.ref)]
    else:
        name, path = input_files.name_and_path(args.ref)
        if is_stored(path):
            ref, named = None, [(name, path), *named]
    args.paths = [*(path for _, path in named), args.audio]
    outputs.check(args, output=args.output)
    if not args.hyps and _has_several_systems(args):
        scores = input_files.score_table(args, args.ref)
    else:
        scores = input_files.score_files(args, ref, named)
    with ProgressBar() as bar:
        bar.begin("analysing")
        write_report(
            None,
            scores,
            args.output,
            lang=args.lang,
            title=args.title,
            by=args.by,
            utt2spk=args.speakers_file,
            audio=args.audio,
            embed_audio=args.embed_audio,
        )
    note(say("note.wrote", path=args.output))
    return 0


def _has_several_systems(args: Namespace) -> bool:
    """Whether the one file is a table that has no single column of hypotheses."""
    if args.hyp_column is not None:
        return "," in args.hyp_column
    if not is_table(args.ref) or is_stored(args.ref) or args.hyp_sheet:
        return False
    others = input_files.read_references(args, args.ref).fields
    return not columns.matching(others, columns.HYP + columns.TEXT)
