"""One number each, pooled over the sentences."""

from __future__ import annotations

from misheard.compat.jiwer import rates
from misheard.compat.jiwer.pairs import Pairs, Sentences
from misheard.compat.jiwer.transformations import cer_default, wer_default
from misheard.compat.jiwer.transforms import Transform


def wer(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word error rate. With no reference words it is the number of insertions."""
    pairs = Pairs(reference, hypothesis, reference_transform, hypothesis_transform)
    return rates.token_error_rate(*pairs.measure())


def cer(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> float:
    """Character error rate. By default every space inside a sentence is a character."""
    pairs = Pairs(reference, hypothesis, reference_transform, hypothesis_transform)
    return rates.token_error_rate(*pairs.measure())


def mer(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Match error rate: the share of the alignment's steps that are errors."""
    pairs = Pairs(reference, hypothesis, reference_transform, hypothesis_transform)
    return rates.match_error_rate(pairs.counts())


def wip(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word information preserved: hits over reference length, times over hypothesis length."""
    pairs = Pairs(reference, hypothesis, reference_transform, hypothesis_transform)
    return rates.information_preserved(pairs.counts())


def wil(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word information lost: 1 less `wip`."""
    return 1 - wip(reference, hypothesis, reference_transform, hypothesis_transform)
