"""Spell subword ids out, and count the errors in their words."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from misheard.errors import InputError
from misheard.kernels.rows import Rows
from misheard.scoring.api import score
from misheard.training import cpu
from misheard.training.batch import Array, Batch

# Pieces by id, ids by piece, or a tokenizer's own `decode`.
Vocabulary: TypeAlias = Sequence[str] | Mapping[str, int] | Callable[[list[int]], str]

_DELIMITERS = ("|", "<space>", " ")
_BYTE_PIECE = re.compile("<0x([0-9A-F]{2})>")


def count_words(
    batch: Batch, dropped: tuple[int, ...], collapses: bool, vocabulary: Vocabulary
) -> Array:
    """As `cpu.count_rows`, but in words."""
    decode = vocabulary if callable(vocabulary) else _decoder(vocabulary)
    size, choices, _ = batch.hyp.shape
    if not size * choices:
        return np.zeros((size, choices, 4), np.int64)
    ref, hyp = cpu.readers(batch, dropped, collapses)

    def texts(rows: Rows, width: int) -> list[str]:
        return [decode(rows.kept(item, choice)) for item in range(size) for choice in range(width)]

    refs = [text for text in texts(ref, 1) for _ in range(choices)]
    scored = score(refs, texts(hyp, choices), unit="word", normalize="none", segmenter="space")
    counts = [(u.ref_len, u.hyp_len, u.errors, u.substitutions) for u in scored.utterances]
    return np.array(counts, np.int64).reshape(size, choices, 4)


def _decoder(vocabulary: Sequence[str] | Mapping[str, int]) -> Callable[[list[int]], str]:
    if isinstance(vocabulary, Mapping):
        pieces = {number: piece for piece, number in vocabulary.items()}
    else:
        pieces = dict(enumerate(vocabulary))
    if not all(isinstance(piece, str) for piece in pieces.values()):
        raise InputError("the vocabulary must be a list of pieces, or a mapping from piece to id")
    spell = _speller(list(pieces.values()))
    spelled: dict[int, bytes] = {}

    def decode(ids: list[int]) -> str:
        for number in set(ids).difference(spelled):
            if number not in pieces:
                raise InputError(
                    f"the id {number} is not in the vocabulary; if it is padding, name it with pad"
                )
            byte = _BYTE_PIECE.fullmatch(pieces[number])
            spelled[number] = bytes.fromhex(byte[1]) if byte else spell(pieces[number]).encode()
        return b"".join(map(spelled.__getitem__, ids)).decode(errors="backslashreplace")

    return decode


def _speller(pieces: list[str]) -> Callable[[str], str]:
    """Each kind of vocabulary marks where words end in its own way."""
    listed = "\n".join(["", *pieces, ""])
    if listed.count("\nĠ") > 1:
        raise InputError("this is a byte-level vocabulary; pass its tokenizer's decode instead")
    kinds: list[tuple[int, Callable[[str], str]]] = [
        (listed.count("\n▁"), lambda piece: piece.replace("▁", " ")),
        (listed.count("</w>\n"), lambda piece: piece.replace("</w>", " ")),
        (listed.count("\n##"), lambda piece: piece[2:] if piece.startswith("##") else f" {piece}"),
        (listed.count("@@\n"), lambda piece: piece[:-2] if piece.endswith("@@") else f"{piece} "),
        (
            any(f"\n{mark}\n" in listed for mark in _DELIMITERS),
            lambda piece: " " if piece in _DELIMITERS else piece,
        ),
    ]
    marked, spell = max(kinds, key=lambda kind: kind[0])
    if not marked:
        raise InputError(
            "no piece of the vocabulary marks a word's edge with ▁, ##, @@, </w>, | or <space>; "
            "pass the tokenizer's decode instead, or leave it out to score the ids themselves"
        )
    return spell
