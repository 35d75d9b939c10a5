"""`--fail-on-regression`, groups, and a baseline on a test set that has grown."""

import csv
import json
import random
from pathlib import Path

import pytest

import misheard

# Model-written.
LINES = Path(__file__).with_name("verdict_cases.jsonl").read_bytes().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
RULES = {
    "figures": "worse",
    "acronyms": "worse",
    "few-loops": "max_increase",
    "few-recordings": "max_increase",
    "keywords": "worse",
}


def graded(wrong, length=20):
    """Utterances by id, with this many words wrong in each."""
    return {
        f"u{n}": " ".join("x" * count + "a" * (length - count)) for n, count in enumerate(wrong)
    }


def compared(old, new, **options):
    systems = {"old": graded(old), "new": graded(new)}
    return misheard.compare(graded([0] * len(old)), systems, **options)


def broken(comparison):
    return [(each.rule, each.figure) for each in comparison.breaches]


def lines(texts):
    return "".join(f"{key} {text}\n" for key, text in texts.items())


@pytest.mark.parametrize("name", CASES)
def test_case(name, write, cli):
    case = CASES[name]
    for path, content in case["files"].items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write(path, content)
    status, out, _ = cli(*case["args"], "--json")
    assert status == case.get("status", 0), case["why"]
    for path, expected in case["expect"].items():
        found = json.loads(out)
        for key in path.split("."):
            found = found[int(key) if key.isdigit() else key]
        assert found == expected
    if status:
        assert json.loads(out)["gate"]["breaches"][0]["rule"] == RULES[name]


@pytest.mark.parametrize(
    ("old", "new", "options", "fails"),
    [
        ([10] * 4, [10, 10, 10, 20], {}, False),
        ([10] * 4, [10, 10, 11, 20], {}, True),
        ([10] * 4, [10, 10, 11, 20], {"max_increase": 0.3}, False),
        ([10] * 4, [10, 10, 10, 20], {"max_increase": 0.1}, True),
        ([0] * 4, [0, 0, 0, 9], {}, False),
        ([0] * 4, [0, 0, 0, 10], {}, True),
    ],
)
def test_a_large_rise_fails_whatever_p_is(old, new, options, fails):
    comparison = compared(old, new, **options)
    assert comparison.systems[1].verdict == "unclear"
    assert broken(comparison) == ([("max_increase", "WER")] if fails else [])
    assert comparison.regressed == bool(comparison.regressions) == fails


def test_a_small_rise_fails_if_it_is_more_than_chance():
    comparison = compared([10] * 9, [11] * 9)
    assert (broken(comparison), comparison.regressions) == ([("worse", "WER")], {"new": "worse"})


def test_a_rise_that_is_only_in_the_writing_passes():
    refs = ["she has been in the clinic for twenty five days"] * 30
    systems = {"old": refs, "new": [text.replace("twenty five", "25") for text in refs]}
    assert not misheard.compare(refs, systems).regressed
    assert misheard.compare(refs, systems, normalize="basic").regressed


def test_a_metrics_cost_is_gated():
    old, new = ["take x x now"] * 9, ["take lo sartan x"] * 9
    systems = {"old": old, "new": new}
    comparison = misheard.compare(["take lo sartan now"] * 9, systems, keywords=["lo sartan"])
    assert broken(comparison) == [("worse", "keywords.unbiased_rate")]


def test_every_form_names_the_rule(write, cli):
    wrong = {"ref": [0] * 4, "old": [10] * 4, "new": [10, 10, 11, 20]}
    files = [write(name, lines(graded(each))) for name, each in wrong.items()]
    sentence = "new raises WER from 50.00% to 63.75%, by more than 25% of itself"
    for form in ([], ["--markdown"], ["--json"]):
        status, out, err = cli("compare", *files, "--fail-on-regression", *form)
        assert (status, sentence in out, sentence in err) == (1, True, True)
        assert "max_increase" in out.replace("\\", "")
    assert "Regression" not in cli("compare", *files)[1]
    limits = ("30%", "0.3", "30", "20%", "1", "-5")
    assert [cli("compare", *files, f"--max-increase={x}")[0] for x in limits] == [0, 0, 0, 1, 2, 2]
    with pytest.raises(misheard.InputError, match="max_increase must be a share"):
        compared([0], [0], max_increase="25%")


def test_max_rate_says_which_rate_it_judged(write, cli):
    ref = write("ref", "u1 she has been in the clinic for twenty five days")
    hyp = write("hyp", "u1 she has been in the clinic for 25 days")
    status, _, err = cli("score", ref, hyp, "--language=en", "--max-rate=5%")
    assert status == 1
    assert "as written; to judge the 0% as spoken, add --normalize en" in err


