"""Fuzz the kernels' entry points: no crash, no traceback, and the answers of slower methods.

    python fuzz/kernels.py -max_total_time=60             the kernels as they are installed
    python fuzz/kernels.py --source -max_total_time=60    their source, with every index checked

docs/development/architecture.md says how to run it under AddressSanitizer.
"""

import random
import sys
import threading
from contextlib import suppress
from itertools import product, starmap
from pathlib import Path
from unittest.mock import patch

import atheris
import numpy as np
from rapidfuzz.distance import Levenshtein

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/pairing"))
sys.path.insert(0, str(Path(__file__).parents[1] / "tests/scoring"))
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from conftest import use_kernel_source
from oracles import counts, eventful_pair, replay, sclite_costs, weighted_cost

with atheris.instrument_imports(include=["misheard"]):
    if "--source" in sys.argv:
        use_kernel_source()
    import test_lattice as lattices
    import test_meetings as meetings

    import misheard
    from misheard.kernels import aligner, band, calls, loops, myers, sparse, tally
    from misheard.kernels.keyed_lines import split_keyed
    from misheard.kernels.lattices import remaining, search, table
    from misheard.kernels.rule import RULES
    from misheard.pairing.meetings import orc
    from misheard.pairing.meetings.sharing import Sharing
    from misheard.scoring import engine
    from misheard.scoring.alternatives import lattice
    from misheard.text.basic import BASIC
    from misheard.text.scanning import NONE, UNITS, raw_table, scan_prepared
    from misheard.training import edit_distance

# Small inputs must reach the code for large ones.
engine._PIECE_CHARS = 2000
if not calls.COMPILED:
    aligner.FEW_DIAGONALS = 20
    aligner.FEW_CELLS = 20
    loops.LEAST_SAVING = 1
    remaining.STRIPE = 4
    table.MANY_ERRORS = 0
    myers.FEWEST_VECTORIZED = 8
    band.MOST_STORED_MOVES = 500
    sparse.WIDE = 2
    sparse.MOST_STEPS = 300
    sparse.STEPS_IN_CACHE = 5
    search.MOST_STORED_MOVES = 100
    tally.MANY_CELLS = 10
LONGEST = 700 if calls.COMPILED else 40

PARTS = [
    *"aAbß1２ .,，-−'’:/~$<>[]|中の。²½…ﬁİΣ",
    *"\0\u0301\u0323\u094d\u093f\u0e38\u0e48\u0345\u200b\ufe0f\u1100\u1161\uff9e",
    *"\ud800\udfff\uffff\U0001f600\U000e0100\U0010ffff",
    *"e\u0302\u0338\u0e33\u09c7\u09be\u09df\u093c\u064e\u0651\u11ab",
    "<unk>",
    "<|en|>",
    "[x]",
]


class Liar(str):
    """The kernels must read what a string holds, whatever it claims."""

    def __len__(self):
        return super().__len__() + 100


def draw_text(data):
    def part():
        choice = data.ConsumeIntInRange(0, len(PARTS) + 5)
        return PARTS[choice] if choice < len(PARTS) else chr(data.ConsumeIntInRange(0, 0x10FFFF))

    return "".join([part() for _ in range(data.ConsumeIntInRange(0, 12))])


def scanning(data):
    text = draw_text(data)
    for profile in (NONE, BASIC):
        for unit in UNITS:
            quick = calls.spaced_tokens(Liar(text), raw_table(profile, unit))
            assert quick in (None, scan_prepared(profile.prepare(text), profile, unit)), ascii(text)


def check_pair(ref, hyp, **options):
    alignment = misheard.align(ref, hyp, **options)
    result = misheard.score([ref], [hyp], **options)
    assert counts(result) == counts(alignment) == counts(misheard.score(ref, hyp, **options))
    assert result == misheard.score([ref], [hyp], keep_utterances=False, **options)
    assert misheard.wer(ref, hyp, **{"unit": "mixed", **options}) == alignment.rate
    said, heard = (
        [token for token in side if token]
        for side in zip(*[(s.ref, s.hyp) for s in alignment] or [("", "")], strict=True)
    )
    assert replay(alignment, said) == heard
    if options.get("aligner") == "sclite":
        cost, least = sclite_costs(said, heard, result)
        assert cost == least
    elif "aligner" in options:
        assert result.errors == Levenshtein.distance(said, heard)
    else:
        assert (result.errors, -result.hits) == weighted_cost(said, heard)


def draw_options(data):
    return data.PickValueInList(
        [
            {},
            {"unit": "char"},
            {"unit": "char", "count_spaces": True},
            {"unit": "word", "segmenter": "space", "normalize": "none"},
            *({"aligner": name} for name in RULES if name != "default"),
        ]
    )


def short_texts(data):
    ref, hyp = draw_text(data), draw_text(data)
    check_pair(ref, hyp, **draw_options(data))
    assert misheard.distance(Liar(ref), Liar(hyp)) == Levenshtein.distance(ref, hyp)
    assert misheard.cer(Liar(ref), Liar(hyp)) == misheard.cer([Liar(ref)], [hyp])


