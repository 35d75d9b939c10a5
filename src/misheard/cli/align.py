"""`misheard align`"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from misheard.cli import flags, outputs
from misheard.cli.console import note, show, wants_color, writes_to_file
from misheard.cli.input_files import score_one
from misheard.cli.progress import ProgressBar
from misheard.data.alignment_text import bold, format_alignment, terminal_width
from misheard.data.counts import format_counts
from misheard.data.escape import for_terminal
from misheard.data.json_output import as_json
from misheard.data.tables import as_text
from misheard.errors import InputError, examples
from misheard.scoring.score import Score
from misheard.scoring.utterances import ORDERS, Utterance, worst_first

Severities: TypeAlias = Mapping[Hashable, float]

# Among the worst by severity, a longer utterance shows only its worst errors.
_LONGEST_SHOWN = 100
_ERRORS_SHOWN = 5

USAGE = "REF [HYP]"
EXAMPLES = """\
misheard align ref.txt hyp.txt --worst 10
misheard align ref.txt hyp.txt --worst 10 --sort severity
misheard align ref.txt hyp.txt --errors-only --color always | less -R"""


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_inputs(parser)
    group = parser.add_argument_group("output")
    choice = group.add_mutually_exclusive_group()
    choice.add_argument(
        "--worst",
        type=flags.positive,
        nargs="?",
        const=sys.maxsize,
        metavar="N",
        help="list the worst utterances first, and stop after N",
    )
    choice.add_argument("--errors-only", action="store_true", help="leave out correct utterances")
    choice.add_argument(
        "--id",
        action="append",
        dest="ids",
        metavar="ID",
        help="show just this one; may be repeated",
    )
    group.add_argument(
        "--sort", choices=ORDERS, help="what makes an utterance the worst (default: errors)"
    )
    group.add_argument(
        "--severity-model",
        metavar="NAME",
        help="sort by severity, helped by this sentence-embedding model or folder",
    )
    group.add_argument(
        "--width", type=flags.positive, metavar="N", help="wrap here (default: the terminal's)"
    )
    group.add_argument(
        "--color",
        choices=("auto", "always", "never"),
        default="auto",
        help="auto (default) colours a terminal, unless NO_COLOR is set",
    )
    outputs.add_json(group)
    flags.add_two_sides(parser)


def run(args: Namespace) -> int:
    if args.severity_model and args.sort == "errors":
        raise InputError("--severity-model is for --sort severity")
    score = score_one(args)
    if not isinstance(score, Score):
        raise InputError("RTTM has no words to align; `misheard score` gives its DER")
    chosen = _choose(score, args)
    severities: Severities = {}
    if args.sort == "severity" or args.severity_model:
        found = score.utterances.severities(args.severity_model)
        severities = dict(zip(score.utterances.ids, found, strict=True))
        chosen = sorted(chosen, key=lambda each: worst_first(severities[each.id], each))
    elif args.sort or args.worst:
        chosen = sorted(chosen, key=lambda each: worst_first(each.errors, each))
    chosen = chosen[: args.worst] if args.worst else chosen
    if not chosen:
        note("no utterance has an error")
    with ProgressBar(wanted=writes_to_file()) as bar:
        utterances = bar.track(chosen, "aligning", len(chosen))
        if args.json:
            show(_json_lines(score, utterances, severities))
        else:
            metric, color = score.metric, wants_color(args.color)
            width = args.width or terminal_width()
            excerpts = _excerpts(score, chosen) if severities and args.worst else {}
            show(
                f"{_heading(each, metric, severities, color)}\n"
                f"{excerpts.get(each.id) or _aligned(each, width, color)}\n"
                for each in utterances
            )
            if args.metrics or args.keywords:
                show([as_text(score.detail_sections(score.groups))])
    return 0


def _choose(score: Score, args: Namespace) -> Sequence[Utterance]:
    if args.worst or args.errors_only:
        return [utterance for utterance in score.utterances if utterance.errors]
    if not args.ids:
        return score.utterances
    found = score.utterances.by_id()
    if unknown := [key for key in args.ids if key not in found]:
        known = examples(found)
        raise InputError(
            f"no scored utterance has the id {examples(unknown)}; ids are like {known}"
        )
    return [found[key] for key in args.ids]


def _excerpts(score: Score, chosen: Sequence[Utterance]) -> dict[Hashable, str]:
    """The worst errors of each utterance that is too long to read."""
    long = [each.id for each in chosen if each.ref_len + each.insertions > _LONGEST_SHOWN]
    if not long:
        return {}
    from misheard.analysis.errors.findings import Findings
    from misheard.analysis.errors.worst import worst_lines

    note("long utterances show only their worst errors; --id ID shows all of one")
    worst = Findings(score).by_severity
    found = {key: [error for error, _ in worst.first(_ERRORS_SHOWN, key)] for key in long}
    return {key: "\n".join(worst_lines(errors)) for key, errors in found.items()}


def _aligned(utterance: Utterance, width: int, color: bool) -> str:
    alignment = utterance.alignment
    return format_alignment(alignment.ref, alignment.hyp, alignment.ops, width, color)


def _heading(utterance: Utterance, metric: str, severities: Severities, color: bool) -> str:
    name = for_terminal(str(utterance.id))
    figures = f"%{metric} {format_counts(utterance)}"
    figures += f"  severity {severities[utterance.id]:.2f}" if severities else ""
    return f"{bold(name) if color else name}  {figures}"


def _json_lines(
    score: Score, utterances: Iterable[Utterance], severities: Severities
) -> Iterator[str]:
    """The lines of one object, an utterance to a line, so that it is never all in memory."""
    opening = as_json({"score": score.fields()})
    yield f'{opening[:-1]}, "utterances": ['
    encode, separator = json.JSONEncoder(ensure_ascii=False).encode, " "
    for utterance in utterances:
        fields = {"id": utterance.id, **utterance.count_fields()}
        fields |= {"severity": severities[utterance.id]} if severities else {}
        steps = [{"op": op, "ref": ref, "hyp": hyp} for op, ref, hyp in utterance.alignment]
        yield separator + for_terminal(encode({**fields, "alignment": steps}))
        separator = ","
    yield "]}"
