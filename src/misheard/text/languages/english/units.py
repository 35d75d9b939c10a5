"""What follows a number: money and units of measure, spelled out and always in the plural."""

from misheard.text.languages import symbols
from misheard.text.languages.english.cardinals import below_hundred, quantity, scaled
from misheard.text.languages.english.figures import CURRENCIES, RANGE
from misheard.text.languages.english.number_words import SCALES, is_numeric

SHORT_SCALES = {each.after_figure: each.power for each in symbols.SCALES if each.after_figure}
_ABBREVIATIONS = symbols.usual_names("en", symbols.UNITS)
_ABBREVIATIONS |= {"usd": "dollars", "eur": "euros", "foot": "feet", "penny": "pence"}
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
HUNDREDTHS = {"dollars": "cents", "euros": "cents", "pounds": "pence"}


def with_unit(number: str, sign: str, tokens: list[str], at: int) -> tuple[list[str], int]:
    """The words for a number that ends at `at`, with its currency sign or unit; and their end."""
    if not sign and tokens[at] not in UNIT_NAMES and tokens[at] not in SHORT_SCALES:
        return [number], at
    plain = number.replace(".", "", 1).isdigit()
    if plain and tokens[at] in SHORT_SCALES:
        number, at = scaled(number, SHORT_SCALES[tokens[at]]), at + 1
    unit = UNIT_NAMES.get(tokens[at], "")
    if sign:
        at += unit == CURRENCIES[sign]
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
    found = quantity(tokens, at + 1 + (tokens[at + 1] == sign))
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
    at = start + (tokens[start] == "and")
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
