"""A profile and a unit, turned into the table that the scanner runs."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Literal, NamedTuple, TypeAlias
from unicodedata import combining

from misheard.kernels import calls, scanner
from misheard.kernels.tally import SCRIPTS
from misheard.text.characters import UNSPACED
from misheard.text.profile import NONE, Mark, Profile

Unit: TypeAlias = Literal["mixed", "word", "char"]

UNITS = ("mixed", "word", "char")


class _Scan(NamedTuple):
    profile: Profile
    unit: Unit
    raw: bool
    count_spaces: bool
    segmented: bool


@cache
def raw_table(profile: Profile, unit: Unit, segmented: bool = False) -> scanner.Table:
    """For texts as they come. It defers those that need preparing or, if asked, segmenting."""
    return _table(_Scan(profile, unit, True, False, segmented))


@cache
def prepared_table(profile: Profile, unit: Unit, count_spaces: bool = False) -> scanner.Table:
    """For any text that has been through the profile's `prepare`."""
    return _table(_Scan(profile, unit, False, count_spaces, False))


def scan(text: str, profile: Profile, unit: Unit) -> str:
    """The text's tokens, with one space between them."""
    spaced = calls.spaced_tokens(text, raw_table(profile, unit))
    return scan_prepared(profile.prepare(text), profile, unit) if spaced is None else spaced


def scan_prepared(text: str, profile: Profile, unit: Unit) -> str:
    spaced = calls.spaced_tokens(text, prepared_table(profile, unit))
    assert spaced is not None
    return spaced


def require_few_tokens(text: str, unit: Unit) -> None:
    """Refuse a text that is past the limits, taking unspaced words by the character."""
    calls.pair_rate(text, text, prepared_table(NONE, "char" if unit == "char" else "mixed"))


def operations(ref: str, hyp: str, unit: Unit, count_spaces: bool = False) -> str:
    """The alignment of two texts exactly as they stand, as a letter for each step."""
    found = calls.pair_alignment(ref, hyp, prepared_table(NONE, unit, count_spaces))
    assert found is not None
    return found[2]


def _table(scan: _Scan) -> scanner.Table:
    marks = [
        (_kept_entry(char, mark.kind, mark.script, scan.unit), _contexts(mark))
        for char, mark in scan.profile.marks.items()
    ]
    marks += [(scanner.unscannable_entry(), _contexts(m)) for m in scan.profile.doubtful.values()]
    return scanner.Table(partial(_entry, scan), marks, scan.unit != "char")


def _entry(scan: _Scan, written: str) -> int:
    marks, doubtful = scan.profile.marks, scan.profile.doubtful
    if scan.raw and written in doubtful:
        return scanner.mark_entry([*marks, *doubtful].index(written), doubtful[written].kind)
    char = scan.profile.prepare_alone(written) if scan.raw else written
    if char is None:
        return scanner.unscannable_entry()
    if len(char) != 1:
        return scanner.replaced_entry(char)
    if char in marks:
        return scanner.mark_entry(list(marks).index(char), marks[char].kind)
    kept, kind, script = scan.profile.describe(char)
    if scan.segmented and script in ("han", "kana"):
        return scanner.unscannable_entry()
    if kept or scan.count_spaces:
        entry = _kept_entry(char, kind, script, scan.unit)
        return scanner.ordered_entry(entry) if scan.raw and combining(char) else entry
    return scanner.separator_entry(kind)


def _kept_entry(char: str, kind: int, script: str, unit: Unit) -> int:
    joins = unit == "word" or (unit == "mixed" and kind != UNSPACED)
    return scanner.kept_entry(ord(char), kind, SCRIPTS.index(script), joins)


def _contexts(mark: Mark) -> list[int]:
    return [scanner.context(*map(_kind_bits, context)) for context in mark.contexts]


def _kind_bits(kinds: Iterable[int]) -> int:
    return sum(1 << kind for kind in kinds)
