"""The commonest substitutions, deletions and insertions, each with its utterances."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sized
from typing import NamedTuple, TypeVar

from misheard.scoring.judging.differences import Error
from misheard.text.scanning import operations

Key = TypeVar("Key", bound=str | tuple[str, ...])


class Substitution(NamedTuple):
    """`rate` is the share of the reference token's occurrences that went this way."""

    ref: str
    hyp: str
    count: int  # type: ignore[assignment]
    rate: float
    utterances: list[Hashable]


class TokenErrors(NamedTuple):
    """`rate` is the share of the token's occurrences, on the side that has it."""

    token: str
    count: int  # type: ignore[assignment]
    rate: float
    utterances: list[Hashable]


def most_frequent_first(found: Mapping[Key, Sized]) -> list[Key]:
    """Ties are in the order of the keys."""
    return sorted(sorted(found), key=lambda key: -len(found[key]))


def substitutions(errors: list[Error], in_refs: Counter[str]) -> list[Substitution]:
    pairs = (((each.ref or "", each.hyp or ""), each.id) for each in errors if each.op == "S")
    return [
        Substitution(ref, hyp, count, count / in_refs[ref], ids)
        for (ref, hyp), count, ids in _tally(pairs)
    ]


def by_token(errors: list[Error], ops: str, occurrences: Counter[str]) -> list[TokenErrors]:
    tokens = ((each.ref or each.hyp or "", each.id) for each in errors if each.op in ops)
    return [
        TokenErrors(token, count, count / occurrences[token], ids)
        for token, count, ids in _tally(tokens)
    ]


def _tally(
    occurrences: Iterable[tuple[Key, Hashable]],
) -> Iterator[tuple[Key, int, list[Hashable]]]:
    """Each key, how often it occurs, and in which utterances."""
    ids: defaultdict[Key, list[Hashable]] = defaultdict(list)
    for key, utterance in occurrences:
        ids[key].append(utterance)
    for key in most_frequent_first(ids):
        found = ids[key]
        yield key, len(found), list(dict.fromkeys(found)) if len(found) > 1 else found


def spelling_difference(ref: str, hyp: str) -> str:
    """The alignment of two tokens' letters, if at least half of them match; else nothing."""
    ops = operations(ref, hyp, "char", count_spaces=True)
    return ops if 2 * ops.count("C") >= len(ops) else ""
