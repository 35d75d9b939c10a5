"""Hypotheses as lines that the readers give back unchanged."""

from __future__ import annotations

import json
from collections.abc import Mapping

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.audio.audio_files import is_audio
from misheard.formats.format_table import BY_EXTENSION, Request
from misheard.formats.reading import read_source
from misheard.formats.source import Source, extension_of

_JSON_FORMATS = ("json", "jsonl")

# For each id, the further keys of its line in JSON Lines.
Details = Mapping[str, Mapping[str, object]]


class _Draft(Source):
    """Lines that are not in their file yet."""

    def __init__(self, path: str, lines: list[str]) -> None:
        super().__init__(path, "utf-8")
        self.is_folder = False
        self._lines, self._unread = lines.copy(), iter(())


def require_writable(path: str) -> None:
    """Refuse a name whose extension promises another format than the one that is written."""
    sample = {"u1": "a"}
    if (
        is_audio(path)
        or path.lower().endswith(".gz")
        or _named_format(path) not in (None, *_JSON_FORMATS)
        or not _reads_back(_json_lines(sample), sample, path)
    ):
        raise InputError(f"cannot write the format that {path} names; end it in .txt or .jsonl")


def names_json(path: str) -> bool:
    return _named_format(path) in _JSON_FORMATS


def hypothesis_lines(
    texts: Mapping[str, str], path: str, details: Details | None = None
) -> tuple[list[str], bool]:
    """`id text` lines; or JSON Lines, if the name asks for them or nothing else reads back.

    The second value is whether they are JSON Lines that the name did not ask for.
    """
    if names_json(path):
        return _json_lines(texts, details), False
    lines = [f"{key} {text}".rstrip() for key, text in texts.items()]
    if "".join(texts).isprintable() and _reads_back(lines, texts, path):
        return lines, False
    return _json_lines(texts, details), True


def _named_format(path: str) -> str | None:
    return BY_EXTENSION.get(extension_of(path))


def _json_lines(texts: Mapping[str, str], details: Details | None = None) -> list[str]:
    rows = ({"id": key, "text": texts[key], **(details or {}).get(key, {})} for key in texts)
    return [json.dumps(row, ensure_ascii=False, default=float) for row in rows]


def _reads_back(lines: list[str], texts: Mapping[str, str], path: str) -> bool:
    if any("\n" in line or "\r" in line for line in lines):
        return False
    ids = Transcripts([*texts], [""] * len(texts), source=path, format="kaldi")
    try:
        found = read_source(_Draft(path, lines), None, Request({"hyp": None}), other=ids)
    except InputError:
        return False
    return found.keyed and found.ids == ids.ids and found.texts == [*texts.values()]
