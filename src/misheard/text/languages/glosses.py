"""Glosses: a word in another script, in round brackets, as in 库莫(Cuomo) and 한자(漢字).

A speaker may say a gloss or leave it out. So it stays in the text, and a reading lets the other
side do without it.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from misheard.lazy import lazy_pattern
from misheard.text.characters import is_ideograph_or_syllable
from misheard.text.languages.english.negations import NEGATIONS
from misheard.text.languages.symbols import UNITS
from misheard.text.scanning import mixed_tokens

HAS_BRACKET = re.compile("[(（]")

# Names, which may hold digits as COVID-19 does, but no figure of their own and no sign.
_NAMES = lazy_pattern(r"[^\W\d](?:[^\W\d]|[-.,'’·& \u0300-\u036f]|(?<![ ,.])\d)*")
_SYMBOLS = frozenset(unit.symbol for unit in UNITS)
# This many characters on each side of a gloss hold the token beside it.
_CONTEXT = 30


class _Gloss(NamedTuple):
    """A normalised gloss, with the tokens on each side. Any particle ends the one before."""

    before: str
    text: str
    particle: str
    after: str


class Glosses:
    """The glosses of a language. `script` is its own letters, as the inside of a character class.

    If it `has_particles`, the letters straight after a gloss belong to the word before it.
    """

    def __init__(self, script: str, has_particles: bool = False) -> None:
        particle = f"[{script}]*" if has_particles else ""
        self._bracketed = lazy_pattern(
            rf"(?<=\S)\s*[(（](?P<gloss>[^()（）{script}]{{1,200}})[)）](?P<particle>{particle})"
        )

    def after_particles(self, written: str) -> str:
        """The text with its words whole: 서울(Seoul)에 becomes 서울에 (Seoul)."""

        def move(found: re.Match[str]) -> str:
            is_gloss = _is_gloss(found["gloss"])
            return f"{found['particle']} ({found['gloss']})" if is_gloss else found[0]

        return self._bracketed.sub(move, written) if HAS_BRACKET.search(written) else written

    def readings(
        self, normalize: Callable[[str], str], written: str, other: str
    ) -> Iterator[tuple[str, str]]:
        """Each gloss with the token beside it, which ties it to its place; and that token alone."""
        ours = list(self._find(normalize, written)) if HAS_BRACKET.search(written) else []
        if not ours:
            return
        theirs = list(self._find(normalize, other))
        their_tokens = set(mixed_tokens(normalize(other)))
        for before, gloss, particle, after in ours:
            # Where both sides have a gloss, they must agree.
            if any(before == each.before or (after and after == each.after) for each in theirs):
                continue
            # The other side may be spaced otherwise, so that its own token ends here.
            for token in {before, *(each for each in their_tokens if each[-1] == before[-1:])}:
                yield f"{token} {gloss}", token
            yield f"{gloss} {after}", after
            if particle:
                yield f"{before} {gloss}", f"{before.removesuffix(particle)} {gloss} {particle}"

    def _find(self, normalize: Callable[[str], str], written: str) -> Iterator[_Gloss]:
        for found in self._bracketed.finditer(written):
            start, end = found.span()
            if _is_gloss(found["gloss"]):
                word = written[max(0, start - _CONTEXT) : start] + found["particle"]
                before = "".join(mixed_tokens(normalize(word))[-1:])
                after = "".join(mixed_tokens(normalize(written[end : end + _CONTEXT]))[:1])
                yield _Gloss(before, normalize(found["gloss"]), found["particle"], after)


def _is_gloss(bracketed: str) -> bool:
    """Whether it only names something, unlike (5 mg), (mmHg), (A) and (no sugar)."""
    text = bracketed.strip().lower()
    if not _NAMES.fullmatch(text) or text in _SYMBOLS or not NEGATIONS.isdisjoint(text.split()):
        return False
    return sum(map(str.isalpha, text)) > 2 or is_ideograph_or_syllable(text[0])
