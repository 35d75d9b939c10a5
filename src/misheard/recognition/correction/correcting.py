"""Correct a set of transcripts, and list what changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from misheard.data.catalogue import say
from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples
from misheard.recognition.correction.applying import (
    Edit,
    breaks_in,
    edited,
    edited_segments,
    edits_of,
)
from misheard.recognition.correction.corrector import Corrector, Mend, Scorer, preferred
from misheard.recognition.correction.judge import Verdict
from misheard.recognition.correction.tokens import Tokens, tokens_of


class Change(NamedTuple):
    """A near miss. `start` and `end` are offsets among the characters of the text as it was."""

    id: str
    start: int
    end: int
    written: str
    term: str
    verdict: str


class Correction(NamedTuple):
    """The mended transcripts, the changes made, and the doubtful ones that were not made.

    `edits` has each text's tokens as they were, and what was written in place of some.
    `unsought` is as in `Corrector`.
    """

    transcripts: Transcripts
    changes: list[Change]
    left: list[Change]
    edits: Sequence[tuple[Tokens, Sequence[Edit]]]
    unsought: list[str]

    def describe_unsought(self) -> str:
        # A long term that is passed over is more of a surprise than a short one.
        longest = examples(sorted(self.unsought, key=len, reverse=True))
        return say("corrected.unsought", count=len(self.unsought), terms=longest)


def mend(hyp: Transcripts, corrector: Corrector, scorer: Scorer | None = None) -> Correction:
    """Make the sure changes, and the doubtful ones that a language model prefers."""
    if not hyp.has_text:
        raise InputError(f"{hyp.source} has no words to correct; give a recogniser's transcripts")
    segments: list[Segment | None] = list(hyp.segments)
    rows = _rows_of_segments(hyp)
    parts = {key: [hyp.segments[row] for row in own] for key, own in rows.items()}
    tokens = dict(zip(hyp.ids, map(tokens_of, hyp.texts), strict=True))
    found = [
        (key, each)
        for key, own in tokens.items()
        for each in corrector.find(own, breaks_in(own, parts.get(key, ()), hyp.lists_words))
    ]
    made = [each.verdict is Verdict.SURE for _, each in found]
    if scorer and (doubtful := [at for at, is_sure in enumerate(made) if not is_sure]):
        doubts = [(tokens[found[at][0]], found[at][1]) for at in doubtful]
        for at, is_preferred in zip(doubtful, preferred(doubts, scorer), strict=True):
            made[at] = is_preferred
    changes: list[Change] = []
    left: list[Change] = []
    edits: dict[str, list[Edit]] = {}
    for (key, each), is_made in zip(found, made, strict=True):
        (changes if is_made else left).append(_change(key, tokens[key], each))
        if is_made:
            edits.setdefault(key, []).extend(edits_of(each, tokens[key]))
    for key in edits.keys() & rows.keys():
        new = edited_segments(parts[key], tokens[key], edits[key])
        for row, segment in zip(rows[key], new, strict=True):
            segments[row] = segment
    by_text = [(own, edits.get(key, ())) for key, own in tokens.items()]
    mended = hyp.replace(texts=[edited(*each) for each in by_text])
    if "turns" in hyp.fields:
        turns = [_edited_turns(x, *y) for x, y in zip(hyp.fields["turns"], by_text, strict=True)]
        mended = mended.replace(fields={**hyp.fields, "turns": turns})
    if rows:
        mended = mended.replace(segments=list(filter(None, segments)))
    return Correction(mended, changes, left, by_text, corrector.unsought)


def _edited_turns(cell: Any, tokens: Tokens, edits: Sequence[Edit]) -> Any:
    """The turns that `transcribe` lists beside a text, which no reader makes segments of."""
    if not (isinstance(cell, list) and all(isinstance(x, dict) and "text" in x for x in cell)):
        return cell
    parts = [Segment(text=str(turn["text"]), end=turn.get("end")) for turn in cell]
    return [
        turn | {"text": part.text} | ({} if part.end is None else {"end": part.end})
        for turn, part in zip(cell, edited_segments(parts, tokens, edits), strict=True)
        if part
    ]


def _rows_of_segments(hyp: Transcripts) -> dict[str, list[int]]:
    """Where each text's segments are listed, in the text's order. Plain texts have none."""
    segments = hyp.segments
    if hyp.level == "utterance" and segments == hyp.whole_segments():
        return {}
    order: Sequence[int] = range(len(segments))
    if hyp.lists_words:
        order = sorted(order, key=lambda row: segments[row].start or 0.0)
    rows: dict[str, list[int]] = {}
    for row in order:
        if not segments[row].ignored:
            rows.setdefault(segments[row].id, []).append(row)
    return rows


def _change(key: str, tokens: Tokens, found: Mend) -> Change:
    start, end = tokens.offsets[found.span.start][0], tokens.offsets[found.span.stop - 1][1]
    return Change(key, start, end, tokens.text[start:end], found.term.text, found.verdict.value)
