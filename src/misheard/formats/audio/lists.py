"""Any list of audio, as clips and whatever references come with them."""

from __future__ import annotations

import json
import os
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from misheard.data import columns
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError, examples, quote
from misheard.formats.audio import wav_scp
from misheard.formats.audio.audio_files import audio_files, is_audio, locate
from misheard.formats.audio.embedded import unpack_audio
from misheard.formats.corpora.layouts import corpus_at
from misheard.formats.detect import structured_format
from misheard.formats.format_table import FORMATS, Request
from misheard.formats.one_recording import recording_name
from misheard.formats.plain.kaldi import gather
from misheard.formats.reading import read, read_source
from misheard.formats.sniffing import is_parquet
from misheard.formats.source import Source
from misheard.formats.tables import headers

MANIFEST = "manifest.jsonl"
_REFERENCE_FILES = ("text", "ref.txt", "text.txt")
# FunASR's manifests have the audio under "source".
_AUDIO_COLUMNS = (*columns.AUDIO, "source")
_KINDS = "give a wav.scp, a manifest with a column such as audio_filepath, or a folder of audio"


class Recording(NamedTuple):
    """An absolute path; or a shell command, the folder to run it in, and its output if known."""

    location: str
    run_in: str | None = None
    output: bytes = b""


class Clip(NamedTuple):
    """A recording, or a part of it in seconds. Without a channel, all are mixed."""

    id: str
    recording: Recording
    start: float = 0.0
    end: float | None = None
    channel: int | None = None


class Listing(NamedTuple):
    """A list's clips and references, the `files` that were read, and the `folder` of utt2spk."""

    clips: list[Clip]
    references: Transcripts | None
    files: list[str]
    folder: str | None = None


def read_listing(
    path: str, request: Request, allow_commands: bool, encoding: str, working: str
) -> Listing:
    scp = os.path.join(path, "wav.scp")
    source = Source(scp if os.path.isfile(scp) else path, encoding)
    manifest = os.path.join(path, MANIFEST)
    if source.is_folder and not corpus_at(path):
        if os.path.isfile(manifest):
            return _manifest(Source(manifest, encoding), "jsonl", request, working)
        if is_parquet(source, request) and not audio_files(path):
            return _manifest(source, "parquet", request, working)
        listing = _folder(path, encoding)
    elif source.is_plain_file and is_audio(path):
        listing = Listing([Clip(_name(path), _file(path))], None, [])
    elif source.extension == ".scp":
        listing = _kaldi(source, allow_commands, working)
    else:
        format = structured_format(source, request)
        if format is not None:
            return _manifest(source, format, request, working)
        listing = _text_file(source, allow_commands, working)
    if request.split is not None:
        raise InputError(f"{path} has no splits; leave out --split")
    if request.named():
        raise InputError(f"{path} has no column {request.named()[0]!r}; leave that option out")
    return listing


def _file(path: str) -> Recording:
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        raise InputError(f"this locale cannot spell {quote(path, 200)}; set PYTHONUTF8=1") from None
    return Recording(os.path.join(os.getcwd(), path))


def _name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0].strip() or recording_name(path)


def _named(paths: list[str], root: str) -> list[Clip]:
    """A clip for each file. Its id is the file's name, or its path if names repeat."""
    ids = [_name(path) for path in paths]
    if len(set(ids)) < len(ids):
        relative = [_relative(path, root).replace(os.sep, "/") for path in paths]
        ids = [os.path.splitext(path)[0] for path in relative]
        ids = ids if len(set(ids)) == len(ids) else relative
    return [Clip(key, _file(path)) for key, path in zip(ids, paths, strict=True)]


def _relative(path: str, root: str) -> str:
    try:
        return os.path.relpath(path, root)
    except ValueError:  # on Windows, it is on another drive
        return path


