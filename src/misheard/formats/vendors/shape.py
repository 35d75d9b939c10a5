"""The means to declare where a recogniser's JSON keeps its text, segments and words.

A path such as "results.*.alternatives.0" goes through keys and list positions. "*" takes every
item, and "a|b" is the first of two paths that finds something. A function can stand for a path.
"""

from collections.abc import Callable
from math import isfinite
from typing import Any, NamedTuple, TypeAlias

from misheard.data.transcripts import as_number

JsonPath: TypeAlias = str | Callable[[Any], Any]


def find_all(value: Any, paths: JsonPath) -> list[Any]:
    """Everything at a path, apart from nulls. The path "." finds the value itself."""
    if callable(paths):
        return list(paths(value))
    for path in filter(None, paths.split("|")):
        found = [value]
        for step in filter(None, path.split(".")):
            found = [each for parent in found for each in _below(parent, step) if each is not None]
        if found:
            return found
    return []


def find(value: Any, paths: JsonPath) -> Any:
    """The first thing at a path, or None."""
    if callable(paths):
        return paths(value)
    # Each detail of each word is looked up, and most are under one key or have no path.
    if isinstance(value, dict) and paths.isidentifier():
        return value.get(paths)
    return next(iter(find_all(value, paths)), None) if paths else None


def find_text(value: Any, paths: JsonPath) -> str:
    """The string at a path, or an empty one."""
    found = find(value, paths)
    return found if isinstance(found, str) else ""


def _below(parent: Any, step: str) -> list[Any]:
    if isinstance(parent, list) and step == "*":
        return parent
    if isinstance(parent, list) and step.isdigit():
        return parent[int(step) : int(step) + 1]
    if isinstance(parent, dict):
        return [*parent.values()] if step == "*" else [parent.get(step)]
    return []


def number(value: Any, per_unit: int = 1) -> float | None:
    """The value as a finite number, divided by `per_unit`; None if it is anything else."""
    found = None if value is None else as_number(value)
    return found / per_unit if found is not None and isfinite(found) else None


def milliseconds(value: Any) -> float | None:
    return number(value, 1000)


def as_list(document: Any) -> list[Any]:
    return document if isinstance(document, list) else [document]


def has_list(paths: str) -> Callable[[Any], bool]:
    """A test of whether a document has a list at this path."""
    return lambda document: isinstance(find(document, paths), list)


def has(*paths: str) -> Callable[[Any], bool]:
    """A test of whether a document has something at each of these paths."""
    return lambda document: all(find(document, path) is not None for path in paths)


class Items(NamedTuple):
    """The path to a list of segments or words, and the paths to the details within each."""

    path: JsonPath = ""
    text: JsonPath = "text"
    start: JsonPath = "start"
    end: JsonPath = "end"
    duration: JsonPath = ""
    confidence: JsonPath = "confidence"
    speaker: JsonPath = "speaker"
    channel: JsonPath = "channel"
    seconds: Callable[[Any], float | None] = number


class Status(NamedTuple):
    """Where a service says how a job, or each part of one, has gone.

    Attributes:
        done: The values, as text, that mean success.
        waiting: Those of a job that has not finished. Any other value is a failure.
        reason: The service's own words for a failure.
        beside: What else the document must have, if other files could have `path` too.
    """

    path: JsonPath
    done: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    reason: str = ""
    beside: str = "."


class Shape(NamedTuple):
    """One kind of response.

    Attributes:
        fits: Whether a document is of this kind.
        parts: The path to the response itself, or to each channel's. All other paths start there.
        text: The whole text. Without one, it is made of the segments, or else of the words.
        segments: Sentences or turns. Those with no `text` path are cut anew from their words.
        segment_words: The words within a segment.
        words: Words that are listed apart from any segment.
        turns: Who spoke when, if that is listed apart from the words.
        first_channel: The number that the vendor gives to the first channel.
        has_pieces: Whether a segment may be a single word, or end inside one.
        has_offsets: Whether the times of a segment's words count from its start.
        audio: The name or address of the audio, from the top of the document.
        statuses: From the top of any document, since an error's body may not fit.
        is_listed: Whether a list of such responses is one recording, phrase by phrase.
    """

    fits: Callable[[Any], bool]
    parts: JsonPath = "."
    text: JsonPath = ""
    segments: Items = Items()
    segment_words: Items = Items()
    words: Items = Items()
    turns: Items = Items()
    first_channel: int = 1
    has_pieces: bool = False
    has_offsets: bool = False
    audio: JsonPath = ""
    statuses: tuple[Status, ...] = ()
    is_listed: bool = False
