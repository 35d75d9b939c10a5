"""The lexicons of the languages that need only a few rules of their own."""

import re
from collections.abc import Iterator

from misheard.text.languages.language import Language
from misheard.text.lexicon import HanLexicon, Lexicon, Tokens, UnspacedLexicon
from misheard.text.segmentation import sudachi
from misheard.text.sounds import HOMOPHONE

_KANJI = re.compile("[\u3400-\u9fff]")
_HIRAGANA = "".join(map(chr, range(ord("ぁ"), ord("ゖ") + 1)))
# A term is written in kanji or in katakana, and hiragana stand between terms.
_JAPANESE_TERM = re.compile("[\u3400-\u9fff々]{2,}|[ァ-ヺー]{3,}")
_KOREAN_PARTICLE = re.compile(r"(?<=\w\w)(?:에서|에게|으로|[은는을를과와의에])$")


class ArabicLexicon(Lexicon):
    def other_spelling(self, ref: Tokens, hyp: Tokens, likeness: str) -> str:
        # Every sound is spelled, so two words that sound the same are one word.
        return "spelling" if likeness == HOMOPHONE else super().other_spelling(ref, hyp, likeness)


class GermanLexicon(Lexicon):
    capitals_show_names = False


class KoreanLexicon(Lexicon):
    """A word is written with its particles and endings, which spaces may also set apart."""

    def _is_rare(self, word: str) -> bool:
        known, stem = self.frequencies, self.stem
        if not (known and stem) or not known.is_rare(word) or self.is_number(word):
            return False
        return known.is_rare(stem(word))

    def has_other_ending(self, ref: Tokens, hyp: Tokens) -> bool:
        return bool(ref and hyp) and super().has_other_ending(["".join(ref)], ["".join(hyp)])

    def as_hotword(self, word: str, is_name: bool, references: str) -> str:
        return _KOREAN_PARTICLE.sub("", word)


class LetterLexicon(UnspacedLexicon):
    """In Thai and its neighbours, a token is one letter."""

    tokens_per_word = 4
    shows_words = False
    not_negations = "อย่าง"


class JapaneseLexicon(HanLexicon):
    tokens_per_word = 2
    pairs_characters = False
    shows_words = False
    not_negations = "非常|未来|少ない|危ない"

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        if sudachi.is_installed():
            self.segmenter = "sudachi"
        else:
            self.missing_extra = 'Most causes in Japanese need the extra "ja": pip install ".[ja]"'

    def sounds(self, tokens: Tokens) -> str:
        text = "".join(tokens)
        return super().sounds([sudachi.readings(text) if self.segmenter else text])

    def other_spelling(self, ref: Tokens, hyp: Tokens, likeness: str) -> str:
        """Kana for kanji, or for other kana. Other kanji with the same reading are another word."""
        said, heard = set("".join(ref)), set("".join(hyp))
        are_kanji = all(any(map(_KANJI.match, own)) for own in (said - heard, heard - said))
        return "script" if likeness == HOMOPHONE and not are_kanji else ""

    def has_other_ending(self, ref: Tokens, hyp: Tokens) -> bool:
        stem, other = ("".join(side).rstrip(_HIRAGANA) for side in (ref, hyp))
        return bool(stem) and stem == other

    def is_phrase(self, word: str) -> bool:
        # Hiragana end a verb or an adjective, whose every form a list cannot have.
        return word[-1] in _HIRAGANA

    def terms(self, text: str) -> Iterator[tuple[int, str, bool]]:
        return ((term.start(), term[0], False) for term in _JAPANESE_TERM.finditer(text))
