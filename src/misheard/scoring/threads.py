"""Share pieces of work among threads that last for one call, so that a fork inherits none."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_MOST_THREADS = 8


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_threads(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """Results in order. If pieces fail, the first one's exception is raised, as in a plain loop."""
    import threading

    results: dict[int, Result] = {}
    failures: dict[int, BaseException] = {}
    waiting = enumerate(pieces)

    def drain() -> None:
        for index, piece in waiting:
            try:
                results[index] = work(piece)
            except BaseException as error:
                failures[index] = error
            if failures:
                return

    count = min(usable_cores(), len(pieces), _MOST_THREADS) - 1
    helpers = [threading.Thread(target=drain, daemon=True) for _ in range(count)]
    for helper in helpers:
        helper.start()
    drain()
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[min(failures)]
    return [results[index] for index in range(len(pieces))]
