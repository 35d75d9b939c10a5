"""Readings: where the sides differ only in how the same speech is written, they are made to agree.

A span of the hypothesis takes the reference's tokens if one span is a way to say the other. The
reference never changes, and a change is made only if it removes errors. What is still wrong
is then regrouped.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise, product
from operator import itemgetter
from typing import NamedTuple, TypeAlias, TypeVar

from misheard.kernels import calls
from misheard.kernels.phrasing import Memory
from misheard.kernels.rewriter import Window
from misheard.text.languages.regrouping import Regroupings, Side, closest
from misheard.text.languages.symbols import UNITS
from misheard.text.scanning import mixed_tokens
from misheard.text.spacing import join_tokens, spaced_mixed_tokens

Item = TypeVar("Item")
# Given one side's text and the other's: pieces of the first, each with a way to say it.
Readings: TypeAlias = Callable[[str, str], Iterable[tuple[str, str]]]
_ByFirstToken: TypeAlias = dict[str, list[tuple[str, str]]]
# Where a span starts and ends in the reference, and then in the hypothesis.
_Match: TypeAlias = tuple[int, int, int, int]

_DIGIT = re.compile("[0-9]")
_UNITS = frozenset(unit.symbol for unit in UNITS)
_PAUSE = re.compile(r"\b(\w+)[,;:.!?] +(?=(\w+))")
_FIGURE = re.compile(r"\x02?(\.?[0-9]+(?:[-~.,:/*^][0-9]+)*)\x03?")


class WindowReader(NamedTuple):
    """Applies a language's readings where two texts differ. `Language` describes the fields."""

    ignore_spacing: bool
    readings: Sequence[Readings] = ()
    written_readings: Readings | None = None
    regroupings: Sequence[Regroupings] = ()
    kept_whole: frozenset[str] = frozenset()
    is_number_word: Callable[[str], bool] | None = None

    def read(self, window: Window, uneven: list[tuple[int, int]], memory: Memory) -> str:
        """The window's hypothesis, with the reference's tokens wherever it says the same.

        Spans that differ only in spacing can start only at the `uneven` pairs of tokens.
        """
        ref, hyp, _, written_ref, written_hyp = window
        refs = Side(mixed_tokens(ref), written_ref)
        is_respaced = uneven and _differ_in_spacing(ref, hyp)
        if is_respaced and self._may_meet(refs, Side(mixed_tokens(hyp), written_hyp)):
            return ref
        read = self._after_readings(window, refs, uneven, memory)
        if not (self.regroupings and written_ref) or read == ref:
            return read
        # A reading may have taken a part of a wrong number: the fifty of "four hundred fifty".
        regrouped = [
            self._regrouped(refs, text, written_hyp) for text in dict.fromkeys([read, hyp])
        ]
        return min(regrouped, key=itemgetter(0))[1]

    def _after_readings(
        self, window: Window, refs: Side, uneven: list[tuple[int, int]], memory: Memory
    ) -> str:
        ref, hyp, steps, written_ref, written_hyp = window
        known: _ByFirstToken = {}
        if self.written_readings and written_ref and written_hyp:
            # Where a text is one phrase, all its windows have the same written texts.
            if (written := (written_ref, written_hyp)) not in memory:
                memory[written] = _by_first_token(_both_ways(self.written_readings, *written))
            known = memory[written]
        if not (known or uneven or self.readings):
            return hyp
        hyps = Side(mixed_tokens(hyp), written_hyp)
        spaced = " ".join(refs.tokens), " ".join(hyps.tokens)
        pieces = [pair for token in known.keys() & refs.tokens for pair in known[token]]
        if written_ref:
            for readings in self.readings:
                pieces += _both_ways(readings, *spaced)
        matches = self._search(refs, hyps, len(steps) - steps.count("C"), pieces, uneven)
        if not matches:
            return hyp
        if spaced == (ref, hyp):
            return " ".join(_replaced(refs.tokens, hyps.tokens, matches))
        return _replaced_in_unspaced(ref, hyp, matches)

    def _regrouped(self, ref: Side, text: str, written: str) -> tuple[int, str]:
        """The fewest errors that a hypothesis can be written with, and the text that has them."""
        hyp = Side(mixed_tokens(text), written)
        errors = calls.sequence_distance(ref.tokens, hyp.tokens)
        ways = [way for regroupings in self.regroupings for way in regroupings(ref, hyp)]
        if not ways or (path := closest(ref.tokens, hyp.tokens, ways, errors)) is None:
            return errors, text
        spaces = {(at, 0) for at, (space, _) in enumerate(spaced_mixed_tokens(text)) if space}
        errors = calls.sequence_distance(ref.tokens, [token for _, token in path])
        return errors, join_tokens([(place in spaces, token) for place, token in path])

    def _search(
        self,
        ref: Side,
        hyp: Side,
        errors: int,
        pieces: list[tuple[str, str]],
        starts: list[tuple[int, int]],
    ) -> list[_Match]:
        """The spans that say the same, in order, each of which removes some errors."""
        refs, hyps = ref.tokens, hyp.tokens
        if pieces:
            lattice = _Lattice(refs, hyps, pieces, self.ignore_spacing)
            starts, end_of = sorted({*starts, *lattice.starts()}), lattice.end
        else:
            end_of = partial(_respaced_end, refs, hyps)
        matches: list[_Match] = []
        # A span of the hypothesis is read once. The reference may say the same more than once.
        taken: set[int] = set()
        for i, j in starts:
            if errors and j not in taken and (end := end_of(i, j)):
                ref_end, hyp_end = end
                trial = sorted([*matches, (i, ref_end, j, hyp_end)], key=itemgetter(2))
                if not taken.isdisjoint(range(j, hyp_end)):
                    continue
                left = calls.sequence_distance(refs, _replaced(refs, hyps, trial))
                spans = Side(refs[i:ref_end], ref.written), Side(hyps[j:hyp_end], hyp.written)
                if left < errors and self._may_meet(*spans):
                    matches, errors = trial, left
                    taken.update(range(j, hyp_end))
        return matches

    def _may_meet(self, ref: Side, hyp: Side) -> bool:
        """Whether spans that look the same keep their units and negations, and numbers apart."""
        if "".join(ref.tokens) == "".join(hyp.tokens):
            if _rates(ref) != _rates(hyp):
                return False
            kept = self.kept_whole.intersection([*ref.tokens, *hyp.tokens])
            if any(ref.tokens.count(word) != hyp.tokens.count(word) for word in kept):
                return False
        return self._pauses_in_numbers(ref) == self._pauses_in_numbers(hyp)

    def _pauses_in_numbers(self, span: Side) -> int:
        """How often punctuation stands between two of its numbers: "vingt, deux"."""
        if self.is_number_word is None:
            return 0
        numbers = {pair for pair in pairwise(span.tokens) if all(map(self.is_number_word, pair))}
        if not numbers:
            return 0
        return len(numbers.intersection(_PAUSE.findall(span.written.casefold())))


