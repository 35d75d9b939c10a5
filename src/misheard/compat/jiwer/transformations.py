"""jiwer's ready-made pipelines. A contiguous one scores each side as a single sentence."""

from __future__ import annotations

from misheard.compat.jiwer import transforms as steps

_TIDY = (steps.RemoveMultipleSpaces(), steps.Strip())
_STANDARDIZE = (
    steps.ToLowerCase(),
    steps.ExpandCommonEnglishContractions(),
    steps.RemoveKaldiNonWords(),
    steps.RemoveWhiteSpace(replace_by_space=True),
    *_TIDY,
)
_JOIN = steps.ReduceToSingleSentence()
_WORDS = steps.ReduceToListOfListOfWords()
_CHARS = steps.ReduceToListOfListOfChars()

wer_default = steps.Compose([*_TIDY, _WORDS])
wer_contiguous = steps.Compose([*_TIDY, _JOIN, _WORDS])
wer_standardize = steps.Compose([*_STANDARDIZE, _WORDS])
wer_standardize_contiguous = steps.Compose([*_STANDARDIZE, _JOIN, _WORDS])
cer_default = steps.Compose([steps.Strip(), _CHARS])
cer_contiguous = steps.Compose([steps.Strip(), _JOIN, _CHARS])
