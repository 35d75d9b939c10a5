"""The hot loops: scanning text and aligning tokens.

Each module with a `.pxd` beside it is compiled by Cython when the package is built, and runs
unchanged where it was not. docs/architecture.md has the rules for writing one.
"""
