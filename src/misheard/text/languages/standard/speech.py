"""How a language says numbers, signs and units: CLDR's words, with the language's own variants."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import product

from misheard.text.languages import SPELLED_BY_CLDR, cldr
from misheard.text.languages.readings import solid
from misheard.text.languages.standard.conventions import Conventions
from misheard.text.languages.symbols import PERIODS
from misheard.text.scanning import mixed_tokens

# CLDR's rules stop here, and so do the integers that a float holds exactly.
_MOST_DIGITS = 15
# The most digits that are said one by one. This bounds the work on a recogniser's loop.
_LONGEST_CODE = 40
_PLACE = re.compile(r"(\{[0-2]\})")
_FIRST_PART = re.compile("[^- \xad\u200b]+[- \xad\u200b]")


class Speech:
    """One language's spoken forms. They are normalised by `fold`, and have no spaces."""

    def __init__(self, conventions: Conventions, fold: Callable[[str], str]) -> None:
        self._conventions, self._fold = conventions, fold
        self._code = conventions.code
        locales = (
            [self._code, *conventions.locales.split()] if self._code in SPELLED_BY_CLDR else []
        )
        self._words = cldr.NumberWords(locales, conventions.number_rules)
        self.spell = lru_cache(4096)(self._spell)

    def _spell(self, value: float, kind: str = "") -> frozenset[str]:
        return frozenset(form.replace(" ", "") for form in self.with_spaces(value, kind))

    def with_spaces(self, value: float, kind: str = "") -> list[str]:
        """A number's forms of one kind ("cardinal", "ordinal") or of all, with their spaces."""
        forms = self._words.spell(value, kind)
        if kind in ("", "ordinal"):
            for pattern, endings in self._conventions.ordinal_endings.items():
                ordinals = product(self._words.spell(value, "ordinal"), endings.split("|"))
                forms += [re.sub(pattern, ending, form) for form, ending in ordinals]
        if value >= 100 and str(value)[0] == "1":
            # The "one" of "one hundred" may go unsaid.
            for form in forms[:]:
                first = _FIRST_PART.match(form)
                if first and self._solid(first[0]) in self.spell(1, "cardinal"):
                    forms.append(form[first.end() :])
        forms = [self._fold(form) for form in forms]
        for pattern, variant in self._conventions.number_variants.items():
            forms = [*{*forms, *(re.sub(pattern, variant, form) for form in forms)}]
        return sorted({" ".join(form.split()) for form in forms})

    def said(self, number: str, heard: str) -> set[str]:
        """The ways to say a number, such as "1961", "3.5" or "007", that `heard` contains."""
        whole, point, decimals = number.partition(".")
        forms = {form for form in self.words_for(number) if form in heard}
        if not point:
            return forms | self._said_whole(whole, heard)
        zeros = len(decimals) - len(decimals.lstrip("0"))
        after = self._within(decimals[zeros:] or "0", heard, "cardinal")
        after = joined(heard, self.by_digit("0" * zeros, heard), after) if zeros else after
        after = (after if decimals.strip("0") else set()) | self.by_digit(decimals, heard)
        before = self._within(whole, heard, "cardinal")
        places = {"", *self.words_for("." + "0" * len(decimals))}
        forms |= joined(heard, before, self._points, after, places)
        if decimals.strip("0") and (parts := self.words_for(f".{decimals}")):
            following = self._within(str(int(whole[:_MOST_DIGITS]) + 1), heard, "cardinal")
            forms |= filled(heard, parts, before, following)
        if not decimals.endswith("0") and len(number) < _MOST_DIGITS:
            forms |= {form for form in self.spell(float(number), "cardinal") if form in heard}
        return forms

    def _said_whole(self, digits: str, heard: str) -> set[str]:
        if digits[0] == "0":
            forms = self.by_digit(digits, heard)
            # A day of the month may have a zero before it.
            if len(digits) <= 2:
                forms |= self._within(digits, heard, "" if digits == "0" else "ordinal")
            return forms
        forms = self._within(digits, heard)
        # Two digits said one by one are a rough count: "two, three days".
        if len(digits) <= 2:
            return forms
        forms |= self.by_digit(digits, heard)
        if len(digits) == 4 and "1100" <= digits < "2100" and digits[1:3] != "00":
            forms |= self._in_hundreds(int(digits), heard)
        if len(digits) <= _MOST_DIGITS and digits[-1] in "05":
            forms |= self._in_parts_of_a_scale(digits, heard)
        return forms

    def between(self, first: str, sign: str, last: str, heard: str) -> set[str]:
        """The ways to say a fraction, such as 3/4, or a ratio, such as 2:1."""
        cardinals = [{solid(x), *self._within(x, heard, "cardinal")} for x in (first, last)]
        parts = self.words_for(sign + last) or self._within(last, heard, "ordinal")
        forms = filled(heard, self.words_for(sign), *cardinals, parts) - self.fused(first, last)
        return forms | self.words_for(first + sign + last)

    def fused(self, first: str, last: str) -> frozenset[str]:
        """The one number that two may be taken for, if said in turn: 20 5 is not "vingt-cinq"."""
        if not (first + last).isdecimal() or len(first + last) > _MOST_DIGITS or not int(last):
            return frozenset()
        return self.spell(int(first) + int(last)) | self.spell(int(first) * int(last))

    def _within(self, digits: str, heard: str, kind: str = "") -> set[str]:
        forms = self.spell(int(digits), kind) if len(digits) <= _MOST_DIGITS else ()
        return {form for form in forms if form in heard}

    def _in_hundreds(self, value: int, heard: str) -> set[str]:
        """The forms like "nineteen hundred five". "Hundred" may be left out before 10 to 99."""
        hundreds, rest = divmod(value, 100)
        word = {*self.spell(100, "cardinal"), *self.words_for("hundreds")}
        if rest > 9:
            word.add("")
        last = self.spell(rest, "cardinal") if rest else [""]
        forms = joined(heard, self.spell(hundreds, "cardinal"), word, last)
        return forms - self.fused(str(hundreds), str(rest))

    def _in_parts_of_a_scale(self, digits: str, heard: str) -> set[str]:
        """The forms like "one and a half million" and "two million and a half"."""
        forms: set[str] = set()
        for scale in (each for each in self.scales if solid(each) in heard):
            count = f"{Decimal(digits).scaleb(-self.scales[scale]).normalize():f}"
            whole, _, decimals = count.partition(".")
            if whole != "0" and 0 < len(decimals) < 3:
                forms |= joined(heard, self.said(count, heard), [solid(scale)])
            if whole != "0" and decimals == "5":
                before_half = joined(heard, self.said(whole, heard), [solid(scale)])
                forms |= filled(heard, self._half_after, before_half)
        return forms

    @cached_property
    def _half_after(self) -> set[str]:
        return {pattern for pattern in self.words_for(".5") if pattern.startswith("{0}")}

    def by_digit(self, digits: str, heard: str) -> set[str]:
        """The ways to say digits one by one that `heard` contains."""
        if len(digits) > _LONGEST_CODE:
            return set()
        return joined(heard, *(self._digits[int(digit)] for digit in digits))

    @cached_property
    def _digits(self) -> list[frozenset[str]]:
        dictated = (self._conventions.dictated.get(digit, "").split("|") for digit in "0123456789")
        return [self.spell(x, "cardinal") | self.all_solid(own) for x, own in enumerate(dictated)]

    def words_for(self, sign: str) -> set[str]:
        """The language's own words for a sign or an abbreviation, or their patterns."""
        return self._own_words.get(sign) or set()

    def names(self, written: str) -> set[str]:
        """The ways to say a sign, a unit or an abbreviation that stands without a number."""
        if written in self.short_scales:
            return self.scale_names(written)
        patterns = self.words_for(written).union(self.units.get(written, ()))
        return {pattern.replace("{0}", "") for pattern in patterns}

    @cached_property
    def _own_words(self) -> dict[str, set[str]]:
        tables = {**self._conventions.spoken, **self._conventions.in_figures}
        return {sign: self.all_solid(words.split("|")) for sign, words in tables.items()}

    @cached_property
    def _points(self) -> set[str]:
        return self.words_for("point") | self._around(2.5, 2, 5)

    @cached_property
    def minus(self) -> set[str]:
        """The words that come before a negative number."""
        return self.words_for("minus") | self._around(-5, None, 5)

    def _around(self, value: float, before: int | None, after: int) -> set[str]:
        """What is left of a number's forms without the forms of the numbers in it."""
        starts = [""] if before is None else self.spell(before, "cardinal")
        return {
            form[len(start) : -len(end)]
            for form in self.spell(value, "cardinal")
            for start in starts
            for end in self.spell(after, "cardinal")
            if form.startswith(start) and form.endswith(end)
        } - {""}

    @cached_property
    def scales(self) -> dict[str, int]:
        """The words such as "million", with their spaces, and the power of ten of each."""
        words = {**cldr.scale_words(self._code), **self._conventions.scales}
        return {self._spaced(word): power for word, power in words.items()}

    @cached_property
    def short_scales(self) -> dict[str, int]:
        """The abbreviations of `scales`. One of one or two letters could as well be a unit."""
        words = cldr.scale_words(self._code, short=True)
        folded = {self._spaced(word): power for word, power in words.items()}
        return {word: folded[word] for word in folded.keys() - self.scales if len(word) > 2}

    def power(self, scale: str) -> int:
        """The power of ten of a word in `scales` or `short_scales`."""
        return self.scales.get(scale) or self.short_scales[scale]

    def scale_names(self, scale: str) -> set[str]:
        """Each form of a scale's word: "million" and "millions"."""
        return {solid(word) for word, power in self.scales.items() if power == self.power(scale)}

    @cached_property
    def units(self) -> dict[str, set[str]]:
        """For each symbol of a unit or currency, the patterns of its names and other symbols."""
        units: dict[str, set[str]] = {}
        for symbol, unit in cldr.UNITS.items():
            names = self._patterns(cldr.unit_patterns(self._code, unit), symbol)
            short = cldr.unit_patterns(self._code, unit, short=True)
            symbols = {self._spaced(pattern.replace("{0}", "")) for pattern in short} - {""}
            # Some languages have no abbreviation, and give a name in its place.
            symbols = {each for each in symbols if f"{{0}}{solid(each)}" not in names}
            if symbol in ("°c", "°f"):
                names |= self._patterns(cldr.unit_patterns(self._code, cldr.UNITS["°"]), "°")
            symbols |= {self._fold(each) for each, named in cldr.UNITS.items() if named == unit}
            units |= _under_each(symbols - units.keys(), names)
        for symbol, code in self.currencies.items():
            symbols = {other for other, each in self.currencies.items() if each == code}
            names = self._patterns(cldr.currency_names(self._code, code), symbol, code.lower())
            units.setdefault(symbol, _under_each(symbols, names)[symbol])
        return units

    @cached_property
    def divisors(self) -> dict[str, set[str]]:
        """For each unit or period that may follow a slash, the patterns of an amount per that."""
        divisors: dict[str, set[str]] = {}
        periods = [("", f"duration/{period}") for period in PERIODS]
        for symbol, unit in [*cldr.UNITS.items(), *periods]:
            long, short = (cldr.unit_patterns(self._code, unit, each) for each in (False, True))
            written = {self._spaced(each.replace("{0}", "")) for each in {symbol, *long, *short}}
            names = {*map(solid, written), *self.words_for(symbol)} - {""}
            per = self.all_solid(cldr.per_patterns(self._code, unit)) | self.words_for("per")
            patterns = {each.replace("{1}", name) for each in per for name in names}
            divisors |= dict.fromkeys(written - divisors.keys() - {""}, patterns)
        return divisors

    @cached_property
    def currencies(self) -> dict[str, str]:
        """The symbols of currencies, such as "€" and "eur", each with its code."""
        symbols = cldr.own_currency(self._code) | cldr.CURRENCIES
        symbols |= {code: code for code in symbols.values()}
        return {self._spaced(symbol): code for symbol, code in symbols.items()}

    def _patterns(self, names: Iterable[str], *symbols: str) -> set[str]:
        """CLDR's names of a unit and the language's own, each with a place for the number."""
        names = self.all_solid(names).union(*map(self.words_for, symbols))
        return {name if "{0}" in name else f"{{0}}{name}" for name in names} - {"{0}"}

    def is_number(self, word: str) -> bool:
        """Whether a word is a figure, or one of the commoner number words."""
        return word[:1].isdecimal() or self._fold(word) in self._number_words

    def is_number_word(self, word: str) -> bool:
        """Whether a word is a number's, and neither a figure nor a scale."""
        return word in self._number_words and word not in self.scales

    @cached_property
    def _number_words(self) -> frozenset[str]:
        values = [*range(100), *range(100, 1001, 100)]
        return frozenset(self.scales).union(*(self.spell(value, "cardinal") for value in values))

    def _spaced(self, text: str) -> str:
        """The text as it is in a window, where each letter of Thai is a token."""
        return " ".join(mixed_tokens(self._fold(text)))

    def _solid(self, text: str) -> str:
        parts = _PLACE.split(text)
        parts[::2] = (solid(self._fold(part)) for part in parts[::2])
        return "".join(parts)

    def all_solid(self, texts: Iterable[str]) -> set[str]:
        """Words or patterns as spoken forms: normalised, and without spaces."""
        return set(map(self._solid, texts)) - {""}


