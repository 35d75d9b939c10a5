"""What a back end provides, and what its recognisers return."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from misheard.data.segments import Candidate, Segment, Word, segment_of
from misheard.errors import InputError, quote
from misheard.recognition.backends.decoding_settings import SHARED_NAMES
from misheard.recognition.waveforms import Samples


class FatalError(InputError):
    """An error in decoding that ends the run, since every other clip would meet it too."""


class ModelName(NamedTuple):
    """The text after "BACKEND:". Its relative paths start from `folder`, or the working folder."""

    text: str
    folder: str = ""

    def __str__(self) -> str:
        return self.text


class Hypothesis(NamedTuple):
    """A clip's text, with whatever else the recogniser knows. Times are from the clip's start.

    `latency` is the time in seconds that a server took to answer.
    """

    text: str
    segments: Sequence[Segment] = ()
    nbest: Sequence[Candidate] = ()
    latency: float | None = None


Output: TypeAlias = str | Hypothesis | Segment | Sequence[Word] | Sequence[Segment]


class Recognizer(Protocol):
    """A loaded model. `batch_size` is the number of clips that it prefers in one call.

    If it has a method `close`, that is called when the run ends, perhaps while it is decoding.
    """

    batch_size: int

    def configure(self, settings: Mapping[str, Any]) -> None:
        """Replace all earlier settings. One that the model would not act on is an InputError."""

    def decode(self, batch: Sequence[Samples]) -> Sequence[Output]:
        """The output for each clip. It must not depend on the other clips in the batch."""


class Backend(NamedTuple):
    """A way to run models: an entry of `BACKENDS`, or of the entry points "misheard.backends".

    Attributes:
        load: Makes a recogniser from a model's name and a device, which may be None.
        fingerprint: Gives a value that changes whenever the model's output could. Without it,
            stored results are reused only if the user gives the model's version.
        hotword_settings: Gives the settings that make a model favour some words.
        files: Gives the user's files that a model's name refers to, so no output replaces them.
        in_key: Gives values that replace or join the settings in the store's key: a fingerprint
            for a setting that names a model, or None for one that cannot change the text.
        takes_device: Whether the user can choose the device.
        concurrency: If several threads may call `decode` at once, how many do by default.
        destination: Gives the address to which these settings send the audio, and with what key.
        own_settings: Gives those names of settings for rescoring or hotwords that a model keeps
            for itself when it has `nbest`. Only a model that leaves some can be rescored.
    """

    load: Callable[[ModelName, str | None], Recognizer]
    fingerprint: Callable[[ModelName], object] | None = None
    hotword_settings: Callable[[ModelName, list[str]], dict[str, Any]] | None = None
    files: Callable[[ModelName], list[str]] = lambda name: []
    in_key: Callable[[ModelName, Mapping[str, Any]], dict[str, object]] = lambda name, settings: {}
    takes_device: bool = True
    concurrency: int | None = None
    destination: Callable[[Mapping[str, Any]], str] | None = None
    own_settings: Callable[[ModelName], Collection[str]] = lambda name: SHARED_NAMES


def as_hypothesis(output: Any) -> Hypothesis:
    """A recogniser's output, from any of the forms that `Output` allows."""
    if isinstance(output, str):
        return Hypothesis(output)
    if isinstance(output, Hypothesis):
        return output
    parts = [output] if isinstance(output, Segment) else output
    if isinstance(parts, list | tuple):
        if parts and all(isinstance(part, Word) for part in parts):
            parts = [segment_of(parts)]
        if all(isinstance(part, Segment) for part in parts):
            parts = [part._replace(text=part.text or _joined(part.words)) for part in parts]
            return Hypothesis(_joined(parts), parts)
    raise TypeError(f"it returned {quote(output)}, not a string or a list of Word or Segment")


def distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The first candidate with each text. Different tokens can spell the same one."""
    first: dict[str, Candidate] = {}
    for each in candidates:
        first.setdefault(each.text, each)
    return list(first.values())


def _joined(parts: Sequence[Word] | Sequence[Segment]) -> str:
    return " ".join([part.text for part in parts])
