"""Score what is more than pairs of plain texts: alternatives, recordings and meetings."""

from __future__ import annotations

import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from misheard.errors import InputError
from misheard.formats import seglst
from misheard.formats.joining import meet_by_recording
from misheard.formats.registry import FORMATS
from misheard.formats.segments import Segment
from misheard.formats.transcripts import Transcripts
from misheard.scoring import aligned, recordings, timed
from misheard.scoring.aligned import Aligned
from misheard.scoring.alternatives import align_choices
from misheard.scoring.counts import Counts, pool
from misheard.scoring.engine import Progress, Totals
from misheard.scoring.matching import BY_TIME, REALIGNED
from misheard.scoring.pairing import Batch, Pairing, allow_missing, pair_up
from misheard.scoring.recordings import Recording
from misheard.scoring.score import Details, Score
from misheard.scoring.settings import Settings
from misheard.scoring.sides import HYPOTHESES, REFERENCES, Texts, reusable
from misheard.scoring.utterances import Shard, Utterances
from misheard.text.alternatives import has_choices
from misheard.text.checksum import checksum
from misheard.text.marks import Marks, is_plain

_BRACES_AS_WORDS = str.maketrans({"{": " either ", "/": " or ", "}": " end "})


class _Found(NamedTuple):
    """Pairs to count. `known` has, by position, those that are aligned already."""

    batch: Batch
    known: dict[int, Aligned]
    missing: list[Hashable]
    extra: list[Hashable]
    attribution: Any = None


def score_matched(
    settings: Settings,
    ref: Texts,
    hyp: Texts,
    other_refs: Sequence[Texts],
    progress: Progress | None,
) -> Score:
    ref, hyp = _as_given(ref, REFERENCES), _as_given(hyp, HYPOTHESES)
    settings = _with_segments(settings, ref, hyp)
    matching = settings.matching
    marks = _marks(ref, settings), _marks(hyp, settings)
    whole = matching.speakers or matching.segments == REALIGNED
    if whole and other_refs:
        raise InputError(
            "other references pair utterance by utterance, but here whole recordings are "
            "aligned; write the choices into one reference instead, as { a / b }"
        )
    if whole or matching.segments or matching.uem:
        found = _by_recording(settings, ref, hyp, marks)
    else:
        found = _as_one_batch(pair_up(ref, hyp, settings.missing))
    others = [_other_texts(ref, other, found.batch.ids) for other in other_refs]
    if not whole:
        _choose(found, others, marks, settings)
    totals, shard = aligned.count_partly_aligned(found.batch, found.known, settings, progress)
    totals = totals.plus(Totals(fingerprint=_layout(found.batch, others, marks[0], settings)))
    chosen_paths = bool(others or matching.glm) or _offers_choices(found.batch.refs, marks[0])
    details = Details(chosen_paths, _groups(ref, shard, settings), found.attribution)
    return Score(
        totals, settings, found.missing, found.extra, Utterances([shard], settings), details
    )


def _as_given(texts: Any, name: str) -> Any:
    """A list of SegLST's dictionaries is read as its file would be."""
    texts = reusable(texts)
    return seglst.of_document(texts, name) if seglst.is_seglst(texts) else texts


def _layout(batch: Batch, others: list[list[str | None]], marks: Marks, settings: Settings) -> int:
    """A fingerprint of what the references' words leave out: choices, speakers and times."""
    texts = [text for each in others for text in each if text is not None]
    if marks.braces:
        texts += [text.translate(_BRACES_AS_WORDS) for text in batch.refs if has_choices(text)]
    matching = settings.matching
    turns = batch.ids if matching.speakers or matching.segments == BY_TIME else ()
    return aligned.fingerprint(texts, settings) + sum(int(checksum([str(x)]), 16) for x in turns)


def _with_segments(settings: Settings, ref: Texts, hyp: Texts) -> Settings:
    """The settings, saying how the hypothesis will be shared among segments, if it must be."""
    matching = settings.matching
    if matching.speakers or matching.segments:
        return settings
    if not (isinstance(ref, Transcripts) and (matching.uem or meet_by_recording(ref, hyp))):
        return settings
    by_time = getattr(hyp, "format", None) == "ctm" and len(ref.times) == len(ref)
    if not (by_time or meet_by_recording(ref, hyp)):
        return settings
    return settings._replace(matching=matching._replace(segments=BY_TIME if by_time else REALIGNED))


