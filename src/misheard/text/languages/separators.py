"""The number that a figure is, given the separators that a place writes."""

import re
from typing import NamedTuple

# Patterns for the edges of a figure.
START, END = r"(?<![0-9.,:/])", r"(?![0-9]|[.,:/][0-9])"
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:([ .,])(?:[0-9]{2}\1)*[0-9]{3})(?:\1[0-9]{3})*")


class Separators(NamedTuple):
    """The sign before decimals, and the one between thousands."""

    decimal: str
    group: str

    def number(self, figure: str) -> str:
        """A figure without its grouping and with a point for decimals, or "" if that is unclear."""
        if figure.isdecimal():
            return figure
        whole, decimals = figure, ""
        if figure.count(self.decimal) == 1:
            whole, decimals = figure.split(self.decimal)
        if grouped := _GROUPED.fullmatch(whole):
            # In Russian, "2.400" is written in another language's way, and could be either.
            is_foreign = grouped[1] not in (" ", self.group)
            if is_foreign and whole.count(grouped[1]) == 1 and not decimals:
                return ""
            whole = whole.replace(grouped[1], "")
        elif not decimals:
            whole, _, decimals = figure.replace(",", ".").partition(".")
        if not (whole + decimals).isdecimal():
            return ""
        return f"{whole or 0}.{decimals}" if decimals else whole
