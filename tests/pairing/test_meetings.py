"""cpWER, tcpWER and ORC-WER, against brute force and against meeteval."""

import json
import logging
import pickle
import random
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise, permutations, product
from pathlib import Path

import pytest

import misheard
from misheard.data.segments import Segment
from misheard.pairing.meetings import orc
from misheard.pairing.meetings.assignment import best_pairs
from misheard.pairing.meetings.recording import score_recording
from misheard.pairing.meetings.sharing import Sharing
from misheard.scoring.settings import make_settings

WORDS = ["a", "b", "cc", "ddd", "ee", "f"]


def segments(rows):
    """From rows of speaker, start, end and text."""
    return [Segment(f"s{number}", "m", "1", *row) for number, row in enumerate(rows)]


def scored(refs, hyps, speakers="cp", **options):
    settings = make_settings(speakers=speakers, **options)
    return score_recording(segments(refs), segments(hyps), settings)


def errors(refs, hyps, speakers="cp", **options):
    return sum(pair.alignment.errors for pair in scored(refs, hyps, speakers, **options)[0])


def shares(refs, hyps, speakers="cp", **options):
    return [(pair.hyp, pair.alignment.ops) for pair in scored(refs, hyps, speakers, **options)[0]]


def random_side(rng, prefix, most_segments, most_words=4, timed=True):
    """Times on a coarse grid, so that many starts are equal and many boundaries touch."""
    speakers, rows = rng.randint(1, 3), []
    for _ in range(rng.randint(1, most_segments)):
        start, length = rng.randrange(3 * most_segments) * 3, rng.randrange(7) * 3
        times = (start / 10, (start + length) / 10) if timed else (None, None)
        text = " ".join(rng.choices(WORDS, k=rng.randint(0, most_words)))
        rows.append((f"{prefix}{rng.randrange(speakers)}", *times, text))
    return rows


def timed_words(rows, collar=None):
    """Each speaker's words with exact times: intervals, or with a collar, widened middles."""
    streams = {}
    for speaker, start, end, text in sorted(rows, key=lambda row: row[1]):
        start, end, words = Fraction(str(start)), Fraction(str(end)), text.split()
        whole = len("".join(words)) or 1
        edges = [
            start + (end - start) * at / whole for at in accumulate(map(len, words), initial=0)
        ]
        stream = streams.setdefault(speaker, [])
        for word, (low, high) in zip(words, pairwise(edges), strict=True):
            if collar is not None:
                low, high = ((low + high) / 2 + sign * Fraction(str(collar)) for sign in (-1, 1))
            stream.append((word, low, high))
    return list(streams.values())


def best_cost(ref, hyp, timed=False):
    """Errors, and matches negated."""

    @cache
    def cost(i, j):
        if not (i and j):
            return i + j, 0
        ways = [(wrong + 1, right) for wrong, right in (cost(i - 1, j), cost(i, j - 1))]
        (word, start, end), (heard, low, high) = ref[i - 1], hyp[j - 1]
        if not timed or (low < end and start < high):
            wrong, right = cost(i - 1, j - 1)
            ways.append((wrong + (word != heard), right - (word == heard)))
        return min(ways)

    return cost(len(ref), len(hyp))


def brute_force_cp(refs, hyps, collar):
    refs, hyps = timed_words(refs), timed_words(hyps, collar)
    size = max(len(refs), len(hyps))
    refs, hyps = (side + [[]] * (size - len(side)) for side in (refs, hyps))
    table = [[best_cost(ref, hyp, collar is not None) for hyp in hyps] for ref in refs]
    orders = permutations(range(size))
    chosen = ([row[column] for row, column in zip(table, order, strict=True)] for order in orders)
    return min(tuple(map(sum, zip(*costs, strict=True))) for costs in chosen)


def sharing_errors(turns, streams, owners):
    owned = [[] for _ in streams]
    for turn, owner in zip(turns, owners, strict=True):
        owned[owner] += turn
    return sum(map(misheard.distance, owned, streams))


