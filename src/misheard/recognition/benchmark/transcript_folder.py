"""Write a benchmark's transcripts as a folder that `leaderboard` and the other commands read."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from misheard.analysis.comparison.leaderboard.folders import is_reserved
from misheard.errors import InputError
from misheard.formats.output import write_lines
from misheard.formats.writing import Details, hypothesis_lines
from misheard.recognition import json_rows
from misheard.recognition.benchmark.cells import Benchmark


def require_new_folder(folder: str) -> None:
    is_empty = os.path.isdir(folder) and not os.listdir(folder)
    if os.path.lexists(folder) and not is_empty:
        raise InputError(f"{folder} exists already; name a new folder for the transcripts")
    if not os.access(os.path.dirname(os.path.abspath(folder)), os.W_OK):
        raise InputError(f"cannot make {folder}; name a new folder in one that exists")


def write_transcripts(result: Benchmark, folder: str) -> None:
    """Write `SET/ref.jsonl` and `SET/MODEL.jsonl`. The folder appears whole, or not at all."""
    require_new_folder(folder)
    sets, models = _file_names(result.leaderboard.sets), _file_names(result.models)
    with TemporaryDirectory(dir=os.path.dirname(os.path.abspath(folder)), prefix=".") as parent:
        draft = os.path.join(parent, "transcripts")
        for cell in result.cells:
            os.makedirs(own := os.path.join(draft, sets[cell.set]), exist_ok=True)
            refs, heard = cell.score.ref, cell.transcription
            details = {key: json_rows.details(each) for key, each in heard.heard.items()}
            _write(own, "ref", refs, {key: {"speaker": x} for key, x in refs.speakers.items()})
            _write(own, models[cell.model], heard or dict.fromkeys(refs, ""), details)
        os.replace(draft, folder)


def _write(folder: str, name: str, texts: Mapping[str, str], details: Details) -> None:
    path = os.path.join(folder, f"{name}.jsonl")
    write_lines(path, hypothesis_lines(texts, path, details)[0], ())


def _file_names(names: Iterable[str]) -> dict[str, str]:
    """A name for each that any file system takes, that is no other's, and that is read back."""
    found: dict[str, str] = {}
    taken = set()
    for name in names:
        safe = re.sub(r"[^\w.=,+-]|^\.", "_", name)
        while safe.lower() in taken or is_reserved(Path(f"{safe}.jsonl")):
            safe = safe.replace(".", "_") + "_"
        taken.add(safe.lower())
        found[name] = safe
    return found
