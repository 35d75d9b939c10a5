import itertools
import random
import re
from pathlib import Path

import pytest
from oracles import counts
from test_lattice import MARKED, PLAIN, random_text, sclite_steps, similar_texts

import misheard
from misheard.scoring.alternatives.best_path import Markup, align_choices
from misheard.scoring.alternatives.resegmenting import resegment_choices
from misheard.scoring.settings import make_settings

ALL = {"alternatives": True, "optional_words": True, "fragments": True}
BRACES = Markup(braces=True)
MARKS = Markup(True, True, True)
NUMBERS = ["twenty", "thirty", "one", "31", "21", "hundred", "uh", "cats", "dollars", "it's", "is"]
CHINESE = ["二", "两", "十", "2", "20", "个", "苹果", "人工", "智能", "嗯", "OK"]


def expansions(text):
    """Every way through the braces, by rewriting the text."""
    if not (inner := re.search(r"\{ ([^{}]*) \}", text)):
        return [" ".join(text.replace("@", "").split())]
    before, after = text[: inner.start()], text[inner.end() :]
    options = inner[1].split(" / ")
    return list({way: 0 for each in options for way in expansions(before + each + after)})


def best_of_all(ref, hyp, **settings):
    found = [misheard.align(r, h, **settings) for r in expansions(ref) for h in expansions(hyp)]
    return min((each.errors, -each.hits) for each in found)


@pytest.mark.parametrize(
    ("words", "settings"),
    [
        (PLAIN, {}),
        (PLAIN, {"unit": "char"}),
        (["A,", "a", "[noise]", "b-c", "."], {"unit": "word"}),
        (["A,", "a", "b-c", "."], {"normalize": "none"}),
        (CHINESE, {}),
    ],
)
def test_equals_the_best_of_all_combinations(words, settings):
    rng = random.Random(1)
    for _ in range(80):
        ref, hyp = random_text(rng, words, rng.randint(0, 5)), random_text(rng, words, 3, depth=1)
        if len(expansions(ref)) * len(expansions(hyp)) <= 100:
            found = misheard.score(ref, hyp, alternatives=True, **settings)
            assert (found.errors, -found.hits) == best_of_all(ref, hyp, **settings), (ref, hyp)


@pytest.mark.parametrize(
    ("words", "settings"),
    [
        (NUMBERS, {"normalize": "en"}),
        (CHINESE, {"normalize": "zh"}),
        (CHINESE, {"unit": "word"}),
        (PLAIN, {"unit": "char", "count_spaces": True}),
    ],
)
def test_a_few_combinations_are_exact_under_any_settings(words, settings):
    rng = random.Random(2)
    for _ in range(60):
        ref, hyp = (random_text(rng, words, size, depth=1) for size in (2, 1))
        ref, hyp = f"{ref} {rng.choice(words)}", f"{rng.choice(words)} {hyp}"
        found = misheard.score(ref, hyp, alternatives=True, **settings)
        assert (found.errors, -found.hits) == best_of_all(ref, hyp, **settings), (ref, hyp)


@pytest.mark.parametrize(
    ("ref", "hyp", "settings"),
    [
        ("we saw { twenty / thirty } one of them there", "we saw 31 of them there", "en"),
        ("so that is { one / two } hundred and five", "so that is 205", "en"),
        ("so { uh / a } cat { um / the } sat", "so cat sat", "en"),
        ("他买了{三/二}十五个苹果。", "他买了25个苹果。", "zh"),
    ],
)
def test_neighbours_count_in_a_text_with_many_choices(ref, hyp, settings):
    ref, hyp = " ".join([ref] * 40), " ".join([hyp] * 40)
    assert misheard.score(ref, hyp, alternatives=True, normalize=settings).errors == 0


