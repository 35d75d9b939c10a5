"""The profile of each language that has no code of its own: CLDR's words, and its conventions."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

from misheard.text.bonds import OWN_KINDS, WHOLE_TEXT, Bonds
from misheard.text.languages import STANDARD_CODES, cldr
from misheard.text.languages.conventions import read_conventions
from misheard.text.languages.digit_strings import DigitStrings
from misheard.text.languages.figure_readings import FigureReadings
from misheard.text.languages.language import Language
from misheard.text.languages.readings import Readings
from misheard.text.languages.regrouping import Regroupings
from misheard.text.languages.speech import Speech
from misheard.text.languages.spelled_numbers import SpelledNumbers
from misheard.text.languages.two_scripts import two_scripts
from misheard.text.scanning import mixed_tokens

# Their words are not set apart, so a text is rewritten as a whole.
_UNSPACED = ("km", "lo", "my", "th")
_LEXICONS = {
    "ar": "ArabicLexicon",
    "ko": "KoreanLexicon",
    **dict.fromkeys(("de", "lb"), "GermanLexicon"),
    **dict.fromkeys(_UNSPACED, "LetterLexicon"),
}
_LONGEST_REPEAT = 15
_TWICE = re.compile(rf"(?=(.{{2,{_LONGEST_REPEAT}}})\1)")


def __getattr__(code: str) -> Language:
    """Lets the table of languages name each of these as "standard:de"."""
    if code not in STANDARD_CODES:
        raise AttributeError(code)
    return _language(code)


@cache
def _language(code: str) -> Language:
    conventions = read_conventions(code)
    spelling = Language(
        code, prepare=_replacer(conventions.before), rewrite=_replacer(conventions.spelling)
    )
    speech = Speech(conventions, spelling.normalize)
    figures = FigureReadings(conventions, speech)
    readings: Readings = figures
    if conventions.optional_marks:
        readings = _with_optional_marks(readings, conventions.optional_marks)
    if scripts := two_scripts(conventions, spelling.normalize):
        readings = partial(_both, readings, scripts)
    sign = conventions.repeat_sign
    hesitations = frozenset(spelling.normalize(conventions.hesitations).split())
    negations = frozenset(spelling.normalize(conventions.negations).split())
    joined = spelling.normalize(conventions.joined_negations).split()
    numbers = SpelledNumbers(speech)
    dictated = {"+": conventions.spoken["+"], **conventions.dictated}
    # Without spaces, a number word cannot be told from a part of a longer word.
    regroupings: list[Regroupings] = [DigitStrings(dictated)]
    if code not in _UNSPACED:
        regroupings = [DigitStrings(dictated, numbers.counted_at), numbers.regroupings]
    needs_context = re.compile(conventions.needs_context or "(?!)")

    def bonds(written: str) -> Bonds:
        word = spelling.normalize(written)
        # Only a row of hesitations shows whether they are a loop.
        row = 0 if hesitations.isdisjoint(word.split()) else OWN_KINDS[0]
        reach = WHOLE_TEXT if needs_context.search(written) else 0
        has_marks = not conventions.optional_marks.keys().isdisjoint(word)
        is_number = not numbers.first_words.isdisjoint(word.split())
        return Bonds(row, row, 0, reach, has_marks or is_number or figures.has_readings(word))

    return spelling._replace(
        name=cldr.english_name(code),
        version=conventions.version,
        readings=readings,
        hesitations=hesitations,
        negations=negations,
        written_readings=partial(_repeats, spelling.normalize, sign) if sign else None,
        ignore_spacing=True,
        kept_whole=negations.difference(joined).union(conventions.kept_whole.split()),
        is_number=speech.is_number,
        bonds=None if code in _UNSPACED else bonds,
        lexicon=f"{__package__}.lexicons:{_LEXICONS.get(code, 'Lexicon')}",
        dictated=dictated,
        regroupings=regroupings,
    )


def _replacer(replacements: Mapping[str, str]) -> Callable[[str], str] | None:
    steps = [(re.compile(pattern).sub, new) for pattern, new in replacements.items()]

    def replace(text: str) -> str:
        for substitute, new in steps:
            text = substitute(new, text)
        return text

    return replace if steps else None


def _both(first: Readings, second: Readings, text: str, other: str) -> list[tuple[str, str]]:
    return [*first(text, other), *second(text, other)]


def _repeats(
    normalize: Callable[[str], str], sign: str, written: str, other: str
) -> Iterator[tuple[str, str]]:
    """The sign, and each ending of the text before it that the other side says twice."""
    if sign in written:
        twice = set(_TWICE.findall(normalize(other).replace(" ", "")))
        for before in normalize(written).replace(" ", "").split(sign)[:-1]:
            for word in twice.intersection(before[-size:] for size in range(_LONGEST_REPEAT + 1)):
                # The last letter ties the reading to its place.
                last = mixed_tokens(word)[-1]
                yield last + sign, last + word


def _with_optional_marks(readings: Readings, plain: Mapping[str, str]) -> Readings:
    # The letter with the next one is enough to find the place, and is seldom there in vain.
    marked = re.compile(f"[{''.join(plain)}][^ ]?")

    def all_readings(text: str, other: str) -> list[tuple[str, str]]:
        pieces = list(readings(text, other))
        for piece in marked.findall(text):
            if other.count(bare := plain[piece[0]] + piece[1:]) > text.count(bare):
                pieces.append((piece, bare))
        return pieces

    return all_readings
