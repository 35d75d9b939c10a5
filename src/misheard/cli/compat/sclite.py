"""`misheard compat sclite`"""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator

from misheard.cli.compat.sclite_flags import Hypotheses, parse
from misheard.cli.console import note
from misheard.compat.sclite import progress_lines
from misheard.compat.sclite.alignments import alignments
from misheard.compat.sclite.details import details
from misheard.compat.sclite.letters import Letters, argument_as_bytes
from misheard.compat.sclite.sentences import Sentence, SystemOutput
from misheard.compat.sclite.stm_pairing import StmReferences
from misheard.compat.sclite.summary import summary
from misheard.compat.sclite.timed_words import CtmReferences
from misheard.compat.sclite.tokens import ScliteTokenizer, align
from misheard.compat.sclite.transcript import SentencePair, TrnReferences
from misheard.data.escape import for_terminal
from misheard.errors import InputError, quote
from misheard.formats.output import STDOUT, atomic_output, refuse_overwriting

# In the order in which they are written: each one's extension, and what sclite calls it.
_REPORTS = {
    "sum": ("sys", "scoring report to"),
    "rsum": ("raw", "raw scoring report to"),
    "dtl": ("dtl", "overall detailed scoring report"),
    "pra": ("pra", "string alignments to"),
}


def sclite(words: list[str]) -> int:
    args = parse(words)
    targets = [_targets(args, hyp) for hyp in args.hyps]
    _check_targets([path for each in targets for path in each.values() if path != STDOUT], args)
    letters = Letters(args.encoding, args.language, args.s)
    tokenizer = ScliteTokenizer(letters, args.c, args.D, args.F)
    refs = _references(args, tokenizer)
    talks = args.f and "stdout" not in (args.o or ())

    # Nothing is written until every input has proved sound.
    outputs: list[tuple[str, Iterable[str]]] = []
    printed = [progress_lines.OPENING]
    for hyp, paths in zip(args.hyps, targets, strict=True):
        pairs = refs.pair_with(hyp.path)
        system = SystemOutput(argument_as_bytes(hyp.title), _by_speaker(pairs), args.c is not None)
        if talks:
            names = f"Ref File: '{args.ref}' and Hyp File: '{hyp.path}'"
            printed.append(argument_as_bytes(f"Begin alignment of {names}"))
            if isinstance(refs, StmReferences):
                printed += progress_lines.of_channels(refs.channels, letters)
            elif isinstance(refs, CtmReferences):
                printed += progress_lines.of_recordings([name for name, _ in refs.words], letters)
            else:
                printed.append(progress_lines.of_utterances(pairs))
        for report, path in paths.items():
            if talks:
                if path != STDOUT:
                    printed.append(argument_as_bytes(f"    Writing {_REPORTS[report][1]} '{path}'"))
                outputs.append((STDOUT, printed))
                printed = []
            outputs.append((path, _report(report, system, letters, args.l)))
    if talks:
        outputs.append((STDOUT, [*printed, progress_lines.CLOSING]))

    if tokenizer.has_cut_beyond_ascii and args.encoding == "ascii":
        note("-c scored UTF-8 characters; without -e utf-8, sclite cuts them into bytes")
    for path, lines in outputs:
        _write(path, lines, letters)
    return 0


def _references(
    args: Namespace, tokenizer: ScliteTokenizer
) -> TrnReferences | StmReferences | CtmReferences:
    if args.format == "trn":
        return TrnReferences(args.ref, tokenizer, args.i, args.missing, note)
    return (StmReferences if args.format == "stm" else CtmReferences)(args.ref, tokenizer, note)


def _by_speaker(pairs: list[SentencePair]) -> dict[str, list[Sentence]]:
    speakers: dict[str, list[Sentence]] = {}
    for key, speaker, place, ref, heard in pairs:
        try:
            speakers.setdefault(speaker, []).append(Sentence(key, place, *align(ref, heard)))
        except InputError as error:
            raise InputError(f"utterance {quote(key)}: {error}") from None
    return speakers


def _report(report: str, system: SystemOutput, letters: Letters, width: int) -> Iterator[str]:
    if report == "pra":
        return alignments(system, letters, width)
    return details(system, letters) if report == "dtl" else summary(system, report == "sum", note)


def _targets(args: Namespace, hyp: Hypotheses) -> dict[str, str]:
    """Where each report that was asked for goes."""
    reports = [report for report in _REPORTS if report in args.reports]
    if "stdout" in args.reports:
        return dict.fromkeys(reports, STDOUT)
    folder, slash, name = hyp.path.rpartition("/")
    if args.n and len(args.hyps) > 1:
        note(f"the reports are named {args.n}.HYP; sclite writes each system's over the last")
        name = f"{args.n}.{name}"
    elif args.n:
        name = args.n
    root = f"{args.O}/{name}" if args.O else folder + slash + name
    return {report: f"{root}.{_REPORTS[report][0]}" for report in reports}


def _check_targets(paths: list[str], args: Namespace) -> None:
    taken = set()
    for path in paths:
        refuse_overwriting(path, [args.ref, *(hyp.path for hyp in args.hyps)])
        if os.path.realpath(path) in taken:
            raise InputError(f"two systems' reports would both be {path}; score one at a time")
        taken.add(os.path.realpath(path))


def _write(path: str, lines: Iterable[str], letters: Letters) -> None:
    """Write a report, whose lines hold one character for each byte."""
    content = "\n".join([*lines, ""]).encode("latin-1")
    with atomic_output(path) as file:
        if file.isatty():
            # A terminal would show only what follows a line's last return.
            shown = content.decode(letters.codec, "backslashreplace").split("\n")
            file.write("\n".join(for_terminal(line.rpartition("\r")[2]) for line in shown))
        else:
            file.buffer.write(content)
