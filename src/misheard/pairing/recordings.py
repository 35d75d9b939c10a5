"""Pair a segmented reference with a hypothesis, recording by recording."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from misheard.data.segments import Segment, grouped, in_time_order, split_by_speaker
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples
from misheard.formats import one_recording
from misheard.formats.timed.channels import without_copies
from misheard.pairing.ids import meet_by_recording
from misheard.pairing.matching import BY_TIME, REALIGNED, Matching, Settings
from misheard.pairing.times import by_channel, channel_names, numbered_like, within_uem


class PairedRecording(NamedTuple):
    """One recording, or one channel of it. `spoken` is None if the hypothesis lacks it."""

    name: str
    turns: list[Segment]
    spoken: list[Segment] | None

    @property
    def scored(self) -> list[Segment]:
        return [turn for turn in self.turns if not turn.ignored]


def by_turns(texts: Transcripts, other: Transcripts, timed: bool = True) -> Transcripts:
    """Whole recordings as a text for each turn, if they tell who spoke or when.

    `other` is the side that they will meet. Without `timed` the times are dropped, so that a
    hypothesis's words are not shared out by them.
    """
    if not texts.lists_recordings or not (texts.has_speakers or texts.has_times):
        return texts
    name = _name_as_in(other, texts) if texts.is_recording else None
    turns = [
        turn._replace(recording=name or texts.recordings.get(segment.id, segment.id))
        for segment in texts.segments
        for turn in split_by_speaker(segment)
        if turn.text.strip() or not texts.has_text
    ]
    if not timed:
        turns = [turn._replace(start=None, end=None) for turn in turns]
    if not turns:
        return texts
    return Transcripts.of_turns(turns, texts.source, texts.format).replace(has_text=texts.has_text)


def _name_as_in(other: Transcripts, recording: Transcripts) -> str:
    """What the other side calls a recording. One pairs with one other, whatever their names."""
    own = one_recording.possible_ids(recording)
    if other.is_recording:
        return own[-1]
    known = dict.fromkeys(other.recordings.values() or (other.ids if other.keyed else ()))
    sole = next(iter(known)) if len(known) == 1 else own[-1]
    return next((name for name in own if name in known), sole)


def pair_recordings(
    ref: Transcripts, hyp: Transcripts, matching: Matching
) -> tuple[list[Segment], list[PairedRecording], list[Hashable]]:
    """The reference's turns as given; the recordings; the names that only the hypothesis has."""
    sources = ref.source, hyp.source
    if ref.lists_words:
        raise InputError(f"{ref.source} has words, not segments; give the references as stm")
    turns, spoken = _segments_of(ref), [each for each in _segments_of(hyp) if not each.ignored]
    if not turns:
        raise InputError(f"nothing to score: {ref.source} are empty")
    by_id = {} if hyp.lists_parts else {turn.id: turn for turn in turns}
    if by_id and any(each.id in by_id and by_id[each.id].recording for each in spoken):
        spoken = [_placed_as(each, by_id.get(each.id)) for each in spoken]
    turns, spoken = _name_recordings(turns, spoken, hyp, ref.source)
    are_words = hyp.lists_words
    spoken = numbered_like(turns, spoken)
    if matching.uem:
        turns, spoken = within_uem(matching.uem, turns, spoken, are_words, bool(matching.speakers))
    heard = channel_names(spoken)
    # With its times set aside, a ctm of one channel is of the whole recording, as a text is.
    is_by_channel = are_words and (matching.segments == BY_TIME or len(heard) > 1)
    # In a meeting, channels are microphones that all hear the same people.
    channels = not matching.speakers and (is_by_channel or channel_names(turns) == heard)
    are_merged = not channels or "" in channel_names(turns)
    if are_words and are_merged and len(channel_names(turns)) < len(heard):
        spoken = without_copies(spoken, f"{hyp.source}: ")
    return turns, *_pair_by_name(turns, spoken, sources, channels)


def _placed_as(said: Segment, turn: Segment | None) -> Segment:
    """What was said, in the place of the reference's turn that has its id, if there is one."""
    return turn._replace(text=said.text, speaker=said.speaker, words=said.words) if turn else said


def _segments_of(texts: Transcripts) -> list[Segment]:
    return texts.whole_segments() if texts.lists_recordings else texts.segments


