import csv
import json
import random
from collections import Counter
from pathlib import Path

import pytest
from oracles import garble

import misheard
from misheard.analysis.comparison.metrics import compare_metric
from misheard.analysis.comparison.samples import Units
from misheard.data.counts import Detection
from misheard.metrics.der import PARTS
from misheard.scoring.metric import METRICS, result_of

STORED = Path(__file__).parents[1] / "stored_v1.result"


def corpus(speakers, wrong):
    """Six utterances a speaker, in LibriSpeech's form; the first `wrong` of each have an error."""
    return {
        f"{speaker}-1-{number:04}": "a b x"
        if number < wrong + speaker % 2 * (wrong > 1)
        else "a b c"
        for speaker in range(speakers)
        for number in range(6)
    }


def compared(speakers, before, after, /, **options):
    systems = {"old": corpus(speakers, before), "new": corpus(speakers, after)}
    return misheard.compare(corpus(speakers, 0), systems, **options)


def test_a_clear_gain():
    comparison = compared(8, 4, 1)
    old, new = comparison.systems
    assert (comparison.resampled, comparison.units, comparison.regressed) == ("speaker", 8, False)
    assert old.interval[0] < old.rate == 0.25 < old.interval[1]
    assert new.difference_interval[0] < new.difference == -28 / 144 < new.difference_interval[1] < 0
    assert (new.verdict, new.relative_reduction, new.fixed, new.introduced) == (
        "better",
        28 / 36,
        28,
        0,
    )
    assert new.changes.mcnemar == (28, 0, pytest.approx(2**-27))
    assert "new is better than old, with 77.8% fewer errors." in str(comparison)


def test_under_five_speakers_the_verdict_is_for_those_only():
    comparison = compared(4, 1, 4)
    assert (comparison.resampled, comparison.regressed) == ("utterance", True)
    assert "for these 4 speakers only." in str(comparison)


def test_a_gain_from_one_speaker_is_not_a_gain_for_all():
    refs = corpus(6, 0)
    systems = {
        "old": {key: "x" if key[0] == "0" else text for key, text in refs.items()},
        "new": refs,
    }
    assert misheard.compare(refs, systems).systems[1].verdict == "unclear"
    lists = {name: list(texts.values()) for name, texts in systems.items()}
    assert misheard.compare(list(refs.values()), lists).systems[1].verdict == "better"


def test_a_gap_among_the_speakers_is_not_a_speaker():
    speakers = [None, *"abcd" * 6][:24]
    assert compared(4, 1, 4, speakers=speakers, seed=None).speakers is None


def test_too_little_evidence():
    assert compared(5, 2, 2).systems[1].p_value == 1
    few = misheard.compare(["a"] * 3, {"old": ["x"] * 3, "new": ["a"] * 3}).systems[1]
    assert (few.p_value, few.verdict, few.detectable) == (0.25, "unclear", None)
    assert few.difference_interval[0] < 0 < few.difference_interval[1]
    one = misheard.compare("a b", {"old": "a b", "new": "x y"})
    assert (one.systems[1].interval, one.systems[1].relative_reduction) == (None, None)
    assert "too few to judge" in str(one)


def test_more_systems_need_more_evidence():
    refs, old, new = corpus(5, 0), corpus(5, 3), corpus(5, 1)
    alone = misheard.compare(refs, {"old": old, "new": new}).systems[1].p_value
    several = misheard.compare(refs, {"old": old, "new": new, "same": old}).systems[1].p_value
    assert several == pytest.approx(3 * alone)


@pytest.mark.parametrize("seed", range(10))
def test_introduced_less_fixed_is_the_change_in_errors(seed):
    rng = random.Random(seed)
    refs = [rng.choices("abc", k=rng.randint(0, 9)) for _ in range(20)]
    systems = {name: [" ".join(garble(rng, ref, "abc", 0.3, 3)) for ref in refs] for name in "xy"}
    old, new = misheard.compare(map(" ".join, refs), systems).systems
    change = new.counts.errors - old.counts.errors
    assert new.introduced - new.fixed == change
    assert sum(each.introduced - each.fixed for each in new.changes.words) == change
    assert all(
        each.introduced - each.fixed == each.after - each.before for each in new.changes.utterances
    )


