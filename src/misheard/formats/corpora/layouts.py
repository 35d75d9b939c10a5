"""Where each corpus keeps its transcripts, from any folder that a user might point at."""

from __future__ import annotations

from pathlib import Path

from misheard.errors import InputError

# The pattern of each corpus's files, and how many folders down they may lie.
_LAYOUTS = {
    "librispeech": ("[0-9]*-[0-9]*.trans.txt", 4),
    "aishell": ("aishell_transcript_v*.txt", 2),
    "wenetspeech": ("WenetSpeech.json", 1),
    "commonvoice": ("*.tsv", 2),
}
COMMON_VOICE_SPLITS = ("train", "dev", "test", "validated", "invalidated", "other")


def corpus_at(path: str) -> str | None:
    return next((corpus for corpus in _LAYOUTS if find_files(path, corpus)), None)


def corpus_files(path: str, corpus: str) -> list[Path]:
    """The corpus's files in a folder. A file stands for itself, whatever it is called."""
    files = find_files(path, corpus) if Path(path).is_dir() else [Path(path)]
    if not files:
        raise InputError(
            f"{path} has no {_LAYOUTS[corpus][0]} of that corpus; give the folder it unpacked to"
        )
    return files


def find_files(path: str, corpus: str) -> list[Path]:
    pattern, depth = _LAYOUTS[corpus]
    if not Path(path).is_dir():
        return [Path(path)] if Path(path).match(pattern) else []
    for level in range(depth + 1):
        files = sorted(Path(path).glob("*/" * level + pattern))
        # Archives made on macOS hide a ._ file beside each real one.
        files = [file for file in files if not file.name.startswith(".")]
        if corpus == "commonvoice":
            files = [file for file in files if _is_common_voice(file)]
        if files:
            return files
    return []


def _is_common_voice(file: Path) -> bool:
    if file.stem not in COMMON_VOICE_SPLITS and not file.stem.startswith("ss-corpus-"):
        return False
    with file.open("rb") as stream:
        return b"client_id" in stream.readline(1000)
