"""The steps through two lattices as an ordinary alignment, and which of several is best."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from misheard.data.alignment import Alignment
from misheard.data.counts import Counts
from misheard.kernels.lattices.costs import weigh
from misheard.kernels.rule import RULES
from misheard.pairing.matching import Settings
from misheard.scoring.alternatives.lattice import LatticeStep, LatticeWord
from misheard.text.characters import UNSPACED, classify


def rank(counts: Counts, steps: Sequence[LatticeStep], aligner: str) -> tuple[int, ...]:
    """A key that sorts alignments as the lattice kernel does, the best first.

    The steps matter only for what they skip.
    """
    skips = sum(op == "C" and (ref is None or hyp is None) for op, ref, hyp in steps)
    if RULES[aligner].fewest_errors:
        return counts.errors, skips - counts.hits, counts.substitutions + 2 * skips
    gaps = counts.deletions + counts.insertions
    return (weigh(RULES[aligner], counts.substitutions, gaps) + 2 * skips,)


def is_forgiven(step: LatticeStep) -> bool:
    """Whether a step skips an optional word or completes a fragment."""
    op, ref, hyp = step
    return op == "C" and (ref is None or hyp is None or _text(ref) != _text(hyp))


def to_alignment(steps: Sequence[LatticeStep], settings: Settings) -> Alignment:
    """The steps as an alignment of tokens.

    A skipped word stands against itself in parentheses, and a character against itself.
    """
    by_character = settings.tokenization.unit == "char"
    refs: list[str] = []
    hyps: list[str] = []
    ops: list[str] = []
    for forgiven, run in groupby(steps, is_forgiven):
        ref_start, hyp_start, letters = len(refs), len(hyps), ""
        for op, ref, hyp in run:
            if op == "C" and by_character:
                new_refs = new_hyps = list(bare_text(ref or hyp))
            elif op == "C" and not (ref and hyp):
                new_refs = [_token(ref or hyp)]
                new_hyps = [f"({new_refs[0]})"]
            else:
                new_refs, new_hyps = [_token(ref)] if ref else [], [_token(hyp)] if hyp else []
            refs += new_refs
            hyps += new_hyps
            letters += op * max(len(new_refs), 1)
        if settings.aligner == "default" and not (forgiven or by_character) and "S" in letters:
            # The same counts, with ties settled by spelling as they are everywhere else.
            letters = settings.tokenizer().operations(refs[ref_start:], hyps[hyp_start:])
        ops.append(letters)
    return Alignment(refs, hyps, "".join(ops))


def bare_text(word: str | LatticeWord) -> str:
    """The word's text, without a fragment's hyphen."""
    return word if isinstance(word, str) else word.payload or word.text


def _text(word: str | LatticeWord) -> str:
    return word if isinstance(word, str) else word.text


def _token(word: str | LatticeWord) -> str:
    """The word as it is shown. A fragment has its hyphen, unless that would be a token itself."""
    bare = bare_text(word)
    return bare if bare == _text(word) or classify(bare[0])[0] == UNSPACED else _text(word)
