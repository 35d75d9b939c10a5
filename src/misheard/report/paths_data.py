"""The page's reference tokens, where systems may take different paths through alternatives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from misheard.analysis.comparable import has_marks
from misheard.analysis.paths import merge_paths
from misheard.scoring.score import Score


def paths_data(scores: Sequence[Score]) -> tuple[list[list[str]], list[dict[str, Any]]]:
    """Each utterance's tokens, which hold every path; and how each system departs from them.

    By utterance, `untaken` has the positions that are not on the system's path, and `forgiven`
    the position and hypothesis of each optional word left out, or fragment completed.
    """
    systems: list[dict[str, Any]] = [{"untaken": {}, "forgiven": {}} for _ in scores]
    if not has_marks(scores[0]):
        return [each.alignment.ref for each in scores[0].utterances], systems
    tokens = []
    for place, utterances in enumerate(zip(*(each.utterances for each in scores), strict=True)):
        alignments = [utterance.alignment for utterance in utterances]
        merged = merge_paths([alignment.ref for alignment in alignments])
        tokens.append(merged.tokens)
        for system, alignment, path in zip(systems, alignments, merged.places, strict=True):
            if untaken := sorted(set(range(len(merged.tokens))).difference(path)):
                system["untaken"][place] = untaken
            steps = zip(path, (step for step in alignment if step.op != "I"), strict=True)
            if forgiven := [(at, hyp) for at, (op, ref, hyp) in steps if op == "C" and ref != hyp]:
                system["forgiven"][place] = forgiven
    return tokens, systems
