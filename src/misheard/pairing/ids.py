"""Make two files' ids meet, where the files plainly describe the same utterances."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import product

from misheard.data import columns
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError, examples, plural, quote
from misheard.formats import one_recording
from misheard.formats.plain.id_detection import looks_like_id

RESEGMENT = "; for one long hypothesis against its pieces, add --resegment"

_NEARLY_ALL = 0.9
_Sides = tuple[Transcripts, Transcripts]


def join(refs: Transcripts, hyps: Transcripts) -> _Sides:
    """The two sides with ids that match; or without ids and equally long.

    Sides that meet by recording come back as they are.
    """
    if (refs.keyed and hyps.keyed and refs.ids == hyps.ids) or meet_by_recording(refs, hyps):
        return refs, hyps
    refs, hyps = _as_recordings(refs, hyps), _as_recordings(hyps, refs)
    if refs.is_recording and not refs.keyed:
        refs, hyps = _against_recording(refs, hyps)
    elif hyps.is_recording and not hyps.keyed:
        hyps, refs = _against_recording(hyps, refs)
    if not (refs.keyed and hyps.keyed):
        refs, hyps = _by_shared_column(refs, hyps)
    if refs.keyed and hyps.keyed:
        refs, hyps = _respelled(refs, hyps)
        if refs.caseless_ids or hyps.caseless_ids:
            hyps = _in_case_of(refs, hyps)
        return _splits_heard(refs, hyps), hyps
    _require_an_order(refs, hyps)
    if len(refs) != len(hyps):
        refs, hyps = _without_last_blank_lines(refs, hyps)
    return refs.replace(keyed=False), hyps.replace(keyed=False)


def meet_by_recording(refs: Transcripts, hyps: Transcripts) -> bool:
    """Whether the references are segments of recordings, which the hypotheses cut up otherwise."""
    if not (refs.has_text and hyps.has_text):
        return True
    if refs.lists_words or refs.lists_recordings:
        return False
    if not (refs.lists_turns or (hyps.lists_parts and refs.recordings and refs.times)):
        return False
    if hyps.lists_words:
        # Kaldi's ctm may name utterances, not recordings.
        others = {key for key in hyps if key not in refs}
        return len(others) == len(hyps) or not others.isdisjoint(refs.recordings.values())
    if hyps.lists_turns:
        # Without times, equal ids do not show that the turns are the same.
        return not (hyps.times and all(key in refs for key in hyps))
    if hyps.keyed:
        return not any(key in refs for key in hyps)
    return len(hyps) == 1 and len(refs) > 1


def _as_recordings(segments: Transcripts, other: Transcripts) -> Transcripts:
    """Segments that name their recording, as one text each, if the other side has recordings."""
    names = one_recording.possible_ids(other) if other.is_recording else other.ids
    if not columns.matching(segments.fields, columns.RECORDING):
        return segments
    if not set(names).isdisjoint(segments) or set(names).isdisjoint(segments.recordings.values()):
        return segments
    if segments.lists_words and not other.lists_words:
        from misheard.formats.timed.channels import without_copies

        kept = {word.id for word in without_copies(segments.segments, f"{segments.source}: ")}
        segments = segments.select([row for row, key in enumerate(segments) if key in kept])
    pieces: dict[str, list[str]] = {}
    for key in sorted(segments, key=lambda key: segments.times.get(key, (0, 0))):
        pieces.setdefault(segments.recordings.get(key, key), []).append(segments[key])
    texts = {name: "\n".join(each) for name, each in pieces.items()}
    parts = [
        each._replace(id=segments.recordings.get(each.id, each.id))
        for each in segments.segments
        if not each.ignored
    ]
    return Transcripts.of_recordings(texts, parts, segments.source, segments.format).replace(
        origin=segments.origin, id_column="recording_id", has_alternatives=segments.has_alternatives
    )


def under_one_id(ref: Transcripts, hyps: Iterable[object]) -> Transcripts:
    """A lone recording under the id that some system has for it, so that all have the same."""
    if ref.is_recording and not ref.keyed:
        for hyp in hyps:
            if isinstance(hyp, Transcripts) and hyp.keyed:
                # Scoring that system will say what is wrong with it.
                with suppress(InputError):
                    return _against_recording(ref, _as_recordings(hyp, ref))[0].replace(keyed=False)
    return ref


def _against_recording(recording: Transcripts, other: Transcripts) -> _Sides:
    if _is_bare_lines(other):
        return recording, one_recording.as_recording(other.source, other.format, other.texts)
    if not other.keyed:
        return recording, other
    for name in one_recording.possible_ids(recording):
        if name in other:
            return recording.with_ids([name]), other
        keys = [key for key in other if one_recording.recording_name(key) == name]
        if len(keys) == 1:
            return recording.with_ids(keys), other
    if len(other) > 1:
        raise InputError(
            f"{recording.source} is one recording, but {other.source} has no id "
            f"{recording.ids[0]!r} ({examples(other)}); name the file after its id, or, if those "
            "are the pieces of one recording, give them as plain lines"
        )
    return recording, other


def _is_bare_lines(texts: Transcripts) -> bool:
    return not (texts.keyed or texts.is_recording or texts.column)


def _in_case_of(refs: Transcripts, hyps: Transcripts) -> Transcripts:
    """Respell ids as the reference does. sclite ignores their case, so trn files vary in it."""
    unmatched = {key.lower(): key for key in refs if key not in hyps}
    return hyps.with_ids([key if key in refs else unmatched.pop(key.lower(), key) for key in hyps])


def _require_an_order(refs: Transcripts, hyps: Transcripts) -> None:
    """Refuse to pair by position where the order of the texts may mean nothing."""
    if refs.lacks_ids or hyps.lacks_ids:
        keyed, bare = (refs, hyps) if hyps.lacks_ids else (hyps, refs)
        ref_format, hyp_format = ("kaldi", "lines") if keyed is refs else ("lines", "kaldi")
        hint = RESEGMENT if len(hyps) == 1 and len(refs) > 1 else ""
        raise InputError(
            f"{keyed.source} seems to have ids ({examples(keyed)}) but {bare.source} does not; "
            f"add them, pass --format {ref_format} --hyp-format {hyp_format} to pair by position, "
            f"or --format lines if neither has ids{hint}"
        )
    for folder, other in ((refs, hyps), (hyps, refs)):
        if folder.lists_recordings and len(folder) > 1:
            raise InputError(
                f"the recordings in {folder.source} have no order, and {other.source} has no ids; "
                f"start each of its texts with the file's name ({examples(folder)})"
            )


def _by_shared_column(refs: Transcripts, hyps: Transcripts) -> _Sides:
    """Both sides under ids from columns of no known name, if they hold the same names.

    Otherwise the rows pair by position, unless such columns show that to be wrong.
    """
    pairs = [*product(_id_columns(refs), _id_columns(hyps))]
    for ours, theirs in pairs:
        if ours.are_names() and theirs.are_names():
            keyed = _respelled(ours.given_to(refs), theirs.given_to(hyps))
            if _mostly_shared(keyed[0].ids, keyed[1].ids):
                return keyed
    if any(ours.values == theirs.values and ours.column == theirs.column for ours, theirs in pairs):
        return refs, hyps
    for ours, theirs in pairs:
        is_moved = ours.values != theirs.values and _mostly_shared(ours.values, theirs.values)
        if is_moved or (ours.look_like_ids() and theirs.look_like_ids()):
            raise InputError(
                f"{refs.source} ({ours}) and {hyps.source} ({theirs}) seem to have ids, which "
                "differ row by row; name their column with --id-column, or remove it to pair "
                "by position"
            )
    return refs, hyps


class _IdColumn:
    """Values that may be ids, and their column; it is None if they already are the ids."""

    def __init__(self, values: list[str], column: str | None) -> None:
        self.values, self.column = values, column

    def are_names(self) -> bool:
        # Numbers may be row numbers or durations, which match without meaning to.
        is_word = (value and as_number(value) is None for value in self.values)
        return self.column is None or (all(is_word) and len({*self.values}) == len(self.values))

    def look_like_ids(self) -> bool:
        return self.are_names() and (self.column is None or all(map(looks_like_id, self.values)))

    def given_to(self, texts: Transcripts) -> Transcripts:
        return texts.with_ids(self.values, self.column)

    def __str__(self) -> str:
        return (f"column {quote(self.column)}: " if self.column else "") + examples(self.values)


def _id_columns(texts: Transcripts) -> list[_IdColumn]:
    """The ids; or else the columns in which nearly every row has a value of its own."""
    if texts.keyed:
        return [_IdColumn(texts.ids, None)]
    found = []
    for name, cells in texts.fields.items():
        if columns.plain(name) in columns.SPEAKER + columns.SPLIT + columns.REF + columns.TEXT:
            continue
        values = [str(x).strip() if isinstance(x, str | int | float) else "" for x in cells]
        distinct = len({*values} - {""})
        if distinct and distinct > _NEARLY_ALL * len(texts) - 1:
            found.append(_IdColumn(values, name))
    return found


def _mostly_shared(ours: list[str], theirs: list[str]) -> bool:
    return len({*ours} & {*theirs}) > min(len(ours), len(theirs)) / 2


def _respelled(refs: Transcripts, hyps: Transcripts) -> _Sides:
    """Both sides under shorter ids, if more of them then match: audio/u1.wav stands for u1."""
    in_folder = refs.lists_recordings or hyps.lists_recordings
    if not in_folder and (refs.ids[0] == hyps.ids[0] or not set(refs.ids).isdisjoint(hyps.ids)):
        return refs, hyps
    ours, theirs = ([one_recording.recording_name(key) for key in side] for side in (refs, hyps))
    spellings = [(refs.ids, hyps.ids), (ours, theirs)]
    if not {*ours} & {*theirs}:
        # Only one side loses an ending, since u-1 is not u-2.
        spellings += [
            (refs.ids, _without_endings(hyps.ids)),
            (_without_endings(refs.ids), hyps.ids),
            *((names, theirs) for names in _audio_names(refs)),
            *((ours, names) for names in _audio_names(hyps)),
        ]
    ours, theirs = max(spellings, key=lambda pair: _count_shared(*pair))
    if ours is refs.ids and theirs is hyps.ids:
        return refs, hyps
    return refs.with_ids(ours), hyps.with_ids(theirs)


def _audio_names(texts: Transcripts) -> list[list[str]]:
    """For each column of audio paths, the names of the files."""
    found = (texts.fields[name] for name in columns.matching(texts.fields, columns.AUDIO))
    return [[one_recording.recording_name(str(path)) for path in paths] for paths in found]


def _without_endings(ids: list[str]) -> list[str]:
    """Ids without the number that icefall adds, or the language that ends a subtitle's name."""
    return [re.sub(r"(?:-\d+|\.[a-z]{2,3}(?:-[A-Za-z\d]{2,8})*)$", "", key) for key in ids]