def test_max_rate_gives_no_percentage_of_silence(write, cli):
    files = write("ref", "u1\nu2\n"), write("hyp", "u1 thank you\nu2\n")
    status, _, err = cli("score", *files, "--max-rate=5%")
    assert (status, "%" in err) == (1, False)
    assert "the references are silent" in err


def test_a_few_loops_are_told_unasked(write, cli):
    refs = {f"u{n}": "please send the form back today" for n in range(40)}
    systems = {"ref": refs, "old": refs, "new": refs | {"u3": "thank you " * 30}}
    Path("sets/calls").mkdir(parents=True)
    files = [write(f"sets/calls/{name}.txt", lines(texts)) for name, texts in systems.items()]
    for form in ((), ("--markdown",)):
        assert "new: 100% of the errors are in 1 failed" in cli("compare", *files, *form)[1]
    old, new = json.loads(cli("compare", *files, "--json")[1])["systems"]
    assert (old["failures_note"], "1 runaway" in new["failures_note"]) == (None, True)
    assert "calls: The interval of new rests on 1 utterance" in cli("leaderboard", "sets")[1]


def test_helping_one_accent_does_not_hide_harming_another(write, cli):
    accents = ["north"] * 30 + ["south"] * 10
    rows = zip(graded([0] * 40).items(), accents, strict=True)
    write("ref.csv", "id,text,accent\n" + "".join(f"{x},{y},{z}\n" for (x, y), z in rows))
    write("old", lines(graded([4, 5] * 20)))
    write("new", lines(graded([1] * 30 + [7] * 10)))
    words = "compare", "ref.csv", "old", "new", "--fail-on-regression"
    assert cli(*words)[0] == 0
    status, out, _ = cli(*words, "--by=accent", "--csv=groups.csv", "--csv-table=groups")
    assert (status, "new is worse in WER for accent south" in out) == (1, True)
    with open("groups.csv", encoding="utf-8-sig") as file:
        found = [(x["group"], x["verdict"]) for x in csv.DictReader(file) if x["system"] == "new"]
    assert found == [("south", "worse"), ("north", "better")]
    cli("score", "ref.csv", "old", "--save", "old.result")
    stored = json.loads(cli("compare", "ref.csv", "old.result", "new", "--by=accent", "--json")[1])
    assert stored["groups"]["accent"][0]["systems"][1]["verdict"] == "worse"
    assert "needs --by" in cli(*words, "--csv=groups.csv", "--csv-table=groups")[2]
    assert "cannot group by 'age'" in cli(*words, "--by=age")[2]


