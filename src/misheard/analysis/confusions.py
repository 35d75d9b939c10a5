"""The commonest substitutions, deletions and insertions, each with its utterances."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

from misheard.analysis.spans import Error
from misheard.text.tables import operations

Key = TypeVar("Key", bound=tuple[str, ...])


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


def tally(occurrences: Iterable[tuple[Key, Hashable]]) -> list[tuple[Key, int, list[Hashable]]]:
    """Each key, how often it occurs, and in which utterances; most frequent first."""
    ids: defaultdict[Key, list[Hashable]] = defaultdict(list)
    for key, utterance in occurrences:
        ids[key].append(utterance)
    ranked = sorted(ids.items(), key=lambda item: (-len(item[1]), item[0]))
    return [(key, len(found), list(dict.fromkeys(found))) for key, found in ranked]


def substitutions(errors: list[Error], in_refs: Counter[str]) -> list[Substitution]:
    pairs = (((each.ref or "", each.hyp or ""), each.id) for each in errors if each.op == "S")
    return [
        Substitution(ref, hyp, count, count / in_refs[ref], ids)
        for (ref, hyp), count, ids in tally(pairs)
    ]


def by_token(errors: list[Error], ops: str, occurrences: Counter[str]) -> list[TokenErrors]:
    tokens = (((each.ref or each.hyp or "",), each.id) for each in errors if each.op in ops)
    return [
        TokenErrors(token, count, count / occurrences[token], ids)
        for (token,), count, ids in tally(tokens)
    ]


def spelling_difference(ref: str, hyp: str) -> str:
    """The alignment of two tokens' letters, if at least half of them match; else nothing."""
    ops = operations(ref, hyp, "char", count_spaces=True)
    return ops if 2 * ops.count("C") >= len(ops) else ""
