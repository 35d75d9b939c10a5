"""English words, which are compared by their phonemes."""

from collections.abc import Sequence

from misheard.kernels.calls import text_distance
from misheard.text.languages.english.number_words import TEENS, TENS, UNITS
from misheard.text.lexicon import Lexicon, Tokens
from misheard.text.pronunciation import phonemes
from misheard.text.sounds import HOMOPHONE, NEAR, compared

# The share of their phonemes in which near words may differ, and of their broad classes.
_NEAR_PHONEMES = 0.5
_NEAR_CLASSES = 0.25
# All vowels as one, and each voiced consonant as its voiceless twin.
_BROADLY = str.maketrans("AxcWYeEiIoOuUbdgvDzZJ", "aaaaaaaaaaaaaptkfTsSC")
# Two words of so many letters seldom differ in just one.
_LONG_WORD = 8
_SHORTEST_SLIP = 6
_NUMBER_WORDS = {str(value): word for word, value in (UNITS | TEENS | TENS).items()}
# A recogniser may lose the "t" of "don't", and a reader still sees the negation.
_CUT_NEGATIONS = frozenset("don doesn didn isn aren wasn weren haven hasn couldn wouldn".split())


def _phonemes(token: str) -> Sequence[str]:
    """The profile writes numbers in digits, but "4" still sounds like "for"."""
    return phonemes(_NUMBER_WORDS.get(token, token))


class EnglishLexicon(Lexicon):
    rare_forms_are_rare_words = True

    def _is_number(self, word: str) -> bool:
        # These are said for zero, but far more often to exclaim.
        return word not in ("o", "oh") and super()._is_number(word)

    def is_negation(self, word: str) -> bool:
        return super().is_negation(word) or word in _CUT_NEGATIONS

    def is_doubtful_number(self, word: str) -> bool:
        return word == "2nd"

    def has_joined_number(self, ref: Tokens, hyp: Tokens) -> bool:
        said, heard = ("".join([_NUMBER_WORDS.get(x, x) for x in side]) for side in (ref, hyp))
        return said == heard and any(map(str.isalpha, [*ref, *hyp]))

    def is_unknown_word(self, word: str) -> bool:
        return super().is_unknown_word(word) and not phonemes(word)

    def is_misspelling(self, word: str, proper: str) -> bool:
        if phonemes(word) or not (word.isalpha() and self.is_rare(word) and phonemes(proper)):
            return False
        if min(len(word), len(proper)) < _SHORTEST_SLIP or self.has_other_ending([word], [proper]):
            return False
        distance = text_distance(word, proper)
        is_swapped = distance == 2 and sorted(word) == sorted(proper)
        is_one_letter = distance == 1 and len(proper) >= _LONG_WORD
        return is_swapped or is_one_letter

    def likeness(self, ref: Tokens, hyp: Tokens) -> str:
        ours, theirs = list(map(_phonemes, ref)), list(map(_phonemes, hyp))
        if not (all(ours) and all(theirs)):
            return super().likeness(ref, hyp)
        if len(ours) == len(theirs) == 1 and not set(ours[0]).isdisjoint(theirs[0]):
            return HOMOPHONE
        said, heard = ("".join([ways[0] for ways in side]) for side in (ours, theirs))
        if alike := compared(said, heard, _NEAR_PHONEMES):
            return alike
        broadly = compared(said.translate(_BROADLY), heard.translate(_BROADLY), _NEAR_CLASSES)
        return NEAR if broadly else ""
