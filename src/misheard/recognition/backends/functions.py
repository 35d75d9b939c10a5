"""A Python function as a recogniser: `function(samples, **settings)` returns one clip's text."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from pkgutil import resolve_name as import_object
from typing import Any

from misheard.errors import InputError, quote
from misheard.recognition.audio import Samples
from misheard.recognition.backends import python_imports, python_objects, python_sources
from misheard.recognition.backends.protocol import Named
from misheard.recognition.backends.settings import HOTWORD_NAMES, unknown_setting

Function = Callable[..., Any]
ANNOTATED = {"int": (int,), "float": (int, float), "bool": (bool,), "str": (str,)}


class FunctionBackend:
    batch_size = 1

    def __init__(self, function: Function) -> None:
        self.function = function
        self.name = f"the function {getattr(function, '__name__', type(function).__name__)}"
        self.settings: dict[str, Any] = {}
        parameters = inspect.signature(function).parameters.values()
        self.takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
        self.parameters = {
            p.name: p
            for p in list(parameters)[1:]
            if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
        }

    def configure(self, settings: Mapping[str, Any]) -> None:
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
        self.settings = dict(settings)

    def decode(self, batch: Sequence[Samples]) -> list[str]:
        with redirect_stdout(sys.stderr):
            texts = [self.function(samples, **self.settings) for samples in batch]
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"{self.name} returned {quote(text)}, not a string")
        return texts


def load(source: Named | Function, device: str | None) -> FunctionBackend:
    if device is not None:
        raise InputError("a Python function chooses its own device; leave out the device")
    if callable(source):
        return FunctionBackend(source)
    python_imports.forget_if_changed(_module_name(source), _folder(source))
    try:
        with redirect_stdout(sys.stderr):
            return FunctionBackend(import_object(source.text))
    except (Exception, SystemExit) as error:  # a script may parse our command line
        raise InputError(f"cannot load python:{source}: {type(error).__name__}: {error}") from error


def hotword_settings(source: Named | Function, words: list[str]) -> dict[str, Any]:
    backend = load(source, None)
    for name in HOTWORD_NAMES:
        if name in backend.parameters:
            as_text = backend.parameters[name].annotation in (str, "str")
            as_text = as_text or isinstance(backend.parameters[name].default, str)
            return {name: " ".join(words) if as_text else words}
    raise InputError(f"{backend.name} cannot take hotwords; give it a parameter named hotwords")


def fingerprint(source: Named | Function) -> object:
    if callable(source):
        return python_objects.of_object(source)
    return source.text, python_sources.of_modules([_module_name(source)], _folder(source))


def files(source: Named | Function) -> list[str]:
    if callable(source):
        return []
    return [*python_sources.module_files([_module_name(source)], _folder(source)).values()]


def _folder(source: Named) -> str:
    return source.folder or os.getcwd()


def _module_name(source: Named) -> str:
    module, _, function = source.text.partition(":")
    if not all(part.isidentifier() for part in f"{module}.{function}".split(".")):
        raise InputError(
            f"python:{source} is not python:MODULE:FUNCTION; "
            "for transcribe() in my_asr.py, write python:my_asr:transcribe"
        )
    python_imports.search_folder(_folder(source))
    if python_sources.find(module, _folder(source)) is None:
        raise InputError(f"python:{source}: no module {module} in this folder or on Python's path")
    return module
