"""Sweep through one recording's turns, and add up the time in which the two sides agree.

Times are whole microseconds. Each speaker is a layer of spans: the reference's, then the
hypothesis's, then the two layers of time that is not scored. An event is one end of a span,
packed so that events sort by time: its time, its layer, and in bit 0 whether it is a start.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from misheard.kernels import machine
from misheard.kernels.runtime import Buffer, Interrupts

# The Jaccard error rate is defined on frames of 10 ms.
FRAME = 10_000
LAYER_BITS = 21
PRIME = 2_147_483_647


class SpeakerSweep:
    """Add the spans, then ask for the `overlaps`, then for the `errors` under a pairing."""

    def __init__(self, refs: int, hyps: int) -> None:
        self.refs = refs
        self.hyps = hyps
        # Time outside the regions counts for nothing. A collar's still decides who is who.
        self.outside = refs + hyps
        self.collars = refs + hyps + 1
        self.interrupts = Interrupts()
        self.event_memory = Buffer()
        self.events = self.event_memory.longs(1)
        self.count = self.last_speech = self.checksum = 0
        self.layer_memory = Buffer()
        self.depths = self.layer_memory.ints(2 * (refs + hyps + 2))
        self.talking = machine.skip(self.depths, refs + hyps + 2)
        self.refs_talking = self.hyps_talking = self.ref_turns = 0

    def add(self, layer: int, start: int, end: int) -> int:
        if end > start:
            self.events = self.event_memory.longs(self.count + 2)
            self.events[self.count] = start << LAYER_BITS | layer << 1 | 1
            self.events[self.count + 1] = end << LAYER_BITS | layer << 1
            self.count += 2
        return 0

    def add_turns(self, turns: Sequence[Any], layers: dict[Any, int], collar: int) -> int:
        """Add each turn to its speaker's layer, with a collar on both sides of both its ends."""
        for turn in turns:
            start, end = microseconds(turn.start), microseconds(turn.end)
            layer = layers[turn.speaker]
            self.add(layer, start, end)
            # A sum, so that the order of the turns does not matter.
            self.checksum += (start % PRIME + 1) * (end % PRIME + 1) % PRIME * (layer + 1) % PRIME
            self.add(self.collars, max(0, start - collar), start + collar)
            self.add(self.collars, max(0, end - collar), end + collar)
            self.last_speech = max(self.last_speech, end)
        return 0

    def overlaps(self) -> tuple[list[list[int]], list[list[int]]]:
        """For each reference speaker and each hypothesis speaker, their time and frames together.

        A last row and column have each speaker's own total.
        """
        self.sort()
        width = self.hyps + 1
        size = (self.refs + 1) * width
        memory = Buffer()
        memory.reserve_zeroed(16 * size)
        sums = machine.as_longs(memory.block, 2 * size)
        self.start()
        for index in range(self.count - 1):
            self.apply(self.events[index])
            start, end = self.events[index] >> LAYER_BITS, self.events[index + 1] >> LAYER_BITS
            if end == start or self.depths[self.outside]:
                continue
            frames = (end + FRAME - 1) // FRAME - (start + FRAME - 1) // FRAME
            for ref in range(self.refs_talking + 1):
                row = self.talking[ref] if ref < self.refs_talking else self.refs
                for hyp in range(self.hyps_talking + 1):
                    column = self.hyps
                    if hyp < self.hyps_talking:
                        column = self.talking[self.refs + hyp] - self.refs
                    sums[row * width + column] += end - start
                    sums[size + row * width + column] += frames
            self.interrupts.poll(self.refs_talking * self.hyps_talking)
        rows = []
        for row in range(2 * (self.refs + 1)):
            rows.append([sums[row * width + column] for column in range(width)])
        return rows[: self.refs + 1], rows[self.refs + 1 :]

    def errors(self, partners: list[int], skip_overlap: bool, step: int) -> list[list[int]]:
        """The scored, missed, falsely detected and confused time in each `step` of the recording.

        `partners` has each reference speaker's layer in the hypothesis, or -1.
        """
        bins = self.last_speech // step + 1
        memory = Buffer()
        memory.reserve_zeroed(32 * bins)
        sums = machine.as_longs(memory.block, 4 * bins)
        self.start()
        for index in range(self.count - 1):
            self.apply(self.events[index])
            if self.depths[self.outside] or self.depths[self.collars]:
                continue
            if skip_overlap and self.ref_turns > 1:
                continue
            heard = confused = min(self.refs_talking, self.hyps_talking)
            for ref in range(self.refs_talking):
                partner = partners[self.talking[ref]]
                confused -= partner >= 0 and self.depths[partner] > 0
            start = self.events[index] >> LAYER_BITS
            end = min(self.events[index + 1] >> LAYER_BITS, self.last_speech)
            while start < end:
                at = start // step
                time = min(end, (at + 1) * step) - start
                sums[at] += time * self.refs_talking
                sums[bins + at] += time * (self.refs_talking - heard)
                sums[2 * bins + at] += time * (self.hyps_talking - heard)
                sums[3 * bins + at] += time * confused
                start += time
        rows = []
        for kind in range(4):
            rows.append([sums[kind * bins + at] for at in range(bins)])
        return rows

    def start(self) -> None:
        for layer in range(self.collars + 1):
            self.depths[layer] = 0
        self.refs_talking = self.hyps_talking = self.ref_turns = 0

    def apply(self, event: int) -> None:
        """Keep the list of who is talking: the reference's from 0, the hypothesis's from `refs`."""
        layer = (event & (1 << LAYER_BITS) - 1) >> 1
        change = 2 * (event & 1) - 1
        self.depths[layer] += change
        if layer < self.refs:
            self.ref_turns += change
        if layer >= self.outside or self.depths[layer] != event & 1:
            return
        first = 0 if layer < self.refs else self.refs
        end = first + (self.refs_talking if layer < self.refs else self.hyps_talking)
        if change > 0:
            self.talking[end] = layer
        else:
            while self.talking[first] != layer:
                first += 1
            self.talking[first] = self.talking[end - 1]
        if layer < self.refs:
            self.refs_talking += change
        else:
            self.hyps_talking += change

    def sort(self) -> int:
        """A merge sort. Making a Python integer of each event would cost more than the sweep."""
        spare_memory = Buffer()
        spare = spare_memory.longs(self.count)
        events = self.events
        width = 1
        while width < self.count:
            first = 0
            while first < self.count:
                left = first
                middle = right = min(first + width, self.count)
                end = min(middle + width, self.count)
                for index in range(first, end):
                    if right == end or (left < middle and events[left] <= events[right]):
                        spare[index] = events[left]
                        left += 1
                    else:
                        spare[index] = events[right]
                        right += 1
                first = end
            events, spare = spare, events
            width *= 2
        for index in range(self.count):
            self.events[index] = events[index]
        return 0


def microseconds(seconds: float) -> int:
    return int(seconds * 1e6 + 0.5)
