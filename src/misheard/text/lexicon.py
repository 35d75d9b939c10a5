"""What is known of one language's words, for judging how they were misheard."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, groupby, permutations
from typing import TypeAlias

from misheard.lazy import lazy_pattern
from misheard.registry import load
from misheard.text.backchannels import is_backchannel
from misheard.text.capitals import is_everyday, names_in
from misheard.text.characters import HAN_OR_KANA
from misheard.text.frequency import Frequencies, frequencies
from misheard.text.grammar import is_function_word, stemmer
from misheard.text.languages import LANGUAGES
from misheard.text.languages.language import Language, any_of
from misheard.text.segmentation.segmenters import library_cut
from misheard.text.sounds import NEAR_LETTERS, compared, is_transliterated, sounds_of

Tokens: TypeAlias = Sequence[str]

# Tokens on each side of a difference that are read with it, where words are not set apart.
CONTEXT = 5
_SHORTEST_STEM = 5
_WORD = re.compile(r"\w+")
_DIGIT = re.compile(r"\d")
_HAN_OR_KANA = lazy_pattern(f"[{HAN_OR_KANA}]+")


def lexicon_of(code: str | None) -> "Lexicon":
    """A new lexicon, with caches of its own. With no language it knows only letters."""
    language = LANGUAGES[code] if code else Language("")
    lexicon: Lexicon = load(language.lexicon)(language)
    return lexicon


class Lexicon:
    """The words of a language that is written with spaces. `Language.lexicon` may name a subclass.

    Attributes:
        tokens_per_word: About how many tokens a word has.
        segmenter: The library that finds its words, if it needs one and that is installed.
        pairs_characters: Whether each character has a sound, so that the sides are cut in step.
        shows_words: Whether a few tokens can be read alone, or with the rest of their words.
        capitals_show_names: Whether only names and sentences start with a capital.
        rare_forms_are_rare_words: Whether a word with a rare form is likely to be rare itself.
        missing_extra: What to tell a user who lacks a package that the causes need.
    """

    tokens_per_word: float = 1
    segmenter: str | None = None
    pairs_characters = True
    shows_words = True
    capitals_show_names = True
    rare_forms_are_rare_words = False
    missing_extra = ""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.code = language.code or None
        self.is_number = cache(self._is_number)
        self.opposites = cache(self._opposites)
        self.is_rare = cache(self._is_rare)
        self.is_function_word = cache(lambda word: is_function_word(word, self.code))
        self.is_backchannel = cache(lambda word: is_backchannel(word, self.code))
        # The same references come up for each system.
        self.word_starts = cache(self._word_starts)

    @cached_property
    def frequencies(self) -> Frequencies | None:
        return frequencies(self.code)

    @cached_property
    def stem(self) -> Callable[[str], str] | None:
        return stemmer(self.code)

    @property
    def is_unspaced(self) -> bool:
        return self.tokens_per_word > 1

    def for_letters(self) -> "Lexicon":
        """The lexicon for words in ASCII, which may be another language's."""
        return self

    def _is_number(self, word: str) -> bool:
        is_number = self.language.is_number
        return bool(_DIGIT.search(word) or (is_number and is_number(word)))

    def _is_rare(self, word: str) -> bool:
        known = self.frequencies
        return bool(known and len(word) > 1 and known.is_rare(word) and not self.is_number(word))

    def is_unknown_word(self, word: str) -> bool:
        """Whether a recogniser that splits this word must have spelled it from pieces."""
        known = self.frequencies
        return known is not None and not (self.language.ignore_spacing or known.zipf(word))

    def is_misspelling(self, word: str, proper: str) -> bool:
        """Whether a word is surely a slip for another. That takes a dictionary with rare words."""
        return False

    def likeness(self, ref: Tokens, hyp: Tokens) -> str:
        """How two runs of tokens sound alike, such as "homophone" or "tone only"; or nothing."""
        return compared(self.sounds(ref), self.sounds(hyp), NEAR_LETTERS)

    def sounds(self, tokens: Tokens) -> str:
        return "".join([sounds_of(token, self.language.code) for token in tokens])

    def letters(self, tokens: Tokens) -> str:
        """The tokens as a string in which a like sound is likely to be a like letter."""
        return "".join(tokens)

    def other_spelling(self, ref: Tokens, hyp: Tokens, likeness: str) -> str:
        """How the sides are one word written in two ways, "script" or "spelling"; or nothing."""
        said, heard = "".join(ref), "".join(hyp)
        may_be_foreign = not (likeness or (said + heard).isascii())
        return "script" if may_be_foreign and is_transliterated(said, heard) else ""

    def has_other_ending(self, ref: Tokens, hyp: Tokens) -> bool:
        """Whether the sides are two forms of one word."""
        is_one_word = len(ref) == len(hyp) == 1
        return bool(is_one_word and self.stem and self.stem(ref[0]) == self.stem(hyp[0]))

    def negations(self, tokens: Tokens, run: range) -> int:
        """The negations in a run, but not those that only repeat one beside it: "no, nothing"."""
        found = set(filter(self.is_negation, tokens[run.start : run.stop]))
        if not found:
            return 0
        beside = [*tokens[max(0, run.start - 2) : run.start], *tokens[run.stop : run.stop + 2]]
        if any(map(self.is_negation, beside)):
            found -= self.language.refusals
        return len(found.difference(beside))

    def is_negation(self, word: str) -> bool:
        return word.removesuffix("'s") in self.language.negations or word in self.language.refusals

    def words_in(self, tokens: Tokens) -> set[str]:
        """The words that a few tokens are."""
        return set(tokens)

    def _opposites(self, word: str) -> set[str]:
        found = set(self._opposite_parts.get(word, ()))
        for cut in range(len(word) + 1):
            for other in self._opposite_parts.get(f"{word[:cut]}-", ()):
                # A short word is not the opposite of each that ends in it: "unless".
                if (cut and other != "-") or len(word) - cut >= _SHORTEST_STEM:
                    found.add(other[:-1] + word[cut:])
        return found

    @cached_property
    def _opposite_parts(self) -> dict[str, list[str]]:
        """Each word or beginning of the language's `opposites`, with its counterparts."""
        parts: dict[str, list[str]] = {}
        for pair in self.language.opposites:
            for own, other in permutations(pair.split("|")):
                parts.setdefault(own, []).append(other)
        return parts

    def is_doubtful_number(self, word: str) -> bool:
        """Whether a number that stands alone is more often another word."""
        return word.isalpha() and (self.is_function_word(word) or self.is_negation(word))

    def has_joined_number(self, ref: Tokens, hyp: Tokens) -> bool:
        """Whether the sides differ only in that a number's word is joined to another word."""
        letters = "".join(ref)
        return letters.isalpha() and letters == "".join(hyp)

    def names(self, written: str) -> Iterator[range]:
        """The characters of each name in a text."""
        known, language, words = self.frequencies, self.language, set(_WORD.findall(written))

        def is_plain(word: str) -> bool:
            """A speaker's turn opens with a capital too, and often after no full stop."""
            is_reply = word in language.hesitations or word in language.affirmations
            if is_reply or self.is_negation(word) or self.is_function_word(word):
                return True
            return word in words and is_everyday(word, known)

        for found in names_in(written, known) if self.capitals_show_names else ():
            if not all(map(is_plain, written[found.start : found.stop].lower().split())):
                yield found
        for start, word, is_name in self.terms(written):
            if is_name and not is_everyday(word, known):
                yield range(start, start + len(word))

    def may_gain_negation(self, tokens: Tokens, run: range) -> bool:
        """Whether a negation heard in place of this run of the reference denies anything."""
        return True

    def terms(self, text: str) -> Iterator[tuple[int, str, bool]]:
        """The words of several tokens that may be hotwords: place, word, and if it is a name."""
        yield from ()

    def as_hotword(self, word: str, is_name: bool, references: str) -> str:
        """The form in which to give a word to a recogniser."""
        return word

    def _word_starts(self, tokens: tuple[str, ...]) -> set[int]:
        """The positions among some tokens at which a word starts, and their end."""
        cut = _cut(self.segmenter)
        if len(text := "".join(tokens)) == len(tokens) and _HAN_OR_KANA.fullmatch(text):
            return set(accumulate(map(len, cut(text)), initial=0))
        lengths: list[int] = []
        for is_cut, found in groupby(tokens, lambda x: len(x) == 1 and bool(_HAN_OR_KANA.match(x))):
            run = list(found)
            lengths += map(len, cut("".join(run))) if is_cut else [1] * len(run)
        return set(accumulate(lengths, initial=0))


