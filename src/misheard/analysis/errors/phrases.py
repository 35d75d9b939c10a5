"""Neighbouring errors as phrases, widened in Chinese to whole words: 机场 → 剧场."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from misheard.analysis.errors.confusions import most_frequent_first
from misheard.analysis.errors.explanation import Wrong
from misheard.scoring.judging.differences import Difference, widened
from misheard.text import spacing
from misheard.text.lexicon import Lexicon


class Phrase(NamedTuple):
    ref: str
    hyp: str
    count: int  # type: ignore[assignment]
    utterances: list[Hashable]


def as_text(tokens: Sequence[str], unit: str) -> str:
    return "".join(tokens) if unit == "char" or len(tokens) < 2 else spacing.as_text(tokens)


def side_texts(wrong: Wrong, difference: Difference, unit: str) -> tuple[str, str]:
    ref, hyp = difference.tokens(wrong.alignment)
    return as_text(ref, unit), as_text(hyp, unit)


def ranked(spans: Mapping[tuple[str, str], list[Difference]]) -> list[Phrase]:
    return [
        Phrase(*texts, len(spans[texts]), [*{span.errors[0].id: None for span in spans[texts]}])
        for texts in most_frequent_first(spans)
    ]


def phrase_spans(utterances: Iterable[Wrong], unit: str) -> dict[tuple[str, str], list[Difference]]:
    spans: dict[tuple[str, str], list[Difference]] = {}
    for wrong in utterances:
        for span in wrong.differences:
            spans.setdefault(side_texts(wrong, span, unit), []).append(span)
    return spans


def in_whole_words(wrong: Wrong, lexicon: Lexicon) -> Wrong:
    """Its differences, widened to the reference's words, and joined where they then meet."""
    ref = wrong.alignment.ref
    starts = lexicon.word_starts(tuple(ref))
    return wrong._replace(differences=widened(wrong.differences, len(ref), starts.__contains__))
