"""Options that mean the same in every command."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, _ActionsContainer

from misheard.formats.reading import FORMATS
from misheard.scoring.settings import ALIGNERS, MISSING_POLICIES
from misheard.text.tokenizer import PROFILES, UNITS


def add_inputs(parser: ArgumentParser) -> None:
    parser.add_argument("ref", metavar="REF", help="the references, or - for standard input")
    parser.add_argument(
        "hyp", metavar="HYP", nargs="?", help="the hypotheses, unless REF holds both sides"
    )


def add_scoring(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("scoring")
    group.add_argument(
        "--unit",
        choices=UNITS,
        default="mixed",
        help="mixed (default) takes each Chinese or Japanese character and each other word",
    )
    add_normalize(group)
    group.add_argument(
        "--count-spaces", action="store_true", help="with --unit char, count spaces, as jiwer does"
    )
    group.add_argument(
        "--missing",
        choices=MISSING_POLICIES,
        default="count",
        help="a reference without a hypothesis is all deletions (default), left out, or an error",
    )
    group.add_argument(
        "--aligner",
        choices=ALIGNERS,
        default="default",
        help="default finds the fewest errors and, among those, the most matches",
    )


def add_normalize(group: _ActionsContainer) -> None:
    group.add_argument(
        "--normalize",
        choices=PROFILES,
        default="basic",
        help="basic (default) forgives case, width, punctuation and tags",
    )


def add_reading(parser: ArgumentParser, paired: bool) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--format", choices=FORMATS, help="kaldi is `id text` lines (default: worked out)"
    )
    group.add_argument("--encoding", default="utf-8", metavar="NAME", help="such as gbk or utf-16")
    if paired:
        group.add_argument("--hyp-format", choices=FORMATS, help="if HYP's differs from REF's")
        group.add_argument("--hyp-encoding", metavar="NAME", help="if HYP's differs from REF's")
        group.add_argument("--ref-column", metavar="NAME", help="column or key of the references")
        group.add_argument("--hyp-column", metavar="NAME", help="column or key of the hypotheses")
    else:
        group.add_argument("--column", metavar="NAME", help="column or key of the texts")
    group.add_argument("--id-column", metavar="NAME", help="column or key of the ids")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)
