"""How a text is written must not decide a verdict."""

import json
from pathlib import Path

import pytest

import misheard

SYSTEMS = {
    "ref": ["我们今天开会讨论这个问题", "这个软件没有问题"],
    "deaf": ["我们明天开会讨论这个问题", "这个软件没有问题"],
    "traditional": ["我們今天開會討論這個問題", "這個軟件沒有問題"],
}


@pytest.fixture(autouse=True)
def files(write):
    for name, texts in SYSTEMS.items():
        write(name, "".join(f"utt{n} {text}\n" for n, text in enumerate(texts * 10)))


def test_the_second_rate_is_in_every_output(cli):
    for form in ((), ("--markdown",)):
        assert "normalize zh): CER 0.00" in cli("score", "ref", "traditional", *form)[1]
    found = json.loads(cli("score", "ref", "traditional", "--json")[1])
    assert found["rate"] > 0.5
    assert (
        found["as_spoken"].items()
        >= {"normalize": "zh", "rate": 0, "errors": 0, "ref_len": 200}.items()
    )
    assert misheard.score(Path("ref"), Path("traditional")).as_spoken.errors == 0
    assert json.loads(cli("score", "ref", "deaf", "--json")[1])["as_spoken"] is None


def test_the_verdict_and_the_gate_follow_it(cli):
    status, out, _ = cli("compare", "ref", "deaf", "traditional", "--fail-on-regression")
    assert status == 0
    assert "As spoken, traditional is better than deaf" in out
    assert "as written, traditional is worse than deaf" in out
    assert cli("compare", "ref", "traditional", "deaf", "--fail-on-regression")[0] == 1


def test_a_profile_that_the_user_names_decides(cli):
    words = "compare", "ref", "deaf", "traditional", "--fail-on-regression"
    assert cli(*words, "--normalize", "basic")[0] == 1


def test_stored_results_are_judged_as_spoken_too(cli):
    for name in ("deaf", "traditional"):
        cli("score", "ref", name, "--save", f"{name}.result")
    found = json.loads(cli("compare", "deaf.result", "traditional.result", "--json")[1])
    assert (found["systems"][1]["verdict"], found["best"]) == ("better", "traditional")


@pytest.mark.slow
def test_the_script_does_not_decide_between_real_cantonese_systems(data):
    folder = data / "cantonese/common-voice-17"
    systems = {x: folder / f"{x}.txt" for x in ("sensevoice_small", "whisper_small_cantonese")}
    result = misheard.compare(folder / "ref.txt", systems)
    whisper = result.systems[1]
    assert (result.best, whisper.verdict_as_written) == ("sensevoice_small", "better")
    assert whisper.verdict != "better"


@pytest.mark.parametrize(
    "written", ["it is the color of the center", "it's the colour of the centre"]
)
def test_spelling_and_contractions_alone_do_not_make_a_system_worse(written):
    refs = ["it is the colour of the centre"] * 12
    systems = {"deaf": ["it is the colour of the centaur"] * 12, "other": [written] * 12}
    assert misheard.compare(refs, systems).systems[1].verdict == "better"


@pytest.mark.parametrize("step", [1, -1])
def test_a_perfect_system_wins_wherever_its_few_figures_are(step):
    refs = ["we have thirty of them in the shop"] * 40 + ["it is on the top shelf"] * 2000
    figures = [text.replace("thirty", "30") for text in refs]
    deaf = [text.replace("shop", "ship") for text in refs[:20]] + refs[20:]
    systems = {"deaf": deaf[::step], "figures": figures[::step]}
    tested = misheard.compare(refs[::step], systems).fields()["systems"][1]
    assert (tested["verdict"], tested["verdict_as_written"]) == ("better", "worse")


@pytest.fixture
def figures():
    """One system mishears a word, and the other only writes a number in figures."""
    refs = ["take twenty five of the aspirin today"] * 12
    deaf = ["take twenty five of the aspirin to play", *refs[1:]]
    return refs, {"deaf": deaf, "figures": ["take 25 of the aspirin today"] * 12}


def test_a_systems_test_and_changes_are_those_of_its_verdict(figures):
    result = misheard.compare(*figures)
    system, fields = result.systems[1], result.fields()["systems"][1]
    assert (system.verdict, system.p_value, system.relative_reduction) == ("unclear", 1, 1)
    assert system.difference < 0 < system.as_written.difference
    assert (system.fixed, system.introduced, system.changes.mcnemar.lost) == (2, 0, 0)
    assert (fields["p_value"], fields["as_written"]["verdict"]) == (1, "worse")
    assert fields["rate"] == 2 / 7
    assert "+26.19" in str(result.table().rows[1])
    named = misheard.compare(*figures, normalize="basic").systems[1]
    assert (named.verdict, named.introduced) == ("worse", 24)