def check_handed_back(pairs, refs, hyps):
    """Every word is in one segment, whose text and alignment agree."""
    for pair, row in zip(pairs, refs, strict=True):
        assert (pair.alignment.ref, pair.alignment.hyp) == (row[3].split(), pair.hyp.split())
        assert all((op == "C") == (ref == hyp) for op, ref, hyp in pair.alignment)
        assert pair.alignment.hyp_len == len(pair.alignment.hyp)
    heard = sorted(word for pair in pairs for word in pair.alignment.hyp)
    assert heard == sorted(word for row in hyps for word in row[3].split())


@pytest.mark.parametrize("collar", [None, 0, 0.15, 0.3, 5])
def test_cp_and_tcp_find_the_fewest_errors_and_then_the_most_matches(collar, thorough):
    rng = random.Random(1)
    for _ in range(120 if thorough else 30):
        refs, hyps = random_side(rng, "r", 5), random_side(rng, "h", 5)
        pairs, result = scored(refs, hyps, "cp" if collar is None else "tcp", collar=collar)
        found = [
            sum(getattr(pair.alignment, name) for pair in pairs) for name in ("errors", "hits")
        ]
        assert (found[0], -found[1]) == brute_force_cp(refs, hyps, collar)
        check_handed_back(pairs, refs, hyps)
        with_speakers, without = result.errors_with_and_without_speakers
        assert 0 <= without <= with_speakers == found[0]


def test_orc_equals_brute_force():
    rng = random.Random(2)
    for _ in range(150):
        refs, hyps = random_side(rng, "r", 5), random_side(rng, "h", 5)
        turns = [row[3].split() for row in sorted(refs, key=lambda row: row[1])]
        streams = [[word for word, *_ in stream] for stream in timed_words(hyps)]
        ways = product(range(len(streams)), repeat=len(turns))
        pairs, result = scored(refs, hyps, "orc")
        expected = min(sharing_errors(turns, streams, owners) for owners in ways)
        assert sum(pair.alignment.errors for pair in pairs) == expected
        assert result.errors_with_and_without_speakers == (errors(refs, hyps), expected)
        check_handed_back(pairs, refs, hyps)


def noisy_sharing(rng, turns, streams, error_rate):
    words = [str(number) for number in range(rng.choice([3, 10, 50]))]
    said = [rng.choices(words, k=rng.randint(1, 8)) for _ in range(turns)]
    heard = [[rng.choice(words)] for _ in range(streams)]
    for turn in said:
        stream = rng.choice(heard)
        for word in turn:
            stream += (
                rng.choices(words, k=rng.randrange(3)) if rng.random() < error_rate else [word]
            )
    return said, heard


@pytest.mark.parametrize("most_sweeps", [2, 60])
def test_bounds_lose_no_best_sharing(monkeypatch, compiled, most_sweeps, thorough):
    rng = random.Random(3)
    for _ in range((150 if thorough else 30) if compiled else 8):
        size = rng.choice([(50, 2), (20, 3), (10, 4)]) if compiled else (7, 2)
        turns, streams = noisy_sharing(rng, *size, rng.choice([0.1, 0.4, 0.9]))
        found = []
        for few in (10**18, 0):
            monkeypatch.setattr(orc, "_FEW_TABLE_STEPS", few)
            monkeypatch.setattr(orc, "_MOST_SWEEPS", most_sweeps)
            owners = orc.best_sharing(Sharing(turns, streams))
            found.append(sharing_errors(turns, streams, owners))
        assert found[0] == found[1]


def test_orc_crosses_the_blocks_of_its_bit_vectors():
    rng = random.Random(4)
    turns = [rng.choices(WORDS, k=size) for size in (70, 3, 64, 1)]
    streams = [rng.choices(WORDS, k=size) for size in (129, 4)]
    best = min(sharing_errors(turns, streams, owners) for owners in product((0, 1), repeat=4))
    sharing = Sharing(turns, streams)
    assert sharing_errors(turns, streams, orc.best_sharing(sharing)) == best
    moves = sharing.improved([1] * 4, True)
    assert 138 + 133 - moves.gain == sharing_errors(turns, streams, moves.assignment())


def test_an_orc_that_is_too_large_is_refused_with_its_size():
    refs = [("A", None, None, "a b c d e f g h i j")] * 20_000
    hyps = [(name, None, None, "b " * 9_000) for name in "WXYZ"]
    with pytest.raises(misheard.InputError, match=r"'m'.* 20000 segments against 4 .*10\^20.* cp"):
        score_recording(segments(refs), segments(hyps), make_settings(speakers="orc"))


