"""Decode a test set and score it: the step that a benchmark and a search both repeat."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.pairing.speakers import Speakers, with_speakers
from misheard.recognition.clips import AudioSet, speakers_by_id
from misheard.recognition.conditions import Condition
from misheard.recognition.outcomes import NothingTranscribed, Stages, Transcription, score_heard
from misheard.recognition.transcription import Transcriber
from misheard.scoring.api import score
from misheard.scoring.score import Score


class Measurement(NamedTuple):
    """A run and its score. A clip that failed is in `score.missing`, and counts as deletions."""

    score: Score
    transcription: Transcription

    @property
    def rtf(self) -> float | None:
        """The real-time factor, or None if no audio was heard."""
        return self.transcription.rtf if self.transcription.audio_seconds else None


class Labelled(NamedTuple):
    """The clips that have references, and the keywords to score them with."""

    audio: AudioSet
    references: Transcripts
    options: Mapping[str, Any]

    def subset(self, ids: list[str]) -> Labelled:
        return labelled(self.audio.subset(ids), None, self.options)

    def check(self, runner: Transcriber, settings: Mapping[str, Any], condition: Condition) -> None:
        """Refuse bad settings, decoding nothing. Stored results vouch for them with no model."""
        if not runner.has_run(self.audio, settings, condition):
            runner.check(settings)

    def measure(
        self,
        runner: Transcriber,
        settings: Mapping[str, Any],
        condition: Condition,
        name: str,
        stages: Stages | None,
    ) -> Measurement:
        try:
            heard = runner.in_stages(self.audio, settings, condition, name, stages)
        except NothingTranscribed as error:
            # Among many runs, one in which every clip failed is a result like the others.
            heard = Transcription({}, dict.fromkeys(self.audio.ids, str(error)), 0)
        return self.scored(heard)

    def scored(self, heard: Transcription) -> Measurement:
        if heard:
            return Measurement(score_heard(self.references, heard, self.options), heard)
        result = score(self.references, dict.fromkeys(self.references, ""), **self.options)
        result.missing = list(self.references)
        return Measurement(result, heard)


def labelled(audio: AudioSet, speakers: Speakers | None, options: Mapping[str, Any]) -> Labelled:
    """The clips that have references, with their speakers. `speakers` replaces the audio's own."""
    refs = audio.references
    if not refs:
        raise InputError(
            f"{audio.source} comes without references; name a file of `id text` lines as its ref"
        )
    known = audio.speakers if speakers is None else speakers_by_id(refs.ids, refs, speakers)
    # Kaldi's recipes make each utterance its own speaker when they know of none.
    if all(key == speaker for key, speaker in known.items()):
        known = {}
    # Every score then has the speakers, for whatever compares or analyses it.
    of_each: dict[str, Any] = {key: known.get(key) for key in refs}
    clips = replace(audio.subset(refs), speakers=known)
    return Labelled(clips, with_speakers(refs, of_each), options)
