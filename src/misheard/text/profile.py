"""What a normalisation profile consists of, and the one that changes least."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from unicodedata import combining

from misheard.text.characters import KINDS, SPACE, classify, may_combine, normal_form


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


class Profile:
    """Normalisation in two steps: `prepare` the whole text, then keep or drop each character.

    Most texts skip the first step, because `prepare_alone` gives its effect character by character.
    As it stands, this is the profile `none`.
    """

    marks: Mapping[str, Mark] = {}
    # Separators that `prepare_alone` judges rightly, except in these contexts.
    doubtful: Mapping[str, Mark] = {}
    # Brackets whose plain tags `prepare` drops, so that the scanner may.
    tag_openers = ""

    def prepare(self, text: str) -> str:
        return normal_form("NFC", text)

    def prepare_alone(self, char: str) -> str | None:
        """What `prepare` makes of this character wherever it stands, unless that depends.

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
