"""How far the times of correctly recognised words are from the reference's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import ceil
from operator import itemgetter
from typing import Any

from misheard.data.catalogue import headings, say
from misheard.data.tables import Section, Table, percent
from misheard.metrics.source_words import Match, WordStream, streams
from misheard.scoring.metric import Metric, Row, Statistics, quantile
from misheard.scoring.utterances import Shard

_NEAR = 0.2
# Drift is told only if the times spread as much as in about 35 seconds of speech.
_LEAST_SPREAD = 10.0
_LARGEST_JUMP = 2.0
# Audio at 44.1 kHz that is taken for 48 kHz drifts by 8%.
_STEEPEST_DRIFT = 0.1
_STEP = 10
_MOST_POINTS = 60

# A word's utterance number, its time and its offset.
_Point = tuple[int, float, float]


def _count(shard: Shard) -> Iterator[Row]:
    for stream in streams(shard):
        yield from _count_stream(stream)


def _count_stream(stream: WordStream) -> Iterator[Row]:
    found = [
        (match.utterance, match.ref[0].start or 0.0, errors)
        for match in stream.matches()
        if (errors := _errors(match))
    ]
    rows: list[dict[Any, float]] = [defaultdict(int) for _ in stream.utterances]
    points = []
    for number, time, errors in found:
        row, offset = rows[number], sum(errors) / len(errors)
        row["words"] += 1
        row["shift"] += sum(map(abs, errors)) / len(errors)
        row["near"] += max(map(abs, errors)) <= _NEAR
        row["offset", round(offset * 1000)] += 1
        points.append((number, time, offset))
    points = [*_steady(points)]
    # Drift is a slope within one recording, so each recording's own means are taken away.
    mean_time = sum(time for _, time, _ in points) / max(1, len(points))
    mean_offset = sum(offset for *_, offset in points) / max(1, len(points))
    for number, time, offset in points:
        row = rows[number]
        row["steady"] += 1
        row["time_squares"] += (time - mean_time) ** 2
        row["time_by_offset"] += (time - mean_time) * (offset - mean_offset)
        row["words_at", int(time // _STEP)] += 1
        row["offsets_at", int(time // _STEP)] += offset
    return zip((each.id for each in stream.utterances), rows, strict=True)


def _steady(points: list[_Point]) -> Iterator[_Point]:
    """The words whose offset is like that of two neighbours on each side.

    Where a passage is lost, a "the" can match one that was said minutes later, and a few such
    words would make a drift of their own.
    """
    times, offsets = [each[1] for each in points], [each[2] for each in points]
    for at, point in enumerate(points):
        near = slice(max(0, at - 2), at + 3)
        allowed = _LARGEST_JUMP + _STEEPEST_DRIFT * (max(times[near]) - min(times[near]))
        if max(offsets[near]) - min(offsets[near]) <= allowed:
            yield point


def _errors(match: Match) -> list[float]:
    """How late the hypothesis starts and ends, as far as both sides tell."""
    if match.ref[0].start is None:
        return []
    ends = (match.ref[0].start, match.hyp[0].start), (match.ref[-1].end, match.hyp[-1].end)
    return [round(hyp - ref, 9) for ref, hyp in ends if ref is not None and hyp is not None]


def _values(statistics: Statistics) -> dict[str, Any]:
    words, squares = statistics["words"], statistics["time_squares"]
    is_long = squares > max(1, statistics["steady"]) * _LEAST_SPREAD**2
    return {
        "mean_shift": statistics["shift"] / words if words else None,
        "median_offset": quantile(statistics, "offset", 0.5),
        "within_200ms": statistics["near"] / words if words else None,
        "drift_per_hour": 3600 * statistics["time_by_offset"] / squares if is_long else None,
        "words": int(words),
    }


def _details(statistics: Statistics) -> dict[str, Any]:
    """The mean offset along the recordings."""
    steps = sorted(key[1] for key in statistics if key[0] == "words_at")
    width = ceil((max(steps, default=0) + 1) / _MOST_POINTS)
    words: Counter[int] = Counter()
    offsets: Counter[int] = Counter()
    for step in steps:
        words[step // width] += int(statistics["words_at", step])
        offsets.update({step // width: statistics["offsets_at", step]})
    points = [
        {"time": (at + 0.5) * width * _STEP, "offset": offsets[at] / count, "words": count}
        for at, count in words.items()
    ]
    return {"drift": points}


def _describe(values: Mapping[str, Any], rate_name: str) -> list[Section]:
    if not values["words"]:
        return [say("timing.none")]
    rows = [
        (say("row.words"), values["words"]),
        (say("timing.mean_shift"), f"{1000 * values['mean_shift']:.0f} ms"),
        (say("timing.median_offset"), f"{1000 * values['median_offset']:+.0f} ms"),
        (say("timing.within"), f"{percent(values['within_200ms'])}%"),
    ]
    if values["drift_per_hour"] is not None:
        rows.append((say("timing.drift"), f"{1000 * values['drift_per_hour']:+.0f} ms"))
    return [Table(headings("metric.timing", "value"), rows, "<>")]


TIMING = Metric(
    "timing",
    _count,
    _values,
    needs=("ref.word_times", "hyp.word_times"),
    unit=" s",
    details=_details,
    describe=_describe,
    ratios={"mean_shift": itemgetter("shift", "words")},
)