def long_texts(data):
    rng = random.Random(data.ConsumeInt(4))
    options = draw_options(data)
    vocabularies = [[draw_text(data)[:3] for _ in range(size)] for size in (2, 5)]
    ref, hyp = eventful_pair(rng, [*vocabularies, "abcdefg", "猫狗の"], LONGEST)
    check_pair(" ".join(ref), " ".join(hyp), **options)
    # rapidfuzz compares items by hash, by which "" equals "\0".
    assert misheard.distance(ref, hyp) == Levenshtein.distance(
        [*map(ascii, ref)], [*map(ascii, hyp)]
    )


def tall_columns(data):
    rng = random.Random(data.ConsumeInt(4))
    ref, hyp = (
        "".join(rng.choices("ab\U0010ffff", k=rng.randint(0, most))) for most in (900, LONGEST)
    )
    assert misheard.distance(ref, hyp) == Levenshtein.distance(ref, hyp)


def changing_lists(data):
    refs, hyps = ([draw_text(data) * 3] * (LONGEST // 2) for _ in range(2))
    rng, done = random.Random(data.ConsumeInt(4)), threading.Event()

    def meddle():
        while not done.is_set():
            texts, at = rng.choice([refs, hyps]), rng.randrange(LONGEST // 2)
            texts[at : at + rng.choice([1] * 50 + [0, 2, 999])] = [f"{at} " * rng.randrange(9)]

    meddler = threading.Thread(target=meddle)
    meddler.start()
    try:
        for function in (misheard.score, misheard.cer, misheard.distance):
            with suppress(misheard.InputError):
                function(refs, hyps)
    finally:
        done.set()
        meddler.join()


def rows(data):
    rng = np.random.default_rng(data.ConsumeUInt(4))
    kind = np.iinfo(data.PickValueInList([np.int32, np.int64]))
    ids = np.array([kind.min, -1, 0, 1, 2, kind.max], kind.dtype)
    ref, hyp = (rng.choice(ids, (2, rng.integers(0, 2 * LONGEST))) for _ in range(2))
    ref, hyp = ref[:, :: data.PickValueInList([1, -1, 2])], np.asfortranarray(hyp)
    kept = [[[str(id) for id in row if id != -1] for row in side] for side in (ref, hyp)]
    assert edit_distance(ref, hyp).tolist() == list(map(Levenshtein.distance, *kept))


def keyed_lines(data):
    lines = [draw_text(data) for _ in range(3)]
    expected = [[*line.strip().split(None, 1), ""][:2] for line in lines if line.strip()]
    assert [*map(list, zip(*split_keyed(lines, 1)[1:], strict=True))] == expected


def choices(data):
    """Pruning changes nothing, and few choices give the best of their combinations."""
    rng, rule = random.Random(data.ConsumeInt(4)), data.PickValueInList([*RULES])
    texts = lattices.similar_texts(rng, rng.choice([1, 3, LONGEST // 4]))
    ref, hyp = map(lattices.items, texts)
    if data.ConsumeBool():
        hyp = [lattice.LatticeWord(text) for text in lattices.some_path(rng, hyp)]
    found = []
    for small_table in (0, 10**12):
        with patch.object(lattice, "_SMALL_TABLE", small_table):
            found.append(lattice.align_lattices(ref, hyp, rule))
    assert found[0] == found[1]
    if rule == "default" and len("".join(texts)) < 80:
        pairs = product(lattices.paths(ref), lattices.paths(hyp))
        assert lattices.cost_of(found[0]) == min(starmap(lattices.naive_cost, pairs))


def timed_meeting(data):
    rng = random.Random(data.ConsumeInt(4))
    refs, hyps = (meetings.random_side(rng, side, 5) for side in "rh")
    collar = data.PickValueInList([0, 0.3, 5])
    found = meetings.errors(refs, hyps, "tcp", collar=collar)
    assert found == meetings.brute_force_cp(refs, hyps, collar)[0]


def shared_turns(data):
    """Moves and prices lose no best sharing."""
    rng = random.Random(data.ConsumeInt(4))
    size = rng.choice([(50, 2), (20, 3), (8, 4)] if calls.COMPILED else [(6, 2), (3, 3)])
    turns, streams = meetings.noisy_sharing(rng, *size, rng.random())
    found = set()
    for few_steps in (0, 10**18):
        with patch.object(orc, "_FEW_TABLE_STEPS", few_steps):
            owners = orc.best_sharing(Sharing(turns, streams))
        found.add(meetings.sharing_errors(turns, streams, owners))
    assert len(found) == 1


TARGETS = (
    [scanning, short_texts] * 8
    + [long_texts] * 3
    + [tall_columns, changing_lists, rows]
    + [keyed_lines, choices, choices, timed_meeting, shared_turns]
)


def try_input(raw):
    data = atheris.FuzzedDataProvider(raw)
    data.PickValueInList(TARGETS)(data)


if __name__ == "__main__":
    sys.setswitchinterval(1e-4)
    flags = ["-len_control=0", "-max_len=256", "-timeout=60", "-entropic_scale_per_exec_time=1"]
    atheris.Setup([sys.argv[0], *flags, *(w for w in sys.argv[1:] if w != "--source")], try_input)
    atheris.Fuzz()
