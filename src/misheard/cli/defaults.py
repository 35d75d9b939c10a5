"""Arguments for a command given only files. argparse would take a tenth of a score's time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, Self


class _Recorder:
    """Takes the calls that set up a parser, and keeps only each argument's name and default."""

    def __init__(self) -> None:
        self.defaults: dict[str, Any] = {}
        self.files: list[str] = []

    def add_argument(self, *names: str, **keywords: Any) -> None:
        name = keywords.get("dest") or names[0].lstrip("-").replace("-", "_")
        unset = False if keywords.get("action") == "store_true" else None
        self.defaults[name] = keywords.get("default", unset)
        if not names[0].startswith("-"):
            self.files.append(name)

    def add_argument_group(self, title: str = "") -> Self:
        return self

    add_mutually_exclusive_group = add_argument_group


def without_options(add_arguments: Callable[[Any], None], words: Sequence[str]) -> Any:
    """What argparse would give, or None if it is needed. Only the first file may be required."""
    if not words or any(word.startswith("-") for word in words):
        return None
    add_arguments(recorder := _Recorder())
    if len(words) > len(recorder.files):
        return None
    return SimpleNamespace(**recorder.defaults | dict(zip(recorder.files, words, strict=False)))
