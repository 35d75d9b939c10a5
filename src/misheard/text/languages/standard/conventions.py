"""How one language is written, as far as CLDR does not say. Each has a small file in `data`."""

import os
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

_SPOKEN_EVERYWHERE = {"+": "plus", "ok": "okay"}


class Conventions(NamedTuple):
    """The keys of a language's file, all optional. Texts are in lower case.

    Attributes:
        version: Of the profile. Raise it with any change to the file that can move a score.
        hesitations, negations, kept_whole: As in `Language`, with spaces between the words.
        affirmations, refusals, opposites: The same.
        joined_negations: The negations that may be written together with a neighbour, or "*".
        repeat_sign: Stands for the word before it, said again.
        glossed_script: The language's letters, if a word may have a gloss in others: 서울(Seoul)에.
        corpus_marks: The name of the corpus, in `CORPUS_MARKS`, whose marks its texts may have.
        locales: Further CLDR locales whose number words count, with spaces between them.
        number_rules: ICU rules for the kinds of number that CLDR cannot spell out.
        before: Patterns and their replacements, for the text as written.
        needs_context: A pattern for the written words at which one of `before` looks past a space.
        spelling: Patterns and their replacements, for the text after `basic`. None may merge words
            that speakers tell apart, and each has its source in a comment.
        optional_marks: Letters, and the plain letters that may be written for them. The marked
            letters are still told from each other.
        transliteration: ICU rules from its script to Latin letters, if it is written in both.
        by_ear: Whether its words have no fixed spelling in Latin letters, and so meet by sound.
        silent_vowels: Whether a consonant's inherent vowel may be silent, as in Hindi.
        written_as: Sounds of `indic_sounds`, each with another that may be written for it.
        number_variants: Patterns in CLDR's number words, each with another way to say it.
        ordinal_endings: Patterns in ordinals, each with the endings, separated by "|", that may
            take its place.
        scales: Words such as "million" that CLDR lacks, with the power of ten of each.
        spoken: Abbreviations, signs and units, each with its spoken forms, separated by "|". A
            unit follows its number, unless {0} shows where the number goes.
        in_figures: The same for what is said only as part of a figure. The keys are:
            "point", "minus" and "to", for the signs in 3.5, -5 and 3-5;
            "o'clock", which follows an hour, and "past", which leads to its minutes;
            ".0" and ".00", for the words that may follow one decimal and two, such as "tenths";
            ".5", ".25" and ".75", for those parts after the number {0}, where {1} is the next;
            a whole figure, such as "1.5"; "per", for an amount {0} per the unit {1};
            "date", for the day {0} of the month {1} in the year {2};
            "/" and ":", for those signs between {0} and {1}, where {2} is the ordinal of {1};
            "/2" and the like, for a fraction's own word, which takes the place of that ordinal;
            "cents", for a currency's hundredths; "hundreds", as in "devatenáct set"; and "of", as
            in "dos millones de euros".
        dictated: As in `Language`. A digit is a key for its names that are said only in strings,
            and "double" and "triple" are keys for the words that repeat one.
    """

    code: str
    version: str = "2"
    hesitations: str = ""
    negations: str = ""
    affirmations: str = ""
    refusals: str = ""
    opposites: str = ""
    kept_whole: str = ""
    joined_negations: str = ""
    repeat_sign: str = ""
    glossed_script: str = ""
    corpus_marks: str = ""
    locales: str = ""
    number_rules: str = ""
    before: Mapping[str, str] = {}
    needs_context: str = ""
    spelling: Mapping[str, str] = {}
    optional_marks: Mapping[str, str] = {}
    transliteration: str = ""
    by_ear: bool = False
    silent_vowels: bool = False
    written_as: Mapping[str, str] = {}
    number_variants: Mapping[str, str] = {}
    ordinal_endings: Mapping[str, str] = {}
    scales: Mapping[str, int] = {}
    spoken: Mapping[str, str] = {}
    in_figures: Mapping[str, str] = {}
    dictated: Mapping[str, str] = {}


def read_conventions(code: str) -> Conventions:
    """The conventions in a language's file, if it has one, with those of all languages."""
    path = os.path.join(os.path.dirname(__file__), os.pardir, "data", f"{code}.toml")
    keys: dict[str, Any] = {}
    if os.path.exists(path):
        with open(path, "rb") as file:
            keys = tomllib.load(file)
    return Conventions(code, **keys | {"spoken": _SPOKEN_EVERYWHERE | keys.get("spoken", {})})
