"""A folder with a file for each recording, whose name is the id."""

from __future__ import annotations

import os
from collections import Counter

from misheard.errors import InputError
from misheard.formats import detect, recordings, registry
from misheard.formats.columns import Request
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts

_FORMATS = {
    ".txt": "lines",
    ".lab": "lines",
    ".srt": "srt",
    ".vtt": "vtt",
    ".json": "json",
    ".nlp": "nlp",
    ".tsv": "tsv",
}
_NOT_TRANSCRIPTS = ("readme", "license", "licence")


def parse(source: Source, request: Request) -> list[Transcripts]:
    files = [Source(path, source.encoding) for path in _paths(source.name)]
    files = [
        file
        for file in files
        if file.extension in _FORMATS and request.file_format in (None, _FORMATS[file.extension])
    ]
    if not files:
        raise InputError(
            f"{source.name} is a folder with no transcripts; it should have a file for each "
            f"recording ({', '.join(_FORMATS)})"
        )
    ids = _ids(source.name, [file.name for file in files])
    texts = [_text(file, key, request) for file, key in zip(files, ids, strict=True)]
    return [Transcripts(ids, texts, source=source.name, format="folder")]


def _paths(folder: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}; allow it, or move it")

    paths = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        paths += [
            os.path.join(parent, name)
            for name in names
            if not name.startswith(".") and name.lower().split(".")[0] not in _NOT_TRANSCRIPTS
        ]
    return sorted(paths)


def _ids(folder: str, paths: list[str]) -> list[str]:
    ids = [recordings.recording_name(path) for path in paths]
    # a.ref.nlp and b.ref.nlp are the recordings a and b.
    labels = {key.rpartition(".")[2] if "." in key else "" for key in ids}
    if len(labels) == 1 and labels.pop().replace("_", "").isalpha():
        ids = [key.rpartition(".")[0] for key in ids]
    if len(set(ids)) < len(ids):
        parents = (os.path.relpath(os.path.dirname(path), folder) for path in paths)
        ids = [
            os.path.normpath(os.path.join(parent, key)).replace(os.sep, "/")
            for parent, key in zip(parents, ids, strict=True)
        ]
    [(commonest, count)] = Counter(ids).most_common(1)
    if count > 1:
        first, second, *_ = (path for path, key in zip(paths, ids, strict=True) if key == commonest)
        raise InputError(
            f"{first} and {second} are the same recording; keep one, or choose a kind with "
            "--format, such as --format srt or, for .txt, --format lines"
        )
    return ids


def _text(file: Source, key: str, request: Request) -> str:
    """A recogniser that heard nothing may write an empty file."""
    if not file.head(1):
        return ""
    format = detect.structured_format(file, request) or "lines"
    if _FORMATS[file.extension] == "lines" and format not in ("srt", "vtt", "nlp"):
        return "\n".join(file.lines()).strip().removeprefix(f"{key} ").removeprefix(f"{key}\t")
    [texts] = registry.parse(file, format, request)
    if len(texts) > 1:
        raise InputError(
            f"{file.name} holds {len(texts)} utterances, not one recording; "
            "give that file instead of its folder, or move it out"
        )
    return texts.texts[0]
