import csv
import json
from pathlib import Path

import pytest

import misheard

FILLER = "and then we talked about the weather for a while " * 12
REFS = {
    "long": f"{FILLER}She takes Aspirin, daily. {FILLER}It is not safe to drive.",
    "short": "I saw the doctor on Monday.",
    "spelled": "Give her fifteen drops.",
}
HYPS = {
    "long": f"{FILLER}she takes water daily {FILLER}it is safe to drive",
    "short": "i saw a doctor on monday",
    "spelled": "give her 15 drops",
}


@pytest.fixture
def files(write):
    for name, texts in (("ref", REFS), ("hyp", HYPS)):
        write(f"{name}.json", json.dumps([{"id": x, "text": texts[x]} for x in texts]))
    return "ref.json", "hyp.json"


def test_each_error_stands_among_its_written_words():
    worst = misheard.analyze(REFS, HYPS).worst()
    assert [(x.id, x.before, x.ref, x.hyp, x.after, x.meaning) for x in worst] == [
        ("long", "a while It is", "not", "", "safe to drive.", "negation_lost"),
        ("long", "a while She takes", "Aspirin,", "water", "daily. and then we", ""),
        ("short", "I saw", "the", "a", "doctor on Monday.", ""),
    ]


def test_an_added_word_and_an_empty_side_have_their_context():
    analysis = misheard.analyze(["we met today", "", "hello"], ["we never met today", "thanks", ""])
    found = {x.id: (x.before, x.ref, x.hyp, x.after) for x in analysis.worst()}
    assert found == {
        0: ("we", "", "never", "met today"),
        1: ("", "", "thanks", ""),
        2: ("", "hello", "", ""),
    }


@pytest.mark.parametrize("unit", ["mixed", "char"])
def test_an_utterance_has_the_severity_of_its_errors(unit):
    analysis = misheard.analyze(REFS, HYPS, unit=unit, keywords=["aspirin"])
    for each in analysis.score.utterances:
        total = sum(error.severity for error in analysis.worst() if error.id == each.id)
        # The rest is the small cost of each error as scored.
        assert 0 < each.severity - total <= 0.01 * each.errors + 1e-9


def test_ties_do_not_follow_the_rows():
    refs, hyps = dict.fromkeys("ba", "the red door"), dict.fromkeys("ba", "the red floor")
    assert [each.id for each in misheard.analyze(refs, hyps).worst(1)] == ["a"]


def test_the_list_in_the_terminal_json_and_csv(files, cli):
    out = cli("analyze", *files, "--worst", "1", "--csv", "worst.csv", "--csv-table", "worst")[1]
    assert "It is [not → *] safe to drive." in out
    assert "Aspirin" not in out
    rows = list(csv.DictReader(Path("worst.csv").read_text("utf-8-sig").splitlines()))
    assert [row["ref"] for row in rows] == ["not", "Aspirin,", "the"]
    fields = json.loads(cli("analyze", *files, "--worst", "2", "--json")[1])
    assert [each["ref"] for each in fields["worst"]] == ["not", "Aspirin,"]


def test_align_shows_only_the_worst_of_a_long_utterance(files, cli):
    out = cli("align", *files, "--worst", "2", "--sort", "severity")[1]
    assert "[Aspirin, → water]" in out
    assert "REF  i saw the doctor" in out
    assert "weather" not in out
