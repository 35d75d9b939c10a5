"""The best sharing of the reference's segments among the hypothesis's streams, exactly.

Its table has a cell for every combination of places in the streams, for every segment. Unless that
is small, a search finds a good sharing first, and a bound then either proves it the best or leaves
narrow windows of the table in which a better one could lie.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import inf, log10, prod
from operator import sub
from typing import NamedTuple

from misheard.errors import InputError, plural
from misheard.kernels.meetings.exact_search import Box
from misheard.kernels.meetings.lagrangian import SCALE, Sweep
from misheard.pairing.meetings.sharing import Sharing

# A step of the table or of the bound takes one to three nanoseconds, and a cell takes four bytes.
MOST_TABLE_STEPS = 30 * 10**9
MOST_BOX_CELLS = 200 * 10**6
_FEW_TABLE_STEPS = 10**7
_MOST_BOUND_STEPS = 2 * 10**9
_MOST_BOUND_CELLS = 10**8
_MOST_SWEEPS = 60
# With the bound this near the best gain found, sweeps cost little, and are worth going on with.
_SMALL_GAP = 8


class Windows(NamedTuple):
    """Each stream's first and last place, before each turn and after the last, in flat lists."""

    lows: list[int]
    highs: list[int]

    def mirrored(self, total: int) -> Windows:
        lows = [total - high for high in reversed(self.highs)]
        return Windows(lows, [total - low for low in reversed(self.lows)])

    def boxes(self, streams: int) -> Iterator[tuple[list[int], list[int]]]:
        for start in range(0, len(self.lows), streams):
            yield self.lows[start : start + streams], self.highs[start : start + streams]


def best_sharing(sharing: Sharing) -> list[int]:
    """The stream of each turn."""
    turns, starts = len(sharing.turns), sharing.stream_starts
    gain, owners = -1, [0] * turns
    if len(sharing.streams) == 1 or not turns:
        return owners
    windows = Windows(starts[:-1] * (turns + 1), starts[1:] * (turns + 1))
    if _table_steps(sharing, windows) > _FEW_TABLE_STEPS and _can_bound(sharing, windows):
        gain, owners, narrowed = _narrow(sharing, windows)
        if narrowed is None:
            return owners
        windows = narrowed
    if _table_steps(sharing, windows) > MOST_TABLE_STEPS:
        raise _too_large(sharing)
    table = _Table(sharing, windows)
    return table.owners if table.solve(0, turns, starts[:-1], starts[1:]) > gain else owners