def _name_recordings(
    turns: list[Segment], spoken: list[Segment], hyp: Transcripts, source: str
) -> tuple[list[Segment], list[Segment]]:
    """Give a recording to the segments that name none, from the ids or from the other side."""
    named = {turn.recording for turn in turns}
    if not all(each.recording for each in spoken):
        if hyp.keyed and (named.issuperset(hyp) or not any(each.speaker for each in spoken)):
            spoken = [each._replace(recording=each.recording or str(each.id)) for each in spoken]
        else:
            sole = _sole_recording(named, hyp, source)
            spoken = [each._replace(recording=sole) for each in spoken]
    heard = {each.recording for each in spoken}
    if "" in named:
        names = [_recording_of(turn.id, heard) for turn in turns]
        if len(heard) == 1 and heard.isdisjoint(names):
            names = [spoken[0].recording] * len(turns)
        turns = [
            turn if turn.recording == name else turn._replace(recording=name)
            for turn, name in zip(turns, names, strict=True)
        ]
    return turns, spoken


def _sole_recording(named: set[str], hyp: Transcripts, source: str) -> str:
    """Which of the references' recordings a hypothesis is of, if it names none."""
    own = one_recording.possible_ids(hyp) if hyp.is_recording else ()
    if found := [name for name in own if name in named]:
        return found[0]
    if len(named) > 1:
        raise InputError(
            f"{source} has several recordings ({examples(sorted(named))}), and "
            f"{hyp.source} does not say which it is; start each "
            "of its texts with the recording's name"
        )
    return next(iter(named), "")


def _recording_of(key: Hashable, heard: set[str]) -> str:
    """The recording that a segment's id begins with; or else the id, so that it stands alone."""
    return next(filter(heard.__contains__, one_recording.beginnings(str(key))), str(key))


def _pair_by_name(
    turns: Sequence[Segment], spoken: Sequence[Segment], sources: Sequence[str], channels: bool
) -> tuple[list[PairedRecording], list[Hashable]]:
    """The recordings, with each side in order of time; and the names that only the hypothesis has.

    With `channels`, the channels of a recording are scored apart.
    """
    refs, hyps = (grouped(side, attrgetter("recording")) for side in (turns, spoken))
    # NIST's tools ignore the case of names, so their files vary in it.
    respelled = {name.casefold(): name for name in hyps if name not in refs}
    paired: list[PairedRecording] = []
    extra: list[Hashable] = []
    for name, own in refs.items():
        heard = hyps.pop(name, None) or hyps.pop(respelled.pop(name.casefold(), name), None)
        if heard and channels:
            paired += _pair_channels(name, own, heard, extra)
        else:
            paired.append(PairedRecording(name, in_time_order(own), heard and in_time_order(heard)))
    if spoken and all(each.spoken is None for each in paired):
        raise InputError(
            f"no recording in common between {sources[0]} ({_names(turns, bool(extra))}) and "
            f"{sources[1]} ({_names(spoken, bool(extra))}); check that they are the same test set, "
            "with names written the same way"
        )
    return paired, [*extra, *hyps]


def _pair_channels(
    name: str, turns: list[Segment], spoken: list[Segment], extra: list[Hashable]
) -> list[PairedRecording]:
    refs, hyps = by_channel(turns), by_channel(spoken)
    # One channel may be called anything, unless the two sides name opposite ends of a call.
    are_opposite = {*refs, *hyps} == {"1", "2"}
    is_one_channel = len(refs) == 1 and len(hyps) == 1 and not are_opposite
    if is_one_channel or "" in refs or "" in hyps:
        return [PairedRecording(name, in_time_order(turns), in_time_order(spoken))]
    extra += [f"{name}-{each[0].channel}" for key, each in hyps.items() if key not in refs]
    return [
        PairedRecording(name, in_time_order(own), in_time_order(hyps[key]) if key in hyps else None)
        for key, own in refs.items()
    ]


def _names(segments: Iterable[Segment], with_channels: bool) -> str:
    names = (f"{each.recording} {each.channel if with_channels else ''}" for each in segments)
    return examples(dict.fromkeys(map(str.strip, names)))


def with_segments(settings: Settings, ref: Transcripts, hyp: Transcripts) -> Settings:
    """The settings, saying how the hypothesis will be shared among segments, if it must be."""
    matching = settings.matching
    if matching.speakers or matching.segments:
        return settings
    by_recording = meet_by_recording(ref, hyp)
    if (by_recording or matching.uem) and hyp.lists_words and len(ref.times) == len(ref):
        return settings._replace(matching=matching._replace(segments=BY_TIME))
    if by_recording:
        return settings._replace(matching=matching._replace(segments=REALIGNED))
    return settings
