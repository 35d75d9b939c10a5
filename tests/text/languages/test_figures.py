"""Generated checks that dates and units meet their own spoken forms, and no others."""

from datetime import UTC, datetime
from itertools import permutations

import icu
import pytest

import misheard
from misheard.text.languages import symbols

CODES = "en ar cs de es fr hi hu id it ko nl pl pt ru sv th tr uk vi".split()
SYNONYMS = [{"mcg", "μg"}, {"lb", "lbs"}, {"km/h", "kph"}, {"$", "us$"}, {"₹", "rs", "रु"}]
SYNONYMS += [{"s", "sec"}]


def forgiven(code, pairs):
    refs, hyps = zip(*pairs, strict=True)
    utterances = misheard.score(refs, hyps, normalize=code).utterances
    return [pair for pair, each in zip(pairs, utterances, strict=True) if not each.errors]


def written_out(code, year, month, day):
    locale = icu.Locale(f"{code}@calendar=gregorian")
    pattern = icu.DateTimePatternGenerator.createInstance(locale).getBestPattern("yMMMMd")
    formatter = icu.SimpleDateFormat(pattern, locale)
    formatter.setTimeZone(icu.TimeZone.getGMT())
    return formatter.format(datetime(year, month, day, tzinfo=UTC).timestamp())


@pytest.mark.parametrize("code", CODES)
def test_a_date_in_figures_meets_that_date_and_no_other(code):
    dates = [(1987, 3, 24), (1987, 3, 14), (1987, 12, 24), (1978, 3, 24), (2003, 1, 31)]
    pairs = {
        (figure.format(*ours), written_out(code, *theirs)): ours == theirs
        for figure in ("{0}-{1:02}-{2:02}", "{2:02}.{1:02}.{0}", "{2}/{1}/{0}", "{1}/{2}/{0}")
        for ours in dates
        for theirs in dates
    }
    assert forgiven(code, list(pairs)) == [pair for pair, is_same in pairs.items() if is_same]


@pytest.mark.parametrize("code", CODES)
def test_no_symbol_meets_that_of_another_unit(code, thorough):
    amounts = {each.symbol: f"5 {each.symbol}" for each in symbols.UNITS}
    amounts |= {each.symbol: f"{each.symbol}5" for each in symbols.CURRENCIES}
    pairs = [
        (amounts[first], amounts[second])
        for first, second in permutations(amounts, 2)
        if not any({first, second} <= row for row in SYNONYMS)
        # Symbols that start alike are the likeliest to be confused.
        and (thorough or first[0] == second[0])
    ]
    assert forgiven(code, pairs) == []


@pytest.mark.parametrize(
    ("ref", "hyps"),
    [
        ("March 24th, 1987", ["march twenty fifth nineteen eighty seven", "3/25/1987"]),
        ("March 24th, 1987", ["march twenty fourth nineteen eighty six", "3/24/1986"]),
        ("3/24/1987", ["March 25, 1987", "3/25/1987"]),
        ("one thirty over eighty five", ["one thirty over eighty", "130/80"]),
        ("fifteen milligrams per liter", ["fifteen milligrams per kilogram", "15 mg/kg"]),
        ("twenty to thirty percent", ["twenty to forty percent", "20-40%", "20%-40%"]),
        ("five pounds", ["six pounds", "6 lb", "£6"]),
    ],
)
def test_one_wrong_part_is_one_error_however_it_is_written(ref, hyps):
    assert {misheard.score(ref, hyp, normalize="en").errors for hyp in hyps} == {1}