@pytest.mark.parametrize(
    ("ref", "hyp", "settings", "expected"),
    [
        ("a (uh) b", "a b", {}, (3, 0, 0, 0)),
        ("a (uh), b", "a uh b", {}, (3, 0, 0, 0)),
        ("a (uh) b", "a x b", {}, (3, 1, 0, 0)),
        ("a b", "a (uh) b", {}, (3, 0, 0, 0)),
        ("a (you know) b", "a know b", {}, (4, 0, 0, 0)),
        ("word(s)", "word", {}, (2, 0, 1, 0)),
        ("a (well) b", "a b", {"unit": "char"}, (6, 0, 0, 0)),
        ("(x) a b (y)", "a b", {"unit": "char", "count_spaces": True}, (7, 0, 0, 0)),
        ("(x) a b", "a", {"unit": "char", "count_spaces": True}, (5, 0, 2, 0)),
        ("(uh) a (x)", "uh a", {"normalize": "en"}, (2, 0, 0, 0)),
        ("(twenty) one", "21", {"normalize": "en"}, (1, 0, 0, 0)),
        ("Th-, the cat", "there the cat", {}, (3, 0, 0, 0)),
        ("th- the cat", "the cat", {}, (3, 0, 1, 0)),
        ("(th-) the cat", "the cat", {}, (3, 0, 0, 0)),
        ("going on", "-ing on", {"normalize": "none"}, (2, 0, 0, 0)),
        ("-5 well-known", "15 wellness known", {}, (3, 2, 0, 0)),
        ("th- cat", "there cat", {"unit": "char"}, (5, 0, 0, 0)),
        ("there cat", "th- cat", {"unit": "char"}, (8, 0, 0, 0)),
        ("th- cat", "tore cat", {"unit": "char"}, (5, 1, 0, 2)),
        ("我有{二/两}个", "我有两个", {}, (4, 0, 0, 0)),
        ("我 有 { 二 / 两 } 个", "我有两个", {"unit": "word"}, (4, 0, 0, 0)),
        ("（那个）我们走", "我们走", {}, (5, 0, 0, 0)),
        ("我们走", "(那个)我们走", {}, (5, 0, 0, 0)),
        ("(那个) 人工 智能", "人工只能", {"unit": "word"}, (3, 1, 0, 0)),
        ("(嗯) 我们今天 (啊) 走", "我们今天走", {"unit": "word"}, (4, 0, 0, 0)),
        ("去 北- 吧", "去 北京 吧", {"unit": "word"}, (3, 0, 0, 0)),
        ("我- 好", "我在这里好", {}, (2, 0, 0, 3)),
        ("{ a / b }, c", "b, c", {"normalize": "none"}, (2, 0, 0, 0)),
        ("{NOISE} a", "{NOISE} a", {"normalize": "none"}, (2, 0, 0, 0)),
        ("{ a / @ }", "b", {"aligner": "kaldi"}, (0, 0, 0, 1)),
    ],
)
def test_known_cases(ref, hyp, settings, expected):
    found = misheard.score(ref, hyp, **ALL, **settings)
    assert counts(found) == expected
    assert counts(found.utterances[0].alignment) == expected


def test_marks_are_text_unless_asked_for():
    assert counts(misheard.score("{ a / b } (c) d-", "a dog")) == (4, 1, 2, 0)


def test_what_is_chosen_and_shown():
    found, texts = align_choices([("a (uh) {b/c} th-", MARKS)], "a c the", MARKS, make_settings())
    assert texts == ("a uh c th", "a c the")
    assert (found.ref, found.hyp) == (["a", "uh", "c", "th-"], ["a", "(uh)", "c", "the"])


@pytest.mark.parametrize("start", ["{ a / b }", "(x) a"])
def test_ties_still_go_by_spelling(start):
    found = misheard.score(f"{start} ibuprofen", "a ibuprofin uh", **ALL).utterances[0].alignment
    assert ("S", "ibuprofen", "ibuprofin") in list(found)


def test_the_best_reference_is_taken_and_the_first_on_ties():
    settings = make_settings()
    for other, hyp, chosen in (("{ a / x } c", "x c", "x c"), ("a c", "a d", "a b")):
        refs = [("a b", BRACES), (other, BRACES)]
        assert align_choices(refs, hyp, BRACES, settings)[1][0] == chosen


