"""What follows a number: money and units of measure, spelled out and always in the plural."""

import re

from misheard.lazy import lazy_pattern
from misheard.text.languages import symbols
from misheard.text.languages.english.cardinals import below_hundred, quantity, scaled
from misheard.text.languages.english.figures import CURRENCIES, RANGE
from misheard.text.languages.english.number_words import SCALES, is_numeric, past
from misheard.text.languages.language import any_of

SHORT_SCALES = {each.after_figure: each.power for each in symbols.SCALES if each.after_figure}
_ABBREVIATIONS = symbols.usual_names("en", symbols.UNITS)
_ABBREVIATIONS |= {"usd": "dollars", "eur": "euros", "foot": "feet", "penny": "pence"}
_ABBREVIATIONS |= {"inr": "rupees", "rs": "rupees", "paisa": "paise"}
_CASED = ("megawatt", "milliwatt", "kilobit", "megabit", "gigabit")
# A sign or an abbreviation does not show number: $5 is "five dollars" and "a five dollar bill".
UNIT_NAMES = {
    **{
        name.removesuffix("s"): name
        for name in (*_ABBREVIATIONS.values(), *CURRENCIES.values(), "cents", "degrees")
    },
    **{name: name for name in (*_ABBREVIATIONS.values(), *CURRENCIES.values(), "cents")},
    **_ABBREVIATIONS,
    **{name: f"{name}s" for name in _CASED},
    **{f"{name}s": f"{name}s" for name in _CASED},
    "percent": "percent",
}
HUNDREDTHS = {"dollars": "cents", "euros": "cents", "pounds": "pence", "rupees": "paise"}
# The name of each symbol, even of one that is too doubtful to rewrite when it stands alone.
FULL_NAMES = {symbol: names[-1] for symbol, names in symbols.names_in("en", symbols.UNITS).items()}
SINGULARS = {name: name.removesuffix("s") for name in FULL_NAMES.values()} | {"feet": "foot"}
# What is written for each symbol after "per".
AFTER_PER = {
    symbol: SINGULARS[name] for symbol, name in _ABBREVIATIONS.items() if name in SINGULARS
}
_PER_UNIT = any_of([*FULL_NAMES, *SINGULARS.values(), *symbols.PERIODS])
_MEASURED = any_of([*FULL_NAMES, *SINGULARS, "units", "beats", "breaths"])
# Without a figure before it, a letter is no unit: "w/h".
_DIVIDEND = rf"(?<![a-z/])(?:(?<=[0-9])|(?<=[0-9] )|(?![a-z]/))({_MEASURED})"
# It has its own figure in "mg/5 ml", but "1/2 ml" is a fraction.
_DIVISOR = rf"/(?:(?<![0-9]/)[0-9.]+ ?)?(?:{_PER_UNIT})(?!\w)"
_RATE = lazy_pattern(rf"(?:{_DIVIDEND}|(?<=[0-9]))((?:{_DIVISOR})+)")
_PRICE_PER = lazy_pattern(rf"([{''.join(CURRENCIES)}][0-9.,]+|[0-9]%)/(?=[a-z]{{2}})")
_RANGE = lazy_pattern(rf"(?<=[0-9]) ?({any_of(FULL_NAMES)})-(?=[0-9.]+ ?\1\b)")
# In "5 Rs 10 times", it belongs to the number before it.
_RUPEES = re.compile(r"\brs\.? ?(?=[0-9])(?<![0-9] rs )(?<![0-9] rs\. )")
_MERCURY = re.compile(r"(?<![a-z])mm hg\b")


def respell_units(text: str) -> str:
    """A prepared text with the marks and spaces in its units read: mg/kg, 5mg-10mg, mm Hg, Rs."""
    if "rs" in text:
        text = _RUPEES.sub("₹", text)
    if " hg" in text:
        text = _MERCURY.sub("mmhg", text)
    if "-" in text:
        text = _RANGE.sub(r" \1 to ", text)
    return _PRICE_PER.sub(r"\1 per ", _RATE.sub(_rate, text)) if "/" in text else text


def _rate(found: re.Match[str]) -> str:
    unit = found[1] or ""
    words = [FULL_NAMES.get(unit, unit)]
    for divisor in found[2].split("/")[1:]:
        name = FULL_NAMES.get(divisor, divisor)
        words += ["per", SINGULARS.get(name, name)]
    return " " + " ".join(words)


def with_unit(number: str, sign: str, tokens: list[str], at: int) -> tuple[list[str], int]:
    """The words for a number that ends at `at`, with its currency sign or unit; and their end."""
    if not sign and tokens[at] not in UNIT_NAMES and tokens[at] not in SHORT_SCALES:
        return [number], at
    plain = number.replace(".", "", 1).isdigit()
    if plain and tokens[at] in SHORT_SCALES:
        number, at = scaled(number, SHORT_SCALES[tokens[at]]), at + 1
    unit = UNIT_NAMES.get(tokens[at], "")
    if sign:
        # The currency may be named as well: "$5 dollars".
        if unit == CURRENCIES[sign]:
            at += 1
        unit = CURRENCIES[sign]
        if range_end := _range_end(sign, tokens, at):
            return [number, "to", range_end[0], unit], range_end[1]
    elif unit:
        at += 1
    # Without its sign, half a pound may be a weight.
    if unit in HUNDREDTHS and plain and (sign or unit != "pounds" or "." not in number):
        return _money(number, unit, tokens, at, spoken=not sign)
    return [number, *unit.split()], at


def _range_end(sign: str, tokens: list[str], at: int) -> tuple[str, int] | None:
    """$5-$10 and $5 to $10 million name their currency once: "five to ten million dollars"."""
    if tokens[at] != RANGE and (tokens[at] != "to" or tokens[at - 1] in SCALES):
        return None
    found = quantity(tokens, past(sign, tokens, at + 1))
    return found if found and (tokens[at] == RANGE or tokens[found[1] - 1] in SCALES) else None


def _money(
    number: str, unit: str, tokens: list[str], at: int, spoken: bool
) -> tuple[list[str], int]:
    whole, _, decimals = number.partition(".")
    if not decimals and (found := _hundredths(HUNDREDTHS[unit], tokens, at, spoken)):
        decimals, at = f"{found[0]:02}", found[1]
    if len(decimals) > 2:
        return [number, unit], at
    hundredths = int(decimals.ljust(2, "0"))
    if not hundredths:
        return [whole, unit], at
    if whole == "0":
        return [str(hundredths), HUNDREDTHS[unit]], at
    return [f"{whole}.{hundredths:02}", unit], at


def _hundredths(name: str, tokens: list[str], start: int, spoken: bool) -> tuple[int, int] | None:
    """The rest of "five dollars and fifty cents"."""
    at = past("and", tokens, start)
    found = below_hundred(tokens, at)
    if found is None and len(tokens[at]) <= 2 and tokens[at].isdecimal():
        found = int(tokens[at]), at + 1
    if found is None:
        return None
    if UNIT_NAMES.get(tokens[found[1]]) == name:
        return found[0], found[1] + 1
    # "Five dollars fifty", unless the fifty goes on to be something else. "Eight pounds eleven"
    # is a weight.
    after = tokens[found[1]]
    least = 16 if name == "pence" else 10
    bare = (
        spoken
        and at == start
        and found[0] >= least
        and not is_numeric(after)
        and after not in UNIT_NAMES
    )
    return found if bare and not after.endswith("s") and tokens[start - 2] not in SCALES else None
