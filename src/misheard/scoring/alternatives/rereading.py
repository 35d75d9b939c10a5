"""Choose again where errors remain, now with the readings, which a lattice of tokens cannot know.

By tokens alone, `{ nichts / 21 }` against "einundzwanzig" is a tie. Each such choice is tried with
the words around it, so the work grows with the text and not with its combinations.
"""

from itertools import accumulate
from typing import NamedTuple

from misheard.data.alignment import Alignment
from misheard.pairing.matching import Settings
from misheard.text.choices.alternatives import Choice
from misheard.text.choices.markup import Path, Piece, count_paths, join_path, list_paths
from misheard.text.places import Places
from misheard.text.spacing import as_text
from misheard.text.tokenizer import Tokenization, Tokenizer

# In steps of the alignment: how far around a choice its options are tried, and how far at most.
_NEAR = 4
_FURTHEST = 24
_MOST_OPTIONS = 256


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
        for side in (0, 1):
            if (parts := _improved(sides, side, mixed)) is None:
                continue
            trial = [parts if number == side else own for number, own in enumerate(sides)]
            if (left := _align(trial, settings.tokenizer()).errors) < errors:
                sides, errors, has_gained = trial, left, True
    return sides[0], sides[1]


def _align(sides: list[list[Taken]], tokenizer: Tokenizer) -> Alignment:
    ref, hyp = (join_path(path_of(parts)) for parts in sides)
    return Alignment(*tokenizer.align(ref, hyp))


def _improved(sides: list[list[Taken]], side: int, tokenizer: Tokenizer) -> list[Taken] | None:
    """One side with the best option of each choice that has errors near it, if any is another."""
    parts = sides[side]
    if not any(isinstance(part.piece, Choice) for part in parts):
        return None
    alignment = _align(sides, tokenizer)
    steps = alignment.ops
    own, theirs = (alignment.hyp, alignment.ref) if side else (alignment.ref, alignment.hyp)
    own_gap, their_gap = ("D", "I") if side else ("I", "D")
    step_of = [step for step, op in enumerate(steps) if op != own_gap] + [len(steps)]
    own_before = list(accumulate([op != own_gap for op in steps], initial=0))
    their_before = list(accumulate([op != their_gap for op in steps], initial=0))
    places = Places([tokenizer.mixed_tokens(join_path(part.path)) for part in parts], own)
    written = tokenizer.places(join_path(path_of(sides[1 - side])), theirs)
    improved = parts.copy()
    for number, (piece, path) in enumerate(parts):
        if not isinstance(piece, Choice) or count_paths([piece], _MOST_OPTIONS) > _MOST_OPTIONS:
            continue
        start, end = places.starts[number], places.ends[number]
        first, stop = _around(steps, step_of[start], step_of[end])
        if their_before[first] == their_before[stop] or not steps[first:stop].strip("C"):
            continue
        ends = written.words_of(their_before[first]), written.words_of(their_before[stop] - 1)
        other = written.text_of(range(ends[0].start, ends[1].stop))
        before, after = (
            as_text(own[own_before[first] : start]),
            as_text(own[end : own_before[stop]]),
        )
        # An optional word or a fragment is judged by the lattice alone.
        options = [each for each in (path, *list_paths([piece])) if _is_plain(each)]
        errors = []
        for option in options if _is_plain(path) else ():
            text = join_path([before, " ", *option, " ", after])
            pair = (other, text) if side else (text, other)
            errors.append(Alignment(*tokenizer.align(*pair)).errors)
        if errors:
            improved[number] = Taken(piece, options[errors.index(min(errors))])
    return None if improved == parts else improved


def _around(steps: str, first: int, stop: int) -> tuple[int, int]:
    """These steps and their neighbours, up to where the sides agree again."""
    lowest, highest = max(first - _FURTHEST, 0), min(stop + _FURTHEST, len(steps))
    first, stop = max(first - _NEAR, 0), min(stop + _NEAR, len(steps))
    while first > lowest and steps[first] != "C":
        first -= 1
    while stop < highest and steps[stop - 1] != "C":
        stop += 1
    return first, stop


def _is_plain(path: Path) -> bool:
    return all(isinstance(piece, str) for piece in path)
