"""`misheard audit`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from misheard.analysis.errors.accepting import read_accepted, with_accepted
from misheard.analysis.errors.audit import Audit, audit, require_enough_systems
from misheard.cli import flags, input_files, outputs
from misheard.cli.console import note
from misheard.cli.progress import ProgressBar
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, plural
from misheard.formats.edited_copy import edited_copy
from misheard.formats.format_table import is_table
from misheard.formats.output import atomic_output, write_lines
from misheard.formats.writing import hypothesis_lines, names_json, require_writable
from misheard.scoring.options import FileOptions, TextOptions
from misheard.scoring.result import Result
from misheard.scoring.settings import make_settings
from misheard.scoring.systems import is_stored

USAGE = "[REF] HYP HYP HYP..."
EXAMPLES = """\
misheard audit ref.txt whisper.txt conformer.txt vendor.txt
misheard audit ref.txt systems/*.txt --csv corrections.csv
misheard audit ref.txt --apply corrections.csv -o ref.new.txt
misheard audit first.result second.result third.result"""


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_systems(parser)
    outputs.add_tables(parser, Audit.TABLES, top=20)
    group = parser.add_argument_group("accepting suspects")
    group.add_argument(
        "--apply", metavar="FILE", help="the suspects to accept, from --csv or from a report"
    )
    group.add_argument("-o", "--output", metavar="NEW", help="where --apply writes the references")
    flags.add_two_sides(parser)


def run(args: Namespace) -> int:
    if args.apply is not None or args.output is not None:
        return _apply(args)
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


def _apply(args: Namespace) -> int:
    has_tables = args.csv or args.json or args.markdown
    if args.apply is None or args.output is None or len(args.files) > 1 or has_tables:
        raise InputError("to accept suspects, run `misheard audit REF --apply FILE -o NEW` alone")
    args.paths = [*args.files, args.apply]
    outputs.check(args, output=args.output)
    refs, rows = input_files.read_references(args, args.files[0]), read_accepted(args.apply)
    texts = with_accepted(refs, rows, make_settings(**flags.given(args, TextOptions)))
    _write_references(args, refs, texts)
    changed = sum(old != new for old, new in zip(refs.texts, texts, strict=True))
    note(f"wrote {args.output}: {plural(len(rows), 'change')} in {plural(changed, 'utterance')}")
    return 0


def _write_references(args: Namespace, refs: Transcripts, texts: list[str]) -> None:
    """A copy of their file, if the name asks for its format; or else only ids and texts."""
    if (source := Path(refs.source)).is_file() and source.suffix == Path(args.output).suffix:
        content = edited_copy(refs, texts, column=args.ref_column, **flags.given(args, FileOptions))
        if content is not None:
            with atomic_output(args.output) as file:
                file.write(content)
            return
    require_writable(args.output)
    is_lines = not (refs.keyed or names_json(args.output) or "\n" in "".join(texts))
    by_id = dict(zip(refs.ids, texts, strict=True))
    write_lines(args.output, texts if is_lines else hypothesis_lines(by_id, args.output)[0], ())
    note(f"wrote only ids and texts, and no times, speakers or other columns of {refs.source}")
