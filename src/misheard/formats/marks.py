"""Take out the marks of models and corpora, from a file of any format that shows signs of them."""

from __future__ import annotations

from collections.abc import Sequence

from misheard.data.transcripts import Transcripts
from misheard.text.corpus_marks import CORPUS_MARKS, CorpusMarks, has_sign

_AFTER_A_CAPITALISED_WORD = "|".join(f"(?<=[A-Z][a-z]{{{count}}}:)" for count in range(2, 12))
# Signs of what `markup` reads, which most files are spared from loading.
_MODEL_SIGNS = (
    r'\[(?:\s*\{\s*"|S\d|[Ss][Pp]|[说发]\w人)',
    r"\([Ss][Pp]",
    r"<\|?[Ss][Pp]",
    r":(?<=[\dA-Z]:)(?!\d)",
    f":(?:{_AFTER_A_CAPITALISED_WORD})",
    r"：(?<=\w：)",
)
_TEXTS_AT_A_TIME = 1000


def without_marks(texts: Transcripts) -> Transcripts:
    """The texts as they were said. Those with no sign of any marks come back as they are."""
    sought = [_MODEL_SIGNS, *(marks.signs for marks in CORPUS_MARKS.values())]
    found = _signs_in(texts.texts, sought)
    if _MODEL_SIGNS in found:
        from misheard.formats.markup import with_turns

        texts = with_turns(texts)
    for marks in CORPUS_MARKS.values():
        if marks.signs in found:
            texts = _without(marks, texts)
    return texts


def _signs_in(texts: list[str], sought: list[Sequence[str]]) -> list[Sequence[str]]:
    found: list[Sequence[str]] = []
    for start in range(0, len(texts), _TEXTS_AT_A_TIME):
        block = "\n".join(texts[start : start + _TEXTS_AT_A_TIME])
        found += [signs for signs in sought if signs not in found and has_sign(signs, block)]
    return found


def _without(marks: CorpusMarks, texts: Transcripts) -> Transcripts:
    said = [*map(marks.with_choices, texts.texts)]
    if said == texts.texts:
        return texts
    plain = texts.replace(
        texts=said,
        has_alternatives=texts.has_alternatives or any("{ " in text for text in said),
        left_out=(*texts.origin.left_out, f"the marks of {marks.name}"),
    )
    if texts.level == "utterance" and not texts.words:
        return plain
    segments = [x._replace(text=marks.with_choices(x.text)) for x in texts.segments]
    return plain.replace(segments=segments)
