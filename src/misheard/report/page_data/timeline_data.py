"""The page's timelines: where the utterances lie, and each system's figures for them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence

from misheard.analysis.errors.analysis import Analysis
from misheard.analysis.timeline import Timeline
from misheard.data.counts import Counts, error_rate, pool
from misheard.data.description import Fields
from misheard.data.slots import slot_of
from misheard.data.transcripts import Transcripts
from misheard.pairing.meetings.speaker_pairs import RecordingResult
from misheard.scoring.judging.differences import Error
from misheard.scoring.score import Score


def timeline_data(
    timelines: list[Timeline], ref: Transcripts, ids: Sequence[Hashable]
) -> Fields | None:
    if not timelines:
        return None
    return {
        "times": [ref.times.get(str(key), 0) for key in ids],
        "recordings": [
            {"name": each.recording, "lanes": list(each.lanes.items()), "unscored": each.unscored}
            for each in timelines
        ],
    }


def timeline_figures(timelines: list[Timeline], score: Score) -> list[Fields]:
    utterances = list(score.utterances) if timelines else []
    meetings = score.attribution.recordings if score.attribution else {}
    figures = []
    for timeline in timelines:
        lanes = {
            speaker: pool(utterances[place] for place in places)
            for speaker, places in timeline.lanes.items()
        }
        whole = pool(lanes.values())
        rows: list[Fields] = list(map(_counts, lanes.values()))
        figures.append(_counts(whole) | {"lanes": rows})
        if meeting := meetings.get(timeline.recording):
            figures[-1]["attribution"] = attribution_figures(score, [meeting])
            for row, places in zip(rows, timeline.lanes.values(), strict=True):
                heard = Counter(meeting.heard_as[str(utterances[place].id)] for place in places)
                row["matched"] = [name for name, _ in heard.most_common() if name is not None]
    return figures


def _counts(counts: Counts) -> Fields:
    return {"rate": counts.rate, "errors": counts.errors, "ref_len": counts.ref_len}


def moves_data(analysis: Analysis, places: Mapping[Hashable, int]) -> list[Fields]:
    """The words that went to the wrong speaker, in spans where they are `lost` and `extra`.

    `owner` said them. `speaker` received them, and was matched with the reference speaker `lane`.
    """
    score = analysis.score
    ref, meetings = score.ref, score.attribution.recordings if score.attribution else {}
    lanes = {
        (name, heard): ref.speakers.get(key)
        for name, meeting in meetings.items()
        for key, heard in meeting.heard_as.items()
    }

    def span(errors: Sequence[Error]) -> list[int] | None:
        slots = [slot_of(x.ref_at, x.op) for x in errors if x.id == errors[0].id]
        return [places[errors[0].id], slots[0], slots[-1]] if errors else None

    moves = []
    for lost, extra, speaker in analysis.moves if score.settings.matching.speakers else ():
        key = str(lost[0].id)
        name = ref.recordings.get(key, "")
        if name in meetings:
            lane, is_own = lanes.get((name, speaker)), meetings[name].heard_as[key] == speaker
        else:  # a stored result does not hold the hypothesis's speakers
            lane = ref.speakers.get(str(extra[0].id))
            is_own = lane == ref.speakers.get(key)
        if not is_own:
            times = _times_of(lost, ref.times.get(key), analysis.alignments[lost[0].id].ref_len)
            who = {"owner": ref.speakers.get(key), "speaker": speaker, "lane": lane}
            where = {"lost": span(lost), "extra": span(extra), "times": times}
            moves.append({"words": len(lost), **who, **where})
    return moves


def _times_of(
    lost: Sequence[Error], turn: tuple[float, float] | None, length: int
) -> list[float] | None:
    """When these words were said, judged by their place among their turn's."""
    if turn is None:
        return None
    ends = lost[0].ref_at, lost[-1].ref_at + 1
    return [round(turn[0] + (turn[1] - turn[0]) * at / length, 2) for at in ends]


def attribution_figures(score: Score, meetings: Collection[RecordingResult]) -> Fields:
    """ORC does not count the errors that come from attribution; they are what cp would add."""
    counts = [meeting.errors_with_and_without_speakers for meeting in meetings]
    with_speakers, without = map(sum, zip(*counts, strict=True))
    return {
        "counted": score.settings.matching.speakers != "orc",
        "errors": with_speakers - without,
        "share": error_rate(with_speakers - without, with_speakers),
        "missed": [name for meeting in meetings for name in meeting.missed_speakers],
        "false": [name for meeting in meetings for name in meeting.false_speakers],
    }
