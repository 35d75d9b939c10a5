"""Cut one long alignment at the reference's segments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from misheard.data.alignment import Alignment
from misheard.errors import InputError
from misheard.pairing.matching import Settings
from misheard.text.places import Places


def resegment(
    segment_texts: Sequence[str], hyp: str, settings: Settings
) -> list[tuple[str, Alignment]]:
    """Each segment's share of the hypothesis, as it was written, and its alignment.

    The segments are normalised and aligned as one text, as the hypothesis is, so the counts add
    up to those of that one pair.
    """
    if not segment_texts:
        raise InputError("the reference has no segments to share the hypothesis among")
    tokenizer = settings.tokenizer()
    # A space between Chinese segments would be taken for the reference's own word boundaries.
    separator = " " if settings.tokenization.count_spaces else "\n"
    whole = separator.join(filter(None, segment_texts))
    ref_tokens, hyp_tokens, ops = tokenizer.align(whole, hyp)
    boundaries = Places(list(map(tokenizer.tokens, segment_texts)), ref_tokens).ends[:-1]
    alignments = list(cut_alignment(ref_tokens, hyp_tokens, ops, boundaries))
    texts = cut_text(hyp, alignments, tokenizer.places(hyp, hyp_tokens).start)
    return list(zip(texts, alignments, strict=True))


def cut_alignment(
    ref: list[str],
    hyp: list[str],
    ops: str,
    boundaries: Sequence[int],
    kept: Callable[[int, range], int] | None = None,
) -> Iterator[Alignment]:
    """One alignment for each segment. `boundaries` counts the reference tokens before each cut.

    Insertions at a cut stay before it, unless `kept` says how many do, given the cut's number and
    their positions in `hyp`.
    """
    ref_steps = [-1, *[step for step, op in enumerate(ops) if op != "I"], len(ops)]
    step = hyp_start = 0
    for number, (start, end) in enumerate(pairwise([0, *boundaries, len(ref)])):
        next_step = ref_steps[end + 1]
        hyp_end = hyp_start + next_step - step - ops.count("D", step, next_step)
        inserted = next_step - max(step, ref_steps[end] + 1)
        if inserted and kept is not None and number < len(boundaries):
            passed_on = inserted - kept(number, range(hyp_end - inserted, hyp_end))
            next_step, hyp_end = next_step - passed_on, hyp_end - passed_on
        yield Alignment(ref[start:end], hyp[hyp_start:hyp_end], ops[step:next_step])
        step, hyp_start = next_step, hyp_end


def cut_text(
    written: str, alignments: Sequence[Alignment], start_of: Callable[[int], int]
) -> list[str]:
    """Each alignment's share of the hypothesis. What gave no token stays with the token before."""
    *counts, total = accumulate(len(alignment.hyp) for alignment in alignments)
    cuts = [0]
    for count in counts:
        if count == total:
            cuts.append(len(written))
        else:
            cuts.append(max(cuts[-1], start_of(count)) if count else 0)
    return [written[start:end].strip() for start, end in pairwise([*cuts, len(written)])]
