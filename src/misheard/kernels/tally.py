"""Running totals of a batch: substitutions, deletions and insertions, by script."""

from __future__ import annotations

from misheard.kernels import machine
from misheard.kernels.buffer import Buffer
from misheard.kernels.pair import Pair
from misheard.kernels.scanner import Scanner

# A table's script numbers. Characters of the first two are never spaced.
SCRIPTS = ("han", "kana", "latin", "digits", "other")
HAN = 0
LATIN = 2
DIGITS = 3
OTHER = 4
# The kinds of character that give a token its script.
LETTER = 1
UNSPACED = 2

Sums = tuple[tuple[int, ...], int, int, int, int]


class Tally:
    """`totals` has four counts for each script: reference tokens, then S, D and I.

    An insertion counts under the hypothesis token's script, all else under the reference token's.
    """

    def __init__(self) -> None:
        self.memory = Buffer()
        self.totals = self.memory.longs(4 * len(SCRIPTS))

    def clear(self) -> None:
        for index in range(4 * (OTHER + 1)):
            self.totals[index] = 0
        self.unspaced = self.pairs = self.wrong = 0
        self.fingerprint = machine.word(0)

    def add(self, pair: Pair, row: machine.Array) -> int:
        """Count a loaded pair, and write its own four counts to `row`."""
        self.fingerprint = machine.word(self.fingerprint + pair.ref.fingerprint())
        self.pairs += 1
        self.add_reference(pair.ref)
        row[0] = pair.ref.tokens
        row[1] = row[2] = row[3] = 0
        if pair.same:
            return 0
        self.wrong += 1
        script = sole_script(pair.ref.scripts | pair.hyp.scripts)
        if script < 0 or not pair.aligner.corridor.rule.refines:
            return self.add_path(pair, row)
        # In one script it does not matter which tokens pair up, so no path is needed.
        errors = pair.aligner.measure()
        row[1] = pair.aligner.substitutions(errors)
        row[2] = (errors - row[1] + pair.aligner.n - pair.aligner.m) >> 1
        row[3] = errors - row[1] - row[2]
        for field in range(1, 4):
            self.totals[4 * script + field] += row[field]
        return 0

    def add_reference(self, ref: Scanner) -> None:
        script = sole_script(ref.scripts)
        if script >= 0:
            self.totals[4 * script] += ref.tokens
            self.unspaced += ref.tokens if script == HAN else 0
            return
        for index in range(ref.size):
            if not ref.chars[index] & 1:
                self.totals[4 * script_at(ref.chars, index)] += 1
                self.unspaced += ref.chars[index] >> 2 & 7 == UNSPACED

    def add_path(self, pair: Pair, row: machine.Array) -> int:
        pair.trace()
        path = pair.aligner.corridor.path
        ref_index = hyp_index = pair.head
        for step in range(pair.aligner.corridor.path_start, pair.aligner.n + pair.aligner.m):
            move = path[step]
            if move == ord("I"):
                self.totals[4 * script_at(pair.hyp.chars, hyp_index) + 3] += 1
                row[3] += 1
            elif move != ord("C"):
                field = 1 if move == ord("S") else 2
                self.totals[4 * script_at(pair.ref.chars, ref_index) + field] += 1
                row[field] += 1
            if move != ord("I"):
                ref_index = token_end(pair.ref.chars, ref_index)
            if move != ord("D"):
                hyp_index = token_end(pair.hyp.chars, hyp_index)
        return 0

    def export(self) -> Sums:
        totals = [self.totals[index] for index in range(4 * (OTHER + 1))]
        return tuple(totals), self.unspaced, self.pairs, self.wrong, self.fingerprint


def sole_script(scripts: int) -> int:
    """Han or Latin, if there is no other script; else -1."""
    if scripts == 1 << HAN:
        return HAN
    return LATIN if scripts == 1 << LATIN else -1


def token_end(chars: machine.Array, index: int) -> int:
    index += 1
    while chars[index] & 1:
        index += 1
    return index


def script_at(chars: machine.Array, index: int) -> int:
    """The script of a token's first letter. With no letter it is a number, if it has a digit."""
    seen = 0
    while True:
        kind = chars[index] >> 2 & 7
        if LETTER <= kind <= UNSPACED:
            seen = chars[index] >> 5
            break
        seen |= chars[index] >> 5
        index += 1
        if not chars[index] & 1:
            break
    if seen >> DIGITS & 1:
        return DIGITS
    script = 0
    while not seen >> script & 1:
        script += 1
    return script
