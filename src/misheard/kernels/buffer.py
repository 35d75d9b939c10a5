"""Scratch memory that grows on demand and is freed with its owner."""

from __future__ import annotations

from misheard.kernels import machine


class Buffer:
    """One block of memory. Asking for more keeps the contents but ends every earlier view."""

    def __init__(self) -> None:
        self.block = machine.no_block()
        self.size = 0

    def __dealloc__(self) -> None:
        machine.free(self.block)

    def reserve(self, size: int) -> int:
        if size >= self.size:
            size += size // 2 + 64
            self.block = machine.resize(self.block, size)
            self.size = size
        return 0

    def reserve_zeroed(self, size: int) -> int:
        """Start afresh if too small. Pages that are never touched cost nothing."""
        if size > self.size:
            block = machine.zeroed(size)
            machine.free(self.block)
            self.block = block
            self.size = size
        return 0

    def octets(self, count: int) -> machine.Array:
        self.reserve(count)
        return machine.as_bytes(self.block, count)

    def ints(self, count: int) -> machine.Array:
        self.reserve(4 * count)
        return machine.as_ints(self.block, count)

    def longs(self, count: int) -> machine.Array:
        self.reserve(8 * count)
        return machine.as_longs(self.block, count)

    def words(self, count: int) -> machine.Array:
        self.reserve(8 * count)
        return machine.as_words(self.block, count)
