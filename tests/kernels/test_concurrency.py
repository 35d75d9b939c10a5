import multiprocessing
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from oracles import counts, garble

import misheard
from misheard.scoring import engine

WORDS = ["a", "the", "Cat,", "猫", "3.5", "[noise]", "straße", "да"]


def corpus(seed, size):
    rng = random.Random(seed)
    tokens = [rng.choices(WORDS, k=rng.randint(0, 12)) for _ in range(size)]
    return [" ".join(ref) for ref in tokens], [
        " ".join(garble(rng, ref, WORDS, 0.2)) for ref in tokens
    ]


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(engine, "_PIECE_CHARS", 1000)


def test_a_batch_in_pieces_equals_its_pairs_one_by_one(small_pieces):
    refs, hyps = corpus(0, 400)
    finished = []
    whole = misheard.score(refs, hyps, progress=finished.append)
    singles = list(map(misheard.score, refs, hyps))
    assert whole == sum(singles)
    assert list(map(counts, whole.utterances)) == list(map(counts, singles))
    assert misheard.wer(refs, hyps, unit="mixed") == whole.rate
    assert len(finished) > 1
    assert sum(finished) == 400


def test_the_first_bad_text_is_the_one_reported(small_pieces):
    refs, hyps = corpus(0, 400)
    hyps[90::10] = [None] * len(hyps[90::10])
    with pytest.raises(misheard.InputError, match="at position 90 "):
        misheard.score(refs, hyps)


def everything(seed, size=60):
    refs, hyps = corpus(seed, size)
    # Characters that no table has met yet, so that threads learn them at the same time.
    refs[0] += "".join(chr(0x20000 + 100 * seed + offset) for offset in range(300))
    ref, hyp = " ".join(refs), " ".join(hyps)
    return misheard.score(refs, hyps), misheard.cer(ref, hyp), misheard.align(ref, hyp)


def test_many_threads_may_call_at_once(small_pieces, compiled, thorough):
    seeds = range((200 if thorough else 40) if compiled else 6)
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(everything, seeds))
    assert together == list(map(everything, seeds))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_may_call_after_threads_were_used(small_pieces):
    expected = everything(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(everything, [0, 0]).get(timeout=60) == [expected] * 2


def test_a_list_that_shrinks_while_it_is_scored(small_pieces):
    refs, hyps = corpus(0, 400)
    expected = misheard.score(refs, hyps)
    changing = hyps.copy()
    assert misheard.score(refs, changing, progress=lambda _: changing.clear()) == expected
    with pytest.raises(misheard.InputError, match="changed length"):
        misheard.wer(refs, hyps, progress=lambda _: hyps.clear())


def test_a_system_out_of_threads_leaves_the_work_to_the_caller(small_pieces, monkeypatch):
    def refuse(*_):
        raise RuntimeError("can't start new thread")

    expected = everything(0)
    monkeypatch.setattr("_thread.start_new_thread", refuse)
    assert everything(0) == expected
