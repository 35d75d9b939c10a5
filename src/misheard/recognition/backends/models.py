"""The table of back ends, and `Model`: a recogniser that is named but not loaded."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from misheard.errors import InputError, quote, strings
from misheard.recognition.backends import fingerprints, functions
from misheard.recognition.backends.decoding_settings import with_paths_from
from misheard.recognition.backends.protocol import Backend, ModelName, Recognizer
from misheard.registry import Registry

BACKENDS: Registry[Backend] = Registry(
    "back end",
    "misheard.backends",
    {
        "transformers": "misheard.recognition.backends.transformers_models:BACKEND",
        "faster-whisper": "misheard.recognition.backends.faster_whisper_models:BACKEND",
        "funasr": "misheard.recognition.backends.funasr_models:BACKEND",
        "openai": "misheard.recognition.backends.openai_servers:BACKEND",
        "command": "misheard.recognition.backends.commands:BACKEND",
        "python": functions.BACKEND,
    },
)


@dataclass(frozen=True)
class Model:
    """A recogniser that is not loaded, and so is small enough to send to a worker.

    `version` is the user's name for the model's present state. `function` is the recogniser
    itself, if it was given as a callable.
    """

    name: str
    backend_name: str
    source: ModelName
    version: str | None = None
    function: Callable[..., Any] | None = field(default=None, hash=False)

    @property
    def backend(self) -> Backend:
        return functions.backend_of(self.function) if self.function else BACKENDS[self.backend_name]

    def fingerprint(self) -> str | None:
        """A hash of the model's content, or None if its back end cannot know that."""
        if (of_content := self.backend.fingerprint) is None:
            return None
        return fingerprints.digest(self.backend_name, of_content(self.source))

    def label(self) -> str:
        """A hash of the model's name and version, and of the folder that it is named from."""
        folder = os.path.abspath(self.source.folder)
        return fingerprints.digest(self.backend_name, self.source.text, folder, self.version)

    def settings_key(self, settings: Mapping[str, Any]) -> str:
        """The settings as text, in a fixed order, with the content of the files that they name."""
        # Only a command runs in its own folder.
        start = self.source.folder if self.backend_name == "command" else ""
        values = {name: fingerprints.of_setting(name, settings[name], start) for name in settings}
        for name, value in self.backend.in_key(self.source, settings).items():
            if value is None:
                values.pop(name, None)
            else:
                values[name] = value
        return json.dumps(values, sort_keys=True)

    def located(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings, with their paths starting where the model's own do."""
        folder = self.source.folder
        return with_paths_from(folder, settings) if folder else dict(settings)

    def files(self) -> list[str]:
        """The user's files that the model's name refers to."""
        return self.backend.files(self.source)

    def load(self, device: str | None = None) -> Recognizer:
        """The recogniser with its default settings, on `device` or else on a GPU if any."""
        if device is not None and not self.backend.takes_device:
            raise InputError(f"{self.name} chooses its own device; leave out the device")
        return self.backend.load(self.source, device)

    def hotword_settings(self, words: Sequence[str]) -> dict[str, Any]:
        """The settings that make this model favour the words."""
        if (settings_for := self.backend.hotword_settings) is None:
            raise InputError(f"{self.name} cannot take hotwords")
        return settings_for(self.source, strings("hotwords", words))


def parse_model(
    model: str | Callable[..., Any] | Model, folder: str = "", version: str | None = None
) -> Model:
    """A model from "BACKEND:NAME", or from a function that turns one clip's samples into text."""
    if version is not None and not (isinstance(version, str) and version.strip()):
        raise InputError(f"a model's version is text such as 'epoch-12', not {quote(version)}")
    if isinstance(model, Model):
        return model if version is None else replace(model, version=version)
    if callable(model):
        named: Any = model if hasattr(model, "__qualname__") else type(model)
        source = ModelName(f"{named.__module__}:{named.__qualname__}")
        return Model(f"python:{named.__name__}", "python", source, version, model)
    backend, _, name = model.partition(":") if isinstance(model, str) else ("", "", "")
    if backend not in BACKENDS or not name.strip():
        raise InputError(
            f"the model {quote(model)} is not BACKEND:NAME, as in "
            f"transformers:openai/whisper-tiny; the back ends are {', '.join(BACKENDS)}"
        )
    return Model(model, backend, ModelName(name.strip(), folder), version)
