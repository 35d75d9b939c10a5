"""How well a recogniser's confidences tell its right words from its wrong ones."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from math import inf
from typing import Any

from misheard.data.catalogue import headings, say
from misheard.data.tables import Section, Table, percent
from misheard.metrics.cross_entropy import log_likelihood, normalized_cross_entropy
from misheard.metrics.source_words import streams
from misheard.scoring.metric import Metric, Row, Statistics
from misheard.scoring.utterances import Shard

_REVIEWED = (5, 10, 20)
_BINS = 10

# For each confidence, from the lowest: how many words were right, and how many wrong.
_Levels = list[tuple[float, float, float]]


def _count(shard: Shard) -> Iterator[Row]:
    for stream in streams(shard):
        rows: list[dict[Any, float]] = [defaultdict(int) for _ in stream.utterances]
        for words, number, is_right in stream.judged_tokens():
            if known := [word.confidence for word in words if word.confidence is not None]:
                rows[number]["right" if is_right else "wrong", _level(min(known))] += 1
                rows[number]["bits"] += log_likelihood(min(known), is_right)
        yield from zip((each.id for each in stream.utterances), rows, strict=True)


@lru_cache(4096)
def _level(confidence: float) -> float:
    """The confidence to four digits, counted from 0 or from 1, where many of them crowd."""
    if confidence <= 0.5:
        return float(f"{confidence:.4g}")
    return round(1 - float(f"{1 - confidence:.4g}"), 15)


def _levels(statistics: Statistics) -> _Levels:
    found = sorted({key[1] for key in statistics if isinstance(key, tuple)})
    return [(level, statistics["right", level], statistics["wrong", level]) for level in found]


def _values(statistics: Statistics) -> dict[str, Any]:
    levels = _levels(statistics)
    right, wrong = sum(each[1] for each in levels), sum(each[2] for each in levels)
    words, bins = right + wrong, _reliability(levels)
    gaps = (each["words"] * abs(each["confidence"] - each["accuracy"]) for each in bins)
    confidence = sum(each["words"] * each["confidence"] for each in bins)
    return {
        "auc": _pairs_in_order(levels) / (right * wrong) if right and wrong else None,
        "nce": normalized_cross_entropy(right, wrong, statistics["bits"]),
        "ece": sum(gaps) / words if words else None,
        "words": int(words),
        "accuracy": right / words if words else None,
        "mean_confidence": confidence / words if words else None,
        "caught": {
            f"{share}%": _wrong_among_first(levels, words * share / 100) / wrong if wrong else None
            for share in _REVIEWED
        },
    }


def _pairs_in_order(levels: _Levels) -> float:
    """The pairs of a right and a wrong word in which the right one is surer. A tie is half."""
    pairs = wrong_below = 0.0
    for _, right, wrong in levels:
        pairs += right * (wrong_below + wrong / 2)
        wrong_below += wrong
    return pairs


def _wrong_among_first(levels: _Levels, words: float) -> float:
    """The wrong words among so many of the least sure. Of equally sure ones, it takes a share."""
    found = 0.0
    for _, right, wrong in levels:
        if words <= 0:
            break
        if taken := min(words, right + wrong):
            found += wrong * taken / (right + wrong)
            words -= taken
    return found


def _reliability(levels: _Levels) -> list[dict[str, float]]:
    """The mean confidence and the accuracy in each tenth of the scale that has words."""
    ends = [bisect_right(levels, (number / _BINS, inf)) for number in range(1, _BINS + 1)]
    bins = []
    for own in (levels[first:end] for first, end in pairwise([0, *ends])):
        if words := sum(right + wrong for _, right, wrong in own):
            confidence = sum(level * (right + wrong) for level, right, wrong in own) / words
            accuracy = sum(right for _, right, _ in own) / words
            bins.append({"confidence": confidence, "accuracy": accuracy, "words": int(words)})
    return bins


def _details(statistics: Statistics) -> dict[str, Any]:
    return {"reliability": _reliability(_levels(statistics))}


def _describe(values: Mapping[str, Any], rate_name: str) -> list[Section]:
    names = {"auc": "AUC", "nce": "NCE", "ece": say("confidence.ece")}
    rows = [(name, "-" if values[x] is None else f"{values[x]:.3f}") for x, name in names.items()]
    rows += [
        (say("confidence.caught", share=share), f"{percent(caught)}%")
        for share, caught in values["caught"].items()
        if caught is not None
    ]
    bins = [
        (f"{each['confidence']:.3f}", f"{each['accuracy']:.3f}", each["words"])
        for each in values["reliability"]
    ]
    return [
        Table(
            headings("metric.confidence", "value"),
            [(say("row.words"), values["words"]), *rows],
            "<>",
        ),
        Table(headings("confidence.mean", "plot.accuracy", "confidence.words"), bins, "<>>"),
    ]


CONFIDENCE = Metric(
    "confidence",
    _count,
    _values,
    needs=("hyp.confidences",),
    higher_is_better=True,
    details=_details,
    describe=_describe,
)
