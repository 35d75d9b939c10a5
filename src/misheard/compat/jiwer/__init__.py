"""jiwer 4's interface, numbers and text, on misheard's kernels.

>>> import misheard.compat.jiwer as jiwer
>>> jiwer.wer("the cat sat down", "the bat sat down")
0.25

The public modules have the names of jiwer's, so `jiwer.transforms.Strip` works too.
"""

from typing import TYPE_CHECKING

from misheard.compat.jiwer import measures, transformations, transforms
from misheard.compat.jiwer.measures import cer, mer, wer, wil, wip
from misheard.compat.jiwer.transformations import (
    cer_contiguous,
    cer_default,
    wer_contiguous,
    wer_default,
    wer_standardize,
    wer_standardize_contiguous,
)
from misheard.compat.jiwer.transforms import (
    AbstractTransform,
    Compose,
    ExpandCommonEnglishContractions,
    ReduceToListOfListOfChars,
    ReduceToListOfListOfWords,
    ReduceToSingleSentence,
    RemoveEmptyStrings,
    RemoveKaldiNonWords,
    RemoveMultipleSpaces,
    RemovePunctuation,
    RemoveSpecificWords,
    RemoveWhiteSpace,
    Strip,
    SubstituteRegexes,
    SubstituteWords,
    ToLowerCase,
    ToUpperCase,
)
from misheard.lazy import import_name

if TYPE_CHECKING:
    from misheard.compat.jiwer import alignment, process
    from misheard.compat.jiwer.alignment import (
        collect_error_counts,
        visualize_alignment,
        visualize_error_counts,
    )
    from misheard.compat.jiwer.process import (
        AlignmentChunk,
        CharacterOutput,
        WordOutput,
        process_characters,
        process_words,
    )

name = "jiwer"

# These need `dataclasses`, which takes longer to import than a test set takes to score.
_NAMES = {
    "alignment": "alignment collect_error_counts visualize_alignment visualize_error_counts",
    "process": "process AlignmentChunk CharacterOutput WordOutput process_characters process_words",
}

__all__ = [
    "AbstractTransform",
    "AlignmentChunk",
    "CharacterOutput",
    "Compose",
    "ExpandCommonEnglishContractions",
    "ReduceToListOfListOfChars",
    "ReduceToListOfListOfWords",
    "ReduceToSingleSentence",
    "RemoveEmptyStrings",
    "RemoveKaldiNonWords",
    "RemoveMultipleSpaces",
    "RemovePunctuation",
    "RemoveSpecificWords",
    "RemoveWhiteSpace",
    "Strip",
    "SubstituteRegexes",
    "SubstituteWords",
    "ToLowerCase",
    "ToUpperCase",
    "WordOutput",
    "alignment",
    "cer",
    "cer_contiguous",
    "cer_default",
    "collect_error_counts",
    "measures",
    "mer",
    "name",
    "process",
    "process_characters",
    "process_words",
    "transformations",
    "transforms",
    "visualize_alignment",
    "visualize_error_counts",
    "wer",
    "wer_contiguous",
    "wer_default",
    "wer_standardize",
    "wer_standardize_contiguous",
    "wil",
    "wip",
]


def __getattr__(name: str) -> object:
    return import_name(globals(), _NAMES, name)


def __dir__() -> list[str]:
    return __all__
