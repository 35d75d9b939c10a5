"""A file of transcripts with some texts changed, and all else as it was."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.reading import read

# How a text may stand in a file: as it is, in a quoted cell, or in a string of JSON.
_ESCAPES: tuple[Callable[[str], str], ...] = (
    str,
    lambda text: text.replace('"', '""'),
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: json.dumps(text)[1:-1],
)


def edited_copy(old: Transcripts, texts: list[str], **reading: Any) -> str | None:
    """The content of the file that `old` was read from, with these texts in place of its own.

    It is None unless it reads back as those texts. `reading` are the keywords of `read`.
    """

    def drafts(content: str) -> Iterator[str]:
        for escape in _ESCAPES:
            yield _replaced(content, [*map(escape, old.texts)], [*map(escape, texts)])

    def is_right(draft: Path) -> bool:
        found = read(draft, **reading)
        return (found.ids, found.texts, found.fields) == (old.ids, texts, old.fields)

    return checked_copy(Path(old.source), reading.pop("encoding", "utf-8"), drafts, is_right)


def checked_copy(
    path: Path,
    encoding: str,
    drafts: Callable[[str], Iterable[str]],
    is_right: Callable[[Path], bool],
) -> str | None:
    """The first draft of a file's content that is right when saved, in UTF-8, under its name."""
    with TemporaryDirectory() as folder, suppress(OSError, UnicodeError):
        saved = Path(folder, path.name)
        for draft in drafts(path.read_bytes().decode(encoding)):
            saved.write_bytes(draft.encode())
            with suppress(InputError):
                if is_right(saved):
                    return draft
    return None


def _replaced(content: str, old: Sequence[str], new: Sequence[str]) -> str:
    """Each old text is looked for after the one before it."""
    pieces: list[str] = []
    done = 0
    for before, after in zip(old, new, strict=True):
        if (start := content.find(before, done)) >= 0:
            pieces += content[done:start], after
            done = start + len(before)
    return "".join([*pieces, content[done:]])
