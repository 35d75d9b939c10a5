"""Readings for English: the ways to say something that rewriting one side alone cannot choose."""

import re
from collections.abc import Iterator

from misheard.text.languages.english.digit_runs import spans_of_small_numbers
from misheard.text.languages.english.figure_pairs import pair_readings
from misheard.text.languages.english.pauses import has_paused_number, pause_readings
from misheard.text.languages.english.rewrite import normalize_english
from misheard.text.languages.english.units import FULL_NAMES, SINGULARS, UNIT_NAMES

# With two digits, "two three" is a rough count and not 23, except after a word in `_CODE`.
_FIGURE = re.compile(
    r"[0-9](?<![0-9.,:][0-9])(?:[0-9]{2,}(?![.,:]?[0-9])|[0-9]?[.:][0-9]{2}(?![0-9]))"
)
_CODE = re.compile(
    r"\b(?:apartment|channel|code|extension|flight|gate|pin|room|route) ([0-9]{2})\b"
)
_CUE = re.compile(r"[0-9]|\b(?i:dr|st)\b|['’][Cc]ause")
_CLIPPED_BECAUSE = re.compile(r"['’][Cc]ause\b")
# In lower case, these do not show which unit they are.
_CASELESS_UNIT = re.compile(r"[0-9] ?(mw|[kmg]b)\b")
# In capitals, 5G and 5M are no units. Nor is the s of "the 90s".
_SYMBOL = re.compile(r"(?:[0-9][ -]?|per )(?!(?<=[0-9])s\b)([A-Za-z]{2,3}|[a-zLVW]|m2)\b")
_RATES = ("/", "mph", "kph", "bpm")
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
    return [*pieces, *_of_figures(written, other), *_of_units(written, other)]


def _of_figures(written: str, other: str) -> Iterator[tuple[str, str]]:
    """Readings of dates, shorthand, and numbers said in small groups."""
    lowered = written.lower()
    yield from pair_readings(lowered, other)
    for number, _ in _SHORTHAND.findall(written):
        yield ("no", "number") if number else ("x", "times")
    for figure in {*_FIGURE.findall(written), *_CODE.findall(lowered)}:
        digits = figure.replace(".", "").replace(":", "")
        for words in spans_of_small_numbers(other).get(digits, ()):
            yield normalize_english(figure), normalize_english(" ".join(words))


def _of_units(written: str, other: str) -> Iterator[tuple[str, str]]:
    """Readings of the symbols that do not show which unit they are, and of the "per" of a rate."""
    for symbol in _CASELESS_UNIT.findall(written):
        if symbol == "mw":
            yield from (("mw", name) for name in ("megawatts", "milliwatts"))
        else:
            yield f"{_PREFIXES[symbol[0]]}bytes", f"{_PREFIXES[symbol[0]]}bits"
    for symbol in FULL_NAMES.keys() & map(str.lower, _SYMBOL.findall(written)):
        name = FULL_NAMES[symbol]
        # £5 is rewritten as "5 pounds" too, but it is no way to say 5 lb.
        if name != "pounds" or "pound" in other:
            yield from ((UNIT_NAMES.get(symbol, symbol), each) for each in (name, SINGULARS[name]))
    if any(sign in written.lower() for sign in _RATES):
        yield from (("per", article) for article in ("a", "an"))
