"""Cut texts into tokens with the scanner kernel, whose table is built from a profile and a unit."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Literal, NamedTuple, TypeAlias
from unicodedata import combining, normalize

from misheard.kernels import calls, entries
from misheard.kernels.tally import SCRIPTS
from misheard.text.characters import (
    DIGIT,
    KINDS,
    SPACE,
    UNSPACED,
    classify,
    may_combine,
    may_compose,
    normal_form,
)

Unit: TypeAlias = Literal["mixed", "word", "char"]

UNITS = ("mixed", "word", "char")


class Context(NamedTuple):
    """The kinds of character that may stand before a mark, after it, and after that."""

    before: Iterable[int]
    after: Iterable[int]
    after_next: Iterable[int] = KINDS


class Mark(NamedTuple):
    """Punctuation that is kept in some contexts, and is a separator in all others."""

    kind: int
    script: str
    contexts: Sequence[Context]
    kept_as: str = ""


class Profile:
    """Normalisation in two steps: `prepare` the whole text, then keep or drop each character.

    Most texts skip the first step, because `prepare_alone` gives its effect character by character.
    As it stands, this is the profile `none`.
    """

    marks: Mapping[str, Mark] = {}
    # Further marks, for when characters are counted and spaces are not.
    char_marks: Mapping[str, Mark] = {}
    # Characters that `prepare_alone` judges rightly, except in these contexts.
    ambiguous: Mapping[str, Mark] = {}
    # Those of them that `prepare` joins to a figure across a space, so that the scanner may.
    figure_suffixes = ""
    # Characters that `prepare` may respell together with the one before, beyond Unicode's own.
    second_parts: frozenset[str] = frozenset()
    # Brackets whose plain tags `prepare` drops, so that the scanner may.
    tag_openers = ""

    def prepare(self, text: str) -> str:
        return normal_form("NFC", text)

    def prepare_alone(self, char: str) -> str | None:
        """What `prepare` makes of this character, or None if that depends on its neighbours.

        The scanner orders and composes combining characters, but only as they are written.
        """
        prepared = self.prepare(char)
        combines = combining(char) or (len(prepared) == 1 and may_combine(prepared))
        return None if combines and prepared != char else prepared

    def describe(self, char: str) -> tuple[bool, int, str]:
        """Whether a prepared character that is not a mark is kept; and its kind and script."""
        kind, script = classify(char)
        return kind != SPACE, kind, script


NONE = Profile()


class _Scan(NamedTuple):
    profile: Profile
    unit: Unit
    raw: bool
    count_spaces: bool
    segmented: bool

    @property
    def marks(self) -> dict[str, Mark]:
        no_spaces = self.unit == "char" and not self.count_spaces
        return {**self.profile.marks, **(self.profile.char_marks if no_spaces else {})}


@cache
def raw_table(
    profile: Profile, unit: Unit, segmented: bool = False, count_spaces: bool = False
) -> entries.EntryTable:
    """The table for unprepared texts. It rejects those that need preparing or segmenting."""
    return _table(_Scan(profile, unit, True, count_spaces, segmented))


@cache
def prepared_table(profile: Profile, unit: Unit, count_spaces: bool = False) -> entries.EntryTable:
    """The table for texts that have been through the profile's `prepare`."""
    return _table(_Scan(profile, unit, False, count_spaces, False))


def scan(text: str, profile: Profile, unit: Unit) -> str:
    """The text's tokens, with one space between them."""
    spaced = calls.spaced_tokens(text, raw_table(profile, unit))
    return scan_prepared(profile.prepare(text), profile, unit) if spaced is None else spaced


def scan_prepared(text: str, profile: Profile, unit: Unit) -> str:
    """`scan` for a text that has been through the profile's `prepare`."""
    spaced = calls.spaced_tokens(text, prepared_table(profile, unit))
    assert spaced is not None
    return spaced


