"""Generated checks of readings. The spoken forms come straight from ICU, or from num2words."""

import random
import re
from functools import cache
from itertools import product
from pathlib import Path

import icu
import pytest
from num2words import num2words

import misheard
from misheard.text.languages import LANGUAGES, SPELLED_BY_CLDR

CODES = [*SPELLED_BY_CLDR, "en", "zh", "yue", "ja"]
NUM2WORDS = "ar cs de es fa fr he hu id it ko nl pl pt ru th tr uk".split()
PAIRS = {}
for path in sorted(Path(__file__).with_name("pairs").glob("*.txt")):
    for line in path.read_text("utf-8").splitlines():
        code, _, pairs = line.partition(" ")
        if code not in ("#", ""):
            PAIRS.setdefault(code, []).extend(re.split(" ([=≠]) ", x) for x in pairs.split("; "))


@cache
def speller(code):
    return icu.RuleBasedNumberFormat(icu.URBNFRuleSetTag.SPELLOUT, icu.Locale(code))


def spellings(code, number):
    formatter = speller(code)
    names = map(formatter.getRuleSetName, range(formatter.getNumberOfRuleSetNames()))
    forms = {formatter.format(number, name) for name in names if code in SPELLED_BY_CLDR}
    return sorted(
        form for form in forms | {formatter.format(number)} if not any(map(str.isdigit, form))
    )


def numbers(rng, count):
    return [0, 1, 2, 12, 21, 100] + [
        int("".join(rng.choices("00112345789", k=rng.randint(2, 7)))) for _ in range(count)
    ]


def errors(code, pairs):
    refs, hyps = zip(*pairs, strict=True)
    return [each.errors for each in misheard.score(refs, hyps, normalize=code).utterances]


def near(number):
    """The numbers that a figure is most easily taken for."""
    backwards = int(str(number)[::-1])
    return {number + 1, number + 10, number * 10, number // 10, number % 100, backwards} - {number}


@pytest.mark.parametrize("code", CODES)
def test_a_numbers_readings_match_it_and_no_other_number(code, thorough):
    same, different = [], []
    for number in numbers(random.Random(code), 8 if thorough else 2):
        for said in spellings(code, number)[:6]:
            same += [(str(number), said), (said, str(number))]
            different += [(str(other), said) for other in near(number)]
            different += [(f"-{number}", said), (f"{number}%", said), (f"{number}.5", said)]
    assert [pair for pair, count in zip(same, errors(code, same), strict=True) if count] == []
    wrong = zip(different, errors(code, different), strict=True)
    assert [pair for pair, count in wrong if not count] == []


@pytest.mark.parametrize("code", PAIRS)
def test_pairs_as_people_write_them(code):
    cases = [*PAIRS[code], *(case[::-1] for case in PAIRS[code])]
    counts = errors(code, [(ref, hyp) for ref, _, hyp in cases])
    assert [x for x, count in zip(cases, counts, strict=True) if (x[1] == "=") == (count > 0)] == []


@pytest.mark.parametrize("code", SPELLED_BY_CLDR)
def test_two_figures_are_never_read_as_one_number(code):
    pairs = [
        (f"{first}{sign}{last}", said)
        for first, last, value in [(20, 5, 25), (3, 10, 13), (3, 10, 30), (100, 2, 102)]
        for sign in " -/"
        for said in spellings(code, value)[:3]
    ]
    assert [pair for pair, count in zip(pairs, errors(code, pairs), strict=True) if not count] == []


@pytest.mark.parametrize("code", ["pl", "uk"])
def test_another_librarys_ordinals_match_our_own_rules(code):
    numbers = [*range(1, 100), 101, 325, 1991, 2014]
    pairs = [(str(number), num2words(number, lang=code, to="ordinal")) for number in numbers]
    assert [pair for pair, count in zip(pairs, errors(code, pairs), strict=True) if count] == []


@pytest.mark.parametrize("code", NUM2WORDS)
def test_another_librarys_cardinals_match(code):
    pairs = [(str(number), num2words(number, lang=code)) for number in [*range(101), 250, 2019]]
    assert [pair for pair, count in zip(pairs, errors(code, pairs), strict=True) if count] == []


@pytest.mark.parametrize(
    ("code", "unit"), [*product(CODES, ["mixed"]), *product(["de", "ko", "en"], ["char", "word"])]
)
def test_readings_add_no_error_and_leave_the_reference_alone(code, unit):
    rng = random.Random(code)
    pieces = [form for n in (2, 5, 20, 25, 250) for form in (str(n), *spellings(code, n)[:1])]
    pieces += "2.5 2,5 2:50 -5 5% € km ab a b ba".split()
    refs, hyps = (
        [" ".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(40)] for _ in "rh"
    )
    read = misheard.score(refs, hyps, normalize=code, unit=unit)
    unread = misheard.score(refs, hyps, normalize=LANGUAGES[code].normalize, unit=unit)
    for ours, plain in zip(read.utterances, unread.utterances, strict=True):
        assert ours.errors <= plain.errors
        assert ours.alignment.ref == plain.alignment.ref
