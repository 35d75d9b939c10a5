"""`misheard audit`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from misheard.analysis.errors.audit import Audit, audit, require_enough_systems
from misheard.cli import flags, input_files, outputs
from misheard.cli.progress import ProgressBar
from misheard.data.transcripts import Transcripts
from misheard.formats.format_table import is_table
from misheard.scoring.result import Result
from misheard.scoring.systems import is_stored

USAGE = "[REF] HYP HYP HYP..."
EXAMPLES = """\
misheard audit ref.txt whisper.txt conformer.txt vendor.txt
misheard audit ref.txt systems/*.txt --csv corrections.csv
misheard audit first.result second.result third.result"""


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_systems(parser)
    outputs.add_tables(parser, Audit.TABLES, top=20)
    flags.add_two_sides(parser)


def run(args: Namespace) -> int:
    named = [input_files.name_and_path(word) for word in args.files]
    args.paths = [path for _, path in named]
    outputs.check(args, csv=args.csv)
    refs, scores = _scores(args, named)
    with ProgressBar() as bar:
        bar.begin("auditing")
        result = audit(refs, scores)
    if args.csv is not None:
        outputs.write_table(args.csv, result.rows(args.csv_table))
    outputs.show_result(args, None, result.fields, partial(result.sections, args.top))
    return 0


def _scores(
    args: Namespace, named: list[input_files.Named]
) -> tuple[Transcripts | None, dict[str, Result]]:
    """The scores; and the references, if they were given but all systems are scored already."""
    if len(named) == 1 and is_table(named[0][1]):
        return None, input_files.score_table(args, named[0][1])
    ref = None if is_stored(named[0][1]) else named.pop(0)[1]
    # A pattern such as *.txt names the references again, and a file named twice would vote twice.
    named = [each for each in dict.fromkeys(named) if each != (None, ref)]
    require_enough_systems(len(named))
    scores = input_files.score_files(args, ref, named)
    return input_files.unused_references(args, ref, named), scores
