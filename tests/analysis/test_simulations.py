"""Verdicts and the gate on seeded, simulated counts. With `-s`, they print what they measure."""

from itertools import permutations

import numpy as np
import pytest

import misheard
from misheard.analysis.comparison.results import Comparison
from misheard.analysis.comparison.samples import Rates, Units
from misheard.analysis.comparison.verdicts import judge
from misheard.data.counts import Counts

SIGNATURE = misheard.score("a", "a").signature
MEAN_LENGTH = 16


def simulate(rng, speakers, utterances, rates, loops=0.0, loop_length=200):
    """A comparison of systems with these true rates, besides their loops.

    Speakers and utterances differ in how hard they are, and speakers in which system suits them.
    `loops` is the first system's share of utterances that loop; the others' are in proportion.
    """

    def skewed(spread, count):
        return np.exp(rng.normal(-(spread**2) / 2, spread, count))

    speaker = np.repeat(np.arange(speakers), utterances)
    size = len(speaker)
    lengths = rng.integers(3, 2 * MEAN_LENGTH - 2, size)
    hardness = skewed(0.5, speakers)[speaker] * skewed(0.8, size)
    systems = {}
    for number, rate in enumerate(rates):
        chance = np.minimum(1, rate * hardness * skewed(0.15, speakers)[speaker])
        looping = rng.random(size) < loops * rate / rates[0]
        errors = rng.binomial(lengths, chance) + looping * rng.poisson(loop_length, size)
        rows = zip(lengths.tolist(), errors.tolist(), strict=True)
        systems[str(number)] = [Counts(length, 0, 0, wrong) for length, wrong in rows]
    sample = Rates(systems, Units(speaker.tolist()))
    judged = judge(sample, dict.fromkeys(systems, ()))
    labels = "WER", SIGNATURE, "speaker", speakers, speakers, None, None
    return Comparison(judged, *labels, samples=[sample])


def share(name, outcomes):
    found = float(np.mean(list(outcomes)))
    print(f"{name}: {found:.1%}")
    return found


@pytest.mark.parametrize(
    ("speakers", "utterances", "rate", "loops"),
    [(5, 20, 0.08, 0), (10, 8, 0.1, 0), (30, 2, 0.005, 0), (8, 12, 0.08, 0.01)],
)
def test_equal_systems_seldom_differ_or_fail(speakers, utterances, rate, loops, thorough):
    rng, trials = np.random.default_rng(0), 1000 if thorough else 150
    found = [simulate(rng, speakers, utterances, [rate, rate], loops) for _ in range(trials)]
    # The level of the test, and 1.4 standard errors: 6% with 1,000 trials.
    most = 0.05 + 1.4 * (0.05 * 0.95 / trials) ** 0.5
    assert share("different", (each.systems[1].verdict != "unclear" for each in found)) <= most
    stopped = share("stopped", (each.regressed for each in found))
    assert loops or stopped <= 0.1


@pytest.mark.parametrize(("speakers", "utterances", "loops"), [(5, 20, 0), (10, 20, 0.005)])
def test_the_gate_stops_a_doubling(speakers, utterances, loops):
    rng = np.random.default_rng(0)
    found = (simulate(rng, speakers, utterances, [0.07, 0.14], loops, 60) for _ in range(300))
    assert (
        share("stopped", (x.regressed for x in found if x.systems[0].counts.errors >= 100)) >= 0.95
    )


def test_a_set_of_the_advised_size_finds_the_difference():
    rng, rates = np.random.default_rng(0), [0.1, 0.075]
    pilots = (simulate(rng, 10, 5, rates).systems[1] for _ in range(300))
    # A larger set would only be slower: this one finds the difference nearly always.
    sizes = [min(each.units_needed, 150) for each in pilots if each.units_needed]
    found = (simulate(rng, size, 5, rates).systems[1].verdict == "better" for size in sizes)
    assert 0.72 <= share("found", found) <= 0.9


def test_an_interval_with_a_few_loops_covers_the_truth_and_says_that_it_is_rough():
    rng, truth = np.random.default_rng(0), 0.08 + 0.015 * 200 / MEAN_LENGTH
    found = [simulate(rng, 300, 1, [0.08], 0.015).systems[0] for _ in range(400)]
    # Without the degrees of freedom from the kurtosis, it is under 90%.
    assert share("covered", (x.interval[0] <= truth <= x.interval[1] for x in found)) >= 0.94
    assert share("flagged", (bool(each.rests_on) for each in found)) >= 0.75
    assert not any(simulate(rng, 300, 1, [0.08]).systems[0].rests_on for _ in range(50))


@pytest.mark.parametrize(("speakers", "utterances"), [(3, 1), (7, 1), (6, 5), (20, 2)])
def test_a_pair_has_one_verdict_and_its_interval_agrees(speakers, utterances):
    rng, opposite = np.random.default_rng(0), {"better": "worse", "worse": "better"}
    for _ in range(40):
        comparison = simulate(rng, speakers, utterances, [0.02, 0.05, 0.1, 0.4])
        tests = {(x.name, base): x for base in "0123" for x in comparison.against(base).systems}
        for pair in permutations("0123", 2):
            own, other = tests[pair], tests[pair[::-1]]
            low, high = own.difference_interval
            assert (low > 0, high < 0) == (own.verdict == "worse", own.verdict == "better")
            assert other.p_value == own.p_value
            assert other.verdict == opposite.get(own.verdict, "unclear")
