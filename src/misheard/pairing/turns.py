"""Find each reference turn's share of the hypothesis: by time, by aligning, or by speaker."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeAlias

from misheard.data.alignment import Aligned, Alignment
from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.pairing.batches import Batch, allow_missing
from misheard.pairing.matching import REALIGNED, Settings
from misheard.pairing.meetings.speaker_pairs import Attribution
from misheard.pairing.recordings import PairedRecording, pair_recordings
from misheard.pairing.resegment import resegment
from misheard.pairing.times import share_out, without_ignored
from misheard.text.choices.markup import Markup, is_plain, offers_choices

# Resegments texts that offer choices: each one's chosen text, its share, and their alignment.
Chooser: TypeAlias = Callable[
    [list[str], str, Markup, Markup, Settings], list[tuple[str, str, Alignment]]
]


class Matched(NamedTuple):
    """Pairs to count. `known` has, by position, those that are aligned already."""

    batch: Batch
    known: dict[int, Aligned]
    missing: list[Hashable]
    extra: list[Hashable]
    attribution: Attribution | None = None


def match_recordings(
    settings: Settings,
    ref: Transcripts,
    hyp: Transcripts,
    markup: tuple[Markup, Markup],
    choose: Chooser,
) -> Matched:
    matching = settings.matching
    turns, paired, extra = pair_recordings(ref, hyp, matching)
    if not (matching.speakers or matching.segments):
        paired = [turn for each in paired for turn in _turn_by_turn(each)]
    missing: list[Hashable] = [
        turn.id for each in paired if each.spoken is None for turn in each.scored
    ]
    allow_missing(missing, settings.missing, hyp.source)
    if settings.missing == "skip":
        paired = [each for each in paired if each.spoken is not None]
    paired = [each for each in paired if each.scored]
    attribution = None
    pairs: list[Aligned] = []
    hyps: dict[Hashable, str] = {}
    if matching.speakers:
        pairs, attribution = _meetings(paired, markup, settings, ref.source)
    elif matching.segments == REALIGNED:
        pairs = [pair for each in paired for pair in _realigned(each, markup, settings, choose)]
    else:
        hyps = {key: text for each in paired for key, text in _shared_out(each, settings)}
    by_id = {pair.id: pair for pair in pairs}
    hyps |= {pair.id: pair.hyp for pair in pairs}
    scored = [turn for turn in turns if turn.id in hyps]
    ids: list[Hashable] = [turn.id for turn in scored]
    batch = Batch(ids, [turn.text for turn in scored], [hyps[key] for key in ids])
    known = {position: by_id[key] for position, key in enumerate(ids) if key in by_id}
    return Matched(batch, known, missing, extra, attribution)


def _turn_by_turn(recording: PairedRecording) -> list[PairedRecording]:
    """Each turn as a recording of its own, for a hypothesis that has the same segments."""
    by_id = {each.id: [each] for each in recording.spoken or ()}
    return [
        PairedRecording(recording.name, [turn], by_id.get(turn.id)) for turn in recording.scored
    ]


def _shared_out(recording: PairedRecording, settings: Settings) -> Iterable[tuple[str, str]]:
    """Each turn's id, with the words that their times put in it."""
    turns, words = recording.turns, recording.spoken or []
    as_sclite = settings.aligner == "sclite"
    # sclite also throws away the words in the gap before an ignored segment.
    if not as_sclite:
        turns, words = recording.scored, without_ignored(turns, words)
    return [
        (turn.id, " ".join([word.text for word in share]))
        for turn, share in zip(turns, share_out(turns, words, as_sclite), strict=True)
        if not turn.ignored
    ]


def _realigned(
    recording: PairedRecording, markup: tuple[Markup, Markup], settings: Settings, choose: Chooser
) -> list[Aligned]:
    turns = recording.scored
    texts = [turn.text for turn in turns]
    spoken = without_ignored(recording.turns, recording.spoken or [])
    hyp = " ".join([each.text for each in spoken])
    if is_plain(hyp, markup[1], "hyp") and all(is_plain(text, markup[0], "ref") for text in texts):
        shares = resegment(texts, hyp, settings)
        found = [(text, *share) for text, share in zip(texts, shares, strict=True)]
    else:
        found = choose(texts, hyp, *markup, settings)
    return [
        Aligned(turn.id, turn.text, share, alignment, (text, share))
        for turn, (text, share, alignment) in zip(turns, found, strict=True)
    ]


def _meetings(
    paired: list[PairedRecording], markup: tuple[Markup, Markup], settings: Settings, source: str
) -> tuple[list[Aligned], Attribution]:
    from misheard.pairing.meetings.recording import score_recording

    pairs, results = [], {}
    for each in paired:
        turns = each.scored
        spoken = without_ignored(each.turns, each.spoken or [])
        if settings.matching.speakers != "orc" and not all(turn.speaker for turn in turns):
            where = f" of {each.name!r}" if each.name else ""
            raise InputError(
                f"{source} does not name a speaker for each segment{where}; "
                "give references in stm, SegLST or TextGrid, or with a speaker column"
            )
        for side, side_markup in zip((turns, spoken), markup, strict=True):
            _require_distinct_names(each.name, side)
            if offers_choices((segment.text for segment in side), side_markup):
                raise InputError(
                    f"{each.name!r} has alternatives, which --speakers cannot choose among; write "
                    "one of each, or pass --no-alternatives to score the braces' words as text"
                )
        found, results[each.name] = score_recording(turns, voiced(spoken), settings)
        pairs += found
    return pairs, Attribution(results)


def _require_distinct_names(recording: str, segments: list[Segment]) -> None:
    """Refuse two names that differ only by a slip, which would make two speakers of one."""
    seen: dict[str, str] = {}
    for name in dict.fromkeys(each.speaker for each in segments if each.speaker):
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".:")
        if seen.setdefault(key, name) != name:
            raise InputError(
                f"{recording!r} has the speakers {seen[key]!a} and {name!a}; spell them alike if "
                "they are one person, or further apart if they are two"
            )


def voiced(segments: list[Segment]) -> list[Segment]:
    """The segments, each with a speaker. Where none is named, as in ctm, each channel is one.

    What a diariser gave to nobody must not pass for its speaker "1", so it gets a name of its own.
    """
    unnamed = "(unnamed)" if any(each.speaker for each in segments) else ""
    return [
        each if each.speaker else each._replace(speaker=unnamed or each.channel or "1")
        for each in segments
    ]
