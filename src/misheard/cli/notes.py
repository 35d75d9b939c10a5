"""Notes on how the inputs were understood, and on what a score may hide."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from misheard.cli.console import note
from misheard.data.transcripts import Transcripts
from misheard.errors import examples, plural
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
        note(f"both files were read as {args.encoding}; if they differ, add --hyp-encoding")
    is_whole = score.settings.matching.segments == REALIGNED or refs.lists_recordings
    if is_whole and refs.has_speakers and len(_speakers(hyps)) > 1 and "der" not in score.metrics:
        note("who spoke was not scored; for that, add --speakers cp, tcp or orc")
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
    title = format.title or format.name
    if texts.is_recording:
        return f"one recording ({title})"
    if format.is_corpus:
        splits = ", ".join(dict.fromkeys(texts.splits.values())) or "every split"
        return f"{title} ({splits})"
    ids = "" if texts.id_column is None else f", ids from {texts.id_column!r}"
    return title + ("" if texts.column is None else f" (column {texts.column!r}{ids})")


def _note_reading(score: Result) -> None:
    refs, hyps, matching = score.ref, score.hyp, score.settings.matching
    paired = "paired by id" if refs.keyed else "paired by position"
    if matching.speakers or matching.segments or not isinstance(score, Score):
        paired = "paired by time" if matching.segments == BY_TIME else "paired by recording"
    if refs.source == hyps.source and refs.column != hyps.column:
        note(f"read references from {refs.column!r} and hypotheses from {hyps.column!r}")
    elif describe(refs) == describe(hyps):
        note(f"read both files as {describe(refs)}, {paired}")
    else:
        note(f"read {refs.source} as {describe(refs)}, {hyps.source} as {describe(hyps)}, {paired}")


def note_left_out(texts: Transcripts) -> None:
    names = dict.fromkeys(label.name for label in texts.origin.labels)
    parts = [examples(names, 8)] if names else []
    parts += dict.fromkeys(texts.origin.left_out)
    if parts:
        note(f"left out of {texts.source}, as not speech: {'; '.join(parts)}")


def _note_languages(score: Score) -> None:
    if not score.ref.languages or score.language:
        return
    from misheard.text.languages.codes import language_code

    if unknown := sorted(x for x in {*score.ref.languages.values()} if not language_code(x)):
        note(
            f"no profile for {examples(unknown)} in the language column, so those rows have no "
            "rules but basic's; if that is a slip, write the language's code, such as de"
        )


def note_gaps(score: Result, source: str) -> None:
    if score.missing:
        fate = "counted as deletions" if score.settings.missing == "count" else "left out"
        count = plural(len(score.missing), "reference")
        note(f"{count} missing from {source}, {fate}: {examples(score.missing)}")
    if score.extra:
        count = plural(len(score.extra), "extra hypothesis", "extra hypotheses")
        note(f"{count} in {source}, not scored: {examples(score.extra)}")


def note_profile(score: Score) -> None:
    if profile := profile_worth_naming(score):
        note(f"the sides write the same speech differently; --normalize {profile} forgives that")


def profile_worth_naming(score: Score) -> str | None:
    """The language's profile, if it forgives many of the errors and the user has named no other."""
    spoken = score.deciding
    return score.spoken_profile if spoken.errors < (1 - _MANY_FORGIVEN) * score.errors else None


def _recording_warnings(score: Score, refs: Transcripts, hyps: Transcripts) -> Iterator[str]:
    matching, turns, spoken = score.settings.matching, refs.segments, hyps.segments
    if matching.speakers in ("cp", "tcp") and not _speakers(hyps):
        yield f"{hyps.source} names no speakers, so each of its channels was taken for one"
    is_whole = matching.speakers or matching.segments == REALIGNED
    if is_whole and not (hyps.times or hyps.lists_words) and any(x.ignored for x in turns):
        yield f"{hyps.source} is read without times, so its words for ignored turns were scored"
    if matching.segments == BY_TIME:
        if count := _count_enclosed(turns):
            yield (
                f"{plural(count, 'turn')} inside another of the same channel: the earlier "
                "takes the words, as in sclite; --speakers scores overlapped speech"
            )
        if score.rate > _SUSPECT_RATE and _mostly_outside(turns, spoken):
            yield (
                f"most words of {hyps.source} are outside every turn; its times should be "
                "seconds from the recording's start, and --resegment sets them aside"
            )
    written = "\n".join(refs.texts)
    if not (matching.optional_words or matching.speakers) and re.search(r"\(\S+\)", written):
        yield "words in parentheses were scored like any others; --optional-words lets them go"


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
