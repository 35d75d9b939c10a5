"""Give each error one cause: the first, in the order of `CAUSES`, that fits it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple

from misheard.analysis.spans import Error, Span, Wrong
from misheard.scoring.alignment import Alignment
from misheard.text import pronunciation
from misheard.text.english.words import HESITATIONS

CAUSES = (
    "misplaced",
    "no_output",
    "words_on_silence",
    "loop",
    "hesitation",
    "formatting",
    "clipped_start",
    "clipped_end",
    "out_of_vocabulary",
    "sound_alike",
    "other",
)
BESIDE_A_SUBSTITUTION = "beside a substitution"
_HESITATIONS = frozenset([*HESITATIONS, "呃", "嗯"])
_SHORTEST_LOOP = 3
_LONGEST_PERIOD = 40
# Characters either side of an error that decide how it is read.
_READING_CONTEXT = 2


class Cause(NamedTuple):
    """`details` counts its kinds, such as "tone only" and "n/l" among sound-alikes."""

    name: str
    errors: int
    share: float
    utterances: list[Hashable]
    details: dict[str, int]


class Context(NamedTuple):
    language: str | None
    vocabulary: Collection[str] | None
    misplaced: Collection[Error] = ()


class Forgiving(NamedTuple):
    """An utterance's alignment under its language's profile, and how many errors that saves."""

    alignment: Alignment
    saved: int


def attribute(wrong: Wrong, forgiving: Forgiving | None, context: Context) -> Iterator[Error]:
    alignment = wrong.alignment
    formatting = _forgiven(wrong, forgiving) if forgiving is not None else set()
    for span in wrong.spans:
        looping = _is_loop(span, alignment.hyp)
        # What is left of a misplaced turn was misheard there, not lost here.
        was_moved = bool(context.misplaced) and any(x in context.misplaced for x in span.errors)
        likenesses = None
        substitutions = sum(error.op == "S" for error in span.errors)
        # A word heard as two or three, or the reverse.
        split_or_merged = 4 * substitutions >= len(span.errors)
        for error in span.errors:
            detail = ""
            if error in context.misplaced:
                cause = "misplaced"
            elif not (alignment.hyp or was_moved):
                cause = "no_output"
            elif not (alignment.ref or was_moved):
                cause = "words_on_silence"
            elif looping and error.op != "D":
                cause = "loop"
            elif _is_hesitation(error):
                cause = "hesitation"
            elif error in formatting:
                cause = "formatting"
            elif not was_moved and (
                edge := _clipped_edge(error, span, len(alignment.ref), split_or_merged)
            ):
                cause = edge
            elif (
                context.vocabulary is not None and error.ref and error.ref not in context.vocabulary
            ):
                cause = "out_of_vocabulary"
            elif error.op != "S":
                cause, detail = "other", BESIDE_A_SUBSTITUTION * split_or_merged
            else:
                if likenesses is None:
                    likenesses = _likenesses(span, alignment, context.language)
                detail = likenesses.get(error.ref_at, "")
                cause = "sound_alike" if detail else "other"
            yield Error(*error[:6], cause, detail)


def _is_hesitation(error: Error) -> bool:
    return _HESITATIONS.issuperset(filter(None, (error.ref, error.hyp)))


def _clipped_edge(error: Error, span: Span, ref_len: int, split_or_merged: bool) -> str | None:
    lost_whole = error.op == "D" and not split_or_merged
    # A Chinese word that is cut short is still there, as a substitution.
    ref, hyp = error.ref or "", error.hyp or ""
    may_be_cut = error.op == "S" and not ref.isascii()
    if span.ref.start == 0 and (lost_whole or (may_be_cut and ref.endswith(hyp))):
        return "clipped_start"
    if span.ref.stop == ref_len and (lost_whole or (may_be_cut and ref.startswith(hyp))):
        return "clipped_end"
    return None


def count_causes(errors: list[Error]) -> list[Cause]:
    causes = []
    for name in CAUSES:
        if found := [error for error in errors if error.cause == name]:
            ids = list(dict.fromkeys(error.id for error in found))
            details = Counter(error.detail for error in found if error.detail).most_common()
            causes.append(Cause(name, len(found), len(found) / len(errors), ids, dict(details)))
    return sorted(causes, key=lambda cause: -cause.errors)


def _is_loop(span: Span, hyp: list[str]) -> bool:
    """Whether nearly all that was misheard repeats what came a fixed distance before or after."""
    heard = [error.hyp_at for error in span.errors if error.op != "D"][:200]
    if len(heard) < _SHORTEST_LOOP:
        return False
    # One more copy of a phrase is a loop only if it is all inserted.
    all_inserted = all(error.op == "I" for error in span.errors)
    for period in range(1, min(len(heard) // (1 if all_inserted else 2), _LONGEST_PERIOD) + 1):
        repeats = sum(
            (at >= period and hyp[at] == hyp[at - period])
            or (at + period < len(hyp) and hyp[at] == hyp[at + period])
            for at in heard
        )
        if repeats >= 0.8 * len(heard):
            return True
    return False


def _forgiven(wrong: Wrong, forgiving: Forgiving) -> set[Error]:
    """As many errors as the profile forgives: those whose tokens are least in what it leaves."""
    left = [step for step in forgiving.alignment if step.op != "C"]
    steps = {(step.ref, step.hyp) for step in left}
    refs, hyps = ({step[side] for step in left} - {None} for side in (1, 2))
    errors = [error for span in wrong.spans for error in span.errors]
    errors.sort(
        key=lambda error: (
            not _is_hesitation(error),
            (error.ref, error.hyp) in steps,
            (error.ref in refs) + (error.hyp in hyps),
        )
    )
    return set(errors[: forgiving.saved])


def _likenesses(span: Span, alignment: Alignment, language: str | None) -> dict[int, str]:
    """How each substitution in the span sounds like its reference, by reference position."""
    pairs = [error for error in span.errors if error.ref and error.hyp]
    found = {
        error.ref_at: "homophone"
        for error in pairs
        if language in ("en", "zh")
        and len(error.ref or "") + len(error.hyp or "") > 2
        and pronunciation.are_homophones(error.ref or "", error.hyp or "")
    }
    if language == "zh":
        ref, hyp = _readings(alignment.ref, span.ref), _readings(alignment.hyp, span.hyp)
        for error in pairs:
            if likeness := pronunciation.mandarin_likeness(ref[error.ref_at], hyp[error.hyp_at]):
                found[error.ref_at] = likeness
    return found


def _readings(tokens: list[str], covered: range) -> dict[int, list[str]]:
    start = max(0, covered.start - _READING_CONTEXT)
    window = tokens[start : covered.stop + _READING_CONTEXT]
    return dict(enumerate(pronunciation.pinyin(window), start))