def _rates(span: Side) -> int:
    """How many of its pairs of tokens would be another unit without their slash: m/s and ms."""
    pairs = (pair for pair in pairwise(span.tokens) if "".join(pair) in _UNITS)
    return sum("/".join(pair) in span.written.lower() for pair in pairs)


def same_sounds(
    pronounce: Callable[[list[str]], list[list[str]]], ignore_tones: bool, text: str, other: str
) -> Iterator[tuple[str, str]]:
    """Readings by sound: the pairs of tokens that have the same syllables."""
    sides: list[dict[tuple[str, ...], set[str]]] = [{}, {}]
    for side, tokens in zip(sides, (text.split(), other.split()), strict=True):
        for token, syllables in zip(tokens, pronounce(tokens), strict=True):
            sound = tuple(each.rstrip("123456") if ignore_tones else each for each in syllables)
            side.setdefault(sound, set()).add(token)
    for sound in sides[0].keys() & sides[1].keys() - {()}:
        yield from product(sides[0][sound], sides[1][sound])


def solid(text: str) -> str:
    """The text without spaces. Each figure is fenced, so that none can be joined or cut."""
    return _fenced(text).replace(" ", "")


def _fenced(text: str) -> str:
    return _FIGURE.sub(_fence, text) if _DIGIT.search(text) else text


def _fence(figure: re.Match[str]) -> str:
    return f"\x02{figure[1]}\x03"


def _both_ways(readings: Readings, ref: str, hyp: str) -> list[tuple[str, str]]:
    pieces = list(readings(ref, hyp))
    for piece, said in readings(hyp, ref):
        pieces.append((said, piece))
    return pieces


def _by_first_token(pieces: list[tuple[str, str]]) -> _ByFirstToken:
    known: _ByFirstToken = {}
    for pair in pieces:
        for token in mixed_tokens(pair[0])[:1]:
            known.setdefault(token, []).append(pair)
    return known


