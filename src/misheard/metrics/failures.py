"""Utterances on which the recogniser failed outright: empty, runaway, or in the wrong language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from misheard.data.catalogue import headings, labelled, listed, rate_name, say
from misheard.data.counts import Counts, error_rate
from misheard.data.tables import Section, Table, paragraph, percent
from misheard.errors import examples
from misheard.scoring.engine import ROW
from misheard.scoring.judging.loops import is_loop
from misheard.scoring.judging.wrong_language import SHORTEST_FOREIGN, is_wrong_language
from misheard.scoring.metric import Metric, MetricResult, Row, Statistics, measure
from misheard.scoring.utterances import Shard, Utterance
from misheard.text.basic import BASIC
from misheard.text.scanning import scan

# Every score asks about failures, and most need no judge.
if TYPE_CHECKING:
    from misheard.scoring.judging.judge import Heard

# In words. Anything shorter is a wrong answer like any other.
_SHORTEST_RUNAWAY = 8
# Failures are told unasked if they have this share of the errors, and this many.
_NOTABLE_SHARE = 0.2
_NOTABLE_ERRORS = 20


def _may_have_failed(counts: Counts) -> bool:
    """Whether a hypothesis is absent or mostly wrong, or its errors are mostly additions."""
    if not counts.hyp_len:
        return counts.ref_len > 0
    wrong = counts.substitutions + counts.insertions
    is_mostly_wrong = wrong >= SHORTEST_FOREIGN and 2 * wrong > counts.hyp_len
    has_grown = counts.insertions >= _SHORTEST_RUNAWAY and 2 * counts.insertions > counts.errors
    return is_mostly_wrong or has_grown


def is_empty(heard: Heard, text: str) -> bool:
    """Nothing was written for some speech. A hesitation is something, though it is not scored."""
    return bool(heard.alignment.ref) and not scan(text, BASIC, "word").strip()


def is_runaway(heard: Heard, text: str) -> bool:
    """The hypothesis is far longer than its reference, or most of its errors are a loop."""
    alignment = heard.alignment
    shortest = _SHORTEST_RUNAWAY * heard.judge.lexicon.tokens_per_word
    if alignment.hyp_len - alignment.ref_len >= max(shortest, alignment.ref_len):
        return True
    looped = sum(len(each.hyp) for each in heard.differences if is_loop(each, alignment.hyp))
    return looped >= shortest and 2 * looped > alignment.errors


# An utterance has the kind of the first rule that holds. Each is given the hypothesis's text too.
RULES: dict[str, Callable[[Heard, str], bool]] = {
    "empty": is_empty,
    "runaway": is_runaway,
    "wrong_language": is_wrong_language,
}


def _kind(utterance: Utterance, shard: Shard) -> str | None:
    if not _may_have_failed(utterance):
        return None
    ref, hyp = utterance.chosen
    judge = shard.judges.of(utterance.id)
    heard = judge.hear(utterance.id, judge.align(ref, hyp))
    return next((kind for kind, holds in RULES.items() if holds(heard, hyp)), None)


def _count(shard: Shard) -> Iterator[Row]:
    common = {"utterances": 1, "as_spoken": int(shard.settings.normalization.is_spoken)}
    for each in shard:
        statistics: dict[Any, float] = {**common, "errors": each.errors, "ref_len": each.ref_len}
        if kind := _kind(each, shard):
            statistics |= {kind: 1, "failed_errors": each.errors, "failed_len": each.ref_len}
            statistics[kind, str(each.id)] = 1
        yield each.id, statistics


def _rate_terms(statistics: Statistics) -> tuple[int, int]:
    return sum(int(statistics[kind]) for kind in RULES), int(statistics["utterances"])


def _values(statistics: Statistics) -> dict[str, Any]:
    kinds = {kind: int(statistics[kind]) for kind in RULES}
    errors, failed_errors = int(statistics["errors"]), int(statistics["failed_errors"])
    other_len = statistics["ref_len"] - statistics["failed_len"]
    return {
        "rate": error_rate(*_rate_terms(statistics)),
        **kinds,
        "share": error_rate(failed_errors, errors),
        "rate_without": (errors - failed_errors) / other_len if other_len else None,
    }


def _details(statistics: Statistics) -> dict[str, Any]:
    failed = sorted(key for key in statistics if isinstance(key, tuple))
    ids = {kind: [key for own, key in failed if own == kind] for kind in RULES}
    return {"ids": ids, "as_spoken": bool(statistics["as_spoken"])}


def failures_sentence(values: Mapping[str, Any], metric: str) -> str:
    if not (failed := sum(values[kind] for kind in RULES)):
        return say("failures.none")
    kinds = (
        say("failures.of_kind", count=values[kind], kind=say(f"failure.{kind}"))
        for kind in RULES
        if values[kind]
    )
    rest = ""
    if values["rate_without"] is not None:
        name = rate_name(metric, values["as_spoken"])
        rest = say("failures.rest", metric=name, rate=percent(values["rate_without"]))
    share = f"{values['share']:.0%}"
    return say("failures.share", share=share, count=failed, kinds=listed(kinds), rest=rest)


def _describe(values: Mapping[str, Any], metric: str) -> list[Section]:
    ids = {say(f"failure.{kind}"): values["ids"][kind] for kind in RULES}
    rows = [(say(f"failure.{kind}"), values[kind]) for kind in RULES]
    named = (labelled(kind, examples(own)) for kind, own in ids.items() if own)
    table = Table(headings("metric.failures", "utterances"), rows, "<>")
    return [table, paragraph([failures_sentence(values, metric), *named])]


def measure_if_notable(shards: Sequence[Shard], errors: int) -> MetricResult | None:
    """The failures, if they explain much of these shards' `errors`."""
    least = max(_NOTABLE_ERRORS, _NOTABLE_SHARE * errors)
    if sum(map(_suspect_errors, shards)) < least:
        return None
    found = measure(FAILURES, shards)
    return found if found.totals["failed_errors"] >= least else None


def _suspect_errors(shard: Shard) -> int:
    """The most errors that its failures can have. It reads no text, and each distinct row once."""
    rows = Counter(zip(*(shard.rows[column::ROW] for column in range(ROW)), strict=True))
    distinct = ((Counts(*row), times) for row, times in rows.items())
    return sum(counts.errors * times for counts, times in distinct if _may_have_failed(counts))


FAILURES = Metric(
    "failures",
    _count,
    _values,
    unit="%",
    details=_details,
    describe=_describe,
    ratios={"rate": _rate_terms},
    as_spoken=True,
)
