"""Of all the ways to write what a hypothesis says, find the one with the fewest errors.

Two hypotheses that say the same thing have the same ways to be written, and so the same count.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

# A token of the hypothesis, and how many characters of its value have been passed.
Place: TypeAlias = tuple[int, int]


class Regrouping(NamedTuple):
    """Other tokens for what the hypothesis says between two places."""

    start: Place
    end: Place
    tokens: Sequence[str]


class Side(NamedTuple):
    """One side of a window: its normalised tokens, and the text that they come from."""

    tokens: list[str]
    written: str


# Given the reference's side of a window and the hypothesis's: other ways to write the second.
Regroupings: TypeAlias = Callable[[Side, Side], Iterable[Regrouping]]
# From each node, the tokens that can come next, each with the node that it leads to.
_Arcs: TypeAlias = dict[Hashable, list[tuple[str, Hashable]]]
# How many of the reference's tokens have been passed, and the node in the hypothesis.
_State: TypeAlias = tuple[int, Hashable]
# The state before another, and the hypothesis's token between the two, if there is one.
_Step: TypeAlias = tuple[_State, str]


def closest(
    refs: list[str], hyps: list[str], regroupings: list[Regrouping], errors: int
) -> list[tuple[Hashable, str]] | None:
    """The hypothesis's tokens, each with its place, if regrouping leaves fewer than `errors`."""
    arcs = _arcs(hyps, regroupings)
    start, goal = (0, (0, 0)), (len(refs), (len(hyps), 0))
    steps: dict[_State, _Step] = {start: (start, "")}
    # Each round reaches the states that cost one more error, so nearly right texts are quick.
    reached: list[_State] = [start]
    for _ in range(errors):
        _visit(_free_steps(refs, arcs, reached), steps, reached)
        if goal in steps:
            return _path(steps, start, goal)
        latest, reached = reached, []
        _visit(_wrong_steps(len(refs), arcs, latest), steps, reached)
    return None


def _arcs(hyps: list[str], regroupings: list[Regrouping]) -> _Arcs:
    arcs: _Arcs = defaultdict(list)
    for at, token in enumerate(hyps):
        arcs[at, 0].append((token, (at + 1, 0)))
    for number, (start, end, tokens) in enumerate(regroupings):
        node: Hashable = start
        for token in tokens[:-1]:
            following = (number, node)
            arcs[node].append((token, following))
            node = following
        arcs[node].append((tokens[-1] if tokens else "", end))
    return arcs


def _free_steps(
    refs: list[str], arcs: _Arcs, states: list[_State]
) -> Iterator[tuple[_State, _Step]]:
    """Hits, and stretches that need no token. `states` may grow meanwhile."""
    for state in states:
        done, node = state
        for token, following in arcs[node]:
            if not token:
                yield (done, following), (state, token)
            elif done < len(refs) and token == refs[done]:
                yield (done + 1, following), (state, token)


def _wrong_steps(length: int, arcs: _Arcs, states: list[_State]) -> Iterator[tuple[_State, _Step]]:
    """Substitutions, which come first so that they win ties; then deletions and insertions."""
    unfinished = [state for state in states if state[0] < length]
    for state in unfinished:
        for token, following in arcs[state[1]]:
            yield (state[0] + 1, following), (state, token)
    for state in unfinished:
        yield (state[0] + 1, state[1]), (state, "")
    for state in states:
        for token, following in arcs[state[1]]:
            yield (state[0], following), (state, token)


def _visit(
    found: Iterable[tuple[_State, _Step]], steps: dict[_State, _Step], reached: list[_State]
) -> None:
    for state, step in found:
        if state not in steps:
            steps[state] = step
            reached.append(state)


def _path(steps: dict[_State, _Step], start: _State, state: _State) -> list[tuple[Hashable, str]]:
    path = []
    while state != start:
        state, token = steps[state]
        if token:
            path.append((state[1], token))
    return path[::-1]
