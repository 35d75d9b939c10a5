"""Stored results, as the functions that take scores see them."""

import inspect
import json
from pathlib import Path

import pytest

import misheard
from misheard import InputError

REF = {"a": "the cat sat", "b": "twenty one dogs"}
HYP = {"a": "the hat sat", "b": "21 dogs 🙂"}
TESTS = Path(__file__).parents[1]
EXAMPLES = TESTS.parent / "examples"


@pytest.fixture
def stored(write):
    misheard.save(misheard.score(REF, HYP), "x.result")
    return Path("x.result")


def records_of(path):
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def edit(path, line, **changes):
    records = records_of(path)
    records[line] |= changes
    path.write_text("".join(json.dumps(each) + "\n" for each in records), "utf-8")


def test_a_stored_result_is_a_score(stored):
    fresh, loaded = misheard.score(REF, HYP), misheard.load(stored)
    assert (type(loaded), loaded, loaded.fields()) == (misheard.Score, fresh, fresh.fields())
    assert misheard.analyze(loaded).fields() == misheard.analyze(REF, HYP).fields()
    compared = misheard.compare(None, {"old": stored, "new": REF})
    assert compared.systems[1].fixed == fresh.as_spoken.errors == 1
    assert misheard.write_report(None, {"old": loaded}, "page.html")["old"] == fresh


@pytest.mark.parametrize(
    ("line", "changes", "message"),
    [
        (0, {"rate": 0.01}, "do not give the rate"),
        (0, {"sentences": 3}, "cut short"),
        (1, {"ops": "CCC"}, "do not give the rate"),
        (1, {"ref_tokens": ["the", "rat", "sat"]}, "do not give the references"),
    ],
)
def test_a_file_is_checked_against_its_header(stored, line, changes, message):
    edit(stored, line, **changes)
    with pytest.raises(InputError, match=message):
        misheard.load(stored)


def test_a_result_of_an_older_profile_opens_as_it_was_and_is_scored_again_to_compare(stored):
    old = misheard.load(stored).signature
    # As basic-v1 stored it, when an emoji was a word.
    edit(stored, 2, hyp_tokens=["21", "dogs", "🙂"], ops="DSCI")
    settings = old.settings | {"normalize": "basic-v1"}
    edit(stored, 0, rate=4 / 6, settings=settings)
    loaded = misheard.load(stored)
    assert (loaded.errors, "basic-v1" in loaded.signature) == (4, True)
    compared = misheard.compare(REF, {"old": loaded, "same": HYP})
    assert [each.counts.errors for each in compared.systems] == [3, 3]
    assert compared.signature == old


def test_a_der_from_release_0_2_0_opens_compares_and_is_reported(write):
    old = misheard.load(TESTS / "stored_v1_der.result")
    ref, hyp = EXAMPLES / "diarization/ref.rttm", EXAMPLES / "diarization/hyp.rttm"
    fresh = misheard.score(ref, hyp, collar=0.25)
    assert (old, old.metrics) == (fresh, fresh.metrics)
    assert (old.name, old.dataset, len(old.ref.segments)) == ("old", "standup", 3)
    compared = misheard.compare(None, {"old": old, "same": fresh, "new": ref})
    assert [each.rate for each in compared.systems] == [old.rate, old.rate, 0]
    misheard.write_report(None, {"old": old, "new": ref}, "page.html")
    assert '"Diarization' in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "counts", "metrics"),
    [
        ("en", (34, 1, 2, 0), ["punctuation"]),
        ("meeting", (29, 1, 6, 6), ["attribution", "der"]),
        ("der", (17.5, 2.5, 1.5, 0.75), ["der"]),
    ],
)
def test_a_result_from_release_0_2_0_opens_whole(write, name, counts, metrics):
    old = misheard.load(path := TESTS / f"stored_v1_{name}.result")
    assert (old.as_row(), list(old.metrics)) == (counts, metrics)
    misheard.save(old, "again.result")
    for before, after in zip(records_of(path), records_of(Path("again.result")), strict=True):
        assert before == {key: after[key] for key in before}


def test_help_shows_the_real_parameters():
    parameters = inspect.signature(misheard.score).parameters
    assert (parameters["unit"].default, parameters["remove_erhua"].default) == ("mixed", False)
    assert "options" not in parameters
    assert "remove_erhua: with zh" in misheard.score.__doc__


@pytest.mark.parametrize("speakers", ["cp", "tcp", "orc"])
def test_a_meeting_that_is_scored_again_keeps_its_metrics(write, speakers):
    examples = EXAMPLES / "meeting"
    fresh = misheard.score(examples / "ref.stm", examples / "hyp.stm", speakers=speakers)
    misheard.save(fresh, stored := Path("meeting.result"))
    edit(stored, 0, settings=fresh.signature.settings | {"normalize": "basic-v1"})
    [again] = misheard.write_report(None, {"old": stored}, "page.html").values()
    assert (again.signature, again.errors) == (fresh.signature, fresh.errors)
    assert again.metrics == fresh.metrics


@pytest.mark.slow
def test_a_result_with_more_tokens_than_one_utterance_may_have_is_loaded(tmp_path, needs_compiled):
    result = misheard.score(["a b " * 500] * 2100, [""] * 2100)
    misheard.save(result, tmp_path / "large")
    assert misheard.load(tmp_path / "large") == result
