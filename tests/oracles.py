"""Slow, obvious versions of what the kernels do, and seeded inputs to compare them on."""

from fractions import Fraction
from functools import cache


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


def counts(result):
    return result.ref_len, result.substitutions, result.deletions, result.insertions
