"""Conditions such as `telephone+noise:snr=10`: how they are spelled, and seeded."""

from __future__ import annotations

import hashlib
import json
import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from misheard.data.transcripts import as_number
from misheard.errors import InputError, quote
from misheard.formats.audio.audio_files import audio_files
from misheard.formats.audio.lists import Recording
from misheard.recognition.waveforms import COLOURS, ClipError, Samples, audio_library, identify

# Raise it when an effect's output changes, so that stored results are not reused.
_EFFECTS_VERSION = 1


class _Kind(NamedTuple):
    """A kind of step. Its first parameter is the severity, and has no default."""

    effect: str
    example: str
    parameters: dict[str, Any]
    unit: str = ""
    seeded: bool = True


_KINDS = {
    "noise": _Kind("add_noise", "noise:snr=10", {"snr": None, "source": "white"}, "dB SNR"),
    "speed": _Kind("change_speed", "speed:0.9", {"factor": None}, "× speed", seeded=False),
    "telephone": _Kind("telephone", "telephone", {}, seeded=False),
    "time-warp": _Kind("warp_time", "time-warp:0.4", {"shift": None}, "s"),
    "time-mask": _Kind("mask_times", "time-mask:10%", {"share": None, "count": 2}, "% of time"),
    "frequency-mask": _Kind(
        "mask_frequencies", "frequency-mask:20%", {"share": None, "count": 2}, "% of mel scale"
    ),
}
# Each number's range, and the unit that may follow it.
_NUMBERS = {
    "snr": (-60, 100, "db"),
    "factor": (0.25, 4, "x"),
    "shift": (0, 60, "s"),
    "share": (0, 1, "%"),
    "count": (1, 1000, ""),
}


class _Step(NamedTuple):
    kind: str
    values: dict[str, Any]
    # The noise's source as it was written, if not the default.
    label: str = ""


@dataclass(frozen=True)
class Condition:
    """A change to audio, which depends only on the seed and the utterance's id."""

    name: str
    steps: tuple[_Step, ...] = ()
    seed: int = 0

    @property
    def kind(self) -> str:
        """The steps' names, such as "clean", "noise" or "telephone+noise"."""
        return "+".join(step.kind for step in self.steps) or "clean"

    @property
    def family(self) -> str:
        """A name shared by conditions that differ only in severity, and so lie on one curve."""
        if self._graded is None:
            return self.name
        return "+".join(step.kind + step.label for step in self.steps)

    @property
    def severity(self) -> float | None:
        """The condition's strength in `severity_unit`, or None unless exactly one step has one."""
        if self._graded is None:
            return None
        name, value = next(iter(self._graded.values.items()))
        return float(round(100 * value, 9) if name == "share" else value)

    @property
    def severity_unit(self) -> str:
        return "" if self._graded is None else _KINDS[self._graded.kind].unit

    @property
    def _graded(self) -> _Step | None:
        graded = [step for step in self.steps if step.values]
        return graded[0] if len(graded) == 1 else None

    @property
    def files(self) -> list[str]:
        """The files of noise that it reads."""
        sources = [step.values.get("source") for step in self.steps]
        return [path for source in sources if isinstance(source, tuple) for path in source]

    def apply(self, samples: Samples, utterance_id: str) -> Samples:
        """The changed samples, mono at 16 kHz. They may pass ±1: nothing is clipped."""
        np = audio_library("numpy")
        from misheard.recognition import effects

        changed: Samples = np.asarray(samples, np.float32)
        for index, step in enumerate(self.steps):
            # Severity is left out, so that the points of a curve share their noise and masks.
            drawn = json.dumps([self.seed, str(utterance_id), index, step.kind]).encode()
            random = np.random.default_rng(int.from_bytes(hashlib.sha256(drawn).digest()))
            if len(changed):
                changed = getattr(effects, _KINDS[step.kind].effect)(changed, random, **step.values)
        return changed

    def key(self, utterance_id: str) -> str:
        """All that decides what `apply` does to this utterance."""
        if any(_KINDS[step.kind].seeded for step in self.steps):
            return json.dumps([self._recipe, self.seed, utterance_id])
        return self._recipe

    @cached_property
    def _recipe(self) -> str:
        if not self.steps:
            return "clean"
        steps = [
            [step.kind, {name: _content(value) for name, value in step.values.items()}]
            for step in self.steps
        ]
        return json.dumps([_EFFECTS_VERSION, steps])


