import csv
import json
import random
from pathlib import Path

import pytest

import misheard


def suspects(ref, *hyps, **options):
    found = misheard.audit(ref, {str(n): hyp for n, hyp in enumerate(hyps)}, **options).suspects
    return [(each.ref, each.suggested, each.votes) for each in found]


@pytest.mark.parametrize(
    ("ref", "heard", "expected"),
    [
        ("turn right at the bridge", "turn left at the bridge", [("right", "left", 3)]),
        ("it did arrive", "it did not arrive", [("", "not", 3)]),
        ("it did so arrive", "it did arrive", [("so", "", 3)]),
        ("it is the the end", "it is the end", [("the", "", 3)]),
        ("送我去剧场", "送我去机场", [("剧", "机", 3)]),
        ("we have twenty five grey chairs", "We have 25 gray chairs.", []),
        ("it is the cashflow", "it is the cash flow", []),
        ("we made $2 billion in the year", "we made two billion dollars in the year", []),
        ("uh it is the the end", "it is the end", []),
        ("一共二十五个", "一共25个", []),
        ("turn right", "", []),
    ],
)
def test_slips_are_suspects_and_differences_of_writing_are_not(ref, heard, expected):
    assert suspects(ref, heard, heard, heard) == expected


@pytest.mark.parametrize("options", [{"unit": "char"}, {"unit": "word"}, {"normalize": "none"}])
def test_suspects_are_words_under_any_settings(options):
    heard = ["Turn left at the bridge."] * 3
    assert suspects("Turn right at the bridge", *heard, **options) == [("right", "left", 3)]


def test_systems_that_each_write_an_amount_their_own_way_make_no_suspect():
    ref = "sales rose $5.5 million to $92.8 million in the quarter"
    spelled = (
        "sales rose {} million dollars to ninety two point eight million dollars in the quarter"
    )
    heard = [spelled.format(amount) for amount in ("5.5", "five point five", "five point five")]
    assert suspects(ref, *heard) == []


def test_votes():
    ref, left = "turn right at the bridge", "turn left at the bridge"
    assert suspects(ref, left, left, ref) == []
    assert suspects(ref, *[left] * 3, *[ref] * 4) == []
    assert suspects(ref, left, left, "turn left of the bridge") == [("right", "left", 3)]
    assert suspects("take metformin", "take met foreman", "take met forming", "take met form") == []


def test_the_widest_margin_comes_first():
    ref, some, most = "a cat in the old house", "a dog in the new house", "a cat in the new house"
    assert suspects(ref, *[some] * 3, most) == [("old", "new", 4), ("cat", "dog", 3)]


def test_systems_may_choose_different_alternatives():
    hyps = ["we are going to turn left now", "we are gonna turn left now"] * 2
    found = suspects("we are { going to / gonna } turn right now", *hyps, alternatives=True)
    assert found == [("right", "left", 4)]


@pytest.mark.parametrize("unit", ["mixed", "char"])
def test_the_rates_move_to_those_of_the_true_references(unit):
    true = ["turn left at the bridge", "it did not arrive", "all is well"]
    systems = {"a": true, "b": true, "c": [*true[:2], "all is swell"], "d": ["turn right", "", "a"]}
    slipped = ["turn right at the bridge", "it did arrive", true[2]]
    for name, rate, corrected in misheard.audit(slipped, systems, unit=unit).systems:
        assert rate == misheard.score(slipped, systems[name], unit=unit).rate
        assert corrected == misheard.score(true, systems[name], unit=unit).rate


def test_the_command(write, cli):
    ref = write("ref.txt", "u1 turn right here\nu2 all is well\n")
    hyps = [write(f"{name}.txt", "u2 all is well\nu1 turn left here\n") for name in "abc"]
    status, out, _ = cli("audit", ref, *hyps, ref, "--json", "--csv", "corrections.csv")
    [suspect] = json.loads(out)["suspects"]
    assert [status, *map(suspect.get, ("id", "ref", "suggested", "votes"))] == [
        0,
        "u1",
        "right",
        "left",
        3,
    ]
    with open("corrections.csv", encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["before"], row["suggested"], row["systems"]) == ("turn", "left", "a b c")
    assert "right → left" in cli("audit", ref, *hyps, "--markdown")[1]
    for name in "abc":
        cli("score", ref, f"{name}.txt", "--save", f"{name}.result")
    for words in (["a.result", "b.result", "c.result"], [ref, "a.result", "b.txt", "c.result"]):
        assert json.loads(cli("audit", *words, "--json")[1])["suspects"] == [suspect]
    for words, message in [
        ([*hyps, "--csv", ref], "one of the inputs"),
        (["a.txt", "b.txt", "b.txt"], "three or more"),
    ]:
        status, _, err = cli("audit", ref, *words)
        assert (status, message in err) == (2, True)
    assert Path(ref).read_text() == "u1 turn right here\nu2 all is well\n"


@pytest.mark.slow
def test_planted_slips_are_found(data):
    paths = {path.stem: path for path in (data / "librispeech/test-clean").glob("*.txt")}
    refs = {key: text.split() for key, text in misheard.read(paths.pop("ref")).items()}
    chance, planted = random.Random(0), {}
    for key in chance.sample(sorted(refs), 300):
        at = chance.randrange(len(refs[key]))
        planted[key], refs[key][at] = refs[key][at].lower(), "walrus"
    found = misheard.audit({key: " ".join(words) for key, words in refs.items()}, paths).suspects
    right = {x.id for x in found if "walrus" in x.ref and planted[x.id] in x.suggested.split()}
    assert len(right) >= 0.9 * len(planted)


@pytest.mark.parametrize(("own_errors", "is_warned"), [("", True), (" {0} {0} {0}", False)])
def test_systems_that_share_most_of_their_errors_get_a_warning(own_errors, is_warned):
    systems = {x: ["turn left at the bridge" + own_errors.format(x)] * 100 for x in "xyz"}
    audit = misheard.audit(["turn right at the bridge"] * 100, systems)
    assert ("variants of one model" in str(audit)) == is_warned
