"""Score a pair that offers choices: find the best path through them, then align along it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from misheard.data.alignment import Alignment
from misheard.kernels.rule import RULES
from misheard.pairing.matching import Settings
from misheard.scoring.alternatives.lattice import LatticeStep, pick_options
from misheard.scoring.alternatives.marked_words import Words, forgiving_steps, spelled
from misheard.scoring.alternatives.rereading import Taken, chosen_again, path_of
from misheard.scoring.alternatives.steps import is_forgiven, rank, to_alignment
from misheard.text.characters import SEGMENTED
from misheard.text.choices.alternatives import Choice
from misheard.text.choices.markup import (
    Markup,
    Path,
    Piece,
    count_paths,
    join_path,
    list_paths,
    read_markup,
)
from misheard.text.choices.neighbours import MOST_LISTED, widen_choices


class _Scored(NamedTuple):
    alignment: Alignment
    texts: tuple[str, str]
    steps: Sequence[LatticeStep] = ()


def align_choices(
    refs: Sequence[tuple[str, Markup]], hyp: str, hyp_markup: Markup, settings: Settings
) -> tuple[Alignment, tuple[str, str]]:
    """The best alignment with any of the references, and the two texts that it chose."""
    hyp_pieces = read_markup(hyp, hyp_markup, "hyp")
    candidates = [
        scored
        for ref, ref_markup in refs
        for scored in _candidates(read_markup(ref, ref_markup, "ref"), hyp_pieces, settings)
    ]
    best = min(candidates, key=lambda each: rank(each.alignment, each.steps, settings.aligner))
    return best.alignment, best.texts


def _candidates(ref: list[Piece], hyp: list[Piece], settings: Settings) -> Iterator[_Scored]:
    combinations = count_paths(ref, MOST_LISTED) * count_paths(hyp, MOST_LISTED)
    has_markup = not all(isinstance(piece, str) for piece in (*ref, *hyp))
    is_exact = _splits_cleanly(ref, settings) and _splits_cleanly(hyp, settings)
    if not (has_markup and is_exact) and combinations <= MOST_LISTED:
        for ref_path, hyp_path in product(list_paths(ref), list_paths(hyp)):
            yield from _along(ref_path, hyp_path, settings)
        return
    steps, [ref_path], hyp_path = find_paths([ref], hyp, settings)
    texts = join_path(ref_path), join_path(hyp_path)
    # sclite's ties depend on the options not taken, so aligning again could break them otherwise.
    is_final = settings.aligner == "sclite" or (
        settings.aligner == "default" and any(map(is_forgiven, steps))
    )
    if is_exact and is_final:
        yield _Scored(to_alignment(steps, settings), texts, steps)
    else:
        yield from _along(ref_path, hyp_path, settings)


def _splits_cleanly(pieces: Sequence[Piece], settings: Settings) -> bool:
    """Whether the tokens of every path are certain to be those of its pieces, one after another."""
    unit, count_spaces, segmenter, _ = settings.tokenization
    if count_spaces or callable(segmenter) or not settings.normalization.scanned_profile():
        return False
    for left, right in pairwise(pieces):
        if not (_is_space(left, -1) or _is_space(right, 0)):
            return False
    for piece in pieces:
        if isinstance(piece, Choice):
            if not all(_splits_cleanly(option, settings) for option in piece.options):
                return False
        elif unit == "word" and segmenter != "space" and _needs_segmenter([piece]):
            return False
    return True


def _needs_segmenter(pieces: Sequence[Piece]) -> bool:
    return any(
        any(map(_needs_segmenter, piece.options))
        if isinstance(piece, Choice)
        else re.search(f"[{SEGMENTED}]", piece if isinstance(piece, str) else piece.text)
        for piece in pieces
    )


def _is_space(piece: Piece, end: int) -> bool:
    return isinstance(piece, str) and piece[end].isspace()


def find_paths(
    segments: list[list[Piece]], hyp: list[Piece], settings: Settings
) -> tuple[list[LatticeStep], list[Path], Path]:
    """The steps of the best path by tokens alone, and the best way through each text."""
    # The words of Chinese depend on the alignment, so its choices are made by character.
    follows = (
        settings.tokenization.unit == "word" and settings.tokenization.segmenter == "reference"
    )
    words = Words(settings, mixed=follows and any(map(_needs_segmenter, (*segments, hyp))))
    *segments, hyp = (
        pieces if _splits_cleanly(pieces, settings) else widen_choices(pieces, words.of_path)
        for pieces in (*segments, hyp)
    )
    lattices = [item for each in segments for item in words.of_pieces(each)], words.of_pieces(hyp)
    if settings.tokenization.unit == "char":
        lattices = spelled(*lattices)
    # Another scorer's way with ties should not move the length of the reference.
    rule = "default" if RULES[settings.aligner].fewest_errors else settings.aligner
    steps, ref_picks, hyp_picks = pick_options(*lattices, rule)
    if not settings.tokenizer().has_readings:
        paths = [words.picked(each, ref_picks) for each in segments]
        return steps, paths, words.picked(hyp, hyp_picks)
    pieces = [piece for each in segments for piece in (*each, " ")]
    ref_parts, hyp_parts = chosen_again(
        [Taken(piece, words.picked([piece], ref_picks)) for piece in pieces],
        [Taken(piece, words.picked([piece], hyp_picks)) for piece in hyp],
        settings,
    )
    ends = accumulate([len(each) + 1 for each in segments], initial=0)
    paths = [path_of(ref_parts[start : end - 1]) for start, end in pairwise(ends)]
    return steps, paths, path_of(hyp_parts)


def _along(ref: Path, hyp: Path, settings: Settings) -> Iterator[_Scored]:
    """The ordinary alignment of two paths, and any that forgives an optional word or a fragment."""
    texts = join_path(ref), join_path(hyp)
    yield _Scored(Alignment(*settings.tokenizer().align(*texts)), texts)
    for steps in forgiving_steps(ref, hyp, settings):
        yield _Scored(to_alignment(steps, settings), texts, steps)
