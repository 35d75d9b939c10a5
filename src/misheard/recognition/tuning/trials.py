"""Try settings on the tuning part. Nothing here can see the held-out part."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from misheard.analysis.comparison.comparison import as_spoken
from misheard.errors import InputError
from misheard.recognition.backends.decoding_settings import IdleSetting, synonym
from misheard.recognition.measuring import Labelled
from misheard.recognition.tuning.search_space import SearchSpace, Settings
from misheard.recognition.tuning.trial_results import Refusal, Trial, trial_name
from misheard.recognition.tuning.tunables import Tunable

Value = TypeVar("Value")


class Trials:
    """The trials of one search, and the points that the back end refused."""

    def __init__(self, system: Tunable, clips: Labelled, baseline: Settings) -> None:
        self._system, self._clips, self._baseline = system, clips, baseline
        # Unless the user names a profile, a trial cannot win by how it writes its text.
        self._as_spoken = "normalize" not in clips.options
        self._tried: dict[str, Trial] = {}
        self.refused: dict[str, Refusal] = {}

    def run(self, search: SearchSpace) -> list[Trial]:
        """Every trial in turn, starting with the baseline."""
        self._check(self._baseline)
        self._check_search(search)
        if (baseline := self._trial(self._baseline)).all_failed:
            raise InputError(next(iter(baseline.failed.values())))
        search.run(self._errors)
        scores = {key: trial.score for key, trial in self._tried.items()}
        spoken = (as_spoken(scores) if self._as_spoken else None) or {}
        return [trial._replace(spoken=spoken.get(key)) for key, trial in self._tried.items()]

    def _check(self, settings: Settings) -> Settings:
        self._system.check(settings, self._clips)
        return settings

    def _check_search(self, search: SearchSpace) -> None:
        """Refuse, before decoding, a setting that takes effect at no point of the search."""
        unproven, reasons = set(search.names), []
        for point in search.corners():
            if not unproven:
                return
            accepted, reason = self._attempt(point, self._check)
            unproven -= set(accepted or ())
            if reason:
                reasons.append(reason)
        if unproven:
            raise InputError(f"the search cannot vary {', '.join(sorted(unproven))}: {reasons[0]}")

    def _errors(self, point: Settings) -> int | None:
        trial, reason = self._attempt(point, self._trial)
        if reason:
            instead = None if trial is None else trial.number
            self.refused[self._system.key(point)] = Refusal(point, reason, instead)
        return None if trial is None else trial.errors

    def _attempt(
        self, point: Settings, action: Callable[[Settings], Value]
    ) -> tuple[Value | None, str]:
        """The action's value, and why the point was not taken as it stands.

        A setting that would have no effect at this point is dropped. Otherwise, in a grid of beams
        by length penalties, one beam would never be tried.
        """
        settings = {**self._baseline, **point}
        reasons: list[str] = []
        while True:
            try:
                return action(settings), "; ".join(reasons)
            except InputError as error:
                if self._accepts(settings):
                    raise
                reasons.append(str(error))
                idle = synonym(error.name, settings) if isinstance(error, IdleSetting) else None
            if idle is None:
                return None, reasons[-1]
            settings = {name: value for name, value in settings.items() if name != idle}

    def _accepts(self, settings: Settings) -> bool:
        try:
            self._system.check(settings)
        except InputError:
            return False
        return True

    def _trial(self, settings: Settings) -> Trial:
        key, number = self._system.key(settings), len(self._tried)
        if key not in self._tried:
            run = self._system.measure(self._clips, settings, trial_name(number))
            spoken = run.score.as_spoken if self._as_spoken else None
            heard = run.transcription
            self._tried[key] = Trial(
                number, settings, run.score, spoken, run.rtf, heard.decode_seconds, heard.failed
            )
        return self._tried[key]
