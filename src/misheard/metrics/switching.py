"""Mixed speech: the errors where the references change script, and those elsewhere."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from misheard.data.alignment import Alignment
from misheard.data.catalogue import headings, say
from misheard.data.tables import Section, Table, percent
from misheard.scoring.judging.differences import find_differences
from misheard.scoring.metric import Metric, Row, Statistics
from misheard.scoring.utterances import Shard
from misheard.text.sounds import writing_of

# The statistics that each figure is the ratio of.
_SHARES = {
    "at_switches": ("wrong_at_switches", "tokens_at_switches"),
    "elsewhere": ("wrong_elsewhere", "tokens_elsewhere"),
    "translated": ("crossing", "substitutions"),
}


def _script(token: str) -> str:
    """That of the first letter; a figure has none."""
    return next(map(writing_of, filter(str.isalpha, token)), "")


def _beside_switches(tokens: list[str]) -> set[int]:
    """The positions on both sides of each change of script. Figures are passed over."""
    written = [(at, script) for at, script in enumerate(map(_script, tokens)) if script]
    found: set[int] = set()
    for (at, script), (following, other) in pairwise(written):
        if script != other:
            found.update((at, following))
    return found


def _statistics(alignment: Alignment) -> Statistics:
    switches = _beside_switches(alignment.ref)
    counts = Counter(
        tokens_at_switches=len(switches),
        tokens_elsewhere=alignment.ref_len - len(switches),
        substitutions=alignment.substitutions,
        mixed_utterances=int(bool(switches)),
    )
    for difference in find_differences(None, alignment):
        for error in difference.errors:
            if error.ref:
                counts["wrong_at_switches" if error.ref_at in switches else "wrong_elsewhere"] += 1
            if error.ref and error.hyp:
                said, heard = _script(error.ref), _script(error.hyp)
                counts["crossing"] += bool(said and heard and said != heard)
    return counts


def _count(shard: Shard) -> Iterator[Row]:
    return ((each.id, _statistics(each.alignment)) for each in shard)


def _values(statistics: Statistics) -> dict[str, Any]:
    shares = {
        name: statistics[part] / statistics[whole] if statistics[whole] else None
        for name, (part, whole) in _SHARES.items()
    }
    return {**shares, "mixed_utterances": int(statistics["mixed_utterances"])}


def _details(statistics: Statistics) -> dict[str, Any]:
    return {"counts": {key: int(statistics[key]) for keys in _SHARES.values() for key in keys}}


def _describe(values: Mapping[str, Any], rate_name: str) -> list[Section]:
    counts = values["counts"]
    rows: list[tuple[object, ...]] = []
    for name, (part, whole) in _SHARES.items():
        share = "-" if values[name] is None else f"{percent(values[name])}%"
        rows.append((say(f"switching.{name}"), share, counts[part], counts[whole]))
    rows.append((say("switching.mixed"), "", values["mixed_utterances"], ""))
    return [Table(headings("metric.switching", "fraction", "count", "out_of"), rows, "<>>>")]


SWITCHING = Metric(
    "switching",
    _count,
    _values,
    headline="at_switches",
    unit="%",
    as_spoken=True,
    details=_details,
    describe=_describe,
    ratios={"at_switches": lambda x: (x["wrong_at_switches"], x["tokens_at_switches"])},
)
