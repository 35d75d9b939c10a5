"""Notes on how the inputs were understood, and on what a score may hide."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from misheard.cli.console import note
from misheard.data.catalogue import counted, listed, say, title_of
from misheard.data.transcripts import Transcripts
from misheard.errors import examples
from misheard.formats.format_table import FORMATS
from misheard.pairing.matching import BY_TIME, REALIGNED
from misheard.scoring.result import Result
from misheard.scoring.score import Score

if TYPE_CHECKING:
    from argparse import Namespace

    from misheard.data.segments import Segment

_MANY_FORGIVEN = 0.03
_SUSPECT_RATE = 0.5
_HOPELESS_RATE = 0.9


def note_inputs(args: Namespace, score: Result) -> None:
    refs, hyps = score.ref, score.hyp
    # References from a stored result have no reader to name.
    if refs.format in FORMATS:
        _note_reading(score)
    for texts in (refs, hyps):
        note_left_out(texts)
    note_gaps(score, hyps.source)
    if score.rate > _HOPELESS_RATE and args.encoding != "utf-8" and not args.hyp_encoding:
        note(say("note.encoding", encoding=args.encoding))
    is_whole = score.settings.matching.segments == REALIGNED or refs.lists_recordings
    if is_whole and refs.has_speakers and len(_speakers(hyps)) > 1 and "der" not in score.metrics:
        note(say("note.speakers_unscored"))
    if not isinstance(score, Score):
        return
    if refs.lists_turns or refs.has_alternatives:
        for warning in _recording_warnings(score, refs, hyps):
            note(warning)
    _note_languages(score)
    note_profile(score)


def describe(texts: Transcripts) -> str:
    """How a file was read."""
    format = FORMATS[texts.format]
    title = title_of("format", format.name, format.title)
    if texts.is_recording:
        return say("read.recording", format=title)
    if format.is_corpus:
        splits = listed(dict.fromkeys(texts.splits.values())) or say("read.every_split")
        return f"{title} ({splits})"
    if texts.column is None:
        return title
    ids = "" if texts.id_column is None else say("read.ids", column=repr(texts.id_column))
    return say("read.column", format=title, column=repr(texts.column), ids=ids)


def _note_reading(score: Result) -> None:
    refs, hyps = score.ref, score.hyp
    formats = {"ref_format": describe(refs), "hyp_format": describe(hyps)}
    paired = say(f"paired.{_paired_by(score)}")
    if refs.source == hyps.source and refs.column != hyps.column:
        note(say("note.read_columns", ref=repr(refs.column), hyp=repr(hyps.column)))
    elif describe(refs) == describe(hyps):
        note(say("note.read_both", format=describe(refs), paired=paired))
    else:
        note(say("note.read_each", ref=refs.source, hyp=hyps.source, **formats, paired=paired))


def _paired_by(score: Result) -> str:
    matching = score.settings.matching
    if matching.segments == BY_TIME:
        return "time"
    if matching.speakers or matching.segments or not isinstance(score, Score):
        return "recording"
    return "id" if score.ref.keyed else "position"


def note_left_out(texts: Transcripts) -> None:
    names = dict.fromkeys(label.name for label in texts.origin.labels)
    parts = [examples(names, 8)] if names else []
    parts += dict.fromkeys(texts.origin.left_out)
    if parts:
        note(say("note.left_out", source=texts.source, parts="; ".join(parts)))


def _note_languages(score: Score) -> None:
    if not score.ref.languages or score.language:
        return
    from misheard.text.languages.codes import language_code

    if unknown := sorted(x for x in {*score.ref.languages.values()} if not language_code(x)):
        note(say("note.unknown_languages", languages=examples(unknown)))


def note_gaps(score: Result, source: str) -> None:
    if missing := score.missing:
        key = (
            "note.missing_counted" if score.settings.missing == "count" else "note.missing_skipped"
        )
        references = counted("reference", len(missing))
        note(say(key, references=references, source=source, ids=examples(missing)))
    if score.extra:
        note(say("note.extra", count=len(score.extra), source=source, ids=examples(score.extra)))


def note_profile(score: Score) -> None:
    if profile := profile_worth_naming(score):
        note(say("note.profile", profile=profile))


def profile_worth_naming(score: Score) -> str | None:
    """The language's profile, if it forgives many of the errors and the user has named no other."""
    spoken = score.deciding
    return score.spoken_profile if spoken.errors < (1 - _MANY_FORGIVEN) * score.errors else None


def _recording_warnings(score: Score, refs: Transcripts, hyps: Transcripts) -> Iterator[str]:
    matching, turns, spoken = score.settings.matching, refs.segments, hyps.segments
    if matching.speakers in ("cp", "tcp") and not _speakers(hyps):
        yield say("note.no_speakers", source=hyps.source)
    is_whole = matching.speakers or matching.segments == REALIGNED
    if is_whole and not (hyps.times or hyps.lists_words) and any(x.ignored for x in turns):
        yield say("note.untimed", source=hyps.source)
    if matching.segments == BY_TIME:
        if count := _count_enclosed(turns):
            yield say("note.enclosed", count=count)
        if score.rate > _SUSPECT_RATE and _mostly_outside(turns, spoken):
            yield say("note.outside", source=hyps.source)
    written = "\n".join(refs.texts)
    if not (matching.optional_words or matching.speakers) and re.search(r"\(\S+\)", written):
        yield say("note.parentheses")


def _speakers(texts: Transcripts) -> set[str | None]:
    return {*texts.speakers.values(), *(each.speaker for each in texts.segments)} - {None}


def _count_enclosed(turns: list[Segment]) -> int:
    """The number of turns with words that end within an earlier one."""
    from misheard.data.segments import grouped, in_time_order

    count = 0
    scored = (turn for turn in turns if not turn.ignored)
    for own in grouped(scored, lambda turn: f"{turn.recording} {turn.channel}").values():
        own = in_time_order(own)
        reached = accumulate((turn.end or 0.0 for turn in own), max)
        later = zip(own[1:], reached, strict=False)
        count += sum(bool(turn.text) and (turn.end or 0.0) <= end for turn, end in later)
    return count


def _mostly_outside(turns: list[Segment], spoken: list[Segment]) -> bool:
    from misheard.data.segments import grouped
    from misheard.pairing.times import Regions

    recordings = grouped(turns, lambda turn: turn.recording)
    regions = {name: Regions(own) for name, own in recordings.items()}
    held = [regions[word.recording].hold(word) for word in spoken if word.recording in regions]
    return 2 * sum(held) < len(held)
