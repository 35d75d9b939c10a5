"""The words that stand with numbers, in a language whose words come from CLDR."""

import re
from collections.abc import Iterable, Iterator

from misheard.text.languages import cldr
from misheard.text.languages.number_terms import Term
from misheard.text.languages.standard.speech import Speech
from misheard.text.languages.symbols import PERIODS

_PLACE = re.compile(r"\{[0-2]\}")


def standard_terms(code: str, speech: Speech) -> Iterator[Term]:
    """Of two terms with one name, the first counts."""
    for number, names in cldr.month_names(code).items():
        for name in sorted(names):
            words = speech.all_solid([re.sub("[0-9]+", "", name)])
            if name[0].isdecimal():
                yield _term("after_month", "month", words)
            elif name[-1].isdecimal():
                yield _term("before_month", "month", words)
            else:
                yield _term("doubtful_month", str(number), words)
    for symbol, currency in speech.currencies.items():
        yield _term("currency", currency, [symbol, *speech.units[symbol]])
    yield _term("currency", "cents", speech.words_for("cents"))
    for symbol, unit in cldr.UNITS.items():
        yield _term("unit", unit, [symbol, *speech.units.get(symbol, ())])
    for period in PERIODS:
        names = speech.all_solid(cldr.unit_patterns(code, f"duration/{period}"))
        yield _term("unit", period, names)
    yield _term("sign", "minus", speech.minus)
    yield _term("clock", "", speech.words_for("o'clock"))
    yield _term("link", "", speech.words_for("to") | speech.words_for("point"))
    in_dates = _PLACE.split(cldr.date_pattern(code, with_year=True))
    yield _term("filler", "", speech.words_for("of") | speech.all_solid(in_dates))


def _term(role: str, value: str, patterns: Iterable[str]) -> Term:
    return Term(role, value, [_PLACE.sub("", pattern) for pattern in patterns])
