"""Readings for English: the ways to say something that rewriting one side alone cannot choose."""

import re
from collections.abc import Iterator
from itertools import combinations

from misheard.text.languages.english.number_words import DIGITS, MONTHS, REPEATS, TEENS, TENS, UNITS
from misheard.text.languages.english.numbers import with_suffix
from misheard.text.languages.english.pauses import has_paused_number, pause_readings
from misheard.text.languages.english.rewrite import normalize_english

_WORD = f"(?:{'|'.join([*TEENS, *TENS, *DIGITS, *REPEATS])})"
_RUN = re.compile(rf"\b{_WORD}(?:[ -]{_WORD}\b){{1,20}}")
# With two digits, "two three" is a rough count and not 23, except after a word in `_CODE`.
_FIGURE = re.compile(
    r"[0-9](?<![0-9.,:][0-9])(?:[0-9]{2,}(?![.,:]?[0-9])|[0-9]?[.:][0-9]{2}(?![0-9]))"
)
_CODE = re.compile(
    r"\b(?:apartment|channel|code|extension|flight|gate|pin|room|route) ([0-9]{2})\b"
)
_DAY = re.compile(
    rf"\b({'|'.join(f'{x[:3]}(?:{x[3:]})?' for x in MONTHS)}|sept)\.? ([0-3]?[0-9])\b"
)
_CUE = re.compile(r"[0-9]|\b(?i:dr|st)\b|['’][Cc]ause")
_CLIPPED_BECAUSE = re.compile(r"['’][Cc]ause\b")
# In lower case, these do not show which unit they are.
_CASELESS_UNIT = re.compile(r"[0-9] ?(mw|[kmg]b)\b")
_ABBREVIATIONS = (("dr", "doctor"), ("dr", "drive"), ("st", "saint"), ("st", "street"))
_SHORTHAND = re.compile(r"\b(No)\. ?[0-9]|[0-9](x)\b")
_PREFIXES = {"k": "kilo", "m": "mega", "g": "giga"}


def may_have_readings(written: str) -> bool:
    """Whether `english_readings` can find anything in a text."""
    return _CUE.search(written) is not None or has_paused_number(written)


def english_readings(written: str, other: str) -> list[tuple[str, str]]:
    """Pairs of normalised pieces, such as ("250", "2 50") for "250" and "two fifty"."""
    pieces = list(pause_readings(written, other))
    if not _CUE.search(written):
        return pieces
    other = other.lower()
    pieces += [pair for pair in _ABBREVIATIONS if pair[1] in other]
    if "because" in other and _CLIPPED_BECAUSE.search(written):
        pieces.append(("cause", "because"))
    return [*pieces, *_of_figures(written, other)]


def _of_figures(written: str, other: str) -> Iterator[tuple[str, str]]:
    """Readings of dates, units in lower case, and numbers said in small groups."""
    lowered = written.lower()
    for month, day in set(_DAY.findall(lowered)):
        yield (
            normalize_english(f"{month} {day}"),
            normalize_english(f"{month} {with_suffix(int(day))}"),
        )
    for number, _ in _SHORTHAND.findall(written):
        yield ("no", "number") if number else ("x", "times")
    for symbol in _CASELESS_UNIT.findall(written):
        if symbol == "mw":
            yield from (("mw", name) for name in ("megawatts", "milliwatts"))
        else:
            yield f"{_PREFIXES[symbol[0]]}bytes", f"{_PREFIXES[symbol[0]]}bits"
    figures: dict[str, set[str]] = {}
    for figure in {*_FIGURE.findall(written), *_CODE.findall(lowered)}:
        figures.setdefault(figure.replace(".", "").replace(":", ""), set()).add(figure)
    for run in set(_RUN.findall(other)) if figures else ():
        words = run.replace("-", " ").split()
        for start, end in combinations(range(len(words) + 1), 2):
            for figure in figures.get(_digits(words[start:end]), ()):
                yield normalize_english(figure), normalize_english(" ".join(words[start:end]))


def _digits(words: list[str]) -> str:
    """The digits of numbers below a hundred, one after another: "two fifty five" gives 255."""
    digits, previous = "", ""
    for word in words:
        if word in UNITS and previous in TENS:
            digits = digits[:-1] + str(UNITS[word])
        elif word not in REPEATS:
            value = TENS.get(word) or TEENS.get(word) or DIGITS[word]
            digits += str(value) * REPEATS.get(previous, 1)
        previous = word
    return digits
