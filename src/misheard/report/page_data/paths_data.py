"""The page's reference tokens, where systems may take different paths through alternatives."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

from misheard.analysis.comparison.comparable import has_marks
from misheard.analysis.comparison.paths import merge_paths
from misheard.analysis.errors.analysis import Analysis
from misheard.data.alignment import Alignment
from misheard.data.description import Fields
from misheard.report.page_data.token_spans import TokenSpans
from misheard.scoring.utterances import Utterance


def paths_data(analyses: Sequence[Analysis]) -> tuple[Fields, list[Fields]]:
    """Each utterance's tokens, which hold every path; and how each system departs from them.

    By utterance, `untaken` has the positions that are not on the system's path, and `completed`
    the position and hypothesis of each optional word left out, or fragment completed. `spans`
    places the tokens in the written text.
    """
    base = analyses[0]
    spans, has_paths = TokenSpans(base.score), has_marks(base.score)
    shared: Fields = {"spaced": spans.spaced, "tokens": [], "spans": {}}
    systems: list[Fields] = [{"untaken": {}, "completed": {}, "spans": {}} for _ in analyses]
    known = [each.alignments for each in analyses]
    for place, utterances in enumerate(zip(*(x.score.utterances for x in analyses), strict=True)):
        ref = utterances[0].ref
        if has_paths:
            alignments = [*map(_alignment, utterances, known)]
            merged = merge_paths([alignment.ref for alignment in alignments])
            tokens, heard = merged.tokens, [alignment.hyp for alignment in alignments]
            for system, alignment, path in zip(systems, alignments, merged.places, strict=True):
                _note_path(system, place, alignment, path, len(tokens))
        else:
            tokens = _alignment(utterances[0], known[0]).ref
            pairs = zip(utterances, known, strict=True)
            heard = [_alignment(*pair).hyp if pair[0].errors else tokens for pair in pairs]
        shared["tokens"].append(_compact(tokens, ref, spans.spaced))
        texts = [ref, *(each.hyp for each in utterances)]
        for side, text, own in zip([shared, *systems], texts, [tokens, *heard], strict=True):
            if exceptions := spans.exceptions(text, own):
                side["spans"][place] = exceptions
    return shared, systems


def _alignment(utterance: Utterance, known: Mapping[Hashable, Alignment]) -> Alignment:
    """A long utterance can take seconds to align again."""
    return known.get(utterance.id) or utterance.alignment


def _note_path(
    system: Fields, place: int, alignment: Alignment, path: Sequence[int], length: int
) -> None:
    if untaken := sorted(set(range(length)).difference(path)):
        system["untaken"][place] = untaken
    steps = zip(path, (step for step in alignment if step.op != "I"), strict=True)
    if completed := [(at, hyp) for at, (op, ref, hyp) in steps if op == "C" and ref != hyp]:
        system["completed"][place] = completed


def _compact(tokens: list[str], ref: str, spaced: bool) -> object:
    """0 if splitting the reference at spaces, or into characters, gives them; else one string."""
    if tokens == (ref.split(" ") if spaced else list(ref)):
        return 0
    return " ".join(tokens) if tokens and " " not in tokens else tokens
