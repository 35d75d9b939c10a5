"""`misheard correct`"""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from misheard.cli import flags, hypotheses, outputs, recognizing
from misheard.cli.console import note, show, show_aside, show_text
from misheard.data.catalogue import counted, headings, say
from misheard.data.escape import for_terminal
from misheard.data.json_output import as_json
from misheard.data.tables import Table, as_text
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.edited_copy import checked_copy
from misheard.formats.output import STDOUT, atomic_output, write_lines
from misheard.formats.reading import read_hypotheses
from misheard.formats.writing import hypothesis_lines, names_json, require_writable
from misheard.recognition import json_rows
from misheard.recognition.correction.applying import edited_file
from misheard.recognition.correction.correcting import Correction
from misheard.recognition.rescoring.rescorer import Rescorer
from misheard.recognition.store import Store
from misheard.scoring.options import FileOptions

# Files whose texts can be changed where they stand, so that all else is copied.
_EDITABLE = (".srt", ".vtt", ".stm", ".ctm", ".trn", ".csv", ".tsv", ".textgrid", ".eaf")

USAGE = "HYP --terms FILE [-o OUT]"
EXAMPLES = """\
misheard correct hyp.txt --terms drugs.txt -o corrected.txt
misheard correct responses/ --terms names.txt -o corrected.jsonl
misheard correct hyp.txt --terms names.txt --lm google-bert/bert-base-chinese -o corrected.txt"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("hyp", metavar="HYP", help="the transcripts, or - for standard input")
    group = parser.add_argument_group("correcting")
    group.add_argument(
        "--terms", required=True, metavar="FILE", help="a word or phrase on each line, in UTF-8"
    )
    group.add_argument("--language", metavar="CODE", help="such as en, zh or yue (default: detect)")
    group.add_argument("--lm", metavar="NAME", help="a language model, to decide doubtful changes")
    group.add_argument("--lm-dtype", metavar="TYPE", help="float32 (default), bfloat16 or float16")
    group = parser.add_argument_group("output")
    group.add_argument(
        "-o",
        "--output",
        default=STDOUT,
        metavar="OUT",
        help="a .txt file; a .jsonl file, with times and speakers; or subtitles or a table in "
        "HYP's own format (default: standard output)",
    )
    outputs.add_json(group)
    outputs.add_lang(group, "the list of changes")
    reading = flags.add_options(parser, FileOptions)["reading"]
    reading.add_argument("--column", metavar="NAME", help="the column or key of the texts")
    recognizing.add_store_and_device(parser)


def run(args: Namespace) -> int:
    has_file = args.output != STDOUT
    extension = Path(args.output).suffix.lower()
    is_copy = extension in _EDITABLE and extension == Path(args.hyp).suffix.lower()
    if has_file and not is_copy:
        require_writable(args.output)
    paths = {"output": args.output} if has_file else {}
    hypotheses.check_paths(args, [args.hyp, args.terms], paths)
    reading = {"column": args.column, **flags.given(args, FileOptions)}
    hyp = read_hypotheses(args.hyp, None, **reading)
    given = {"correct": Path(args.terms), "lm": args.lm, "lm_dtype": args.lm_dtype}
    settings = {name: value for name, value in given.items() if value is not None}
    with closing(Store(args.cache if args.lm else False)) as store:
        rescorer = Rescorer(store, args.device)
        result = rescorer.correct(hyp, settings, args.language, stages=recognizing.progress)
    if is_copy:
        content = _edited_copy(Path(args.hyp), result, reading)
        with atomic_output(args.output) as file:
            file.write(content)
    elif has_file:
        write_lines(args.output, _lines(result.transcripts, args.output), ())
    elif not args.json:
        show_text(_lines(result.transcripts, STDOUT))
    if args.json:
        listed = {"changes": result.changes, "left": result.left}
        fields = {name: [each._asdict() for each in own] for name, own in listed.items()}
        show([as_json(fields if has_file else {**fields, "hypotheses": dict(result.transcripts)})])
    elif result.changes:
        rows = [[*map(for_terminal, (x.id, x.written, x.term))] for x in result.changes]
        table = as_text([Table(headings("id", "corrected.before", "corrected.after"), rows, "<<<")])
        if has_file:
            show([table])
        else:
            show_aside(table)
    note(say("semicolon").join(_summary(result, has_model=args.lm is not None)))
    return 0


def _edited_copy(path: Path, result: Correction, reading: dict[str, Any]) -> str:
    """The file's own content with the changes, if that reads back as the mended transcripts."""

    def drafts(content: str) -> list[str]:
        return [edited_file(content, result.edits)]

    def is_right(draft: Path) -> bool:
        found = read_hypotheses(draft, None, **reading | {"encoding": "utf-8"})
        wanted = result.transcripts
        return found.segments == wanted.segments and found.fields == wanted.fields

    if (copy := checked_copy(path, reading["encoding"], drafts, is_right)) is None:
        raise InputError(f"cannot make these changes in a copy of {path}; use -o OUT.jsonl")
    return copy


def _lines(texts: Transcripts, path: str) -> list[str]:
    """Text, laid out as it came; or JSON Lines, if the name asks or text would be misread."""
    if not names_json(path):
        if texts.keyed:
            lines, is_misread = hypothesis_lines(texts, path)
        else:
            lines = texts.texts
            is_misread = len(lines) > 1 and any("\n" in line for line in lines)
        if not is_misread:
            if texts.fields or texts.has_times or texts.has_speakers:
                note("wrote only the texts; to keep times, speakers and columns, use -o OUT.jsonl")
            return lines
        note("wrote JSON Lines, since these ids or texts would be misread as lines of text")
    return [json.dumps(row, ensure_ascii=False, default=str) for row in json_rows.rows(texts)]


def _summary(result: Correction, has_model: bool) -> Iterator[str]:
    changed = len({change.id for change in result.changes})
    counts = {"changes": counted("corrected.change", len(result.changes))}
    counts["texts"] = counted("corrected.text", len(result.transcripts))
    yield say("corrected.summary", **counts, changed=changed)
    if result.left:
        yield say("corrected.left" if has_model else "corrected.undecided", count=len(result.left))
    if result.unsought:
        yield result.describe_unsought()
