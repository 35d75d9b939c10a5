"""One system's rate, and the verdict on it against a baseline."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from misheard.analysis.comparison.changes import Changes
from misheard.analysis.comparison.metrics import MetricComparison
from misheard.analysis.comparison.resampling import Interval
from misheard.analysis.comparison.samples import Corrections, PairedTest, Rates
from misheard.data.counts import Counts

_TEST = ("relative_reduction", *PairedTest._fields)


class System(NamedTuple):
    """One system's rate. All after the first also say how they differ from it, the baseline.

    `difference` is its errors minus the baseline's, over the baseline's reference length: the
    difference in rates, unless they chose different alternatives. Its interval and `p_value`
    are corrected for the number of pairs of systems; `verdict` is "better", "worse" or "unclear".

    An unclear one has `units_needed`, the speakers or utterances in all that would find such a
    difference four times in five, and `detectable`, the smallest that this set finds as often.
    `rests_on` counts the utterances that hold most of the rate's variance, if they are just a few.

    If there are two rates, `as_written` and `as_spoken` each have one with its own test. `counts`,
    `interval` and `rests_on` are then as written; the test and `changes` are the deciding one's.
    """

    name: str
    counts: Counts
    interval: Interval | None
    missing: list[Hashable]
    metrics: dict[str, MetricComparison]
    difference: float | None = None
    difference_interval: Interval | None = None
    relative_reduction: float | None = None
    p_value: float | None = None
    verdict: str | None = None
    changes: Changes | None = None
    as_spoken: System | None = None
    as_written: System | None = None
    units_needed: int | None = None
    detectable: float | None = None
    rests_on: int | None = None

    @property
    def rate(self) -> float:
        return self.counts.rate

    @property
    def test(self) -> dict[str, Any]:
        """How it differs from the baseline, by the names of the fields. The baseline has none."""
        return {name: getattr(self, name) for name in _TEST} if self.verdict else {}

    @property
    def verdict_as_written(self) -> str | None:
        return (self.as_written or self).verdict

    @property
    def fixed(self) -> int:
        return self.changes.fixed if self.changes else 0

    @property
    def introduced(self) -> int:
        return self.changes.introduced if self.changes else 0

    def __repr__(self) -> str:
        return f"System({self.name!r}, rate={self.rate:.4f}, verdict={self.verdict!r})"


def judge(
    rates: Rates, missing: Mapping[str, Sequence[Hashable]], among: Corrections | None = None
) -> list[System]:
    """The systems in the order of `missing`, with each after the first tested against it."""
    systems = []
    for name, ids in missing.items():
        counts, interval = rates.counts[name], rates.figures[name].interval
        systems.append(System(name, counts, interval, [*ids], {}, rests_on=rates.rests_on[name]))
    baseline, *others = systems
    judged = [baseline]
    for system in others:
        test = rates.test(system.name, baseline.name, among)
        before, after = baseline.counts.errors, system.counts.errors
        reduction = (before - after) / before if before else None if after else 0.0
        judged.append(system._replace(relative_reduction=reduction, **test._asdict()))
    return judged


def with_spoken(written: Sequence[System], spoken: Sequence[System], decides: bool) -> list[System]:
    """Each system with both its results. It takes the test as spoken if that `decides`."""
    return [
        ours._replace(as_written=ours, as_spoken=theirs, **(theirs if decides else ours).test)
        for ours, theirs in zip(written, spoken, strict=True)
    ]
