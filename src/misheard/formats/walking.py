"""The files in a folder."""

from __future__ import annotations

import os

from misheard.errors import InputError


def files_below(folder: str, skip_unreadable: bool = False) -> list[str]:
    """At any depth, through links, in order. But not hidden ones, such as macOS's ._ files."""
    files, seen = [], {os.path.realpath(folder)}
    on_error = None if skip_unreadable else _refuse
    for parent, folders, names in os.walk(folder, onerror=on_error, followlinks=True):
        unseen = []
        # A folder goes by its own name rather than by that of a link beside it.
        for name in sorted(folders, key=lambda x: (os.path.islink(os.path.join(parent, x)), x)):
            real = os.path.realpath(os.path.join(parent, name))
            if not name.startswith((".", "__")) and real not in seen:
                seen.add(real)
                unseen.append(name)
        folders[:] = unseen
        files += [os.path.join(parent, name) for name in names if not name.startswith(".")]
    return sorted(files)


def _refuse(error: OSError) -> None:
    raise InputError(f"cannot read {error.filename}: {error.strerror}; allow it, or move it")
