"""Small inputs with the right error count: model-written and model-labelled."""

import json
from pathlib import Path

import pytest

import misheard

FILES = [
    Path(__file__).parent / name
    for name in (
        "cases.jsonl",
        "language_cases.jsonl",
        "spoken_cases.jsonl",
        "formats/transcript_cases.jsonl",
    )
]
LINES = [line for path in FILES for line in path.read_text("utf-8").rstrip().split("\n")]
CASES = [case for case in map(json.loads, LINES) if "files" not in case]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    options = {"unit": case["unit"], "normalize": case["normalize"]}
    result = misheard.score(case["ref"], case["hyp"], **options)
    if "errors" in case:
        assert result.errors == case["errors"], case["why"]
    else:
        assert result.errors >= case["min_errors"], case["why"]
    assert case["ref_len"] in (None, result.ref_len)
    assert misheard.align(case["ref"], case["hyp"], **options).errors == result.errors
    assert misheard.wer(case["ref"], case["hyp"], **options) == result.rate
