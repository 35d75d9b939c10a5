"""How soon a streaming recogniser shows the right words, and how often it takes words back."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from operator import eq, itemgetter, mul
from typing import Any

from misheard.data.catalogue import headings, say
from misheard.data.segments import Partial, Word
from misheard.data.tables import Section, Table, percent
from misheard.kernels import calls
from misheard.kernels.rule import DEFAULT_RULE
from misheard.metrics.source_words import SourceUtterance, WordStream, streams
from misheard.scoring.metric import Metric, Row, Statistics, quantile
from misheard.scoring.utterances import Shard
from misheard.text.basic import BASIC
from misheard.text.scanning import scan

_DELAYS = ("first_word", "word_delay", "finalization")


def follow(results: Sequence[Partial]) -> tuple[list[Word], int]:
    """The words that were shown in the end, and how many others were shown and taken back.

    A word's `start` is when it appeared for the last time, and its `end` when it became final.
    """
    words: list[Word] = []
    shown: list[str] = []
    since: list[float] = []
    taken_back = 0
    for number, result in enumerate(results, 1):
        # Under a language's profile, "twenty" would be taken back when "twenty one" is shown.
        tokens = scan(result.text, BASIC, "mixed").split()
        same = [*map(eq, shown, tokens), False].index(False)
        kept = _kept(shown[same:], tokens[same:])
        taken_back += len(shown) - same - len(kept)
        since[same:] = [
            since[same + kept[at]] if at in kept else result.time
            for at in range(len(tokens) - same)
        ]
        shown = tokens
        if result.final or number == len(results):
            words += [Word(*each, result.time) for each in zip(shown, since, strict=True)]
            shown, since = [], []
    return words, taken_back


def _kept(old: list[str], new: list[str]) -> dict[int, int]:
    """For each new word that was shown before, its old place.

    New speech comes at the end, so words added there cost nothing. That keeps a wrong "the" from
    passing for a "the" that is said later.
    """
    if not (old and new):
        return {}
    ops = calls.sequence_operations(old, new, DEFAULT_RULE)
    pairs: list[tuple[int, int]] = []
    old_at = new_at = errors = best = 0
    least = len(old)
    for op in ops:
        if op == "C":
            pairs.append((new_at, old_at))
        errors += op != "C"
        old_at += op != "I"
        new_at += op != "D"
        if (cost := errors + len(old) - old_at) <= least:
            least, best = cost, len(pairs)
    return dict(pairs[:best])


def _count(shard: Shard) -> Iterator[Row]:
    for stream in streams(shard):
        results = [result for segment in stream.segments for result in segment.partials]
        words, taken_back = follow(results)
        rows: list[Counter[Any]] = [Counter() for _ in stream.utterances]
        rows[0].update(shown=len(words) + taken_back, taken_back=taken_back)
        for number, name, delay in _delays(stream._replace(words=words), results):
            rows[number][name, round(1000 * max(0.0, delay))] += 1
        yield from zip((each.id for each in stream.utterances), rows, strict=True)


def _delays(stream: WordStream, results: Sequence[Partial]) -> Iterator[tuple[int, str, float]]:
    """Each delay that the reference's times allow, with the number of its utterance."""
    first = next((each.time for each in results if scan(each.text, BASIC, "mixed")), None)
    if first is not None:
        yield 0, "first_word", first - (_speech(stream.utterances[0])[0] or 0.0)
    for match in stream.matches():
        if (said := match.ref[-1].end) is not None:
            yield match.utterance, "word_delay", max(x.start or 0.0 for x in match.hyp) - said
    final = {number: words[-1].end or 0.0 for words, number, _ in stream.judged_tokens() if words}
    for number, time in final.items():
        if (said := _speech(stream.utterances[number])[1]) is not None:
            yield number, "finalization", time - said


def _speech(utterance: SourceUtterance) -> tuple[float | None, float | None]:
    """When it starts and ends: by its words if they have times, else by its segment."""
    times = [time for word in utterance.words for time in word[1:3] if time is not None]
    return min(times, default=utterance.start), max(times, default=utterance.end)


def _values(statistics: Statistics) -> dict[str, Any]:
    shown = statistics["shown"]
    return {
        "unstable_words": statistics["taken_back"] / shown if shown else None,
        **{
            name: {
                "median": quantile(statistics, name, 0.5),
                "p95": quantile(statistics, name, 0.95),
            }
            for name in _DELAYS
        },
        **{f"mean_{name}": _mean(statistics, name) for name in _DELAYS},
    }


def _seconds_and_count(name: str, statistics: Statistics) -> tuple[float, float]:
    counts = {key[1]: count for key, count in statistics.items() if key[0] == name}
    return sum(map(mul, counts, counts.values())) / 1000, sum(counts.values())


def _mean(statistics: Statistics, name: str) -> float | None:
    seconds, count = _seconds_and_count(name, statistics)
    return seconds / count if count else None


def _milliseconds(seconds: float | None) -> str:
    return "-" if seconds is None else f"{1000 * seconds:.0f} ms"


def _describe(values: Mapping[str, Any], rate_name: str) -> list[Section]:
    rows = [
        (say(f"delay.{name}").lower(), *map(_milliseconds, values[name].values()))
        for name in _DELAYS
    ]
    sections: list[Section] = [Table([*headings("metric.streaming", "median"), "95%"], rows, "<>>")]
    if (unstable := values["unstable_words"]) is not None:
        row = say("streaming.taken_back"), f"{percent(unstable)}%"
        sections.append(Table(headings("figure.streaming.unstable_words", "fraction"), [row], "<>"))
    if values["word_delay"]["median"] is None:
        sections.append(say("streaming.untimed"))
    return sections


STREAMING = Metric(
    "streaming",
    _count,
    _values,
    needs=("hyp.partials",),
    # Means, because leaving out one utterance at a time cannot tell how sure a median is.
    headline=("mean_word_delay", "mean_finalization", "mean_first_word"),
    unit=" s",
    describe=_describe,
    cost="unstable_words",
    cost_unit="%",
    ratios={
        "unstable_words": itemgetter("taken_back", "shown"),
        **{f"mean_{name}": partial(_seconds_and_count, name) for name in _DELAYS},
    },
)
