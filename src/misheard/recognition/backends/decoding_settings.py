"""Check decoding settings against what a model acts on."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from misheard.errors import InputError, quote
from misheard.formats.source import Source
from misheard.formats.word_lists import phrases_in

HOTWORD_NAMES = ("hotwords", "hotword", "prompt", "initial_prompt", "context")

# One idea under the names that different libraries give it.
SYNONYMS = (
    ("beam_size", "num_beams", "beam", "beam_width"),
    ("ctc_weight", "decoding_ctc_weight"),
    ("length_penalty", "penalty"),
    ("prompt", "initial_prompt"),
    HOTWORD_NAMES,
)


class IdleSetting(InputError):
    """A setting that would have no effect, given the model and the other settings."""

    name: str


@dataclass(frozen=True)
class SettingKind:
    """The values that a setting can take."""

    description: str
    accepts: Callable[[Any], bool]


def whole(least: int) -> SettingKind:
    return SettingKind(f"a whole number from {least}", lambda v: type(v) is int and v >= least)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def one_of(*choices: object) -> SettingKind:
    return SettingKind(f"one of {', '.join(map(str, choices))}", lambda value: value in choices)


NUMBER = SettingKind("a number", _is_number)
POSITIVE = SettingKind("a number above 0", lambda value: _is_number(value) and value > 0)
FRACTION = SettingKind("a number from 0 to 1", lambda value: _is_number(value) and 0 <= value <= 1)
SWITCH = SettingKind("true or false", lambda value: isinstance(value, bool))
DTYPE = one_of("float32", "float16", "bfloat16")
TEXT = SettingKind("one string", lambda value: isinstance(value, str))
PATH = SettingKind("a name or a path", lambda value: isinstance(value, str | os.PathLike))
WORDS = SettingKind(
    "a string, a list of strings or a file",
    lambda v: PATH.accepts(v) or (isinstance(v, list | tuple) and all(map(TEXT.accepts, v))),
)

# With nbest, these rank a model's lists again, unless it takes them itself.
RESCORING = {
    "lm": PATH,
    "lm_dtype": DTYPE,
    "lm_weight": NUMBER,
    "length_bonus": NUMBER,
    "hotwords": WORDS,
    "hotword_bonus": NUMBER,
}
# With any model, these mend near misses of the terms that `correct` lists.
CORRECTING = {"correct": WORDS, "lm": PATH, "lm_dtype": DTYPE}
SHARED_NAMES = frozenset((*RESCORING, *HOTWORD_NAMES))


def phrases(value: Any, split: bool = False) -> list[str]:
    """The phrases in a list, a file, or a string: whole, or if `split` word by word."""
    if isinstance(value, os.PathLike) or (isinstance(value, str) and _is_path(value)):
        value = phrases_in(Source(value, "utf-8", "save it as UTF-8"))
    elif isinstance(value, str):
        value = value.replace(",", " ").replace("，", " ").split() if split else [value]
    return [phrase.strip() for phrase in value if phrase.strip()]


def _is_path(text: str) -> bool:
    """Whether the text is meant as a path, even a mistyped one, and not as a hotword."""
    folder = os.path.dirname(text)
    return text.lower().endswith(".txt") or os.path.isfile(text) or os.path.isdir(folder)


def with_paths_from(folder: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, with their paths starting from `folder`. A bare word stays a word."""

    def located(name: str, value: object) -> object:
        are_words = name in (*HOTWORD_NAMES, "keywords", "correct")
        if isinstance(value, list) and not are_words:
            return [located(name, item) for item in value]
        if not (isinstance(value, str) and re.search(r"\w", value)):
            return value
        path = os.path.join(folder, value)
        if are_words:
            return path if os.path.isfile(path) or value.lower().endswith(".txt") else value
        is_path = name == "vad_model" or re.search(r"[./\\]", value)
        return path if is_path and os.path.exists(path) else value

    return {name: located(name, value) for name, value in settings.items()}


def under_own_names(settings: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The settings, with another library's name for one replaced by this library's."""
    given: dict[str, str] = {}
    for name in settings:
        own = synonym(name, known) or name
        if given.setdefault(own, name) != name:
            raise InputError(f"{given[own]} and {name} are one setting on this model; keep one")
    return {own: settings[name] for own, name in given.items()}


def synonym(name: str, known: Collection[str]) -> str | None:
    """The known name for the same setting."""
    others = (other for group in SYNONYMS if name in group for other in group)
    return next((other for other in (name, *others) if other in known), None)


def check(model: str, settings: Mapping[str, Any], kinds: Mapping[str, SettingKind]) -> None:
    for name, value in settings.items():
        if name not in kinds:
            raise unknown_setting(model, name, kinds)
        if not kinds[name].accepts(value):
            raise InputError(f"{name} must be {kinds[name].description}, not {quote(value)}")


def refuse(settings: Mapping[str, Any], names: Collection[str], reason: str) -> None:
    """Raise `IdleSetting` if any of these names is set."""
    for name in names:
        if name in settings:
            error = IdleSetting(f"{name} would have no effect {reason}")
            error.name = name
            raise error


def unknown_setting(model: str, name: str, known: Collection[str]) -> InputError:
    if meant := synonym(name, known):
        return InputError(f"{model} has no setting {quote(name)}; its name for that is {meant}")
    if name in RESCORING and "nbest" in known:
        return InputError(f"{name} ranks N-best lists again; ask {model} for them with nbest=5")
    close = get_close_matches(str(name), known, n=1, cutoff=0.8)
    hint = f" (did you mean {close[0]}?)" if close else ""
    choices = f"its settings are {', '.join(known)}" if known else "it has none"
    return InputError(f"{model} has no setting {quote(name)}{hint}; {choices}")
