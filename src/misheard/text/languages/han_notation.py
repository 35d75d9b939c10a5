"""The signs around figures in Chinese and Japanese: units, rates, ranges, ratios and dates."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from misheard.lazy import lazy_pattern
from misheard.text.basic import BASIC
from misheard.text.languages.digit_strings import GROUPS, is_telephone_number
from misheard.text.languages.han_numbers import FIGURE, one_by_one
from misheard.text.languages.language import any_of
from misheard.text.languages.symbols import CURRENCIES, UNITS, names_in, usual_names
from misheard.text.scanning import mixed_tokens

_BESIDE_A_FIGURE = re.compile("[-~/.: °¥$€£a-zμ]")
_DATE = re.compile(r"(?<![\d.])([12]\d{3})([-/.])(0?[1-9]|1[0-2])\2([0-2]?\d|3[01])(?![\d.])日?")
_PADDED = re.compile(r"0(?:(?<![\d.:]0)(?=[1-9][月日])|(?<=月0)(?=[1-9]号))")
_TIME = re.compile(r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d))?(?![\d:])分?")
_PHONE_NUMBER = re.compile(
    r"(?<![\d-])(?:0\d{1,3}-(?:\d{2,4}-\d{3,4}|\d{7,8})|\d\d[1-9][- ]\d{3,4}[- ]\d{4}"
    r"|\d{3}-\d{3,4}-\d{4}|1[3-9]0 \d{4} \d{4})(?![\d-])"
)
_FRACTION = re.compile(r"(?<![\d/.])([1-9]\d*)/([1-9]\d*)(?![\d/.])")
_RANGE = re.compile(r"(?<=[\d%‰])[-~](?=[¥$€£]?\d)|(?<=\d[万亿億年月日号点時])[-~](?=\d)")
_RATIO = re.compile(r"(?<=\d):(?=\d)")
_PADDED_PRICE = re.compile(r"(?:\.00|(?<=\.\d)0)(?=[美欧]?元)")

_MAY_HAVE_A_MARK = re.compile(r"\d.{0,9}?[-‐-—－~～〜/／]")
_MAY_HAVE_A_SIGN = re.compile(r"\d.{0,9}?[-‐-—－/／:：∶%％‰]")
_LONG_DASH = lazy_pattern(r"(?<=[\d%‰])—(?=\d)")
# The same unit after both figures shows that the dash is no minus: 3天-5天.
_RANGE_OF_MEASURES = lazy_pattern(rf"(?<=\d)( ?(?:°|[^\W\d]){{1,4}})[-~—](?={FIGURE}\1)")
_RANGE_OF_SHARES = lazy_pattern(rf"(?<=\d)([%‰]?)[-~—到至]({FIGURE})([%‰])")
_PAIR = lazy_pattern(r"(?<![\d.:/-])(\d{1,4})([-:/])(\d{1,3})(?![\d%]|[.:/-]\d)")
# As capitals, these are not units: 5G is not five grams.
_NOT_AS_CAPITALS = frozenset("GHMS")


class SignWords(NamedTuple):
    """One language's words for the signs. Ways to say one thing have "|" between them.

    Attributes:
        over: For the slash in a blood pressure, the usual one first.
        per: For the slash in a rate, such as km/h.
        rates: The other ways to say an `{amount}` for each `{unit}`.
        counted: What figures count, besides the table's units, with spaces between. The first
            word of each is the one said after `per`.
    """

    hour: str
    parts_of: str
    to: str
    against: str
    over: str
    per: str
    rates: str
    counted: str


class Notation:
    """Spells out one language's signs. The figures themselves are left as digits."""

    def __init__(self, code: str, words: SignWords) -> None:
        self._words = words
        self._currencies = usual_names(code, CURRENCIES)
        self._units = usual_names(code, UNITS)
        self._names = names_in(code, UNITS + CURRENCIES)

    def spell_marks(self, written: str) -> str:
        """A text as written, with words for the slashes and dashes that `basic` would drop."""
        if not _MAY_HAVE_A_MARK.search(written):
            return written
        text = _LONG_DASH.sub("-", BASIC.prepare(written))
        text = _RANGE_OF_MEASURES.sub(rf"\1{self._words.to}", text)
        return self._rate.sub(self._spell_rate, text) if "/" in text else text

    def spell(self, text: str) -> str:
        """A text after `basic`, with words for its signs as they are likeliest to be said."""
        text = _PADDED.sub("", text) if "0" in text else text
        if not _BESIDE_A_FIGURE.search(text):
            return text
        text = _DATE.sub(lambda date: f"{date[1]}年{int(date[3])}月{int(date[4])}日", text)
        text = _TIME.sub(self._time, text)
        text = _PHONE_NUMBER.sub(_by_digit, GROUPS.sub(_by_digit_if_dialled, text))
        text = _FRACTION.sub(self._fraction, text)
        text = _RATIO.sub(self._words.against, _RANGE.sub(self._words.to, text))
        text = self._unit.sub(lambda unit: self._units[unit[1]], text)
        text = self._money.sub(lambda money: money[2] + self._currencies[money[1]], text)
        return _PADDED_PRICE.sub("", text)

    def other_names(self, text: str) -> Iterator[tuple[str, str]]:
        """For each symbol in a text, what it is rewritten as and another way to say it."""
        for symbol in set(self._symbol.findall(text)) - _NOT_AS_CAPITALS:
            usual, *others = self._names[symbol.casefold()]
            yield from ((usual, other) for other in others)

    def readings(
        self, normalize: Callable[[str], str], written: str, other: str
    ) -> Iterator[tuple[str, str]]:
        """The other ways to say a text's rates, ranges of shares, and pairs of figures."""
        if not _MAY_HAVE_A_SIGN.search(written):
            return
        text = _LONG_DASH.sub("-", BASIC.prepare(written))
        yield from self._share_readings(normalize, text)
        for usual, form in self._pair_forms(text):
            yield differing(normalize(usual), normalize(form))
        if "/" in text:
            other = normalize(other).replace(" ", "")
            for rate in {rate[0]: rate for rate in self._rate.finditer(text)}.values():
                yield from self._rate_readings(normalize, rate, other)

    def _share_readings(
        self, normalize: Callable[[str], str], text: str
    ) -> Iterator[tuple[str, str]]:
        """The sign of a range may be said once or twice, however it is written."""
        for low_sign, high, sign in _RANGE_OF_SHARES.findall(text):
            if low_sign in ("", sign):
                # Only what follows the first figure, so any figure can stand for that.
                ranges = (f"3{each}{self._words.to}{high}{sign}" for each in ("", sign))
                once, twice = (normalize(each).partition("三")[2] for each in ranges)
                # The word for "to" stays in the reading, so that the other sign is never dropped.
                once, twice = differing(once, twice, keep_start=True)
                yield (twice, once) if low_sign else (once, twice)

    def _pair_forms(self, text: str) -> Iterator[tuple[str, str]]:
        """Two figures with a sign between them may be a score, a blood pressure or a date."""
        for pair in _PAIR.finditer(text):
            first, sign, second = pair.groups()
            is_range = sign == "-" and self._measure.match(text, pair.end())
            forms = []
            if sign != "/" and not is_range:
                forms.append(f"{int(first)}{self._words.against}{int(second)}")
            if sign == "/" and _is_pressure(first, second):
                forms += [f"{first}{word}{second}" for word in self._words.over.split("|")]
                forms.append(f"{second}{self._words.parts_of}{first}")
            if sign == "/" and 1 <= int(first) <= 12 and 1 <= int(second) <= 31:
                forms.append(f"{int(first)}月{int(second)}日")
            if sign != ":" and len(first) == 4 and 1 <= int(second) <= 12:
                forms.append(f"{first}年{int(second)}月")
            yield from ((pair[0], form) for form in forms)

    def _rate_readings(
        self, normalize: Callable[[str], str], rate: re.Match[str], other: str
    ) -> Iterator[tuple[str, str]]:
        """What is said before the amount and after it, apart: a long amount parts two windows."""
        written_name = rate["currency"] or rate["name"]
        names = self._names.get(written_name, [written_name])
        units = self._spoken[rate["per"]]
        usual_start = normalize(rate[0])[0]
        usual_end = normalize(names[0] + self._words.per + units[0])
        patterns = [f"{{amount}}{self._words.per}{{unit}}", *self._words.rates.split("|")]
        for pattern, name, unit in product(patterns, names, units):
            before, after = pattern.format(amount="|", unit=unit).split("|")
            before, end = normalize(before), normalize(name + after)
            start = before + normalize(rate["figures"] + name)[0]
            # 时速80km/h says "an hour" twice, and a speaker need not.
            is_repeated = before.endswith("速") and before in rate.string[: rate.start()]
            if not before or start in other or is_repeated:
                yield usual_start, start
                # An ending with other names is offered only if it is there, lest it match in part.
                if not after or end in other or (name, unit) == (names[0], units[0]):
                    yield from ((usual_end, end), differing(usual_end, end))

    def _spell_rate(self, rate: re.Match[str]) -> str:
        amount = rate[0].partition("/")[0].rstrip()
        return amount + self._words.per + self._spoken[rate["per"]][0]

    def _fraction(self, fraction: re.Match[str]) -> str:
        above, below = fraction.groups()
        if _is_pressure(above, below):
            return above + self._words.over.partition("|")[0] + below
        return below + self._words.parts_of + above

    def _time(self, time: re.Match[str]) -> str:
        minutes = "" if time[2] == "00" and not time[3] else f"{time[2]}分"
        return f"{int(time[1])}{self._words.hour}{minutes}" + (f"{time[3]}秒" if time[3] else "")

    @cached_property
    def _spoken(self) -> dict[str, list[str]]:
        """The ways to say each unit after a slash, whether it is written as a symbol or a word."""
        spoken: dict[str, list[str]] = {}
        for symbol, names in self._names.items():
            said = [name for name in names if name != symbol]
            spoken |= dict.fromkeys([symbol, *said], said)
        for counted in self._words.counted.split():
            words = counted.split("|")
            spoken |= dict.fromkeys(words, words)
        return spoken

    @cached_property
    def _measure(self) -> re.Pattern[str]:
        return re.compile(f" ?(?:{any_of(self._spoken)})")

    @cached_property
    def _rate(self) -> re.Pattern[str]:
        figures = rf"{FIGURE}(?:(?:[-~]|{self._words.to}){FIGURE})?[百千万萬亿億]*"
        names = any_of({*self._spoken, *(unit.symbol for unit in UNITS)})
        # An amount has a currency before it, or else a unit after it.
        return re.compile(
            rf"(?<![\d.,])(?P<currency>[¥$€£])?(?P<figures>{figures})"
            rf"(?(currency)| ?(?P<name>{names})) ?/ ?(?P<per>{any_of(self._spoken)})(?![a-z])"
        )

    @cached_property
    def _symbol(self) -> re.Pattern[str]:
        return re.compile(rf"(?ai)(?<![a-z])(?:{any_of(self._names)})(?![a-z])")

    @cached_property
    def _unit(self) -> re.Pattern[str]:
        return re.compile(rf"(?<=[\d万亿億]) ?({'|'.join(self._units)})(?![a-z0-9])")

    @cached_property
    def _money(self) -> re.Pattern[str]:
        amount = rf"-?{FIGURE}(?:{self._words.to}{FIGURE})?[百千万亿億兆]*"
        return re.compile(rf"([¥$€£])({amount})(?:{'|'.join(self._currencies.values())})?")


def _by_digit(groups: re.Match[str]) -> str:
    return one_by_one(re.sub("[- ]", "", groups[0]))


def _by_digit_if_dialled(groups: re.Match[str]) -> str:
    return _by_digit(groups) if is_telephone_number(re.split("[- ]", groups[0])) else groups[0]


def differing(usual: str, other: str, keep_start: bool = False) -> tuple[str, str]:
    """Two normalised texts without their equal ends, which a window may not hold."""
    ours, theirs = mixed_tokens(usual), mixed_tokens(other)
    for end in (-1,) if keep_start else (-1, 0):
        while min(len(ours), len(theirs)) > 1 and ours[end] == theirs[end]:
            del ours[end], theirs[end]
    return " ".join(ours), " ".join(theirs)


def _is_pressure(above: str, below: str) -> bool:
    """Whether two figures around a slash are more like 130/85 than like a fraction."""
    return len(above) <= 3 and 2 <= len(below) <= 3 and int(above) > int(below)
