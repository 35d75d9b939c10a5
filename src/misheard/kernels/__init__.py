"""The hot loops: scanning text and aligning tokens.

Each module with a `.pxd` beside it is compiled by Cython when the package is built, and runs
unchanged where it was not. docs/architecture.md has the rules for writing one.

    ways in       calls (texts), rows (token ids), bootstrap, keyed_lines; lattices/, meetings/
    to symbols    entries, scanner, vocabulary, pair
    distance      aligner chooses between diagonals, and band over columns
    best path     corridor, under a rule; frontier and detours narrow it; tally counts it
    under all     machine, buffer, job, pulse, limits
"""
