"""What a search tried, what it chose, and whether that held up."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from misheard.analysis.comparison.results import Comparison
from misheard.data.counts import Counts, pool
from misheard.metrics.keywords import Keywords
from misheard.recognition.measuring import Measurement
from misheard.recognition.tuning.search_space import Settings
from misheard.recognition.tuning.split import Split
from misheard.scoring.score import Score


class Trial(NamedTuple):
    """Settings in full, and their score on the tuning part. Trial 0 is the baseline.

    `spoken` is the score as spoken, where that decides. `rtf` is None if no audio was heard.
    """

    number: int
    settings: Settings
    score: Score
    spoken: Score | None
    rtf: float | None
    decode_seconds: float
    failed: dict[str, str]

    @property
    def name(self) -> str:
        return trial_name(self.number)

    @property
    def counts(self) -> Counts:
        return pool([self.score])

    @property
    def errors(self) -> int:
        """The errors by which it is ranked."""
        return (self.spoken or self.score).errors

    @property
    def all_failed(self) -> bool:
        return bool(self.failed) and self.rtf is None


def trial_name(number: int) -> str:
    return f"trial {number}" if number else "baseline"


def ranked(trials: list[Trial]) -> list[Trial]:
    """The trials, best first. A tie goes to the earlier, so the baseline wins one."""
    # Rates can pass 100%, but settings under which every clip failed are never the best.
    return sorted(trials, key=lambda trial: (trial.all_failed, trial.errors))


class Refusal(NamedTuple):
    """A point that the back end refused. `instead` numbers the trial that stands in for it."""

    point: Settings
    reason: str
    instead: int | None


class Confirmation(NamedTuple):
    """A comparison on the held-out part, and the run of each of its systems, in order."""

    comparison: Comparison
    runs: list[Measurement]

    @property
    def verdict(self) -> str | None:
        """Of the second against the first: "better", "worse" or "unclear". None for one alone."""
        return self.comparison.systems[-1].verdict

    @property
    def gains(self) -> bool:
        """Whether the second makes fewer errors than the first, even if that could be chance."""
        return self.comparison.best != self.comparison.systems[0].name


class HotwordTrial(NamedTuple):
    """The chosen settings without and with words mined from the tuning part."""

    words: list[str]
    settings: Settings
    confirmation: Confirmation
    before: Keywords
    after: Keywords

    @property
    def false_alarms(self) -> list[int]:
        """How often a hotword was written where it was not said, before and after."""
        return [each.overall.hyp_count - each.overall.hits for each in (self.before, self.after)]


@dataclass(frozen=True, repr=False)
class Outcome:
    """What a search found.

    `best` won on the tuning part. `chosen` is the trial to use: the best, unless it makes no fewer
    errors than the baseline on the held-out part.
    `searched` names the settings that were varied, and `method` is "grid" or "optuna".
    `mined` is None unless hotwords were asked for, and `hotwords` unless some were found.
    `left_out` counts the utterances that lack either a clip or a reference.
    """

    model: str
    source: str
    condition: str
    seed: int
    method: str
    searched: list[str]
    split: Split
    left_out: int
    trials: list[Trial]
    refused: list[Refusal]
    best: Trial
    chosen: Trial
    metric: str
    signature: str
    confirmation: Confirmation
    mined: list[str] | None
    hotwords: HotwordTrial | None

    @property
    def verdict(self) -> str | None:
        """The best trial against the baseline, held out. None if the baseline is the best."""
        return self.confirmation.verdict

    @property
    def failed(self) -> dict[str, str]:
        """Each clip that failed in any run, with one of its reasons."""
        runs = [
            *self.confirmation.runs,
            *(self.hotwords.confirmation.runs if self.hotwords else ()),
        ]
        parts = [each.failed for each in self.trials] + [x.transcription.failed for x in runs]
        return {key: reason for part in parts for key, reason in part.items()}
