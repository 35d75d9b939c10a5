"""Name a recogniser, identify it without loading it, and load it."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from misheard.errors import InputError, quote, strings
from misheard.recognition.backends.fingerprints import digest
from misheard.recognition.backends.protocol import Backend, Named
from misheard.recognition.backends.python_objects import setting_value
from misheard.recognition.backends.settings import with_paths_from

# Each module has fingerprint(source), load(source, device) and hotword_settings(source, words),
# files(source) if the source names any, and models_in(settings) if a setting can name a model.
MODULES = {
    "transformers": "transformers_models",
    "faster-whisper": "faster_whisper_models",
    "funasr": "funasr_models",
    "command": "commands",
    "python": "functions",
}


@dataclass(frozen=True)
class Model:
    """A recogniser that is not loaded: small enough to send to a worker."""

    name: str
    backend: str
    source: Named | Callable[..., Any] = field(hash=False)  # a callable need not be hashable

    def fingerprint(self) -> str:
        """Changes whenever the model does. Only a model not yet downloaded needs the network."""
        return digest(self.backend, self._module().fingerprint(self.source))

    def settings_key(self, settings: Mapping[str, Any]) -> str:
        """The same for equal settings in any order. A file's content counts too."""
        # Only a command runs in its own folder.
        start = self._folder if self.backend == "command" else ""
        values = {
            # Test sets are often in folders named after their language.
            name: value
            if name == "language" and isinstance(value, str)
            else setting_value(value, start)
            for name, value in settings.items()
        }
        if models_in := getattr(self._module(), "models_in", None):
            values.update(models_in(settings))
        return json.dumps(values, sort_keys=True)

    def located(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings, with their paths starting where the model's own do."""
        return with_paths_from(self._folder, settings) if self._folder else dict(settings)

    def files(self) -> list[str]:
        """The user's code and data that a command or function names."""
        files = getattr(self._module(), "files", None)
        return files(self.source) if files else []

    def load(self, device: str | None = None) -> Backend:
        """The model with its default settings, on `device` or else on a GPU if there is one."""
        backend: Backend = self._module().load(self.source, device)
        return backend

    def hotword_settings(self, words: Sequence[str]) -> dict[str, Any]:
        """The settings that make this model favour the words."""
        return dict(self._module().hotword_settings(self.source, strings("hotwords", words)))

    @property
    def _folder(self) -> str:
        return "" if callable(self.source) else self.source.folder

    def _module(self) -> Any:
        return import_module(f"{__package__}.{MODULES[self.backend]}")


def parse_model(model: str | Callable[..., Any] | Model, folder: str = "") -> Model:
    """A model from "BACKEND:NAME", or from a function that turns one clip's samples into text."""
    if isinstance(model, Model):
        return model
    if callable(model):
        return Model(f"python:{getattr(model, '__name__', type(model).__name__)}", "python", model)
    backend, _, source = model.partition(":") if isinstance(model, str) else ("", "", "")
    if backend not in MODULES or not source.strip():
        raise InputError(
            f"the model {quote(model)} is not BACKEND:NAME, as in "
            f"transformers:openai/whisper-tiny; the back ends are {', '.join(MODULES)}"
        )
    return Model(model, backend, Named(source.strip(), folder))