def _folder(folder: str, encoding: str) -> Listing:
    paths = audio_files(folder)
    if not paths:
        raise InputError(f"{folder} has no audio files; {_KINDS}")
    references = _references_in(folder, encoding)
    stems = [os.path.splitext(path)[0] for path in paths]
    if references is None and any(
        os.path.isfile(stem + ending) for stem in stems for ending in (".txt", ".lab")
    ):
        references = read(folder, format="folder", encoding=encoding)
    return Listing(_named(paths, folder), references, [], folder)


def _references_in(folder: str, encoding: str) -> Transcripts | None:
    paths = (os.path.join(folder, name) for name in _REFERENCE_FILES)
    path = next((path for path in paths if os.path.isfile(path) and os.path.getsize(path)), None)
    if path is None:
        return None
    request = Request({"ref": None}, alone=True)
    source = Source(path, encoding)
    return read_source(source, structured_format(source, request) or "kaldi", request)


def _kaldi(source: Source, allow_commands: bool, working: str) -> Listing:
    entries = wav_scp.read_wav_scp(source, allow_commands)
    folder, name = os.path.split(source.name)
    # Another list in the folder may be of other audio than its `segments` and `text` describe.
    is_data_folder = name.lower().removesuffix(".gz") == "wav.scp"
    files = [source.name]
    if is_data_folder and os.path.isfile(segments := os.path.join(folder, "segments")):
        entries = wav_scp.read_segments(Source(segments, source.encoding), entries)
        files.append(segments)
    recordings = {
        entry: Recording(entry[:-1].rstrip(), os.path.abspath(working))
        if wav_scp.is_command(entry)
        else _file(locate(entry, source.name, working))
        for entry in set(entries.texts)
    }
    clips = [Clip(key, recordings[entries[key]], **entries.metadata[key]) for key in entries]
    if not is_data_folder:
        return Listing(clips, None, files)
    return Listing(clips, _references_in(folder, source.encoding), files, folder)


def _text_file(source: Source, allow_commands: bool, working: str) -> Listing:
    """Read a list of paths, one a line, or a wav.scp under another name."""
    head = [line.strip() for _, line in source.head(headers.TITLE_ROWS)]
    if not any(is_audio(line) or wav_scp.is_command(line) for line in head):
        raise InputError(f"{source.name} names no audio; {_KINDS}")
    all_have_spaces = all(" " in line or "\t" in line for line in head)
    if all_have_spaces and not any(_exists(line, source, working) for line in head):
        return _kaldi(source, allow_commands, working)
    rows = ((number, line.strip(), "") for number, line in source.drain_filled())
    paths = [locate(path, source.name, working) for path in gather(source, "lines", rows)]
    return Listing(_named(paths, os.path.dirname(source.name) or "."), None, [source.name])


def _exists(path: str, source: Source, working: str) -> bool:
    return os.path.isfile(locate(path, source.name, working))


def _manifest(source: Source, format: str, request: Request, working: str) -> Listing:
    rows, has_texts = _rows(source, format, request)
    if format == "parquet" and (unpacked := unpack_audio(source, request.split)):
        return _embedded(source, rows, has_texts, unpacked)
    found = columns.matching(rows.fields, _AUDIO_COLUMNS)
    # Of "file" and "audio", say, the one that holds whole paths.
    found.sort(key=lambda name: not _exists(str(rows.fields[name][0]), source, working))
    if not has_texts or (not found and all(map(is_audio, rows.texts))):
        paths, has_texts = rows.texts, False
    elif found:
        paths = rows.fields[found[0]]
    else:
        raise InputError(f"{source.name} names no audio; {_KINDS}")
    named = [row for row, path in enumerate(paths) if isinstance(path, str) and path.strip()]
    if len(named) < len(rows):
        # A corpus may be unpacked in part.
        if not (rows.is_corpus and named):
            unnamed = sorted(set(range(len(rows))) - set(named))
            shown = examples(rows.ids[row] for row in unnamed)
            raise InputError(f"{source.name} names no audio for {shown}; give each row a path")
        rows, paths = rows.select(named), [paths[row] for row in named]
    paths = [path.strip() for path in paths]
    spans = _spans(rows, paths)
    if not rows.keyed:
        pairs = zip(paths, spans, strict=True)
        ids = [f"{path}@{start:.10g}" if start else path for path, (start, _) in pairs]
        rows = rows.with_ids(ids)
        if len(set(ids)) < len(ids):
            repeated = Counter(ids).most_common(1)[0][0]
            raise InputError(f"{source.name} lists {quote(repeated)} twice; give each row an id")
    files = {
        path: _file(path if rows.is_corpus else locate(path, source.name, working))
        for path in set(paths)
    }
    clips = [
        Clip(key, files[path], *span) for key, path, span in zip(rows, paths, spans, strict=True)
    ]
    labelled = has_texts and any(map(str.strip, rows.texts))
    return Listing(clips, rows if labelled else None, [source.name])


