"""Take apart what is written with digits and symbols, in the order that it is said."""

import re

from misheard.text.languages import symbols
from misheard.text.languages.dates import date_parts, find_dates
from misheard.text.languages.english.number_words import is_figure

CURRENCIES = symbols.usual_names("en", symbols.CURRENCIES)
CURRENCY_CODES = {each.cldr.lower(): each.symbol for each in symbols.CURRENCIES if each.en}
_SYMBOLS = {
    "%": "percent",
    "&": "and",
    "+": "plus",
    "−": "minus",
    "@": "at",
    "=": "equals",
    "°": "degrees",
    "¢": "cents",
}
# Stands for the dash of a range, and is said "to".
RANGE = "–"
_SCALE_LETTERS = {each.after_currency: each.en for each in symbols.SCALES if each.after_currency}
_SIGNS = re.escape("".join([*CURRENCIES, *_SYMBOLS, "#~*^<>×-"]))
_HAS_FIGURE = re.compile(f"[0-9{_SIGNS}]")
_PIECE = re.compile(
    rf"(?:[0-9]+(?:[.,:/][0-9]+)*|\.[0-9]+)(?:(?:st|nd|rd|th|'?s)(?![a-z]))?"
    rf"|[{_SIGNS}]|[^0-9{_SIGNS}]+"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:,[0-9]{2})*,[0-9]{3})+(?:\.[0-9]+)?(?:[a-z']*)")
_TIME = re.compile(r"([01]?[0-9]|2[0-4]):([0-5][0-9])")
_RATIO = re.compile("([1-9][0-9]{1,2})/([1-9][0-9]{1,2})")
_YEAR = re.compile("1[0-9]{3}|20[0-9]{2}")
_PHONE_NUMBER = re.compile(
    r"(?<![\w.,$€£-])(?!\d\d0 \d\d0 )"
    r"(?:(?:1[- ])?(?:\(\d{3}\) ?|\d{3}[-. ])\d{3}[-. ]\d{4}|\d\d[1-9]-\d{4})"
    r"(?![\w%-]|[.,]\d)"
)
_FOUR_DIGITS = re.compile(r"[0-9][0-9]{3}")


def join_phone_numbers(text: str) -> str:
    """The text with each telephone number as one figure."""
    if not _FOUR_DIGITS.search(text):
        return text
    return _PHONE_NUMBER.sub(lambda found: re.sub(r"\D", "", found[0]), text)


def split_figures(tokens: list[str]) -> list[str]:
    """The tokens with their figures and signs apart. A currency's sign stays before its number."""
    split: list[str] = []
    for at, token in enumerate(tokens):
        if token in CURRENCY_CODES:
            # In "5 USD 10 times", the code belongs to the number before it.
            follows_a_figure = any(map(is_figure, split[-1:]))
            leads = any(map(is_figure, tokens[at + 1 : at + 2])) and not follows_a_figure
            split.append(CURRENCY_CODES[token] if leads else token)
        elif token.isdigit() or not _HAS_FIGURE.search(token):
            split.append(token)
        else:
            _add_pieces(split, _PIECE.findall(token), tokens[at + 1 : at + 3])
    return split


def _add_pieces(split: list[str], pieces: list[str], next_tokens: list[str]) -> None:
    is_range = _is_range([piece for piece in pieces if _is_number(piece)])
    after_number = False
    for position, piece in enumerate(pieces):
        following = [*pieces[position + 1 : position + 2], *next_tokens, ""]
        if _is_number(piece):
            after_number = True
            split += _figure(piece, following)
        elif piece == "-":
            if not after_number:
                split.append("minus")
            elif is_range:
                split.append(RANGE)
        elif piece == "#" and position:
            split.append("sharp")
        elif piece == "#" and following[0].isdigit():
            split.append("number")
        elif piece in _SCALE_LETTERS and position > 1 and pieces[position - 2] in CURRENCIES:
            split.append(_SCALE_LETTERS[piece])
        elif piece in ("c", "f") and split[-1:] == ["degrees"]:
            split.append("celsius" if piece == "c" else "fahrenheit")
        else:
            split.append(_SYMBOLS.get(piece, piece))


def _is_range(numbers: list[str]) -> bool:
    """Whether a dash between these figures is said "to"."""
    # Three numbers are a date or a code, and two equal ones are said as they stand: 50-50.
    if len(numbers) != 2 or numbers[0] == numbers[1]:
        return False
    first, last = numbers
    if not (first + last).isdecimal() or min(len(first), len(last)) < 3:
        return True
    if "0" in (first[0], last[0]):
        return False
    # Long numbers are the groups of a code, unless they are round or are years.
    are_round = first[-1] in "05" and last[-1] in "05"
    return len(first + last) < 7 or are_round or all(map(_YEAR.fullmatch, numbers))


def _is_number(piece: str) -> bool:
    return is_figure(piece.removeprefix("."))


def _figure(figure: str, following: list[str]) -> list[str]:
    if _GROUPED.fullmatch(figure):
        figure = figure.replace(",", "")
    half_day = following[0].lower() in ("am", "pm") or following[:2] in (["a", "m"], ["p", "m"])
    if time := _TIME.fullmatch(figure.replace(".", ":") if half_day else figure):
        hour, minutes = str(int(time[1])), time[2]
        if minutes != "00":
            return [hour, minutes]
        return [hour] if half_day or following[0] == "o'clock" else [hour, "o'clock"]
    if figure == "24/7":
        return ["24", "7"]
    # Each part of these is a word when it is said, so one that is wrong is one error.
    if (ratio := _RATIO.fullmatch(figure)) and int(ratio[1]) > int(ratio[2]):
        return [ratio[1], "over", ratio[2]]
    if len(parts := date_parts(figure)) == 3 and find_dates(figure):
        return parts
    return [("0" + figure if figure[0] == "." else figure).replace("'", "")]
