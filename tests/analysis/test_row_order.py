"""No result depends on the order of the rows."""

import json
import random
import re
from pathlib import Path

import pytest
from oracles import seeds

SENTENCES = [
    "we sold thirty boxes in twenty twenty",
    "um it is not the colour that i asked for",
    "doctor lee will see you at nine thirty",
    "the dose is five milligrams a day",
    "they are going to call back on the third",
    "please do not send it to the old address",
]
REWRITINGS = [
    ("thirty", "30"),
    ("twenty twenty", "2020"),
    ("um ", ""),
    ("colour", "color"),
    ("it is", "it's"),
    ("five milligrams", "5 mg"),
    ("do not", "don't"),
]
MISHEARINGS = [(" not", ""), ("five", "nine"), ("boxes", "foxes"), ("call back", "fall")]


def generated(seed):
    """References, a system that mishears, and one that mostly writes the same speech otherwise."""
    rng = random.Random(seed)

    def changed(text, changes, chance):
        for old, new in changes:
            if rng.random() < chance:
                text = text.replace(old, new)
        return text

    refs = [rng.choice(SENTENCES) for _ in range(120)]
    deaf = [changed(text, MISHEARINGS, 0.3) for text in refs]
    # Only a few rows give the style away, so a sample would miss it in some orders.
    styled = [changed(text, REWRITINGS, row < 20) for row, text in enumerate(refs)]
    styled = [changed(text, MISHEARINGS, 0.1) for text in styled]
    return [[f"s{n % 9}_{n} {x}" for n, x in enumerate(side)] for side in (refs, deaf, styled)]


def unordered(fields):
    """The same JSON, but for the order of the lists that have an item for each row."""
    for key in ("utterances", "flips"):
        if isinstance(fields.get(key), list):
            fields[key].sort(key=str)
    return fields


def without_first_places(text):
    """The printed sections, but for the tables that say where in the file each error first is."""
    sections = [each for each in text.split("\n\n") if "First in" not in each]
    assert sections[0]
    return sections


def in_the_report():
    page = Path("report.html").read_text(encoding="utf-8")
    found = json.loads(re.search(r'class="set">(.*?)</script>', page, re.S)[1])
    whole = ("rate", "interval", "as_spoken", "causes", "confusions", "words", "diagnosis")
    systems = [{key: system.get(key) for key in (*whole, "against")} for system in found["systems"]]
    forgiven = [[row[:3] for row in system["forgiven"]] for system in found["systems"]]
    return systems, forgiven, found["judged_as_spoken"]


def results(cli, write, sides, seed):
    """What each command finds when the rows of each file have an order of their own."""
    rng = random.Random(seed)
    for name, rows in zip(("ref", "old", "new"), sides, strict=True):
        write(name, "\n".join(rng.sample(rows, len(rows)) if seed else rows) + "\n")
    commands = ["score ref new", "analyze ref new --by length", "compare ref old new"]
    found = [json.loads(cli(*x.split(), "--json")[1], object_hook=unordered) for x in commands]
    assert cli("report", "ref", "old", "new")[0] == 0
    commands = ["analyze ref new", "compare ref old new", "align ref old --worst 20"]
    commands.append("align ref old --worst 20 --sort severity")
    printed = [without_first_places(cli(*x.split())[1]) for x in commands]
    return found, printed, in_the_report()


@pytest.mark.parametrize("seed", seeds(2, 5))
def test_shuffling_the_rows_changes_nothing(seed, cli, write):
    sides = generated(seed)
    in_order = results(cli, write, sides, 0)
    (score, analysis, _), *_ = in_order
    assert score["as_spoken"]["errors"] < score["errors"]
    assert analysis["forgiven"]
    assert results(cli, write, sides, seed + 1) == in_order


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "old", "new"),
    [
        ("medical", "groq-whisper-large-v3", "parakeet-tdt-0.6b-v3"),
        ("voice_agents/en", "azure", "deepgram-nova3"),
    ],
)
def test_shuffling_real_calls_changes_nothing(folder, old, new, data, cli, write):
    sides = [
        (data / folder / f"{x}.txt").read_text("utf-8").splitlines() for x in ("ref", old, new)
    ]
    assert results(cli, write, sides, 1) == results(cli, write, sides, 0)
