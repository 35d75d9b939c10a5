"""Find the figures, signs and abbreviations in a text, and the other side's ways to say them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import product
from typing import TypeAlias

from misheard.text.languages import cldr
from misheard.text.languages.digit_strings import GROUPS, is_telephone_number
from misheard.text.languages.language import any_of
from misheard.text.languages.readings import solid
from misheard.text.languages.separators import END, START, Separators
from misheard.text.languages.standard.conventions import Conventions
from misheard.text.languages.standard.date_readings import DateReadings
from misheard.text.languages.standard.speech import Speech, filled, in_words, joined
from misheard.text.languages.standard.time_readings import TimeReadings

# A text's figures as they are written, by their value.
_Figures: TypeAlias = dict[str, set[str]]
# Pieces of a text, each with a way to say it.
_Pieces: TypeAlias = Iterator[tuple[str, str]]

_DIGIT = re.compile("[0-9]")
_ORDINAL = re.compile(rf"{START}([1-9][0-9]{{0,8}}) ?([^\W\d]{{1,4}}|°)(?![^ ])")
_FRACTION = re.compile(rf"{START}(?:([1-9][0-9]*) (?=1/2))?([0-9]+)([/:])([0-9]+){END}")
_BEFORE = re.compile("([0-9]+) $")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
# Those of centuries and kings. One letter, and "vi", are words in many languages.
_ROMAN = {
    numeral: value
    for value in range(2, 30)
    if len(numeral := "x" * (value // 10) + _ROMAN_UNITS[value % 10]) > 1 and value != 6
}
# These are never ordinary words, so they need no figure beside them.
_PLAIN_UNITS = ("km", "cm", "kg", "mg", "ml", "mcg", "mmhg", "км", "см", "кг", "мг", "мл")


class FigureReadings:
    """The readings of one language: call it with a few words of one side, and of the other."""

    def __init__(self, conventions: Conventions, speech: Speech) -> None:
        self._speech = speech
        self._abbreviations = set(conventions.spoken)
        self._parts_of_abbreviations = {
            part for each in self._abbreviations if " " in each for part in each.split()
        }
        # Each side is searched several times in a row.
        self._find = lru_cache(2)(self._find_quantities)
        self._separators = cldr.separators(conventions.code)
        # Some regions swap the two, as Mexico does.
        swapped = Separators(self._separators.group, self._separators.decimal)
        regions = map(cldr.separators, conventions.locales.split())
        self._regional = swapped if swapped in regions else self._separators
        self._dates = DateReadings(conventions.code, speech)
        self._times = TimeReadings(speech, self._separators.decimal)

    def __call__(self, text: str, other: str) -> list[tuple[str, str]]:
        pieces: list[tuple[str, str]] = []
        if (alone := self._alone.findall(f" {text}")) and alone != self._alone.findall(f" {other}"):
            for written in map("".join, alone):
                forms = self._speech.names(written) or self._roman(written, other)
                pieces += product([written], forms)
        if not _DIGIT.search(text):
            return pieces
        pieces += self._dates(text, other)
        # These readings find digits even where their words are written together, as in Korean.
        for groups in GROUPS.findall(text):
            if is_telephone_number(numbers := re.split("[- ]", groups)):
                pieces += product([groups], self._speech.by_digit("".join(numbers), solid(other)))
        if self._written(text) != self._written(other):
            heard, figures = solid(other), self._figures(other)
            pieces += self._quantities(text, heard, figures)
            pieces += self._times(text, heard, lambda figure: self._said(figure, heard, figures))
            pieces += self._ordinals(text, heard)
            pieces += self._fractions(text, heard)
        return pieces

    def has_readings(self, word: str) -> bool:
        """Whether a normalised word is a figure or a sign, or has a part in an abbreviation."""
        if _DIGIT.search(word) or self._alone.search(f" {word}"):
            return True
        return not self._parts_of_abbreviations.isdisjoint(word.split())

    def _find_quantities(self, text: str) -> list[re.Match[str]]:
        digit = _DIGIT.search(text)
        return [*self._quantity.finditer(text, max(0, digit.start() - 6))] if digit else []

    def _written(self, text: str) -> list[str]:
        """The text's figures. Those that both sides write alike need no readings."""
        pairs = _FRACTION.findall(text) if ":" in text or "/" in text else []
        quantities = self._find(text)
        # After a unit may come another, which it is per.
        rests = [text[found.end() :] for found in quantities if found["after"]]
        return [found[0] for found in quantities] + pairs + rests

    def _roman(self, written: str, other: str) -> set[str]:
        """The ways to say or write a Roman numeral. It keeps any ending: XIXe is 19e."""
        numeral = written.rstrip("e")
        if numeral not in _ROMAN:
            return set()
        digits = str(_ROMAN[numeral])
        return self._speech.said(digits, solid(other)) | {digits + written[len(numeral) :]}

    def _quantities(self, text: str, heard: str, figures: _Figures) -> _Pieces:
        """A figure alone, with its scale, with its sign, and with its unit."""
        speech = self._speech
        for found in self._find(text):
            forms = self._figure(found, heard, figures)
            yield from product([found["figure"]], forms)
            # A half may be said last: "un millón y medio", "dos kilos y medio".
            whole, _, decimals = self._number(found["figure"]).partition(".")
            is_half = decimals == "5" and not found["minus"]
            before_half = speech.said(whole, heard) if is_half else set()
            if found["scale"]:
                scale = {solid(found["scale"]), *speech.names(found["scale"])}
                forms = joined(heard, forms, scale) | self._scaled(found, heard, figures)
                before_half = joined(heard, before_half, speech.scale_names(found["scale"]))
                forms |= filled(heard, speech.words_for(".5"), before_half)
                yield from product([found["amount"]], forms)
            if found["minus"]:
                forms = joined(heard, speech.minus | {"-"}, forms)
                yield from product([found["signed"]], forms)
            if symbol := found["before"] or found["after"]:
                if found["scale"] or len(whole) > 6:
                    forms |= joined(heard, forms, speech.words_for("of"), ["", "'"])
                if found["before"]:
                    yield from self._named_twice(found, forms, heard)
                elif forms:
                    yield from self._rates(found, forms, heard)
                forms = filled(heard, speech.units[symbol], forms) if forms else forms
                if before_half:
                    before_half = filled(heard, speech.units[symbol], before_half)
                    forms |= filled(heard, speech.words_for(".5"), before_half)
                if symbol in speech.currencies and found["signed"] == found["first"]:
                    forms |= self._price(whole, decimals, symbol, heard)
                written = text[found.start() : found.end("signed" if found["before"] else 0)]
                yield from product([written], forms)

    def _named_twice(self, found: re.Match[str], amounts: set[str], heard: str) -> _Pieces:
        """A currency that is written as its sign and its name is said once: "$5 pesos"."""
        written = found.string[found.start() : found.end("signed")]
        for pattern in self._speech.units[found["before"]]:
            yield from product([pattern.replace("{0}", written)], filled(heard, [pattern], amounts))

    def _rates(self, found: re.Match[str], amounts: set[str], heard: str) -> _Pieces:
        """An amount, its unit, and each unit that it is per. The slash of mg/kg is gone by now."""
        unit = found["after"].split()[0]
        end = found.start("after") + len(unit)
        forms = filled(heard, self._speech.units.get(unit, ()), amounts)
        while forms and (divisor := self._divisor.match(found.string, end)):
            forms, end = filled(heard, self._speech.divisors[divisor[1]], forms), divisor.end()
            yield from product([found.string[found.start() : end]], forms)

    def _figure(self, found: re.Match[str], heard: str, figures: _Figures) -> set[str]:
        """The ways to say one figure or a range. None makes one number of two."""
        speech, first, last = self._speech, found["first"], found["last"]
        forms = self._said(first, heard, figures)
        if before := _BEFORE.search(found.string, max(0, found.start() - 20), found.start()):
            fused, starts = speech.fused(before[1], first), speech.said(before[1], heard)
            forms = {form for form in forms if not fused & joined(heard, starts, [form])}
        if not last:
            return forms
        ends = self._said(last, heard, figures)
        if found["percent"]:
            forms |= filled(heard, speech.units["%"], forms)
        ranges = joined(heard, forms, speech.words_for("to") | {"-", "~"}, ends)
        # It may be a score.
        ranges |= filled(heard, speech.words_for(":"), forms, ends)
        ranges |= joined(heard, in_words(forms), in_words(ends))
        # A dash between digits is inside one figure.
        ranges |= figures.get(f"{self._number(first)}-{self._number(last)}", set())
        return ranges - speech.fused(first, last)

    def _price(self, whole: str, cents: str, symbol: str, heard: str) -> set[str]:
        """The currency may be said in place of the point: "drei Euro fünfzig"."""
        if len(cents) != 2:
            return set()
        words = self._speech.words_for
        units, hundredths = (
            {solid(each), *self._speech.said(each, heard)} for each in (whole, str(int(cents)))
        )
        units = filled(heard, self._speech.units[symbol], units)
        if cents == "00":
            return units
        link = {"", *words("&"), *words("point")}
        forms = joined(heard, units, link, hundredths, {"", *words("cents")})
        return forms | joined(heard, hundredths, words("cents") if whole == "0" else ())

    def _scaled(self, found: re.Match[str], heard: str, figures: _Figures) -> set[str]:
        value = self._value(found)
        # With a whole number, the scale is a spelled word, which meets no other spelling.
        spelled = "." in self._number(found["first"]) and value
        return figures.get(value, set()) | (self._speech.said(value, heard) if spelled else set())

    def _said(self, figure: str, heard: str, figures: _Figures) -> set[str]:
        number = self._number(figure)
        if not number:
            return {solid(figure)}
        forms = self._speech.said(number, heard) | figures.get(number, set())
        # Only words can show that it was meant as a region would read it.
        if (regional := self._regional.number(figure)) not in ("", number):
            forms |= self._speech.said(regional, heard)
        return forms

    def _ordinals(self, text: str, heard: str) -> _Pieces:
        """A figure with the ending of its ordinal: 3e, 5-го."""
        for found in _ORDINAL.finditer(text):
            for form in self._speech.spell(int(found[1]), "ordinal"):
                if form in heard and form.endswith(found[2].replace("°", "o")):
                    yield found[0], form

    def _fractions(self, text: str, heard: str) -> _Pieces:
        """Fractions and ratios. "2 1/2" is said as 2.5 is."""
        for found in _FRACTION.finditer(text):
            whole, first, sign, last = found.groups()
            yield from product(
                [first + sign + last], self._speech.between(first, sign, last, heard)
            )
            if whole and last == "2":
                yield from product([found[0]], self._speech.said(f"{whole}.5", heard))

    def _figures(self, text: str) -> _Figures:
        figures: _Figures = {}
        start = end = total = 0
        for found in self._find(text):
            numbers = [self._number(each) for each in found.group("first", "last") if each]
            if all(numbers):
                figures.setdefault("-".join(numbers), set()).add(solid(found["figure"]))
            if value := self._value(found):
                figures.setdefault(value, set()).add(solid(found["amount"]))
            # In "3만 5천", each amount fills the zeros of the one before.
            digits = value or found["signed"][:16]
            fits = str(total).endswith("0" * len(digits)) and found.start() <= end + 1
            end = found.end("amount")
            if total and fits and digits.isdecimal():
                total += int(digits)
                figures.setdefault(str(total), set()).add(solid(text[start:end]))
            else:
                start, total = found.start("amount"), int(value) if value.isdecimal() else 0
        return figures

    def _value(self, found: re.Match[str]) -> str:
        """The number that a figure and its scale make, or "" if they make none."""
        number = self._number(found["first"])
        if not found["scale"] or found["last"] or not 0 < len(number) < 16:
            return ""
        return f"{Decimal(number).scaleb(self._speech.power(found['scale'])).normalize():f}"

    def _number(self, figure: str) -> str:
        return self._separators.number(figure) or self._regional.number(figure)

    @cached_property
    def _divisor(self) -> re.Pattern[str]:
        return re.compile(f" ({any_of(self._speech.divisors)})(?![^ ])")

    @cached_property
    def _quantity(self) -> re.Pattern[str]:
        speech = self._speech
        # Where spaces do not separate thousands, "10 000" is still not two numbers.
        first_group = "[0-9]{3}" if self._separators.group.isspace() else "0[0-9]{2}"
        spaced = rf"[1-9][0-9]{{0,2}} {first_group}(?: [0-9]{{3}})*(?:[.,][0-9]+)?"
        figure = rf"(?:{spaced}|\.?[0-9]+(?:[.,][0-9]+)*){END}"
        signs = [*speech.currencies, "%"]
        return re.compile(
            rf"(?=[-0-9.{''.join(sorted({sign[0] for sign in signs}))}])"
            rf"(?:(?<![^\W_])(?<![0-9] )(?P<before>{any_of(signs)}) ?)?"
            rf"(?P<signed>(?P<minus>(?<![0-9%])-)?(?P<amount>"
            rf"(?P<figure>{START}(?P<first>{figure})"
            rf"(?:(?P<percent>%(?=.[0-9.,]+%))?[-~](?P<last>{figure}))?)"
            rf"(?: ?(?P<scale>{any_of([*speech.scales, *speech.short_scales])})(?![a-z]))?))"
            rf"(?: ?(?P<after>{any_of(speech.units)})(?![a-z0-9]))?"
        )

    @cached_property
    def _alone(self) -> re.Pattern[str]:
        """What has readings wherever it stands: signs and abbreviations."""
        units = self._speech.units
        written = [*self._abbreviations - cldr.UNITS.keys(), *self._speech.short_scales]
        written += units.keys() & _PLAIN_UNITS
        written += [numeral + ending for numeral in _ROMAN for ending in ("", "e")]
        words = [each for each in written if each[0].isalpha()]
        signs = [each for each in (*written, *units) if not each[0].isalpha()]
        return re.compile(rf"[ 0-9]({any_of(words)})(?![^ ])|({any_of(signs)})")