def test_the_aligner_sclite_takes_sclites_steps(tmp_path):
    rng = random.Random(3)
    # sclite does not see the fragment in (-b), and takes -a- as -a and a hyphen.
    words = [word for word in MARKED if word not in ("(-b)", "-a-")]
    pairs = [[random_text(rng, words, rng.randint(1, 6)) for _ in range(2)] for _ in range(300)]
    for pair, expected in zip(pairs, sclite_steps(pairs, tmp_path), strict=True):
        found = misheard.score(*pair, **ALL, aligner="sclite").utterances[0].alignment
        assert found.ops == "".join(step[0] for step in expected), pair


@pytest.mark.parametrize("unit", ["mixed", "char"])
def test_segments_add_up_to_the_whole(unit):
    rng = random.Random(4)
    settings = make_settings(unit=unit)
    for _ in range(40):
        segments, hyps = zip(*(similar_texts(rng, rng.randint(0, 3)) for _ in "abcd"), strict=True)
        hyp = " ".join(hyps)
        shares = resegment_choices(segments, hyp, MARKS, MARKS, settings)
        whole, texts = align_choices([(" ".join(segments), MARKS)], hyp, MARKS, settings)
        assert sum(alignment.errors for *_, alignment in shares) == whole.errors
        assert "".join(share for _, share, _ in shares).replace(" ", "") == texts[1].replace(
            " ", ""
        )


def test_a_segment_keeps_its_optional_words():
    found = resegment_choices(
        ["a (uh)", "(um) {b/c} th-"], "A, c the", MARKS, MARKS, make_settings()
    )
    assert [(text, share, each.ops) for text, share, each in found] == [
        ("a uh", "A,", "CC"),
        ("um c th", "c the", "CCC"),
    ]


@pytest.mark.slow
def test_thousands_of_choices_are_not_listed(needs_compiled):
    ref = " ".join(f"w{n} {{ a{n} / b{n} c / @ }}" for n in range(5000))
    hyp = " ".join(f"w{n} {{ x / b{n} c }}" if n % 10 else "y" for n in range(5000))
    assert counts(misheard.score(ref, hyp, alternatives=True)) == (14_000, 500, 0, 0)


@pytest.mark.parametrize("name", ["ref.trn", "spelling.glm"])
def test_the_files_shown_in_the_manual_are_the_examples(name):
    root = Path(__file__).parents[2]
    example = (root / "examples/alternatives" / name).read_text(encoding="utf-8")
    assert example in (root / "docs/reference/alternatives.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("repeats", [1, 5, 6, 40])
@pytest.mark.parametrize(
    ("profile", "ref", "hyp"),
    [
        ("de", "wir haben { nichts / 21 } da", "wir haben einundzwanzig da"),
        ("de", "im { raum / Schengenraum }", "im schengen raum"),
        ("de", "{ nichts / 21 } { x / 22 }", "ein und zwanzig zwei und zwanzig"),
        ("de", "es sind einundzwanzig", "es sind { nichts / 21 }"),
        ("en", "it is { late / 2:50 } now", "it is two fifty now"),
        ("zh", "住在{ 那个 / 302 }房间", "住在三零二房间"),
    ],
)
def test_a_choice_is_made_with_the_readings_however_many_there_are(profile, ref, hyp, repeats):
    texts = (" ".join([text] * repeats) for text in (ref, hyp))
    assert misheard.score(*texts, normalize=profile, alternatives=True).errors == 0


def test_with_readings_many_choices_get_the_fewest_errors_of_any_path():
    rng = random.Random(0)
    said = {"21": "einundzwanzig", "3": "drei", "100": "hundert", "haus": "haus", "baum": "baum"}
    for _ in range(25):
        choices = [rng.sample(sorted(said), 2) for _ in range(6)]
        ref = " und ".join(f"{{ {first} / {second} }}" for first, second in choices)
        hyp = " und ".join(said[rng.choice([*pair, *pair, "baum"])] for pair in choices)
        paths = (" und ".join(path) for path in itertools.product(*choices))
        fewest = min(misheard.score(path, hyp, normalize="de").errors for path in paths)
        assert misheard.score(ref, hyp, normalize="de", alternatives=True).errors == fewest
