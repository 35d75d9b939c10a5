"""Find a model's folder: the user's own, or a hub's copy, fetched once and never updated."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from misheard.errors import InputError
from misheard.recognition.backends import fingerprints
from misheard.recognition.backends.libraries import library, loading
from misheard.recognition.backends.protocol import ModelName

_REMEDY = "check the name and the network, or give the path of a model's folder"


def own_folder(source: ModelName) -> Path | None:
    """The model's folder, or None for a hub's model. A mistyped path is not sent to a hub."""
    name = source.text
    path = source.folder / Path(name).expanduser()
    if os.path.isdir(path):
        return path.resolve()
    if os.path.exists(path):
        raise InputError(f"{name} is a file; give the folder that holds the whole model")
    if not re.fullmatch(r"(\w[\w.+-]*/)?\w[\w.+-]*(@\w[\w.+-]*(/\w[\w.+-]*)*)?", name, re.ASCII):
        raise InputError(f"there is no model folder {name}; check the path")
    return None


def short_names(backend: str, file: str, table: str) -> dict[str, str]:
    """A library's table of aliases, read from its source because importing it takes seconds."""
    package = backend.replace("-", "_")
    spec = find_spec(package)
    origin = spec.origin if spec else library(package, backend).__file__
    for node in ast.parse(Path(str(origin)).parent.joinpath(file).read_bytes()).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == table:
            return dict(ast.literal_eval(node.value))
    return {}


@dataclass(frozen=True)
class Folder:
    """A model that is whole in a folder. It has the methods of `HuggingFace`."""

    path: Path

    def fingerprint(self) -> str:
        return fingerprints.of_folder(self.path)

    def file(self, name: str, download: bool = True) -> Path:
        return self.path / name

    def complete(self, *more: str, weights: bool = True) -> Path:
        return self.path


@dataclass(frozen=True)
class HuggingFace:
    """A repository, named as OWNER/NAME or OWNER/NAME@REVISION, as it is in the hub's cache.

    `weights` are patterns for alternative files, with the preferred one first.
    """

    name: str
    backend: str
    config: str
    others: Sequence[str]
    weights: Sequence[str]

    @property
    def repository(self) -> str:
        return self.name.partition("@")[0]

    def fingerprint(self) -> str:
        return self._snapshot().name

    def file(self, name: str, download: bool = True) -> Path:
        path = self._snapshot() / name
        return path if path.exists() or not download else self.complete() / name

    def complete(self, *more: str, weights: bool = True) -> Path:
        """The folder, after downloading what it lacks. `more` are patterns for further files."""
        snapshot = self._snapshot()
        cached = [pattern for pattern in self.weights if any(snapshot.glob(pattern))]
        hub = library("huggingface_hub", self.backend)
        bars = library("huggingface_hub.utils", self.backend)
        patterns = (cached or self.weights) if weights else [self.config]
        fetches_weights = weights and not cached
        with (
            loading(self.repository, _REMEDY),
            nullcontext() if fetches_weights else bars.disable_progress_bars(),
        ):
            for pattern in patterns:
                try:
                    hub.snapshot_download(
                        self.repository,
                        revision=snapshot.name,
                        cache_dir=_hub_cache(),
                        allow_patterns=[self.config, *self.others, *more, pattern],
                        ignore_patterns=["*/*", "*.fp32*"],
                    )
                except Exception:
                    if not cached:  # else we are offline, with what the library itself fetched
                        raise
                if any(snapshot.glob(pattern)):
                    break
        return snapshot

    def _snapshot(self) -> Path:
        """The revision's folder. Fetching one small file settles it, so the weights can wait."""
        cached = _hub_cache() / f"models--{self.repository.replace('/', '--')}"
        revision = self.name.partition("@")[2] or "main"
        head = cached / "refs" / revision
        commit = head.read_text().strip() if head.is_file() else revision
        if commit and (cached / "snapshots" / commit).is_dir():
            return cached / "snapshots" / commit
        with loading(self.name, _REMEDY):
            config = library("huggingface_hub", self.backend).hf_hub_download(
                self.repository, self.config, revision=revision, cache_dir=_hub_cache()
            )
        return Path(config).parent


def _hub_cache() -> Path:
    """Where the hub's client keeps models, by the variables that it documents."""
    get = os.environ.get
    home = get("HF_HOME") or os.path.join(get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    folder = get("HF_HUB_CACHE") or get("HUGGINGFACE_HUB_CACHE") or os.path.join(home, "hub")
    return Path(os.path.expandvars(folder)).expanduser()


def from_modelscope(repository: str) -> Folder:
    """A ModelScope model's folder. That cache records no revision, so its files identify it."""
    with loading(repository, f"{_REMEDY}; for a model on Hugging Face, write hf://OWNER/NAME"):
        download = library("modelscope_hub.compat", "funasr").snapshot_download
        if "@" in repository:
            raise InputError("a revision can be given only on Hugging Face, as hf://OWNER/NAME@TAG")
        with suppress(Exception):
            folder = Path(download(repository, local_files_only=True))
            if (folder / "config.yaml").is_file() and any(folder.glob("*.p[tb]")):
                return Folder(folder)
        return Folder(Path(download(repository)))