def _marks(texts: Texts, settings: Settings) -> Marks:
    matching = settings.matching
    format = texts.format if isinstance(texts, Transcripts) else "lines"
    braces = FORMATS[format].has_braces if matching.alternatives is None else matching.alternatives
    return Marks(braces, matching.optional_words, matching.fragments, matching.glm, format)


def _offers_choices(refs: Iterable[str], marks: Marks) -> bool:
    return marks.braces and any(map(has_choices, refs))


def _as_one_batch(pairing: Pairing) -> _Found:
    batch = reduce(_joined, pairing.batches)
    for position in range(len(batch.refs)):
        batch.pair(position)
    return _Found(batch, {}, pairing.missing, pairing.extra)


def _joined(first: Batch, second: Batch) -> Batch:
    return Batch([*first.ids, *second.ids], first.refs + second.refs, first.hyps + second.hyps)


def _other_texts(ref: Texts, other: Texts, ids: Sequence[Hashable]) -> list[str | None]:
    """Its text for each of the ids. It need not have one for all."""
    if isinstance(other, Transcripts):
        other = other.replace(unread_predictions=None)
    try:
        batch = _as_one_batch(pair_up(ref, other, "skip")).batch
    except InputError as error:
        raise InputError(f"with another reference in place of the hypotheses: {error}") from None
    by_id = dict(zip(batch.ids, batch.hyps, strict=True))
    return [by_id.get(key) for key in ids]


def _choose(
    found: _Found, others: list[list[str | None]], marks: tuple[Marks, Marks], settings: Settings
) -> None:
    """Align the pairs that have alternatives."""
    for position, (key, ref, hyp, *more) in enumerate(zip(*found.batch, *others, strict=True)):
        refs = [ref, *(text for text in more if text is not None)] if more else [ref]
        try:
            if len(refs) > 1 or not (
                is_plain(ref, marks[0], "ref") and is_plain(hyp, marks[1], "hyp")
            ):
                chosen = align_choices(refs, hyp, *marks, settings)
                found.known[position] = Aligned(key, ref, hyp, *chosen)
        except InputError as error:
            raise InputError(f"utterance {key!r}: {error}") from None


def _by_recording(settings: Settings, ref: Texts, hyp: Texts, marks: tuple[Marks, Marks]) -> _Found:
    matching = settings.matching
    turns, paired, extra = recordings.pair_sides(ref, hyp, matching)
    if not (matching.speakers or matching.segments):
        paired = [turn for each in paired for turn in _turn_by_turn(each)]
    missing: list[Hashable] = [
        turn.id for each in paired if each.spoken is None for turn in each.scored
    ]
    allow_missing(missing, settings.missing, getattr(hyp, "source", HYPOTHESES))
    if settings.missing == "skip":
        paired = [each for each in paired if each.spoken is not None]
    paired = [each for each in paired if each.scored]
    attribution = None
    pairs: list[Aligned] = []
    hyps: dict[Hashable, str] = {}
    if matching.speakers:
        pairs, attribution = _meetings(paired, marks, settings, getattr(ref, "source", REFERENCES))
    elif matching.segments == REALIGNED:
        pairs = [pair for each in paired for pair in _realigned(each, marks, settings)]
    else:
        hyps = {key: text for each in paired for key, text in _shared_out(each, settings)}
    by_id = {pair.id: pair for pair in pairs}
    hyps |= {pair.id: pair.hyp for pair in pairs}
    scored = [turn for turn in turns if turn.id in hyps]
    ids: list[Hashable] = [turn.id for turn in scored]
    batch = Batch(ids, [turn.text for turn in scored], [hyps[key] for key in ids])
    known = {position: by_id[key] for position, key in enumerate(ids) if key in by_id}
    return _Found(batch, known, missing, extra, attribution)


