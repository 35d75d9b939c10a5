"""One long hypothesis against a segmented reference, where either has markup."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from misheard.data.alignment import Alignment
from misheard.data.counts import pool
from misheard.pairing.matching import Settings
from misheard.pairing.resegment import cut_text, resegment
from misheard.scoring.alternatives.best_path import find_paths
from misheard.scoring.alternatives.lattice import LatticeStep
from misheard.scoring.alternatives.marked_words import Words, forgiving_steps
from misheard.scoring.alternatives.steps import bare_text, rank, to_alignment
from misheard.text.choices.markup import Markup, Path, join_path, read_markup


def resegment_choices(
    segment_texts: Sequence[str],
    hyp: str,
    ref_markup: Markup,
    hyp_markup: Markup,
    settings: Settings,
) -> list[tuple[str, str, Alignment]]:
    """Each segment's chosen text, its share of the chosen hypothesis, and their alignment."""
    segments = [read_markup(text, ref_markup, "ref") for text in segment_texts]
    _, paths, hyp_path = find_paths(segments, read_markup(hyp, hyp_markup, "hyp"), settings)
    texts, hyp = list(map(join_path, paths)), join_path(hyp_path)
    shares = resegment(texts, hyp, settings)
    best = rank(pool([alignment for _, alignment in shares]), (), settings.aligner)
    whole = [piece for path in paths for piece in (*path, " ")]
    for steps in forgiving_steps(whole, hyp_path, settings):
        if (found := rank(to_alignment(steps, settings), steps, settings.aligner)) < best:
            best, shares = found, _shares(_cut(steps, paths, settings), hyp, settings)
    return [(text, *share) for text, share in zip(texts, shares, strict=True)]


def _cut(
    steps: list[LatticeStep], paths: list[Path], settings: Settings
) -> list[list[LatticeStep]]:
    """Each segment's steps. Insertions at a cut stay before it.

    The cuts go by the reference's letters, which no unit changes.
    """
    words = Words(settings)
    ends = accumulate(sum(len(bare_text(word)) for word in words.of_path(path)) for path in paths)
    taken = list(accumulate(len(bare_text(ref or "")) for _, ref, _ in steps))
    cuts = [0, *(bisect_right(taken, end) for end in ends)]
    return [steps[start:end] for start, end in pairwise([*cuts[:-1], len(steps)])]


def _shares(
    segments: list[list[LatticeStep]], hyp: str, settings: Settings
) -> list[tuple[str, Alignment]]:
    tokenizer, unit = settings.tokenizer(), settings.tokenization.unit
    said = [[bare_text(word) for _, _, word in steps if word] for steps in segments]
    if unit == "char":
        said = [list("".join(words)) for words in said]
    places = tokenizer.places(hyp, [word for each in said for word in each])
    texts = cut_text(hyp, [Alignment([], words, "I" * len(words)) for words in said], places.start)
    return [
        (text, to_alignment(steps, settings)) for text, steps in zip(texts, segments, strict=True)
    ]
