"""Readings for English figures of several numbers: dates, ratios, scores and ranges."""

import re
from collections.abc import Iterator
from itertools import accumulate, product

from misheard.text.languages.dates import Date, date_parts, find_dates, same_dates
from misheard.text.languages.english.digit_runs import digits_of, spans_of_small_numbers
from misheard.text.languages.english.number_words import MONTHS
from misheard.text.languages.english.numbers import with_suffix
from misheard.text.languages.english.rewrite import normalize_english

_MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_MONTH_AND_DAY = re.compile(rf"\b({_MONTH})\.? ([0-3]?[0-9])(?:st|nd|rd|th)?\b")
_DAY_AND_MONTH = re.compile(rf"(?<![\w.,:/])([0-3]?[0-9])(?:st|nd|rd|th)? ({_MONTH})\b")
_THE_BEFORE_A_FIGURE = re.compile(r"\bthe [0-9]")
_MONTH_FIRST: tuple[str, ...] = ("{month} {day}", "{month} {nth}", "{month} the {nth}")
_DAY_FIRST: tuple[str, ...] = (
    "{day} {month}",
    "{nth} {month}",
    "{nth} of {month}",
    "the {nth} of {month}",
)

_SIGN_IN_A_PAIR = re.compile("[-:/] ?[0-9]")
_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_PAIR = re.compile(rf"(?<![0-9])(?<![0-9][-.,:/])({_NUMBER})([-:/])({_NUMBER})(?![-.,:/]?[0-9])")
_TIME = re.compile("([01]?[0-9]|2[0-4]):[0-5][0-9]")
_SPACED_RANGE = re.compile(rf"({_NUMBER})(%?) - ({_NUMBER}%?)")
_UNIT_TWICE = re.compile(rf"({_NUMBER})( ?(?:%|°?[a-z]+|°))-{_NUMBER}\2(?![a-z])")


def pair_readings(written: str, other: str) -> Iterator[tuple[str, str]]:
    """Pairs of normalised pieces, for two texts as they are written but in lower case."""
    written, other = written.replace("–", "-"), other.replace("–", "-")
    for date, said in (*_dates_in_figures(written, other), *_dates_with_names(written)):
        # Where "the" is written, it is no part of the figure.
        if not (said.startswith("the ") and _THE_BEFORE_A_FIGURE.search(written)):
            yield date, said
    if not _SIGN_IN_A_PAIR.search(written):
        return
    for found in _PAIR.finditer(written):
        if written.count(found[0]) != other.count(found[0]):
            yield from product([normalize_english(found[0])], _ways_to_say_pair(found, other))
    for found in _SPACED_RANGE.finditer(written):
        for first in {found[1], found[1] + found[2]}:
            yield normalize_english(found[0]), normalize_english(f"{first} to {found[3]}")
    for first, unit in _UNIT_TWICE.findall(written):
        yield f"{normalize_english(first + unit)} to", f"{first} to"


def _dates_in_figures(written: str, other: str) -> Iterator[tuple[str, str]]:
    for figure, dates in find_dates(written, month_may_lead=True).items():
        ours, parts = normalize_english(figure), date_parts(figure)
        for their_figure, theirs in find_dates(other, month_may_lead=True).items():
            if same_dates(dates, theirs):
                yield ours, normalize_english(their_figure)
        if len(parts) == 3:
            for numbers in product(*({part, part.removeprefix("0")} for part in parts)):
                yield from product([ours], _said_in_turn(list(numbers), other))
        for date in dates:
            if MONTHS[date.month - 1][:3] in other:
                yield from _with_months_name(ours, parts, date)


def _with_months_name(figure: str, parts: list[str], date: Date) -> Iterator[tuple[str, str]]:
    month = MONTHS[date.month - 1]
    patterns = _MONTH_FIRST + _DAY_FIRST
    days = [*_days(month, date.day, patterns), *_days(month[:3], date.day, patterns)]
    if not date.years:
        yield from product([figure], days)
        return
    years = [*date.years, *(f"oh {year[1]}" for year in date.years if year[0] == "0")]
    for day, link, year in product(days, ("", "of"), years):
        yield figure, f"{day} {link} {year}"
    # Where one part is wrong, the others are still right.
    without_year = parts[1:] if len(parts[0]) == 4 else parts[:2]
    yield from product([" ".join(without_year)], days)
    yield next(part for part in without_year if int(part) == date.month), month


def _dates_with_names(written: str) -> Iterator[tuple[str, str]]:
    """A day that is written beside its month is said in that order."""
    found = [(month, day, _MONTH_FIRST) for month, day in _MONTH_AND_DAY.findall(written)]
    found += [(month, day, _DAY_FIRST) for day, month in _DAY_AND_MONTH.findall(written)]
    for short, day, patterns in found:
        month = next(month for month in MONTHS if month.startswith(short))
        forms = _days(month, int(day), patterns)
        as_written = [patterns[0].format(month=name, day=day) for name in (short, month)]
        yield from product([*as_written, forms[1]], forms)


def _days(month: str, day: int, patterns: tuple[str, ...]) -> list[str]:
    return [pattern.format(month=month, day=day, nth=with_suffix(day)) for pattern in patterns]


def _ways_to_say_pair(pair: re.Match[str], other: str) -> Iterator[str]:
    first, sign, last = pair.groups()
    is_time = _TIME.fullmatch(pair[0]) is not None
    links = []
    if sign == "/":
        links = ["over", "slash", "out of" if float(first) <= float(last) else "by"]
    elif pair.string.endswith("between ", 0, pair.start()):
        links = ["to", "and"]
    # 21:15 may be a score, but "five to ten" is another time than 5:10.
    elif not is_time or (int(first) > 12 and " to " in other):
        links = ["to"]
    yield from (f"{first} {link} {last}" for link in links)
    if sign != "/" and last == "0":
        yield from (f"{first} {zero}" for zero in ("nil", "nothing", "to nothing"))
    # A fraction such as 1/2 is never said as its two digits.
    if sign != "/" or len(first + last) > 2:
        yield from _said_in_turn([first, last], other)


def _said_in_turn(numbers: list[str], other: str) -> Iterator[str]:
    """The other side's words that are these numbers, one after another and cut as they are."""
    *cuts, digits = accumulate(numbers)
    for words in spans_of_small_numbers(other).get(digits, ()):
        if {digits_of(words[:size]) for size in range(len(words))}.issuperset(cuts):
            yield normalize_english(" ".join(words))
