"""Each other scorer's alignment, against a naive aligner and against the scorer itself."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import jiwer
import kaldialign
import pytest
from oracles import counts, eventful_pair, garble, sclite_costs

import misheard
from misheard.compat.kaldi_tools import ALIGN_TEXT_RULE
from misheard.kernels import aligner as aligner_kernel
from misheard.kernels.calls import sequence_operations
from misheard.kernels.rule import RULES

VECTORS = [("ab", "ba"), ("ab", "c"), ("aa", "a"), ("aab", "bba"), ("aba", "bcab")]
EXACTLY = {"unit": "word", "normalize": "none", "segmenter": "space"}


def ops(ref, hyp, aligner):
    """The operations, after checking that every way of asking gives the same."""
    texts = " ".join(ref), " ".join(hyp)
    alignment = misheard.align(*texts, aligner=aligner, **EXACTLY)
    assert counts(misheard.score(*texts, aligner=aligner, **EXACTLY)) == counts(alignment)
    assert misheard.wer(*texts, aligner=aligner, **EXACTLY) == alignment.rate
    assert sequence_operations(ref, hyp, RULES[aligner]) == alignment.ops
    return alignment.ops


def naive(ref, hyp, priority, substitution=1, gap=1):
    def steps(i, j):
        if i and j:
            same = ref[i - 1] == hyp[j - 1]
            yield cost[i - 1, j - 1] + substitution * (not same), "SC"[same], i - 1, j - 1
        if i:
            yield cost[i - 1, j] + gap, "D", i - 1, j
        if j:
            yield cost[i, j - 1] + gap, "I", i, j - 1

    cost = {}
    for i in range(len(ref) + 1):
        for j in range(len(hyp) + 1):
            cost[i, j] = min(steps(i, j), default=[0])[0]
    path, i, j = "", len(ref), len(hyp)
    while i or j:
        _, op, i, j = min(steps(i, j), key=lambda step: (step[0], priority.index(step[1])))
        path = op + path
    return path


@pytest.fixture
def pairs(compiled):
    """Mostly short and full of ties; some long enough for the banded method."""
    rng, found = random.Random(6), []
    for number in range(3000 if compiled else 101):
        words = ["a", "b", "ab", "ba", "c", "abc"][: rng.randint(2, 6)]
        if number % 100:
            found.append([rng.choices(words, k=rng.randint(0, 14)) for _ in range(2)])
        else:
            ref = rng.choices(words, k=rng.randint(40, 140))
            found.append([ref, garble(rng, ref, words, 0.25, 4)])
    return found


@pytest.fixture(params=["random", "librispeech", "aishell"])
def any_pairs(request):
    if request.param == "random":
        return request.getfixturevalue("pairs")
    request.getfixturevalue("needs_compiled")
    folder, system, cut = {
        "librispeech": ("librispeech/test-clean", "rnnt_baseline", str.split),
        "aishell": ("aishell1/test", "conformer", lambda text: list(text.replace(" ", ""))),
    }[request.param]
    folder = request.getfixturevalue("data") / folder
    refs, hyps = misheard.read_pair(folder / "ref.txt", folder / f"{system}.txt")
    return [(cut(refs[key]), cut(hyps[key])) for key in refs if refs[key] != hyps[key]]


@pytest.mark.parametrize(
    ("aligner", "expected"),
    [
        ("funasr", "SS DS DC SSS SSCI"),
        ("kaldi", "DCI SD CD SDCI DCICI"),
        ("wenet", "ICD SD CD SICD IICCD"),
        ("jiwer", "ICD SD CD ISCD IICCD"),
        ("sclite", "DCI DS DC DSCI DCICI"),
    ],
)
def test_known_ties(aligner, expected):
    assert [ops(ref, hyp, aligner) for ref, hyp in VECTORS] == expected.split()


def test_align_text_has_ties_of_its_own():
    found = [sequence_operations(ref, hyp, ALIGN_TEXT_RULE) for ref, hyp in VECTORS]
    assert found == "SS DS DC SSS IICCD".split()


def test_sclites_weights_can_cost_an_error():
    assert ops("aaabc", "bcddd", "sclite") == "DDDCCIII"
    assert ops("ddc", "cbff", "sclite") == "ISSS"
    assert misheard.cer("aaabc", "bcddd", aligner="sclite") == 6 / 5
    assert misheard.cer("aaabc", "bcddd") == 1


@pytest.mark.parametrize(
    ("aligner", "rule"), [("funasr", ["CSID"]), ("wenet", ["DICS"]), ("sclite", ["CSID", 4, 3])]
)
def test_against_the_naive_aligner(aligner, rule, pairs):
    for ref, hyp in pairs[:1000]:
        assert ops(ref, hyp, aligner) == naive(ref, hyp, *rule)


@pytest.mark.parametrize(
    ("aligner", "priority"), [("funasr", "CSID"), ("wenet", "DICS"), ("kaldi", "IDCS")]
)
def test_loops_and_unrelated_passages_keep_each_scorers_ties(aligner, priority):
    rng = random.Random(4)
    for longest in (40, 40, 40, 150):
        ref, hyp = eventful_pair(rng, ["ab", "abcdef", "xyz"], longest)
        assert sequence_operations(ref, hyp, RULES[aligner]) == naive(ref, hyp, priority)


def test_long_pairs_by_sclites_weights_cost_the_least_that_they_can(needs_compiled):
    rng = random.Random(2)
    for _ in range(40):
        ref, hyp = eventful_pair(rng, ["ab", "abcdef", "efghijklmnopqrstuvwxyz"], 1500)
        found = misheard.align("".join(ref), "".join(hyp), unit="char", aligner="sclite")
        cost, least = sclite_costs("".join(ref), "".join(hyp), found)
        assert cost == least


def test_the_narrow_band_for_sclites_weights_keeps_its_ties(monkeypatch, compiled):
    if compiled:
        pytest.skip("a compiled kernel's constants cannot be changed")
    monkeypatch.setattr(aligner_kernel, "FEW_DIAGONALS", 20)
    rng = random.Random(3)
    for length in (60, 90, 300, 530):
        ref = rng.choices("abcdefg", k=length)
        hyp = garble(rng, ref, "abcdefg", 0.4, 4)
        assert sequence_operations(ref, hyp, RULES["sclite"]) == naive(ref, hyp, "CSID", 4, 3)


def test_against_kaldialign(any_pairs):
    for ref, hyp in any_pairs:
        steps = kaldialign.align(ref, hyp, "*")
        expected = ["I" if r == "*" else "D" if h == "*" else "SC"[r == h] for r, h in steps]
        assert ops(ref, hyp, "kaldi") == "".join(expected)


def test_against_jiwer(any_pairs):
    letters = {"equal": "C", "substitute": "S", "delete": "D", "insert": "I"}
    for ref, hyp in any_pairs:
        [chunks] = jiwer.process_words(" ".join(ref), " ".join(hyp)).alignments
        expected = [
            letters[c.type] * max(c.ref_end_idx - c.ref_start_idx, c.hyp_end_idx - c.hyp_start_idx)
            for c in chunks
        ]
        assert ops(ref, hyp, "jiwer") == "".join(expected)


def test_against_sclite(any_pairs, write):
    sclite = shutil.which("sclite") or "/usr/lib/sctk/bin/sclite"
    if not Path(sclite).exists():
        pytest.skip("NIST's SCTK is not installed")
    for side, name in enumerate(("ref", "hyp")):
        write(name, "".join(f"{' '.join(p[side])} (s_{n})\n" for n, p in enumerate(any_pairs)))
    words = "-r ref trn -h hyp trn -i spu_id -s -e utf-8 -o sgml stdout -f 0".split()
    report = subprocess.run([sclite, *words], capture_output=True, encoding="utf-8").stdout
    paths = re.findall(r'<PATH id="\(s_(\d+)\)"[^>]*>\n(.*?)</PATH>', report, re.S)
    assert len(paths) == len(any_pairs)
    for number, steps in paths:
        expected = "".join(re.findall("(?:^|:)([CSDI]),", steps))
        assert ops(*any_pairs[int(number)], "sclite") == expected


def test_the_aligner_reaches_every_view_and_is_not_left_behind(cli, write):
    result = misheard.score(["a b"], ["b a"], aligner="funasr")
    assert (result.substitutions, result.utterances[0].alignment.ops) == (2, "SS")
    assert "|aligner:funasr|" in result.signature
    assert misheard.score(["a b"], ["b a"]).substitutions == 0
    files = write("ref", "u1 a b\n"), write("hyp", "u1 b a\n")
    assert "0 ins, 0 del, 2 sub" in cli("score", *files, "--aligner", "funasr")[1]
    assert re.search(r"S +S", cli("align", *files, "--aligner", "funasr")[1])
