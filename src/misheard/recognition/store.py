"""What each recogniser heard in each clip, kept in SQLite so that nothing is decoded twice."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from misheard.errors import InputError
from misheard.formats.source import Path

FORMAT_VERSION = 1
FILE_NAME = "transcriptions.sqlite"
_APPLICATION_ID = int.from_bytes(b"mshd")
_WAIT_SECONDS = 120
_KEYS_AT_ONCE = 500
_TABLE = """CREATE TABLE results (
    key TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    audio_seconds REAL NOT NULL,
    decode_seconds REAL NOT NULL
) WITHOUT ROWID"""


class Heard(NamedTuple):
    text: str
    audio_seconds: float
    decode_seconds: float


def result_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def default_folder() -> str:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.environ.get("MISHEARD_CACHE") or os.path.join(caches, "misheard")


class Store:
    """`cache` is a folder, True for the default one, or False to keep results only in memory.

    Each `add` is one transaction, so a killed run leaves whole batches, and runs can share a store.
    """

    def __init__(self, cache: Path | bool) -> None:
        self.path = ":memory:"
        with self._explaining():
            if cache is not False:
                folder = default_folder() if cache is True else os.path.expanduser(cache)
                self.path = os.path.join(os.path.abspath(folder), FILE_NAME)
                os.makedirs(folder, exist_ok=True)
                # Transcripts may be private.
                os.close(os.open(self.path, os.O_CREAT | os.O_RDONLY, 0o600))
            self._database = sqlite3.connect(self.path, timeout=_WAIT_SECONDS)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def _prepare(self) -> None:
        run = self._database.execute
        if not run("SELECT 1 FROM sqlite_master").fetchall():
            with self._database:
                run("BEGIN IMMEDIATE")
                # Another run may have got there first.
                if not run("SELECT 1 FROM sqlite_master").fetchall():
                    run(_TABLE)
                    run(f"PRAGMA application_id = {_APPLICATION_ID}")
                    run(f"PRAGMA user_version = {FORMAT_VERSION}")
        if run("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise sqlite3.DatabaseError("another program wrote it")
        if (version := run("PRAGMA user_version").fetchone()[0]) != FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format version {version}, and this misheard reads "
                f"{FORMAT_VERSION}; upgrade misheard, or name another folder with --cache"
            )

    def find(self, keys: Iterable[str]) -> dict[str, Heard]:
        found, remaining = {}, iter(keys)
        with self._explaining():
            while some := list(islice(remaining, _KEYS_AT_ONCE)):
                query = f"SELECT * FROM results WHERE key IN ({','.join('?' * len(some))})"
                for key, *heard in self._database.execute(query, some):
                    found[key] = Heard(*heard)
        return found

    def add(self, results: Mapping[str, Heard]) -> None:
        rows = [(key, *heard) for key, heard in results.items()]
        with self._explaining(), self._database:
            self._database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", rows)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"cannot keep results in {self.path}: {getattr(error, 'strerror', None) or error}; "
                "name another folder with --cache, or pass --no-cache"
            ) from None
