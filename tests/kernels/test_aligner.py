"""The kernels against a naive aligner and against rapidfuzz."""

import pickle
import random

import pytest
from oracles import (
    best_cost,
    cost_of,
    counts,
    counts_by_script,
    eventful_pair,
    garble,
    replay,
    seeds,
    unlikeness,
    weighted_cost,
)
from rapidfuzz.distance import Levenshtein

import misheard
from misheard.kernels import band, loops, sparse

WORDS = ["a", "at", "cat", "cart", "chart", "the", "then", "they", "uh", "7", "70", "猫", "é"]
HAN = [chr(0x4E00 + number) for number in range(300)]


def check(ref, hyp, expected):
    """Every view of one pair agrees with the expected errors and matches."""
    ref_text, hyp_text = " ".join(ref), " ".join(hyp)
    alignment = misheard.align(ref_text, hyp_text)
    assert (alignment.errors, -alignment.hits) == expected[:2]
    assert replay(alignment, ref) == hyp
    assert counts(misheard.score(ref_text, hyp_text)) == counts(alignment)
    assert misheard.wer(ref_text, hyp_text) == expected[0] / max(1, len(ref))
    assert misheard.distance(ref, hyp) == expected[0]
    return alignment


@pytest.mark.parametrize("seed", seeds(2, 4))
def test_short_pairs_get_fewest_errors_most_matches_and_closest_spellings(seed):
    rng = random.Random(seed)
    for _ in range(150):
        vocabulary = rng.sample(WORDS, rng.randint(1, len(WORDS)))
        ref = rng.choices(vocabulary, k=rng.randint(0, 24))
        hyp = garble(rng, ref, vocabulary, rng.choice([0.1, 0.3, 1]), rng.choice([1, 4]))
        expected = best_cost(ref, hyp, unlikeness)
        assert cost_of(check(ref, hyp, expected)) == expected


@pytest.mark.parametrize("length", [63, 64, 65, 127, 128, 129, 255, 256, 257, 513])
def test_lengths_at_block_tile_and_stripe_boundaries(length):
    rng = random.Random(length)
    for vocabulary, other_length in [(["a", "b"], length + 1), (HAN[:9], 64), (WORDS, 256)]:
        # Different ends, so that none of the length is trimmed away.
        ref = ["x", *rng.choices(vocabulary, k=length - 2), "x"]
        hyp = ["y", *rng.choices(vocabulary, k=other_length - 2), "y"]
        check(ref, hyp, weighted_cost(ref, hyp))
        check(hyp, ref, weighted_cost(hyp, ref))
    hyp = ["y", *garble(rng, ref[1:-1], WORDS, 0.15), "y"]
    if length < 200:
        expected = best_cost(ref, hyp, unlikeness)
        assert cost_of(check(ref, hyp, expected)) == expected


@pytest.mark.parametrize("errors", range(6, 22))
def test_error_counts_around_the_switch_to_an_exact_band(errors):
    rng = random.Random(errors)
    ref = rng.choices(HAN, k=100)
    for kinds in ("S", "D", "I", "SDI"):
        hyp = list(ref)
        for position in sorted(rng.sample(range(100), errors), reverse=True):
            kind = rng.choice(kinds)
            hyp[position : position + (kind != "I")] = [] if kind == "D" else ["错"]
        check(ref, hyp, best_cost(ref, hyp))


@pytest.mark.parametrize("seed", range(3))
def test_long_pairs_whose_paths_leave_the_beam_and_the_band(seed, compiled, thorough):
    rng = random.Random(seed)
    for _ in range((40 if thorough else 8) if compiled else 1):
        vocabulary = HAN[: rng.choice([2, 4, 26, 300])]
        ref = rng.choices(vocabulary, k=rng.randint(1500, 5000 if compiled else 1800))
        hyp = garble(rng, ref, vocabulary, rng.choice([0, 0.02, 0.2, 0.6]))
        hyp = garble(rng, hyp, vocabulary, 0.001, rng.choice([1, 70, 300, 1500 if compiled else 9]))
        check(ref, hyp, weighted_cost("".join(ref), "".join(hyp)))


