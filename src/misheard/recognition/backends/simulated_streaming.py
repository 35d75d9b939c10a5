"""Feed a clip to a streaming recogniser in chunks, on a simulated clock."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator

from misheard.data.segments import Partial, Segment
from misheard.recognition.backends.protocol import Hypothesis, Output, as_hypothesis
from misheard.recognition.waveforms import RATE, Samples

# It takes the chunks one by one, and yields the whole text so far whenever it has one.
Streamer = Callable[[Iterator[Samples]], Iterable[Output]]


class _Clock:
    """The time since the audio began, as it would be live: waiting is skipped, and work counts."""

    def __init__(self) -> None:
        self._started: float | None = None

    def now(self) -> float:
        return 0.0 if self._started is None else time.perf_counter() - self._started

    def wait_until(self, seconds: float) -> None:
        self._started = time.perf_counter() - max(seconds, self.now())


def stream(streamer: Streamer, clip: Samples, chunk_samples: int) -> Hypothesis:
    """The streamer's last output, with each change of its text as a partial result.

    A chunk arrives when its last sample has been spoken. A slow recogniser falls behind, as it
    would live. What it does before it asks for the first chunk is not counted.
    """
    clock = _Clock()

    def chunks() -> Iterator[Samples]:
        for start in range(0, len(clip), chunk_samples):
            chunk = clip[start : start + chunk_samples]
            clock.wait_until((start + len(chunk)) / RATE)
            yield chunk

    last, partials = Hypothesis(""), []
    for output in streamer(chunks()):
        before, last = last, as_hypothesis(output)
        if last.text != before.text:
            partials.append(Partial(round(clock.now(), 4), last.text))
    partials.append(Partial(round(clock.now(), 4), last.text, final=True))
    first, *others = last.segments or [Segment(text=last.text)]
    return last._replace(segments=[first._replace(partials=tuple(partials)), *others])
