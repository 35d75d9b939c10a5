"""Options and steps that the commands' outputs share."""

from __future__ import annotations

import os
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from misheard.cli import flags
from misheard.cli.console import show
from misheard.data.catalogue import INTERFACE_LANGUAGES
from misheard.data.tables import Section, as_text
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.scoring.options import ProfileOptions, ScoreOptions

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace, _ArgumentGroup

    from misheard.analysis.leakage import Leakage

_INPUTS = "ref hyp utterance_keywords vocabulary nbest speakers_file train train_speakers_file"


def add_json(group: _ArgumentGroup) -> None:
    group.add_argument("--json", action="store_true", help="print one JSON object, with every row")


def add_forms(group: _ArgumentGroup) -> None:
    add_json(group)
    group.add_argument("--markdown", action="store_true", help="print Markdown, for a pull request")


def add_tables(parser: ArgumentParser, tables: Sequence[str], top: int = 0) -> _ArgumentGroup:
    group = parser.add_argument_group("output")
    add_forms(group)
    group.add_argument("--csv", metavar="FILE", help="also write a table")
    group.add_argument(
        "--csv-table",
        choices=tables,
        default=tables[0],
        help=f"which table --csv writes (default: {tables[0]})",
    )
    if top:
        add_top(group, top)
    return group


def add_top(group: _ArgumentGroup, top: int) -> None:
    group.add_argument(
        "--top",
        type=flags.positive,
        default=top,
        metavar="N",
        help=f"rows shown (default: {top})",
    )


def add_lang(group: _ArgumentGroup, of: str = "the report") -> None:
    group.add_argument(
        "--lang",
        type=_interface_language,
        default="en",
        metavar="{en,zh}",
        help=f"write {of} in English or Chinese (default: en)",
    )


def _interface_language(text: str) -> str:
    if text not in INTERFACE_LANGUAGES:
        raise ArgumentTypeError(
            f"results are written in en or zh, not {text!r}; for the speech's, use --language"
        )
    return text


def check(args: Namespace, **outputs: str | None) -> None:
    """Before any work: each output is a file of its own that can be written, and is no input."""
    if len(forms := [x for x in ("json", "markdown", "latex") if vars(args).get(x)]) > 1:
        raise InputError(f"--{forms[0]} is not allowed with --{forms[1]}; choose one")
    if vars(args).get("train_speakers_file") and not args.train:
        raise InputError("--train-speakers-file describes a training set; add --train FILE")
    paths = {option.replace("_", "-"): path for option, path in outputs.items() if path is not None}
    if not paths:
        return
    from misheard.formats.audio.audio_files import is_audio
    from misheard.formats.output import refuse_overwriting, refuse_protected

    inputs = [*getattr(args, "paths", ())]
    table = flags.table_for(args, ScoreOptions)
    for name in [*_INPUTS.split(), *(name for name, x in table.items() if x.takes == "FILE")]:
        value = getattr(args, name, None)
        inputs += value if isinstance(value, list) else [value]
    for option, path in paths.items():
        if path in ("", "-"):
            raise InputError(f"--{option} needs the name of a file; standard output is taken")
        if is_audio(os.path.realpath(path)):
            raise InputError(f"{path} is the name of an audio file; choose another output file")
        refuse_overwriting(path, inputs)
        refuse_protected(path)
        if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
            raise InputError(f"cannot write {path}; name a file in a folder that exists")
    if len(set(map(os.path.realpath, paths.values()))) < len(paths):
        raise InputError(f"--{' and --'.join(paths)} name the same file; give each its own")


def show_result(
    args: Namespace,
    refs: Transcripts | None,
    fields: Callable[[], dict[str, Any]],
    sections: Callable[[], list[Section]],
) -> None:
    """Print the fields as JSON, or else the sections; with any leaks from the training set."""
    leaks = None if refs is None or vars(args).get("train") is None else _leakage(args, refs)
    if args.json:
        from misheard.data.json_output import as_json

        show([as_json({**fields(), **({"leakage": leaks._asdict()} if leaks else {})})])
        return
    render = as_text
    if args.markdown or vars(args).get("latex"):
        from misheard.data.html_and_markdown import as_latex, as_markdown

        render = as_markdown if args.markdown else as_latex
    show([render([*sections(), *([leaks.summary()] if leaks else ())])])


def _leakage(args: Namespace, refs: Transcripts) -> Leakage:
    from misheard.analysis.leakage import leakage

    speakers = {"speakers": args.speakers_file, "train_speakers": args.train_speakers_file}
    chosen = flags.given(args, ProfileOptions)
    return leakage(refs, args.train, normalize=args.normalize or "basic", **speakers, **chosen)


def write_table(path: str, rows: Iterable[dict[str, Any]]) -> None:
    from misheard.data.csv_output import write_rows
    from misheard.formats.output import atomic_output

    with atomic_output(path) as file:
        write_rows(rows, file)
