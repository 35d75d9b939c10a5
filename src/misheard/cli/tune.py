"""`misheard tune`"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any

from misheard.cli import flags, outputs, recognizing
from misheard.cli.command_lines import command_line
from misheard.cli.console import note
from misheard.cli.notes import note_profile
from misheard.data.escape import for_terminal
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError, plural
from misheard.formats.output import write_lines
from misheard.formats.reading import read_sides
from misheard.recognition.backends.fingerprints import digest
from misheard.recognition.backends.models import parse_model
from misheard.recognition.clips import AudioSet
from misheard.recognition.rescoring.rescorer import read_lists
from misheard.recognition.run_options import ModelRunOptions
from misheard.recognition.tuning.chapters import Tuning
from misheard.recognition.tuning.running import tune
from misheard.recognition.tuning.search_space import DEFAULT_TRIALS, Settings
from misheard.report.runs import write_tuning
from misheard.scoring.options import Options, ReadingOptions

USAGE = "(AUDIO --model BACKEND:NAME | REF --nbest FILE | REF --hyp FILE) --grid NAME=A,B"
EXAMPLES = """\
misheard tune data/dev --model transformers:openai/whisper-tiny --grid num_beams=2,3,5
misheard tune data/dev --model faster-whisper:small --range beam_size=2:8 \\
    --range length_penalty=0.5:1.5 --trials 30 --html tuning.html
misheard tune data/dev --model faster-whisper:small --set beam_size=3 --mine-hotwords 30
misheard tune ref.txt --hyp hyp.txt --grid correct=names.txt
misheard tune ref.txt --nbest 5best.txt --scores 5best.scores \\
    --set lm=openai-community/gpt2 --grid lm_weight=0.2,0.5,1 --grid length_bonus=0,1,2"""
_OUTPUT = "-o", "tuned.txt"


def add_arguments(parser: ArgumentParser) -> None:
    group = recognizing.add_model(parser, required=False)
    flags.add_nbest(group)
    recognizing.add_scores(group)
    group.add_argument("--hyp", metavar="FILE", help="transcripts, to try the setting correct on")
    group = parser.add_argument_group("what to try, against the baseline that --set gives")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    group.add_argument(
        "--grid", type=_grid, metavar="NAME=A,B", help="a setting's values", **repeated
    )
    group.add_argument(
        "--range",
        type=_range,
        metavar="NAME=LOW:HIGH",
        help="for Optuna; whole numbers give whole numbers, and a final :log a logarithmic scale",
        **repeated,
    )
    group.add_argument(
        "--trials",
        type=flags.positive,
        metavar="N",
        help=f"points for Optuna to try (default with --range: {DEFAULT_TRIALS})",
    )
    group.add_argument(
        "--mine-hotwords",
        type=flags.positive,
        metavar="N",
        help="then boost up to N words that were misheard in the tuning part",
    )
    recognizing.add_condition(group, **repeated)
    flags.add_seed(group)
    group = recognizing.add_outputs(parser)
    group.add_argument(
        "--hotwords-out",
        metavar="FILE",
        help="where to write mined hotwords (default: hotwords-HASH.txt)",
    )
    outputs.add_top(group, 20)
    flags.add_speakers(recognizing.add_audio(parser))
    recognizing.add_running(parser)
    flags.add_plain_scoring(parser)


def run(args: Namespace) -> int:
    condition = recognizing.one_condition(args)
    if args.hotwords_out is not None and not args.mine_hotwords:
        raise InputError("--hotwords-out writes mined hotwords; add --mine-hotwords N")
    if sum(each is not None for each in (args.model, args.nbest, args.hyp)) != 1:
        raise InputError(
            "give either --model BACKEND:NAME, or the references and --nbest FILE or --hyp FILE"
        )
    settings = recognizing.by_name("--set", args.set)
    grid = recognizing.by_name("--grid", args.grid)
    ranges = recognizing.by_name("--range", args.range)
    values = [*settings.values(), *(value for each in grid.values() for value in each)]
    data, saved = _read(args)
    if isinstance(data, AudioSet):
        read = recognizing.inputs(args, data, values)
    else:
        read = recognizing.files_among([args.audio, args.scores, *values])
    recognizing.check_outputs(args, read, html=args.html, hotwords_out=args.hotwords_out)
    with recognizing.resumable(args):
        result = tune(
            data,
            args.model,
            **saved,
            settings=settings,
            grid=grid,
            ranges=ranges,
            trials=args.trials,
            mine_hotwords=args.mine_hotwords,
            speakers=args.speakers_file,
            condition=condition,
            seed=args.seed,
            progress=_progress,
            **flags.given(args, ModelRunOptions, Options),
        )
    words = result.hotwords.words if result.hotwords else []
    if words and args.hotwords_out is None:
        # A name that follows from the words cannot replace another list.
        args.hotwords_out = f"hotwords-{digest(words)[:8]}.txt"
    usage = partial(_command, args, result)
    recognizing.note_failures(result.failed)
    note_profile(result.confirmation.runs[0].score)
    sections = partial(result.sections, usage, args.top)
    outputs.show_result(args, None, partial(result.fields, usage), sections)
    if args.hotwords_out is not None:
        write_lines(args.hotwords_out, words, ())
        note(f"wrote {plural(len(words), 'hotword')} to {args.hotwords_out}")
    if args.html is not None:
        write_tuning(result, args.html, usage, lang=args.lang)
        note(f"wrote {args.html}")
    return 1 if result.failed else 0


def _read(args: Namespace) -> tuple[AudioSet | Transcripts, dict[str, Any]]:
    """The audio or the references, and the keywords of `tune` for any saved texts."""
    ref = args.ref or args.audio
    if args.nbest is not None:
        lists = read_lists(args.nbest, args.scores, args.encoding)
        return recognizing.references(args, ref, lists), {"nbest": lists}
    # Scores without their lists are passed on for `tune` to refuse.
    if args.hyp is None:
        return recognizing.audio_set(args), {"scores": args.scores}
    refs, [hyp] = read_sides(ref, [args.hyp], **flags.given(args, ReadingOptions))
    return refs, {"hyp": hyp, "scores": args.scores}


def _progress(stage: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    """A stage's progress. In a log each gets a line, as a long search may have only short ones."""
    if not sys.stderr.isatty():
        note(f"{stage}: starting on {plural(total, 'utterance')}")
    return recognizing.progress(stage, total)