_cut = cache(library_cut)


class UnspacedLexicon(Lexicon):
    """The words of a language whose tokens are characters or letters.

    Attributes:
        not_negations: A pattern for the words that hold a negation and deny nothing.
    """

    not_negations = "(?!)"

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._negation = re.compile(any_of(sorted(language.negations)))

    def words_in(self, tokens: Tokens) -> set[str]:
        return {"".join(tokens)} if tokens else set()

    def negations(self, tokens: Tokens, run: range) -> int:
        """The negations that overlap a run, or that span the gap where it would be."""
        start = max(0, run.start - CONTEXT)
        text = "".join(tokens[start : run.stop + CONTEXT])
        if not self._negation.search(text):
            return 0
        first, stop = (len("".join(tokens[start:end])) for end in (run.start, run.stop))
        denying = re.sub(self.not_negations, lambda word: " " * len(word[0]), text)
        return sum(x.start() < stop and x.end() > first for x in self._negation.finditer(denying))


class HanLexicon(UnspacedLexicon):
    """What Chinese and Japanese share. Their words in ASCII are English."""

    def for_letters(self) -> Lexicon:
        return self._english

    @cached_property
    def _english(self) -> Lexicon:
        return lexicon_of("en")

    def other_spelling(self, ref: Tokens, hyp: Tokens, likeness: str) -> str:
        return ""

    def has_other_ending(self, ref: Tokens, hyp: Tokens) -> bool:
        return False

    def _is_rare(self, word: str) -> bool:
        known = self.frequencies
        if word.isascii() or known is None:
            return super()._is_rare(word)
        if not known.is_rare(word) or self.is_number(word):
            return False
        if self.is_known_name(word):
            return True
        if known.zipf(word) or self.is_phrase(word):
            return False
        # A segmenter's word may be two of the list's, as 购房者 is. A name's parts are too short.
        halves = ((word[:at], word[at:]) for at in range(2, len(word)))
        return not any(known.zipf(first) and known.zipf(second) for first, second in halves)

    def is_known_name(self, word: str) -> bool:
        return False

    def is_phrase(self, word: str) -> bool:
        """Whether a word that no list has is made of ordinary ones."""
        return False
