import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from oracles import seeds

import misheard


def ctm(words):
    return "".join(f"a 1 {at} 0.5 {text} {sure}\n" for at, (text, sure) in enumerate(words))


@pytest.fixture
def confidence(write):
    def confidence(ref, words, **options):
        paths = write("ref.stm", f"a 1 x 0 {len(words)} {ref}\n"), write("hyp.ctm", ctm(words))
        result = misheard.score(*map(Path, paths), metrics=["confidence"], **options)
        return result.metrics["confidence"]

    return confidence


def planted(seed, digits):
    rng = random.Random(seed)
    sure = [round(rng.betavariate(3, 0.7), digits) for _ in range(400)]
    right = [rng.random() < each**2 * 0.97 for each in sure]
    words = [(f"w{at}" if right[at] else "zzz", sure[at]) for at in range(400)]
    return " ".join(f"w{at}" for at in range(400)), words, right, sure


def test_a_worked_example(confidence):
    words = [("a", 0.9), ("x", 0.9), ("c", 0.6), ("y", 0.2), ("d", 0.9)]
    found = confidence("a b c d", words)
    assert (found["words"], found["accuracy"]) == (5, 0.6)
    assert found["auc"] == pytest.approx(4 / 6)
    assert found["ece"] == pytest.approx((0.7 + 0.4 + 0.2) / 5)
    assert found["caught"] == pytest.approx({"5%": 0.125, "10%": 0.25, "20%": 0.5})
    assert [each["words"] for each in found["reliability"]] == [1, 1, 3]


def test_each_token_has_the_lowest_confidence_of_its_words(confidence):
    found = confidence("人工智能", [("人工", 0.9), ("只能", 0.4)])
    assert (found["words"], found["accuracy"], found["mean_confidence"]) == (4, 0.75, 0.65)
    words = [("um", 0.1), ("twenty", 0.9), ("one", 0.8), ("<unk>", 0.2), ("daze", 0.3)]
    found = confidence("21 days", words, normalize="en")
    assert (found["words"], found["accuracy"], found["mean_confidence"]) == (2, 0.5, 0.55)


def test_with_no_wrong_word_there_is_no_ranking(confidence):
    found = confidence("a", [("a", 0.75)])
    assert (found["auc"], found["nce"], found["ece"]) == (None, None, 0.25)


def test_a_false_speakers_words_are_wrong_and_spoil_no_others(write):
    turns = [("x", "good", 0.9), ("z", "noise", 0.2), ("x", "morning", 0.8)]
    segments = [
        {"start": at, "end": at + 1, "text": text, "speaker": who, "words": [word]}
        for at, (who, text, sure) in enumerate(turns)
        for word in [{"word": text, "start": at, "end": at + 1, "score": sure}]
    ]
    ref = Path(write("ref.stm", "m 1 A 0 3 good morning\n"))
    hyp = Path(write("m.json", json.dumps({"segments": segments})))
    found = misheard.score(ref, hyp, speakers="cp", metrics=["confidence"]).metrics["confidence"]
    assert (found["words"], found["accuracy"], found["auc"]) == (3, 2 / 3, 1)


@pytest.mark.slow
@pytest.mark.parametrize("digits", [1, 2, 8])
def test_it_agrees_with_scikit_learn(confidence, digits):
    from sklearn.calibration import calibration_curve
    from sklearn.metrics import roc_auc_score

    ref, words, right, sure = planted(digits, digits)
    found = confidence(ref, words)
    assert found["auc"] == pytest.approx(roc_auc_score(right, sure), abs=2e-5)
    accuracies, means = calibration_curve(right, sure, n_bins=10)
    assert [x["accuracy"] for x in found["reliability"]] == pytest.approx(accuracies)
    assert [x["confidence"] for x in found["reliability"]] == pytest.approx(means, abs=1e-4)


@pytest.mark.parametrize("seed", seeds(1, 3))
def test_nce_agrees_with_sclite(confidence, seed):
    if not (sclite := shutil.which("sclite") or shutil.which("sclite", path="/usr/lib/sctk/bin")):
        pytest.skip("needs NIST's sctk")
    found = confidence(*planted(seed, 2)[:2])
    command = [sclite, *"-r ref.stm stm -h hyp.ctm ctm -o sum stdout".split()]
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert found["nce"] == pytest.approx(
        float(re.search(r"Sum/Avg.*\| *(-?[\d.]+) *\|", out)[1]), abs=0.00051
    )


def test_nce_agrees_with_sclite_on_its_own_example(data):
    paths = (data / f"formats/sctk/sclite/lvc_{x}" for x in ("ref.stm", "hypc.ctm"))
    options = {"aligner": "sclite", "normalize": str.lower, "metrics": ["confidence"]}
    assert round(misheard.score(*paths, **options).metrics["confidence"]["nce"], 3) == 0.205


def test_what_is_missing_is_named():
    with pytest.raises(misheard.InputError, match=r"needs confidences.*ctm"):
        misheard.score("a", "a", metrics=["confidence"])


@pytest.mark.slow
def test_a_real_system_is_too_sure_but_ranks_its_words_better_than_chance(data, needs_compiled):
    paths = (data / f"earnings21/original/4387332.{x}" for x in ("ref.nlp", "rev_kaldi.ctm"))
    found = misheard.score(*paths, metrics=["confidence"]).metrics["confidence"]
    assert 0.5 < found["auc"] < 1
    assert found["mean_confidence"] > found["accuracy"]