def _differ_in_spacing(ref: str, hyp: str) -> bool:
    if ref.replace(" ", "") != hyp.replace(" ", ""):
        return False
    return not _DIGIT.search(ref) or solid(ref) == solid(hyp)


def _respaced_end(refs: list[str], hyps: list[str], i: int, j: int) -> tuple[int, int] | None:
    """Where spans that start at these tokens and differ only in spacing end, if there are any."""
    ref, hyp = refs[i], hyps[j]
    i_end, j_end = i + 1, j + 1
    while ref != hyp:
        if i_end < len(refs) and hyp.startswith(ref):
            ref, i_end = ref + refs[i_end], i_end + 1
        elif j_end < len(hyps) and ref.startswith(hyp):
            hyp, j_end = hyp + hyps[j_end], j_end + 1
        else:
            return None
    is_same = _differ_in_spacing(" ".join(refs[i:i_end]), " ".join(hyps[j:j_end]))
    return (i_end, j_end) if is_same else None


class _Unspaced:
    """One side of a window without its spaces, and where each of its tokens starts."""

    def __init__(self, tokens: list[str]) -> None:
        fenced = _fenced(" ".join(tokens)).split()
        self.text = "".join(fenced)
        self.starts = list(accumulate(map(len, fenced), initial=0))

    def places(self, piece: str) -> Iterator[int]:
        place = self.text.find(piece)
        while place >= 0:
            yield place
            place = self.text.find(piece, place + 1)

    def rest_of_token(self, place: int) -> int:
        return self.starts[bisect(self.starts, place)] - place if place < len(self.text) else 1

    def token_at(self, place: int) -> int:
        return bisect(self.starts, place) - 1


class _Lattice:
    """The ways through both sides of a window at once: by equal characters, or by a reading."""

    def __init__(
        self, refs: list[str], hyps: list[str], pieces: list[tuple[str, str]], ignore_spacing: bool
    ) -> None:
        self._ref, self._hyp = _Unspaced(refs), _Unspaced(hyps)
        self._ignore_spacing = ignore_spacing
        # From a place in each side, the places that a reading leads to.
        self._jumps: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for ref, hyp in {(solid(ref), solid(hyp)) for ref, hyp in pieces if ref != hyp}:
            if ref and hyp:
                for a, b in product(self._ref.places(ref), self._hyp.places(hyp)):
                    self._jumps.setdefault((a, b), []).append((a + len(ref), b + len(hyp)))

    def starts(self) -> list[tuple[int, int]]:
        """The pairs of tokens in which a reading starts."""
        return [(self._ref.token_at(a), self._hyp.token_at(b)) for a, b in self._jumps]

    def end(self, i: int, j: int) -> tuple[int, int] | None:
        """Where spans that start at these tokens and say the same end, if there are any."""
        ref, hyp, jumps = self._ref, self._hyp, self._jumps
        ends = []
        paths, seen = [(ref.starts[i], hyp.starts[j], self._ignore_spacing)], set()
        while paths:
            a, b, counts = paths.pop()
            following = [(*jump, True) for jump in jumps.get((a, b), ())]
            # With no reading to stop at on the way, go straight to the end of a token.
            size = 1 if jumps else min(ref.rest_of_token(a), hyp.rest_of_token(b))
            if a < len(ref.text) and ref.text[a : a + size] == hyp.text[b : b + size]:
                following.append((a + size, b + size, counts))
            for path in following:
                if path[0] in ref.starts and path[1] in hyp.starts:
                    if path[2]:
                        ends.append(path[:2])
                elif path not in seen:
                    seen.add(path)
                    paths.append(path)
        if not ends:
            return None
        a, b = max(ends)
        return ref.token_at(a), hyp.token_at(b)


def _replaced(refs: list[Item], hyps: list[Item], matches: list[_Match]) -> list[Item]:
    replaced: list[Item] = []
    done = 0
    for ref_start, ref_end, hyp_start, hyp_end in matches:
        replaced += hyps[done:hyp_start] + refs[ref_start:ref_end]
        done = hyp_end
    return replaced + hyps[done:]


def _replaced_in_unspaced(ref: str, hyp: str, matches: list[_Match]) -> str:
    """Like `_replaced`, for texts whose spaces are not simply those between their tokens."""
    refs, hyps = spaced_mixed_tokens(ref), spaced_mixed_tokens(hyp)
    for ref_start, _, hyp_start, _ in matches:
        refs[ref_start] = hyps[hyp_start][0], refs[ref_start][1]
    return join_tokens(_replaced(refs, hyps, matches))
