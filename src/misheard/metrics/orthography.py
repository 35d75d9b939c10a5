"""Scores for what normalisation drops, punctuation and capitals, on the alignment of the words."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from misheard.data.catalogue import say
from misheard.data.counts import Detection, detection_table
from misheard.data.tables import Section
from misheard.errors import InputError
from misheard.scoring.metric import Metric, Row, Statistics
from misheard.scoring.utterances import Shard
from misheard.text.scanning import mixed_tokens, operations
from misheard.text.tokenizer import Tokenization
from misheard.text.written import MARKS, NO_MARKS, Written, written_tokens


class Orthography(NamedTuple):
    """`marks` has each mark that either side uses, and `punctuation` pools them.

    `capitalization` counts words with a capital, among those that were recognised correctly.
    """

    marks: dict[str, Detection]
    punctuation: Detection
    capitalization: Detection


_ABSENT: Written = "", NO_MARKS


def _count(shard: Shard) -> Iterator[Row]:
    """For each mark, and for "capital": how many agree, and how many each side has."""
    settings = shard.settings
    if settings.normalization.profile == "none":
        raise InputError(
            "under the profile none, punctuation and case are scored as parts of words; "
            "use another profile to score them apart"
        )
    if settings.tokenization.unit == "char":
        settings = settings._replace(tokenization=Tokenization())
    tokenizer = settings.tokenizer()
    becomes = cache(lambda token: _mixed_tokens(tokenizer.normalize(token)))
    for utterance in shard:
        ref_text, hyp_text = utterance.chosen
        ref, hyp, ops = tokenizer.align(ref_text, hyp_text)
        refs = _written_forms(ref_text, ref, becomes)
        hyps = refs if hyp_text == ref_text else _written_forms(hyp_text, hyp, becomes)
        counts: dict[tuple[str, str], int] = defaultdict(int)
        for name, ref_has, hyp_has, agree in _observe(ops, refs, hyps):
            counts[name, "hits"] += agree
            counts[name, "ref_count"] += ref_has
            counts[name, "hyp_count"] += hyp_has
        yield utterance.id, counts


def orthography_of(counts: Statistics) -> Orthography:
    found = {
        name: Detection(*(int(counts[name, field]) for field in Detection._fields))
        for name in (*MARKS, "capital")
    }
    capitalization = found.pop("capital")
    pooled = Detection(*map(sum, zip(*found.values(), strict=True)))
    marks = {mark: each for mark, each in found.items() if any(each)}
    return Orthography(marks, pooled, capitalization)


def _f1_terms(names: Collection[str], counts: Statistics) -> tuple[float, float]:
    """Twice what agrees, and what both sides have."""
    sums: Counter[str] = Counter()
    for (name, field), count in counts.items():
        if name in names:
            sums[field] += int(count)
    return 2 * sums["hits"], sums["ref_count"] + sums["hyp_count"]


def _describe_punctuation(values: Mapping[str, Any], rate_name: str) -> list[Section]:
    marks = ((f"  {say(f'mark.{mark}')}", each) for mark, each in values["marks"].items())
    return [detection_table("", [(say("metric.punctuation"), values), *marks])]


PUNCTUATION = Metric(
    "punctuation",
    _count,
    lambda counts: orthography_of(counts).punctuation.fields(),
    headline="f1",
    higher_is_better=True,
    unit="%",
    details=lambda counts: {
        "marks": {mark: each.fields() for mark, each in orthography_of(counts).marks.items()}
    },
    describe=_describe_punctuation,
    ratios={"f1": partial(_f1_terms, MARKS)},
)
CAPITALIZATION = PUNCTUATION._replace(
    name="capitalization",
    values=lambda counts: orthography_of(counts).capitalization.fields(),
    details=None,
    describe=lambda values, _: [detection_table("", [(say("metric.capitalization"), values)])],
    ratios={"f1": partial(_f1_terms, ["capital"])},
)


def _observe(
    ops: str, refs: list[Written], hyps: list[Written]
) -> Iterator[tuple[str, int, int, int]]:
    """Each mark or capital met: its name, how many each side has there, and how many agree."""
    ref_side, hyp_side = iter(refs), iter(hyps)
    ref_marks: list[str] = []
    hyp_marks: list[str] = []
    for op in ops + "$":
        # A mark belongs to the gap between two paired words, whatever else is lost or added there.
        if op not in "DI" and (ref_marks or hyp_marks):
            for mark in {*ref_marks, *hyp_marks}:
                counts = ref_marks.count(mark), hyp_marks.count(mark)
                yield mark, *counts, min(counts)
            ref_marks, hyp_marks = [], []
        ref_word, after_ref = next(ref_side) if op in "CSD" else _ABSENT
        hyp_word, after_hyp = next(hyp_side) if op in "CSI" else _ABSENT
        ref_marks += after_ref
        hyp_marks += after_hyp
        # Words written in different ways, such as 5 and Five, have no case to compare.
        if op == "C" and ref_word.casefold() == hyp_word.casefold():
            ref_has, hyp_has = ref_word != ref_word.lower(), hyp_word != hyp_word.lower()
            if ref_has or hyp_has:
                yield "capital", ref_has, hyp_has, ref_word == hyp_word


def _written_forms(
    text: str, tokens: list[str], becomes: Callable[[str], list[str]]
) -> list[Written]:
    """Hand each written token's case and marks to the scored tokens that were made of it.

    Normalised one by one, the written tokens give nearly the scored ones; an alignment does the
    rest. So the comma of "$5," goes to "dollars", and that of "um," to the word before.
    """
    written = written_tokens(text)
    made = [becomes(token) for token, _ in written]
    if made == [[token] for token in tokens]:
        return written
    pieces: list[str] = []
    piece_forms = [_ABSENT]
    for (token, marks), own in zip(written, made, strict=True):
        pieces += own
        piece_forms += [("" if index else token, NO_MARKS) for index in range(len(own))]
        piece_forms[-1] = _joined(piece_forms[-1], ("", marks))
    forms = [_ABSENT] * len(tokens)
    owners = [index for index, token in enumerate(tokens) for _ in _mixed_tokens(token)]
    taken = given = 0
    for op in operations(" ".join(pieces), " ".join(tokens), "mixed"):
        taken += op != "I"
        given += op != "D"
        if given and op != "I":
            forms[owners[given - 1]] = _joined(forms[owners[given - 1]], piece_forms[taken])
    return forms


def _joined(first: Written, second: Written) -> Written:
    return first[0] + second[0], first[1] | second[1]


def _mixed_tokens(text: str) -> list[str]:
    return [text] if text.isascii() and text.isalnum() else mixed_tokens(text)
