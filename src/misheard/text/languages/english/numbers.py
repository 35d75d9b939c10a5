"""Write each number in digits, however it was said: 1984, 23rd, 2/3, 0042, minus 5.50 dollars.

Like those of `cardinals`, the readers here give what they read and where it ends, or None.
"""

from misheard.text.languages.english.cardinals import (
    below_hundred,
    cardinal,
    finish_quantity,
    quantity,
    scaled,
)
from misheard.text.languages.english.figures import CURRENCIES, RANGE
from misheard.text.languages.english.number_words import (
    DECADES,
    DENOMINATORS,
    DIGITS,
    MONTHS,
    MULTIPLIERS,
    NUMBER_WORDS,
    ORDINALS,
    PAUSE,
    REPEATS,
    SCALES,
    TEENS,
    TENS,
    UNITS,
    is_figure,
    past,
)
from misheard.text.languages.english.units import AFTER_PER, with_unit

_FIRST_WORDS = frozenset([*NUMBER_WORDS, *REPEATS, "a", "half"])
_AFTER_A_FIGURE = frozenset([*MULTIPLIERS, "point", "and", "1/2"])
# These are said for zero, but are also exclamations.
_MAY_EXCLAIM = ("oh", "o")
# Enough for the furthest look ahead; at the list's end, it also serves for looking back.
_PADDING = [""] * 5
_IN_A_CARDINAL = frozenset([*UNITS, *TEENS, *TENS, *MULTIPLIERS, "a", "and", PAUSE])
_MAY_CONTINUE = frozenset([*NUMBER_WORDS, *DENOMINATORS, *REPEATS, *_IN_A_CARDINAL])
# In words. It keeps the work on a looping "oh oh oh" in step with its length.
_LONGEST_NUMBER = 40
BEFORE_THE_NOUN_POINT = frozenset(
    "the this that a my your his her our their good some any which what each every to".split()
)
# What a rough count ("fifteen twenty") is followed by.
COUNTED = frozenset(
    "day days dollars feet hours miles minutes months people "
    "percent seconds times weeks years".split()
)


def write_in_digits(tokens: list[str]) -> list[str]:
    """The tokens with each number as one token of digits, and without their pauses."""
    count, tokens = len(tokens), tokens + _PADDING
    written: list[str] = []
    at = 0
    while at < count:
        token = tokens[at]
        sign = token if token in CURRENCIES else ""
        start = past("minus", tokens, at + 1) if sign else at
        may_start = sign or token in _FIRST_WORDS or is_figure(token)
        if may_start and (found := _number(tokens, start)):
            if written[-1:] == ["negative"]:
                written[-1] = "minus"
            if sign and tokens[at + 1] == "minus":
                written.append("minus")
            words, at = with_unit(found[0], sign, tokens, found[1])
            written += words
            continue
        if token in AFTER_PER and tokens[at - 1] == "per":
            written.append(AFTER_PER[token])
        elif token != PAUSE:
            written.append("to" if token == RANGE else token)
        at += 1
    return written


def _number(tokens: list[str], at: int) -> tuple[str, int] | None:
    word = tokens[at]
    if is_figure(word):
        goes_on = tokens[at + 1] in _AFTER_A_FIGURE
        return (goes_on and quantity(tokens, at)) or (word, at + 1)
    if word == "a" and tokens[at + 1] not in MULTIPLIERS:
        return ("1", at + 1) if tokens[at + 1] in ("dollar", "euro") else None
    if word == "half":
        halved = tokens[at + 1] == "a" and tokens[at + 2] in SCALES
        return (scaled("0.5", SCALES[tokens[at + 2]]), at + 3) if halved else None
    if word == "point":
        found = finish_quantity("0", tokens, at)
        return None if tokens[at - 1] in BEFORE_THE_NOUN_POINT or found[1] == at else found
    if word in DECADES:
        return f"{DECADES[word]}s", at + 1
    if word in UNITS and tokens[at + 1] not in _MAY_CONTINUE and not is_figure(tokens[at + 1]):
        return str(UNITS[word]), at + 1
    return (
        _digit_string(tokens, at)
        or _pair(tokens, at)
        or _fraction(tokens, at)
        or _ordinal(tokens, at)
        or quantity(tokens, at)
    )


