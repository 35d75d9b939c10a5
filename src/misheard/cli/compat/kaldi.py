"""`misheard compat compute-wer`, `compute-wer-bootci` and `align-text`"""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentTypeError

from misheard.cli.compat import boolean
from misheard.cli.console import note, show
from misheard.cli.flags import positive
from misheard.cli.parser import Parser
from misheard.compat import kaldi_tools
from misheard.compat.keyed_files import align_all, read_keyed, some
from misheard.errors import InputError
from misheard.formats.output import write_lines

_SWITCHES = ("--text", "--print-args")
_EXAMPLES = {
    "compute-wer": "--text --mode=all ark:ref.txt ark:hyp.txt",
    "compute-wer-bootci": "--mode=all ark:ref.txt ark:old.txt ark:new.txt",
    "align-text": "ark:ref.txt ark:hyp.txt ark,t:-",
}


def compute_wer(words: list[str]) -> int:
    parser = _parser("compute-wer", scores=True)
    args = parser.parse_args(_valued(words))
    [counted] = _scored(args.ref, [args.hyp], args.mode)
    show(kaldi_tools.summary(counted, note))
    return 0


def compute_wer_bootci(words: list[str]) -> int:
    parser = _parser("compute-wer-bootci", scores=True)
    parser.add_argument(
        "hyp2", metavar="ark:HYP2", nargs="?", type=_archive, help="a second system, to compare"
    )
    parser.add_argument("--replications", type=positive, metavar="N", help="has no effect")
    args = parser.parse_intermixed_args(_valued(words))
    systems = _scored(args.ref, [args.hyp, args.hyp2] if args.hyp2 else [args.hyp], args.mode)
    show(kaldi_tools.intervals(systems, note))
    return 0


def align_text(words: list[str]) -> int:
    parser = _parser("align-text", scores=False)
    parser.add_argument("output", metavar="ark,t:OUT", type=_archive, help="where to write")
    parser.add_argument("--special-symbol", default="<eps>", help="stands for a gap")
    parser.add_argument("--separator", default=";", help="stands between pairs")
    args = parser.parse_args(_valued(words))
    refs, hyps = (read_keyed(path, note, kaldi_tools.rows) for path in (args.ref, args.hyp))
    aligned = align_all(refs, hyps, kaldi_tools.split, kaldi_tools.ALIGN_TEXT_RULE, "skip")
    lines = list(kaldi_tools.aligned_text(aligned, args.special_symbol, args.separator))
    if aligned.missing:
        note(f"no hypothesis for {some('reference', aligned.missing)}: left out")
    write_lines(args.output, lines, [args.ref, args.hyp])
    return 0


def _parser(name: str, scores: bool) -> Parser:
    parser = Parser(
        prog=f"misheard compat {name}",
        description=f"Stand in for Kaldi's {name}. Write ark:- for standard input or output.",
        examples=f"misheard compat {name} {_EXAMPLES[name]}",
    )
    parser.add_argument("ref", metavar="ark:REF", type=_archive, help="`id text` lines")
    parser.add_argument("hyp", metavar="ark:HYP", type=_archive, help="the hypotheses")
    if scores:
        parser.add_argument(
            "--mode",
            choices=("strict", "present", "all"),
            default="strict",
            help="a reference without a hypothesis is an error (default), left out, or counted",
        )
    # Recipes pass these, and none changes the output.
    parser.add_argument(*_SWITCHES, type=boolean, help=SUPPRESS)
    parser.add_argument("--verbose", type=int, help=SUPPRESS)
    return parser


def _valued(words: list[str]) -> list[str]:
    """Rewrite options as Kaldi reads them: `_` stands for `-`, and a bare switch is true."""
    valued = []
    for word in words:
        name, equals, value = word.partition("=")
        if name.startswith("--"):
            name = name.lower().replace("_", "-")
        valued.append(f"{name}=true" if name in _SWITCHES and not equals else name + equals + value)
    return valued


def _archive(specifier: str) -> str:
    """The path in `ark:PATH` or `ark,options:PATH`."""
    options, colon, path = specifier.partition(":")
    kinds = options.split(",")
    if not (colon and path and "ark" in kinds) or "scp" in kinds:
        raise ArgumentTypeError(f"write a file as ark:FILE, not {specifier!r}")
    if path.strip().endswith("|") or path.strip().startswith("|"):
        raise ArgumentTypeError(
            f"commands are not run, as in {specifier!r}; pipe to or from ark:-, "
            "or write ark:<(command)"
        )
    return path


def _scored(ref: str, hyps: list[str], mode: str) -> list[kaldi_tools.CountsById]:
    refs = read_keyed(ref, note, kaldi_tools.rows)
    systems = []
    for path in hyps:
        texts = read_keyed(path, note, kaldi_tools.rows, may_be_empty=mode == "all")
        counted = kaldi_tools.count(refs, texts, counts_missing=mode == "all")
        absent = f"no hypothesis in {texts.source} for {some('reference', counted.missing)}"
        if counted.missing and mode == "strict":
            raise InputError(f"{absent}; add them, or count them as deletions with --mode=all")
        if counted.missing and mode == "present":
            note(f"{absent}: left out, which flatters the system; --mode=all counts them")
        if counted.extra:
            note(f"no reference for {some('id', counted.extra)} in {texts.source}: not scored")
        systems.append(counted)
    return systems
