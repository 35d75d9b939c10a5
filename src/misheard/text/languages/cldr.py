"""A language's words for numbers, units and currencies, from Unicode's CLDR through ICU.

Everything here is as CLDR writes it, not yet normalised. In a pattern, {0} stands for the number.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from misheard.extras import import_icu
from misheard.text.languages import symbols
from misheard.text.languages.separators import Separators
from misheard.text.languages.symbols import usual_names

icu = import_icu()

UNITS = usual_names("cldr", symbols.UNITS)
CURRENCIES = usual_names("cldr", symbols.CURRENCIES)
# The words that a currency shares with its namesake are not those of its country.
_NAMESAKES = {"USD": "CAD", "GBP": "EGP", "INR": "PKR", "RUB": "BYN"}
# These give each kind of plural in each language, at each power of ten.
_COUNTS = (1, 2, 3, 5, 11, 21)
_DATE_FIELDS = {"d": "{0}", "M": "{1}", "L": "{1}", "y": "{2}"}


class NumberWords:
    """Spells out numbers by CLDR's rules for some locales, and by any ICU `rules` of our own."""

    def __init__(self, locales: Sequence[str], rules: str = "") -> None:
        spellout, formatter = icu.URBNFRuleSetTag.SPELLOUT, icu.RuleBasedNumberFormat
        formats = [formatter(spellout, icu.Locale(locale)) for locale in locales]
        formats += [formatter(rules)] if rules else []
        self._rule_sets = [
            (each, each.getRuleSetName(index))
            for each in formats
            for index in range(each.getNumberOfRuleSetNames())
        ]

    def spell(self, value: float, kind: str = "") -> list[str]:
        """The number in each case and gender of the rule sets whose name has `kind` in it."""
        # The forms for counting aloud, such as German "eins", are cardinals too.
        pattern = {"cardinal": "cardinal|numbering$", "counting": "numbering$"}.get(kind, kind)
        chosen = [(each, name) for each, name in self._rule_sets if re.search(pattern, name)]
        forms = {each.format(value, name) for each, name in chosen}
        # Past its range, a rule set gives figures.
        return sorted(form for form in forms if not any(map(str.isdecimal, form)))


def libraries() -> list[str]:
    """The release of ICU, which brings its own release of CLDR."""
    return [f"icu{icu.ICU_VERSION}"]


def separators(locale: str) -> Separators:
    """The locale's decimal separator, and its separator of thousands."""
    symbols = icu.DecimalFormatSymbols(_with_ascii_digits(locale))
    kinds = symbols.kDecimalSeparatorSymbol, symbols.kGroupingSeparatorSymbol
    return Separators(*(str(symbols.getSymbol(kind)) for kind in kinds))


def unit_patterns(locale: str, unit: str, short: bool = False) -> set[str]:
    """The patterns of one of `UNITS`, in each plural and case."""
    return _patterns(locale, "unitsShort" if short else "units", *unit.split("/"))


def per_patterns(locale: str, unit: str) -> set[str]:
    """The patterns of an amount {0} per a unit. In some, {1} stands for that unit's name."""
    own = _patterns(locale, "units", *unit.split("/"), "per")
    # A slash is not a word.
    return {each for each in own | _patterns(locale, "units", "compound", "per") if "/" not in each}


def _patterns(locale: str, *keys: str) -> set[str]:
    try:
        entry = icu.ResourceBundle("ICUDATA-unit", icu.Locale(locale))
        for key in keys:
            entry = entry.get(key)
    except icu.ICUError:
        return set()
    return {text for text in _strings(entry) if "{0}" in text}


def _strings(entry: Any) -> Iterator[str]:
    if entry.getType() == icu.UResType.STRING:
        yield entry.getString()
        return
    for child in map(entry.get, range(entry.getSize())):
        if child.getKey() != "per":
            yield from _strings(child)


def currency_names(locale: str, code: str) -> set[str]:
    """The currency's names in each plural, whole and without their country: "dollars"."""
    names = _full_names(locale, code)
    if code not in _NAMESAKES:
        return names | {name.split()[end] for name in names for end in (0, -1)}
    shared = set(" ".join(_full_names(locale, _NAMESAKES[code])).split())
    return names | {" ".join(filter(shared.__contains__, name.split())) for name in names}


def own_currency(locale: str) -> dict[str, str]:
    """The symbols of the currency where the language is mostly spoken, each with its code."""
    place = icu.Locale(locale)
    place.addLikelySubtags()
    symbols = icu.DecimalFormatSymbols(place)
    code = symbols.getSymbol(symbols.kIntlCurrencySymbol)
    return {symbols.getSymbol(symbols.kCurrencySymbol): code} if code.isalpha() else {}


def _full_names(locale: str, code: str) -> set[str]:
    money = _formatter(locale).unit(icu.CurrencyUnit(code)).precision(icu.Precision.integer())
    money = money.unitWidth(icu.UNumberUnitWidth.FULL_NAME)
    return {re.sub("[-0-9]+", " ", money.formatInt(count)).strip() for count in _COUNTS}


def scale_words(locale: str, short: bool = False) -> dict[str, int]:
    """The words that follow a figure, such as "million", with the power of ten of each."""
    notation = icu.Notation.compactShort() if short else icu.Notation.compactLong()
    compact = _formatter(locale).notation(notation)
    words = {}
    for power in range(2, 13):
        for count in _COUNTS:
            found = re.fullmatch(r"([0-9]+)\s?(\D+)", compact.formatDouble(count * 10.0**power))
            if found and found[1] == str(count):
                words[found[2]] = power
    return words


def month_names(locale: str) -> dict[int, set[str]]:
    """The names of each month from 1 to 12: as in a date, standing alone, and abbreviated."""
    symbols = icu.DateFormatSymbols(_gregorian(locale))
    alone = symbols.getMonths(symbols.STANDALONE, symbols.WIDE)
    names = zip(symbols.getMonths(), alone, symbols.getShortMonths(), strict=True)
    return dict(enumerate(map(set, names), 1))


def date_pattern(locale: str, with_year: bool) -> str:
    """How a date is written out, with {0} for the day, {1} for the month and {2} for the year."""
    generator = icu.DateTimePatternGenerator.createInstance(_gregorian(locale))
    pattern = generator.getBestPattern("yMMMMd" if with_year else "MMMMd")
    # Words are in quotes, and the other letters are fields.
    return re.sub(
        "'([^']*)'|[A-Za-z]+", lambda found: found[1] or _DATE_FIELDS.get(found[0][0], ""), pattern
    )


def _gregorian(locale: str) -> Any:
    return icu.Locale(f"{locale}@calendar=gregorian;numbers=latn")


def _formatter(locale: str) -> Any:
    return icu.NumberFormatter.withLocale(_with_ascii_digits(locale))


def _with_ascii_digits(locale: str) -> Any:
    return icu.Locale(f"{locale}@numbers=latn")


def alphabet(locale: str) -> Any:
    """The set of the letters in which the language's own words are written."""
    return icu.LocaleData(locale).getExemplarSet()


def borrowed_letters(locale: str) -> Any:
    """The set of the further letters that are seen in the language's texts."""
    return icu.LocaleData(locale).getExemplarSet(0, icu.ULocaleDataExemplarSetType.ES_AUXILIARY)


def english_name(code: str) -> str:
    """What a language is called in English."""
    return str(icu.Locale(code).getDisplayLanguage(icu.Locale("en")))


def shortest_code(code: str) -> str:
    """The usual code of a language that has several: "de" for "deu", and "zh" for "cmn"."""
    return str(icu.Locale.createCanonical(code).getLanguage())
