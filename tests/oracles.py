"""Slow, obvious versions of what the kernels do, and seeded inputs to compare them on."""

from fractions import Fraction
from functools import cache

import pytest
from rapidfuzz.distance import Levenshtein


def best_cost(ref, hyp, unlikeness=lambda left, right: 0):
    """The least (errors, minus matches, total unlikeness) of any alignment."""
    row = [(column, 0, 0) for column in range(len(hyp) + 1)]
    for left in ref:
        above, row = row, [(row[0][0] + 1, 0, 0)]
        for column, right in enumerate(hyp):
            errors, misses, unlike = above[column]
            if left == right:
                paired = errors, misses - 1, unlike
            else:
                paired = errors + 1, misses, unlike + unlikeness(left, right)
            gap = min(above[column + 1], row[-1])
            row.append(min(paired, (gap[0] + 1, *gap[1:])))
    return row[-1]


def weighted_cost(ref, hyp):
    """Errors and minus matches from rapidfuzz, by making a substitution cost a shade more."""
    gap = len(ref) + len(hyp) + 1
    errors, substitutions = divmod(Levenshtein.distance(ref, hyp, weights=(gap, gap, gap + 1)), gap)
    return errors, -(len(ref) + len(hyp) - errors - substitutions) // 2


def sclite_costs(ref, hyp, found):
    """What the counts cost by sclite's weights, and the least that any could."""
    cost = 4 * found.substitutions + 3 * (found.deletions + found.insertions)
    return cost, Levenshtein.distance(ref, hyp, weights=(3, 3, 4))


@cache
def unlikeness(left, right):
    return Fraction(best_cost(left, right)[0], max(len(left), len(right)))


def cost_of(alignment):
    """The same three figures for an alignment, after checking that it is a true one."""
    for step in alignment:
        expected = "I" if step.ref is None else "D" if step.hyp is None else "S"
        assert step.op == ("C" if step.ref == step.hyp else expected)
    unlike = sum(unlikeness(step.ref, step.hyp) for step in alignment if step.op == "S")
    return alignment.errors, -alignment.hits, unlike


def replay(alignment, ref):
    """Apply the alignment's edits to the reference."""
    remaining, rebuilt = list(reversed(ref)), []
    for step in alignment:
        kept = None if step.op == "I" else remaining.pop()
        if step.op != "D":
            rebuilt.append(kept if step.op == "C" else step.hyp)
    assert not remaining
    return rebuilt


def seeds(quick, count):
    """`count` seeds to parametrize by, of which the first `quick` are in the quick suite."""
    return [*range(quick), *(pytest.param(x, marks=pytest.mark.slow) for x in range(quick, count))]


def garble(rng, tokens, vocabulary, rate, longest_burst=1):
    """A hypothesis with errors at about this rate, singly or in bursts."""
    hyp, index = [], 0
    while index < len(tokens):
        if rng.random() >= rate:
            hyp.append(tokens[index])
            index += 1
            continue
        burst, edit = rng.randint(1, longest_burst), rng.choice("SDI")
        hyp += rng.choices(vocabulary, k=burst if edit != "D" else 0)
        index += burst if edit != "I" else 0
        rate = min(rate, 0.9)
    return hyp


def eventful_pair(rng, vocabularies, longest):
    """Passages that are heard well, looped on or heard as something else, one after another."""
    ref, hyp = [], []
    for _ in range(rng.randint(1, 4)):
        vocabulary = rng.choice(vocabularies)
        said = rng.choices(vocabulary, k=rng.randint(0, longest))
        heard = rng.choice(
            [
                lambda said, words: garble(rng, said, words, rng.choice([0.05, 0.3, 0.9]), 3),
                lambda _, words: rng.choices(words, k=rng.randint(1, 3)) * rng.randint(0, longest),
                lambda *_: rng.choices(rng.choice(vocabularies), k=rng.randint(0, longest)),
            ]
        )(said, vocabulary)
        said, heard = (heard, said) if rng.random() < 0.3 else (said, heard)
        ref += said
        hyp += heard
    return ref, hyp


def counts_by_script(alignment, script_of):
    found = {}
    for step in alignment:
        row = found.setdefault(script_of(step.hyp if step.op == "I" else step.ref), [0] * 4)
        row[0] += step.op != "I"
        row["CSDI".index(step.op)] += step.op != "C"
    return {script: tuple(row) for script, row in found.items()}


def counts(result):
    return result.ref_len, result.substitutions, result.deletions, result.insertions