def _grid(text: str) -> tuple[str, list[Any]]:
    """A setting's name and values. Values with commas are written as in JSON: `x="a, b","c"`."""
    name, _, values = map(str.strip, text.partition("="))
    plain = [each.strip() for each in values.split(",")]
    listed = recognizing.setting_value(f"[{values}]")
    is_json = isinstance(listed, list)
    if not (name and values and (is_json or all(plain))):
        raise ArgumentTypeError(f"expected NAME=A,B, such as beam_size=1,3,5, not {text!r}")
    if is_json:
        has_own_brackets = len(listed) == 1 and isinstance(listed[0], list)
        return name, listed[0] if has_own_brackets else listed
    is_broken_json = any(x[0] in '"[{' and recognizing.setting_value(x) == x for x in plain)
    if is_broken_json:
        raise ArgumentTypeError(f"in {text!r}, put every text in double quotes, or none")
    return name, list(map(recognizing.setting_value, plain))


def _range(text: str) -> tuple[str, tuple[Any, ...]]:
    name, _, ends = map(str.strip, text.partition("="))
    numbers = ends.removesuffix(":log").split(":")
    if not name or len(numbers) != 2 or None in map(as_number, numbers):
        raise ArgumentTypeError(f"expected NAME=LOW:HIGH, such as penalty=0.5:1.5, not {text!r}")
    kind = int if all(each.strip().lstrip("+-").isdecimal() for each in numbers) else float
    return name, (*map(kind, numbers), ends.endswith(":log"))


def _command(args: Namespace, result: Tuning, settings: Settings) -> str:
    """The command that uses these settings on the same data, unchanged, and scores it alike."""
    if args.hyp is not None and not settings:
        return command_line(args, "score", args.ref or args.audio, args.hyp)
    if args.hyp is not None:
        return command_line(args, "correct", args.hyp, *_correct_options(args, settings), *_OUTPUT)
    if result.hotwords and settings == result.hotwords.settings:
        chosen = _with_hotword_file(args, result.hotwords.words, settings)
    else:
        chosen = _set_options(settings)
    if args.nbest is not None:
        ref = args.ref or args.audio
        return command_line(args, "rescore", args.nbest, "--ref", ref, *chosen, *_OUTPUT)
    return command_line(args, "transcribe", args.audio, "--model", args.model, *chosen, *_OUTPUT)


def _with_hotword_file(args: Namespace, hotwords: list[str], settings: Settings) -> list[str]:
    """The options for settings that hold mined hotwords, with their file in their place."""
    own: Settings = {}
    if args.model is not None and "hotword_bonus" not in settings:
        with suppress(InputError):
            own = parse_model(args.model).hotword_settings(hotwords)
    if own and own.items() <= settings.items():
        others = {name: value for name, value in settings.items() if name not in own}
        return [*_set_options(others), "--hotwords", args.hotwords_out]
    path = args.hotwords_out
    return _set_options({name: path if v == hotwords else v for name, v in settings.items()})


def _set_options(settings: Settings) -> list[str]:
    return [word for name, v in settings.items() for word in ("--set", f"{name}={_spelled(v)}")]


def _correct_options(args: Namespace, settings: Settings) -> list[str]:
    """The options of `correct` for these settings. It takes terms only from a file."""
    terms = settings["correct"]
    if not recognizing.files_among([terms]):
        # They were mined, or else listed on the command line, and are for the user to save.
        terms = args.hotwords_out or "TERMS"
    words = ["--terms", terms]
    for name, flag in (("lm", "--lm"), ("lm_dtype", "--lm-dtype")):
        if name in settings:
            words += flag, settings[name]
    return words


def _spelled(value: Any) -> str:
    """A setting's value, written so that --set reads it back."""
    if isinstance(value, str) and value.isprintable() and recognizing.setting_value(value) == value:
        return value
    return for_terminal(json.dumps(value, ensure_ascii=False))