def test_the_assignment_solver_equals_brute_force():
    rng = random.Random(5)
    for _ in range(300):
        rows, columns = rng.randint(1, 5), rng.randint(1, 5)
        weights = [[rng.randint(-3, 6) for _ in range(columns)] for _ in range(rows)]
        pairs = best_pairs(weights)
        assert len(dict(pairs)) == len({column for _, column in pairs}) == min(rows, columns)
        wide = weights if rows <= columns else list(zip(*weights, strict=True))
        orders = permutations(range(len(wide[0])), len(wide))
        best = max(sum(row[at] for row, at in zip(wide, order, strict=True)) for order in orders)
        assert sum(weights[row][column] for row, column in pairs) == best


def test_long_streams_that_tie_in_errors_go_by_matches():
    filler = " ".join(f"w{number}" for number in range(70))
    hyps = [("X", 0, 1, f"{filler} x y"), ("Y", 0, 1, f"{filler} b c")]
    assert scored([("A", 0, 1, f"{filler} a b")], hyps)[1].assignment == [("A", "Y"), (None, "X")]


@pytest.fixture
def meeteval():
    logging.disable(logging.WARNING)
    yield pytest.importorskip("meeteval")
    logging.disable(logging.NOTSET)


def seglst(write, name, rows):
    keys = "speaker", "start_time", "end_time", "words"
    items = [
        {"session_id": "m"} | {k: v for k, v in zip(keys, row, strict=True) if v is not None}
        for row in rows
    ]
    return write(name, json.dumps(items))


METRICS = [("cp", {}), ("orc", {}), ("tcp", {"collar": 0}), ("tcp", {"collar": 1})]


def exact_times(item):
    return item | {key: Decimal(str(item[key])) for key in item if key.endswith("_time")}


def check_against(meeteval, ref, hyp, metric, options):
    loaded = (
        meeteval.io.SegLST(json.loads(Path(path).read_text(), object_hook=exact_times))
        if str(path).endswith(".json")
        else meeteval.io.load(path)
        for path in (ref, hyp)
    )
    theirs = sum(getattr(meeteval.wer, f"{metric}wer")(*loaded, **options).values())
    sides = misheard.read(ref), misheard.read(hyp)
    ours = misheard.score(*sides, speakers=metric, normalize="none", **options)
    assert (ours.errors, ours.ref_len) == (theirs.errors, theirs.length)


@pytest.mark.parametrize(("metric", "options"), METRICS)
def test_random_meetings_agree_with_meeteval(meeteval, write, compiled, metric, options):
    rng = random.Random(6)
    for number in range(60 if compiled else 6):
        timed = metric == "tcp" or number % 3 > 0
        size = (12, 8) if compiled else (5, 4)
        ref, hyp = (
            seglst(write, f"{side}.json", random_side(rng, side, *size, timed)) for side in "rh"
        )
        check_against(meeteval, ref, hyp, metric, options)


@pytest.mark.parametrize(("metric", "options"), METRICS)
@pytest.mark.parametrize("name", [".stm", ".seglst.json", "A.stm", "B.stm", "_siso.stm"])
def test_meetevals_examples(meeteval, data, name, metric, options):
    ref, hyp = (data / "formats" / "meeteval" / f"{side}{name}" for side in ("ref", "hyp"))
    check_against(meeteval, ref, hyp, metric, options)


@pytest.mark.parametrize(("metric", "options"), [("cp", {}), ("tcp", {"collar": 5}), ("orc", {})])
def test_meetevals_regions_and_ctm_files(meeteval, data, write, tmp_path, metric, options):
    folder = data / "formats" / "meeteval"
    ref, hyp, uem = (str(folder / name) for name in ("ref.stm", "hyp.stm", "uem.uem"))
    words = [str(write(name, (folder / name).read_text())) for name in ("hyp1.ctm", "hyp2.ctm")]
    for ours, theirs, more in ((hyp, hyp, {"uem": uem}), (tmp_path, words, {})):
        found = misheard.score(
            *misheard.read_pair(ref, ours), speakers=metric, normalize="none", **options, **more
        )
        scorer = getattr(meeteval.wer, f"{metric}wer")
        expected = sum(scorer(ref, theirs, **options, **more).values())
        assert (found.errors, found.ref_len) == (expected.errors, expected.length)


