"""Options that `transcribe`, `augment`, `benchmark` and `tune` share."""

from __future__ import annotations

import json
import os
import re
import signal
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ArgumentGroup
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from typing import Any

from misheard.cli import flags, outputs
from misheard.cli.console import note
from misheard.cli.progress import ProgressBar
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, plural, quote
from misheard.formats.format_table import Request
from misheard.formats.reading import read_source
from misheard.formats.source import Source
from misheard.recognition.backends.models import parse_model
from misheard.recognition.backends.protocol import FatalError
from misheard.recognition.clips import AudioSet, read_audio
from misheard.recognition.conditions import parse_condition
from misheard.recognition.run_options import RUN_OPTIONS

_FAILURES_SHOWN = 20
_LOG_SECONDS = 60


def add_audio(parser: ArgumentParser) -> _ArgumentGroup:
    """Add AUDIO and the options that `audio_set` reads it with."""
    parser.add_argument(
        "audio", metavar="AUDIO", help="a wav.scp, a manifest, a folder, a corpus or an audio file"
    )
    group = add_references(parser)
    add_allow_commands(group)
    return group


def add_references(parser: ArgumentParser) -> _ArgumentGroup:
    group = parser.add_argument_group("reading")
    group.add_argument("--ref", metavar="FILE", help="the references, if the input comes without")
    for name in ("ref_column", "id_column", "split", "encoding"):
        flags.add_flag(group, name)
    return group


def references(args: Namespace, path: str, lists: Transcripts) -> Transcripts:
    """The references of some N-best lists, whose ids help to recognise theirs."""
    request = Request({"ref": args.ref_column}, args.id_column, split=args.split)
    return read_source(Source(path, args.encoding), None, request, other=lists)


def add_scores(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--scores", metavar="FILE", help="the lists' `id-rank score` lines; higher is better"
    )


def add_allow_commands(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--allow-commands", action="store_true", help="run the shell commands in a wav.scp"
    )


def audio_set(args: Namespace) -> AudioSet:
    names = "split allow_commands ref_column id_column encoding".split()
    chosen = {name: getattr(args, name) for name in names}
    return read_audio(args.audio, references=args.ref, **chosen)


def add_model(parser: ArgumentParser, required: bool = True) -> _ArgumentGroup:
    """Add --model, --model-version and --set."""
    group = parser.add_argument_group("the recogniser")
    group.add_argument(
        "--model",
        required=required,
        metavar="BACKEND:NAME",
        help="the back end is transformers, faster-whisper, funasr, openai, command or python",
    )
    flags.add_flag(group, "model_version", RUN_OPTIONS["model_version"])
    add_settings(group)
    return group


def add_settings(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--set",
        action="append",
        default=[],
        type=_setting,
        metavar="NAME=VALUE",
        help="a setting of the back end or of rescoring, such as lm_weight=0.5; may be repeated",
    )


