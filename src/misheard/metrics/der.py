"""Diarization error rate as NIST's md-eval defines it, and Jaccard error rate as DIHARD does."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from misheard.data.catalogue import say
from misheard.data.segments import Segment
from misheard.data.tables import Section, Table, percent
from misheard.errors import InputError
from misheard.kernels.meetings.speaker_time import SpeakerSweep, microseconds
from misheard.pairing.matching import Matching
from misheard.pairing.meetings.assignment import best_pairs
from misheard.pairing.speaker_turns import LONGEST_RECORDING, Diarized, pair_diarizations
from misheard.scoring.metric import Metric, Row, Statistics
from misheard.scoring.utterances import Shard

PARTS = ("missed", "false_alarm", "confusion")
SECOND = microseconds(1.0)
_MOST_STEPS = 100
_MOST_PAIRS = 1_000_000
# Speakers are paired by whole numbers, so a share is scaled first.
_SCALE = 10**12
_speaker = attrgetter("speaker")


def _count(shard: Shard) -> Iterable[Row]:
    recordings, _, _ = pair_diarizations(shard.ref, shard.hyp, shard.settings)
    return count_recordings(recordings, shard.settings.matching)


def count_recordings(recordings: Sequence[Diarized], matching: Matching) -> Iterator[Row]:
    """Each recording's times, in microseconds of one speaker: an overlap counts twice."""
    rows: dict[str, Counter[Any]] = {}
    for recording in recordings:
        rows.setdefault(recording.name, Counter()).update(_statistics(recording, matching))
    return iter(rows.items())


def _statistics(recording: Diarized, matching: Matching) -> Statistics:
    name, turns, spoken, unscored, noises = recording
    refs, hyps = _speakers(turns), _speakers(spoken)
    if len(refs) * len(hyps) > _MOST_PAIRS or len(refs) + len(hyps) > _MOST_PAIRS:
        raise InputError(
            f"{name!r} has {len(refs)} speakers in the reference and {len(hyps)} in the "
            "hypothesis, too many to pair; check that each person's turns share a name"
        )
    sweep = SpeakerSweep(len(refs), len(hyps))
    collar = microseconds(min(matching.der_collar, LONGEST_RECORDING))
    sweep.add_turns(turns, {each: at for at, each in enumerate(refs)}, collar)
    checksum = sweep.checksum
    first = microseconds(min(map(attrgetter("start"), turns), default=0))
    extent = max(0, first - collar), sweep.last_speech + collar
    sweep.add_turns(spoken, {each: at for at, each in enumerate(hyps, len(refs))}, 0)
    for start, end in unscored:
        sweep.add(sweep.outside, microseconds(start), microseconds(end))
    for start, end in noises:
        sweep.add(sweep.collars, microseconds(start), microseconds(end))
    time, frames = sweep.overlaps()
    pairs = best_pairs([row[:-1] for row in time[:-1]])
    pairs = [(ref, hyp) for ref, hyp in pairs if time[ref][hyp]]
    partners = [-1] * len(refs)
    for ref, hyp in pairs:
        partners[ref] = len(refs) + hyp
    step = sweep.last_speech // (_MOST_STEPS * SECOND) + 1
    scored, *errors = sweep.errors(partners, matching.skip_overlap, step * SECOND)
    jaccard = _jaccard_errors(frames)
    return {
        "scored": sum(scored),
        **{part: sum(times) for part, times in zip(PARTS, errors, strict=True)},
        "outside": 0 if matching.uem else _time_outside(recording, *extent),
        "checksum": checksum,
        "speakers": len(jaccard),
        "jaccard": sum(jaccard),
        # What holds for one recording alone goes into a key, where no sum can change it.
        **{("pair", name, refs[ref], hyps[hyp]): 1 for ref, hyp in pairs},
        **{
            ("timeline", name, part, step, *times): 1
            for part, times in zip(PARTS, errors, strict=True)
        },
    }


