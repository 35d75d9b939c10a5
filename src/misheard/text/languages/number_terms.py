"""The words that stand with numbers, such as units and months, and the role that each has."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from misheard.text.languages import symbols

ROLES = (
    "unit",
    "leading_unit",  # 百分之
    "currency",
    "counter",  # 个
    "sign",
    "link",  # to, over, per
    "filler",  # of, the
    "month",
    "doubtful_month",  # may
    "weekday",
    "after_year",  # 年
    "after_month",  # 月
    "before_month",  # tháng
    "after_day",  # 日
    "clock",  # o'clock
    "doubtful_clock",  # 点
    "part_of_day",
    "part_of_hour",
    "past",
    "no_number",  # 万一
)
# Leaving out a term in one of these roles changes no value.
_SILENT = ("counter", "link", "filler", "after_day", "clock", "doubtful_clock", "past", "no_number")


class Term(NamedTuple):
    """One of `ROLES`, a value that synonyms share, and the names, as the profile writes them."""

    role: str
    value: str
    names: Iterable[str]


def listed(roles: Mapping[str, str]) -> Iterator[Term]:
    """The terms of each role, which have spaces between them and "|" between synonyms."""
    for role, terms in roles.items():
        for names in (term.split("|") for term in terms.split()):
            yield Term(role, "" if role in _SILENT else names[0], names)


def measures(column: str) -> Iterator[Term]:
    """The units and currencies of `symbols`, with the names in one of its columns."""
    for role, table in (("currency", symbols.CURRENCIES), ("unit", symbols.UNITS)):
        names = symbols.names_in(column, table)
        for each in table:
            own = [each.symbol, *names.get(each.symbol, ())]
            yield Term(role, own[-1], own)
