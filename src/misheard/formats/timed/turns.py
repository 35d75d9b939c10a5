"""Recordings that are scored as one text, cut into turns where who spoke is to count."""

from __future__ import annotations

from misheard.formats import recordings
from misheard.formats.timed.segments import of_turns
from misheard.formats.transcripts import Transcripts


def by_turns(texts: Transcripts, other: object = None, timed: bool = True) -> Transcripts:
    """A text for each turn, if the texts have `turns`. `other` is the side that they will meet."""
    if not texts.turns:
        return texts
    names = [_name(texts, other)] if texts.is_recording else texts.ids
    turns = [
        turn._replace(recording=name)
        for name, own in zip(names, texts.turns, strict=True)
        for turn in own
    ]
    if not timed:
        turns = [turn._replace(start=None, end=None) for turn in turns]
    return of_turns(turns, texts.source, "nlp")


def _name(recording: Transcripts, other: object) -> str:
    """As the other side calls it. One recording pairs with one other, whatever their names."""
    own = recordings.possible_ids(recording)
    if not isinstance(other, Transcripts) or other.is_recording:
        return own[-1]
    known = dict.fromkeys(other.recordings.values() or (other.ids if other.keyed else ()))
    sole = next(iter(known)) if len(known) == 1 else own[-1]
    return next((name for name in own if name in known), sole)
