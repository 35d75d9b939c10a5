"""The ways to say a date in figures, in a language whose words come from CLDR."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import product

from misheard.text.languages import cldr
from misheard.text.languages.dates import Date, find_dates, same_dates
from misheard.text.languages.readings import solid
from misheard.text.languages.standard.speech import Speech, filled


class DateReadings:
    """One language's readings of dates: call it with a few words of each side."""

    def __init__(self, code: str, speech: Speech) -> None:
        self._code, self._speech = code, speech

    def __call__(self, text: str, other: str) -> Iterator[tuple[str, str]]:
        for figure, dates in find_dates(text).items():
            for their_figure, theirs in find_dates(other).items():
                if same_dates(dates, theirs):
                    yield figure, their_figure
            for date in dates:
                yield from product([figure], self._said(date, solid(other)))

    def _said(self, date: Date, heard: str) -> set[str]:
        days = self._number(str(date.day), heard) | self._number(f"{date.day:02}", heard)
        # An ordinal may be written as a figure and its ending: 1er.
        for ordinal in self._speech.spell(date.day, "ordinal"):
            days |= {solid(f"{date.day}{ordinal[-size:]}") for size in (1, 2, 3)}
        numbered = self._number(str(date.month), heard) | self._number(f"{date.month:02}", heard)
        months = filled(heard, self._months[date.month], numbered)
        if not date.years:
            return filled(heard, self._without_year, days, months)
        months |= self._speech.spell(date.month, "ordinal")
        years = {form for year in date.years for form in self._number(year, heard)}
        return filled(heard, self._with_year, days, months, years)

    def _number(self, digits: str, heard: str) -> set[str]:
        return {solid(digits), *self._speech.said(digits, heard)}

    @cached_property
    def _months(self) -> dict[int, set[str]]:
        """Each month's names. Those such as "tháng 3" have a place for their number."""
        return {
            month: self._speech.all_solid(re.sub("[0-9]+", "{0}", name) for name in names)
            for month, names in cldr.month_names(self._code).items()
        }

    @cached_property
    def _with_year(self) -> set[str]:
        patterns = self._speech.all_solid([cldr.date_pattern(self._code, with_year=True)])
        return patterns | self._speech.words_for("date")

    @cached_property
    def _without_year(self) -> set[str]:
        return self._speech.all_solid([cldr.date_pattern(self._code, with_year=False)])
