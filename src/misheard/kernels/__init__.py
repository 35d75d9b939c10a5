"""The hot loops: scanning text and aligning tokens.

Each module with a `.pxd` beside it is compiled by Cython when the package is built, and runs
unchanged where it was not. docs/development/architecture.md has the rules for writing one.

    entry points     calls (texts), rows (token ids), keyed_lines; lattices/, meetings/
    text to symbols  entries, scanner, vocabulary, pair
    edit distance    aligner calls banded_myers, which is built on myers
    backtrace        band, under a rule; sparse, loops and weighted_band narrow it; tally counts
    support          machine, runtime, limits
"""
