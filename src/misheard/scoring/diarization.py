"""The result for inputs that tell only who spoke when: the diarization error rate."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any
from zlib import crc32

from misheard.data.catalogue import counted, labelled, say
from misheard.data.counts import Counts, Seconds, format_rate
from misheard.data.description import Fields
from misheard.data.tables import FixedForm, paragraph
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.metrics.der import DER, SECOND, count_recordings
from misheard.pairing.inputs import HYPOTHESES, REFERENCES, Texts, as_transcripts
from misheard.pairing.matching import Settings
from misheard.pairing.recordings import by_turns
from misheard.pairing.speaker_turns import pair_diarizations
from misheard.scoring.metric import MetricResult, Row, require_needs, result_of
from misheard.scoring.result import Result
from misheard.scoring.settings import Signature
from misheard.scoring.utterances import Inputs

_TIMES = ("scored", "confusion", "missed", "false_alarm")


class RecordingTimes(Seconds):
    """One recording's times."""

    __slots__ = ("id",)

    def __init__(self, row: Row) -> None:
        super().__init__(*_seconds([row]))
        self.id = row[0]


class ScoredRecordings(list[RecordingTimes]):
    """The scored recordings, in the order of the references."""

    def by_id(self) -> dict[Hashable, RecordingTimes]:
        return {each.id: each for each in self}

    def worst(self, count: int | None = None) -> list[RecordingTimes]:
        """Those with errors, worst first: by their seconds of error, and then by rate."""
        wrong = [each for each in self if each.errors]
        return sorted(wrong, key=lambda each: (-each.errors, -each.rate, str(each.id)))[:count]


class Diarization(Result, Seconds):
    """How well a system found who spoke when. `rate` is the DER, and the times are seconds.

    It also reads as a `Score` does, with each recording for an utterance.
    """

    metric = "DER"
    as_spoken = attribution = None
    chosen_paths = False
    scripts: Mapping[str, Counts] = {}
    groups: Mapping[str, Any] = {}

    def __init__(
        self, rows: Sequence[Row], settings: Settings, fields: dict[str, str], inputs: list[Inputs]
    ) -> None:
        """`rows` are the metric der's, `fields` the signature's, and `inputs` each shard's."""
        super().__init__(*_seconds(rows))
        self._rows, self.settings = rows, settings
        self._inputs = [each._replace(ref=_by_recording(each.ref)) for each in inputs]
        checksums = (crc32(str(key).encode()) * int(each["checksum"]) for key, each in rows)
        self.signature = Signature(fields, sum(checksums) % 2**64)
        self.missing, self.extra = [], []
        self.language = settings.options.get("language")

    @cached_property
    def metrics(self) -> dict[str, MetricResult]:
        return {"der": result_of(DER, self._rows, options={})}

    @property
    def jer(self) -> float | None:
        """The Jaccard error rate."""
        jer: float | None = self.metrics["der"]["jer"]
        return jer

    @cached_property
    def units(self) -> ScoredRecordings:
        return ScoredRecordings(map(RecordingTimes, self._rows))

    @property
    def utterances(self) -> ScoredRecordings:
        return self.units

    @property
    def sentences(self) -> int:
        return len(self._rows)

    @property
    def sentence_errors(self) -> int:
        return sum(each.errors > 0 for each in self.units)

    def _parts(self) -> list[Inputs]:
        return self._inputs

    @property
    def was_stored(self) -> bool:
        return any(each.is_paired for each in self._inputs)

    @staticmethod
    def signature_fields(settings: Settings) -> dict[str, str]:
        matching = settings.matching._replace(segments="diarized")
        return {"unit": "time", "missing": settings.missing, **matching.fields()}

    def without(self, ids: Collection[Hashable]) -> "Diarization":
        rows = [row for row in self._rows if row[0] not in ids]
        return self._labelled(Diarization(rows, self.settings, self._way(), self._inputs))

    def with_metrics(self, **options: Any) -> "Diarization":
        """The same result. No metric but its own can be measured without words."""
        settings = self.settings_with(**options)
        _refuse_options_of_words(settings, self.hyp, ["keywords"])
        result = self._labelled(Diarization(self._rows, settings, self._way(), self._inputs))
        result.signature = self.signature
        return result

    def __add__(self, other: Result) -> "Diarization":
        if isinstance(other, Result):
            self._require_addable(other)
        if not isinstance(other, Diarization):
            return NotImplemented
        rows, inputs = [*self._rows, *other._rows], self._inputs + other._inputs
        total = Diarization(rows, self.settings, self._way(), inputs)
        total.missing, total.extra = self.missing + other.missing, self.extra + other.extra
        return total

    def _identity(self) -> tuple[object, ...]:
        return self._counts, self.signature.references, self._way(), self.missing, self.extra

    def summary(self) -> FixedForm:
        recordings = counted("recording", self.sentences)
        text = paragraph(
            [
                f"%DER {format_rate(self)} [ {self.errors:.2f} / {self.scored:.2f} s ]",
                say("summary.recordings", recordings=recordings, missing=len(self.missing)),
                labelled(say("signature"), str(self.signature)),
            ]
        )
        return FixedForm(text, [text])

    def rows(self, table: str = "utterances") -> Iterable[Fields]:
        return ({"id": key, **DER.values(statistics)} for key, statistics in self._rows)


def score_diarization(settings: Settings, given_ref: Texts, given_hyp: Texts) -> Diarization:
    ref = as_transcripts(given_ref, given_hyp, REFERENCES)
    hyp = as_transcripts(given_hyp, given_ref, HYPOTHESES)
    wordless = hyp if ref.has_text else ref
    _refuse_options_of_words(settings, wordless, ["unit", "speakers", "keywords"])
    require_needs(DER, ref, hyp)
    ref = by_turns(ref, hyp)
    recordings, missing, extra = pair_diarizations(ref, hyp, settings)
    rows = list(count_recordings(recordings, settings.matching))
    result = Diarization(rows, settings, Diarization.signature_fields(settings), [Inputs(ref, hyp)])
    if not result.scored:
        raise InputError(
            f"none of the speech in {ref.source} is scored; check its times, and any "
            "--uem, --collar or --skip-overlap"
        )
    result.missing, result.extra = missing, extra
    return result


def _refuse_options_of_words(settings: Settings, wordless: Transcripts, names: list[str]) -> None:
    asked = [name for name in settings.options.get("metrics", ()) if name != "der"]
    asked += [f"--{name}" for name in names if name in settings.options]
    if asked:
        raise InputError(
            f"{wordless.source} has no words, which {asked[0]} needs; "
            "score it with no such option for its DER, or give a file with words, such as stm"
        )


def _seconds(rows: Sequence[Row]) -> list[Any]:
    return [sum(statistics[name] for _, statistics in rows) / SECOND for name in _TIMES]


def _by_recording(ref: Transcripts) -> Transcripts:
    """The same turns under their recordings' ids, as RTTM is read."""
    if ref.ids == ref.fields.get("recording_id"):
        return ref
    turns = [turn._replace(id=turn.recording or turn.id) for turn in ref.segments]
    ids = [*dict.fromkeys(turn.id for turn in turns)]
    return ref.replace(ids=ids, texts=[""] * len(ids), fields={"recording_id": ids}, segments=turns)