def _content(value: object) -> object:
    """A step's value for the store's key, with a hash in place of any files of noise."""
    if not isinstance(value, tuple):
        return value
    try:
        digests = "".join(identify(Recording(path)).digest for path in value)
    except ClipError as error:
        raise InputError(f"{error}; mend the noise file, or remove it") from None
    return hashlib.sha256(digests.encode()).hexdigest()


def parse_condition(text: str, seed: int = 0, folder: str = "") -> Condition:
    """Read "clean", or steps joined by "+", such as "telephone+noise:snr=10,source=pink".

    A relative path of noise starts from `folder`.

    >>> condition = parse_condition("telephone+noise:snr=10")
    >>> condition.kind, condition.severity, condition.severity_unit
    ('telephone+noise', 10.0, 'dB SNR')
    """
    if not isinstance(text, str):
        raise InputError(f"a condition is text such as 'noise:snr=10', not {quote(text)}")
    if type(seed) is not int:
        raise InputError(f"the seed must be a whole number, not {quote(seed)}")
    # A plus may also be a sign, or part of a path.
    kinds = "|".join(["clean", *_KINDS]).replace("-", "[-_]")
    parts = re.split(rf"\+\s*(?=(?:{kinds})\s*(?:[:+]|$))", text.strip(), flags=re.IGNORECASE)
    steps = [_step(part.strip(), folder) for part in parts if part.strip().lower() != "clean"]
    return Condition(text.strip(), tuple(steps), seed)


def as_condition(condition: Condition | str | None, seed: int = 0) -> Condition:
    if isinstance(condition, Condition):
        return condition
    return parse_condition("clean" if condition is None else condition, seed)


def _step(text: str, folder: str) -> _Step:
    name, _, arguments = text.partition(":")
    name = name.strip().lower().replace("_", "-")
    if name not in _KINDS:
        known = ", ".join(kind.example for kind in _KINDS.values())
        raise InputError(f"unknown condition {quote(text)}; choose from clean, {known}")
    kind = _KINDS[name]
    names = list(kind.parameters)
    given: dict[str, str] = {}
    for argument in re.split(r",(?=\s*[\w-]+\s*=)", arguments) if arguments.strip() else ():
        key, equals, value = map(str.strip, argument.partition("="))
        if names and not equals:  # a value alone is the severity
            key, value = names[0], key
        key = key.lower()
        if key not in names or key in given:
            takes = f"takes {' and '.join(names)}, once" if names else "takes no settings"
            raise InputError(f"in {quote(text)}, {name} {takes}; write it as {kind.example}")
        given[key] = value
    if names and names[0] not in given:
        raise InputError(f"{quote(text)} needs its {names[0]}; write it as {kind.example}")
    values = kind.parameters | {
        key: _noise(value, folder) if key == "source" else _number(key, value, text)
        for key, value in given.items()
    }
    others = [f"{key}={given[key]}" for key in names[1:] if values[key] != kind.parameters[key]]
    label = f":{','.join(others)}" if others else ""
    return _Step(name, values, label)


def _number(name: str, value: str, step: str) -> float:
    low, high, unit = _NUMBERS[name]
    number = as_number(value.lower().removesuffix(unit))
    if number is not None and value.endswith("%"):
        number = round(number / 100, 12)
    if number is None or not low <= number <= high or (name == "count" and number % 1):
        wanted = "0% to 100%, or 0 to 1" if name == "share" else f"{low} to {high}"
        raise InputError(f"in {quote(step)}, {name} is {quote(value)}; give a number from {wanted}")
    return int(number) if name == "count" else number


def _noise(source: str, folder: str) -> str | tuple[str, ...]:
    if source.lower() in COLOURS:
        return source.lower()
    path = os.path.abspath(os.path.join(folder, os.path.expanduser(source)))
    if os.path.isfile(path):
        return (path,)
    paths = audio_files(path) if source and os.path.isdir(path) else []
    if not paths:
        raise InputError(
            f"found no noise at {quote(source, 200)}; give {', '.join(COLOURS)}, an audio file, "
            "or a folder of them"
        )
    return tuple(paths)
