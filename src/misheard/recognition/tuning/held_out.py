"""Test a choice on the speakers that had no say in it."""

from __future__ import annotations

from misheard.analysis.comparison.comparison import compare_scores
from misheard.errors import InputError
from misheard.metrics.keywords import keywords_of
from misheard.recognition.measuring import Labelled, Measurement
from misheard.recognition.tuning.search_space import Settings
from misheard.recognition.tuning.trial_results import Confirmation, HotwordTrial, Trial
from misheard.recognition.tuning.tunables import Tunable


class HeldOut:
    """The held-out part, on which each system is run once."""

    def __init__(self, system: Tunable, clips: Labelled, seed: int) -> None:
        self._system, self._clips, self._seed = system, clips, seed
        self._runs: dict[str, Measurement] = {}

    def confirm(self, named: dict[str, Settings]) -> Confirmation:
        """Compare the second settings, if there are two, with the first."""
        for name, settings in named.items():
            if name not in self._runs:
                self._runs[name] = self._system.measure(self._clips, settings, f"held out, {name}")
        runs = {name: self._runs[name] for name in named}
        scores = {name: run.score for name, run in runs.items()}
        return Confirmation(compare_scores(scores, seed=self._seed), list(runs.values()))

    def try_hotwords(self, trial: Trial, mined: list[str]) -> HotwordTrial:
        """Compare a trial's settings without and with these hotwords."""
        words = self._as_many_as_fit(mined, trial.settings)
        boosted = self._boosted(words, trial.settings)
        confirmation = self.confirm({trial.name: trial.settings, "boosting": boosted})
        # A hotword is found however it is written, if that is how the systems are judged.
        comparison = confirmation.comparison
        profile = comparison.as_spoken if comparison.judged_as_spoken else None
        scores = (x.score.under_profile(profile) if profile else x.score for x in confirmation.runs)
        found = (keywords_of(x.with_metrics(keywords=words).metrics["keywords"]) for x in scores)
        return HotwordTrial(words, boosted, confirmation, *found)

    def _boosted(self, words: list[str], settings: Settings) -> Settings:
        return settings | self._system.hotword_settings(words, settings)

    def _as_many_as_fit(self, words: list[str], settings: Settings) -> list[str]:
        """The words that the model takes. It may not spell some, and a prompt has a limit."""

        def refusal(chosen: list[str]) -> InputError | None:
            try:
                self._system.check(self._boosted(chosen, settings), self._clips)
            except InputError as error:
                return error
            return None

        if error := refusal(words):
            words = [word for word in words if not refusal([word])]
            if not words:
                raise error
            # The words least worth boosting go first.
            while len(words) > 1 and refusal(words):
                words = words[: len(words) * 9 // 10]
        return words
