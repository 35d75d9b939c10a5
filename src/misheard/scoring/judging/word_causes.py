"""The cause that the words of one mishearing show by themselves: the first of `RULES` that fits."""

import re
from collections.abc import Callable
from typing import NamedTuple

from misheard.text.lexicon import Lexicon, Tokens
from misheard.text.sounds import HOMOPHONE, NEAR, is_transliterated, script_of

_DIGIT = re.compile(r"\d")


class Reason(NamedTuple):
    """A cause and its kind. `was_heard` tells whether the hypothesis follows the speech there."""

    cause: str
    detail: str = ""
    was_heard: bool = False


HEARD_NUMBER = Reason("number", was_heard=True)


class Mishearing:
    """Some tokens that were heard as others, such as "metformin" as "met foreman".

    Where tokens are characters, `words` has the reference's whole words around them, and `heard`
    is the hypothesis's text in their place. Elsewhere those are the tokens themselves.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        keeps_hesitations: bool,
        ref: Tokens,
        hyp: Tokens,
        words: Tokens = (),
        heard: str = "",
    ) -> None:
        self.letters = "".join([*ref, *hyp])
        self.is_in_letters = not words and self.letters.isascii()
        self.lexicon = lexicon.for_letters() if self.is_in_letters else lexicon
        # One that outlasts a profile that drops them is a word: "metformin ER".
        self.hesitations = self.lexicon.language.hesitations if keeps_hesitations else ()
        self.ref, self.hyp = ref, hyp
        self.words = words or ref
        self.heard = ([heard] if heard else []) if words else hyp
        self.is_in_characters = bool(words)
        self._likeness: str | None = None

    def reason(self) -> Reason:
        for rule in RULES:
            if found := rule(self):
                return found
        return Reason("other")

    @property
    def likeness(self) -> str:
        if self._likeness is None:
            by_character = self.lexicon.pairs_characters
            ref, hyp = (self.ref, self.hyp) if by_character else (self.words, self.heard)
            self._likeness = self.lexicon.likeness(ref, hyp) if ref and hyp else ""
        return self._likeness

    def is_rare(self, word: str) -> bool:
        """Everyday English is not rare for standing inside Chinese, nor is a drawn-out "ohh"."""
        lexicon = self.lexicon.for_letters() if word.isascii() else self.lexicon
        return lexicon.is_rare(word) and not lexicon.is_backchannel(word)


def _hesitation(each: Mishearing) -> Reason | None:
    """One side has only hesitations, and the other no word that could matter."""
    if not (sounds := each.hesitations):
        return None
    words = [word for word in (*each.ref, *each.hyp) if word not in sounds]
    if len(words) == len(each.ref) + len(each.hyp):
        return None
    if not any(side and all(word in sounds for word in side) for side in (each.ref, each.hyp)):
        return None
    return Reason("hesitation") if all(map(each.lexicon.is_function_word, words)) else None


def _backchannel(each: Mishearing) -> Reason | None:
    """One side has only sounds such as "mhm", and the other no word that could matter.

    So is one way to say yes in place of another.
    """
    lexicon = each.lexicon
    if each.ref and each.hyp and lexicon.language.affirmations.issuperset((*each.words, *each.hyp)):
        return Reason("backchannel")
    if not any(map(lexicon.is_backchannel, (*each.words, *each.hyp))):
        return None
    sides = [
        [word for word in side if word not in each.hesitations]
        for side in (each.words if each.ref else (), each.hyp)
    ]
    sounds = {word for side in sides for word in side if lexicon.is_backchannel(word)}
    if not any(side and sounds.issuperset(side) for side in sides):
        return None
    others = (word for side in sides for word in side if word not in sounds)
    return Reason("backchannel") if all(map(lexicon.is_function_word, others)) else None


def _other_number(each: Mishearing) -> Reason | None:
    is_number = each.lexicon.is_number
    if not (each.ref and any(map(is_number, each.hyp))):
        return None
    if not (any(map(is_number, each.words)) or all(map(is_number, each.ref))):
        return None
    # Two forms of "one" are two forms of an article: un and une.
    short, long = sorted(("".join(each.ref), "".join(each.hyp)), key=len)
    is_article = long.isalpha() and long[:-1] == short and each.lexicon.is_function_word(short)
    if is_article and not each.is_in_characters:
        return Reason("function_word", was_heard=True)
    return HEARD_NUMBER


def _word_boundary(each: Mishearing) -> Reason | None:
    if each.ref == each.hyp or "".join(each.ref) != "".join(each.hyp):
        return None
    # A recogniser spells a word that it does not know with the pieces that it does know.
    if len(each.ref) == 1 and each.lexicon.is_unknown_word(each.ref[0]):
        return Reason("rare_word", was_heard=True)
    kind = "split" if len(each.ref) < len(each.hyp) else "joined"
    return Reason("word_boundary", kind, was_heard=True)


def _other_spelling(each: Mishearing) -> Reason | None:
    if not (each.ref and each.heard) or each.is_in_letters:
        return None
    kind = each.lexicon.other_spelling(each.words, each.heard, each.likeness)
    return Reason("formatting", kind, was_heard=True) if kind else None


def _translated(each: Mishearing) -> Reason | None:
    """An everyday word is in Roman letters on one side only, and is not the same word."""
    said, heard = "".join(each.ref), "".join(each.hyp)
    if said.isascii() == heard.isascii() or min(len(said), len(heard)) < 2:
        return None
    other = heard if said.isascii() else said
    if not each.letters.isalpha() or any(script_of(letter) == "LATIN" for letter in other):
        return None
    if any(map(each.is_rare, each.words)) or is_transliterated(said, heard):
        return None
    return Reason("wrong_language", "word")


def _typing_slip(each: Mishearing) -> Reason | None:
    """The reference has a word that no dictionary does, and the hypothesis spells it properly."""
    if len(each.ref) == len(each.hyp) == 1 and each.lexicon.is_misspelling(*each.ref, *each.hyp):
        return Reason("reference", "typing slip", was_heard=True)
    return None


def _figure(each: Mishearing) -> Reason | None:
    if each.is_in_characters or not _DIGIT.search(each.letters):
        return None
    return None if each.likeness == HOMOPHONE else Reason("number", was_heard=bool(each.likeness))


def _function_word(each: Mishearing) -> Reason | None:
    # A character inside a longer word is not a function word, though it may be one elsewhere.
    words = [*each.words, *each.hyp] if each.ref else each.hyp
    if not all(map(each.lexicon.is_function_word, words)):
        return None
    # Function words are so short that most of them are near each other in sound.
    if each.likeness and each.likeness != NEAR:
        return Reason("sound_alike", each.likeness, was_heard=True)
    return Reason("function_word", was_heard=bool(each.likeness))


def _word_ending(each: Mishearing) -> Reason | None:
    lexicon = each.lexicon
    if not lexicon.has_other_ending(each.words, each.heard):
        return None
    forms = [*each.words, *each.hyp]
    is_rare = lexicon.rare_forms_are_rare_words and all(map(lexicon.is_rare, forms))
    return Reason("rare_word" if is_rare else "word_ending", was_heard=True)


def _rare_word(each: Mishearing) -> Reason | None:
    if not any(map(each.is_rare, each.words)):
        return None
    return Reason("rare_word", was_heard=bool(each.likeness))


def _sound_alike(each: Mishearing) -> Reason | None:
    return Reason("sound_alike", each.likeness, was_heard=True) if each.likeness else None


def _number_for_a_word(each: Mishearing) -> Reason | None:
    """A number is lost or added. In many languages, "one" is also an article."""
    numbers = filter(each.lexicon.is_number, each.words if each.ref else each.hyp)
    return None if all(map(each.lexicon.is_function_word, numbers)) else Reason("number")


RULES: list[Callable[[Mishearing], Reason | None]] = [
    _hesitation,
    _backchannel,
    _other_number,
    _word_boundary,
    _other_spelling,
    _translated,
    _typing_slip,
    _figure,
    _function_word,
    _word_ending,
    _rare_word,
    _sound_alike,
    _number_for_a_word,
]
