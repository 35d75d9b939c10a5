"""On real calls, the rates as spoken rank the vendors as the benchmark's own judge does."""

import csv
from collections import Counter
from statistics import correlation

import pytest

import misheard


def published(folder):
    with open(folder / "published-metadata.tsv", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def ranks(values):
    return [sorted(values).index(value) for value in values]


@pytest.mark.parametrize(
    ("language", "agreement", "most_in_perfect"),
    [("en", 0.8, 0.08), ("es", 0.8, 0.12), ("vi", 0.6, 0.12), ("zh", 0.8, 0.16)],
)
def test_vendors_rank_as_published(data, language, agreement, most_in_perfect):
    folder = data / "voice_agents" / language
    rows = published(folder)
    edits, words = Counter(), Counter()
    for row in rows:
        edits[row["system"]] += int(row["edits"])
        words[row["system"]] += int(row["ref_words"])
    scores = {
        name: misheard.score(folder / "ref.txt", folder / f"{name}.txt", normalize=language)
        for name in edits
    }
    ours = [score.rate for score in scores.values()]
    theirs = [edits[name] / words[name] for name in scores]
    assert correlation(ranks(ours), ranks(theirs)) >= agreement

    perfect = {(row["system"], row["id"]) for row in rows if row["edits"] == "0"}
    in_perfect = sum(
        each.errors
        for name, score in scores.items()
        for each in score.utterances
        if (name, each.id) in perfect
    )
    assert in_perfect <= most_in_perfect * sum(score.errors for score in scores.values())


@pytest.mark.parametrize("system", ["whisper", "deepgram"])
def test_devanagari_is_scored_against_roman_hindi(data, system):
    folder = data / "hinglish"
    score = misheard.score(folder / "ref.txt", folder / f"{system}.txt")
    assert score.rate > 0.7
    assert score.as_spoken.rate < 0.35
