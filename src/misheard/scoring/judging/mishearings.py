"""Which words of a difference were heard as which, across splits and merges."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from misheard.data.alignment import Alignment
from misheard.kernels.calls import text_distance
from misheard.scoring.judging.differences import Difference, Error

# No word is heard as more pieces than this.
_MOST_ERRORS = 5
# Sides that differ in more than this share of their letters are not one mishearing.
_MOST_WRONG_LETTERS = 2 / 3


class Part(NamedTuple):
    """`size` neighbouring errors that are one mishearing. The rest are a `Mishearing`'s fields."""

    size: int
    ref: tuple[str, ...]
    hyp: tuple[str, ...]
    words: tuple[str, ...] = ()
    heard: str = ""


def word_parts(errors: list[Error], hesitations: Collection[str]) -> list[Part]:
    """Each error on its own, but joined to its neighbour where their letters then match better."""
    parts: list[Part] = []
    # A hesitation is part of no word, so nothing is joined to it or across it.
    start = 0
    for error in errors:
        ref, hyp = error.ref, error.hyp
        part = Part(1, (ref,) if ref else (), (hyp,) if hyp else ())
        if error.op != "S" and (ref or hyp) in hesitations:
            start = len(parts) + 1
        while len(parts) > start and (joined := _joined(parts[-1], part)):
            part = joined
            parts.pop()
        parts.append(part)
    return parts


def _joined(first: Part, second: Part) -> Part | None:
    ref, hyp = first.ref + second.ref, first.hyp + second.hyp
    if not (ref and hyp) or first.size + second.size > _MOST_ERRORS:
        return None
    said, heard = "".join(ref), "".join(hyp)
    if together := text_distance(said, heard):
        if together / max(len(said), len(heard)) > _MOST_WRONG_LETTERS:
            return None
        sides = [("".join(part.ref), "".join(part.hyp)) for part in (first, second)]
        saved = sum(text_distance(*side) for side in sides) - together
        # Unrelated words save a little too, just by evening out their lengths.
        if 2 * saved < min(len(one + other) for one, other in sides):
            return None
    return Part(first.size + second.size, ref, hyp)


def character_parts(
    difference: Difference, alignment: Alignment, word_starts: Collection[int], in_step: bool
) -> Iterator[Part]:
    """The parts of a difference that has been widened to the reference's words.

    If both sides can be cut `in_step`, each word is a part. Otherwise the whole is one.
    """
    errors, ref, hyp = difference

    def part(own: list[Error], cuts: list[int], heard: range) -> Part:
        return Part(
            len(own),
            tuple([error.ref for error in own if error.ref]),
            tuple([error.hyp for error in own if error.hyp]),
            tuple(["".join(alignment.ref[start:stop]) for start, stop in pairwise(cuts)]),
            "".join(alignment.hyp[heard.start : heard.stop]),
        )

    cuts = [at for at in range(ref.start, ref.stop + 1) if at in word_starts]
    has_several_words = len(cuts) > 2
    if not (in_step and has_several_words and all(error.op == "S" for error in errors)):
        yield part(errors, cuts, hyp)
        return
    shift = hyp.start - ref.start
    for at, own in groupby(errors, lambda error: bisect_right(cuts, error.ref_at)):
        start, stop = cuts[at - 1 : at + 1]
        yield part(list(own), [start, stop], range(start + shift, stop + shift))
