"""The report of WeNet's compute-wer.py."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, repeat
from typing import NamedTuple, TypeAlias

from misheard.compat.keyed_files import AlignedPair, columns, count_all
from misheard.compat.wenet_tokens import class_of
from misheard.data.counts import Counts, count_steps

_RULE = "=" * 75
_WRONG_STEPS = re.compile("[SDI]").finditer
_WIDE = ("A", "F", "W")

# The tokens that were substituted, deleted and inserted, under the letter of each.
_Wrong: TypeAlias = dict[str, list[str]]


class ReportLayout(NamedTuple):
    verbosity: int
    padding: str
    row_tokens: int


def report(
    alignments: Mapping[Hashable, AlignedPair],
    layout: ReportLayout,
    clusters: Iterable[tuple[str, Collection[str]]],
) -> Iterator[str]:
    """The lines of the report. Each of `clusters` is a name and its words."""
    total = count_all(alignments.values())
    overall = f"Overall -> {_figures(total, max(1, total.ref_len))}"
    if not layout.verbosity:
        yield from (overall, "")
        return
    figures: dict[str, str] = {}
    wrong: _Wrong = {"S": [], "D": [], "I": []}
    for key, alignment in alignments.items():
        # Many utterances have the same operations, and so the same figures.
        if (ops := alignment.ops) not in figures:
            figures[ops] = _figures(count_steps(ops), len(alignment.ref))
        ref, hyp = _padded(alignment, layout.padding, wrong)
        yield from ("", f"utt: {key}", f"WER: {figures[ops]}", *_rows(str(key), ref, hyp, layout))
    yield from (_RULE, "", overall)
    said = chain.from_iterable([alignment.ref for alignment in alignments.values()])
    tallies = [Counter(tokens) for tokens in (said, *wrong.values())]
    for name, tokens in (*_classes(alignments.values()).items(), *clusters):
        counts = Counts(*(sum(map(tally.get, tokens, repeat(0))) for tally in tallies))
        yield f"{name} -> {_figures(counts, counts.ref_len)}"
    yield from ("", _RULE)


def _figures(counts: Counts, length: int) -> str:
    rate = counts.errors * 100 / length if length else 0
    return (
        f"{rate:.2f} % N={counts.ref_len} C={counts.hits} "
        f"S={counts.substitutions} D={counts.deletions} I={counts.insertions}"
    )


def _padded(
    alignment: AlignedPair, padding: str, wrong: _Wrong
) -> tuple[Sequence[str], Sequence[str]]:
    """Each side's cells, of matching widths. The errors are added to `wrong` on the way."""
    if not alignment.ops.strip("C"):
        return alignment.ref, alignment.ref
    ref, hyp = columns(alignment, "")
    for found in _WRONG_STEPS(alignment.ops):
        step = found.start()
        wrong[found[0]].append(ref[step] or hyp[step])
        width = max(_width(ref[step]), _width(hyp[step]))
        ref[step] += padding * (width - _width(ref[step]))
        hyp[step] += padding * (width - _width(hyp[step]))
    return ref, hyp


def _rows(key: str, ref: Sequence[str], hyp: Sequence[str], layout: ReportLayout) -> list[str]:
    label = f"({key.encode()!r})" if layout.verbosity > 1 else ""
    rows: list[str] = []
    for start in range(0, len(ref), layout.row_tokens):
        end = start + layout.row_tokens
        said = " ".join(ref[start:end])
        heard = said if hyp is ref else " ".join(hyp[start:end])
        rows += f"lab{label}: {said} ", f"rec{label}: {heard} ", ""
    return rows


@cache
def _width(token: str) -> int:
    return len(token) + sum([unicodedata.east_asian_width(char) in _WIDE for char in token])


def _classes(alignments: Iterable[AlignedPair]) -> dict[str, list[str]]:
    """The classes of token in the order first met, reading hypotheses before references."""
    sides: list[Sequence[str]] = []
    for each in alignments:
        sides += (each.ref,) if each.hyp is each.ref else (each.hyp, each.ref)
    classes: dict[str, list[str]] = {}
    for token in dict.fromkeys(chain.from_iterable(sides)):
        classes.setdefault(class_of(token), []).append(token)
    return classes
