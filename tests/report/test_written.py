"""Where the page finds each token in the text as written."""

import random
import re

import pytest

import misheard
from misheard.report.page_data.token_spans import TokenSpans

PIECES = [
    *"Hello, it's [noise] twenty one 21% um COVID-19 😀 ﬁne İş".split(),
    *"𠮷野家 机场。 我们 ２０ 第3名".split(),
    *"ذَهَبَ، สวัสดี 갈수 <unk> - ... Mr. $5".split(),
    *("  ", "\n", ""),
]


def spans_as_the_page_finds_them(spans, text, tokens):
    listed = spans.exceptions(text, tokens)
    exceptions = {listed[at]: listed[at + 1 : at + 3] for at in range(0, len(listed), 3)}
    units = text.encode("utf-16-le")
    piece, reached = re.compile("[^ ]+" if spans.spaced else "[^ ]"), 0
    for index in range(len(tokens)):
        if index in exceptions:
            span = [len(units[: 2 * end].decode("utf-16-le")) for end in exceptions[index]]
        else:
            span = piece.search(text, reached).span()
        yield span
        reached = span[1]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"normalize": "none"},
        {"normalize": "en"},
        {"normalize": "zh", "unit": "word"},
        {"unit": "char"},
        {"unit": "char", "count_spaces": True},
        {"normalize": lambda text: text[::-1]},
    ],
)
def test_every_token_has_a_place_and_they_are_in_order(options):
    rng = random.Random(0)
    texts = [" ".join(rng.choices(PIECES, k=rng.randint(0, 7))) for _ in range(120)]
    score = misheard.score(texts[::2], texts[1::2], **options)
    spans = TokenSpans(score)
    for each in score.utterances:
        for text, tokens in ((each.ref, each.alignment.ref), (each.hyp, each.alignment.hyp)):
            found = list(spans_as_the_page_finds_them(spans, text, tokens))
            assert [start for start, _ in found] == sorted(start for start, _ in found), text
            assert all(0 <= start <= end <= len(text) for start, end in found), text


def test_a_token_is_found_among_what_is_not_scored():
    text = "😀 [noise] Well, um, it was twenty one red-hot days."
    score = misheard.score(text, "", normalize="en")
    found = spans_as_the_page_finds_them(TokenSpans(score), text, score.utterances[0].alignment.ref)
    words = ["Well,", "it", "was", "twenty one", "red-", "hot", "days."]
    assert [text[start:end] for start, end in found] == words
