"""The marks that corpora write into their texts, other than the tags that `basic` drops."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_HANGUL = "[가-힣]"
_HAN = "[\u3400-\u9fff]"
_JAPANESE = "[\u3040-\u30ff\u3400-\u9fff]"
_SAID, _WRITTEN = r"\g<start>\g<said>\g<end>", r"\g<start>\g<written>\g<end>"
_DEEPEST_NESTING = 5


class CorpusMarks(NamedTuple):
    """How one corpus marks its texts.

    Attributes:
        signs: Patterns that only its texts have. Each starts with a plain character, so that
            texts without it are passed over quickly.
        rules: Patterns and what replaces them, in order.
        doubles: A pattern for two spellings of the same words, `said` and `written`, with the
            letters of those words that are outside it, `start` and `end`.
    """

    name: str
    signs: Sequence[str]
    rules: Sequence[tuple[str, str]]
    doubles: str = ""

    def with_choices(self, text: str) -> str:
        """The text without its marks, and with each double spelling as alternatives."""
        return self._rewritten(text, f"{{ {_WRITTEN} / {_SAID} }}")

    def as_said(self, text: str) -> str:
        """A text that has a sign of these marks without them, and any other as it is."""
        return self._rewritten(text, _SAID) if has_sign(self.signs, text) else text

    def _rewritten(self, text: str, double: str) -> str:
        rules = [(self.doubles, double), *self.rules] if self.doubles else self.rules
        for _ in range(_DEEPEST_NESTING):
            before = text
            for pattern, replacement in rules:
                text = re.sub(pattern, replacement, text)
            if text == before:
                break
        return text


def has_sign(signs: Sequence[str], text: str) -> bool:
    return any(sign.lstrip("\\")[0] in text and re.search(sign, text) for sign in signs)


_ALL = (
    CorpusMarks(
        "Switchboard",
        [r"\[(?i:laughter-\S|vocalized-noise\]|(?<=[a-z]\[)[a-z']+\]-)"],
        [
            (r"(?<![^\s-])\[([^\s/\[]+)/[^\s/\]]+\]", r"\1"),  # what was said, and what was meant
            (r"(?<=\w)\[[\w']+\]-|-\[[\w']+\](?=[\w'])", "-"),  # the unsaid part of a word
            (r"\{([\w'-]+)\}", r"\1"),  # a coined word
            (r"(?<=[A-Za-z])_\d\b", ""),  # a variant pronunciation
        ],
    ),
    CorpusMarks(
        "KsponSpeech",
        [
            rf"\)/\([^()]{{0,50}}{_HANGUL}",
            rf"/(?<=(?<!\S)[blnou]/) {_HANGUL}",
            rf"/(?:(?<={_HANGUL} [blnou]/)|(?<={_HANGUL}. [blnou]/))(?!\S)",
        ],
        [
            (r"(?<![^\s(])[blnou]/(?!\w)", ""),  # breath, laughter, noise, overlap, unclear
            (rf"(?<={_HANGUL})[/+*]{{1,3}}(?![^\s).,?!])", ""),  # a filler, a repeat, a doubt
        ],
        rf"(?P<start>{_HANGUL}{{0,20}})\((?P<written>[^(){{}}/]+)\)"
        rf"/?\((?P<said>[^(){{}}/]+)\)(?P<end>{_HANGUL}*)",
    ),
    CorpusMarks(
        "CSJ",
        [rf"\((?:[FDWA?]|D2) {_JAPANESE}"],
        [
            (rf"<[A-Z]*{_JAPANESE}+>|<[HQ]>|<P[ :][\d.:-]+>|\(\?\)", ""),  # sounds and pauses
            (r"\(\? ([^(),]+),[^()]*\)", r"\1"),  # the likeliest of several guesses
            (r"\((?:[A-Z笑泣咳]|D2|\?(?![^()]*,)) ([^();]*)\)", r"\1"),
        ],
        r"(?P<start>)\([AWKB] (?P<said>[^(){};]+);(?P<written>[^(){};]+)\)(?P<end>)",
    ),
    CorpusMarks(
        "Chinese corpora",
        [r"\[(?:SONANT|ENS|[*+])\]", r"<[-_%$#]>", rf"&{_HAN}&"],
        [
            (r"<[-_]>", ""),
            (rf"&({_HAN}+)&", r"\1"),  # said under another's speech
            (rf"(?<={_HAN})\+(?![\d\]])|(?<![\w\[+])\+(?={_HAN})", ""),  # overlap
        ],
    ),
)
CORPUS_MARKS = {marks.name: marks for marks in _ALL}
