"""How a recogniser is named, and what a loaded one can do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from misheard.recognition.audio import Samples


class Named(NamedTuple):
    """What follows "BACKEND:". Its relative paths start from `folder`, or the working folder."""

    text: str
    folder: str = ""

    def __str__(self) -> str:
        return self.text


class Backend(Protocol):
    batch_size: int  # the number of clips that it prefers in one call

    def configure(self, settings: Mapping[str, Any]) -> None:
        """Replace all earlier settings. One that the model would not act on is an InputError."""

    def decode(self, batch: Sequence[Samples]) -> list[str]:
        """The text of each clip, which does not depend on the other clips in the batch."""
