"""The profile of each language that has no code of its own: CLDR's words, and its conventions."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Protocol

from misheard.text.bonds import OWN_KINDS, WHOLE_TEXT, Bonds
from misheard.text.corpus_marks import CORPUS_MARKS
from misheard.text.languages import STANDARD_CODES, cldr
from misheard.text.languages.digit_strings import DigitStrings
from misheard.text.languages.glosses import HAS_BRACKET, Glosses
from misheard.text.languages.language import Language
from misheard.text.languages.readings import Readings
from misheard.text.languages.regrouping import Regroupings
from misheard.text.languages.standard.conventions import Conventions, read_conventions
from misheard.text.languages.standard.figure_readings import FigureReadings
from misheard.text.languages.standard.speech import Speech
from misheard.text.languages.standard.spelled_numbers import SpelledNumbers
from misheard.text.languages.standard.terms import standard_terms
from misheard.text.languages.standard.two_scripts import two_scripts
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


class _Reader(Protocol):
    """One kind of readings, and the normalised words that they can start from."""

    def __call__(self, text: str, other: str, /) -> Iterable[tuple[str, str]]: ...

    def has_readings(self, word: str, /) -> bool: ...


def __getattr__(code: str) -> Language:
    """Lets the table of languages name each of these as "profile:de"."""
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
    readers = _readers(conventions, speech, spelling.normalize)
    written_readings: Readings | None = None
    if conventions.repeat_sign:
        written_readings = partial(_repeats, spelling.normalize, conventions.repeat_sign)
    if conventions.glossed_script:
        glosses = Glosses(conventions.glossed_script, has_particles=True)
        written_readings = partial(glosses.readings, spelling.normalize)
        spelling = spelling._replace(prepare=glosses.after_particles)
    if conventions.corpus_marks:
        as_said, prepare = CORPUS_MARKS[conventions.corpus_marks].as_said, spelling.prepare or str
        spelling = spelling._replace(prepare=lambda text: prepare(as_said(text)))
    hesitations = frozenset(spelling.normalize(conventions.hesitations).split())
    negations = frozenset(spelling.normalize(conventions.negations).split())
    joined = spelling.normalize(conventions.joined_negations).split()
    apart = set() if conventions.joined_negations == "*" else negations.difference(joined)
    numbers = SpelledNumbers(speech)
    dictated = {"+": conventions.spoken["+"], **conventions.dictated}
    regroupings: list[Regroupings] = [DigitStrings(dictated, numbers.counted_at)]
    regroupings.append(numbers.regroupings)
    if code in _UNSPACED:
        # A number word cannot be told from a part of a longer word.
        regroupings = [DigitStrings(dictated)]
    needs_context = re.compile(conventions.needs_context or "(?!)")

    def bonds(written: str) -> Bonds:
        word = spelling.normalize(written)
        # Only a row of hesitations shows whether they are a loop.
        row = 0 if hesitations.isdisjoint(word.split()) else OWN_KINDS[0]
        reach = WHOLE_TEXT if needs_context.search(written) else 0
        has_readings = (
            any(reader.has_readings(word) for reader in readers)
            or not numbers.first_words.isdisjoint(word.split())
            or bool(conventions.glossed_script and HAS_BRACKET.search(written))
        )
        return Bonds(row, row, 0, reach, has_readings)

    return spelling._replace(
        name=cldr.english_name(code),
        version=conventions.version,
        readings=partial(_all_readings, readers),
        hesitations=hesitations,
        negations=negations,
        written_readings=written_readings,
        ignore_spacing=True,
        kept_whole={*apart, *conventions.kept_whole.split()},
        is_number=speech.is_number,
        bonds=None if code in _UNSPACED else bonds,
        lexicon=f"misheard.text.languages.lexicons:{_LEXICONS.get(code, 'Lexicon')}",
        dictated=dictated,
        regroupings=regroupings,
        is_number_word=speech.is_number_word,
        libraries=cldr.libraries,
        affirmations=frozenset(spelling.normalize(conventions.affirmations).split()),
        refusals=frozenset(spelling.normalize(conventions.refusals).split()),
        opposites=[_folded(pair, spelling.normalize) for pair in conventions.opposites.split()],
        number_at=None if code in _UNSPACED else numbers.cardinal_at,
        number_terms=partial(standard_terms, code, speech),
    )


def _folded(pair: str, normalize: Callable[[str], str]) -> str:
    """A pair of opposites, with its words normalised and its marks kept."""
    return re.sub("[^|-]+", lambda word: normalize(word[0]), pair)


def _readers(
    conventions: Conventions, speech: Speech, normalize: Callable[[str], str]
) -> list[_Reader]:
    readers: list[_Reader] = [FigureReadings(conventions, speech)]
    if conventions.optional_marks:
        readers.append(_OptionalMarks(conventions.optional_marks))
    if scripts := two_scripts(conventions, normalize):
        readers.append(scripts)
    return readers


def _all_readings(readers: Sequence[_Reader], text: str, other: str) -> list[tuple[str, str]]:
    return [piece for reader in readers for piece in reader(text, other)]


def _replacer(replacements: Mapping[str, str]) -> Callable[[str], str] | None:
    steps = [(re.compile(pattern).sub, new) for pattern, new in replacements.items()]

    def replace(text: str) -> str:
        for substitute, new in steps:
            text = substitute(new, text)
        return text

    return replace if steps else None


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


class _OptionalMarks:
    """The readings of marked letters. `plain` has the letter that may be written for each."""

    def __init__(self, plain: Mapping[str, str]) -> None:
        self._plain = plain
        # The letter with the next one is enough to find the place, and is seldom there in vain.
        self._marked = re.compile(f"[{''.join(plain)}][^ ]?")

    def has_readings(self, word: str) -> bool:
        return self._marked.search(word) is not None

    def __call__(self, text: str, other: str) -> Iterator[tuple[str, str]]:
        for piece in self._marked.findall(text):
            if other.count(bare := self._plain[piece[0]] + piece[1:]) > text.count(bare):
                yield piece, bare