def test_what_any_system_skips_is_left_out_for_all():
    systems = {"old": {1: "x", 2: "b"}, "new": {1: "a", 3: "x"}}
    refs = {1: "a", 2: "b", 3: "c"}
    comparison = misheard.compare(refs, systems, missing="skip")
    assert [each.rate for each in comparison.systems] == [1, 0]
    assert "old has no hypothesis for 1 utterance: left out for every" in comparison.to_markdown()
    assert "1 utterance: counted as deletions" in str(misheard.compare(refs, systems))


def test_a_stored_result_compares_as_its_hypotheses_do(write):
    refs, old, new = corpus(8, 0), corpus(8, 4), corpus(8, 1)
    misheard.save(misheard.score(refs, old), "old.result", dataset="calls", language="en")
    reordered = misheard.score(dict(reversed(refs.items())), new)
    comparison = misheard.compare(None, {"old": misheard.load("old.result"), "new": reordered})
    assert comparison.systems == compared(8, 4, 1, language="en").systems
    assert "Test set: calls, en" in str(comparison)


def test_version_1_still_opens():
    stored = misheard.load(STORED)
    assert (stored.name, stored.dataset, stored.language, stored.missing) == (
        "old",
        "demo",
        "zh",
        ["u3"],
    )
    assert [(each.id, each.speaker, each.alignment.ops) for each in stored.utterances] == [
        ("u1", "s1", "CSC"),
        ("u2", "s2", "CCI"),
        ("u3", "s2", "D"),
    ]
    refs = {each.id: each.ref for each in stored.utterances}
    assert misheard.compare(refs, {"old": stored, "new": refs}).systems[1].fixed == 3


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"unit": "char"}, "unit is mixed in old but char in new"),
        ({}, {"normalize": "zh"}, "normalize is basic-v3 in old but zh-v3.* in new"),
        ({"u3": "no"}, {}, "references of old and new differ: 'u3' is 'yes' in one and 'no'"),
        ({"u4": "more"}, {}, r"references of old and new differ: 1 id in only one \('u4'\)"),
    ],
)
def test_results_that_differ_in_more_than_the_system_are_refused(change, options, message):
    stored = misheard.load(STORED)
    refs = {each.id: each.ref for each in stored.utterances} | change
    with pytest.raises(misheard.InputError, match=message):
        misheard.compare(None, {"old": stored, "new": misheard.score(refs, refs, **options)})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 99', "upgrade misheard"),
        ('"CCI"', '"CC"', "line 3: damaged"),
        ('"sentences": 3', '"sentences": 4', "cut short"),
        ("misheard score", "other", "not a stored result"),
    ],
)
def test_a_damaged_result_is_refused(old, new, message, write):
    with pytest.raises(misheard.InputError, match=message):
        misheard.load(write("a", STORED.read_text(encoding="utf-8").replace(old, new)))


@pytest.fixture
def files(write):
    return [
        write(name, "".join(f"{key} {text}\n" for key, text in corpus(8, wrong).items()))
        for name, wrong in (("ref.txt", 0), ("old.txt", 4), ("new.txt", 1))
    ]


def test_the_command(files, cli):
    status, out, _ = cli("compare", *files, "--json", "--csv", "out.csv", "--fail-on-regression")
    result = json.loads(out)
    assert (status, result["resampled"], [each["name"] for each in result["systems"]]) == (
        0,
        "speaker",
        ["old", "new"],
    )
    assert {"rate", "interval", "relative_reduction", "p_value", "fixed", "introduced"} <= {
        *result["systems"][1]
    }
    with open("out.csv", encoding="utf-8-sig") as file:
        assert (
            float(list(csv.DictReader(file))[1]["interval_high"])
            == result["systems"][1]["interval"][1]
        )
    assert cli("compare", "ref.txt", "new.txt", "v2=old.txt", "--fail-on-regression")[0] == 1
    assert cli("compare", "ref.txt", "new.txt", "old.txt")[0] == 0


