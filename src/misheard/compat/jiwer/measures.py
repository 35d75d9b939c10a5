"""jiwer's rates, pooled over the sentences, and equal to jiwer's to the last digit.

Where a side is empty jiwer returns an int, which prints differently, and so do these.
"""

from __future__ import annotations

from misheard.compat.jiwer.transformations import cer_default, wer_default
from misheard.compat.jiwer.transformed import Pairs, Sentences
from misheard.compat.jiwer.transforms import Transform
from misheard.data.counts import Counts, error_rate


def wer(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word error rate. With no reference words it is the number of insertions."""
    pairs = Pairs(reference, hypothesis, reference_transform, hypothesis_transform)
    return token_error_rate(*pairs.measure())


def cer(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> float:
    """Character error rate. By default every space inside a sentence is a character."""
    pairs = Pairs(reference, hypothesis, reference_transform, hypothesis_transform)
    return token_error_rate(*pairs.measure())


def mer(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Match error rate: the share of the alignment's steps that are errors."""
    pairs = Pairs(reference, hypothesis, reference_transform, hypothesis_transform)
    return match_error_rate(pairs.counts())


def wip(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word information preserved: hits over reference length, times over hypothesis length."""
    pairs = Pairs(reference, hypothesis, reference_transform, hypothesis_transform)
    return information_preserved(pairs.counts())


def wil(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word information lost: 1 less `wip`."""
    return 1 - wip(reference, hypothesis, reference_transform, hypothesis_transform)


def token_error_rate(errors: int, ref_len: int) -> float:
    return error_rate(errors, ref_len) if ref_len else errors


def match_error_rate(counts: Counts) -> float:
    return counts.mer if counts.ref_len else int(counts.mer)


def information_preserved(counts: Counts) -> float:
    hits, ref_len, hyp_len = counts.hits, counts.ref_len, counts.hyp_len
    if not (ref_len and hyp_len):
        return int(counts.wip)
    # `Counts.wip` divides once, which can round the other way.
    return (hits / ref_len) * (hits / hyp_len)
