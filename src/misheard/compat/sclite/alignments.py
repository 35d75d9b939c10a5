"""The `pra` report: each hypothesis under its reference."""

from __future__ import annotations

import re
from collections.abc import Iterator

from misheard.compat.sclite.letters import Letters
from misheard.compat.sclite.sentences import SKIPPED_HYP, SKIPPED_REF, Sentence, SystemOutput

# A run of correct words, or any one step.
_RUNS = re.compile("C+|.").findall
_LABEL_WIDTH = len("Eval: ")
_CONTINUED = ">> "


def alignments(system: SystemOutput, letters: Letters, width: int) -> Iterator[str]:
    yield f"\n\n\t\tDUMP OF SYSTEM ALIGNMENT STRUCTURE\n\nSystem name:   {system.title}\n"
    yield "Speakers: "
    yield from (f"   {number:2}:  {name}" for number, name in enumerate(system.speakers))
    yield ""
    attributes = "Attributes: Case_sensitve \n" if letters.case_sensitive else ""
    for number, (name, spoken) in enumerate(system.speakers.items()):
        yield f"Speaker sentences {number:3}:  {name}   #utts: {len(spoken)}"
        for sentence in spoken:
            ops = sentence.ops
            wrong, deleted, inserted = ops.count("S"), ops.count("D"), ops.count("I")
            correct = len(ops) - wrong - deleted - inserted
            yield (
                f"{letters.as_bytes(f'id: ({sentence.id})')}\n{letters.as_bytes(sentence.place)}"
                f"Scores: (#C #S #D #I) {correct} {wrong} {deleted} {inserted}\n"
                f"{attributes}{_rows(sentence, letters, width)}"
            )
    yield ""


def _rows(sentence: Sentence, letters: Letters, width: int) -> str:
    if not sentence.ops:
        return ""
    refs, hyps, marks = _cells(sentence, _RUNS(sentence.ops), letters)
    if _LABEL_WIDTH + len(marked := " ".join(marks)) + 1 < width:
        return _block("", " ".join(refs), " ".join(hyps), marked)
    columns = _cells(sentence, list(sentence.ops), letters)
    return "\n".join(
        _block(_CONTINUED if part.start else "", *(" ".join(cells[part]) for cells in columns))
        for part in _wrapped(columns[2], width)
    )


def _block(prefix: str, ref: str, hyp: str, marks: str) -> str:
    return f"{prefix}REF:  {ref} \n{prefix}HYP:  {hyp} \n{prefix}Eval: {marks} \n"


def _wrapped(cells: list[str], width: int) -> Iterator[slice]:
    start, used = 0, _LABEL_WIDTH
    for index, cell in enumerate(cells):
        # The last word never starts a line.
        if used + len(cell) + 1 >= width and start < index < len(cells) - 1:
            yield slice(start, index)
            start, used = index, len(_CONTINUED) + _LABEL_WIDTH
        used += len(cell) + 1
    yield slice(start, None)


def _cells(
    sentence: Sentence, runs: list[str], letters: Letters
) -> tuple[list[str], list[str], list[str]]:
    """Three rows of cells, of matching widths. A run of equal words is one cell."""
    ref, hyp, as_bytes = sentence.ref, sentence.hyp, letters.as_bytes
    refs, hyps, marks = [], [], []
    left = right = 0
    runs.reverse()
    while runs:
        run = runs.pop()
        if run[0] == "C":
            said, heard = ref[left : left + len(run)], hyp[right : right + len(run)]
            if said == heard:
                refs.append(cell := as_bytes(" ".join(said)))
                hyps.append(cell)
                marks.append(" " * len(cell))
                left += len(run)
                right += len(run)
                continue
            # A fragment or an optional word matches another spelling.
            runs += run[1:]
        op = run[0]
        above = below = ""
        if op not in ("I", SKIPPED_HYP):
            above = ref[left]
            left += 1
        if op not in ("D", SKIPPED_REF):
            below = hyp[right]
            right += 1
        mark = op if op in "SDI" else ""
        # Measured first, though a Turkish capital may have a byte more or less.
        size = max(len(as_bytes(above)), len(as_bytes(below)))
        if mark:
            above, below = letters.upper(above), letters.upper(below)
        above, below = as_bytes(above), as_bytes(below)
        refs.append(above.ljust(size, "*" if op == "I" else " "))
        hyps.append(below.ljust(size, "*" if op == "D" else " "))
        marks.append(mark.ljust(size))
    return refs, hyps, marks