def test_a_pair_long_enough_for_wider_stripes(needs_compiled):
    rng = random.Random(0)
    ref = rng.choices(HAN[:26], k=140_000)
    hyp = garble(rng, garble(rng, ref, HAN[:26], 0.05), HAN[:26], 0.00003, 3000)
    alignment = misheard.align("".join(ref), "".join(hyp))
    assert alignment.errors == Levenshtein.distance("".join(ref), "".join(hyp), score_hint=9000)
    assert replay(alignment, ref) == hyp


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        (["a"] * 70, ["b"] * 300),
        (["a", "b"] * 150, ["b", "a"] * 40 + ["c"]),
        (["x"], ["a"] * 600),
        (["x", "a", "y"], ["a"] * 600),
        (HAN, HAN[150:] + HAN[:150]),
        (HAN, []),
    ],
)
def test_loops_and_unrelated_texts(ref, hyp):
    check(ref, hyp, weighted_cost(ref, hyp))
    check(hyp, ref, weighted_cost(hyp, ref))


@pytest.mark.parametrize("most_stored", [1, 40, 700])
def test_tracing_in_halves_gives_the_same_alignment(most_stored, monkeypatch, compiled):
    if compiled:
        pytest.skip("a compiled kernel's constants cannot be changed")
    rng = random.Random(most_stored)
    for _ in range(15):
        ref, hyp = (" ".join(rng.choices(WORDS[k::2], k=rng.randint(1, 60))) for k in (0, 1))
        hyp += " " + ref[:20] + " uh"
        whole = misheard.align(ref, hyp)
        with monkeypatch.context() as patch:
            patch.setattr(band, "MOST_STORED_MOVES", most_stored)
            assert misheard.align(ref, hyp) == whole


SCRIPTS = {
    "han": HAN[:12],
    "kana": [*"あいう"],
    "latin": WORDS[:9],
    "digits": ["7", "70"],
    "other": ["да", "дар"],
}
SCRIPT_OF = {token: script for script, tokens in SCRIPTS.items() for token in tokens}
VOCABULARIES = [*SCRIPTS.values(), WORDS[:11], HAN[:4] + SCRIPTS["kana"], [*SCRIPT_OF]]


@pytest.mark.parametrize("seed", range(3))
def test_wide_bands_give_the_counts_of_the_alignment_for_each_script(seed, compiled):
    rng = random.Random(seed)
    for _ in range(150 if compiled else 8):
        ref, hyp = eventful_pair(rng, VOCABULARIES, 150 if compiled else 50)
        texts = " ".join(ref), " ".join(hyp)
        alignment, result = misheard.align(*texts), misheard.score(*texts)
        assert (result.errors, -result.hits) == weighted_cost(ref, hyp)
        assert replay(alignment, ref) == hyp
        found = {script: counts(each) for script, each in result.scripts.items()}
        assert found == counts_by_script(alignment, SCRIPT_OF.get)


@pytest.mark.parametrize("tail", ["", " ½", " 猫"])
def test_a_long_loop_has_the_same_scripts_kept_streamed_or_in_shards(tail):
    rng = random.Random(0)
    said = " ".join(rng.choices(["cat", "the", "70", "7", "at"], k=110)) + tail
    refs, hyps = ["a 7", said, "uh then 77 " * 90], ["at", "cart 77 " * 130, said]
    at_once = misheard.score(refs, hyps, keep_utterances=False)
    result = misheard.score(refs, hyps)
    assert counts(result) == counts(at_once)
    assert str(result).startswith(str(at_once))  # kept texts also give the rate as spoken
    shards = [misheard.score([ref], [hyp]) for ref, hyp in zip(refs, hyps, strict=True)]
    assert pickle.loads(pickle.dumps(sum(shards))).scripts == at_once.scripts
    assert result == at_once
    assert counts(result + result) == counts(at_once + at_once)
    assert (result + shards[1]).scripts == (at_once + shards[1]).scripts


@pytest.mark.parametrize("setting", [("WIDE", 10**9), ("MOST_STEPS", 20), ("STEPS_IN_CACHE", 3)])
def test_the_sparse_method_gives_the_alignment_that_the_cells_give(
    setting, monkeypatch, compiled, thorough
):
    if compiled:
        pytest.skip("a compiled kernel's constants cannot be changed")
    rng = random.Random(1)
    for _ in range(25 if thorough else 8):
        texts = [*map(" ".join, eventful_pair(rng, VOCABULARIES, 50))]
        narrowed = misheard.align(*texts), misheard.score(*texts, unit="char").substitutions
        with monkeypatch.context() as patch:
            patch.setattr(sparse, *setting)
            assert misheard.align(*texts) == narrowed[0]
            assert misheard.score(*texts, unit="char").substitutions == narrowed[1]


