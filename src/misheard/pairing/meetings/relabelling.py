"""The errors that are left once turns are free to change speaker."""

from __future__ import annotations

from collections.abc import Iterator

from misheard.pairing.meetings.cutting import PassageIndex
from misheard.pairing.meetings.meeting import Meeting
from misheard.pairing.meetings.passages import Passage, Passages
from misheard.pairing.meetings.sharing import Sharing
from misheard.pairing.meetings.streams import Stream

# A turn may go only to a speaker who talks within this many seconds of it, or within the collar.
_NEAR = 5.0


def relabelled_errors(meeting: Meeting, partners: dict[str, str], errors: int) -> int:
    """The fewest errors found by moving either side's turns; at most `errors`, those of no move.

    Moving the reference's turns mends a hypothesis turn that runs over a change of speaker, and
    moving the hypothesis's mends a change of speaker in the middle of a turn.
    """
    if not (errors and partners):
        return errors
    moved_refs = _moved(meeting, meeting.ref, meeting.hyp_streams, partners)
    errors = min(errors, meeting.total_errors(moved_refs))
    back = {hyp: ref for ref, hyp in partners.items()}
    moved_hyps = _moved(meeting, meeting.hyp, meeting.ref_streams, back)
    return min(errors, meeting.total_errors((ref, hyp) for hyp, ref in moved_hyps))


def _moved(
    meeting: Meeting, side: Passages, streams: dict[str, Stream], partners: dict[str, str]
) -> Iterator[tuple[Stream, Stream]]:
    """Each of the other side's streams, with the turns of `side` that fit it best.

    A turn moves only to gain matches: a deletion and an insertion are no wrong speaker.
    """
    turns = side.turns()
    numbers = {name: number for number, name in enumerate(streams)}
    allowed = b""
    if meeting.ref.timed and meeting.hyp.timed:
        near = max(_NEAR, meeting.settings.matching.collar)
        timelines = [PassageIndex(stream.passages) for stream in streams.values()]
        spans = ((turn[0].start - near, turn[-1].end + near) for turn in turns)
        allowed = bytes(timeline.touches(*span) for span in spans for timeline in timelines)
    sharing = Sharing(
        [[unit for passage in turn for unit in passage.units] for turn in turns],
        [stream.units for stream in streams.values()],
    )
    owners = [
        numbers[partners[turn[0].speaker]] if turn[0].speaker in partners else 0 for turn in turns
    ]
    shares: list[list[Passage]] = [[] for _ in streams]
    owners = sharing.improved(owners, substitutions=False, allowed=allowed).assignment()
    for turn, owner in zip(turns, owners, strict=True):
        shares[owner] += turn
    return zip(map(Stream, shares), streams.values(), strict=True)
