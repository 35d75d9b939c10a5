"""How often the errors change the meaning."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from misheard.data.catalogue import headings, say, title_of
from misheard.data.counts import error_rate
from misheard.data.tables import Section, Table, percent
from misheard.scoring.judging.meaning import VALUE_RULES, WORD_RULES
from misheard.scoring.metric import Metric, Row, Statistics
from misheard.scoring.utterances import Shard

_KINDS = [*VALUE_RULES, *WORD_RULES]


def _count(shard: Shard) -> Iterator[Row]:
    for each in shard:
        statistics = Counter(utterances=1, ref_len=each.ref_len)
        if each.errors:
            judge = shard.judges.of(each.id)
            changes = judge.hear(each.id, judge.align(*each.chosen)).changes()
            statistics.update(change.kind for change in changes)
            statistics["changed"] = int(bool(changes))
        yield each.id, statistics


def _rate_terms(statistics: Statistics) -> tuple[int, int]:
    return int(statistics["changed"]), int(statistics["utterances"])


def _changes(statistics: Statistics) -> int:
    return int(sum(statistics[kind] for kind in _KINDS))


def _per_thousand_terms(statistics: Statistics) -> tuple[int, float]:
    return _changes(statistics), statistics["ref_len"] / 1000


def _values(statistics: Statistics) -> dict[str, Any]:
    changes = _changes(statistics)
    return {
        "rate": error_rate(*_rate_terms(statistics)),
        "changes": changes,
        "per_thousand": 1000 * error_rate(changes, int(statistics["ref_len"])),
    }


def _details(statistics: Statistics) -> dict[str, Any]:
    return {"kinds": {kind: int(statistics[kind]) for kind in _KINDS}}


def _describe(values: Mapping[str, Any], rate_name: str) -> list[Section]:
    rows: list[tuple[str, object]] = [
        (say("meaning.rate"), percent(values["rate"])),
        (say("meaning.per_thousand"), f"{values['per_thousand']:.2f}"),
    ]
    rows += [(title_of("flip", kind), count) for kind, count in values["kinds"].items() if count]
    return [Table(headings("flips", "value"), rows, "<>")]


MEANING = Metric(
    "meaning",
    _count,
    _values,
    unit="%",
    details=_details,
    describe=_describe,
    # Nearly every long recording has some change, so only their number can show a rise.
    cost="per_thousand",
    cost_unit="‰",
    ratios={"rate": _rate_terms, "per_thousand": _per_thousand_terms},
    as_spoken=True,
)
