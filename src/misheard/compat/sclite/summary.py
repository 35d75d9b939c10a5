"""The `sum` and `rsum` reports: a row for each speaker, in percentages or in counts."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isnan, nan, sqrt
from typing import NamedTuple

from misheard.compat.keyed_files import Note
from misheard.compat.sclite.sentences import (
    SKIPPED_REF,
    Sentence,
    SummaryCounts,
    SystemOutput,
    add_up,
    percent,
    rounded,
)
from misheard.metrics.cross_entropy import log_likelihood, normalized_cross_entropy

_HEADINGS = [" SPKR", " # Snt", "# Wrd", "Corr", " Sub", " Del", " Ins", " Err", "S.Err"]
_FOOTNOTES = """
* No Reference words for this/these speaker(s).  Word counts supplied
  rather than percents.
# No Reference words for this/these speaker(s).  NCE not computable.
+ Speaker(s) with no reference data is ignored"""
# The columns of `SummaryCounts` that are shares of the reference words.
_OF_WORDS = range(2, 7)
_UNDEFINED = f"{rounded(nan, 3):.3f}"
PAGE_WIDTH = 80


class Row(NamedTuple):
    """A row of the table. `rule` draws the line above it: `-`, `=` or nothing."""

    cells: Sequence[str]
    rule: str = ""
    centres_name: bool = False


def centred(text: str, width: int) -> str:
    """Centre a text. Unlike `str.center`, this always puts an odd space on the right."""
    return (" " * ((width - len(text)) // 2) + text).ljust(width)


def box(title: str, rows: Sequence[Row], bars: Sequence[int]) -> Iterator[str]:
    """Draw a ruled table. `bars` are the columns, besides the first, with a bar on their left."""
    titles = title.split("//")
    longest = max(map(len, titles))
    widths = [max(map(len, column)) for column in zip(*(row.cells for row in rows), strict=True)]
    inner = sum(widths) + len(widths) - 1
    # A long title widens the columns evenly.
    spare = max(longest - inner, 0)
    shares = [int(spare * column / len(widths) + 0.5) for column in range(len(widths) + 1)]
    widened = [
        width + end - start for width, (start, end) in zip(widths, pairwise(shares), strict=True)
    ]
    inner += spare
    groups = [slice(*ends) for ends in pairwise([0, *bars, len(widths)])]
    rules = {
        "-": "+".join("-".join("-" * width for width in widened[group]) for group in groups),
        "=": "=" * inner,
    }
    margin = " " * ((PAGE_WIDTH - inner - 2) // 2)

    yield f"{margin},{'-' * inner}."
    for line in titles:
        yield f"{margin}|{centred(centred(line, longest), inner)}|"
    yield f"{margin}|{'-' * inner}|"
    for row in rows:
        if row.rule:
            yield f"{margin}|{rules[row.rule]}|"
        cells = list(map(centred, row.cells, widths))
        if not row.centres_name:
            cells[0] = row.cells[0].ljust(widths[0])
        cells = list(map(centred, cells, widened))
        yield f"{margin}|{'|'.join(' '.join(cells[group]) for group in groups)}|"
    yield f"{margin}`{'-' * inner}'"


def summary(system: SystemOutput, in_percent: bool, note: Note) -> Iterator[str]:
    totals = [add_up(spoken) for spoken in system.speakers.values()]
    whole = SummaryCounts(*map(sum, zip(*totals, strict=True)))
    marked = in_percent and not all(each.words for each in totals)
    rows = [
        Row([each.replace("Wrd", "Chr") if system.by_character else each for each in _HEADINGS]),
        *(
            Row([f" {name} ", *_cells(each, in_percent, is_speaker=True)], "-")
            for name, each in zip(system.speakers, totals, strict=True)
        ),
        Row([" Sum/Avg" if in_percent else " Sum", *_cells(whole, in_percent, False)], "="),
        *_statistics_rows(totals, in_percent, "+" if marked else " "),
    ]
    bars = [1, 3]
    if _has_confidences(system):
        column = _entropy_column(system, totals, "#" if marked else " ")
        if any(_UNDEFINED in cell for cell in column):
            note(f"an NCE of {_UNDEFINED} is sclite's undefined: all the words are right, or none")
        rows = [
            row._replace(cells=[*row.cells, cell]) for row, cell in zip(rows, column, strict=True)
        ]
        bars.append(len(_HEADINGS))

    yield from ("", "", "", centred("SYSTEM SUMMARY PERCENTAGES by SPEAKER", PAGE_WIDTH), "")
    yield from box(system.title, rows, bars)
    if marked:
        yield _FOOTNOTES
        wordless = [place for place, each in enumerate(totals) if not each.words]
        if len(wordless) > 1 and any(each.words for each in totals[wordless[1] :]):
            note("the statistics leave out the speakers without words; sclite drops other rows")


def _has_confidences(system: SystemOutput) -> bool:
    return any(each.confidences for spoken in system.speakers.values() for each in spoken)


def _cells(totals: SummaryCounts, in_percent: bool, is_speaker: bool) -> list[str]:
    cells = [f"{totals.sentences:5}", f"{totals.words:5}"]
    if not in_percent:
        return cells + [f"{count:5} " for count in totals[2:]]
    cells += [f"{rounded(value, 1):5.1f} " for value in _percentages(totals)[2:]]
    if is_speaker and not totals.words:
        for column in _OF_WORDS:
            cells[column] = f"{totals[column]:5}*"
    return cells


def _percentages(totals: SummaryCounts) -> list[float]:
    shares = [percent(totals[column], totals.words) for column in _OF_WORDS]
    return [*totals[:2], *shares, percent(totals.wrong_sentences, totals.sentences)]


def _statistics_rows(totals: list[SummaryCounts], in_percent: bool, mark: str) -> Iterator[Row]:
    table = [_percentages(each) if in_percent else each for each in totals]
    columns = []
    for column in range(len(SummaryCounts._fields)):
        needs_words = in_percent and column in _OF_WORDS
        values = [row[column] for row in table if row[1] or not needs_words]
        ending = mark if needs_words else " "
        columns.append([f"{rounded(value, 1):5.1f}{ending}" for value in _statistics(values)])
    for name, *cells in zip(("Mean", "S.D.", "Median"), *columns, strict=True):
        yield Row([name, *cells], "=" if name == "Mean" else "", centres_name=True)


def _statistics(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean, deviation and median, summed in the order of sclite so that they round alike."""
    if not values:
        return 0, 0, 0
    count, total, squares = len(values), 0.0, 0.0
    for value in values:
        total += value
    mean = total / count
    for value in values:
        squares += (value - mean) ** 2
    ordered = _merge_sorted(values) if isnan(mean) else sorted(values)
    median = (ordered[(count - 1) // 2] + ordered[count // 2]) / 2
    return mean, sqrt(squares / (count - 1)) if count > 1 else 0, median


def _merge_sorted(values: Sequence[float]) -> list[float]:
    """Sort as sclite does. An undefined NCE equals any other, so the way of sorting matters."""
    if (half := len(values) // 2) == 0:
        return list(values)
    left, right = deque(_merge_sorted(values[:half])), deque(_merge_sorted(values[half:]))
    merged = []
    while left and right:
        merged.append((right if left[0] > right[0] else left).popleft())
    return [*merged, *left, *right]


def _entropy_column(system: SystemOutput, totals: list[SummaryCounts], mark: str) -> list[str]:
    values = list(map(cross_entropy, system.speakers.values()))
    speakers = (
        f"{rounded(value, 3):7.3f} " if each.words else "# "
        for value, each in zip(values, totals, strict=True)
    )
    whole = f"{rounded(cross_entropy(system.sentences()), 3):7.3f} "
    statistics = (f"{rounded(value, 3):7.3f}{mark}" for value in _statistics(values))
    return ["NCE", *speakers, whole, *statistics]


def cross_entropy(sentences: Sequence[Sentence]) -> float:
    """Normalised cross entropy (NCE): how well the confidences predict which words are right."""
    right = wrong = 0
    bits = 0.0
    for sentence in sentences:
        # A skipped optional word is taken as right, and sure.
        right += sentence.ops.count(SKIPPED_REF)
        ops = sentence.ops.replace("D", "").replace(SKIPPED_REF, "")
        for op, confidence in zip(ops, sentence.confidences or [0.0] * len(ops), strict=True):
            is_right = op not in "SI"
            if is_right:
                right += 1
            else:
                wrong += 1
            bits += log_likelihood(confidence, is_right)
    if (found := normalized_cross_entropy(right, wrong, bits)) is None:
        return nan if any(sentence.hyp for sentence in sentences) else 0.0
    return found
