"""A folder with a file for each recording, whose name is the id."""

from __future__ import annotations

import os
import re
from collections import Counter
from itertools import chain

from misheard.data.origin import Origin
from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats import detect, format_table, one_recording
from misheard.formats.format_table import Request
from misheard.formats.plain import id_detection
from misheard.formats.source import Source, files_below

_OF_FORMATS = (format.extensions for format in format_table.formats_for("") if format.in_folders)
EXTENSIONS = (".txt", ".lab", *chain.from_iterable(_OF_FORMATS))
TIMED_EXTENSIONS = (".stm", ".ctm")
_REFERENCE_LABEL = r"(?i)[-_.](?:ref|reference|gt|truth|human|transcript)$"
_NOT_TRANSCRIPTS = ("readme", "license", "licence")


def read(source: Source, request: Request) -> list[Transcripts]:
    files = [Source(path, source.encoding) for path in candidate_files(source.name)]
    files = [file for file in files if file.extension in (*EXTENSIONS, *TIMED_EXTENSIONS)]
    files = [file for file in files if _kind(file) == request.preferred_format] or files
    if {file.extension for file in files} in ({".stm"}, {".ctm"}):
        return [_timed(source, files)]
    files = [file for file in files if file.extension in EXTENSIONS and not _is_report(file)]
    if not files:
        raise InputError(
            f"{source.name} is a folder with no transcripts; it should have a file for each "
            f"recording ({', '.join(EXTENSIONS)})"
        )
    keys = _ids(source.name, [file.name for file in files])
    [(commonest, count)] = Counter(keys).most_common(1)
    if count > 1:
        first, second, *_ = (
            file for file, key in zip(files, keys, strict=True) if key == commonest
        )
        option = "--hyp-format" if "hyp" in request.sides else "--format"
        raise InputError(
            f"{first.name} and {second.name} are the same recording; keep one, or choose a kind "
            f"with {option} {_kind(first)} or {option} {_kind(second)}"
        )
    named = zip(files, keys, strict=True)
    request = request._replace(id_column=None)
    found = [_recording(file, key.rpartition("/")[2], request) for file, key in named]
    if turns := [each for each in found if each.format == "seglst"]:
        return [_meetings(source, turns, len(found))]
    texts = {key: each.texts[0] for key, each in zip(keys, found, strict=True)}
    segments = [
        segment._replace(id=key, recording=key)
        for key, each in zip(keys, found, strict=True)
        for segment in each.segments
    ]
    sent = [each.fields.get(one_recording.SENT_AS, [""])[0] for each in found]
    fields = {one_recording.SENT_AS: sent} if any(sent) else {}
    whole = Transcripts.of_recordings(texts, segments, source.name, "folder")
    origin = Origin(
        has_text=any(each.has_text for each in found),
        labels=tuple(label for each in found for label in each.origin.labels),
        left_out=tuple(part for each in found for part in each.origin.left_out),
    )
    return [whole.replace(fields=fields, origin=origin)]


def named_as(refs: Transcripts, files: Transcripts) -> Transcripts:
    """A folder's texts under the references' names, unless half its files have those already.

    call1_deepgram and call1/asrOutput are call1, and so is the response for call1.wav.
    They also meet call1_checked, if every reference's name has that ending.
    """
    names = [*dict.fromkeys(refs.recordings.values())] or (refs.ids if refs.keyed else [])
    known = {one_recording.recording_name(name): name for name in names}
    named = {key for key in files if key in refs or one_recording.recording_name(key) in known}
    if len(named) >= len(files) / 2:
        return files
    ending = _shared_ending([*known]) or _REFERENCE_LABEL
    unlabelled = {re.sub(_REFERENCE_LABEL, "", short): name for short, name in known.items()}
    known = {re.sub(ending, "", short): name for short, name in known.items()} | unlabelled
    sent = files.fields.get(one_recording.SENT_AS) or [""] * len(files)
    found = [
        next((known[x] for x in (audio, *one_recording.beginnings(key)) if x in known), key)
        for key, audio in zip(files, sent, strict=True)
    ]
    if len(unlabelled) < len(names) or len({*found}) < len(found):
        return files
    renamed = files.with_ids(found)
    return renamed.replace(segments=[x._replace(recording=x.id) for x in renamed.segments])


def _shared_ending(names: list[str]) -> str:
    """A pattern for the words that end every one of several names, as _clean_text may."""
    endings = re.findall(r"(?=([-_. ][^\W\d_]{2}.*))", names[0]) if len(names) > 1 else []
    shared = (x for x in endings if all(name.endswith(x) for name in names))
    return next((f"{re.escape(ending)}$" for ending in shared), "")


