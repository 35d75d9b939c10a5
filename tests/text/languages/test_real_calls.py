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


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "es", "vi", "zh"])
def test_the_profile_is_nearer_to_the_published_judgements_than_basic(data, language):
    folder = data / "voice_agents" / language
    rows = published(folder)
    edits, words = Counter(), Counter()
    for row in rows:
        edits[row["system"]] += int(row["edits"])
        words[row["system"]] += int(row["ref_words"])
    theirs = ranks([edits[name] / words[name] for name in edits])
    perfect = {(row["system"], row["id"]) for row in rows if row["edits"] == "0"}
    agreement, share_in_perfect = {}, {}
    for profile in (language, "basic"):
        scores = {
            name: misheard.score(folder / "ref.txt", folder / f"{name}.txt", normalize=profile)
            for name in edits
        }
        agreement[profile] = correlation(ranks([x.rate for x in scores.values()]), theirs)
        in_perfect = sum(
            each.errors
            for name, score in scores.items()
            for each in score.utterances
            if (name, each.id) in perfect
        )
        share_in_perfect[profile] = in_perfect / sum(x.errors for x in scores.values())
    assert agreement[language] > max(0.5, agreement["basic"])
    assert share_in_perfect[language] < share_in_perfect["basic"]