def test_the_command_on_stored_results(files, write, cli):
    for name in ("old", "new"):
        assert cli("score", "ref.txt", f"{name}.txt", "--save", f"{name}.result")[0] == 0
    expected = cli("compare", *files)[1]
    assert cli("compare", "old.result", "new.result")[1] == expected
    assert cli("compare", "ref.txt", "old.result", "new.txt")[1] == expected
    assert cli("compare", "old.result", "new.txt")[1] == expected
    assert cli("analyze", "old.result")[1].startswith(cli("score", "ref.txt", "old.txt")[1])
    assert "is a stored result" in cli("score", "old.result", "new.txt")[2]
    write("edited.txt", Path("ref.txt").read_text().replace("a b c", "a b", 1))
    for words in (
        ["ref.txt", "old.result", "new.txt", "--unit=char"],
        ["edited.txt", "old.result", "new.result"],
        ["old.result", "new.result", "--normalize=en"],
    ):
        status, _, err = cli("compare", *words)
        assert (status, "not comparable" in err) == (2, True)


def test_leaks_from_the_training_set(files, write, cli):
    def leaks(train):
        return json.loads(cli("score", *files[:2], "--json", "--train", write("train", train))[1])[
            "leakage"
        ]

    found = leaks("3-9-0000 x y\n99-1-0000 A, b c.\n")
    assert (found["speakers"], len(found["sentences"]), found["ids"]) == ({"3": 6}, 48, [])
    found = leaks("3-1-0000\n99-1-0000\n")
    assert (found["speakers"], found["sentences"], found["ids"]) == ({"3": 6}, None, ["3-1-0000"])
    assert leaks("3\n99\n")["speakers"] == {"3": 6}
    assert "Speakers   1 ('3'), who say 6 of them" in cli("compare", *files, "--train", "train")[1]


def graded(wrong):
    """40 utterances of ten words, with this many wrong in each."""
    return [" ".join("x" if at < count else "a" for at in range(10)) for count in wrong]


def test_the_best_is_named_and_tested_against_the_runner_up():
    systems = {"old": [3] * 40, "near": [1, 2] * 20, "best": [2, 1, 1, 1, 2] * 8}
    result = misheard.compare(graded([0] * 40), {k: graded(v) for k, v in systems.items()})
    assert [each.verdict for each in result.systems] == [None, "better", "better"]
    assert (result.best, result.runner_up.name) == ("best", "near")
    assert result.fields()["runner_up"]["verdict"] == "unclear"
    assert "best is the best, with 6.7% fewer errors than the runner-up, near, but" in str(result)


def test_any_system_can_be_the_baseline(write, cli):
    systems = {"a": [3] * 40, "b": [1, 2] * 20, "c": [0, 1] * 20}
    texts = {name: graded(wrong) for name, wrong in {"ref": [0] * 40, **systems}.items()}
    for name, lines in texts.items():
        write(name, "".join(f"u{n} {line}\n" for n, line in enumerate(lines)))
    ref = texts.pop("ref")
    direct = misheard.compare(ref, {name: texts[name] for name in "bac"})
    for other in (
        misheard.compare(ref, texts, baseline="b"),
        misheard.compare(ref, texts).against("b"),
    ):
        assert other.table() == direct.table()
    assert "a is worse than b" in cli("compare", "ref", "a", "b", "c", "--baseline", "b")[1]
    assert "choose from a, b, c" in cli("compare", "ref", "a", "b", "c", "--baseline", "d")[2]


def test_an_interval_stays_within_what_is_possible():
    refs = ["a b c d e f g h i j"] * 10
    lost, doubled = [""] * 9 + refs[:1], [f"{refs[0]} x " * 2] * 9 + refs[:1]
    result = misheard.compare(refs, {"lost": lost, "right": refs, "doubled": doubled})
    assert result.systems[0].interval[1] == 1
    assert result.systems[1].difference_interval[0] == -1
    assert 1 < result.systems[2].rate < result.systems[2].interval[1]


def test_silent_references_are_compared_by_their_counts_of_errors():
    # Of 100 clips, 20 lose an invented word and 6 gain one: t = 2.84 on 99 degrees of freedom.
    old, new = ["you"] * 20 + [""] * 80, [""] * 94 + ["you"] * 6
    result = misheard.compare([""] * 100, {"old": old, "new": new})
    table = result.table()
    assert tuple(table.header) == ("System", "Errors", "Change", "95% interval", "p")
    rows = [["old", 20, "", "", ""], ["new", 6, "-14.00", "-23.78 to -4.22", "0.005"]]
    assert list(map(list, table.rows)) == rows
    assert result.systems[1].verdict == "better"
    assert "The references are silent" in str(result)