def looping_pair(rng, size):
    """A hypothesis that repeats a phrase for a while, and may then go on."""
    vocabulary = rng.sample(WORDS, rng.randint(3, len(WORDS)))
    ref = rng.choices(vocabulary, k=size)
    phrase = rng.choices(rng.choice([vocabulary, ["tat", "hen", "carts"]]), k=rng.randint(1, 4))
    start, end = rng.randint(0, size // 4), rng.choice([size, rng.randint(3 * size // 4, size)])
    before, after = (garble(rng, part, vocabulary, 0.2) for part in (ref[:start], ref[end:]))
    return ref, before + (phrase * 3 * size)[: rng.randint(size // 2, 3 * size)] + after


@pytest.mark.slow
def test_a_loop_gets_the_closest_spellings(compiled):
    rng = random.Random(0)
    for _ in range(8 if compiled else 1):
        ref, hyp = looping_pair(rng, 130)
        alignment = misheard.align(" ".join(ref), " ".join(hyp))
        assert cost_of(alignment) == best_cost(ref, hyp, unlikeness)
        assert replay(alignment, ref) == hyp


def test_a_rolled_up_loop_gives_the_alignment_that_the_cells_give(monkeypatch, compiled):
    if compiled:
        pytest.skip("a compiled kernel's constants cannot be changed")
    rng = random.Random(0)
    for _ in range(25):
        texts = [*map(" ".join, looping_pair(rng, 25))]
        monkeypatch.setattr(loops, "LEAST_SAVING", 10**9)
        expected = misheard.align(*texts)
        monkeypatch.setattr(loops, "LEAST_SAVING", 1)
        assert misheard.align(*texts) == expected


@pytest.mark.parametrize("rows", [705, 768, 769, 1090])
@pytest.mark.parametrize("columns", [257, 258, 511])
def test_tall_columns_at_the_boundaries_of_twinned_tiles(rows, columns):
    rng = random.Random(rows + columns)
    ref, hyp = ("".join(rng.choices("abcdef", k=size)) for size in (rows, columns))
    assert misheard.distance(f"x{ref[2:]}x", hyp) == Levenshtein.distance(f"x{ref[2:]}x", hyp)


def test_a_band_too_large_to_store(needs_compiled):
    # Words with letters in common, so that spelling must choose and every cell is visited.
    ref, hyp = WORDS[:4] * 3500, WORDS[4:8] * 1750
    alignment = misheard.align(" ".join(ref), " ".join(hyp))
    assert counts(alignment) == (14_000, 7000, 7000, 0)
    assert replay(alignment, ref) == hyp


def test_the_closest_spelling_pairs_up():
    #   ibuprofen **      **  ibuprofen
    #   ibuprofin uh      uh  ibuprofin
    assert misheard.align("ibuprofen", "ibuprofin uh").ops == "SI"
    assert misheard.align("ibuprofen", "uh ibuprofin").ops == "IS"


def test_a_match_is_worth_more_than_any_spelling():
    #   cat cart *
    #   *   cart chart
    assert misheard.align("cat cart", "cart chart").ops == "DCI"


def test_very_long_words_are_compared_in_full():
    stem = "x" * 500
    assert misheard.align(f"{stem}a {stem}b", f"{stem}b {stem}c {stem}b").ops in ("SIC", "ISC")


def test_distance_takes_strings_and_sequences_as_they_are():
    assert misheard.distance("Kitten 😀", "kitten😀") == 2
    assert misheard.distance([(1, 2), None, -1], [(1, 2), None, -2]) == 1  # hash(-1) == hash(-2)
    assert misheard.distance("abc", ["a", "b"]) == 1
    assert misheard.distance(b"abc", b"") == 3


@pytest.mark.parametrize("bad", [None, 3, [[1], [2]], {1, 2}])
def test_distance_refuses_what_is_not_a_sequence_of_hashables(bad):
    with pytest.raises(misheard.InputError, match="hashable"):
        misheard.distance(bad, "ab")
