"""sclite's command line, in which a flag takes every word up to the next flag."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from typing import NamedTuple

from misheard.cli.compat import add_missing
from misheard.cli.flags import positive
from misheard.cli.parser import Parser
from misheard.compat.sclite.letters import ENCODINGS, LANGUAGES
from misheard.errors import InputError, quote

_FLAGS = "-r -h -i -o -O -n -s -c -e -D -F -f -l".split()
_OUTPUTS = {
    "sum": ["sum"],
    "rsum": ["rsum"],
    "pra": ["pra"],
    "pralign": ["pra"],
    "dtl": ["dtl"],
    "all": ["sum", "rsum", "pra"],
    "stdout": ["stdout"],
    "none": [],
}
_HYPOTHESIS_FORMATS = {"trn": "trn", "stm": "ctm", "ctm": "ctm"}
_EXAMPLES = """\
misheard compat sclite -r ref.trn trn -h hyp.trn trn -i rm -o all stdout
misheard compat sclite -r ref.stm stm -h hyp.ctm ctm -e utf-8 -c NOASCII DH -F -D -o sum dtl"""


class Hypotheses(NamedTuple):
    path: str
    format: str
    title: str


def parse(words: list[str]) -> Namespace:
    """Parse sclite's flags, refusing by name each flag, report and format that we lack."""
    parser = _parser()
    for word in words:
        name = word.partition("=")[0]
        is_flag = word.startswith("-") and word != "-"
        if is_flag and word not in _FLAGS and name not in ("--help", "--missing"):
            parser.error(f"the flag {word} is not supported; the flags are {' '.join(_FLAGS)}")
    args = parser.parse_args(words)

    args.ref, args.format = _filled("-r", args.r, ["trn"])
    args.hyps = [Hypotheses(*_filled("-h", each, ["trn", each[0]])) for each in args.h]
    for hyp in args.hyps:
        if _HYPOTHESIS_FORMATS.get(args.format) != hyp.format:
            parser.error(
                f"scoring {quote(hyp.format)} against {quote(args.format)} is not supported; "
                "give -r REF trn -h HYP trn, or -r REF stm -h HYP ctm, or -r REF ctm -h HYP ctm"
            )
    if args.format == "trn" and not args.i:
        parser.error("trn files need -i, to find each speaker in the ids; -i rm suits spk-utt")

    args.encoding, args.language = _filled("-e", args.e, ["generic"])
    if args.encoding not in ENCODINGS:
        parser.error(f"-e {args.encoding} is not supported; choose from {', '.join(ENCODINGS)}")
    if args.language not in LANGUAGES or (args.encoding != "utf-8" and LANGUAGES[args.language]):
        parser.error(
            f"-e {' '.join(args.e)} is not supported; write -e utf-8 and one of "
            + ", ".join(LANGUAGES)
        )

    args.reports = set() if args.o else {"sum", "stdout"}
    for name in args.o or ():
        if name not in _OUTPUTS:
            parser.error(f"the report {name} is not supported; choose from {', '.join(_OUTPUTS)}")
        args.reports = set() if name == "none" else {*args.reports, *_OUTPUTS[name]}
    if args.O is not None and not os.path.isdir(args.O):
        raise InputError(f"-O {args.O} is not a folder; make it first")
    return args


def _filled(flag: str, given: list[str], defaults: list[str]) -> list[str]:
    """A flag's first word, then the rest or their defaults."""
    if extra := given[1 + len(defaults) :]:
        raise InputError(f"{flag} has a word too many: {quote(extra[0])}; quote any with spaces")
    return given + defaults[len(given) - 1 :]


def _parser() -> ArgumentParser:
    parser = Parser(
        prog="misheard compat sclite",
        usage="%(prog)s -r REF [trn|stm|ctm] -h HYP [trn|ctm [TITLE]] [options]",
        description="Score as NIST's sclite does, and write its sum, rsum, pra and dtl reports.",
        examples=_EXAMPLES,
        add_help=False,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--help", action="help", help="show this help")
    add("-r", nargs="+", required=True, metavar=("REF", "FORMAT"), help="the references")
    add(
        "-h",
        nargs="+",
        action="append",
        required=True,
        metavar=("HYP", "FORMAT TITLE"),
        help="a system's output; may be repeated",
    )
    add("-i", choices=("spu_id", "rm", "swb", "wsj"), help="how a trn id names its speaker")
    add(
        "-o",
        nargs="+",
        action="extend",
        metavar="REPORT",
        help=f"{', '.join(_OUTPUTS)} (default: sum stdout)",
    )
    add("-O", metavar="FOLDER", help="where the reports go (default: beside HYP)")
    add("-n", metavar="NAME", help="the reports' name (default: HYP's)")
    add("-s", action="store_true", help="be case-sensitive")
    add(
        "-c",
        nargs="*",
        choices=("NOASCII", "DH"),
        help="score characters; NOASCII keeps ASCII words whole, and DH deletes hyphens",
    )
    add(
        "-e",
        nargs="+",
        type=str.lower,
        default=["ascii"],
        metavar=("ENCODING", "LANGUAGE"),
        help=f"{', '.join(ENCODINGS)}; after utf-8, the language whose letters fold",
    )
    add("-D", action="store_true", help="a (word) may be left out")
    add("-F", action="store_true", help="a frag- or -ment matches a word that it starts or ends")
    add("-f", type=int, choices=(0, 1), default=1, help="0 prints no progress")
    add("-l", type=positive, default=1000, metavar="WIDTH", help="where pra wraps (default: 1000)")
    add_missing(parser)
    return parser
