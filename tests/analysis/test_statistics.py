"""The statistics against SciPy, NIST's sc_stats, and simulated test sets."""

import random
import re
import shutil
import subprocess
from math import exp
from pathlib import Path

import pytest
from oracles import garble
from scipy import stats

import misheard
from misheard.analysis.comparison import distributions
from misheard.analysis.comparison.resampling import Estimate, holm


@pytest.mark.parametrize("freedom", [1, 2.5, 9, 39, 2000, 1e6])
def test_students_t(freedom):
    for t in (0, 0.3, 2, 8):
        assert distributions.t_p(t, freedom) == pytest.approx(2 * stats.t.sf(t, freedom), rel=1e-6)
    assert distributions.t_critical(0.05, freedom) == pytest.approx(stats.t.isf(0.025, freedom))


@pytest.mark.parametrize(("wins", "losses"), [(0, 1), (5, 0), (7, 7), (3, 12), (5000, 5200)])
def test_the_sign_test(wins, losses):
    expected = stats.binomtest(wins, wins + losses).pvalue
    assert distributions.sign_test_p(wins, losses) == pytest.approx(expected)


def test_holm():
    corrected, levels = zip(*holm([0.04, 0.01, 0.03, 0.9]).values(), strict=True)
    assert corrected == pytest.approx([0.04, 0.09, 0.09, 0.9])
    assert levels == pytest.approx([0.05 / 4, 0.05 / 3, 0.05 / 3, 0.05 / 3])


def estimates(errors, lengths):
    return [Estimate.of_ratio(each, lengths.tolist(), True) for each in errors.tolist()]


@pytest.mark.parametrize("speakers", [10, 40])
@pytest.mark.slow
def test_coverage_and_false_alarms_with_speaker_effects(speakers):
    """Speakers differ in how much they say, how hard they are, and which system suits them."""
    import numpy as np

    rng, trials = np.random.default_rng(speakers), 2000
    truth = 0.1 * exp((0.5**2 + 0.15**2) / 2)
    covered = differences_covered = alarms = 0
    for _ in range(trials):
        lengths = rng.integers(200, 1000, speakers)
        rates = 0.1 * np.exp(rng.normal(0, 0.5, speakers) + rng.normal(0, 0.15, (2, speakers)))
        errors = rng.binomial(lengths, np.minimum(rates, 1))
        old, new = estimates(errors, lengths)
        covered += old.interval[0] <= truth <= old.interval[1]
        difference = new.minus(old, differing=1000)
        differences_covered += abs(difference.value) <= difference.margin()
        alarms += difference.p_value < 0.05
    print(speakers, covered / trials, differences_covered / trials, alarms / trials)
    assert 0.92 <= covered / trials <= 0.98
    assert 0.92 <= differences_covered / trials <= 0.98
    assert alarms / trials <= 0.07


@pytest.mark.parametrize("seed", range(8))
def test_mapsswe_agrees_with_sc_stats(seed, write):
    folder = Path(shutil.which("sc_stats") or "/usr/lib/sctk/bin/sc_stats").parent
    if not (folder / "sc_stats").exists():
        pytest.skip("NIST's SCTK is not installed")
    rng = random.Random(seed)
    refs = [[f"w{n}" for n in range(rng.randint(1, 25))] for _ in range(60)]
    systems = {
        name: [garble(rng, ref, ["x"], rate) for ref in refs]
        for name, rate in (("a", 0.08), ("b", 0.06))
    }
    texts = {
        name: [" ".join(each) for each in tokens]
        for name, tokens in {"ref": refs, **systems}.items()
    }
    for name, lines in texts.items():
        write(name, "".join(f"{line} (s_{n})\n" for n, line in enumerate(lines)))
    reports = ""
    for name in systems:
        words = f"-r ref trn -h {name} trn {name} -i spu_id -o sgml stdout -f 0".split()
        reports += subprocess.run(
            [folder / "sclite", *words], capture_output=True, text=True
        ).stdout
    subprocess.run(
        [folder / "sc_stats", *"-p -t mapsswe -v -n out".split()],
        input=reports,
        text=True,
        capture_output=True,
        check=True,
    )
    pattern = r"# segs: (\d+).*mean: (\S+)\).*std dev: (\S+)\).*Z Stat: (\S+)\)"
    expected = map(
        float, re.search(pattern, Path("out.stats.mapsswe").read_text("latin-1")).groups()
    )
    speakers = [f"s{n % 5}" for n in range(60)]
    ours = misheard.compare(texts.pop("ref"), texts, speakers=speakers).systems[1].changes.mapsswe
    assert ours[:4] == pytest.approx(tuple(expected), abs=0.001)


def test_the_jackknife_agrees_with_a_bootstrap():
    import numpy as np

    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 40, 400)
    errors = (rng.random((2, 400)) ** 3 * lengths).astype(int)
    drawn = rng.integers(0, 400, (5000, 400))
    differences = (errors[1] - errors[0])[drawn].sum(1) / lengths[drawn].sum(1)
    old, new = estimates(errors, lengths)
    width = 2 * new.minus(old, differing=400).margin()
    assert width == pytest.approx(np.ptp(np.quantile(differences, [0.025, 0.975])), rel=0.04)