def test_touching_is_not_overlapping_whatever_floats_make_of_the_times():
    refs = [("A", 0.1, 0.3, "a")]
    assert errors(refs, [("X", 0.4, 0.4, "a")], "tcp", collar=0.1) == 2
    assert errors(refs, [("X", 0.399999, 0.399999, "a")], "tcp", collar=0.1) == 0
    assert errors(refs, [("X", 900, 901, "a")], "tcp", collar=1e300) == 0


def test_tcp_pairs_like_spellings():
    pairs, _ = scored([("A", 0, 2, "take ibuprofen")], [("X", 0, 2, "take uh ibuprofin um")], "tcp")
    assert pairs[0].alignment.ops == "CISI"


@pytest.mark.parametrize("metric", ["cp", "tcp", "orc"])
def test_insertions_go_to_the_segment_nearest_in_time(metric):
    refs = [("A", 0, 1, "one"), ("A", 20, 21, "two"), ("A", 40, 41, ""), ("A", 60, 61, "three")]
    hyps = [("X", 0, 2, "One, well."), ("X", 19, 21, "So two!"), ("X", 40, 41, "Eh?")]
    assert shares(refs, [*hyps, ("X", 60, 61, "Three.")], metric) == [
        ("One, well.", "CI"),
        ("So two!", "IC"),
        ("Eh?", "I"),
        ("Three.", "C"),
    ]


def test_without_times_insertions_go_to_the_earlier_segment():
    refs = [("A", None, None, "one"), ("A", None, None, "two")]
    hyps = [("X", None, None, 'One, well, "two"')]
    assert shares(refs, hyps) == [("One, well,", "CI"), ('"two"', "C")]


def test_a_false_speakers_words_go_to_the_nearest_segment_of_any_speaker():
    refs = [("A", 0, 30, "a b c"), ("B", 5, 6, "d e"), ("B", 40, 42, "f g")]
    hyps = [*refs, ("Z", 20, 21, "Hm."), ("Z", 38, 39, "Oh!")]
    assert shares(refs, hyps) == [("a b c Hm.", "CCCI"), ("d e", "CC"), ("Oh! f g", "ICC")]
    result = scored(refs, hyps)[1]
    assert (result.missed_speakers, result.false_speakers) == ([], ["Z"])


@pytest.mark.parametrize("metric", ["cp", "tcp", "orc"])
def test_no_hypothesis_is_all_deletions(metric):
    assert shares([("A", 0, 1, "a b"), ("B", 1, 2, "c")], [], metric) == [("", "DD"), ("", "D")]


def words(speaker, text, start=0):
    return [(speaker, start + at, start + at + 1, word) for at, word in enumerate(text.split())]


@pytest.mark.parametrize("metric", ["cp", "tcp", "orc"])
def test_a_word_level_file_is_normalised_in_runs(metric):
    refs = [("A", 0, 5, "I have 21 dogs"), ("A", 5, 7, "and 20"), ("A", 20, 21, "1")]
    hyps = words("X", "I have twenty one dogs, and twenty") + words("X", "one", 20)
    expected = [("I have twenty one dogs,", "CCCC"), ("and twenty", "CC"), ("one", "C")]
    assert shares(refs, hyps, metric, normalize="en") == expected
    assert errors(hyps, hyps, metric, normalize="en") == 0


def test_a_token_lasts_as_long_as_the_words_that_made_it():
    hyps = words("X", "about two thousand five hundred people")
    for start, expected in ((2.9, 2), (1.4, 4)):
        refs = [("A", start, start + 0.2, "2500")]
        assert errors(refs, hyps, "tcp", normalize="en", collar=0) == expected


