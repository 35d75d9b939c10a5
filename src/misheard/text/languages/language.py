"""What the scorer knows about one language."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple

from misheard.text.basic import BASIC
from misheard.text.bonds import Bonds
from misheard.text.languages.readings import Readings
from misheard.text.scanning import scan

# More hesitations, digits or letters in a row than this are a recogniser's loop. They are neither
# dropped nor joined, so that each is an error.
LONGEST_RUN = 20


class Language(NamedTuple):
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
        kept_whole: Words that would gain a negation if they were cut: "sino" is not "si no".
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
    """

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

    def normalize(self, text: str, keep_hesitations: bool = False, **options: bool) -> str:
        """The text as this language's profile writes it."""
        if self.steps:
            return self.steps(text, keep_hesitations=keep_hesitations, **options)
        text = scan(self.prepare(text) if self.prepare else text, BASIC, "word")
        if self.rewrite and (rewritten := self.rewrite(text)) != text:
            text = " ".join(rewritten.split())
        if keep_hesitations or not _any_word(frozenset(self.hesitations)).search(f" {text}"):
            return text
        words: list[str] = []
        for hesitates, found in groupby(text.split(), self.hesitations.__contains__):
            run = list(found)
            words += [] if hesitates and len(run) <= LONGEST_RUN else run
        return " ".join(words)


@cache
def _any_word(words: frozenset[str]) -> re.Pattern[str]:
    return re.compile(f" (?:{any_of(words)})(?![^ ])")


def any_of(texts: Iterable[str]) -> str:
    """A pattern for the longest of these texts that is there."""
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
