"""A folder of Parquet files that make one table, as Hugging Face and Spark write them."""

from __future__ import annotations

import os
import re

from misheard.errors import InputError, examples, quote
from misheard.formats.walking import files_below

_NUMBERED = re.compile(r"(.+?)-\d+-of-(\d+)")


def find_shards(folder: str, split: str | None) -> tuple[str | None, list[str]]:
    """The files of one split, and its name if it is the one asked for and they are named for it."""
    parts: dict[str, list[str]] = {}
    for path in files_below(folder):
        if path.lower().endswith(".parquet"):
            parts.setdefault(_part(os.path.relpath(path, folder)), []).append(path)
    if not parts:
        raise InputError(f"{folder} has no .parquet file; check the path, or leave out --format")
    wanted = (split or "/").lower()
    named = [name for name in parts if f"/{name.lower()}".endswith(f"/{wanted}")]
    if len(chosen := named or [*parts]) > 1:
        raise InputError(
            f"{folder} has the splits {examples(chosen, 10)}; choose the references' with "
            "--split, or give a folder that has only one"
        )
    _require_whole(folder, parts[chosen[0]])
    return split if named else None, parts[chosen[0]]


def _part(path: str) -> str:
    """clean/test-00000-of-00002.parquet and clean/test/0000.parquet are both of clean/test."""
    *folders, name = path.split(os.sep)
    # Spark names a folder for each value of a column, as in lang=en.
    names = [each for each in folders if "=" not in each]
    numbered = _NUMBERED.match(name)
    return "/".join([*names, numbered[1]] if numbered else names) or "."


def _require_whole(folder: str, paths: list[str]) -> None:
    numbered = _NUMBERED.match(os.path.basename(paths[0]))
    if numbered and len(paths) < int(numbered[2]):
        raise InputError(
            f"{folder} has {len(paths)} of the {int(numbered[2])} files of {quote(numbered[1])}; "
            "fetch the rest, or give one file"
        )
