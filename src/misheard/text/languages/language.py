"""What the scorer knows about one language."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from misheard.text.basic import BASIC
from misheard.text.bonds import Bonds
from misheard.text.languages.digit_strings import NumberAt
from misheard.text.languages.hesitations import Hesitations, without_marks
from misheard.text.languages.number_terms import Term
from misheard.text.languages.readings import Readings
from misheard.text.languages.regrouping import Regroupings
from misheard.text.languages.spoken_addresses import REACH, SpokenAddresses
from misheard.text.scanning import scan

# How many words on each side show whether capitals are an acronym, or just the text's case.
_CASE_REACH = 2


class _Fields(NamedTuple):
    code: str
    name: str = ""
    rewrite: Callable[[str], str] | None = None
    readings: Readings | None = None
    hesitations: Collection[str] = frozenset()
    negations: Collection[str] = frozenset()
    version: str = "1"
    ignore_spacing: bool = False
    kept_whole: Collection[str] = ()
    is_number: Callable[[str], bool] | None = None
    pronounce: Callable[[list[str]], list[list[str]]] | None = None
    likeness: Callable[[list[str], list[str]], str | None] | None = None
    bonds: Callable[[str], Bonds] | None = None
    prepare: Callable[[str], str] | None = None
    steps: Callable[..., str] | None = None
    options: Collection[str] = ()
    written_readings: Readings | None = None
    lexicon: str = "misheard.text.lexicon:Lexicon"
    dictated: Mapping[str, str] = {}
    regroupings: Sequence[Regroupings] = ()
    is_number_word: Callable[[str], bool] | None = None
    libraries: Callable[[], Sequence[str]] = tuple
    affirmations: frozenset[str] = frozenset()
    refusals: frozenset[str] = frozenset()
    opposites: Sequence[str] = ()
    number_at: NumberAt | None = None
    number_terms: Callable[[], Iterable[Term]] = tuple


class Language(_Fields):
    """A language, and the normalisation profile that its code names. Only `code` is required.

    Attributes:
        code: What users give as `normalize`, such as "de".
        name: Its name in English.
        rewrite: Gives one spelling to what has several, in a text that has been through `basic`.
        readings: Given a few normalised words of one side and of the other, where they differ,
            gives pairs of a piece of the first and a way to say it, such as ("2", "zwei").
        hesitations: Sounds such as "um", which are not scored.
        negations: The words that deny something.
        version: Part of the signature. It must change whenever the profile's output does.
        ignore_spacing: Whether, by default, words may be written together or apart.
        kept_whole: Words that spacing may neither make nor cut, since that would change a
            negation: "sino" is not "si no".
        is_number: Whether a word in lower case is a figure or a number word.
        pronounce: Gives the syllables of each of a list of tokens, such as [["ni3"], ["hao3"]].
        likeness: Says how two lists of syllables sound alike, or gives None.
        bonds: Says which neighbours the profile must see to rewrite a written word. Each distinct
            word and phrase is then rewritten once, which is quicker than rewriting each text.
        prepare: Edits the text as written, before `basic` drops its case and punctuation.
        steps: Replaces `prepare`, `basic`, `rewrite` and the dropping of hesitations. It is given
            the text as written, and `keep_hesitations` and each of `options` as keywords.
        options: Which of "remove_erhua" and "by_reading" `steps` accepts.
        written_readings: Like `readings`, but given those words as they were written. It is for
            profiles that rewrite figures, which then can no longer be told from words.
        lexicon: The class that knows its words, for the causes of errors, as "module:Class".
        dictated: Its names, separated by `|`, for the marks of addresses and strings, as in
            {"@": "arroba"}. The English names count in any language.
        regroupings: Each gives other ways to write a hypothesis, for when it is wrong.
        is_number_word: Whether a word is a number's, other than a scale such as "thousand".
            `readings` do not make one number of two of these with punctuation between them.
        libraries: Gives the name and version of each library that can move a rate, as in "icu77.1".
        affirmations: The words that answer yes.
        refusals: The words that answer no. They deny as `negations` do, but never move a rate.
        opposites: Pairs of words, as in `left|right`, or of beginnings, as in `hyper-|hypo-`.
        number_at: Gives the number in words that starts at one of some normalised tokens.
        number_terms: Gives its units, currencies, months and other words that go with numbers.
    """

    def normalize(self, text: str, keep_hesitations: bool = False, **options: bool) -> str:
        """The text as this language's profile writes it."""
        text = self.addresses.spell(text)
        steps = self.steps or self._steps
        if keep_hesitations or not self._hesitations.is_doubtful(text):
            return steps(text, keep_hesitations=keep_hesitations, **options)
        return without_marks(
            steps(self._hesitations.marked(text), keep_hesitations=False, **options)
        )

    def _steps(self, text: str, keep_hesitations: bool) -> str:
        text = scan(self.prepare(text) if self.prepare else text, BASIC, "word")
        if self.rewrite and (rewritten := self.rewrite(text)) != text:
            text = " ".join(rewritten.split())
        return text if keep_hesitations else self._hesitations.dropped(text)

    def all_bonds(self, word: str) -> Bonds:
        """A written word's `bonds`, with those that addresses and hesitations need."""
        assert self.bonds
        bonds = self.bonds(word)
        if self.addresses.is_anchor(word):
            reach = REACH
        elif self._hesitations.is_doubtful(word):
            reach = _CASE_REACH
        else:
            return bonds
        return bonds._replace(reach=max(bonds.reach, reach), has_readings=True, is_plain=False)

    def all_written_readings(self, written: str, other: str) -> list[tuple[str, str]]:
        """Its `written_readings`, with those of addresses and hesitations."""
        written, other = self.addresses.spell(written), self.addresses.spell(other)
        return [
            *(self.written_readings(written, other) if self.written_readings else ()),
            *self.addresses.readings(written, other),
            *self._hesitations.readings(self.normalize, written, other),
        ]

    @cached_property
    def addresses(self) -> SpokenAddresses:
        return SpokenAddresses(self.dictated, self.normalize)

    @cached_property
    def _hesitations(self) -> Hesitations:
        # A language with its own steps reads its own units.
        return Hesitations(frozenset(self.hesitations), None if self.steps else self.is_number)


def any_of(texts: Iterable[str]) -> str:
    """A pattern for the longest of these texts that is there."""
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