def _turn_by_turn(recording: Recording) -> list[Recording]:
    """For a hypothesis that has the reference's own segments."""
    by_id = {each.id: [each] for each in recording.spoken or ()}
    return [Recording(recording.name, [turn], by_id.get(turn.id)) for turn in recording.scored]


def _shared_out(recording: Recording, settings: Settings) -> Iterable[tuple[str, str]]:
    turns, words = recording.turns, recording.spoken or []
    # sclite also throws away the words in the gap before an ignored segment.
    if settings.aligner != "sclite":
        turns, words = recording.scored, timed.without_ignored(turns, words)
    return [
        (turn.id, " ".join([word.text for word in share]))
        for turn, share in zip(turns, timed.share_out(turns, words), strict=True)
        if not turn.ignored
    ]


def _realigned(
    recording: Recording, marks: tuple[Marks, Marks], settings: Settings
) -> list[Aligned]:
    from misheard.scoring.resegment import resegment

    turns = recording.scored
    texts = [turn.text for turn in turns]
    spoken = timed.without_ignored(recording.turns, recording.spoken or [])
    hyp = " ".join([each.text for each in spoken])
    if is_plain(hyp, marks[1], "hyp") and all(is_plain(text, marks[0], "ref") for text in texts):
        shares = resegment(texts, hyp, settings)
        found = [(text, *share) for text, share in zip(texts, shares, strict=True)]
    else:
        from misheard.scoring.chosen_segments import resegment_choices

        found = resegment_choices(texts, hyp, *marks, settings)
    return [
        Aligned(turn.id, turn.text, share, alignment, (text, share))
        for turn, (text, share, alignment) in zip(turns, found, strict=True)
    ]


def _meetings(
    paired: list[Recording], marks: tuple[Marks, Marks], settings: Settings, source: str
) -> tuple[list[Aligned], Any]:
    from misheard.scoring.meetings.attribution import Attribution
    from misheard.scoring.meetings.recording import score_recording

    pairs, results = [], {}
    for each in paired:
        turns = each.scored
        spoken = timed.without_ignored(each.turns, each.spoken or [])
        if settings.matching.speakers != "orc" and not all(turn.speaker for turn in turns):
            raise InputError(
                f"{source} does not name a speaker for each segment of {each.name!r}; "
                "give references in stm or SegLST, or with a speaker column"
            )
        for side, side_marks in zip((turns, spoken), marks, strict=True):
            _require_distinct_names(each.name, side)
            if _offers_choices((segment.text for segment in side), side_marks):
                raise InputError(
                    f"{each.name!r} has alternatives, which --speakers cannot choose among; write "
                    "one of each, or pass --no-alternatives to score the braces' words as text"
                )
        found, results[each.name] = score_recording(turns, list(map(_voiced, spoken)), settings)
        pairs += found
    return pairs, Attribution(results)


def _require_distinct_names(recording: str, segments: list[Segment]) -> None:
    """A slip in one speaker's name would make two speakers, and many errors."""
    seen: dict[str, str] = {}
    for name in dict.fromkeys(each.speaker for each in segments if each.speaker):
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".:")
        if seen.setdefault(key, name) != name:
            raise InputError(
                f"{recording!r} has the speakers {seen[key]!a} and {name!a}; spell them alike if "
                "they are one person, or further apart if they are two"
            )


def _voiced(segment: Segment) -> Segment:
    """A ctm names no speakers, so each of its channels is one."""
    return segment if segment.speaker else segment._replace(speaker=segment.channel or "1")


def _groups(ref: Texts, shard: Shard, settings: Settings) -> dict[str, dict[str, Counts]]:
    if not isinstance(ref, Transcripts) or not ref.segments or ref.format == "ctm":
        return {}
    turns: dict[Hashable, Segment] = {turn.id: turn for turn in ref.segments}
    members: dict[str, dict[str, list[Counts]]] = {"speaker": {}, "label": {}}
    for utterance in Utterances([shard], settings):
        if turn := turns.get(utterance.id):
            for by, names in (("speaker", [turn.speaker]), ("label", turn.labels)):
                for name in filter(None, names):
                    members[by].setdefault(name, []).append(utterance)
    return {
        by: {name: pool(counts) for name, counts in found.items()}
        for by, found in members.items()
        if found
    }
