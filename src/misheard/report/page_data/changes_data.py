"""The errors as spoken, in which the page finds what one system fixed and introduced."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from typing import Any

from misheard.analysis.comparison.changes import Explained
from misheard.analysis.comparison.paths import merge_paths, shared_tokens
from misheard.analysis.errors.analysis import Analysis
from misheard.analysis.errors.causes import CAUSES
from misheard.analysis.errors.explanation import Wrong
from misheard.data.description import Fields
from misheard.report.page_data.system import Places


def changes_data(
    analyses: Sequence[Analysis], spoken: Sequence[Explained], places: Places
) -> list[Fields]:
    """Each system's `spoken`, with `edits`, `confusions` and `untaken` like its own.

    An edit's fourth number is the slot that shows it among the tokens as written. Only the
    utterances in which the systems differ have edits.
    """
    systems: list[Fields] = [{"edits": {}, "confusions": {}, "untaken": {}} for _ in spoken]
    for key, place in places.items():
        wrongs = [each.get(key) for each in spoken]
        if len({_outline(each) for each in wrongs}) == 1:
            continue
        # A system with no error has none to place, so any path will do for it.
        some = next(filter(None, wrongs))
        merged = merge_paths([(each or some).alignment.ref for each in wrongs])
        for system, analysis, wrong, path in zip(
            systems, analyses, wrongs, merged.places, strict=True
        ):
            if untaken := sorted(set(range(len(merged.tokens))).difference(path)):
                system["untaken"][place] = untaken
            if wrong:
                written = analysis.alignments.get(key) or analysis.score.utterances[place].alignment
                system["edits"][place] = _edits(wrong, written.ref, system["confusions"])
    return [{"spoken": each | {"confusions": list(each["confusions"])}} for each in systems]


def _outline(wrong: Wrong | None) -> Hashable:
    return wrong and (wrong.alignment.ops, *wrong.alignment.ref)


def _edits(wrong: Wrong, written: list[str], rows: dict[Any, int]) -> list[int]:
    """`rows` numbers the confusions, and gains any that are new."""
    ours, theirs = shared_tokens(wrong.alignment.ref, written)
    edits: list[int] = []
    for error in wrong.errors:
        # It is as far past the last token that both forms have, but not past the next.
        known = bisect_right(ours, error.ref_at)
        at = error.ref_at + (theirs[known - 1] - ours[known - 1] if known else 0)
        stop = theirs[known] if known < len(theirs) else len(written)
        slot = 2 * min(at, stop) if error.op == "I" else 2 * max(0, min(at, stop - 1)) + 1
        row = rows.setdefault((error.op, error.ref, error.hyp), len(rows))
        edits += error.ref_at, row, CAUSES.index(error.cause), slot
    return edits
