"""The output of Kaldi's compute-wer, compute-wer-bootci and align-text."""

from __future__ import annotations

import re
from array import array
from collections.abc import Hashable, Iterator, Sequence
from math import erfc, gcd, hypot, sqrt
from operator import sub
from struct import iter_unpack
from typing import NamedTuple

from misheard.compat.keyed_files import AlignedFiles, Note, columns
from misheard.compat.verbatim import verbatim_table
from misheard.data.counts import Counts, error_rate
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.plain import kaldi as kaldi_format
from misheard.formats.source import Source
from misheard.kernels.calls import count_batch
from misheard.kernels.rule import RULES, Rule
from misheard.pairing.batches import pair_up

# align-text breaks ties its own way, not as compute-wer does.
ALIGN_TEXT_RULE = Rule("CSDI")
_SPACES = " \t\v\f"
_TABLE = verbatim_table(_SPACES.__contains__, by_word=True)
_NORMAL_95 = 1.96


class CountsById(NamedTuple):
    """Each scored id's reference tokens, S, D and I. `missing` and `extra` are ids."""

    counts: dict[Hashable, tuple[int, ...]]
    missing: list[Hashable]
    extra: list[Hashable]


def rows(source: Source) -> Iterator[tuple[int, str, str]]:
    """Each line's number, id and text. A wide space at either end is kept, as a token."""
    lines = source.lines().copy()
    for number, key, _ in kaldi_format.rows(source):
        yield number, key, lines[number - 1].lstrip()[len(key) :].strip(" \t")


def split(text: str) -> list[str]:
    """Split a text at ASCII whitespace, as Kaldi does. No other space is printable."""
    return text.split() if text.isprintable() else re.findall(f"[^{_SPACES}]+", text)


def count(refs: Transcripts, hyps: Transcripts, counts_missing: bool) -> CountsById:
    """Pair the utterances and count their errors, with the ties of compute-wer."""
    if counts_missing and set(hyps.ids).isdisjoint(refs.ids):
        silence = Transcripts(refs.ids, [""] * len(refs), source=hyps.source, format="kaldi")
        return CountsById(count(refs, silence, True).counts, [*refs.ids], [*hyps.ids])
    [batch], missing, extra = pair_up(refs, hyps, "count" if counts_missing else "skip")
    (_, packed, _), _ = count_batch(batch.refs, batch.hyps, _TABLE, RULES["kaldi"])
    return CountsById(dict(zip(batch.ids, iter_unpack("4i", packed), strict=True)), missing, extra)


def summary(counted: CountsById, note: Note) -> Iterator[str]:
    """The three lines of compute-wer."""
    counts = counted.counts.values()
    total = Counts(*map(sum, zip(*counts, strict=True)))
    wrong = sum([any(each[1:]) for each in counts])
    if not total.ref_len:
        note("the references have no words, so their length counts as 1; Kaldi divides by zero")
    yield (
        f"%WER {_percent(total.errors, total.ref_len)} [ {total.errors} / {total.ref_len}, "
        f"{total.insertions} ins, {total.deletions} del, {total.substitutions} sub ]"
        f"{' [PARTIAL]' if counted.missing else ''}"
    )
    yield f"%SER {_percent(wrong, len(counts))} [ {wrong} / {len(counts)} ]"
    yield f"Scored {len(counts)} sentences, {len(counted.missing)} not present in hyp."


def intervals(systems: Sequence[CountsById], note: Note) -> Iterator[str]:
    """The lines of compute-wer-bootci for one system or two, on the utterances that both have.

    Kaldi estimates the standard error by resampling. The delta method gives it by formula.
    """
    keys = [key for key in systems[0].counts if key in systems[-1].counts]
    if not keys:
        raise InputError("the two systems have no utterance in common; use --mode=all")
    lengths = [systems[0].counts[key][0] for key in keys]
    errors = [[sum(system.counts[key][1:]) for key in keys] for system in systems]
    note("%WER is the corpus rate and the interval is by formula; Kaldi resamples for both")
    for number, counts in enumerate(errors, 1):
        rate = error_rate(sum(counts), sum(lengths))
        spread = hypot(*[each - rate * size for each, size in zip(counts, lengths, strict=True)])
        margin = _NORMAL_95 * spread / max(1, sum(lengths))
        if margin > rate:
            note("the interval stops at zero; Kaldi's goes below")
        ends = f"[ {100 * max(0, rate - margin):.2f}, {100 * (rate + margin):.2f} ]"
        yield f"Set{number}: %WER {_percent(sum(counts), sum(lengths))} 95% Conf Interval {ends}"
    if len(systems) == 2:
        chance = _chance_of_gain(list(map(sub, *errors)))
        yield f"Probability of Set2 improving Set1: {100 * chance:.2f}"


def _chance_of_gain(gains: list[int]) -> float:
    """The chance that a resample of these whole numbers has a sum above zero."""
    total = sum(gains)
    spread = hypot(*[each - total / len(gains) for each in gains])
    if not spread:
        return float(total > 0)
    if min(gains) >= 0:
        # Only a resample that misses every gain fails, and few gains are far from normal.
        return 1 - (gains.count(0) / len(gains)) ** len(gains)
    # The sums are multiples of the gains' common divisor, so the line falls halfway to the first.
    return erfc((gcd(*gains) / 2 - total) / spread / sqrt(2)) / 2 if max(gains) > 0 else 0.0


def aligned_text(aligned: AlignedFiles, gap: str, separator: str) -> Iterator[str]:
    """The lines of align-text."""
    for key, alignment in aligned.alignments.items():
        if gap in alignment.ref or gap in alignment.hyp:
            raise InputError(
                f"the utterance {quote(key)} holds {quote(gap)}, which stands for a gap; "
                "choose another with --special-symbol"
            )
        pairs = map(" ".join, zip(*columns(alignment, gap), strict=True))
        yield f"{key} {f' {separator} '.join(pairs)}{' ' if alignment.ops else ''}"


def _percent(part: int, whole: int) -> str:
    """A percentage, rounded to 32 bits first as in Kaldi, which can move the last digit."""
    return f"{array('f', [100 * part / max(1, whole)])[0]:.2f}"
