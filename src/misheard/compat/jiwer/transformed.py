"""References and hypotheses as their transforms leave them: a list of tokens for each sentence."""

from __future__ import annotations

from itertools import chain, repeat
from typing import TypeAlias

from misheard.compat.jiwer.transforms import Transform
from misheard.data.counts import Counts, count_steps
from misheard.errors import InputError, plural
from misheard.kernels.calls import sequence_distance, sequence_operations
from misheard.kernels.rule import RULES

Sentences: TypeAlias = str | list[str]


class Pairs:
    """The two sides, with as many sentences each."""

    def __init__(
        self, refs: Sentences, hyps: Sentences, ref_transform: Transform, hyp_transform: Transform
    ) -> None:
        self.refs = _transform("reference", refs, ref_transform)
        self.hyps = _transform("hypothesis", hyps, hyp_transform)
        if len(self.refs) != len(self.hyps):
            raise InputError(
                f"the transforms leave {plural(len(self.refs), 'reference')} and "
                f"{plural(len(self.hyps), 'hypothesis', 'hypotheses')}; give one "
                "hypothesis for each reference, or join each side with wer_contiguous or "
                "cer_contiguous"
            )

    def measure(self) -> tuple[int, int]:
        """The total errors and reference tokens, found without an alignment."""
        return sum(map(sequence_distance, self.refs, self.hyps)), sum(map(len, self.refs))

    def counts(self) -> Counts:
        return count_steps("".join(self.operations()))

    def operations(self) -> list[str]:
        """The alignment of each pair, as a letter for each step."""
        pairs = zip(self.refs, self.hyps, strict=True)
        return [sequence_operations(ref, hyp, RULES["jiwer"]) for ref, hyp in pairs]


def _transform(side: str, sentences: Sentences, transform: Transform) -> list[list[str]]:
    if isinstance(sentences, list) and None in sentences:
        raise InputError(f'a {side} is None, not a string; use "" where nothing was said')
    tokens = transform([sentences] if isinstance(sentences, str) else sentences)
    if not _is_list_of(tokens, list) or not _is_list_of(list(chain.from_iterable(tokens)), str):
        raise InputError(
            f"the {side} transform must give a list of strings for each sentence; "
            "end it with ReduceToListOfListOfWords() or ReduceToListOfListOfChars()"
        )
    return list(tokens)


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and all(map(isinstance, value, repeat(kind)))
