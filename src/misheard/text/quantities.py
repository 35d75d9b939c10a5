"""Read tokens as spoken into pieces: numbers with their values, and the terms around them."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from misheard.text.languages.dates import find_dates
from misheard.text.languages.digit_strings import DigitStrings, Group, Run
from misheard.text.languages.number_terms import Term
from misheard.text.lexicon import Lexicon

# A figure, with any sign, currency, unit or ending that is written onto it.
_WRITTEN = re.compile(r"(\D*?)(-?)(\d+(?:[-.,:/h]\d+)*)(\D*)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")
_TIME = re.compile(r"[012]?\d[:h][0-5]\d")
_CODE_LETTERS = re.compile("[a-z]{1,2}|[b-df-hj-np-tv-xz]{3,4}")
# Capitals show a code's letters even if those spell a word: "A N 0 6 7", "BA249".
_CAPITALS = re.compile("(?<![A-Za-z])(?:[A-Z]+(?=[0-9])|[A-Z](?: [A-Z])+(?![A-Za-z]))")
# Of the short words that are at least this common, none is taken for a code's letters.
_COMMON_ZIPF = 4
_LAST_DAY = 31
_YEAR = re.compile(r"1\d{3}|20\d\d")


class Piece(NamedTuple):
    """A number or a term among some tokens. One token may have several pieces, as "5mg" does.

    `role` is a term's; or for a number "small" if it can be a day, "year" if it can be one, and
    else "other"; or "date" or "time" for a figure that is all of one.
    """

    role: str
    values: tuple[str, ...]
    start: int
    stop: int


class Quantities:
    """Finds one language's numbers, terms and strings."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._language = lexicon, lexicon.language
        self._strings = DigitStrings(self._language.dictated, self._language.number_at)
        self._in_figure = cache(self._read_figure)
        self._is_letters = cache(self._may_be_letters)

    def rows(self, tokens: list[str]) -> list[list[Piece]]:
        """The pieces that follow each other with no other token between them."""
        rows: list[list[Piece]] = []
        end = 0
        for at, token in enumerate(tokens):
            if at < end or not (token in self._openings or self._lexicon.is_number(token)):
                continue
            if pieces := self._pieces_at(tokens, at):
                if not rows or at > end:
                    rows.append([])
                rows[-1] += pieces
                end = pieces[-1].stop
        return rows

    def runs(self, tokens: list[str], written: str) -> Iterator[Run]:
        """Each run of digits and letters, without the words and marks at its ends."""
        letters = set(filter(self._is_letters, tokens))
        for spelled in _CAPITALS.findall(written):
            letters.update(spelled.lower().split(), [spelled.lower().replace(" ", "")])
        for run in chain.from_iterable(map(_cut_at_plus, self._strings.runs(tokens, letters))):
            groups = run.groups
            has_figure = any(tokens[each.start].isdecimal() for each in groups)
            while groups and self._is_stray(groups[0], tokens, has_figure, may_lead=True):
                groups.pop(0)
            while groups and self._is_stray(groups[-1], tokens, has_figure, may_lead=False):
                groups.pop()
            words = tokens[groups[0].start : groups[-1].stop] if groups else []
            if not all(map(self._lexicon.is_negation, words)):
                yield run

    def is_term(self, token: str) -> bool:
        return token in self._terms

    def names_a_date(self, token: str) -> bool:
        """Whether a token is a month or a weekday, which needs no number."""
        return token in self._terms and self._terms[token].role in ("month", "weekday")

    def _is_stray(self, group: Group, tokens: list[str], has_figure: bool, may_lead: bool) -> bool:
        word = tokens[group.start]
        if group.numbers:
            # The word for zero may also be that for no, and the word for one an article.
            is_plain = self._lexicon.is_negation(word) or self._lexicon.is_function_word(word)
            return group.in_words and has_figure and is_plain
        if group.value.isalpha():
            return not may_lead and self.is_term(word)
        return group.value != word and not (may_lead and group.value == "+")

    def _may_be_letters(self, token: str) -> bool:
        lexicon = self._lexicon.for_letters()
        if not _CODE_LETTERS.fullmatch(token) or lexicon.is_number(token):
            return False
        if len(token) == 1:
            return token not in "aeiouy"
        known = lexicon.frequencies
        is_word = known is None or known.zipf(token) >= _COMMON_ZIPF
        return not (self.is_term(token) or (is_word and re.search("[aeiouy]", token)))

    def _pieces_at(self, tokens: list[str], at: int) -> list[Piece]:
        if in_figure := self._in_figure(tokens[at]):
            return [Piece(role, values, at, at + 1) for role, values in in_figure]
        term, number_at = self._term_at(tokens, at), self._language.number_at
        number = number_at(tokens, at) if number_at else None
        if number and not (term and term.stop > number.stop) and not _is_idiom(term, number):
            return [Piece(_role_of(number.value), (number.value,), at, number.stop)]
        return [term] if term else []

    def _term_at(self, tokens: list[str], start: int) -> Piece | None:
        found, text = None, ""
        for at in range(start, len(tokens)):
            text += tokens[at]
            if text not in self._openings:
                break
            if term := self._terms.get(text):
                found = Piece(term.role, _values(term), start, at + 1)
        return found

    def _read_figure(self, token: str) -> list[tuple[str, tuple[str, ...]]]:
        if not (found := _WRITTEN.fullmatch(token)):
            return []
        before, minus, figure, after = found.groups()
        numbers = tuple(map(_value, re.split("[-:/h]", figure)))
        if dates := find_dates(figure).get(figure):
            day, month, years = dates[0]
            number = ("date", (str(day), str(month), *years[-1:])) if years else ("other", numbers)
        elif _TIME.fullmatch(figure):
            number = "time", numbers[:1] if numbers[1] == "0" else numbers
        else:
            number = _role_of(figure), numbers
        sign = [("sign", ("minus",))] if minus and not before.isalpha() else []
        return [*sign, *self._affix(before), number, *self._affix(after)]

    def _affix(self, letters: str) -> list[tuple[str, tuple[str, ...]]]:
        # Where spacing is free, a particle may follow the unit: 5000원을.
        shortest = 1 if self._language.ignore_spacing and not letters.isascii() else len(letters)
        for stop in range(len(letters), shortest - 1, -1):
            if term := self._terms.get(letters[:stop]):
                return [(term.role, _values(term))]
        return []

    @cached_property
    def _terms(self) -> dict[str, Term]:
        """Each term by its name without spaces."""
        terms: dict[str, Term] = {}
        for term in self._language.number_terms():
            for name in filter(None, term.names):
                terms.setdefault(name.replace(" ", ""), term)
        return terms

    @cached_property
    def _openings(self) -> set[str]:
        return {name[:stop] for name in self._terms for stop in range(1, len(name) + 1)}


def _cut_at_plus(run: Run) -> Iterator[Run]:
    """A plus opens a telephone number, so what comes before it is a false start or a sum."""
    cuts = [at for at, group in enumerate(run.groups) if not at or group.value.startswith("+")]
    for start, stop in pairwise([*cuts, len(run.groups)]):
        yield run._replace(groups=run.groups[start:stop])


def _is_idiom(term: Piece | None, number: Group) -> bool:
    return term is not None and term.role == "no_number" and term.stop == number.stop


def _values(term: Term) -> tuple[str, ...]:
    return (term.value,) if term.value else ()


def _role_of(number: str) -> str:
    if _YEAR.fullmatch(number):
        return "year"
    is_small = len(number) <= 2 and number.isdecimal() and int(number) <= _LAST_DAY
    return "small" if is_small else "other"


def _value(figure: str) -> str:
    """One form for a figure, whatever its separators and its padding."""
    if _THOUSANDS.fullmatch(figure):
        return re.sub("[.,]", "", figure)
    whole, _, decimals = figure.replace(",", ".").partition(".")
    return f"{whole.lstrip('0') or '0'}.{decimals.rstrip('0')}".rstrip(".")
