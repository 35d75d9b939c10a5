"""`misheard compat jiwer`: jiwer's command, without the loss of short lines."""

from __future__ import annotations

from misheard.cli import console
from misheard.cli.flags import add_flag
from misheard.cli.parser import Parser
from misheard.compat import jiwer as api
from misheard.compat.keyed_files import note_byte_order_mark
from misheard.errors import InputError, plural
from misheard.formats.source import STDIN, Source


def jiwer(words: list[str]) -> int:
    args = _parser().parse_args(words)
    if args.reference == args.hypothesis == STDIN:
        raise InputError("only one of -r and -h can be standard input; give a file for the other")
    ref = Source(args.reference, args.encoding)
    hyp = Source(args.hypothesis, args.hyp_encoding or args.encoding)
    refs, hyps = _read(ref), _read(hyp)
    if args.joined or args.drop_blank:
        refs, hyps = _filled(refs), _filled(hyps)
    if args.joined:
        transform = api.cer_contiguous if args.cer else api.wer_contiguous
    else:
        refs, hyps = _pair(refs, hyps, ref.name, hyp.name)
        transform = api.cer_default if args.cer else api.wer_default
    _note_short_lines(refs, ref.name)
    _note_short_lines(hyps, hyp.name)
    if args.align:
        process = api.process_characters if args.cer else api.process_words
        text = api.visualize_alignment(process(refs, hyps, transform, transform))
    else:
        text = str((api.cer if args.cer else api.wer)(refs, hyps, transform, transform))
    console.show_text(text.removesuffix("\n").split("\n"))
    return 0


def _parser() -> Parser:
    parser = Parser(
        prog="misheard compat jiwer",
        description="Score two files of one sentence a line, as jiwer's command does.",
        examples="misheard compat jiwer -r ref.txt -h hyp.txt --align",
        add_help=False,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("-r", "--reference", required=True, metavar="FILE", help="the references, without ids")
    add("-h", "--hypothesis", required=True, metavar="FILE", help="the hypotheses, in that order")
    add("-c", "--cer", action="store_true", help="score characters, spaces included")
    add("-a", "--align", action="store_true", help="show the alignments and the counts")
    add("-g", "--global", action="store_true", dest="joined", help="score each file as one line")
    add(
        "--drop-blank",
        action="store_true",
        help="leave blank lines out of each file, as jiwer does",
    )
    add_flag(parser, "encoding")
    add("--hyp-encoding", metavar="NAME", help="if HYP's differs from REF's")
    add("--help", action="help", help="show this help message and exit")
    return parser


def _read(source: Source) -> list[str]:
    lines = [line.strip() for line in source.lines()]
    note_byte_order_mark(source, console.note)
    return lines


def _filled(lines: list[str]) -> list[str]:
    return list(filter(None, lines))


def _pair(
    refs: list[str], hyps: list[str], ref_name: str, hyp_name: str
) -> tuple[list[str], list[str]]:
    """Pair lines by position. A blank line is an empty sentence, unless it has no partner."""
    shared = min(len(refs), len(hyps))
    if not any(refs[shared:] + hyps[shared:]):
        lone = [row + 1 for row in range(shared) if bool(refs[row]) != bool(hyps[row])]
        if lone and len(_filled(refs)) == len(_filled(hyps)):
            console.note(
                f"line {lone[0]} is blank in one file only, and is scored as an empty sentence; "
                "if blank lines are only spacing, add --drop-blank to pair the rest as jiwer does"
            )
        # A line that is blank in both files has no errors, and jiwer does not number it.
        pairs = [pair for pair in zip(refs, hyps, strict=False) if any(pair)]
        return [ref for ref, _ in pairs], [hyp for _, hyp in pairs]
    sizes = f"{ref_name} has {plural(len(refs), 'line')} and {hyp_name} has {len(hyps)}"
    # With blank lines in the shorter file too, there is no telling which are sentences.
    if len(_filled(refs)) == len(_filled(hyps)) == shared:
        console.note(f"{sizes}; left out the blank ones to pair them, as jiwer does")
        return _filled(refs), _filled(hyps)
    raise InputError(
        f"{sizes}; give one hypothesis line for each reference line, "
        "or add --global to score each file as one sentence"
    )


def _note_short_lines(lines: list[str], name: str) -> None:
    if count := sum(len(line) < 2 for line in lines):
        console.note(
            f"{name}: scored {plural(count, 'blank or one-character line')} that jiwer's "
            "command drops, so its result may differ"
        )
