"""Tokens, alignments, counts and rates in one result."""

from __future__ import annotations

import re
from dataclasses import dataclass

from misheard.compat.jiwer import measures
from misheard.compat.jiwer.transformations import cer_default, wer_default
from misheard.compat.jiwer.transformed import Pairs, Sentences
from misheard.compat.jiwer.transforms import Transform
from misheard.data.counts import count_steps
from misheard.errors import InputError, require_choice

_TYPES = {"C": "equal", "S": "substitute", "D": "delete", "I": "insert"}
_RUNS = re.compile("C+|S+|D+|I+")


@dataclass
class AlignmentChunk:
    """A run of `equal`, `substitute`, `delete` or `insert` steps, as half-open token ranges."""

    type: str
    ref_start_idx: int
    ref_end_idx: int
    hyp_start_idx: int
    hyp_end_idx: int

    def __post_init__(self) -> None:
        if self.type == "replace":
            self.type = "substitute"
        require_choice("chunk type", self.type, _TYPES.values())
        if self.ref_end_idx < self.ref_start_idx or self.hyp_end_idx < self.hyp_start_idx:
            raise InputError(f"{self} ends before it starts; check the order of the indices")


@dataclass
class WordOutput:
    """Each sentence's words and chunks; then the rates and counts of them all."""

    references: list[list[str]]
    hypotheses: list[list[str]]
    alignments: list[list[AlignmentChunk]]
    wer: float
    mer: float
    wil: float
    wip: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


@dataclass
class CharacterOutput:
    """Each sentence's characters and chunks; then the rate and counts of them all."""

    references: list[list[str]]
    hypotheses: list[list[str]]
    alignments: list[list[AlignmentChunk]]
    cer: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


def process_words(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> WordOutput:
    """Align a pair of sentences, or two lists of them, word by word."""
    pairs = Pairs(reference, hypothesis, reference_transform, hypothesis_transform)
    operations = pairs.operations()
    counts = count_steps("".join(operations))
    preserved = measures.information_preserved(counts)
    return WordOutput(
        references=pairs.refs,
        hypotheses=pairs.hyps,
        alignments=list(map(_chunks, operations)),
        wer=measures.token_error_rate(counts.errors, counts.ref_len),
        mer=measures.match_error_rate(counts),
        wil=1 - preserved,
        wip=preserved,
        hits=counts.hits,
        substitutions=counts.substitutions,
        insertions=counts.insertions,
        deletions=counts.deletions,
    )


def process_characters(
    reference: Sentences,
    hypothesis: Sentences,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> CharacterOutput:
    """Align character by character. By default every space inside a sentence is one."""
    found = process_words(reference, hypothesis, reference_transform, hypothesis_transform)
    aligned = found.references, found.hypotheses, found.alignments
    counts = found.hits, found.substitutions, found.insertions, found.deletions
    return CharacterOutput(*aligned, found.wer, *counts)


def _chunks(operations: str) -> list[AlignmentChunk]:
    chunks = []
    ref_at = hyp_at = 0
    for run in _RUNS.findall(operations):
        letter = run[0]
        ref_end = ref_at if letter == "I" else ref_at + len(run)
        hyp_end = hyp_at if letter == "D" else hyp_at + len(run)
        chunks.append(AlignmentChunk(_TYPES[letter], ref_at, ref_end, hyp_at, hyp_end))
        ref_at, hyp_at = ref_end, hyp_end
    return chunks
