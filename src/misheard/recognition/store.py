"""The store: recognisers' results, kept in SQLite so that nothing is decoded twice."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from misheard.data.segments import Candidate, Partial, Segment, Word
from misheard.errors import InputError
from misheard.formats.source import Path

FORMAT_VERSION = 1
FILE_NAME = "transcriptions.sqlite"
_APPLICATION_ID = int.from_bytes(b"mshd")
_WAIT_SECONDS = 120
_KEYS_AT_ONCE = 500
_TABLES = {
    "results": "key TEXT PRIMARY KEY, text TEXT NOT NULL, "
    "audio_seconds REAL NOT NULL, decode_seconds REAL NOT NULL",
    # Older releases ignore these two, so adding them left the format's version as it was.
    "details": "key TEXT PRIMARY KEY, json TEXT NOT NULL",
    "unfinished": "run TEXT, key TEXT, PRIMARY KEY (run, key)",
}


class ClipResult(NamedTuple):
    """A clip's `Hypothesis`, its length, and its share of its batch's decoding time."""

    text: str
    audio_seconds: float
    decode_seconds: float
    segments: Sequence[Segment] = ()
    nbest: Sequence[Candidate] = ()
    latency: float | None = None


def result_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def default_folder() -> str:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.environ.get("MISHEARD_CACHE") or os.path.join(caches, "misheard")


class Store:
    """Results by key. `cache` is a folder, True for the default one, or False for memory.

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
                    self._create_tables()
                    run(f"PRAGMA application_id = {_APPLICATION_ID}")
                    run(f"PRAGMA user_version = {FORMAT_VERSION}")
        if run("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise sqlite3.DatabaseError("another program wrote it")
        if (version := run("PRAGMA user_version").fetchone()[0]) != FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format version {version}, and this misheard reads "
                f"{FORMAT_VERSION}; upgrade misheard, or name another folder with --cache"
            )
        self._create_tables()

    def _create_tables(self) -> None:
        # A store that cannot be written can still be read.
        kind = "TABLE" if self.path == ":memory:" or os.access(self.path, os.W_OK) else "TEMP TABLE"
        present = {name for (name,) in self._database.execute("SELECT name FROM sqlite_master")}
        for name in _TABLES.keys() - present:
            self._database.execute(
                f"CREATE {kind} IF NOT EXISTS {name} ({_TABLES[name]}) WITHOUT ROWID"
            )

    def find(self, keys: Iterable[str]) -> dict[str, ClipResult]:
        found, remaining = {}, iter(keys)
        query = "SELECT * FROM results LEFT JOIN details USING (key) WHERE key IN ({})"
        with self._explaining():
            while some := list(islice(remaining, _KEYS_AT_ONCE)):
                rows = self._database.execute(query.format(",".join("?" * len(some))), some)
                for key, text, audio_seconds, decode_seconds, details in rows:
                    found[key] = ClipResult(text, audio_seconds, decode_seconds, **_read(details))
        return found

    def add(self, results: Mapping[str, ClipResult], run: str | None = None) -> None:
        """Keep the results. If `run` is given, `discard` can remove them together."""
        rows, details = [], []
        for key, result in results.items():
            rows.append((key, result.text, result.audio_seconds, result.decode_seconds))
            if result.segments or result.nbest or result.latency:
                details.append((key, _written(result)))
        insert = self._database.executemany
        with self._explaining(), self._database:
            insert("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", rows)
            insert("INSERT OR IGNORE INTO details VALUES (?, ?)", details)
            if run:
                insert(
                    "INSERT OR IGNORE INTO unfinished VALUES (?, ?)", [(run, k) for k in results]
                )

    def discard(self, run: str) -> None:
        """Remove the results that were added under this run."""
        with self._explaining():
            rows = self._database.execute("SELECT key FROM unfinished WHERE run = ?", [run])
            self.remove([key for (key,) in rows], run)

    def remove(self, keys: Sequence[str], run: str | None = None) -> None:
        delete = self._database.executemany
        with self._explaining(), self._database:
            for table in ("results", "details"):
                delete(f"DELETE FROM {table} WHERE key = ?", zip(keys))
            delete("DELETE FROM unfinished WHERE run = ? AND key = ?", [(run, k) for k in keys])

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


def _written(result: ClipResult) -> str:
    """The JSON of all that `results` has no column for. Recognisers may give NumPy's numbers."""
    segments = [
        {**each._asdict(), "words": [word._asdict() for word in each.words]}
        for each in result.segments
    ]
    details = {"segments": segments, "nbest": result.nbest, "latency": result.latency}
    return json.dumps(details, default=float)


def _read(details: str | None) -> dict[str, Any]:
    if details is None:
        return {}
    found = json.loads(details)
    for each in found["segments"]:
        each["partials"] = tuple(Partial(*result) for result in each.get("partials", ()))
        each.update(words=tuple(Word(**word) for word in each["words"]), labels=(*each["labels"],))
    return {
        "segments": tuple(Segment(**each) for each in found["segments"]),
        "nbest": tuple(Candidate(*each) for each in found["nbest"]),
        "latency": found.get("latency"),
    }
