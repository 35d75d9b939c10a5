"""A profile and a unit, turned into the tables that the scanner runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Literal, TypeAlias

from misheard.errors import InputError, quote, require_choice
from misheard.kernels import calls, scanner
from misheard.kernels.tally import SCRIPTS
from misheard.text.basic import Basic
from misheard.text.characters import SPACE, UNSPACED
from misheard.text.profile import Mark, Profile

Unit: TypeAlias = Literal["mixed", "word", "char"]
Normalizer: TypeAlias = str | Callable[[str], str]

UNITS = ("mixed", "word", "char")
PROFILES = {profile.name: profile for profile in (Profile(), Basic())}
_NONE = PROFILES["none"]


class Tokenizer:
    """How texts become tokens.

    `raw_table` scans most texts as they are; it is None if it can scan none. Any text can be
    scanned with `prepared_table` once it has been through `prepare`.
    """

    def __init__(self, normalizer: Normalizer, unit: Unit, count_spaces: bool) -> None:
        self._normalizer = normalizer
        self._unit = unit
        self._count_spaces = count_spaces
        self._profile = _NONE if count_spaces or callable(normalizer) else PROFILES[normalizer]
        direct = not count_spaces and not callable(normalizer)
        self.raw_table = _table(self._profile, unit, raw=True) if direct else None
        self.prepared_table = _table(self._profile, unit, raw=False, count_spaces=count_spaces)

    def prepare(self, text: str) -> str:
        if self.raw_table is not None:
            return self._profile.prepare(text)
        return normalize(text, self._normalizer).strip()

    def tokens(self, text: str) -> list[str]:
        return self.split(self.spaced(text))

    def spaced(self, text: str) -> str:
        """The text's tokens, with one space between them."""
        spaced = None if self.raw_table is None else calls.spaced_tokens(text, self.raw_table)
        if spaced is None:
            spaced = calls.spaced_tokens(self.prepare(text), self.prepared_table)
            assert spaced is not None
        return spaced

    def split(self, spaced: str) -> list[str]:
        # A character token may itself be a space.
        return list(spaced[::2]) if self._unit == "char" else spaced.split()


_named_tokenizer = cache(Tokenizer)


def tokenizer(normalizer: Normalizer, unit: Unit, count_spaces: bool = False) -> Tokenizer:
    require_choice("unit", unit, UNITS)
    if count_spaces and unit != "char":
        raise InputError(f"spaces can be counted only with the unit 'char', not {unit!r}")
    if callable(normalizer):
        return Tokenizer(normalizer, unit, count_spaces)
    require_choice("normalisation profile", normalizer, PROFILES)
    return _named_tokenizer(normalizer, unit, bool(count_spaces))


def normalize(text: str, profile: Normalizer = "basic") -> str:
    """The text as it is scored.

    `profile` is "basic", "none", or a function from text to text.

    >>> normalize("[noise] It’s -3.5°, isn't it?")
    "it's -3.5° isn't it"
    """
    if not isinstance(text, str):
        raise InputError(f"normalize takes one string, not {quote(text)}")
    if callable(profile):
        result = profile(text)
        if not isinstance(result, str):
            raise InputError(
                f"the normaliser returned {quote(result)} for {quote(text)}; "
                "it must return a string"
            )
        return _NONE.prepare(result)
    if profile == "none":
        return _NONE.prepare(text)
    return tokenizer(profile, "word").spaced(text)


@cache
def _table(profile: Profile, unit: Unit, raw: bool, count_spaces: bool = False) -> scanner.Table:
    marks = [_mark_record(char, mark, unit) for char, mark in profile.marks.items()]
    return scanner.Table(partial(_entry, profile, unit, raw, count_spaces), marks)


def _entry(profile: Profile, unit: Unit, raw: bool, count_spaces: bool, written: str) -> int:
    char = profile.prepare_alone(written) if raw else written
    if char is None:
        return scanner.unscannable_entry()
    if char in profile.marks:
        return scanner.mark_entry(list(profile.marks).index(char), profile.marks[char].kind)
    kept, kind, script = profile.describe(char)
    if kept or (count_spaces and kind == SPACE):
        return _kept_entry(char, kind, script, unit)
    return scanner.separator_entry(kind)


def _kept_entry(char: str, kind: int, script: str, unit: Unit) -> int:
    joins = unit == "word" or (unit == "mixed" and kind != UNSPACED)
    return scanner.kept_entry(ord(char), kind, SCRIPTS.index(script), joins)


def _mark_record(char: str, mark: Mark, unit: Unit) -> tuple[int, list[int]]:
    contexts = [scanner.context(*map(_kind_bits, context)) for context in mark.contexts]
    return _kept_entry(char, mark.kind, mark.script, unit), contexts


def _kind_bits(kinds: Iterable[int]) -> int:
    return sum(1 << kind for kind in kinds)
