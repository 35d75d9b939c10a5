"""Find the same speech on two channels, as when a mono recording was saved as stereo."""

from collections.abc import Iterator
from itertools import combinations

from misheard.data.segments import Segment, grouped, in_time_order
from misheard.errors import InputError, quote
from misheard.kernels import calls
from misheard.kernels.rule import DEFAULT_RULE
from misheard.text.basic import BASIC
from misheard.text.scanning import scan


def without_copies(segments: list[Segment], where: str = "") -> list[Segment]:
    """The segments, without any channel that repeats another of its recording word for word.

    Raises:
        InputError: Two channels have nearly the same words, so each would give another score.
            The message starts with `where`.
    """
    copies = {
        (name, channel)
        for name, own in grouped(segments, lambda each: each.recording).items()
        for channel in _copies(own, where)
    }
    return [each for each in segments if (each.recording, each.channel) not in copies]


def _copies(segments: list[Segment], where: str) -> Iterator[str]:
    channels = grouped(segments, lambda each: each.channel)
    if len(channels) < 2:
        return
    said = {
        channel: scan(" ".join(x.text for x in in_time_order(own)), BASIC, "mixed").split()
        for channel, own in channels.items()
    }
    for first, second in combinations(sorted(channels), 2):
        if not _are_simultaneous(channels[first], channels[second]):
            continue
        if said[first] == said[second]:
            yield second
        elif _are_alike(said[first], said[second]):
            name = f" of {quote(segments[0].recording)}" if segments[0].recording else ""
            raise InputError(
                f"{where}the channels {first} and {second}{name} have nearly the same speech, "
                "which would count twice; keep one of them, or transcribe the audio as mono"
            )


def _are_simultaneous(ours: list[Segment], theirs: list[Segment]) -> bool:
    """Whether they overlap in time. Two people may well greet each other in the same words."""
    starts = [min(each.start or 0.0 for each in side) for side in (ours, theirs)]
    ends = [max(each.end or 0.0 for each in side) for side in (ours, theirs)]
    return max(starts) < min(ends) or not any(ends)


def _are_alike(ours: list[str], theirs: list[str]) -> bool:
    """Whether most words of the longer are in the other too, in order."""
    matches = calls.sequence_operations(ours, theirs, DEFAULT_RULE).count("C")
    return matches > max(len(ours), len(theirs)) / 2
