"""A Python function as a recogniser. It returns a clip's text, or streams it as a generator."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import redirect_stdout
from functools import partial
from importlib import invalidate_caches
from importlib.machinery import PathFinder
from pkgutil import resolve_name
from typing import Any

from misheard.errors import InputError, quote
from misheard.recognition.backends.decoding_settings import (
    HOTWORD_NAMES,
    POSITIVE,
    SHARED_NAMES,
    check,
    unknown_setting,
)
from misheard.recognition.backends.protocol import Backend, ModelName, Output
from misheard.recognition.backends.simulated_streaming import stream
from misheard.recognition.waveforms import RATE, Samples

Function = Callable[..., Any]
ANNOTATED = {"int": (int,), "float": (int, float), "bool": (bool,), "str": (str,)}
CHUNK_SECONDS = 0.1

# What the last model added to Python's path, and the user's modules that it imported.
_added_folders: list[str] = []
_imported: list[str] = []


class FunctionRecognizer:
    batch_size = 1

    def __init__(self, function: Function) -> None:
        self.function = function
        self.name = f"the function {getattr(function, '__name__', type(function).__name__)}"
        self.settings: dict[str, Any] = {}
        self.chunk_samples = round(CHUNK_SECONDS * RATE)
        self.streams = any(map(inspect.isgeneratorfunction, (function, type(function).__call__)))
        parameters = inspect.signature(function).parameters.values()
        self.takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
        self.parameters = {
            p.name: p
            for p in list(parameters)[1:]
            if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
        }

    def configure(self, settings: Mapping[str, Any]) -> None:
        settings = dict(settings)
        if self.streams:
            own = self.parameters.get("chunk_seconds")
            usual = own.default if own and own.default is not own.empty else CHUNK_SECONDS
            seconds = settings.get("chunk_seconds", usual)
            if not own:
                settings.pop("chunk_seconds", None)
            check(self.name, {"chunk_seconds": seconds}, {"chunk_seconds": POSITIVE})
            self.chunk_samples = max(1, round(seconds * RATE))
        for name, value in settings.items():
            if name in self.parameters:
                annotation = self.parameters[name].annotation
                kind = str(getattr(annotation, "__name__", annotation))
                if kind in ANNOTATED and not isinstance(value, ANNOTATED[kind]):
                    raise InputError(f"{self.name} takes {name} as {kind}, not {quote(value)}")
            elif not self.takes_any:
                raise unknown_setting(self.name, name, self.parameters)
        try:
            inspect.signature(self.function).bind(None, **settings)
        except TypeError as error:
            raise InputError(
                f"{self.name} is called with a clip's samples and the settings: {error}"
            ) from None
        self.settings = settings

    def decode(self, batch: Sequence[Samples]) -> list[Output]:
        function = partial(self.function, **self.settings)
        with redirect_stdout(sys.stderr):
            if self.streams:
                return [stream(function, samples, self.chunk_samples) for samples in batch]
            return [function(samples) for samples in batch]

    def own_settings(self) -> Collection[str]:
        return SHARED_NAMES if self.takes_any else self.parameters.keys()

    def hotword_settings(self, words: list[str]) -> dict[str, Any]:
        for name in HOTWORD_NAMES:
            if parameter := self.parameters.get(name):
                as_text = parameter.annotation in (str, "str") or isinstance(parameter.default, str)
                return {name: " ".join(words) if as_text else words}
        raise InputError(f"{self.name} cannot take hotwords; give it a parameter named hotwords")


def _load(source: ModelName) -> FunctionRecognizer:
    """Import the function. The user's modules that an earlier model imported are read again."""
    parts = source.text.split(":", 1)
    if len(parts) < 2 or not all(map(str.isidentifier, ".".join(parts).split("."))):
        raise InputError(
            f"python:{source} is not python:MODULE:FUNCTION; "
            "for transcribe() in my_asr.py, write python:my_asr:transcribe"
        )
    folder = os.path.abspath(source.folder)
    sys.path[:] = [each for each in sys.path if each not in _added_folders]
    _added_folders[:] = [] if folder in sys.path else [folder]
    sys.path += _added_folders  # last, so that it hides no installed module
    while _imported:
        sys.modules.pop(_imported.pop(), None)
    invalidate_caches()
    before, writes_no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # Python's cache can miss an edit made in the same second
    try:
        with redirect_stdout(sys.stderr):
            return FunctionRecognizer(resolve_name(source.text))
    except (Exception, SystemExit) as error:  # a script may parse our command line
        raise InputError(f"cannot load python:{source}: {type(error).__name__}: {error}") from error
    finally:
        sys.dont_write_bytecode = writes_no_bytecode
        _imported.extend(name for name in set(sys.modules) - before if _is_from(folder, name))


def _is_from(folder: str, module: str) -> bool:
    path = str(getattr(sys.modules[module], "__file__", ""))
    top = os.path.join(folder, module.partition(".")[0])
    return path.endswith(".py") and path.startswith((f"{top}.", top + os.sep))


def _files(source: ModelName) -> list[str]:
    """The module's file, found without running it."""
    folders, spec = [*sys.path, os.path.abspath(source.folder)], None
    for part in source.text.partition(":")[0].split("."):
        spec = PathFinder.find_spec(part, folders)
        folders = list((spec and spec.submodule_search_locations) or ())
    return [spec.origin] if spec and spec.origin else []


def backend_of(function: Function) -> Backend:
    """The back end of a function that was given as an object, not by name."""
    return _backend(lambda source: FunctionRecognizer(function))


def _backend(load: Callable[[ModelName], FunctionRecognizer]) -> Backend:
    return Backend(
        lambda source, device: load(source),
        hotword_settings=lambda source, words: load(source).hotword_settings(words),
        own_settings=lambda source: load(source).own_settings(),
        takes_device=False,
    )


BACKEND = _backend(_load)._replace(files=_files)
