"""What a run reports: its progress, and then each clip's text or why it failed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from math import ceil
from statistics import median
from typing import Any, TypeAlias

from misheard.data.segments import Segment, grouped
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, plural, quote
from misheard.recognition.store import ClipResult
from misheard.scoring.api import score
from misheard.scoring.engine import Progress
from misheard.scoring.score import Score

# Given a stage's name and its number of clips, it opens that stage's progress function.
Stages: TypeAlias = Callable[[str, int], AbstractContextManager[Progress]]


def reporting_to(progress: Progress | None) -> Stages:
    """Stages that all report to one function, or to none."""
    return lambda name, total: nullcontext(progress or (lambda count: None))


def stage(stages: Stages | None, total: int, *names: str) -> AbstractContextManager[Progress]:
    """One stage's progress function. Its name is a run's, if any, and that of the work."""
    return (stages or reporting_to(None))(", ".join(filter(None, names)), total)


class NothingTranscribed(InputError):
    """Every clip failed."""


class Transcription(Transcripts):
    """A mapping from id to text, in the order of the clips, with any words and speakers.

    Attributes:
        heard: Each id's text and times, with its segments and N-best list if there are any.
        failed: Why each clip that is absent from the mapping failed.
        reused: How many texts came from the store. Their times are those of the earlier run.
    """

    def __init__(self, heard: dict[str, ClipResult], failed: dict[str, str], reused: int) -> None:
        self.heard, self.failed, self.reused = heard, failed, reused
        segments = None
        if any(result.segments for result in heard.values()):
            segments = [
                segment._replace(id=key)
                for key, result in heard.items()
                for segment in result.segments or [Segment(text=result.text)]
            ]
        texts = [result.text for result in heard.values()]
        lists = [result.nbest for result in heard.values()]
        super().__init__(
            [*heard],
            texts,
            source="the transcripts",
            format="jsonl",
            fields={"nbest": lists} if any(lists) else None,
        )
        # Each clip is an utterance, however its recogniser cut it up.
        self._listing("utterance", segments)

    def with_results(self, results: dict[str, ClipResult]) -> Transcription:
        """The same run, with other results for its clips."""
        changed = Transcription(results, self.failed, self.reused)
        changed.keyed = self.keyed
        return changed

    @property
    def audio_seconds(self) -> float:
        return sum(each.audio_seconds for each in self.heard.values())

    @property
    def decode_seconds(self) -> float:
        """Time inside the recogniser, summed over workers; not loading it, or the audio."""
        return sum(each.decode_seconds for each in self.heard.values())

    @property
    def rtf(self) -> float:
        """The real-time factor: seconds of decoding for each second of audio."""
        return self.decode_seconds / (self.audio_seconds or 1)

    @property
    def latency(self) -> dict[str, float] | None:
        """The `median` and `p95` of the seconds that a server took for a request."""
        times = sorted(each.latency for each in self.heard.values() if each.latency is not None)
        if not times:
            return None
        return {"median": median(times), "p95": times[ceil(0.95 * len(times)) - 1]}

    def __repr__(self) -> str:
        return (
            f"<Transcription: {len(self)} texts, {self.reused} reused, {len(self.failed)} failed>"
        )


def results_of(texts: Transcripts) -> dict[str, ClipResult]:
    """Each text as a clip's result, with its segments if they tell more than the text."""
    parts = grouped((x for x in texts.segments if not x.ignored), lambda segment: segment.id)
    return {
        key: ClipResult(text, 0, 0, () if parts[key] == [Segment(key, text=text)] else parts[key])
        for key, text in texts.items()
    }


def score_heard(refs: Transcripts, heard: Transcription, options: Mapping[str, Any]) -> Score:
    """The score of a run. A streaming recogniser's has the metric `streaming` too."""
    if heard.has_partials:
        options = {**options, "metrics": [*options.get("metrics", ()), "streaming"]}
        if not refs.has_times:  # the final text's delay then counts from the clip's end
            lengths = [heard.heard[key].audio_seconds if key in heard else None for key in refs]
            refs = refs.replace(fields={**refs.fields, "duration": lengths})
    return score(refs, heard, **options)


def gathered(outcomes: list[tuple[str, ClipResult | str]], reused: int) -> Transcription:
    """A run, from each id's result or the reason that it failed."""
    heard = {key: outcome for key, outcome in outcomes if isinstance(outcome, ClipResult)}
    failed = {key: outcome for key, outcome in outcomes if isinstance(outcome, str)}
    if failed and not heard:
        key, reason = next(iter(failed.items()))
        raise NothingTranscribed(
            f"nothing was transcribed: {plural(len(failed), 'clip')} failed, "
            f"starting with {quote(key)}: {reason}"
        )
    return Transcription(heard, failed, reused)