@pytest.mark.parametrize("metric", ["cp", "tcp", "orc"])
def test_chinese_in_every_unit(metric):
    refs = [("甲", 0, 3, "人工 智能 很 有用"), ("乙", 2, 5, "我 同意"), ("甲", 6, 8, "用 GPU 训练")]
    hyps = [("1", 0, 8, "人工只能很有用。用GPU训练！"), ("2", 2, 5, "我同 意")]
    assert shares(refs, hyps, metric) == [
        ("人工只能很有用。", "CCSCCCC"),
        ("我同 意", "CCC"),
        ("用GPU训练！", "CCCC"),
    ]
    assert [ops for _, ops in shares(refs, hyps, metric, unit="word")] == ["CSCC", "CC", "CCC"]
    assert shares(refs, hyps, metric, unit="char")[2] == ("用GPU训练！", "CCCCCC")


@pytest.mark.parametrize("metric", ["cp", "tcp", "orc"])
@pytest.mark.parametrize("options", [{}, {"normalize": "zh"}, {"segmenter": "jieba"}])
def test_chinese_words_are_not_wrong_for_their_spacing(metric, options):
    refs = [("甲", 0, 9, "今天我们讨论新产品"), ("乙", 20, 25, "价格太高了")]
    hyps = words("1", " ".join(refs[0][3])) + words("2", " ".join(refs[1][3]), 20)
    assert errors(refs, hyps, metric, unit="word", **options) == 0


TALK = [
    ("A", 0, 4, "shall we start with the budget"),
    ("B", 1, 2, "yes please do"),
    ("A", 5, 8, "it grew by a tenth"),
    ("B", 9, 12, "that is more than planned"),
]


def speaker_errors(hyps, metric):
    with_speakers, without = scored(TALK, hyps, metric)[1].errors_with_and_without_speakers
    return with_speakers - without, without


@pytest.mark.parametrize("metric", ["cp", "tcp"])
def test_the_errors_that_come_from_speakers(metric):
    # Overlapped speech and misheard words are no fault of attribution.
    overlapped = [TALK[0], ("B", 0, 2, "yes police"), *TALK[2:]]
    assert speaker_errors(overlapped, metric) == (0, 2)
    assert speaker_errors([*TALK[:2], ("B", *TALK[2][1:]), TALK[3]], metric) == (10, 0)
    broken = [("A", 5, 7, "it grew by"), ("B", 7, 8, "a tenth")]
    assert speaker_errors([*TALK[:2], *broken, TALK[3]], metric) == (4, 0)
    run_on = ("A", 5, 12, f"{TALK[2][3]} {TALK[3][3]}")
    assert speaker_errors([*TALK[:2], run_on], metric) == (10, 0)
    assert speaker_errors([("X", *row[1:]) for row in TALK], metric)[1] == 0


@pytest.mark.parametrize(
    ("metric", "options", "message"),
    [
        ("tcp", {}, "reference lacks some"),
        ("cp", {"unit": "char", "count_spaces": True}, "cannot count spaces"),
        ("orc", {"aligner": "sclite"}, "'sclite' has no rule"),
        ("tcp", {"aligner": "jiwer"}, "'jiwer' has no rule"),
    ],
)
def test_what_cannot_be_honoured_is_refused(metric, options, message):
    with pytest.raises(misheard.InputError, match=message):
        scored([("A", None, None, "a")], [("X", 0, 1, "a")], metric, **options)


def test_orc_solves_an_hour_of_four_streams(needs_compiled):
    rng = random.Random(7)
    words = [str(number) for number in range(2_000)]
    turns = [rng.choices(words, k=10) for _ in range(1_000)]
    streams = [[] for _ in range(4)]
    for turn in turns:
        rng.choice(streams).extend([*turn[:4], "unsaid", *turn[5:]])
    assert sharing_errors(turns, streams, orc.best_sharing(Sharing(turns, streams))) == 1_000


def test_the_attributions_of_shards_add_up(write):
    ref = misheard.read(seglst(write, "ref.json", TALK))
    hyp = misheard.read(seglst(write, "hyp.json", [*TALK[:2], ("C", *TALK[2][1:]), TALK[3]]))
    score = pickle.loads(pickle.dumps(misheard.score(ref, hyp, speakers="cp")))
    assert score.attribution.assignment == {"m": [("A", "A"), ("B", "B"), (None, "C")]}
    both = (score + score).attribution
    assert (both.speaker_errors, both.missed_speakers, both.false_speakers) == (20, 0, 2)
