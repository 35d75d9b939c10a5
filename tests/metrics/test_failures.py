"""The cases are model-written."""

import json
from pathlib import Path

import pytest

import misheard

SAID = "the ferry to the island leaves at noon today"
LOOP = SAID + " thank you" * 20
LONG = " ".join(f"w{number}x" for number in range(200))
KINDS = [
    ("empty", SAID, ""),
    ("empty", SAID, "<|nospeech|> ..."),
    (None, "yes", "um"),
    (None, "um", ""),
    (None, "", ""),
    ("runaway", SAID, LOOP),
    ("runaway", SAID, "you you you you you you you you you you"),
    ("runaway", "yes", "sure here is a short story about a dog that went to sea"),
    ("runaway", "", "thanks for watching and please do not forget to subscribe"),
    ("runaway", LONG, LONG + " and so on" * 10),
    ("runaway", "今天天气很好", "今天" + "天气" * 20),
    (None, "", "thank you"),
    (None, "yes", "I guess so too"),
    (None, SAID, f"{SAID} noon today"),
    (None, SAID, "a fairy in Ireland lives with new toys"),
    (None, LONG, f"{LONG} {SAID}"),
    ("wrong_language", "我们明天去北京开会", "we are going to a meeting in the capital"),
    ("wrong_language", SAID, "паром на остров уходит сегодня в полдень"),
    ("wrong_language", SAID, "die Fähre zu der Insel ist heute nicht auf dem Wasser"),
    ("wrong_language", "मुझे कल बाज़ार जाना है", "مجھے کل بازار جانا ہے"),
    (None, "mujhe kal bazaar jaana hai", "मुझे कल बाज़ार जाना है"),
    (None, "मुझे कल बाज़ार जाना है", "mujhe kal bazaar jaana hai"),
    (None, "hello mujhe kal bazaar jaana hai", "hello मुझे कल बाज़ार जाना है"),
    (None, "明日東京駅集合予定", "あしたとうきょうでまつ"),
    (None, "我们明天去北京", "ok this is what the audio says 我们明天去北京"),
    (None, "yes please", "是的好"),
]


def failures_of(ref, hyp, **options):
    return misheard.score(ref, hyp, metrics=["failures"], **options).metrics["failures"]


@pytest.fixture
def calls(write):
    """Of twenty utterances, one loops, one is empty, and nine have one wrong word."""
    heard = [LOOP, "", *[SAID.replace("noon", "nine"), SAID] * 9]
    Path("calls").mkdir()
    for name, texts in {"ref": [SAID] * 20, "new": heard, "old": [SAID] * 20}.items():
        write(f"calls/{name}.txt", "".join(f"utt{n} {x}\n" for n, x in enumerate(texts)))
    return Path("calls/ref.txt"), Path("calls/new.txt")


@pytest.mark.parametrize("unit", ["mixed", "char"])
@pytest.mark.parametrize(("kind", "ref", "hyp"), KINDS)
def test_kinds(kind, ref, hyp, unit):
    language = {"language": "en"} if "um" in (ref, hyp) else {}
    found = failures_of([ref], [hyp], unit=unit, **language)
    assert [name for name, ids in found.ids.items() if ids] == ([kind] if kind else [])


def test_figures(calls):
    assert failures_of(*calls) == {
        "rate": 2 / 20,
        "empty": 1,
        "runaway": 1,
        "wrong_language": 0,
        "share": 49 / 58,
        "rate_without": 9 / 162,
        "ids": {"empty": ["utt1"], "runaway": ["utt0"], "wrong_language": []},
        "as_spoken": False,
    }


def test_they_are_counted_on_the_deciding_rate():
    refs = ["she has been in the clinic for thirty days"] * 5
    hyps = ["", *["she has been in the clinic for 30 days"] * 4]
    spoken, written = failures_of(refs, hyps), failures_of(refs, hyps, normalize="basic")
    assert (spoken.share, spoken.rate_without, spoken.as_spoken) == (1, 0, True)
    assert (written.share, written.rate_without) == (9 / 13, 1 / 9)
    fewer = misheard.score(refs, hyps, metrics=["failures"]).without([1]).without([2])
    assert fewer.metrics["failures"].rate == 1 / 3


def test_shards_add_up_and_a_stored_result_has_them(calls, cli):
    whole = failures_of(*calls)
    refs, hyps = map(misheard.read, calls)
    shards = (misheard.score({x: refs[x]}, {x: hyps[x]}, metrics=["failures"]) for x in refs)
    assert sum(each.totals_only() for each in shards).metrics["failures"] == whole
    cli("score", *calls, "--metric", "failures", "--save", "with.result")
    cli("score", *calls, "--save", "without.result")
    for words in (["with.result"], ["without.result", "--metric", "failures"]):
        assert json.loads(cli("score", *words, "--json")[1])["metrics"]["failures"] == whole


@pytest.mark.parametrize("form", [[], ["--markdown"], ["--json"]])
def test_they_are_told_unasked_where_they_explain_much(calls, cli, form):
    note = (
        "84% of the errors are in 2 failed utterances (1 empty, 1 runaway); "
        "in the rest, the WER is 5.56%."
    )
    assert misheard.score(*calls).failures_note == note
    for words in (["score", *calls], ["leaderboard", "calls"]):
        assert cli(*words, *form)[1].replace("\\", "").count(note) == 1


def test_nothing_is_said_where_they_explain_little():
    hyps = [LOOP, *[SAID.replace("at noon", "by nine")] * 199]
    assert misheard.score([SAID] * 200, hyps).failures_note is None


def test_wrong_answers_are_no_failures_however_many():
    wrong = misheard.score([SAID] * 20, ["a fairy in Ireland lives with new toys"] * 20)
    assert (wrong.rate, wrong.failures_note) == (1, None)


def test_a_comparison_tests_the_share_of_utterances_that_fail():
    systems = {"old": [SAID] * 40, "new": [SAID, ""] * 20}
    new = misheard.compare([SAID] * 40, systems, metrics=["failures"]).systems[1]
    assert (new.metrics["failures"].value, new.metrics["failures"].verdict) == (0.5, "worse")


def test_one_loop_of_a_speech_model_explains_most_of_its_errors(data):
    files = (data / "speech_llms" / f"{x}.txt" for x in ("ref", "phi-4-multimodal-instruct"))
    found = failures_of(*files)
    assert found.runaway == 1
    assert found.share > 0.5
