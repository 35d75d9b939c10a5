"""Read a text's markup before a profile strips it: choices, `(optional)` words, `frag-`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from typing import Any, NamedTuple, TypeAlias

from misheard.lazy import lazy_pattern
from misheard.text.characters import DIGIT, HAN_OR_KANA, LETTER, classify
from misheard.text.choices.alternatives import Choice, Part, has_choices, parse
from misheard.text.choices.glm_rules import Glm, Role

_LETTER = rf"[^\W_{HAN_OR_KANA}]"
# Not the parentheses of word(s).
_OPTIONAL = lazy_pattern(rf"(?<!{_LETTER})[(（]([^()（）]*[^()（）\s]\s*)[)）](?!{_LETTER})")
_CLOSING = r"""[,.;:?!"”，。；：？！、]*(?!\S)"""
# A hyphen before a digit is a sign.
_FRAGMENT = re.compile(rf"(?<!\S)(?:-([^\W\d_]\S*)|(\S*[^\W_])-(?={_CLOSING}))")
_HYPHEN_AT_EDGE = re.compile(r"(?<!\w)-\w|\w-(?!\w)")


class Markup(NamedTuple):
    """Which notations one side's texts use. `format` selects among a GLM's sections."""

    braces: bool = False
    optional_words: bool = False
    fragments: bool = False
    glm: Glm | None = None
    format: str = "lines"

    @property
    def signs(self) -> str:
        """A text that has none of these characters is plain, unless a GLM changes it."""
        in_use = {"{}": self.braces, "(（": self.optional_words, "-": self.fragments}
        return "".join(signs for signs, used in in_use.items() if used)


class Marked(NamedTuple):
    """Text that is optional, or a fragment that has lost its `start` or `end`, without markup."""

    text: str
    optional: bool = False
    lost: str = ""


Piece: TypeAlias = str | Marked | Choice[Any]
# The pieces along one way through all the choices.
Path: TypeAlias = list[str | Marked]


def is_plain(text: str, markup: Markup, side: Role) -> bool:
    """Whether the text has no markup, and so can be scored as it stands."""
    return not (
        (markup.braces and has_choices(text))
        or (markup.optional_words and ("(" in text or "（" in text))
        or (markup.fragments and "-" in text and _HYPHEN_AT_EDGE.search(text))
        or (markup.glm and markup.glm.rewriter(side, markup.format).changes(text))
    )


def offers_choices(texts: Iterable[str], markup: Markup) -> bool:
    return markup.braces and any(map(has_choices, texts))


def read_markup(text: str, markup: Markup, side: Role) -> list[Piece]:
    pieces: list[Piece] = list(parse(text)) if markup.braces else [text]
    if markup.optional_words:
        pieces = _replaced(pieces, _optional_words)
    if markup.glm:
        rewrite = markup.glm.rewriter(side, markup.format).parts
        pieces = _replaced(pieces, lambda piece: _marked(rewrite(piece.text), piece.optional))
        if markup.optional_words:
            pieces = _replaced(pieces, _optional_words)
    return _replaced(pieces, _fragments) if markup.fragments else pieces


def count_paths(pieces: Iterable[Piece], most: int) -> int:
    """How many ways there are through the choices, or any number above `most` if more."""
    count = 1
    for piece in pieces:
        if isinstance(piece, Choice):
            count *= sum(count_paths(option, most) for option in piece.options)
            if count > most:
                break
    return count


def list_paths(pieces: Iterable[Piece]) -> list[Path]:
    paths: list[Path] = [[]]
    for piece in pieces:
        if isinstance(piece, Choice):
            endings = [path for option in piece.options for path in list_paths(option)]
            paths = [path + ending for path in paths for ending in endings]
        else:
            for path in paths:
                path.append(piece)
    return paths


def join_path(path: Sequence[str | Marked]) -> str:
    """A path's text. Braces separate words, but not punctuation or Chinese that touch them."""
    texts: list[str] = []
    for piece in path:
        if text := piece if isinstance(piece, str) else piece.text:
            if texts and _is_in_word(texts[-1][-1]) and _is_in_word(text[0]):
                texts.append(" ")
            texts.append(text)
    return " ".join("".join(texts).split())


def _is_in_word(char: str) -> bool:
    return char.isalnum() and (char.isascii() or classify(char)[0] in (LETTER, DIGIT))


def _replaced(pieces: Iterable[Piece], replace: Callable[[Marked], list[Piece]]) -> list[Piece]:
    found: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Choice):
            found.append(Choice([_replaced(option, replace) for option in piece.options]))
        else:
            found += replace(Marked(piece) if isinstance(piece, str) else piece)
    return found


def _piece(text: str, optional: bool, lost: str = "") -> list[Piece]:
    return [Marked(text, optional, lost) if lost or optional else text] if text else []


def _marked(parts: list[Part], optional: bool) -> list[Piece]:
    return _replaced(parts, lambda piece: _piece(piece.text, optional))


def _optional_words(piece: Marked) -> list[Piece]:
    texts = enumerate(_OPTIONAL.split(piece.text))
    return [each for at, text in texts for each in _piece(text, piece.optional or at % 2 == 1)]


def _fragments(piece: Marked) -> list[Piece]:
    texts = zip(_FRAGMENT.split(piece.text), cycle(("", "start", "end")))
    return [each for text, lost in texts for each in _piece(text, piece.optional, lost)]