def test_a_metrics_interval_stays_within_what_is_possible():
    refs = ["take metformin now"] * 6
    missed = ["take foreman now"] * 5 + refs[:1]
    result = misheard.compare(refs, {"old": missed, "new": refs}, keywords=["metformin"])
    old, new = (each.metrics["keywords"] for each in result.systems)
    assert (old.interval[1], new.difference_interval[0]) == (1, -1)


@pytest.mark.parametrize(("size", "speakers"), [(5, None), (300, None), (300, 7), (300, 150)])
def test_a_u_wer_that_equals_the_wer_is_judged_alike(size, speakers):
    rng = random.Random(size)
    refs = [rng.choices("abc", k=rng.randint(0, 30)) for _ in range(size)]
    rates = {"old": 0.1, "near": 0.11, "far": 0.5}
    systems = {x: [" ".join(garble(rng, ref, "abc", rates[x])) for ref in refs] for x in rates}
    labels = speakers and [f"s{n % speakers}" for n in range(size)]
    result = misheard.compare(map(" ".join, refs), systems, keywords=["z"], speakers=labels)
    for system in result.systems:
        cost = system.metrics["keywords"].cost
        for name in ("interval", "difference_interval", "p_value", "verdict", "units_needed"):
            assert getattr(cost, name) == pytest.approx(getattr(system, name))


def test_a_figure_that_is_no_ratio_does_not_depend_on_the_order_of_rows():
    rng = random.Random(0)
    ids = [f"u{n}" for n in range(150)]
    metric = misheard.Metric("root", list, lambda totals: {"root": totals["x"] ** 0.5})
    rows = {name: [(key, {"x": rng.randint(0, 9)}) for key in ids] for name in ("old", "new")}
    found = []
    for step in (1, -1):
        results = {name: result_of(metric, own[::step], {}) for name, own in rows.items()}
        found.append(compare_metric(results, ids[::step], Units(), (), 0)[0])
    assert found[0] == found[1]
    assert found[0][1].difference_interval


@pytest.mark.parametrize("name", [name for name in METRICS.built_in if METRICS[name].ratios])
def test_a_declared_ratio_is_the_figure(name):
    keys = [*"CSDI", *(f"biased {op}" for op in "CSDI"), "shift", "words", "shown", "taken_back"]
    keys += [*PARTS, "scored", "errors_with_speakers", "errors_without_speakers", "ref_len"]
    if name in ("punctuation", "capitalization"):
        keys = [(x, field) for x in (",", "?", "capital") for field in Detection._fields]
    elif name == "failures":
        keys += ["empty", "runaway", "wrong_language", "utterances"]
    elif name == "entities":
        keys = [("wrong", "digits"), ("count", "digits"), ("count", "name")]
    elif name == "meaning":
        keys += ["changed", "utterances"]
    elif name == "switching":
        keys += ["wrong_at_switches", "tokens_at_switches"]
    elif name == "streaming":
        keys += [(x, ms) for x in ("first_word", "word_delay", "finalization") for ms in (80, 300)]
    statistics = Counter({key: number for number, key in enumerate(keys, 2)})
    for figure, ratio in METRICS[name].ratios.items():
        part, whole = ratio(statistics)
        assert part / whole == pytest.approx(METRICS[name].values(statistics)[figure])


def test_an_unclear_verdict_says_what_would_settle_it():
    systems = {"old": graded([3, 1, 4, 2] * 5), "new": graded([1, 2, 3, 3] * 5)}
    result = misheard.compare(graded([0] * 20), systems)
    new = result.fields()["systems"][1]
    # The differences have a mean of -0.25 errors and a deviation of 1.33, so 225 would do.
    assert (new["verdict"], new["units_needed"]) == ("unclear", 230)
    assert "about 8.80 points; to settle this one, add about 210 more utterances" in str(result)
    assert compared(8, 4, 1).systems[1].units_needed is None


def test_an_interval_that_rests_on_a_loop_says_so():
    refs, wrong = graded([0] * 40), graded([1, 2] * 20)
    result = misheard.compare(refs, {"old": wrong, "new": [*wrong[1:], "x " * 200]})
    assert [each.rests_on for each in result.systems] == [None, 1]
    assert "The interval of new rests on 1 utterance" in str(result)
