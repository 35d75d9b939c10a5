"""The ways to say a time in figures, in a language whose words come from CLDR."""

import re
from collections.abc import Callable, Iterator
from itertools import product

from misheard.text.languages.separators import END, START
from misheard.text.languages.standard.speech import Speech, filled, in_words, joined

_TIME = re.compile(rf"{START}([01]?[0-9]|2[0-4])(:|\.| ?h ?)([0-5][0-9]){END}")
_PARTS_OF_AN_HOUR = {"15": ".25", "30": ".5", "45": ".75"}


class TimeReadings:
    """One language's readings of times. `decimal` is its sign before decimals."""

    def __init__(self, speech: Speech, decimal: str) -> None:
        self._speech, self._decimal = speech, decimal

    def __call__(
        self, text: str, heard: str, said: Callable[[str], set[str]]
    ) -> Iterator[tuple[str, str]]:
        """Each time of a text with its ways to be said. `said` gives those of one figure."""
        for found in _TIME.finditer(text):
            clock, written = self._speech.words_for("o'clock"), found[0]
            following = text[found.end() :].split()[:1]
            if clock.intersection(following):
                written += f" {following[0]}"
            elif found[2] == "." and self._decimal == ".":
                continue
            hour, minutes = str(int(found[1])), found[3]
            hours, past = (said(each) | said(str(int(each))) for each in (found[1], minutes))
            past |= joined(heard, past, self._speech.names("min"))
            between = clock | self._speech.names("h")
            link = {"", *self._speech.words_for("past")}
            forms = joined(heard, hours, between, link, past)
            forms |= joined(heard, hours, link, in_words(past))
            if minutes == "00":
                forms |= joined(heard, hours, between if written != found[0] else {"", *between})
            elif minutes in _PARTS_OF_AN_HOUR and found[2] != ".":
                parts = self._part_of_an_hour(hour, hours, _PARTS_OF_AN_HOUR[minutes], heard)
                forms |= joined(heard, parts, {"", *clock})
            yield from product([written], forms - self._speech.fused(hour, minutes))
            # Where decimals have a comma, a point in 6.30 can only be that of a time.
            for pad, sign in product(("", "0"), ":." if self._decimal == "," else ":"):
                yield found[0], f"{pad}{hour}{sign}{minutes}"

    def _part_of_an_hour(self, hour: str, hours: set[str], part: str, heard: str) -> set[str]:
        """The forms like "six and a half", where a language tells the time so."""
        words = self._speech.words_for
        hours = hours | joined(heard, hours, self._speech.names("h"))
        following = self._speech.said(str(int(hour) + 1), heard)
        return filled(heard, words(part), hours, following) | words(hour + part)
