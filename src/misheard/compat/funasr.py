"""FunASR's scorer, and the Chinese clean-up that its recipes run first."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from misheard.compat.keyed_files import (
    AlignedPair,
    Note,
    align_all,
    count_all,
    note_byte_order_mark,
    note_heading,
    note_unpaired,
    open_text,
    read_keyed,
)
from misheard.data.counts import count_steps
from misheard.errors import require_choice
from misheard.formats.output import write_lines
from misheard.formats.plain import kaldi
from misheard.formats.source import Path
from misheard.kernels.calls import sequence_operations
from misheard.kernels.rule import RULES
from misheard.lazy import import_name
from misheard.pairing.batches import MISSING_POLICIES, Missing

if TYPE_CHECKING:
    from misheard.compat.funasr_calculator import ErrorCalculator as ErrorCalculator

# FunASR holds the errors in 16 bits, and multiplies them by 100.
_OVERFLOWING_ERRORS = 328
_DELETED_MARKS = ("</s>", "<s>", "@", "<unk>", " ")


def __getattr__(name: str) -> object:
    # The calculator needs NumPy, which would slow the command's start.
    return import_name(globals(), {"funasr_calculator": "ErrorCalculator"}, name)


def compute_wer(
    ref_file: Path,
    hyp_file: Path,
    cer_file: Path,
    cn_postprocess: bool = False,
    *,
    missing: Missing = "count",
) -> None:
    """Score two `id text` files, and write each utterance and the totals to `cer_file`.

    `cn_postprocess` scores characters. `missing="skip"` leaves out references that have no
    hypothesis, as FunASR does. A warning says wherever the result is not FunASR's.
    """
    require_choice("missing policy", missing, MISSING_POLICIES)
    notes: list[str] = []
    write_scores(ref_file, hyp_file, cer_file, cn_postprocess, missing, notes.append)
    for message in notes:
        warnings.warn(message, stacklevel=2)


def write_scores(
    ref_file: Path, hyp_file: Path, cer_file: Path, by_character: bool, missing: Missing, note: Note
) -> None:
    refs, hyps = read_keyed(ref_file, note), read_keyed(hyp_file, note)
    split = _characters if by_character else _words
    aligned = align_all(refs, hyps, split, RULES["funasr"], missing)
    alignments = aligned.alignments
    order = [key for key in (*hyps.ids, *aligned.missing) if key in alignments]
    total = count_all(alignments.values())
    wrong = sum(bool(each.ops.strip("C")) for each in alignments.values())
    # NumPy rounds the scaled number, and Python the exact one; FunASR uses one of each.
    wer = round(total.errors * 100 / max(1, total.ref_len) * 100) / 100
    summary = (
        "",
        f"%WER {wer} [ {total.errors} / {total.ref_len}, {total.insertions} ins, "
        f"{total.deletions} del, {total.substitutions} sub ]",
        f"%SER {round(wrong * 100 / len(order), 2)} [ {wrong} / {len(order)} ]",
        f"Scored {len(order)} sentences, {len(aligned.missing)} not present in hyp.",
    )
    details = _details({key: alignments[key] for key in order})
    write_lines(cer_file, [*details, *summary], [ref_file, hyp_file])

    note_unpaired(aligned, missing, "FunASR", note)
    if aligned.missing or aligned.extra:
        theirs = f"{len(hyps)} sentences, {len(aligned.extra)} not present"
        note(f"FunASR's last line would say {theirs}: it counts hypotheses, then the extra ones")
    if not all(each.ref for each in alignments.values()):
        note("empty references are scored, with a length of 1 in their rates; FunASR fails on them")
    if total.errors >= _OVERFLOWING_ERRORS:
        note(f"%WER is {wer}; under NumPy 2, FunASR's own overflows with this many errors")


def compute_wer_by_line(hyp: Sequence[str], ref: Sequence[str]) -> dict[str, int]:
    """The counts for two lists of tokens. The hypothesis comes first."""
    ref, hyp = [token.lower() for token in ref], [token.lower() for token in hyp]
    counts = count_steps(sequence_operations(ref, hyp, RULES["funasr"]))
    return {
        "nwords": counts.ref_len,
        "cor": counts.hits,
        "wrong": counts.errors,
        "ins": counts.insertions,
        "del": counts.deletions,
        "sub": counts.substitutions,
    }


def postprocess(in_file: Path, out_file: Path, note: Note) -> None:
    """Delete subword marks, and put a space between characters."""
    source = open_text(in_file)
    if any("\t" in line.strip().partition(" ")[0] for line in source.lines()):
        note(f"in {source.name} a tab ends the id; FunASR takes what follows for part of it")
    note_heading(source, note)
    note_byte_order_mark(source, note)
    write_lines(out_file, _cleaned(kaldi.rows(source)), [in_file])


def _cleaned(rows: Iterable[tuple[int, str, str]]) -> Iterator[str]:
    for _, key, written in rows:
        text = written
        for mark in _DELETED_MARKS:
            text = text.replace(mark, "")
        yield f"{key} {' '.join(text.lower()) if written else ' '}"


def _words(text: str) -> list[str]:
    return text.lower().split()


def _characters(text: str) -> Sequence[str]:
    joined = "".join(text.split())
    return joined if joined == joined.lower() else [char.lower() for char in joined]


def _details(pairs: dict[Hashable, AlignedPair]) -> Iterator[str]:
    # Many utterances have the same operations, and so the same figures.
    figures = cache(_figures)
    for key, (ref, hyp, ops) in pairs.items():
        yield from (f"{key}{figures(ops)}", f"ref:\t{' '.join(ref)}", f"hyp:\t{' '.join(hyp)}")


def _figures(ops: str) -> str:
    each = count_steps(ops)
    return (
        f"(nwords={each.ref_len},cor={each.hits},ins={each.insertions},del={each.deletions},"
        f"sub={each.substitutions}) corr:{each.hits / max(1, each.ref_len):.2%},cer:{each.rate:.2%}"
    )
