"""What a comparison found, from which its sentences, tables and gate are drawn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from misheard.analysis.comparison.groups import GroupComparison
from misheard.analysis.comparison.samples import Rates, Sample
from misheard.analysis.comparison.verdicts import System, judge, with_spoken
from misheard.errors import require_choice
from misheard.scoring.settings import Signature

MAX_INCREASE = 0.25


@dataclass(frozen=True)
class Compared:
    """Systems beside a baseline, which is the first.

    `resampled` is "speaker", "utterance" or, for the DER, "recording"; `units` is their number.

    `speakers` is how many are known, if all are. `tested` is "rates"; or "errors" where each
    system's reference length is that of the alternatives that it chose. `stretches` is how many
    parts of meetings were resampled too, for whichever result is less certain. `as_spoken` names
    the profile of each system's second rate, and `judged_as_spoken` tells whether that decides.

    `unshared` counts the utterances that `shared=True` left out. `groups` has the verdicts for each
    grouping of `by`, on the rate that decides. `failures_notes` has a sentence for each system
    whose failed utterances explain much of its errors. `uncompared` names the metrics that only
    some systems have, and `unmeasured` those of the baseline's that each system lacks. `titles` has
    what sentences call a system, where that is not its name.
    """

    systems: list[System]
    metric: str
    signature: Signature
    resampled: str
    units: int
    speakers: int | None
    dataset: str | None
    language: str | None
    tested: str = "rates"
    stretches: int = 0
    as_spoken: str | None = None
    judged_as_spoken: bool = False
    unshared: int = 0
    uncompared: Sequence[str] = ()
    max_increase: float = field(default=MAX_INCREASE, repr=False)
    groups: Mapping[str, list[GroupComparison]] = field(default_factory=dict, repr=False)
    failures_notes: Mapping[str, str] = field(default_factory=dict, repr=False)
    unmeasured: Mapping[str, list[str]] = field(default_factory=dict, repr=False)
    titles: Mapping[str, str] = field(default_factory=dict, repr=False)
    # The rates as written and, if there is a second rate, as spoken.
    samples: Sequence[Rates] = field(default=(), repr=False, compare=False)
    metric_samples: Mapping[str, Sample] = field(default_factory=dict, repr=False, compare=False)

    def against(self, baseline: str) -> Self:
        """The same tests of the rates from another baseline, without changes, metrics or groups."""
        require_choice("baseline", baseline, [each.name for each in self.systems])
        systems = sorted(self.systems, key=lambda each: each.name != baseline)
        missing = {each.name: each.missing for each in systems}
        judged = judge(self.samples[0], missing)
        if self.as_spoken:
            judged = with_spoken(judged, judge(self.samples[1], missing), self.judged_as_spoken)
        return replace(self, systems=judged, groups={})

    def title_of(self, name: str) -> str:
        return self.titles.get(name, name)

    @property
    def deciding_rate(self) -> str:
        """The name of the rate that gives the verdicts, as JSON has it in any language."""
        return f"{self.metric} as spoken" if self.judged_as_spoken else self.metric

    @property
    def deciding_sample(self) -> Rates:
        return self.samples[1 if self.judged_as_spoken else 0]

    @property
    def further_metrics(self) -> list[str]:
        return [name for name in self.systems[0].metrics if name != self.metric.lower()]

    def deciding(self, system: System) -> System:
        """The form of a system's result that gives the verdict: as spoken, or as written."""
        return system.as_spoken if self.judged_as_spoken and system.as_spoken else system

    @cached_property
    def ranking(self) -> list[str]:
        """The systems' names, fewest errors first."""
        ranked = sorted(self.systems, key=lambda each: self.deciding(each).counts.errors)
        return [each.name for each in ranked]

    @property
    def best(self) -> str:
        return self.ranking[0]

    @cached_property
    def runner_up(self) -> System | None:
        """The second best system, tested against the best."""
        others = self.against(self.best).systems[1:]
        return next((each for each in others if each.name == self.ranking[1]), None)

    @property
    def is_silent(self) -> bool:
        """Whether the references have no speech, so that only counts of errors mean anything."""
        return not any(each.counts.ref_len for each in self.systems)
