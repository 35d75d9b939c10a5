"""What a search tunes: a recogniser on audio, or the texts that one has left in a file."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Collection

from misheard.errors import InputError
from misheard.recognition.backends.decoding_settings import CORRECTING, HOTWORD_NAMES, check, refuse
from misheard.recognition.conditions import Condition
from misheard.recognition.measuring import Labelled, Measurement
from misheard.recognition.outcomes import Stages, Transcription
from misheard.recognition.rescoring.rescorer import WEIGHTS, Rescorer
from misheard.recognition.transcription import Transcriber
from misheard.recognition.tuning.search_space import Settings

# In rescoring, a mined hotword wins against a text that is up to seven times as likely.
_MINED_BONUS = 2


class Tunable(ABC):
    """A system with settings, which can be scored on a part of the test set."""

    name: str

    @abstractmethod
    def rescores(self, names: Collection[str]) -> bool:
        """Whether settings with these names rank N-best lists again."""

    @abstractmethod
    def key(self, settings: Settings) -> str:
        """A text that is the same for settings that are the same."""

    @abstractmethod
    def check(self, settings: Settings, clips: Labelled | None = None) -> None:
        """Refuse bad settings. Stored results for `clips` vouch for them with no model."""

    @abstractmethod
    def measure(self, clips: Labelled, settings: Settings, stage: str) -> Measurement:
        """The score of the clips. `stage` names the work in a progress bar."""

    def baseline(self, settings: Settings, searched: list[str]) -> Settings:
        """The baseline's settings, in which a rescoring weight that is searched starts at 0."""
        zeroed = {name: 0 for name in searched if name in WEIGHTS} | settings
        return zeroed if self.rescores(zeroed) else settings

    def hotword_settings(self, words: list[str], settings: Settings) -> Settings:
        """What to add to the settings to favour these words."""
        return {"hotwords": words, "hotword_bonus": _MINED_BONUS}


class Decoder(Tunable):
    """A recogniser. Trials that differ only in rescoring or correcting share one decoding."""

    def __init__(self, runner: Transcriber, condition: Condition, stages: Stages | None) -> None:
        self.name = runner.model.name
        self._runner, self._condition, self._stages = runner, condition, stages
        self._lists: dict[tuple[str, ...], Transcription] = {}

    def rescores(self, names: Collection[str]) -> bool:
        return self._runner.rescores(names)

    def key(self, settings: Settings) -> str:
        return self._runner.model.settings_key(settings)

    def check(self, settings: Settings, clips: Labelled | None = None) -> None:
        if clips is None:
            self._runner.check(settings)
        else:
            clips.check(self._runner, settings, self._condition)

    def measure(self, clips: Labelled, settings: Settings, stage: str) -> Measurement:
        decoding, ranking = self._runner.split(settings)
        if (key := (self.key(decoding), *clips.audio.ids)) not in self._lists:
            run = clips.measure(self._runner, decoding, self._condition, stage, self._stages)
            self._lists[key] = run.transcription
        rescorer = self._runner.rescorer
        return clips.scored(rescorer.rank(self._lists[key], ranking, stage, self._stages))

    def hotword_settings(self, words: list[str], settings: Settings) -> Settings:
        keeps_hotwords = not set(HOTWORD_NAMES).isdisjoint(self._runner.own_settings)
        if "nbest" in settings and (self.rescores(settings) or not keeps_hotwords):
            return super().hotword_settings(words, settings)
        try:
            return self._runner.model.hotword_settings(words)
        except InputError:  # it takes no hotwords
            return {"correct": words}


class SavedLists(Tunable):
    """N-best lists without their audio, which can only be ranked again."""

    def __init__(self, lists: Transcription, rescorer: Rescorer, stages: Stages | None) -> None:
        self.name = lists.source
        self._lists, self._rescorer, self._stages = lists, rescorer, stages

    def rescores(self, names: Collection[str]) -> bool:
        return True

    def key(self, settings: Settings) -> str:
        return json.dumps(settings, sort_keys=True, default=str)

    def check(self, settings: Settings, clips: Labelled | None = None) -> None:
        self._rescorer.check(settings)

    def measure(self, clips: Labelled, settings: Settings, stage: str) -> Measurement:
        heard = Transcription({key: self._lists.heard[key] for key in clips.audio.ids}, {}, 0)
        return clips.scored(self._rescorer.rank(heard, settings, stage, self._stages))


class SavedTexts(SavedLists):
    """Transcripts without their audio or their lists, which can only be corrected."""

    def rescores(self, names: Collection[str]) -> bool:
        return False

    def check(self, settings: Settings, clips: Labelled | None = None) -> None:
        check("correcting", settings, CORRECTING)
        if "correct" not in settings:
            refuse(settings, CORRECTING, "without correct")
        super().check(settings)

    def hotword_settings(self, words: list[str], settings: Settings) -> Settings:
        return {"correct": words}
