"""Run a profile over texts with the rewriter kernel, so that Python meets each phrase once."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING

from misheard.kernels.phrasing import Memory
from misheard.kernels.rewriter import Rewriter
from misheard.text.bonds import Bonds, describe_word, with_edges
from misheard.text.scanning import NONE, prepared_table

if TYPE_CHECKING:
    from misheard.text.languages.readings import WindowReader

# A memory with more entries than this starts again.
_MOST_REMEMBERED = 200_000


class Rewriting:
    """A profile's two steps, for any number of threads.

    `normalize` rewrites one side: each phrase if there are `bonds`, and else each whole text.
    """

    def __init__(
        self,
        normalize: Callable[[str], str],
        bonds: Callable[[str], Bonds] | None = None,
        reader: "WindowReader | None" = None,
    ) -> None:
        self.reader = reader
        self.by_phrase = bonds is not None
        self._make = partial(
            Rewriter,
            prepared_table(NONE, "mixed"),
            bonds and partial(describe_word, normalize, bonds),
            (lambda phrase: with_edges(phrase, normalize(phrase))) if bonds else normalize,
            reader and reader.read,
            bool(reader and reader.ignore_spacing),
        )
        self._idle: list[Rewriter] = []

    def text(self, text: str, memory: Memory | None = None) -> str:
        memory = {} if memory is None else memory
        rewriter = self._borrow(memory)
        rewritten = rewriter.text(text, memory)
        self._idle.append(rewriter)
        return rewritten

    def pair(self, ref: str, hyp: str, memory: Memory) -> tuple[str, str]:
        """Both texts rewritten, with the reference's tokens wherever the hypothesis says them."""
        rewriter = self._borrow(memory)
        rewritten = rewriter.pair(ref, hyp, memory)
        self._idle.append(rewriter)
        return rewritten

    def pairs(
        self, refs: Sequence[str], hyps: Sequence[str], memory: Memory
    ) -> list[tuple[str, str]]:
        rewriter = self._borrow(memory)
        rewritten = list(map(rewriter.pair, refs, hyps, repeat(memory)))
        self._idle.append(rewriter)
        return rewritten

    def _borrow(self, memory: Memory) -> Rewriter:
        if len(memory) > _MOST_REMEMBERED:
            memory.clear()
        try:
            return self._idle.pop()
        except IndexError:
            return self._make()