def test_a_group_is_tested_as_its_rows_alone_are_and_then_corrected():
    old, new = [3, 5, 4, 6] * 6, [4, 5, 7, 6] * 3 + [3, 5, 4, 6] * 3
    alone = compared(old[:12], new[:12]).systems[1]
    by = {f"u{n}": "abc"[max(0, n // 6 - 1)] for n in range(24)}
    [harmed, *others] = compared(old, new, by=by).groups["group 1"]
    own = harmed.systems[1]
    assert (harmed.name, len(others), own.difference) == ("a", 2, alone.difference)
    assert own.p_value == pytest.approx(3 * alone.p_value)


def test_scripts_are_told_apart_within_an_utterance():
    systems = {"old": ["窝门今田用 python 写"] * 12, "new": ["我们今天用 pie 写"] * 12}
    comparison = misheard.compare(["我们今天用 python 写"] * 12, systems, by="script")
    found = [(each.name, each.systems[1].verdict) for each in comparison.groups["script"]]
    assert found == [("latin", "worse"), ("han", "better")]
    assert (comparison.systems[1].verdict, broken(comparison)) == (
        "better",
        [("worse", "script=latin")],
    )


def test_a_stored_baseline_on_a_grown_test_set(write, cli):
    old, new = [3, 5, 4, 6] * 3, [1, 0, 2, 1] * 3
    write("ref", lines(graded([0] * 12)))
    cli("score", "ref", write("old", lines(graded(old))), "--save", "old.result")
    # One reference is gone, one is corrected, and three are new.
    grown = graded([0] * 11 + [1] + [0] * 3)
    del grown["u10"]
    write("grown", lines(grown))
    cli("score", "grown", write("new", lines(graded([*new, 20, 20, 20]))), "--save", "new.result")
    expected = compared(old[:10], new[:10]).systems[1]
    for files in ("grown old.result new", "old.result new.result", "grown old.result new.result"):
        status, _, err = cli("compare", *files.split())
        assert (status, "add --shared" in err) == (2, True)
        status, out, _ = cli(
            "compare", *files.split(), "--shared", "--fail-on-regression", "--json"
        )
        found = json.loads(out)
        assert (status, found["units"], found["unshared"]) == (0, 10, 5)
        assert found["systems"][1]["p_value"] == expected.p_value
    assert "not shared: 5 references" in cli("compare", "old.result", "new.result", "--shared")[1]
    scores = {
        "old": misheard.score({"a": "x"}, {"a": "x"}),
        "new": misheard.score({"b": "x"}, {"b": "x"}),
    }
    with pytest.raises(misheard.InputError, match="share no utterance"):
        misheard.compare(None, scores, shared=True)


@pytest.mark.slow
def test_drug_names_on_real_consultations(data, cli):
    folder = data / "medical"
    files = [folder / f"{x}.txt" for x in ("ref", "elevenlabs-scribe_v2", "parakeet-tdt-0.6b-v3")]
    words = "compare", *files, "--keywords", folder / "keywords/drugs.txt", "--fail-on-regression"
    status, _, err = cli(*words)
    assert (status, "is worse in keywords" in err) == (1, True)


def test_a_disaster_in_one_small_group_fails():
    speakers = {f"u{n}": f"s{n // 5}" for n in range(500)}
    options = {"speakers": speakers, "by": "speaker"}
    old = [2] * 500
    assert broken(compared(old, [20] * 5 + old[5:], **options)) == [("max_increase", "speaker=s0")]
    assert broken(compared(old, [6] * 5 + old[5:], **options)) == []


def test_a_disaster_on_the_keywords_of_a_few_recordings_fails():
    ref = ["take warfarin and then rest for a good long while " * 20] * 5
    old = [text.replace("rest", "best").replace("long", "wrong") for text in ref]
    new = [text.replace("warfarin", "wharf", 12) for text in old]
    comparison = misheard.compare(ref, {"old": old, "new": new}, keywords=["warfarin"])
    assert ("max_increase", "keywords.biased_rate") in broken(comparison)


def test_an_unchanged_system_seldom_fails_in_any_of_many_groups(thorough):
    rng = random.Random(0)
    speakers = {f"u{n}": f"s{n // 10}" for n in range(400)}

    def errors():
        return [min(20, int(rng.expovariate(1 / 2))) for _ in speakers]

    for _ in range(10 if thorough else 1):
        breaches = compared(errors(), errors(), speakers=speakers, by="speaker").breaches
        assert "max_increase" not in [each.rule for each in breaches]


DOSES = {f"u{n}": "take warfarin and then rest for a good long while " * 20 for n in range(5)}
OLD_DOSES = {key: x.replace("rest", "best").replace("long", "wrong") for key, x in DOSES.items()}
NEW_DOSES = {key: x.replace("warfarin", "wharf", 8) for key, x in OLD_DOSES.items()}


@pytest.mark.parametrize("keywords", [["warfarin"], dict.fromkeys(DOSES, "warfarin")])
def test_a_stored_baseline_lends_its_keywords(keywords):
    misheard.save(misheard.score(DOSES, OLD_DOSES, keywords=keywords), "old.result")
    misheard.save(misheard.score(DOSES, NEW_DOSES, keywords=["take"]), "new.result")
    for new in (NEW_DOSES, Path("new.result")):
        comparison = misheard.compare(None, {"old": Path("old.result"), "new": new})
        assert comparison.systems[1].metrics["keywords"].value == 0.4
        assert ("max_increase", "keywords.biased_rate") in broken(comparison)


def test_a_metric_of_the_baselines_that_cannot_be_measured_fails():
    misheard.save(misheard.score(DOSES, OLD_DOSES, keywords=["warfarin"]), "old.result")
    # Release 0.2.0 stored the keywords' counts without their list.
    stored = Path("old.result").read_text().replace(', "keywords": ["warfarin"]', "")
    Path("old.result").write_text(stored)
    systems = {"old": Path("old.result"), "new": OLD_DOSES}
    assert broken(misheard.compare(None, systems)) == [("missing", "keywords")]
    assert broken(misheard.compare(None, systems, keywords=["warfarin"])) == []


def test_more_changes_of_meaning_fail_though_every_recording_had_one():
    ref = ["you must not take it today and you should rest for a good long while " * 30] * 5
    noisy = [text.replace("good long", "wood wrong") for text in ref]
    old, new = ([text.replace("not ", "", count) for text in noisy] for count in (1, 12))
    comparison = misheard.compare(ref, {"old": old, "new": new}, metrics=["meaning"])
    assert [each.metrics["meaning"].value for each in comparison.systems] == [1, 1]
    assert ("max_increase", "meaning.per_thousand") in broken(comparison)


def test_every_system_that_ties_for_the_best_is_named():
    systems = {"a": graded([1, 1]), "b": graded([5, 5]), "c": graded([2, 0]), "d": graded([0, 2])}
    assert "a, c and d make the fewest errors" in str(misheard.compare(graded([0, 0]), systems))
