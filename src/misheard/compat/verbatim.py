"""Scanner tables for text exactly as written. Even the profile "none" merges some characters."""

from __future__ import annotations

from collections.abc import Callable

from misheard.kernels import entries
from misheard.kernels.tally import SCRIPTS
from misheard.text.characters import LETTER, SPACE

_SCRIPT = SCRIPTS.index("other")


def verbatim_table(separates: Callable[[str], bool], by_word: bool) -> entries.EntryTable:
    """A table whose tokens are the runs between separators, or else single characters."""

    def entry(char: str) -> int:
        if separates(char):
            return entries.separator_entry(SPACE)
        return entries.kept_entry(ord(char), LETTER, _SCRIPT, by_word)

    return entries.EntryTable(entry, [])