def _digit_string(tokens: list[str], start: int) -> tuple[str, int] | None:
    """Digits said one by one. Two are a guess ("two three days")."""
    digits, at, end = "", start, start
    pauses = certain = 0
    while len(digits) < _LONGEST_NUMBER:
        paused = bool(digits) and tokens[at] == PAUSE
        if paused:
            at += 1
        times = REPEATS.get(tokens[at], 1)
        if times > 1:
            at += 1
        if tokens[at] not in DIGITS or tokens[at + 1] in MULTIPLIERS or tokens[at + 1] == "point":
            break
        if tokens[at] not in _MAY_EXCLAIM:
            certain += 1
        elif tokens[at + 1] == PAUSE and (paused or not digits):
            break
        digits += str(DIGITS[tokens[at]]) * times
        if paused:
            pauses += 1
        end = at = at + 1
    is_list = pauses == len(digits) - 1
    if len(digits) < 2 or is_list or not certain:
        return None
    if tokens[start] in ("zero", "nought"):
        return digits, end
    counting = len(digits) == 3 and digits in "123456789 987654321"
    exclaimed = tokens[start] in _MAY_EXCLAIM and certain < 2
    return None if len(digits) < 3 or counting or exclaimed else (digits, end)


def _pair(tokens: list[str], start: int) -> tuple[str, int] | None:
    """Hundreds said without the word: nineteen eighty four, the nineteen sixties.

    Other pairs, such as "two fifty", stay two numbers. Readings let them meet 250, 2.50 or 2:50.
    """
    if not (first := below_hundred(tokens, start)):
        return None
    high, at = first
    if tokens[at] == "hundreds" and 10 <= high <= 20:
        return f"{100 * high}s", at + 1
    if tokens[at] in DECADES and 10 <= high <= 20:
        return f"{100 * high + DECADES[tokens[at]]}s", at + 1
    if tokens[at] in _MAY_EXCLAIM and tokens[at + 1] in UNITS:
        low, end = UNITS[tokens[at + 1]], at + 2
    elif (second := below_hundred(tokens, at)) and second[0] >= 10:
        low, end = second
    else:
        return None
    after = tokens[end]
    # In "March fifteen nineteen eighty", the year starts after the day.
    starts_a_year = low in (19, 20) and (after in TENS or after in TEENS or after == "oh")
    if starts_a_year and tokens[start - 1] in MONTHS:
        return None
    if after in ("hundred", "percent") or (len(tokens[start - 1]) == 1 and high < 10):
        return None
    if after in SCALES or after == "point":
        # One fifty million; but five, ten million is a rough count.
        fits = high < 10 and low >= 20
    elif 13 <= high <= 20:
        # A year, unless it is a rough count.
        fits = not (after in COUNTED and low % 5 == 0 and high < low < 60)
    else:
        return None
    return finish_quantity(str(100 * high + low), tokens, end) if fits else None


def _fraction(tokens: list[str], at: int) -> tuple[str, int] | None:
    if tokens[at] in UNITS and tokens[at + 1] in DENOMINATORS:
        numerator, (denominator, plural) = UNITS[tokens[at]], DENOMINATORS[tokens[at + 1]]
        if numerator < denominator and plural == (numerator > 1) and tokens[at + 2] != "party":
            return f"{numerator}/{denominator}", at + 2
    return None


def _ordinal(tokens: list[str], start: int) -> tuple[str, int] | None:
    at = start
    while tokens[at] in _IN_A_CARDINAL and at < start + _LONGEST_NUMBER:
        at += 1
    if tokens[at] not in ORDINALS or (at > start and tokens[at + 1] == "quarter"):
        return None
    words = [*tokens[start:at], ORDINALS[tokens[at]]]
    # "A hundredth" is a fraction, and "a thirty second ad" lasts thirty seconds.
    lasts = at > start and tokens[at] == "second" and tokens[start - 1] in ("a", "an")
    if lasts or (words[0] == "a" and len(words) == 2):
        return None
    if words[0] in MULTIPLIERS:
        words.insert(0, "one")
    found = cardinal(words + _PADDING, 0)
    return (with_suffix(found[0]), at + 1) if found and found[1] == len(words) else None


def with_suffix(value: int) -> str:
    """The ordinal of a number, in digits: 23rd."""
    suffixes = {} if value % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{value}{suffixes.get(value % 10, 'th')}"
