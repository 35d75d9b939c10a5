"""The dates that a figure such as 3/24/1987, 24.03.87 or 1987-03-24 can be, in any language."""

import re
from typing import NamedTuple

_DATE = re.compile(
    r"(?=[0-9])(?<![0-9])(?<![0-9][-.,:/])"
    r"(?:[0-9]{4}([-./])[0-9]{1,2}\1[0-9]{1,2}"
    r"|[0-9]{1,2}([-./])[0-9]{1,2}\2[0-9]{4}"
    # With less than this, such as 1.2.20, it is a version.
    r"|[0-9]{2}\.[0-9]{2}\.[0-9]{2}"
    r"|[0-9]{1,2}([-/])[0-9]{1,2}\3[0-9]{2}"
    r"|[0-9]{1,2}/[0-9]{1,2})"
    r"(?![0-9]|[-.,:/][0-9])"
)
_DAYS_IN_MONTH = dict(enumerate((31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31), 1))
# A year of two digits from here on is in the 1900s. An earlier one may be in either century.
_SURELY_PAST = 50


class Date(NamedTuple):
    """A day of a month, and the figures that its year can be. There are none if it has no year."""

    day: int
    month: int
    years: tuple[str, ...]


def date_parts(figure: str) -> list[str]:
    """The numbers of a date, as they are written."""
    return re.split("[-./]", figure)


def find_dates(text: str, month_may_lead: bool = False) -> dict[str, list[Date]]:
    """Each figure of a text that can be a date, with the dates that it can be.

    The day comes before the month, unless the year leads or that gives no date. Where
    `month_may_lead`, as in English, 3/4/1987 can be either date.
    """
    found = {match[0]: _dates(match[0], month_may_lead) for match in _DATE.finditer(text)}
    return {figure: dates for figure, dates in found.items() if dates}


def same_dates(ours: list[Date], theirs: list[Date]) -> bool:
    """Whether two figures are one date however they are read. 3/4/1987 and 4/3/1987 are not."""
    return list(map(_in_full, ours)) == list(map(_in_full, theirs))


def _in_full(date: Date) -> Date:
    return date._replace(years=tuple(year for year in date.years if len(year) == 4))


def _dates(figure: str, month_may_lead: bool) -> list[Date]:
    parts = date_parts(figure)
    if len(parts[0]) == 4:
        return _if_real(int(parts[2]), int(parts[1]), parts[0])
    first, second, year = int(parts[0]), int(parts[1]), "".join(parts[2:])
    day_first, month_first = _if_real(first, second, year), _if_real(second, first, year)
    if month_may_lead and first != second:
        return day_first + month_first
    return day_first or month_first


def _if_real(day: int, month: int, year: str) -> list[Date]:
    return [Date(day, month, _years(year))] if 1 <= day <= _DAYS_IN_MONTH.get(month, 0) else []


def _years(year: str) -> tuple[str, ...]:
    if len(year) != 2:
        return (year,) if year else ()
    return (year, f"19{year}") if int(year) >= _SURELY_PAST else (year, f"19{year}", f"20{year}")
