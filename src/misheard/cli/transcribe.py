"""`misheard transcribe`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from misheard.cli import flags, hypotheses, recognizing
from misheard.cli.console import note
from misheard.errors import InputError, examples, plural
from misheard.formats.output import write_lines
from misheard.recognition import json_rows
from misheard.recognition.backends.decoding_settings import phrases
from misheard.recognition.backends.models import parse_model
from misheard.recognition.conditions import as_condition
from misheard.recognition.outcomes import Transcription
from misheard.recognition.run_options import ModelRunOptions
from misheard.recognition.transcription import Transcriber

USAGE = "AUDIO --model BACKEND:NAME [-o HYP]"
EXAMPLES = """\
misheard transcribe data/test --model transformers:nvidia/parakeet-tdt-0.6b-v3 -o hyp.txt
misheard transcribe wav.scp --model funasr:paraformer-zh --normalize zh -o hyp.txt
misheard transcribe manifest.jsonl --model faster-whisper:small --set beam_size=3 -o hyp.jsonl
misheard transcribe clips --model openai:gpt-transcribe --hotwords terms.txt -o hyp.txt
misheard transcribe clips --model python:my_asr:transcribe --condition noise:snr=10"""
_MEASURED = "audio_seconds", "decode_seconds", "rtf", "latency", "reused", "failed"


def add_arguments(parser: ArgumentParser) -> None:
    hypotheses.add_output(parser).add_argument(
        "--partials", metavar="FILE", help="also write a streaming recogniser's partial results"
    )
    recognizing.add_model(parser).add_argument(
        "--hotwords", metavar="FILE", help="phrases to favour, one on each line, in the model's way"
    )
    recognizing.add_audio(parser)
    group = parser.add_argument_group("changing the audio")
    recognizing.add_condition(group, action="append", default=[])
    flags.add_seed(group)
    recognizing.add_running(parser)
    flags.add_plain_scoring(parser)
    flags.add_flag(parser.add_argument_group("further metrics"), "metrics")


def run(args: Namespace) -> int:
    condition = as_condition(recognizing.one_condition(args), args.seed)
    audio, settings = recognizing.audio_set(args), _settings(args)
    hypotheses.check(
        args,
        audio.references,
        lambda: recognizing.inputs(args, audio, [args.hotwords, *settings.values()]),
        partials=args.partials,
    )
    running = flags.given(args, ModelRunOptions)
    with recognizing.resumable(args), Transcriber(args.model, **running) as runner:
        heard = runner.in_stages(audio, settings, condition, "transcribing", recognizing.progress)
    recognizing.note_failures(heard.failed)
    _note_run(heard)
    _note_lacking(heard, settings)
    hypotheses.write(args, heard)
    if args.partials is not None:
        _write_partials(heard, args.partials)
    score = None
    if audio.references is None:
        note(f"found no references for the ids of {args.audio}; for a score, add --ref FILE")
    else:
        note(f"references from {audio.references.source}")
        score = hypotheses.score(args, audio.references, heard)
    fields = {
        "model": args.model,
        "model_settings": settings,
        "condition": condition.name,
        "seed": args.seed,
        "transcribed": len(heard),
        **{name: getattr(heard, name) for name in _MEASURED},
    }
    hypotheses.show(args, heard, score, fields)
    if heard.failed and args.cache is not False:
        note("to try only the failed clips again, repeat the command with --resume")
    return 1 if heard.failed else 0


def _settings(args: Namespace) -> dict[str, Any]:
    settings = recognizing.by_name("--set", args.set)
    if args.hotwords is None:
        return settings
    added = parse_model(args.model).hotword_settings(phrases(Path(args.hotwords)))
    if taken := [name for name in added if name in settings]:
        raise InputError(f"--hotwords would replace the setting {examples(taken)}; keep one")
    return settings | added


def _note_lacking(heard: Transcription, settings: dict[str, Any]) -> None:
    """Say which clips lack the times or speakers asked for, since a server may not."""
    spoken = [result.segments for result in heard.heard.values() if result.text]
    lacking = {}
    if settings.get("word_timestamps"):
        words = ([word for part in parts for word in part.words] for parts in spoken)
        lacking["word times"] = sum(all(word.start is None for word in each) for each in words)
    if settings.get("diarize"):
        lacking["speakers"] = sum(all(part.speaker is None for part in parts) for parts in spoken)
    for what, count in lacking.items():
        if count:
            note(f"the recogniser gave no {what} for {plural(count, 'clip')}, although asked to")


def _note_run(heard: Transcription) -> None:
    counts = (
        f"{len(heard) - heard.reused} decoded, {heard.reused} reused, {len(heard.failed)} failed"
    )
    note(f"{plural(len(heard) + len(heard.failed), 'clip')}: {counts}")
    earlier = ", counting earlier runs" if heard.reused else ""
    note(
        f"real-time factor {heard.rtf:.3g}: {heard.audio_seconds:.1f} s of audio "
        f"in {heard.decode_seconds:.1f} s{earlier}"
    )
    if latency := heard.latency:
        note(
            "latency of a request: median {median:.3g} s, 95% within {p95:.3g} s".format(**latency)
        )


def _write_partials(heard: Transcription, path: str) -> None:
    if lines := json_rows.partial_lines(heard):
        write_lines(hypotheses.destination(path, heard), lines, ())
    else:
        note(f"the recogniser gave no partial results, so {path} is not written")