def test_a_way_of_writing_does_not_make_the_rate_beside_keywords_worse(figures):
    result = misheard.compare(*figures, keywords=["aspirin"])
    assert (result.systems[1].metrics["keywords"].cost.value, result.breaches) == (0, [])
    assert "Rate elsewhere, as spoken" in str(result)
    named = misheard.compare(*figures, keywords=["aspirin"], normalize="basic")
    assert "keywords.unbiased_rate" in [each.figure for each in named.breaches]


def test_stored_keywords_are_compared_as_spoken(figures):
    refs, systems = figures
    for name, hyps in systems.items():
        misheard.save(misheard.score(refs, hyps, keywords=["aspirin"]), f"{name}.result")
    stored = {name: misheard.load(f"{name}.result") for name in systems}
    assert misheard.compare(None, stored).systems[1].metrics["keywords"].as_spoken
    own = misheard.score(refs, systems["figures"], metrics=["punctuation"])
    one = misheard.compare(None, stored | {"figures": own})
    assert "only some systems have it: punctuation." in str(one)


def test_what_was_forgiven_is_listed_by_kind_and_findings_are_about_the_rest():
    ref = "um it is thirty for the colour of the health care plan"
    analysis = misheard.analyze([ref] * 3, ["it's 30 for color of the healthcare plan"] * 3)
    assert {each[:4] for each in analysis.forgiven} == {
        ("um", "", "hesitation", 3),
        ("it is", "it's", "contraction", 3),
        ("thirty", "30", "number", 3),
        ("colour", "color", "spelling", 3),
        ("health care", "healthcare", "spacing", 3),
    }
    assert [(each.name, each.errors) for each in analysis.diagnosis] == [("function_word", 3)]


def test_a_stream_has_the_rate_as_spoken_if_its_language_is_named():
    refs, hyps = ["we have thirty"] * 5, ["we had 30"] * 5
    streamed = misheard.score(iter(refs), iter(hyps), language="en", keep_utterances=False)
    assert (streamed.errors, streamed.as_spoken.errors) == (10, 5)


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("it is 5 mm wide", "it is 5 wide"),
        ("it is 5 mm wide", "it is 5 cm wide"),
        ("it is twenty five mm wide", "it is twenty five wide"),
        ("is it the the poster", "is it uh the poster"),
    ],
)
def test_an_error_that_remains_as_spoken_is_not_listed_as_forgiven(ref, hyp):
    analysis = misheard.analyze(ref, hyp, language="en")
    assert analysis.forgiven == []
    assert "forgiven" not in [error.detail for error in analysis.errors]


def test_what_is_forgiven_shows_the_punctuation_inside_a_word():
    analysis = misheard.analyze("at gmail dot com", "At Gmail.com.", language="en")
    assert [each[:2] for each in analysis.forgiven] == [("gmail dot com", "gmail.com")]


def test_an_alternative_that_is_right_only_as_spoken_changes_no_meaning():
    texts = "wir haben { nichts / 21 } da", "wir haben einundzwanzig da"
    analysis = misheard.analyze(*texts, language="de", alternatives=True)
    assert [each[:3] for each in analysis.forgiven] == [("21", "einundzwanzig", "number")]
    assert analysis.flips == []


def test_a_reference_that_is_silent_only_as_spoken():
    analysis = misheard.analyze(
        ["we go", "um"], ["we go", "thank you"], language="en", normalize="basic"
    )
    assert [(each.name, each.detail) for each in analysis.diagnosis] == [
        ("words_on_silence", "2.0")
    ]


@pytest.mark.parametrize("metric", ["cp", "tcp"])
def test_words_under_the_wrong_speaker_stay_errors_in_a_stored_meeting(metric, write):
    turns = "m 1 a 0 1 it is the one that we want to have\nm 1 {} 2 3 I'm sure it's not\n"
    paths = Path(write("r.stm", turns.format("a"))), Path(write("h.stm", turns.format("b")))
    score = misheard.score(*paths, speakers=metric, language="en")
    misheard.save(score, "meeting.result")
    spoken = misheard.load("meeting.result").as_spoken
    assert (score.errors, score.as_spoken.errors) == (8, 12)
    assert (spoken.deletions, spoken.insertions, spoken.ref_len) == (6, 6, 15)