def _embedded(
    source: Source, rows: Transcripts, has_texts: bool, paths: list[str | None]
) -> Listing:
    """The listing of rows that each hold their whole clip, whatever times they give."""
    if len(paths) != len(rows) or None in paths:
        absent = (key for key, path in zip(rows, paths, strict=False) if path is None)
        shown = examples(absent) or "some rows"
        raise InputError(f"{source.name} has no audio for {shown}; store it in every row")
    clips = [Clip(key, _file(path or "")) for key, path in zip(rows, paths, strict=True)]
    labelled = has_texts and any(map(str.strip, rows.texts))
    return Listing(clips, rows.with_ids(rows.ids) if labelled else None, [source.name])


def _rows(source: Source, format: str, request: Request) -> tuple[Transcripts, bool]:
    """The rows with their references; or else with their paths for texts."""
    if format == "json" and _is_one_row(source):
        format = "jsonl"
    try:
        return read_source(source, format, request), True
    except InputError:
        if request.sides["ref"] is not None or source.is_pipe or not FORMATS[format].has_columns:
            raise
        for name in _AUDIO_COLUMNS:
            with suppress(InputError):
                by_path = request._replace(sides={"ref": name})
                rows = read_source(Source(source.name, source.encoding), format, by_path)
                if not columns.matching(rows.fields, columns.REF + columns.TEXT):
                    return rows, False
        raise


def _is_one_row(source: Source) -> bool:
    """Whether the file is one row of JSON Lines, which can look like a map from id to text."""
    lines = source.head(2)
    with suppress(ValueError, RecursionError):
        row = json.loads(lines[0][1]) if len(lines) == 1 else None
        return isinstance(row, dict) and bool(columns.matching(row, _AUDIO_COLUMNS))
    return False


def _spans(rows: Transcripts, paths: list[str]) -> list[tuple[float, float | None]]:
    """Each row's start and end. A duration cuts a file only if rows share it or have starts."""
    uses = Counter(paths)
    starts, ends, durations = (
        _seconds(rows, names) for names in (columns.START, columns.END, columns.DURATION)
    )
    are_segments = any(start is not None for start in starts)
    spans = []
    for path, start, end, duration in zip(paths, starts, ends, durations, strict=True):
        if end is None and duration is not None and (are_segments or uses[path] > 1):
            end = (start or 0.0) + duration
        spans.append((start or 0.0, end))
    return spans


def _seconds(rows: Transcripts, names: tuple[str, ...]) -> list[float | None]:
    found = columns.matching(rows.fields, names)
    values = rows.fields[found[0]] if found else [None] * len(rows)
    numbers = [as_number(value) for value in values]
    for key, value, number in zip(rows.ids, values, numbers, strict=True):
        if value not in (None, "") and (number is None or not 0 <= number < float("inf")):
            raise InputError(
                f"{rows.source}: the {found[0]} of {quote(key)} is {quote(value)}; "
                "give seconds, such as 1.5"
            )
    return numbers
