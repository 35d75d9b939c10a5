import csv
import json
import pickle
from functools import partial
from statistics import fmean

import pytest

import misheard

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SAID = "do not give the patient fifteen drops of warfarin"


def test_errors_rank_as_a_reader_would_rank_them():
    ranked = [
        SAID,
        SAID.replace("fifteen", "15"),
        SAID.replace("patient", "patients"),
        SAID.replace("patient", "window"),
        SAID.replace("patient", "window").replace("drops", "bikes").replace("give", "sell"),
        SAID.replace("fifteen", "fifty"),
        "",
        SAID.replace("fifteen", "fifty").replace("not ", ""),
    ]
    found = [misheard.severity(SAID, hyp) for hyp in ranked]
    assert (found[0], found) == (0, sorted(set(found)))


@pytest.mark.parametrize(
    ("ref", "grave", "slight"),
    [
        ("我不想买这本书", "我想买这本书", "我不想买本书"),
        (
            "ich will das nicht und sie auch",
            "ich will das und sie auch",
            "ich will das nicht und sie",
        ),
    ],
)
def test_a_lost_negation_weighs_most_in_other_languages(ref, grave, slight):
    assert misheard.severity(ref, grave) > 1 > misheard.severity(ref, slight)


@pytest.mark.parametrize("keywords", [["Warfarin"], {0: ["warfarin"]}])
def test_a_missed_keyword_adds_one(keywords):
    hyp = SAID.replace("warfarin", "warfare")
    [utterance] = misheard.score([SAID], [hyp], keywords=keywords).utterances
    assert utterance.severity == pytest.approx(misheard.severity(SAID, hyp) + 1)


@pytest.mark.parametrize(
    ("ref", "lost", "kept"),
    [
        # A rare word, or a common one that is as long.
        (
            "my brother takes lithium at night",
            "my brother takes at night",
            "my takes lithium at night",
        ),
        # Gone altogether, or still to be guessed.
        ("she takes warfarin at night", "she takes at night", "she takes wxrfxrin at night night"),
        # Lost, or said twice and written once.
        (
            "the insulin insulin lithium dose",
            "the insulin insulin dose",
            "the insulin lithium dose",
        ),
        # Another word, or another form of it.
        ("we saw the cats", "we saw the mice", "we saw a cat"),
        # A word, or a sound of agreement.
        ("mhm the flu is back", "mhm the is back", "the flu is back"),
        # Another sound, or the same one.
        ("他吃了蜈蚣", "他吃了苹果", "他吃了吴工"),
    ],
)
def test_lost_content_weighs_more_than_as_many_wrong_letters(ref, lost, kept):
    language = "en" if ref.isascii() else "zh"
    worse, better = (misheard.severity(ref, hyp, language=language) for hyp in (lost, kept))
    assert worse > better + 0.1


def test_an_error_does_not_fade_in_a_long_recording():
    def within(repeats):
        rest = "and then we talked about the weather for a while " * repeats
        return misheard.severity(f"{rest}take warfarin", f"{rest}take water")

    assert within(300) == pytest.approx(within(3), abs=0.01)


def test_empty_and_short_texts():
    assert misheard.severity("", "") == 0 < misheard.severity("", "thank you")
    assert 0 < misheard.severity("yeah", "") < misheard.severity("we sold the old house", "")
    with pytest.raises(misheard.InputError, match="one string a side"):
        misheard.severity(["a"], ["b"])


def test_a_model_sees_the_end_of_a_long_text():
    def embed(texts):
        return [(1, text.split()[:60].count("dog")) for text in texts]

    ref = "the cat sat on a mat " * 30
    plain = misheard.severity(f"{ref}cat", f"{ref}dog")
    assert misheard.severity(f"{ref}cat", f"{ref}dog", embed) > plain + 0.01
    assert misheard.severity(ref, ref, embed) == 0


def test_the_worst_by_severity(write, cli):
    refs = {"many": "we saw the cats and the dogs", "grave": "it is not safe", "right": "yes"}
    hyps = {"many": "we saw a cat and a dog", "grave": "it is safe", "right": "yes"}
    utterances = misheard.score(refs, hyps).utterances
    assert [each.id for each in utterances.worst()] == ["many", "grave"]
    assert [each.id for each in utterances.worst(by="severity")] == ["grave", "many"]
    assert pickle.loads(pickle.dumps(utterances)).severities() == utterances.severities()
    for name, texts in (("ref", refs), ("hyp", hyps)):
        write(f"{name}.json", json.dumps([{"id": x, "text": texts[x]} for x in texts]))
    out = cli("align", "ref.json", "hyp.json", "--worst", "1", "--sort", "severity", "--json")[1]
    [worst] = json.loads(out)["utterances"]
    assert (worst["id"], worst["severity"]) == ("grave", utterances[1].severity)


@pytest.mark.parametrize("model", [None, pytest.param(MODEL, marks=pytest.mark.slow)])
def test_it_agrees_with_unanimous_votes_more_often_than_the_rates_do(data, model):
    if model:
        pytest.importorskip("transformers")
    with open(data / "hats/hats.tsv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    def agreed(measure):
        return sum(
            measure(row["reference"], row[f"hyp{won}"])
            < measure(row["reference"], row[f"hyp{lost}"])
            for row in rows
            for won, lost in ("AB", "BA")
            if row[f"nbr{lost}"] == "0"
        )

    rates = map(agreed, (misheard.wer, misheard.cer))
    assert agreed(partial(misheard.severity, model=model)) > max(rates)


@pytest.mark.slow
def test_it_finds_the_major_errors_of_voice_agents_better_than_their_count_does(data):
    for language in ("en", "es", "vi", "zh"):
        folder = data / "voice_agents" / language
        with open(folder / "published-metadata.tsv", encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        labels = {(x["system"], x["id"]): x["major_errors"] for x in rows}
        major, minor = [], []
        for system in {system for system, _ in labels}:
            score = misheard.score(folder / "ref.txt", folder / f"{system}.txt", normalize=language)
            for each in score.utterances:
                if each.errors and (label := labels.get((system, each.id))):
                    (major if int(label) else minor).append((each.severity, each.errors))
        by_severity, by_count = (
            fmean((a[at] > b[at]) + (a[at] == b[at]) / 2 for a in major for b in minor)
            for at in (0, 1)
        )
        assert by_severity > max(0.5, by_count), language
