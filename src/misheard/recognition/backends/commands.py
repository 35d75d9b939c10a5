"""An external program as a recogniser: it is given a WAV file, and prints the text."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from misheard.errors import InputError, quote
from misheard.recognition.audio import RATE, Samples, as_pcm16, as_wav
from misheard.recognition.backends import fingerprints, python_sources
from misheard.recognition.backends.protocol import Named
from misheard.recognition.backends.settings import HOTWORD_NAMES, POSITIVE, Kind, check

PLACEHOLDER = re.compile(r"(?<![${])\{([A-Za-z_]\w*)(?:=([^{}]*))?\}")  # {name} or {name=default}
RUNS_CODE = re.compile(r"-[a-z]*[ce]|--eval")  # as in sh -c, python -c and perl -e
SCRIPT_WORD = re.compile(r"""[^\s'";|&<>()]+""")
SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1", "2>/dev/null"}
ARGUMENT = Kind("text without a null character", lambda value: "\0" not in _text(value))


class Command:
    batch_size = 1

    def __init__(self, source: Named, device: str | None = None) -> None:
        if device is not None:
            raise InputError("a command chooses its own device; leave out the device")
        self.words, self.folder = _split(source), source.folder
        # A value pasted into a quoted script would be run, so only the audio's path goes there.
        self.scripts = {
            place
            for place, (option, word) in enumerate(pairwise(self.words), 1)
            if RUNS_CODE.fullmatch(option) and not re.fullmatch(r"([\w.-]+=)?\{[^{}]+\}", word)
        }
        arguments = [word for place, word in enumerate(self.words) if place not in self.scripts]
        found = [match for word in arguments[1:] for match in PLACEHOLDER.finditer(word)]
        self.defaults = {match[1]: match[2] for match in found if match[1] != "audio"}
        self.settings: dict[str, Any] = {}

    def configure(self, settings: Mapping[str, Any]) -> None:
        kinds = {"timeout": POSITIVE, **dict.fromkeys(self.defaults, ARGUMENT)}
        if unused := [name for name in settings if name not in kinds]:
            raise InputError(
                f"the command never uses the setting {quote(unused[0])}; write {{{unused[0]}}} "
                "where it belongs, as an argument and not inside a quoted script"
            )
        check("the command", settings, kinds)
        for name, default in self.defaults.items():
            if default is None and name not in settings:
                raise InputError(
                    f"the command needs the setting {name}; set it, or give it a default "
                    f"by writing {{{name}=VALUE}}"
                )
        self.settings = dict(settings)

    def decode(self, batch: Sequence[Samples]) -> list[str]:
        with tempfile.TemporaryDirectory(prefix="misheard-") as folder:
            return [self._run(clip, os.path.join(folder, "clip.wav")) for clip in batch]

    def _run(self, clip: Samples, path: str) -> str:
        Path(path).write_bytes(as_wav(as_pcm16(clip)[0]))
        program, timeout = self.words[0], 600 + 10 * len(clip) / RATE
        if "timeout" not in self.defaults:
            timeout = self.settings.get("timeout", timeout)
        try:
            done = subprocess.run(
                [_program(program, self.folder), *self._arguments(path)[1:]],
                cwd=self.folder or None,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout,
            )
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"{program} took over {timeout:g} s; set a longer timeout") from None
        if done.returncode:
            last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise RuntimeError(f"{program} ended with status {done.returncode}: {quote(last, 200)}")
        return " ".join(done.stdout.decode("utf-8-sig").split())

    def _arguments(self, path: str) -> list[str]:
        values = {**self.settings, "audio": path}

        def fill(match: re.Match[str]) -> str:
            return _text(values.get(match[1], match[2] or ""))

        return [
            word.replace("{audio}", path) if place in self.scripts else PLACEHOLDER.sub(fill, word)
            for place, word in enumerate(self.words)
        ]


load = Command


def fingerprint(source: Named) -> object:
    """The words, all that they name, and what the Python among that imports."""
    words, found = _split(source), files(source)
    named = _named(words)
    modules = [word for option, word in pairwise(named) if option == "-m"]
    return (
        words,
        [fingerprints.of_named(word, source.folder) for word in dict.fromkeys([*named, *found])],
        [python_sources.of_script(path) for path in found if path.endswith(".py")],
        python_sources.of_modules(modules, source.folder or os.getcwd()),
    )


def files(source: Named) -> list[str]:
    """The program, the files among its arguments, and those that a shell script of these names."""
    words = _split(source)
    found: dict[str, str] = {}
    waiting = [str(shutil.which(_program(words[0], source.folder))), *_named(words)]
    while waiting:
        path = os.path.join(source.folder, waiting.pop())
        if os.path.isfile(path) and (real := os.path.realpath(path)) not in found:
            found[real] = path
            for word in map(_value, SCRIPT_WORD.findall(_shell_script(path))):
                # A script finds its neighbours by way of a variable, as in "$here/decode.py".
                waiting += word, os.path.join(os.path.dirname(path), word.partition("/")[2])
    return list(found.values())


def _shell_script(path: str) -> str:
    """Its text, if it is one."""
    with suppress(OSError), open(path, errors="replace", encoding="utf-8") as file:
        if re.match(r"#!.*sh\b", first := file.readline(200)) or path.endswith(".sh"):
            return first + file.read(fingerprints.LARGEST_READ)
    return ""


def _named(words: list[str]) -> list[str]:
    """Whatever may be a path: arguments, their values and defaults, and the words of a script."""
    named = []
    for option, word in pairwise(words):
        named += [word, *(SCRIPT_WORD.findall(word) if RUNS_CODE.fullmatch(option) else ())]
    return [*map(_value, named)]


def _value(word: str) -> str:
    return os.path.expanduser(word.rpartition("=")[2].rstrip("}"))


def hotword_settings(source: Named, words: list[str]) -> dict[str, Any]:
    for name in HOTWORD_NAMES:
        if name in Command(source).defaults:
            return {name: " ".join(words)}
    raise InputError("the command cannot take hotwords; write {hotwords=} where they belong")


def _split(source: Named) -> list[str]:
    text = source.text
    try:
        words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise InputError(f"cannot read the command {quote(text)}: {error}") from None
    if operators := SHELL_OPERATORS.intersection(words):
        raise InputError(
            f"the command runs without a shell, so {min(operators)} would not work; "
            "put the steps in a script"
        )
    words = [os.path.expanduser(word) for word in words]
    if not shutil.which(_program(words[0], source.folder)):
        raise InputError(f"there is no program {quote(words[0])}; check its path and permissions")
    return words if any("{audio}" in word for word in words) else [*words, "{audio}"]


def _program(word: str, folder: str) -> str:
    """A bare name is left for the PATH to find."""
    return os.path.join(folder, word) if os.path.dirname(word) else word


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_text, value))
    return json.dumps(value) if isinstance(value, bool) else str(value)