def joined(heard: str, *parts: Iterable[str]) -> set[str]:
    """The texts that `heard` contains and that are made of one string from each part in turn."""
    found = {""}
    for part in parts:
        found = {start + more for more in part for start in found if start + more in heard}
        if not found:
            break
    return found


def filled(heard: str, patterns: Iterable[str], *forms: Iterable[str]) -> set[str]:
    """The texts that `heard` contains and that are a pattern, with one of `forms[0]` for {0}."""
    found: set[str] = set()
    for parts in map(_PLACE.split, patterns):
        choices = [forms[int(part[1])] if at % 2 else [part] for at, part in enumerate(parts)]
        found |= joined(heard, *choices)
    return found


def in_words(forms: set[str]) -> set[str]:
    """The forms that have no figure in them."""
    return {form for form in forms if not re.search("[0-9]", form)}


def _under_each(symbols: set[str], names: set[str]) -> dict[str, set[str]]:
    """Each symbol meets the names and the other symbols. A sign may stand on either side."""
    patterns = {f"{{0}}{solid(symbol)}" for symbol in symbols}
    if any(not symbol[0].isalpha() for symbol in symbols):
        patterns |= {f"{solid(symbol)}{{0}}" for symbol in symbols}
    return dict.fromkeys(symbols, names | patterns)
