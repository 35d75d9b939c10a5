"""Tokens keep their place in the written text."""

import random

import pytest

import misheard


def sources(text, **options):
    """Each token with the written words that went into it."""
    [utterance] = misheard.score([text], [text], **options).utterances
    tokens = utterance.alignment.ref
    places = utterance.settings.tokenizer().places(text, tokens)
    return [(token, places.text_of(places.words_of(at))) for at, token in enumerate(tokens)]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Well, YES!", {}, [("well", "Well,"), ("yes", "YES!")]),
        ("Um, it's red", {"normalize": "en"}, [("it", "it's"), ("is", "it's"), ("red", "red")]),
        (
            "go Twenty One ways",
            {"normalize": "en"},
            [("go", "go"), ("21", "Twenty One"), ("ways", "ways")],
        ),
        ("um 5 mm", {"normalize": "en"}, [("5", "5"), ("millimeters", "mm")]),
        ("Ab, c", {"unit": "char"}, [("a", "Ab,"), ("b", "Ab,"), ("c", "c")]),
        ("軟件OK", {"normalize": "zh"}, [("软", "軟"), ("件", "件"), ("okay", "OK")]),
    ],
)
def test_a_token_has_the_words_that_went_into_it(text, options, expected):
    assert sources(text, **options) == expected


def test_a_word_that_no_rule_changes_is_found_among_any_that_are():
    rng = random.Random(0)
    changed = ["um", "twenty one", "$5 million", "can't", "Dr.", "3rd", "50%", "colour", "--"]
    for _ in range(100):
        plain = rng.sample(["Apple", "pear,", "Plum", "fig!", "LIME"], 4)
        text = " ".join(f"{rng.choice(changed)} {word}" for word in plain)
        found = dict(sources(text, normalize="en"))
        assert [found[word.lower().strip(",!")] for word in plain] == plain, text
