"""Read tables of texts that must score as equal (`a = b`) or must not (`a ≠ b`)."""

from itertools import combinations

import misheard


def rows(table):
    return [line.strip() for line in table.strip().splitlines()]


def check_row(row, profile, **options):
    same = "≠" not in row
    for left, right in combinations(row.split(" = " if same else " ≠ "), 2):
        for ref, hyp in ((left, right), (right, left)):
            alignment = misheard.align(ref, hyp, normalize=profile, **options)
            assert (alignment.errors == 0) == same, f"\n{alignment}"
