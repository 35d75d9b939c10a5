"""What in a folder of results is references, what is a system's, and what is neither."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.audio.audio_files import is_audio
from misheard.formats.folder import candidate_files
from misheard.formats.format_table import Request
from misheard.formats.one_recording import beginnings, recording_name
from misheard.formats.reading import read_source
from misheard.formats.source import Source

_REFERENCES = ("ref", "refs", "reference", "references")
_ABOUT_FILES = ("readme", "license", "licence")
_KALDI_FILES = ("utt2spk", "spk2utt", "utt2dur", "segments")
_NOT_TRANSCRIPTS = (
    *".md .html .pdf .png .jpg .tex .docx .toml .yaml .yml .ini .log .scp .uem .glm".split(),
    *".py .sh .ipynb .db .zip .bak .orig ~".split(),
)
_BESIDE_RESULTS = re.compile(r"(?i)(?:.*[-_. ])?(?:notes|metadata)|note|meta|config|logs?|todo")


def entries(folder: Path) -> list[Path]:
    """What in a folder may be transcripts. A folder of audio, say, is not."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    return [
        path
        for path in sorted(folder.iterdir())
        if _may_be_transcripts(path)
        and (path.is_file() or any(map(_may_be_transcripts, map(Path, candidate_files(str(path))))))
    ]


def _may_be_transcripts(path: Path) -> bool:
    name = path.name.lower()
    if name.partition(".")[0] in _ABOUT_FILES or recording_name(name) in _KALDI_FILES:
        return False
    return not (name.startswith((".", "~$")) or name.endswith(_NOT_TRANSCRIPTS) or is_audio(name))


def name_of(path: Path) -> str:
    """The system or set that a file or folder stands for."""
    return path.name if path.is_dir() else recording_name(path.name.removesuffix(".result"))


def is_references(path: Path) -> bool:
    return name_of(path).lower() in _REFERENCES


def is_beside_results(path: Path) -> bool:
    """Whether its name says that it is about the results, as notes and metadata are."""
    return bool(_BESIDE_RESULTS.fullmatch(name_of(path)))


def is_reserved(path: Path) -> bool:
    """Whether a file of this name would not be taken for a system's."""
    return is_references(path) or is_beside_results(path) or not _may_be_transcripts(path)


def holds_sets(ref: Path) -> bool:
    """Whether these references are a folder with a file for each set, not for each recording."""
    if not ref.is_dir():
        return False
    each_alone = (_references(x) for x in entries(ref) if not is_beside_results(x))
    return all(x and x.keyed and len(x) > 1 for x in each_alone) and _references(ref) is None


def unrelated_folders(ref: Path, systems: Iterable[Path]) -> list[Path]:
    """The folders, such as one of keywords, with no response and no reference's name."""
    folders = [each for each in systems if each.is_dir()]
    if not (folders and (refs := _references(ref))):
        return []
    known = {"text", *(name for key in refs for name in beginnings(str(key).rpartition("/")[2]))}

    def may_be_heard(path: str, folder: Path) -> bool:
        # A vendor may name its response after the job.
        names = map(recording_name, Path(path).relative_to(folder).parts)
        return path.endswith(".json") or any(known.intersection(beginnings(x)) for x in names)

    return [x for x in folders if not any(may_be_heard(y, x) for y in candidate_files(str(x)))]


def _references(path: Path) -> Transcripts | None:
    try:
        return read_source(Source(path, "utf-8"), None, Request({"ref": None}), "lines")
    except InputError:
        return None  # Reading them with the set's options will tell what is wrong, if anything is.