def mixed_tokens(normalized: str) -> list[str]:
    return scan_prepared(normalized, NONE, "mixed").split()


def require_few_tokens(text: str, unit: Unit) -> None:
    """Refuse a text with too many tokens. Unspaced scripts are counted by character."""
    calls.pair_rate(text, text, prepared_table(NONE, "char" if unit == "char" else "mixed"))


def operations(ref: str, hyp: str, unit: Unit, count_spaces: bool = False) -> str:
    """The alignment of two texts exactly as they stand, as a letter for each step."""
    found = calls.pair_alignment(ref, hyp, prepared_table(NONE, unit, count_spaces))
    assert found is not None
    return found[2]


def _table(scan: _Scan) -> entries.EntryTable:
    marks = []
    for char, mark in scan.marks.items():
        # Among counted spaces a mark stands alone, and has no word or number to lend it a script.
        script = "other" if scan.count_spaces else mark.script
        kept = _kept_entry(mark.kept_as or char, mark.kind, script, scan.unit)
        marks.append((kept, 0, _contexts(mark)))
    for char, mark in scan.profile.ambiguous.items():
        is_kept, kind, script = scan.profile.describe(char)
        usual = _kept_entry(char, kind, script, scan.unit) if is_kept else 0
        if char in scan.marks:
            usual = entries.mark_entry(list(scan.marks).index(char), mark.kind)
        marks.append((entries.unscannable_entry(), usual, _contexts(mark)))
    space = _kept_entry(" ", SPACE, "other", scan.unit) if scan.raw and scan.count_spaces else 0
    compose = partial(_composed, scan.profile)
    entry = partial(_entry, scan, scan.marks)
    return entries.EntryTable(entry, marks, scan.unit != "char", compose, space)


def _entry(scan: _Scan, marks: Mapping[str, Mark], written: str) -> int:
    profile = scan.profile
    if scan.raw and written in profile.tag_openers:
        return entries.tag_entry()
    char = profile.prepare_alone(written) if scan.raw else written
    if char is None:
        return entries.unscannable_entry()
    if len(char) != 1:
        return entries.replaced_entry(written, char)
    if scan.raw and char in profile.ambiguous:
        number = len(marks) + list(profile.ambiguous).index(char)
        entry = entries.mark_entry(number, profile.ambiguous[char].kind)
        is_suffix = char in profile.figure_suffixes and not scan.count_spaces
        return entries.suffix_entry(entry, DIGIT) if is_suffix else entry
    if char in marks:
        return entries.mark_entry(list(marks).index(char), marks[char].kind)
    kept, kind, script = profile.describe(char)
    if scan.segmented and kind == UNSPACED:
        return entries.unscannable_entry()
    if not (kept or (scan.count_spaces and profile is NONE)):
        return entries.separator_entry(kind)
    entry = _kept_entry(char, kind, script, scan.unit)
    composes = scan.raw and (may_compose(char) or char in profile.second_parts)
    if composes or (scan.raw and combining(char)):
        return entries.combining_entry(entry, composes)
    return entry


def _composed(profile: Profile, pair: str) -> str | None:
    """What becomes of a character and the combining one after it, whatever stands around them."""
    first, second = pair[0], pair[1]
    # The second may compose past the first, with the letter that both sit on.
    if combining(first) and combining(second) and may_compose(second):
        return None
    if len(composed := normalize("NFC", pair)) == 1:
        return composed
    return pair if profile.prepare(pair) == profile.prepare(first) + second else None


def _kept_entry(char: str, kind: int, script: str, unit: Unit) -> int:
    joins = unit == "word" or (unit == "mixed" and kind != UNSPACED)
    return entries.kept_entry(ord(char), kind, SCRIPTS.index(script), joins)


def _contexts(mark: Mark) -> list[int]:
    return [entries.context(*map(_kind_bits, context)) for context in mark.contexts]


def _kind_bits(kinds: Iterable[int]) -> int:
    return sum([1 << kind for kind in kinds])
