"""Pair who spoke when in the reference with who spoke when in the hypothesis."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from misheard.data.segments import NOISE, Segment, in_time_order, split_by_speaker
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.pairing.batches import allow_missing
from misheard.pairing.matching import PLAIN, Settings
from misheard.pairing.recordings import by_turns, pair_recordings
from misheard.pairing.times import channel_name, regions_by_recording

# In seconds: about 23 days.
LONGEST_RECORDING = 2e6


class Diarized(NamedTuple):
    """One recording or channel: each side's turns, and the spans of it that are not scored.

    Nor are the `noises`, but like a collar they count when the speakers are paired.
    """

    name: str
    turns: list[Segment]
    spoken: list[Segment]
    unscored: list[tuple[float, float]]
    noises: list[tuple[float, float]]


def is_diarized(texts: Transcripts) -> bool:
    """Whether it names speakers, and gives every turn times that can be seconds."""
    return texts.has_speakers and not any(map(_is_badly_timed, texts.segments))


def pair_diarizations(
    ref: Transcripts, hyp: Transcripts, settings: Settings
) -> tuple[list[Diarized], list[Hashable], list[Hashable]]:
    """The recordings to score, and the names of those that are missing and extra."""
    ref = by_turns(ref, hyp)
    hyp = by_turns(hyp, ref)
    _, paired, extra = pair_recordings(ref, hyp, PLAIN)
    missing: list[Hashable] = [*dict.fromkeys(x.name for x in paired if x.spoken is None)]
    allow_missing(missing, settings.missing, hyp.source)
    if settings.missing == "skip":
        paired = [each for each in paired if each.spoken is not None]
    uem = settings.matching.uem
    regions = regions_by_recording(uem, [each.turns[0] for each in paired]) if uem else {}
    found = []
    for name, turns, spoken in paired:
        ignored = [turn for turn in turns if turn.ignored]
        unscored = [_span(turn) for turn in ignored if NOISE not in turn.labels]
        noises = [_span(turn) for turn in ignored if NOISE in turn.labels]
        if own := regions.get(name.casefold()):
            channels = {channel_name(turn) for turn in turns}
            unscored += _gaps([x for x in own if channel_name(x) in channels] or own)
        speech = _speech(turns, ref), _speech(spoken or [], hyp)
        found.append(Diarized(name, *speech, unscored, noises))
    return found, missing, extra


def _speech(segments: list[Segment], texts: Transcripts) -> list[Segment]:
    """The turns in which someone speaks. If others have words, one without marks a silence."""
    if any(texts.texts):
        kept = (each for each in segments if each.text.strip() and not each.ignored)
        segments = [turn for each in kept for turn in split_by_speaker(each)]
    if (turn := next(filter(_is_badly_timed, segments), None)) is not None:
        times = "no times" if turn.end is None else f"the times {turn.start} and {turn.end}"
        raise InputError(
            f"{texts.source}: a turn of {turn.recording or turn.id!r} has {times}; DER needs each "
            "turn's start and end, in seconds from the start of the recording"
        )
    return [turn for turn in segments if not turn.ignored]


def _is_badly_timed(turn: Segment) -> bool:
    start, end = turn.start, turn.end
    return start is None or end is None or not 0 <= start <= end <= LONGEST_RECORDING


def _span(turn: Segment) -> tuple[float, float]:
    return min(turn.start or 0.0, LONGEST_RECORDING), min(turn.end or 0.0, LONGEST_RECORDING)


def _gaps(regions: Sequence[Segment]) -> list[tuple[float, float]]:
    gaps, reach = [], 0.0
    for start, end in map(_span, in_time_order(regions)):
        gaps.append((reach, start))
        reach = max(reach, end)
    return [*gaps, (reach, LONGEST_RECORDING)]
