"""Score one recording by cpWER, tcpWER or ORC-WER."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from misheard.data.alignment import Aligned
from misheard.data.segments import Segment
from misheard.errors import InputError
from misheard.formats.source import within
from misheard.pairing.matching import Settings
from misheard.pairing.meetings.cutting import cut_at_segments
from misheard.pairing.meetings.meeting import Meeting
from misheard.pairing.meetings.passages import Passage
from misheard.pairing.meetings.speaker_pairs import Assignment, RecordingResult
from misheard.pairing.meetings.streams import SILENCE, Stream


def score_recording(
    refs: list[Segment], hyps: list[Segment], settings: Settings
) -> tuple[list[Aligned], RecordingResult]:
    """One pair for each reference segment, of which there is at least one, in the order given."""
    _check(settings)
    by_segment = settings.matching.speakers == "orc"
    with within(f"recording {refs[0].recording!r}"):
        meeting = Meeting(refs, hyps, settings)
        partners = {} if by_segment else meeting.partners()
        streams = _best_combination(meeting) if by_segment else meeting.paired(partners)
        pairs = [meeting.shown(ref, hyp) for ref, hyp in streams]
    aligned = [
        Aligned(ref.id, ref.text, *share)
        for ref, share in zip(refs, cut_at_segments(meeting, pairs), strict=True)
    ]
    heard_by = {each.position: _name(hyp) for ref, hyp in streams for each in ref.passages}
    heard_as = {ref.id: heard_by[position] for position, ref in enumerate(refs)}
    speakers: Assignment = [(_name(ref), _name(hyp)) for ref, hyp in streams]
    errors = sum(pair.errors for pair in pairs)
    return aligned, RecordingResult(
        [*heard_as.items()] if by_segment else speakers,
        heard_as,
        [ref for ref, hyp in speakers if ref is not None and hyp is None and not by_segment],
        [hyp for ref, hyp in speakers if hyp is not None and ref is None],
        partial(_with_and_without_speakers, refs, hyps, settings, partners, errors),
    )


def _check(settings: Settings) -> None:
    metric = settings.matching.speakers
    if settings.tokenization.count_spaces:
        raise InputError(
            "--speakers cannot count spaces, as none is written between segments; "
            "drop --count-spaces"
        )
    lacks_timed_rule = metric == "tcp" and settings.aligner not in ("default", "kaldi")
    if lacks_timed_rule or not settings.tokenizer().rule.fewest_errors:
        raise InputError(
            f"the aligner {settings.aligner!r} has no rule for --speakers {metric}; "
            "drop --aligner, or use kaldi, which splits the errors as meeteval does"
        )


def _name(stream: Stream) -> str | None:
    return stream.passages[0].speaker if stream.passages else None


def _best_combination(meeting: Meeting) -> list[tuple[Stream, Stream]]:
    """Each hypothesis stream, with the reference segments that ORC gives it."""
    from misheard.pairing.meetings.orc import best_sharing
    from misheard.pairing.meetings.sharing import Sharing

    passages = meeting.ref.passages
    streams = {name: stream for name, stream in meeting.hyp_streams.items() if stream.units}
    if not streams:
        return [(Stream(passages), SILENCE)]
    spoken = [passage for passage in passages if passage.units]
    sharing = Sharing([each.units for each in spoken], [each.units for each in streams.values()])
    owners = iter(best_sharing(sharing))
    shares: list[list[Passage]] = [[] for _ in streams]
    latest: dict[str, int] = {}
    for passage in passages:
        # An empty segment costs the same anywhere, so it follows its speaker.
        if passage.units:
            latest[passage.speaker] = next(owners)
        shares[latest.get(passage.speaker, 0)].append(passage)
    found = list(zip(map(Stream, shares), streams.values(), strict=True))
    if not (meeting.by_character or meeting.settings.tokenizer().has_readings):
        return found
    # The best sharing of units need not be the best after words and readings are found, but it
    # must not lose to cp's.
    return min(found, meeting.paired(meeting.partners()), key=meeting.total_errors)


def _with_and_without_speakers(
    refs: Sequence[Segment],
    hyps: Sequence[Segment],
    settings: Settings,
    partners: dict[str, str],
    errors: int,
) -> tuple[int, int]:
    from misheard.pairing.meetings.relabelling import relabelled_errors

    meeting = Meeting(refs, hyps, settings)
    if settings.matching.speakers != "orc":
        return errors, relabelled_errors(meeting, partners, errors)
    return meeting.total_errors(meeting.paired(meeting.partners())), errors