def by_name(flag: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The values of a repeated NAME=VALUE option."""
    chosen: dict[str, Any] = {}
    for name, value in pairs:
        if name in chosen:
            raise InputError(f"{flag} gives {quote(name)} twice; keep one")
        chosen[name] = value
    return chosen


def setting_value(text: str) -> Any:
    """A number, true, false, null, a list or a quoted string as in JSON; otherwise the text."""
    spelled = {"True": "true", "False": "false", "None": "null"}.get(text, text)
    try:
        # Nan and Infinity are more likely hotwords than numbers.
        return json.loads(spelled, parse_constant=str)
    except ValueError:
        return text


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip()):
        raise ArgumentTypeError(f"expected NAME=VALUE, such as beam_size=5, not {text!r}")
    return name.strip(), setting_value(value)


def add_condition(group: _ArgumentGroup, **keywords: Any) -> None:
    """Add --condition. The `keywords` go to argparse, to make it required or repeatable."""
    group.add_argument(
        "--condition",
        metavar="CONDITION",
        help="noise:snr=10[,source=pink|brown|PATH], speed:0.9, telephone, time-warp:0.4, "
        "time-mask:10%% or frequency-mask:20%%; join several with +",
        **keywords,
    )


def one_condition(args: Namespace) -> str | None:
    if len(args.condition) > 1:
        raise InputError("give one --condition; join steps with +, or use `misheard benchmark`")
    return next(iter(args.condition), None)


def add_store_and_device(parser: ArgumentParser) -> _ArgumentGroup:
    group = parser.add_argument_group("running")
    caches = group.add_mutually_exclusive_group()
    caches.add_argument(
        "--cache",
        default=True,
        metavar="FOLDER",
        help="where results are kept (default: $MISHEARD_CACHE, or ~/.cache/misheard)",
    )
    caches.add_argument(
        "--no-cache", dest="cache", action="store_false", help="decode everything, keep nothing"
    )
    flags.add_flag(group, "device", RUN_OPTIONS["device"])
    return group


def add_running(parser: ArgumentParser) -> _ArgumentGroup:
    """Add the flags of `RunOptions`."""
    group = add_store_and_device(parser)
    for name in ("resume", "batch_size", "concurrency", "scheduler"):
        flags.add_flag(group, name, RUN_OPTIONS[name])
    return group


@contextmanager
def resumable(args: Namespace) -> Iterator[None]:
    """If the run is interrupted, by Ctrl-C or by a job scheduler, say how to continue it."""
    with ExitStack() as handlers:
        for name in ("SIGTERM", "SIGHUP"):
            # Windows has no SIGHUP, only the main thread can set a handler, and nohup sets its own.
            with suppress(AttributeError, ValueError):
                if signal.getsignal(number := getattr(signal, name)) == signal.SIG_DFL:
                    signal.signal(number, signal.default_int_handler)
                    handlers.callback(signal.signal, number, signal.SIG_DFL)
        try:
            yield
        except FatalError as error:
            raise InputError(f"{error}, then add --resume" if args.cache else error) from None
        except KeyboardInterrupt:
            if args.cache is not False:
                note("interrupted; to continue, repeat the command with --resume")
            raise


def add_outputs(parser: ArgumentParser) -> _ArgumentGroup:
    group = parser.add_argument_group("output")
    outputs.add_forms(group)
    group.add_argument("--html", metavar="FILE", help="also write the report, with every error")
    outputs.add_lang(group)
    return group


def inputs(args: Namespace, audio: AudioSet, values: Iterable[object]) -> list[str]:
    """The files that a run reads. `values` are those of its settings."""
    named = list(values)
    noise = [path for text in args.condition for path in parse_condition(text).files]
    for recording in {clip.recording for clip in audio.clips}:
        if recording.run_in is None:
            named.append(recording.location)
        else:  # any word of a shell command may be a file
            named += re.split(r"""[\s'"|<>=;]+""", recording.location)
    return [*audio.lists, *files_among(named), *noise, *parse_model(args.model).files()]


def files_among(values: Iterable[object]) -> list[str]:
    return [value for value in values if isinstance(value, str) and os.path.isfile(value)]


def check_outputs(args: Namespace, read: list[str], **paths: str | None) -> None:
    """Refuse a bad output now, and not after hours of decoding."""
    args.paths = read
    outputs.check(args, **paths)


@contextmanager
def progress(stage: str, total: int) -> Iterator[Callable[[int], None]]:
    """A function to call with each number of clips: a bar on a terminal, else a line a minute."""
    done, logged = 0, time.monotonic()

    def log(count: int) -> None:
        nonlocal done, logged
        done += count
        if time.monotonic() - logged > _LOG_SECONDS:
            logged = time.monotonic()
            note(f"{stage}: {done} of {total}")

    with ProgressBar() as bar:
        bar.begin(stage, total)
        yield bar.advance if sys.stderr.isatty() else log


def note_failures(failed: Mapping[str, str]) -> None:
    for key, reason in islice(failed.items(), _FAILURES_SHOWN):
        note(f"{quote(key)} failed: {reason}")
    if len(failed) > _FAILURES_SHOWN:
        note(f"and {plural(len(failed) - _FAILURES_SHOWN, 'other clip')} failed")
