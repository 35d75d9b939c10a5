"""Results as DataFrames, and DataFrames and datasets as inputs."""

import json

import pandas as pd
import pytest

import misheard

COLUMNS = {
    "ref": ["turn left at the bridge", "call the office today", "send it on monday", "yes please"],
    "old": ["turn left at the fridge", "call the office to day", "send it on monday", "yes peas"],
    "new": ["turn left at the bridge", "call the office today", "send it on sunday", "yes please"],
    "third": ["turn left at a bridge", "call the office today", "send it on sunday", "yes please"],
    "kind": ["route", "work", "work", "reply"],
}
ERRORS = {"old": 4, "new": 1, "third": 2}
BASIC = {"normalize": "basic"}


@pytest.fixture
def frame():
    return pd.DataFrame(COLUMNS, index=[30, 10, 20, 40])


class Dataset:
    """What is used of a Hugging Face `Dataset`."""

    def __init__(self, columns):
        self.column_names, self._columns = list(columns), columns

    def __getitem__(self, name):
        return iter(self._columns[name])


def errors(comparison):
    return {each.name: each.counts.errors for each in comparison.systems}


def test_each_result_has_a_main_table(frame):
    score = misheard.score(frame.ref, frame.old, **BASIC)
    assert score.to_pandas().errors.tolist() == [1, 2, 0, 1]
    assert pd.DataFrame(score.utterances).errors.tolist() == [1, 2, 0, 1]
    assert pd.DataFrame(score.utterances).id.tolist() == [30, 10, 20, 40]
    analysis = misheard.analyze(score)
    assert len(analysis.to_pandas()) == score.errors
    assert analysis.to_pandas("confusions")["count"].sum() >= score.errors
    assert misheard.compare(frame).to_pandas().errors.tolist() == list(ERRORS.values())
    assert misheard.leaderboard(frame).to_pandas().name.tolist()[0] == "new"
    with pytest.raises(misheard.InputError, match="confusions"):
        analysis.to_pandas("nothing")


@pytest.mark.parametrize("lists", [False, True])
@pytest.mark.parametrize(
    "by",
    [
        lambda frame: frame.kind,
        lambda frame: {"kind": frame.kind},
        lambda frame: {"kind": frame.kind.tolist()},
        lambda frame: frame[["kind"]],
        lambda frame: [frame.kind, "length"],
    ],
)
def test_a_column_gives_the_groups(by, lists, frame):
    ref, old, new = (frame[x].tolist() if lists else frame[x] for x in ("ref", "old", "new"))
    groups = misheard.analyze(ref, old, by=by(frame), **BASIC).groups["kind"]
    assert {x.name: x.counts.errors for x in groups} == {"route": 1, "work": 2, "reply": 1}
    compared = misheard.compare(ref, {"old": old, "new": new}, by=by(frame)).groups["kind"]
    assert {x.name: x.utterances for x in compared} == {"route": 1, "work": 2, "reply": 1}


def test_a_series_in_another_order_groups_by_its_index(frame):
    groups = misheard.analyze(frame.ref, frame.old, by=frame.kind.sort_index(), **BASIC).groups
    assert {x.name: x.ids for x in groups["kind"]} == {
        "route": [30],
        "work": [10, 20],
        "reply": [40],
    }


@pytest.mark.parametrize("by", [{"a": "x", "b": "y"}, {"kind": ["x", "y"]}, 5])
def test_labels_that_fit_no_utterance_are_refused(by, frame):
    with pytest.raises(misheard.InputError):
        misheard.analyze(frame.ref, frame.old, by=by)


def test_one_table_has_a_column_for_each_system(frame, tmp_path):
    assert errors(misheard.compare(frame.ref, frame[list(ERRORS)])) == ERRORS
    for table in (frame, Dataset(COLUMNS)):
        assert errors(misheard.compare(table, by="kind")) == ERRORS
        assert len(misheard.audit(table).systems) == 3
        assert len(misheard.leaderboard({"calls": table}).systems) == 3
        assert list(misheard.write_report(table, tmp_path / "report.html")) == list(ERRORS)


def test_a_dataset_is_read_as_its_file_would_be():
    dataset = Dataset({"id": list("abcd"), "text": COLUMNS["ref"], "prediction": COLUMNS["old"]})
    assert misheard.score(dataset, dataset).errors == 4
    assert misheard.score(dataset, dict(zip("dcba", COLUMNS["old"][::-1], strict=True))).errors == 4


def test_the_commands_take_one_table(frame, write, cli):
    table = write("systems.csv", frame.to_csv(index_label="id"))
    for command in ("compare", "leaderboard", "audit"):
        status, out, _ = cli(command, table, "--json")
        assert (status, {x["name"] for x in json.loads(out)["systems"]}) == (0, set(ERRORS))
    chosen = json.loads(cli("compare", table, "--hyp-column", "new,old", "--json")[1])
    assert [each["name"] for each in chosen["systems"]] == ["new", "old"]
    assert "'old', 'new', 'third'" in cli("report", table, "-o", "report.html")[2]
    assert cli("leaderboard", table, "--csv", table)[0] == 2


@pytest.mark.parametrize(
    "cells", [["a loud room", "very bad line", "sounds far off", "was cut short"], COLUMNS["ref"]]
)
def test_a_column_that_may_be_no_system_is_asked_about(cells, frame):
    with pytest.raises(misheard.InputError, match=r"'extra'.*--hyp-column"):
        misheard.compare(frame.assign(extra=cells))


def test_a_gap_in_a_system_is_refused(frame):
    frame.loc[10, "new"] = None
    with pytest.raises(misheard.InputError, match="'new' has nan for 10"):
        misheard.compare(frame)
