"""NIST's notation for more than one right answer: `{ a / b c / @ }`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Generic, TypeAlias, TypeVar

from misheard.errors import InputError, quote

Item = TypeVar("Item")

DEEPEST = 20
NOTHING = "@"
# A tight {word} is a tag, such as TED-LIUM's {NOISE}, and offers no choice.
_TAG = r"\{[^\s{}/]*\}"
_BRACE = re.compile(rf"{_TAG}|([{{}}])")
_SPACED_SLASH = re.compile(r"(?<=\s)/|/(?=\s)")
_SLASH = re.compile("/")


class Choice(Generic[Item]):
    """Any one of `options`, each a sequence of items and further choices. `@` is an empty one."""

    __slots__ = ("options",)

    def __init__(self, options: list[list[Item | Choice[Item]]]) -> None:
        self.options = options

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choice) and self.options == other.options

    def __repr__(self) -> str:
        return f"Choice({self.options!r})"


Part: TypeAlias = str | Choice[str]


def has_choices(text: str) -> bool:
    """Whether the text has a brace that `parse` would read, or refuse."""
    return ("{" in text or "}" in text) and any(_BRACE.findall(text))


def parse(text: str) -> list[Part]:
    """Split a text into its choices and the plain parts between them, which keep their spaces."""
    levels: list[list[Part]] = [[]]
    opened: list[int] = []
    start = 0
    for brace in _BRACE.finditer(text):
        if not brace[1]:
            continue
        at = brace.start()
        if at > start:
            levels[-1].append(text[start:at])
        start = at + 1
        if brace[1] == "{":
            if len(opened) == DEEPEST:
                raise InputError(f"alternatives are nested more than {DEEPEST} deep; flatten them")
            opened.append(at)
            levels.append([])
        elif opened:
            opened.pop()
            choice = _choice(levels.pop())
            levels[-1].append(choice)
        else:
            raise _unbalanced("a } that closes nothing", text[max(at - 30, 0) : start])
    if opened:
        raise _unbalanced("a { that is never closed", text[opened[-1] : opened[-1] + 30])
    if start < len(text):
        levels[0].append(text[start:])
    return levels[0]


def unparse(parts: Iterable[Part]) -> str:
    """The parts as a text with braces again, with one space around each word and sign."""
    words = []
    for part in parts:
        if isinstance(part, str):
            words += part.split()
        else:
            words += "{", " / ".join(unparse(option) or NOTHING for option in part.options), "}"
    return " ".join(words)


def _choice(inside: list[Part]) -> Choice[str]:
    # Where some slashes have a space, the others belong to words, as in { 1/2 / half }.
    spaced = any(isinstance(part, str) and _SPACED_SLASH.search(part) for part in inside)
    slash = _SPACED_SLASH if spaced else _SLASH
    options: list[list[Part]] = [[]]
    for part in inside:
        if isinstance(part, str):
            first, *others = slash.split(part)
            options[-1].append(first)
            options += [[other] for other in others]
        else:
            options[-1].append(part)
    return Choice([_trimmed(option) for option in options])


def _trimmed(option: list[Part]) -> list[Part]:
    if option and isinstance(option[0], str):
        option[0] = option[0].lstrip()
    if option and isinstance(option[-1], str):
        option[-1] = option[-1].rstrip()
    return [] if option == [NOTHING] else [part for part in option if part]


def _unbalanced(brace: str, excerpt: str) -> InputError:
    return InputError(
        f"unbalanced braces: {quote(excerpt)} has {brace}; write alternatives as {{ a / b c / @ }}"
    )
