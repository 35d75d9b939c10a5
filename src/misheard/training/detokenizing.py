"""Decode token ids into text, and count the errors in its words."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol, TypeAlias

import numpy as np

from misheard.errors import InputError, quote
from misheard.kernels.rows import Rows
from misheard.scoring.api import score
from misheard.training import cpu
from misheard.training.batch import COLUMNS, Array, IdBatch

Decode: TypeAlias = Callable[[list[int]], str]


class HasDecode(Protocol):
    def decode(self, ids: list[int], /) -> str: ...


Vocabulary: TypeAlias = Sequence[str] | Mapping[str, int] | HasDecode | Decode

_DELIMITERS = ("|", "<space>", " ")
_BYTE_PIECE = re.compile("<0x([0-9A-F]{2})>")
# How each kind of vocabulary is spelled, by its mark as seen among pieces that are on lines.
_SPELLERS: dict[str, Callable[[str], str]] = {
    "\n▁": lambda piece: piece.replace("▁", " "),
    "</w>\n": lambda piece: piece.replace("</w>", " "),
    "\n##": lambda piece: piece[2:] if piece.startswith("##") else f" {piece}",
    "@@\n": lambda piece: piece[:-2] if piece.endswith("@@") else f"{piece} ",
    **dict.fromkeys(
        (f"\n{mark}\n" for mark in _DELIMITERS),
        lambda piece: " " if piece in _DELIMITERS else piece,
    ),
}


def decoder(vocabulary: Any) -> Decode:
    """The function that turns ids into text for this vocabulary."""
    if isinstance(vocabulary, Mapping):
        return _Pieces({number: piece for piece, number in vocabulary.items()})
    if isinstance(vocabulary, list | tuple):
        return _Pieces(dict(enumerate(vocabulary)))
    decode: Decode = getattr(vocabulary, "decode", vocabulary)
    if not callable(decode) or isinstance(vocabulary, bytes):
        raise _not_a_vocabulary(vocabulary)
    owner = getattr(decode, "__self__", None)
    if groups_tokens(getattr(owner, "tokenizer", owner)):
        # It would merge the double letters of a reference.
        return partial(decode, group_tokens=False)  # type: ignore[call-arg]
    return decode


def groups_tokens(tokenizer: Any) -> bool:
    """Whether a Hugging Face tokenizer merges repeats when decoding, unless told not to."""
    names = ("batch_decode", "decode", "_decode", "convert_tokens_to_string")
    methods = filter(inspect.ismethod, (getattr(tokenizer, name, None) for name in names))
    return any("group_tokens" in inspect.signature(method).parameters for method in methods)


class _Pieces:
    """Decodes ids with a list of subword pieces, whose way of marking words it detects."""

    def __init__(self, pieces: dict[int, str]) -> None:
        if not all(isinstance(piece, str) for piece in pieces.values()):
            raise _not_a_vocabulary(list(pieces.values()))
        listed = "\n".join(["", *pieces.values(), ""])
        if listed.count("\nĠ") > 1:
            raise InputError("this is a byte-level vocabulary; pass its tokenizer instead")
        self._mark = max(_SPELLERS, key=listed.count)
        if self._mark not in listed:
            raise InputError(
                "no piece of the vocabulary marks a word's edge with ▁, ##, @@, </w>, | or "
                "<space>; pass the tokenizer instead, or leave it out to score the ids themselves"
            )
        self._pieces = pieces
        self._spelled: dict[int, bytes] = {}

    def __call__(self, ids: list[int]) -> str:
        for number in ids:
            if number not in self._spelled:
                self._spelled[number] = self._spell(number)
        return b"".join(map(self._spelled.__getitem__, ids)).decode(errors="backslashreplace")

    def _spell(self, number: int) -> bytes:
        if (piece := self._pieces.get(number)) is None:
            raise InputError(
                f"the id {number} is not in the vocabulary; if it is padding, name it with pad"
            )
        byte = _BYTE_PIECE.fullmatch(piece)
        return bytes.fromhex(byte[1]) if byte else _SPELLERS[self._mark](piece).encode()


def _not_a_vocabulary(value: object) -> InputError:
    return InputError(
        "the vocabulary must be a list of pieces, a mapping from piece to id, a tokenizer, or a "
        f"function from ids to text, not {quote(value)}"
    )


def count_words(
    batch: IdBatch,
    dropped: tuple[int, ...],
    collapses: bool,
    decode: Decode,
    options: dict[str, Any],
) -> Array:
    """Count as `cpu.count_rows` does, but in words. `options` are keywords of `score`."""
    size, choices, _ = batch.hyp.shape
    shape = size, choices, len(COLUMNS)
    if 0 in shape:
        return np.zeros(shape, np.int64)
    ref, hyp = cpu.readers(batch, dropped, collapses)

    def texts(rows: Rows, width: int) -> list[str]:
        return [decode(rows.kept(item, choice)) for item in range(size) for choice in range(width)]

    options = {"unit": "word", "normalize": "none", **options}
    refs = [text for text in texts(ref, 1) for _ in range(choices)]
    scored = score(refs, texts(hyp, choices), **options)
    counts = [(u.ref_len, u.hyp_len, u.errors, u.substitutions) for u in scored.utterances]
    return np.array(counts, np.int64).reshape(shape)
