"""Align two texts that each offer choices, without listing their combinations."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from misheard.errors import InputError
from misheard.kernels.calls import sequence_distance
from misheard.kernels.lattices.graph import Graph
from misheard.kernels.lattices.search import Search
from misheard.kernels.rule import RULES
from misheard.text.choices.alternatives import Choice

MOST_NODES = 300_000
# Tokens times errors: the cells that the search visits, roughly.
MOST_WORK = 10**10
# Below this many cells, bounding the errors takes longer than it saves.
_SMALL_TABLE = 2_000


class LatticeWord(NamedTuple):
    """A word with more to it than its text, which has no parentheses but keeps its hyphen.

    Leaving out an `optional` word is correct. A `fragment`, `th-` or `-ing`, matches any word that
    starts or ends so. A path takes a `bound` word only to match it; no first option may have one.
    """

    text: str
    optional: bool = False
    fragment: bool = False
    payload: Any = None
    bound: bool = False


Item: TypeAlias = str | LatticeWord | Choice[str | LatticeWord]
Lattice: TypeAlias = Sequence[Item]
# C, S, D or I, and each side's word as it was given, or None. A skipped optional word is a C.
LatticeStep: TypeAlias = tuple[str, Any, Any]
# For the id() of each choice on the path, the position of the option taken.
Picks: TypeAlias = dict[int, int]


def align_lattices(ref: Lattice, hyp: Lattice, rule_name: str = "default") -> list[LatticeStep]:
    """The steps of the best path. `Choice([[]])` is sclite's lone `@`."""
    return _search(ref, hyp, rule_name)[0].found_steps()


def pick_options(
    ref: Lattice, hyp: Lattice, rule_name: str
) -> tuple[list[LatticeStep], Picks, Picks]:
    """The steps of the best path, and the options that it takes on each side."""
    search, ref_graph, hyp_graph = _search(ref, hyp, rule_name)
    ref_picks = _picks(ref_graph, search.found_nodes(0))
    return search.found_steps(), ref_picks, _picks(hyp_graph, search.found_nodes(1))


def is_fragment(word: str) -> bool:
    return len(word) > 1 and "-" in (word[0], word[-1])


def _search(ref: Lattice, hyp: Lattice, rule_name: str) -> tuple[Search, Graph, Graph]:
    symbols: dict[str | tuple[str], int] = {}
    ref_graph, hyp_graph = Graph(ref, symbols), Graph(hyp, symbols)
    errors = max(ref_graph.size, hyp_graph.size)
    if errors > MOST_NODES or ref_graph.size * hyp_graph.size > _SMALL_TABLE:
        errors = _first_path_errors(ref_graph, hyp_graph)
    # A fragment's key is its text in a tuple.
    has_fragments = tuple in map(type, symbols)
    alike = _alike(symbols) if has_fragments else {}
    search = Search()
    search.load(ref_graph, hyp_graph, RULES[rule_name], len(symbols) + 1, alike)
    search.trace(errors)
    return search, ref_graph, hyp_graph


def _first_path_errors(ref: Graph, hyp: Graph) -> int:
    shorter, longer = sorted((ref.size, hyp.size))
    remedy = "cut it into segments, as in an stm file"
    if longer > MOST_NODES:
        raise InputError(
            f"a text with alternatives may have {MOST_NODES:,} tokens and options, "
            f"and this one has {longer:,}; {remedy}"
        )
    errors = sequence_distance(ref.first_path(), hyp.first_path())
    if longer * min(errors, shorter) > MOST_WORK:
        raise InputError(
            f"a text with alternatives has {longer:,} tokens and about {errors:,} errors, "
            f"whose product may not pass {MOST_WORK:,}; {remedy}"
        )
    return errors


def _alike(symbols: dict[str | tuple[str], int]) -> dict[int, list[int]]:
    """The other symbols that each one matches in a reference, because either is a fragment."""
    texts = {symbol: key if isinstance(key, str) else key[0] for key, symbol in symbols.items()}
    flagged = {symbol for key, symbol in symbols.items() if isinstance(key, tuple)}
    forwards = sorted((text, symbol) for symbol, text in texts.items())
    backwards = sorted((text[::-1], symbol) for text, symbol in forwards)
    alike = defaultdict(list)
    for symbol, text in texts.items():
        if not is_fragment(text):
            continue
        if text.startswith("-"):
            words, stem = backwards, text[1:][::-1]
        else:
            words, stem = forwards, text[:-1]
        for other in _starting_with(stem, words):
            # Only `(-ing)` in sclite is not flagged; it acts as a fragment against one that is.
            if symbol in flagged or other in flagged:
                alike[symbol].append(other)
            if symbol in flagged and not is_fragment(texts[other]):
                alike[other].append(symbol)
    return dict(alike)


def _starting_with(stem: str, words: list[tuple[str, int]]) -> list[int]:
    def start(word: tuple[str, int]) -> str:
        return word[0][: len(stem)]

    first, end = bisect_left(words, stem, key=start), bisect_right(words, stem, key=start)
    return [symbol for _, symbol in words[first:end]]


def _picks(graph: Graph, taken: list[int]) -> Picks:
    return {
        id(choice): position
        for choice, position, first, last in graph.spans
        if bisect_left(taken, first) < bisect_left(taken, last + 1)
    }