def _time_outside(recording: Diarized, start: int, end: int) -> int:
    """The hypothesis's scored speaking time before `start` and after `end`."""
    first, last = start / SECOND, end / SECOND
    outer = [x for x in recording.spoken if (x.start or 0) < first or (x.end or 0) > last]
    speakers = _speakers(outer)
    sweep = SpeakerSweep(0, len(speakers))
    sweep.add_turns(outer, {each: at for at, each in enumerate(speakers)}, 0)
    for span in ((first, last), *recording.unscored, *recording.noises):
        sweep.add(sweep.outside, *map(microseconds, span))
    [[*times, _]], _ = sweep.overlaps()
    return sum(times)


def _speakers(turns: Sequence[Segment]) -> list[str | None]:
    # In order of name, so that a tie between pairings does not depend on the order of the lines.
    return sorted(set(map(_speaker, turns)), key=str)


def _jaccard_errors(frames: list[list[int]]) -> list[float]:
    """For each reference speaker, 1 - intersection / union, under the best pairing for that."""
    *rows, (*heard, _) = frames
    likeness = [
        [both / (own + other - both) for both, other in zip(row, heard, strict=True)]
        for *row, own in rows
        if own
    ]
    partners = dict(best_pairs([[round(share * _SCALE) for share in row] for row in likeness]))
    return [1 - row[partners[at]] if at in partners else 1.0 for at, row in enumerate(likeness)]


def _wrong_and_scored(statistics: Statistics) -> tuple[float, float]:
    confusion, missed, false_alarm, scored = (
        statistics[name] / SECOND for name in ("confusion", "missed", "false_alarm", "scored")
    )
    return confusion + missed + false_alarm, scored


def _values(statistics: Statistics) -> dict[str, Any]:
    speakers = statistics["speakers"]
    wrong, scored = _wrong_and_scored(statistics)
    return {
        "rate": wrong / scored if scored else None,
        **{name: statistics[name] / SECOND for name in (*PARTS, "scored")},
        "jer": statistics["jaccard"] / speakers if speakers else None,
    }


def _details(statistics: Statistics) -> dict[str, Any]:
    """By recording: the pairs of speakers, and each error's seconds in every `step` seconds."""
    assignment: dict[str, list[list[str | None]]] = {}
    timeline: dict[str, list[dict[str, Any]]] = {}
    for key in statistics:
        if key[0] == "pair":
            assignment.setdefault(key[1], []).append(list(key[2:]))
        elif key[0] == "timeline":
            _, name, part, step, *times = key
            seconds = [round(time / SECOND, 3) for time in times]
            timeline.setdefault(name, []).append({"error": part, "step": step, "seconds": seconds})
    outside = statistics["outside"] / SECOND
    return {"false_alarm_outside": outside, "assignment": assignment, "timeline": timeline}


def _describe(values: Mapping[str, Any], rate_name: str) -> list[Section]:
    if values["rate"] is None:
        return [say("der.none")]
    scored = values["scored"]
    rows = [
        (say(f"der.{name}").lower(), percent(values[name] / scored), f"{values[name]:.2f}")
        for name in PARTS
    ]
    wrong = sum(values[name] for name in PARTS)
    rows.append(("DER", percent(values["rate"]), f"{wrong:.2f}"))
    rows.append((say("der.scored"), "", f"{scored:.2f}"))
    if values["jer"] is not None:
        rows.append(("JER", percent(values["jer"]), ""))
    sections: list[Section] = [Table((say("metric.der"), "%", say("seconds")), rows, "<>>")]
    outside = values["false_alarm_outside"]
    if (without := percent((wrong - outside) / scored)) != percent(wrong / scored):
        sections.append(say("der.outside", seconds=f"{outside:.2f}", rate=without))
    return sections


DER = Metric(
    "der",
    _count,
    _values,
    needs=("ref.speakers", "ref.times", "hyp.speakers", "hyp.times"),
    unit="%",
    details=_details,
    describe=_describe,
    ratios={"rate": _wrong_and_scored},
)
