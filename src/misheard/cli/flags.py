"""Flags that mean the same in every command. Most come from the table in `scoring/options.py`."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ArgumentGroup
from typing import Any

from misheard.cli.console import note
from misheard.errors import InputError
from misheard.scoring.metric import METRICS
from misheard.scoring.metric_options import options_of
from misheard.scoring.options import (
    OPTIONS,
    Option,
    PairOptions,
    ReadingOptions,
    ScoreOptions,
    table_of,
)

# The order of the headings in a command's help.
_GROUPS = ("scoring", "normalising", "further metrics", "reading")


def add_inputs(parser: ArgumentParser) -> None:
    parser.add_argument("ref", metavar="REF", help="the references, or - for standard input")
    parser.add_argument(
        "hyp", metavar="HYP", nargs="?", help="the hypotheses, unless REF holds both sides"
    )


def add_options(parser: ArgumentParser, *kinds: type) -> dict[str, _ArgumentGroup]:
    """Add the flags of these classes of options, and return their groups by heading."""
    table = {name: option for name, option in table_of(*kinds).items() if option.group}
    headings = [option.group for option in table.values()]
    groups = {
        heading: parser.add_argument_group(heading)
        for heading in dict.fromkeys([*_GROUPS, *headings])
        if heading in headings
    }
    for name, option in table.items():
        add_flag(groups[option.group], name)
    return groups


def add_metric_flags(parser: ArgumentParser, words: list[str]) -> None:
    """List the installed metrics and add their flags. That is slow, so only if `words` need it."""
    ours = parser._option_string_actions
    flags = {word.partition("=")[0] for word in words if word.startswith("--")}
    wants_help = "--help" in words or "-h" in words
    if "--metric" not in ours or (flags <= ours.keys() and not wants_help):
        return
    ours["--metric"].help = f"also measure this: {', '.join(METRICS)}; may be repeated"
    added: dict[str, Option] = {}
    for metric in METRICS:
        group = parser.add_argument_group(f"the metric {metric}")
        try:
            for name, option in options_of(metric).items():
                if name not in added:
                    add_flag(group, name, added.setdefault(name, option))
        except InputError as error:
            note(str(error))  # One broken package must not hide the help, or the others' flags.
    parser.set_defaults(metric_options=added)


def flag_of(name: str, option: Option) -> str:
    return option.repeated or f"--{name.replace('_', '-')}"


def add_flag(
    group: ArgumentParser | _ArgumentGroup, name: str, option: Option | None = None
) -> None:
    """Add one option's flag. Unless it is given, its value is None or, for reading, its default."""
    option = option or OPTIONS[name]
    flag = flag_of(name, option)
    if option.takes:
        group.add_argument(flag, dest=name, **_taking_a_value(option))
        return
    group.add_argument(flag, action="store_const", const=True, help=option.help.replace("%", "%%"))
    if option.default is not False:
        # It is on already, or has three states: on, off, and left to the input or the profile.
        opposite = f"--no-{flag[2:]}"
        group.add_argument(
            opposite, dest=name, action="store_const", const=False, help="the opposite"
        )


def _taking_a_value(option: Option) -> dict[str, Any]:
    help = option.help.replace("%", "%%")
    if option.repeated:
        help += "; may be repeated"
    elif option.default is not None:
        help += f" (default: {option.default})"
    return {
        "action": "append" if option.repeated else "store",
        "metavar": option.takes,
        "choices": option.choices,
        "type": option.parse,
        "default": option.default if option.group == "reading" else None,
        "help": help,
    }


def add_systems(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="the references, then each system's hypotheses or stored result, as FILE or NAME=FILE",
    )


def add_plain_scoring(parser: ArgumentParser) -> None:
    """How a recogniser's own output is scored."""
    add_flag(add_options(parser, PairOptions)["scoring"], "missing")


def add_two_sides(parser: ArgumentParser) -> None:
    """How references and hypotheses are read and scored."""
    groups = add_options(parser, ScoreOptions, ReadingOptions)
    groups["alternatives"].add_argument(
        "--glm-encoding", default="utf-8", metavar="NAME", help="the GLM file's, such as gbk"
    )
    group = groups["further metrics"]
    group.add_argument(
        "--utterance-keywords", metavar="FILE", help="keywords as `id word word ...` lines"
    )
    for name in ("punctuation", "capitalization"):
        group.add_argument(
            f"--{name}", dest="metrics", action="append_const", const=name, help=f"--metric {name}"
        )


def table_for(args: Namespace, *kinds: type) -> dict[str, Option]:
    """The options of these classes. Those of the metrics go with `metrics`."""
    table = table_of(*kinds)
    return table | getattr(args, "metric_options", {}) if "metrics" in table else table


def given(args: Namespace, *kinds: type) -> dict[str, Any]:
    """The keywords of these classes that the command line sets."""
    values = {name: getattr(args, name, None) for name in table_for(args, *kinds)}
    return {name: value for name, value in values.items() if value is not None}


def add_by(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="NAME",
        help="also score by speaker, length or a column; may be repeated",
    )


def add_speakers(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--speakers-file", "--utt2spk", metavar="FILE", help="`id speaker` lines, as in utt2spk"
    )


def add_nbest(group: ArgumentParser | _ArgumentGroup, name: str = "--nbest") -> None:
    help = "N-best lists: `id-rank text` lines, or JSON Lines with the key nbest"
    group.add_argument(name, metavar="FILE" if name.startswith("-") else "NBEST", help=help)


def add_test_set(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the test set")
    add_speakers(group)
    group.add_argument(
        "--train",
        metavar="FILE",
        help="training transcripts or ids, to find leaks into the test set",
    )
    group.add_argument("--train-speakers-file", metavar="FILE", help="the training set's utt2spk")


def add_seed(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--seed", type=int, default=0, metavar="N", help="for all that is random (default: 0)"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)
