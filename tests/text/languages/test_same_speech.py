"""Hypotheses that say the same thing get the same count, and different values never meet."""

import random
from functools import cache
from itertools import pairwise

import icu
import pytest

import misheard
from misheard.text.languages import LANGUAGES
from misheard.text.languages.symbols import UNITS

CODES = "en de es fr hi id it ko nl pl pt ru tr uk vi".split()
HAN = str.maketrans("0123456789", "零一二三四五六七八九")


@cache
def speller(code):
    return icu.RuleBasedNumberFormat(icu.URBNFRuleSetTag.SPELLOUT, icu.Locale(code))


def in_words(code, number):
    if code in ("zh", "ja"):
        return str(number).translate(HAN)
    return speller(code).format(int(number), "%spellout-numbering")


def counts(code, ref, hyps):
    refs = [f"xx {ref} yy"] * len(hyps)
    score = misheard.score(refs, [f"xx {hyp} yy" for hyp in hyps], normalize=code)
    return {hyp: each.errors for hyp, each in zip(hyps, score.utterances, strict=True)}


def styles(code, digits):
    """The ways in which recognisers write one string of digits."""
    words = [in_words(code, digit) for digit in digits]
    found = [digits, " ".join(digits), " ".join(words)]
    if code not in ("zh", "ja"):
        found.append(", ".join(words))
    if len(digits) >= 9:
        found.append(" ".join([*digits[:2], *words[2:]]))
        groups = [digits[start:end] for start, end in pairwise([0, 3, 6, len(digits)])]
        found += [" ".join(groups), "-".join(groups)]
    return found


def some_digits(rng, length):
    """Digits that are not a year, a round number or a count from one."""
    return rng.choice("3456789") + "".join(rng.choices("0123456789", k=length - 2)) + "7"


def misheard_digits(rng, digits):
    """The digits with one changed, dropped or added, with two swapped, and with two changed."""
    at = rng.randrange(1, len(digits) - 2)
    other = rng.choice([each for each in "0123456789" if each != digits[at]])
    before, after = digits[:at], digits[at + 1 :]
    wrong = [
        before + other + after,
        before + after,
        before + other + digits[at:],
        before + after[0] + digits[at] + after[1:],
        before + other + after[:-1] + "2",
    ]
    return [each for each in wrong if each != digits]


@pytest.mark.parametrize("code", [*CODES, "zh", "ja"])
@pytest.mark.parametrize("length", [5, 10, 12])
def test_the_count_of_a_string_never_moves_with_its_style(code, length, thorough):
    rng = random.Random(f"{code} {length}")
    for _ in range(3 if thorough else 1):
        digits = some_digits(rng, length)
        for ref in styles(code, digits):
            assert set(counts(code, ref, styles(code, digits)).values()) == {0}, ref
            mistakes = misheard_digits(rng, digits)
            for wrong in mistakes if thorough else [rng.choice(mistakes)]:
                found = counts(code, ref, styles(code, wrong))
                assert len(set(found.values())) == 1, (ref, found)
                assert min(found.values()) > 0, (ref, found)


@pytest.mark.parametrize("code", [*CODES, "zh"])
def test_one_wrong_digit_of_a_code_is_one_error(code):
    said = [in_words(code, digit) for digit in "6216"]
    hyps = ["KP6216", "KP 6216", "K P 6 2 1 6", "K P " + " ".join(said)]
    assert set(counts(code, "K P 6 2 1 5", hyps).values()) == {1}


@pytest.mark.parametrize("code", CODES)
def test_a_wrong_number_counts_alike_in_words_and_as_a_figure(code):
    rng = random.Random(code)
    for _ in range(20):
        right, heard = rng.sample(range(21, 1000), 2)
        hyps = [str(heard), in_words(code, heard)]
        found = counts(code, str(right), hyps)
        assert set(found.values()) == {1}, (right, found)
        found = counts(code, in_words(code, right), hyps)
        assert 0 < found[hyps[0]] <= found[hyps[1]], (right, found)


@pytest.mark.parametrize("code", [*CODES, "zh"])
def test_a_wrong_address_counts_alike_written_and_said(code):
    names = {mark: said.split("|")[0] for mark, said in LANGUAGES[code].dictated.items()}

    def forms(first, last):
        spoken = f"{first} {names['.']} {last} {names['@']} example {names['.']} com"
        half = f"{first}.{last} {names['@']} example.com"
        return [f"{first}.{last}@example.com", spoken, half]

    for ref in forms("nora", "vale"):
        assert set(counts(code, ref, forms("nora", "vale")).values()) == {0}
        assert set(counts(code, ref, forms("nora", "veil")).values()) == {1}


@pytest.mark.parametrize("code", CODES)
def test_two_numbers_are_never_one(code, thorough):
    rng = random.Random(code)
    for _ in range(30 if thorough else 8):
        first, second = rng.randrange(1, 100), rng.randrange(1, 100)
        for ref in (f"{first} {second}", f"{first}, {second}", f"{first}-{second}"):
            joined = f"{first}{second}"
            assert counts(code, ref, [joined])[joined] > 0
            assert counts(code, joined, [ref])[ref] > 0


@pytest.mark.parametrize("code", ["en", "es", "de"])
def test_a_loop_of_digits_is_not_one_string(code):
    assert min(counts(code, "4 2 7", ["4 2 7 " + "7 " * 50]).values()) == 50


@pytest.mark.parametrize("code", LANGUAGES.built_in)
def test_no_hesitation_hides_a_unit_or_an_acronym(code):
    sounds = LANGUAGES[code].hesitations
    hidden = [f"5 {unit.symbol}" for unit in UNITS if unit.symbol in sounds]
    hidden += [f"5 {sound.upper()}" for sound in sounds if sound.islower() and len(sound) > 1]
    assert [ref for ref in hidden if not counts(code, ref, ["5"])["5"]] == []