def _meetings(folder: Source, files: list[Transcripts], count: int) -> Transcripts:
    """A folder of `count` SegLST files, such as CHiME's, which has one for each session."""
    turns = files[0].followed_by(*files[1:])
    if len(files) < count or len({*turns.ids}) < len(turns):
        raise InputError(
            f"{folder.name} has SegLST files, such as {files[0].source}, with repeated turns or "
            "beside files of another kind; keep one SegLST file for each session, and no others"
        )
    return turns.replace(source=folder.name)


def _timed(folder: Source, files: list[Source]) -> Transcripts:
    """A folder of stm or ctm files. Several ctm files of one recording are each a speaker's."""
    from misheard.formats.timed import ctm, parsing, stm

    if files[0].extension == ".stm":
        turns = [turn for file in files for turn in stm.read_turns(file)]
        return Transcripts.of_turns(turns, folder.name, "stm", has_alternatives=True)
    heard: dict[str, list[Segment]] = {
        one_recording.recording_name(file.name): [] for file in files
    }
    for file in files:
        heard[one_recording.recording_name(file.name)] += ctm.read_words(file)
    files_of = Counter(name for each in heard.values() for name in {x.recording for x in each})
    words = [
        word._replace(speaker=word.speaker or name) if files_of[word.recording] > 1 else word
        for name, each in heard.items()
        for word in map(parsing.without_remarks, each)
    ]
    if not words:
        raise folder.empty()
    return Transcripts.of_words(words, folder.name, "ctm", has_alternatives=True)


def _is_report(file: Source) -> bool:
    """Whether it is the summary that Azure puts beside a batch's transcripts."""
    return file.name.endswith("report.json") and "TranscriptionsCount" in "".join(file.opening)


def _kind(file: Source) -> str:
    return format_table.BY_EXTENSION.get(file.extension, "lines")


def candidate_files(folder: str) -> list[str]:
    return [
        path
        for path in files_below(folder)
        if os.path.basename(path).lower().split(".")[0] not in _NOT_TRANSCRIPTS
        # Word keeps such a file beside a document that is open.
        and not os.path.basename(path).startswith("~$")
    ]


def _ids(folder: str, paths: list[str]) -> list[str]:
    names = [one_recording.recording_name(path) for path in paths]
    # a.ref.nlp and b.ref.nlp, or a.zh-Hans.vtt and b.zh-Hans.vtt, are the recordings a and b.
    labels = {name.rpartition(".")[2] if "." in name else "" for name in names}
    if len(labels) == 1 and re.fullmatch(r"[^\W\d]+(?:-[^\W_]+)*", labels.pop()):
        names = [name.rpartition(".")[0] for name in names]
    return [
        os.path.relpath(os.path.join(os.path.dirname(path), name), folder).replace(os.sep, "/")
        for path, name in zip(paths, names, strict=True)
    ]


def _recording(file: Source, name: str, request: Request) -> Transcripts:
    # A recogniser that heard nothing may write an empty file.
    if not format_table.FORMATS[_kind(file)].is_binary and not file.head(1):
        return one_recording.as_recording(file.name, _kind(file), [])
    is_text = _kind(file) == "lines"
    is_named = is_text and request.preferred_format == "lines"
    format = None if is_named else detect.structured_format(file, request)
    if is_text and format != "typed" and (format is None or format_table.FORMATS[format].is_vague):
        return Transcripts([name], [_plain_text(file, name)], source=file.name, format="lines")
    [texts] = format_table.FORMATS[format or "lines"].read_sides(file, request)
    # In {"u1": "words"} the key names an utterance, but {"id": "7f3a", "text": ...} names a job.
    is_by_id = texts.id_column == "id" and not texts.fields and texts.column is None
    if texts.format != "seglst" and (len(texts) > 1 or (is_by_id and texts.ids != [name])):
        raise _not_one_recording(file)
    return texts


def _plain_text(file: Source, name: str) -> str:
    if len(file.head(2)) > 1 and id_detection.Starts(file).are_clearly_ids():
        raise _not_one_recording(file)
    text = "\n".join(file.lines()).strip()
    # It may start with its own id; but stop.txt may well start with "stop", and 1.txt with "1".
    repeats_id = (
        text.split(None, 1)[0] == name and id_detection.looks_like_id(name) and not name.isdigit()
    )
    return text[len(name) :].lstrip() if repeats_id else text


def _not_one_recording(file: Source) -> InputError:
    return InputError(
        f"{file.name} is not the transcript of one recording; if it lists utterances, give it "
        "instead of its folder; otherwise move it out"
    )