def _table_steps(sharing: Sharing, windows: Windows) -> float:
    streams, steps = len(sharing.streams), 0.0
    for turn, (lows, highs) in zip(sharing.turns, windows.boxes(streams), strict=False):
        sizes = [high - low + 1 for low, high in zip(lows, highs, strict=True)]
        cells = prod(sizes)
        if cells > MOST_BOX_CELLS:
            return inf
        # Each line is read, advanced by every token 64 places at a time, and written.
        lines = sum((size + 63) // 64 / size for size in sizes) * cells
        steps += 2 * cells * streams + lines * (2 * len(turn) + streams)
    return steps


def _bound_steps(sharing: Sharing, windows: Windows) -> int:
    streams = len(sharing.streams)
    pairs = zip(sharing.turns, windows.boxes(streams), strict=False)
    return sum(
        (len(turn) + 4) * (sum(highs) - sum(lows) + streams) for turn, (lows, highs) in pairs
    )


def _can_bound(sharing: Sharing, windows: Windows) -> bool:
    cells = sum(map(sub, windows.highs, windows.lows))
    return cells <= _MOST_BOUND_CELLS and 2 * _bound_steps(sharing, windows) <= _MOST_BOUND_STEPS


def _narrow(sharing: Sharing, windows: Windows) -> tuple[int, list[int], Windows | None]:
    """The best gain and sharing found, and the windows left for a better one, if any are."""
    by_matches = sharing.improved([0] * len(sharing.turns), False)
    best = sharing.improved(by_matches.assignment(), True)
    prices = [price * SCALE // 2 for price in best.prices]
    mirror, total = sharing.mirrored(), sharing.stream_starts[-1]
    ahead, steps, last_gap = None, 0, inf
    for number in range(_MOST_SWEEPS):
        is_forward = number % 2 == 0
        swept = sharing if is_forward else mirror
        steps += _bound_steps(swept, windows)
        sweep = Sweep(swept.kernel, prices, *windows)
        bound = sweep.run(ahead, best.gain + 1)
        if ahead is not None and bound < (best.gain + 1) * SCALE:
            return best.gain, best.assignment(), None
        buyers, prices, lows, highs = sweep.results()
        windows = Windows(lows, highs)
        if is_forward and ahead is not None:
            other = sharing.improved(buyers, True)
            best = other if other.gain > best.gain else best
            gap = bound / SCALE - best.gain
            stalled = steps > _MOST_BOUND_STEPS or gap > max(0.9 * last_gap, _SMALL_GAP)
            if stalled or _table_steps(sharing, windows) <= steps / 10:
                break
            last_gap = gap
        ahead, prices, windows = sweep, prices[::-1], windows.mirrored(total)
    return best.gain, best.assignment(), windows


class _Table:
    """Finds where the best path crosses the middle turn, then does each half (Hirschberg, 1975)."""

    def __init__(self, sharing: Sharing, windows: Windows) -> None:
        self._kernel = sharing.kernel
        self._streams = range(len(sharing.streams))
        self._windows = list(windows.boxes(len(sharing.streams)))
        # No path goes back, so neither need a window.
        for (earlier, _), (lows, _) in pairwise(self._windows):
            lows[:] = map(max, lows, earlier)
        for (_, later), (_, highs) in pairwise(reversed(self._windows)):
            highs[:] = map(min, highs, later)
        self.owners = [0] * len(sharing.turns)

    def solve(self, first: int, last: int, start: list[int], end: list[int]) -> int:
        """Share the turns from `first` to before `last` between these places; return the gain."""
        if last - first == 1:
            gains = [self._gain_alone(first, start[each], end[each]) for each in self._streams]
            self.owners[first] = gains.index(max(gains))
            return max(gains)
        middle = (first + last) // 2
        places = self._crossing(first, middle, last, start, end)
        return self.solve(first, middle, start, places) + self.solve(middle, last, places, end)

    def _gain_alone(self, turn: int, start: int, end: int) -> int:
        box = Box([start], [end])
        box.give(self._kernel, turn, 0, Box([start], [start]), False)
        return box.last_gain()

    def _crossing(
        self, first: int, middle: int, last: int, start: list[int], end: list[int]
    ) -> list[int]:
        forward, backward = Box(start, start), Box(_negated(end), _negated(end))
        for turn in range(first, middle):
            lows, highs = self._window(turn + 1, start, end)
            forward = self._advanced(forward, Box(lows, highs), turn, False)
        for turn in reversed(range(middle, last)):
            lows, highs = self._window(turn, start, end)
            backward = self._advanced(backward, Box(_negated(highs), _negated(lows)), turn, True)
        return forward.meet(backward)

    def _window(self, turn: int, start: list[int], end: list[int]) -> Iterator[list[int]]:
        for bounds in self._windows[turn]:
            yield list(map(min, map(max, bounds, start), end))

    def _advanced(self, before: Box, after: Box, turn: int, backward: bool) -> Box:
        for stream in self._streams:
            after.give(self._kernel, turn, stream, before, backward)
        return after


def _negated(places: list[int]) -> list[int]:
    return [-place for place in places]


def _too_large(sharing: Sharing) -> InputError:
    sizes = [len(stream) for stream in sharing.streams]
    digits = log10(len(sharing.turns) * prod(size + 1 for size in sizes))
    return InputError(
        f"it is too large for an exact ORC: {plural(len(sharing.turns), 'segment')} against "
        f"{len(sizes)} streams of up to {max(sizes):,} tokens make about 10^{digits:.0f} cells; "
        "use --speakers cp or tcp, or score it in shorter parts, such as with --uem"
    )
