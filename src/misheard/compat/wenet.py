"""The report of WeNet's compute-wer.py."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, repeat
from typing import NamedTuple

from misheard.compat.pairs import columns, wrong_steps
from misheard.compat.wenet_tokens import class_of
from misheard.scoring.alignment import Alignment
from misheard.scoring.counts import Counts, pool

_RULE = "=" * 75
_WIDE = ("A", "F", "W")


class Layout(NamedTuple):
    verbosity: int
    padding: str
    row_tokens: int


def report(
    alignments: Mapping[Hashable, Alignment],
    layout: Layout,
    clusters: Iterable[tuple[str, Collection[str]]],
) -> Iterator[str]:
    """The lines of the report. Each of `clusters` is a name and its words."""
    total = pool(alignments.values())
    overall = f"Overall -> {_figures(total, max(1, total.ref_len))}"
    if not layout.verbosity:
        yield from (overall, "")
        return
    figures: dict[str, str] = {}
    for key, alignment in alignments.items():
        # Many utterances have the same operations, and so the same figures.
        if (ops := alignment.ops) not in figures:
            figures[ops] = _figures(alignment, alignment.ref_len)
        yield from ("", f"utt: {key}", f"WER: {figures[ops]}", *_rows(str(key), alignment, layout))
    yield from (_RULE, "", overall)
    tallies = _tally(alignments.values())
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


def _rows(key: str, alignment: Alignment, layout: Layout) -> list[str]:
    ref, hyp = alignment.ref, alignment.hyp
    if ref != hyp:
        ref, hyp = columns(alignment, "")
        for step, _ in wrong_steps(alignment):
            wider_by = _width(ref[step]) - _width(hyp[step])
            ref[step] += layout.padding * -wider_by
            hyp[step] += layout.padding * wider_by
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


def _tally(alignments: Collection[Alignment]) -> list[dict[str, int]]:
    """By token: how often it is in the references, substituted, deleted and inserted."""
    wrong: dict[str, list[str]] = {"S": [], "D": [], "I": []}
    for alignment in alignments:
        if alignment.ref != alignment.hyp:
            ref, hyp = columns(alignment, "")
            for step, op in wrong_steps(alignment):
                wrong[op].append(ref[step] or hyp[step])
    said = chain.from_iterable(alignment.ref for alignment in alignments)
    return [Counter(tokens) for tokens in (said, *wrong.values())]


def _classes(alignments: Iterable[Alignment]) -> dict[str, list[str]]:
    """In the order first met, reading each hypothesis before its reference."""
    sides: list[list[str]] = []
    for each in alignments:
        sides += (each.ref,) if each.hyp is each.ref else (each.hyp, each.ref)
    classes: dict[str, list[str]] = {}
    for token in dict.fromkeys(chain.from_iterable(sides)):
        classes.setdefault(class_of(token), []).append(token)
    return classes
