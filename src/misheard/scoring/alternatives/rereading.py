"""Choose again where errors remain, now with the readings, which a lattice of tokens cannot know.

By tokens alone, `{ nichts / 21 }` against "einundzwanzig" is a tie. Each such choice is tried with
the words around it, so the work grows with the text and not with its combinations.
"""

from functools import partial
from typing import NamedTuple

from misheard.data.alignment import Alignment
from misheard.pairing.matching import Settings
from misheard.scoring.judging.side_steps import SideSteps
from misheard.text.choices.alternatives import Choice
from misheard.text.choices.markup import Path, Piece, count_paths, join_path, list_paths
from misheard.text.places import Places
from misheard.text.spacing import as_text
from misheard.text.tokenizer import Tokenization, Tokenizer

# In steps of the alignment: how far around a choice its options are tried, and how far at most.
_NEAR = 4
_FURTHEST = 24
_MOST_OPTIONS = 256
_REF, _HYP = 0, 1


class Taken(NamedTuple):
    """A piece of a text, and the way that is taken through it."""

    piece: Piece
    path: Path


def path_of(parts: list[Taken]) -> Path:
    return [piece for part in parts for piece in part.path]


def chosen_again(
    ref: list[Taken], hyp: list[Taken], settings: Settings
) -> tuple[list[Taken], list[Taken]]:
    """Both sides, with other options wherever those leave fewer errors."""
    mixed = settings._replace(tokenization=Tokenization()).tokenizer()
    sides = [ref, hyp]
    errors = _align(sides, settings.tokenizer()).errors
    # What one round mends may show where the next choice stands.
    has_gained = True
    while errors and has_gained:
        has_gained = False
        for side in (_REF, _HYP):
            if (parts := _improved(sides, side, mixed)) is None:
                continue
            trial = [parts if number == side else own for number, own in enumerate(sides)]
            if (left := _align(trial, settings.tokenizer()).errors) < errors:
                sides, errors, has_gained = trial, left, True
    return sides[_REF], sides[_HYP]


def _align(sides: list[list[Taken]], tokenizer: Tokenizer) -> Alignment:
    ref, hyp = (join_path(path_of(parts)) for parts in sides)
    return Alignment(*tokenizer.align(ref, hyp))


def _improved(sides: list[list[Taken]], side: int, tokenizer: Tokenizer) -> list[Taken] | None:
    """One side with the best option of each choice that has errors near it, if any is another."""
    parts = sides[side]
    if not any(isinstance(part.piece, Choice) for part in parts):
        return None
    alignment = _align(sides, tokenizer)
    steps, is_hyp = alignment.ops, side == _HYP
    own, theirs = (alignment.hyp, alignment.ref) if is_hyp else (alignment.ref, alignment.hyp)
    own_gap, their_gap = ("D", "I") if is_hyp else ("I", "D")
    own_steps, their_steps = SideSteps(steps, own_gap), SideSteps(steps, their_gap)
    step_of = [*own_steps.step_of, len(steps)]
    places = Places([tokenizer.mixed_tokens(join_path(part.path)) for part in parts], own)
    written = tokenizer.places(join_path(path_of(sides[_REF if is_hyp else _HYP])), theirs)

    def errors(before: str, after: str, other: str, option: Path) -> int:
        text = join_path([before, " ", *option, " ", after])
        pair = (other, text) if is_hyp else (text, other)
        return Alignment(*tokenizer.align(*pair)).errors

    improved = parts.copy()
    for number, (piece, path) in enumerate(parts):
        if not isinstance(piece, Choice) or count_paths([piece], _MOST_OPTIONS) > _MOST_OPTIONS:
            continue
        start, end = places.starts[number], places.ends[number]
        near = _around(steps, step_of[start], step_of[end])
        own_near, their_near = own_steps.tokens_in(near), their_steps.tokens_in(near)
        has_errors = bool(steps[near.start : near.stop].strip("C"))
        # An optional word or a fragment is judged by the lattice alone.
        if not (their_near and has_errors and _is_plain(path)):
            continue
        first, last = written.words_of(their_near[0]), written.words_of(their_near[-1])
        other = written.text_of(range(first.start, last.stop))
        before, after = as_text(own[own_near.start : start]), as_text(own[end : own_near.stop])
        options = filter(_is_plain, [path, *list_paths([piece])])
        improved[number] = Taken(piece, min(options, key=partial(errors, before, after, other)))
    return None if improved == parts else improved


def _around(steps: str, first: int, stop: int) -> range:
    """These steps and their neighbours, up to where the sides agree again."""
    lowest, highest = max(first - _FURTHEST, 0), min(stop + _FURTHEST, len(steps))
    first, stop = max(first - _NEAR, 0), min(stop + _NEAR, len(steps))
    while first > lowest and steps[first] != "C":
        first -= 1
    while stop < highest and steps[stop - 1] != "C":
        stop += 1
    return range(first, stop)


def _is_plain(path: Path) -> bool:
    return all(isinstance(piece, str) for piece in path)