def _count_shared(ours: list[str], theirs: list[str]) -> int:
    are_distinct = len({*ours}) == len(ours) and len({*theirs}) == len(theirs)
    return len({*ours} & {*theirs}) if are_distinct else -1


def _splits_heard(refs: Transcripts, hyps: Transcripts) -> Transcripts:
    """Of a whole corpus, just the splits that the hypotheses are from."""
    if not refs.is_corpus:
        return refs
    heard = {refs.splits.get(key) for key in hyps if key in refs}
    rows = [row for row, key in enumerate(refs) if refs.splits.get(key) in heard]
    return refs.select(rows) if 0 < len(rows) < len(refs) else refs


def _length_to_last_text(side: Transcripts) -> int:
    length = len(side)
    while _is_bare_lines(side) and length > 1 and not side.texts[length - 1].strip():
        length -= 1
    return length


def _without_last_blank_lines(refs: Transcripts, hyps: Transcripts) -> _Sides:
    """Both sides made equally long, if only the blank lines that end a file are in the way."""
    length = max(_length_to_last_text(refs), _length_to_last_text(hyps))
    if length <= min(len(refs), len(hyps)):
        return refs.select(range(length)), hyps.select(range(length))
    hint = RESEGMENT if len(hyps) == 1 else ""
    raise InputError(
        f"unequal lengths: {refs.source} has {plural(len(refs), 'utterance')} but {hyps.source} "
        f"has {len(hyps)}, and without ids in both they pair by position; give each utterance one "
        "line in both, blank if nothing was said, or give ids (with --format kaldi, if they look "
        f"like words){hint}"
    )
