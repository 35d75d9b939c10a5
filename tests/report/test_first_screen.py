"""The first screen, and the sentence that opens each other view."""

import json
import re

import pytest
from browsers import follow, texts, visit
from toy_recognizer import make_set

import misheard

pytestmark = pytest.mark.slow

SAID = [f"room twenty one is code 4 7 {number % 10} 2 she said" for number in range(60)]
SYSTEMS = {
    "worst": [text.replace("room", "rum").replace("she said", "he") for text in SAID],
    "best": [text.replace("twenty one", "21").replace("4 7 3", "4 7 8") for text in SAID],
    "second": [text.replace("room", "rum") for text in SAID],
}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_it_has_one_large_figure_which_is_the_best_systems_as_spoken(lang, page):
    scores = misheard.write_report(SAID, SYSTEMS, "report.html", lang=lang)
    assert scores["best"].rate > scores["second"].rate > scores["best"].as_spoken.rate
    visit(page)
    assert page.inner_text(".answer .named bdi") == "best"
    assert texts(page, ".headline b") == [f"{scores['best'].as_spoken.rate:.2%}"]
    assert f"{scores['best'].rate:.2%}" not in page.inner_text(".answer")
    assert f"{scores['best'].rate:.2%}" in page.inner_text("#totals")


def test_compare_opens_on_the_best_against_the_runner_up(either):
    misheard.write_report(SAID, SYSTEMS, "report.html")
    visit(either)
    follow(either, "#tabs a[href*=compare]")
    comparison = misheard.compare(SAID, SYSTEMS, baseline="second")
    [best] = [each for each in comparison.systems if each.name == "best"]
    assert either.inner_text(".verdict") == comparison.verdict(best)


def test_of_two_systems_the_first_stays_the_baseline(page):
    misheard.write_report(SAID, {"old": SYSTEMS["second"], "new": SYSTEMS["worst"]}, "report.html")
    visit(page)
    assert page.inner_text(".answer .named bdi") == "old"
    follow(page, "#tabs a[href*=compare]")
    assert "new is worse than old" in page.inner_text(".verdict")


def test_the_next_step_says_what_happened_and_what_to_do_without_audio(page):
    lost = [text.replace("is code 4 7", "") for text in SAID]
    misheard.write_report(SAID, {"x": lost}, "report.html")
    visit(page)
    [finding, *_] = misheard.analyze(SAID, lost).diagnosis
    step = page.inner_text("#next")
    assert step == f"Next: {finding.evidence} That is 100% of the errors. {finding.lever}"
    assert not re.search("listen", page.inner_text("main"), re.IGNORECASE)


def test_each_metric_starts_with_its_answer_and_names_its_own_winner(page):
    names = ["entities", "meaning", "failures", "punctuation"]
    scores = misheard.write_report(SAID, SYSTEMS, "report.html", metrics=names)
    visit(page, "view=metrics")
    answers = texts(page, ".card > h2 + .metric-answer")
    accuracy = scores["best"].metrics["entities"]["accuracy"]
    assert len(answers) == len(names)
    assert answers[0].startswith(f"best: {accuracy:.2%} of the entities")
    assert texts(page, ".metric-lead")[0].startswith("For entities, worst and second are the best")


@pytest.mark.parametrize(
    ("speakers", "heading", "how"),
    [(12, "Use trial 1.", "To use trial 1:"), (2, "No gain is proven.", "all the same:")],
)
def test_a_trial_is_advised_only_if_its_gain_is_proven(speakers, heading, how, page, cli):
    model = "python:toy_recognizer:recognize"
    words = "--model", model, "--grid", "beam=2", "--no-cache", "--html", "report.html", "--json"
    result = json.loads(cli("tune", make_set("tones", speakers), *words)[1])
    assert (result["chosen"]["number"], result["verdict"] == "better") == (1, speakers == 12)
    visit(page)
    assert page.inner_text("#choice") == heading
    assert how in page.inner_text(".answer")
