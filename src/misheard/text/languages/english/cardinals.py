"""Read one cardinal or decimal from a list of tokens.

Each function takes the tokens and where to start, and gives what it read and where that ends. The
list is padded with empty strings, so that looking ahead is safe.
"""

import re

from misheard.text.languages.english.number_words import (
    DIGITS,
    MULTIPLIERS,
    PAUSE,
    REPEATS,
    SCALES,
    TEENS,
    TENS,
    UNITS,
    past,
)

_PLAIN_FIGURE = re.compile(r"(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_AND_A_HALF = (["and", "a", "half"], ["and", "one", "half"], ["1/2"])


def below_hundred(tokens: list[str], at: int) -> tuple[int, int] | None:
    word = tokens[at]
    if word in TENS:
        if tokens[at + 1] in UNITS:
            return TENS[word] + UNITS[tokens[at + 1]], at + 2
        return TENS[word], at + 1
    value = UNITS.get(word) or TEENS.get(word)
    return (value, at + 1) if value else None


def _group(tokens: list[str], at: int) -> tuple[int, int] | None:
    """What may stand before a scale: five, a hundred and five, nineteen hundred."""
    word = tokens[at]
    if tokens[at + 1] in MULTIPLIERS and (word == "a" or _is_small_figure(word)):
        value, at = 1 if word == "a" else int(word), at + 1
    elif word == "hundred" and below_hundred(tokens, past("and", tokens, at + 1)):
        value = 1
    elif found := below_hundred(tokens, at):
        value, at = found
    else:
        return None
    if tokens[at] != "hundred" or value > 99:
        return value, at
    rest = below_hundred(tokens, past("and", tokens, at + 1))
    # In "one hundred and two hundred", the two belongs to the next number.
    if rest and tokens[rest[1]] != "hundred" and not _are_digits(tokens, at + 1):
        return 100 * value + rest[0], rest[1]
    return 100 * value, at + 1


def _are_digits(tokens: list[str], at: int) -> bool:
    """Whether a string of digits starts here, as after the hundred of "800 555"."""
    are_digits = all(word in DIGITS or word in REPEATS for word in tokens[at : at + 3])
    return are_digits and tokens[at + 3] not in MULTIPLIERS


def _is_small_figure(token: str) -> bool:
    return len(token) <= 3 and token.isascii() and token.isdigit() and token[0] != "0"


def cardinal(tokens: list[str], at: int) -> tuple[int, int] | None:
    if tokens[at] in ("zero", "nought"):
        return 0, at + 1
    found = _group(tokens, at)
    if found is None:
        return None
    total, (value, end) = 0, found
    written = tokens[at].isdigit()
    while tokens[end] in SCALES:
        scale = 10 ** SCALES[tokens[end]]
        total += value * scale
        end += 1
        link = tokens[end] if tokens[end] in ("and", PAUSE) else ""
        found = _group(tokens, end + 1 if link else end)
        if found is None or _are_digits(tokens, end):
            return total, end
        # Crores are counted in thousands: two thousand five hundred crore.
        if scale == 1000 and not link and tokens[found[1]] in ("crore", "crores"):
            return total + found[0], found[1]
        if not _continues(found[0], tokens[found[1]], scale, link):
            return total, end
        # What starts in figures goes on only in whole scales: 2 million 500 thousand.
        if written and (link or tokens[found[1]] not in SCALES):
            return total, end
        value, end = found
    return total + value, end


def _continues(value: int, next_word: str, scale: int, link: str) -> bool:
    """Whether a group that follows a scale is the rest of the same number."""
    size = value * 10 ** SCALES.get(next_word, 0)
    if next_word == "percent" and scale > 1000:
        return False
    return size < scale and (link != PAUSE or size >= 100)


def quantity(tokens: list[str], at: int) -> tuple[str, int] | None:
    """A cardinal or a figure, with any decimals, half or scale that follows it."""
    if found := cardinal(tokens, at):
        number, at = str(found[0]), found[1]
    elif _PLAIN_FIGURE.fullmatch(tokens[at]):
        number, at = tokens[at], at + 1
    else:
        return None
    return finish_quantity(number, tokens, at)


def finish_quantity(number: str, tokens: list[str], at: int) -> tuple[str, int]:
    while tokens[at] == "point" and (decimals := _decimals(tokens, at + 1)):
        number, at = f"{number}.{decimals[0]}", decimals[1]
    if "." not in number:
        for half in _AND_A_HALF:
            if tokens[at : at + len(half)] == half and tokens[at - 1] not in SCALES:
                number, at = f"{number}.5", at + len(half)
    if tokens[at] in SCALES and number.count(".") < 2:
        return scaled(number, SCALES[tokens[at]]), at + 1
    return number, at


def _decimals(tokens: list[str], at: int) -> tuple[str, int] | None:
    digits = ""
    while tokens[at] in DIGITS:
        digits += str(DIGITS[tokens[at]])
        at += 1
    if digits:
        return digits, at
    if tokens[at].isascii() and tokens[at].isdigit():
        return tokens[at], at + 1
    found = below_hundred(tokens, at)
    return (str(found[0]), found[1]) if found else None


def scaled(number: str, zeros: int) -> str:
    """The number times a power of ten, exactly."""
    whole, _, decimals = number.partition(".")
    decimals = decimals.ljust(zeros, "0")
    whole, decimals = (whole + decimals[:zeros]).lstrip("0") or "0", decimals[zeros:].rstrip("0")
    return f"{whole}.{decimals}" if decimals else whole
