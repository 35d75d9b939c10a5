"""An external program as a recogniser: it is given a WAV file, and prints the text."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from misheard.errors import InputError, quote
from misheard.extras import import_extra
from misheard.recognition.backends.decoding_settings import (
    HOTWORD_NAMES,
    POSITIVE,
    SettingKind,
    check,
)
from misheard.recognition.backends.protocol import Backend, FatalError, ModelName
from misheard.recognition.waveforms import RATE, Samples, as_pcm16, encode

PLACEHOLDER = re.compile(r"(?<![${])\{([A-Za-z_]\w*)(?:=([^{}]*))?\}")  # {name} or {name=default}
RUNS_CODE = re.compile(r"-[a-z]*[ce]|--eval")  # as in sh -c, python -c and perl -e
PATH_IN_ARGUMENT = re.compile(r"""[^\s'";|&<>(){}=]+""")
SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1", "2>/dev/null"}
ARGUMENT = SettingKind("text without a null character", lambda value: "\0" not in _text(value))
# By default a run may take this many seconds, and this many times its clip's length.
SPARE_SECONDS, SLOWEST_RTF = 600, 10


class Command:
    """A program that is run once for each clip. Several threads may decode at once."""

    batch_size = 1

    def __init__(self, source: ModelName, device: str | None = None) -> None:
        self.psutil = import_extra("psutil", "audio", "running a command")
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
        self.running: set[subprocess.Popen[bytes]] = set()
        self.closed = False

    def close(self) -> None:
        self.closed = True
        for process in self.running.copy():
            _kill_with_children(process, self.psutil)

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
        Path(path).write_bytes(encode(as_pcm16(clip)[0]))
        program, timeout = self.words[0], SPARE_SECONDS + SLOWEST_RTF * len(clip) / RATE
        if "timeout" not in self.defaults:
            timeout = self.settings.get("timeout", timeout)
        with subprocess.Popen(
            [_program(program, self.folder), *self._arguments(path)[1:]],
            cwd=self.folder or None,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                self.running.add(process)
                if self.closed:
                    raise FatalError("the run has ended")
                printed, errors = process.communicate(timeout=timeout)
            except BaseException as error:
                _kill_with_children(process, self.psutil)
                if not isinstance(error, subprocess.TimeoutExpired):
                    raise
                raise TimeoutError(
                    f"{program} took over {timeout:g} s; set a longer timeout"
                ) from None
            finally:
                self.running.discard(process)
        if status := process.returncode:
            last = errors.decode(errors="replace").strip().rpartition("\n")[2]
            raise RuntimeError(f"{program} ended with status {status}: {quote(last, 200)}")
        try:
            return " ".join(printed.decode("utf-8-sig").split())
        except UnicodeDecodeError:
            raise ValueError(
                f"what {program} printed is not UTF-8; make it print UTF-8 (for Python, set "
                "PYTHONUTF8=1), or run it from a script that pipes its output through iconv"
            ) from None

    def _arguments(self, path: str) -> list[str]:
        values = {**self.settings, "audio": path}

        def fill(match: re.Match[str]) -> str:
            return _text(values.get(match[1], match[2] or ""))

        return [
            word.replace("{audio}", path) if place in self.scripts else PLACEHOLDER.sub(fill, word)
            for place, word in enumerate(self.words)
        ]


def _kill_with_children(process: subprocess.Popen[bytes], psutil: Any) -> None:
    """Kill the program's descendants, and its process group, which also has its orphans."""
    family = []
    with suppress(psutil.Error):  # any of them may have ended already
        family = psutil.Process(process.pid).children(recursive=True)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    for each in (process, *family):
        with suppress(psutil.Error):
            each.kill()


def _files(source: ModelName) -> list[str]:
    """The program, and the files that its arguments name."""
    program, *arguments = _split(source)
    named = [*arguments, *PATH_IN_ARGUMENT.findall(" ".join(arguments))]
    paths = [os.path.join(source.folder, os.path.expanduser(word)) for word in named]
    return [str(shutil.which(_program(program, source.folder))), *filter(os.path.isfile, paths)]


def _in_key(source: ModelName, settings: Mapping[str, Any]) -> dict[str, object]:
    """Leave out our own timeout, so that a run can be resumed with a longer one."""
    return {} if "{timeout" in source.text else {"timeout": None}


def _hotword_settings(source: ModelName, words: list[str]) -> dict[str, Any]:
    for name in HOTWORD_NAMES:
        if name in Command(source).defaults:
            return {name: " ".join(words)}
    raise InputError("the command cannot take hotwords; write {hotwords=} where they belong")


def _split(source: ModelName) -> list[str]:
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
    """The program's path. A bare name is left as it is, for the PATH to find."""
    return os.path.join(folder, word) if os.path.dirname(word) else word


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_text, value))
    return json.dumps(value) if isinstance(value, bool) else str(value)


BACKEND = Backend(
    Command,
    hotword_settings=_hotword_settings,
    files=_files,
    in_key=_in_key,
    takes_device=False,
    concurrency=1,
)
