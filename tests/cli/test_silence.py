"""A rate with no reference tokens is a dash for people, and keeps its definition for programs."""

import json

import pytest


@pytest.fixture
def silent(write):
    hyp = "id,text\nu1,thank you for watching this\n"
    return [write("ref.csv", "id,text\nu1,\n"), *(write(f"{name}.csv", hyp) for name in "abc")]


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("score", "%WER - [ 5 / 0, 5 ins"),
        ("score --markdown", "| all | - | 5 | 0 |"),
        ("align", "%WER - [ 5 / 0, 5 ins"),
        ("score --keywords names.txt", "%B-WER - [ 1 / 0, 1 ins"),
    ],
)
def test_people_see_a_dash(silent, cli, write, command, shown):
    write("names.txt", "watching\n")
    out = cli(*command.split(), *silent[:2])[1].replace("\\", "")
    assert shown in out
    assert "500.00" not in out


def test_an_audit_shows_a_dash(silent, cli):
    rows = [line.split() for line in cli("audit", *silent)[1].splitlines()]
    assert ["a", "-", "0.00", "-"] in rows


def test_json_has_the_number(silent, cli):
    assert json.loads(cli("score", *silent[:2], "--json")[1])["rate"] == 5
