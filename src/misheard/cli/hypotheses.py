"""Write and score the hypotheses that `transcribe` or `rescore` has made."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import misheard
from misheard.cli import flags, outputs, recognizing
from misheard.cli.console import note, show_aside, show_text
from misheard.cli.notes import note_gaps, note_profile
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.output import STDOUT, write_lines
from misheard.formats.writing import hypothesis_lines, names_json, require_writable
from misheard.recognition import json_rows
from misheard.recognition.outcomes import Transcription, score_heard
from misheard.scoring.options import Options, PairOptions
from misheard.scoring.score import Score


def add_output(parser: ArgumentParser) -> _ArgumentGroup:
    group = parser.add_argument_group("output")
    group.add_argument(
        "-o",
        "--output",
        metavar="HYP",
        help="`id text` lines, or JSON Lines if it ends in .jsonl (default: standard output)",
    )
    outputs.add_forms(group)
    return group


def check(
    args: Namespace, refs: Transcripts | None, inputs: Callable[[], list[str]], **others: str | None
) -> None:
    """Refuse bad options now, and not after hours of work. `others` are further outputs."""
    misheard.score("a", "a", **flags.given(args, PairOptions))
    if args.markdown and refs is None:
        raise InputError("--markdown prints a score, but there are no references; add --ref")
    if args.output == STDOUT and (args.json or args.markdown):
        raise InputError("--output needs the name of a file; standard output is taken")
    paths = {option: path for option, path in others.items() if path is not None}
    if args.output not in (None, STDOUT):
        require_writable(args.output)
        paths["output"] = args.output
    check_paths(args, inputs() if paths else [], paths)


def check_paths(args: Namespace, read: list[str], paths: dict[str, str]) -> None:
    """Refuse an output that is one of the inputs, or that would lie among them."""
    # Where inputs are a folder's files, the next run would take an output for one of them.
    for folder, path in product(filter(os.path.isdir, read), paths.values()):
        if Path(path).resolve().is_relative_to(Path(folder).resolve()):
            raise InputError(f"{folder} holds the inputs; write {path} outside it")
    recognizing.check_outputs(args, read, **paths)


def score(args: Namespace, refs: Transcripts, heard: Transcription) -> Score:
    return score_heard(refs, heard, flags.given(args, Options))


def write(args: Namespace, heard: Transcription) -> None:
    """Write the hypotheses to their file, or else to standard output if that is free."""
    path = STDOUT if args.output is None else args.output
    if path == STDOUT and (args.json or args.markdown):
        return
    details = {key: json_rows.details(result) for key, result in heard.heard.items()}
    lines, unasked = hypothesis_lines(heard, path, details)
    if path == STDOUT:
        show_text(lines)
    else:
        write_lines(destination(path, heard), lines, ())
    if unasked:
        note("wrote JSON Lines, since these ids or texts would be misread as `id text` lines")
    elif not names_json(path) and any("words" in each for each in details.values()):
        note("wrote only the texts; to keep word times and speakers, use -o HYP.jsonl")


def destination(output: str, heard: Transcription) -> str:
    """The file to write: a new one beside an earlier output, if most clips failed."""
    is_earlier = os.path.isfile(output) and not output.startswith(("/dev/std", "/dev/fd/"))
    if len(heard.failed) <= len(heard) or not is_earlier:
        return output
    stem, extension = os.path.splitext(output)
    other, number = f"{stem}.partial{extension}", 1
    while os.path.lexists(other):
        number += 1
        other = f"{stem}.partial-{number}{extension}"
    note(f"most clips failed, so {output} is left as it was; this run's results are in {other}")
    return other


def show(args: Namespace, heard: Transcription, result: Score | None, own: dict[str, Any]) -> None:
    """Print the score, on standard error if the hypotheses took standard output.

    `own` are the command's own fields for JSON.
    """
    if result is not None:
        note_gaps(result, "the transcripts")
        note_profile(result)

    def fields() -> dict[str, Any]:
        texts = {} if args.output else {"hypotheses": dict(heard)}
        return {**({} if result is None else result.fields()), **own, **texts}

    if args.json or (result is not None and (args.markdown or args.output not in (None, STDOUT))):
        outputs.show_result(args, None, fields, list if result is None else result.sections)
    elif result is not None:
        show_aside(str(result))
