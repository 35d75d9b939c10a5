"""Let Ctrl-C stop a loop that runs no Python, in whichever thread it is."""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable

from misheard.kernels import machine

COMPILED = not __file__.endswith((".py", ".pyc"))
# About a twentieth of a second. A check takes the GIL, for which it may have to wait.
STEPS_BETWEEN_CHECKS = 1 << 25 if COMPILED else 1 << 15


class Abandoned(BaseException):
    """Ends the work of a thread whose result is no longer wanted."""


class Watch(_local):
    """Only the main thread hears signals, so whoever starts another gives it this question."""

    is_abandoned: Callable[[], bool] = staticmethod(bool)


watch = Watch()


class Pulse:
    """Call `beat` from a long loop, with about how many cells or tokens it has just been over."""

    def __init__(self) -> None:
        self.steps = 0

    def beat(self, steps: int) -> int:
        self.steps += steps
        if self.steps >= STEPS_BETWEEN_CHECKS:
            self.check()
        return 0

    def check(self) -> int:
        self.steps = 0
        machine.handle_signals()
        if watch.is_abandoned():
            raise Abandoned
        return 0
