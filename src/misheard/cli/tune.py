"""`misheard tune`"""

from __future__ import annotations

import json
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any

from misheard.cli import flags, outputs, recognizing
from misheard.cli.console import note
from misheard.cli.notes import note_profile
from misheard.data.escape import for_terminal
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError, plural, quote
from misheard.formats.output import write_lines
from misheard.formats.reading import read_sides
from misheard.recognition.backends.fingerprints import digest
from misheard.recognition.backends.models import parse_model
from misheard.recognition.clips import AudioSet
from misheard.recognition.rescoring.rescorer import read_lists
from misheard.recognition.tuning.chapters import Tuning
from misheard.recognition.tuning.running import tune
from misheard.recognition.tuning.search_space import DEFAULT_TRIALS, Settings
from misheard.report.runs import write_tuning
from misheard.scoring.options import Options

USAGE = "(AUDIO --model BACKEND:NAME | REF --nbest FILE | REF --hyp FILE) --grid NAME=A,B"
EXAMPLES = """\
misheard tune data/dev --model transformers:openai/whisper-tiny --grid num_beams=2,3,5
misheard tune data/dev --model faster-whisper:small --range beam_size=2:8 \\
    --range length_penalty=0.5:1.5 --trials 30 --html tuning.html
misheard tune data/dev --model faster-whisper:small --set beam_size=3 --mine-hotwords 30
misheard tune ref.txt --hyp hyp.txt --grid correct=names.txt
misheard tune ref.txt --nbest 5best.txt --scores 5best.scores \\
    --set lm=openai-community/gpt2 --grid lm_weight=0.2,0.5,1 --grid length_bonus=0,1,2"""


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
    if len(args.condition) > 1:
        raise InputError("give one --condition; join steps with +")
    if args.hotwords_out is not None and not args.mine_hotwords:
        raise InputError("--hotwords-out writes mined hotwords; add --mine-hotwords N")
    if sum(each is not None for each in (args.model, args.nbest, args.hyp)) != 1:
        raise InputError(
            "give either --model BACKEND:NAME, or the references and --nbest FILE or --hyp FILE"
        )
    settings = recognizing.settings(args)
    grid, ranges = _by_name("--grid", args.grid), _by_name("--range", args.range)
    values = [*settings.values(), *(value for each in grid.values() for value in each)]
    data: AudioSet | Transcripts
    if args.hyp is not None:
        reading = {name: getattr(args, name) for name in ("ref_column", "id_column", "split")}
        data, [hyp] = read_sides(
            args.ref or args.audio, [args.hyp], encoding=args.encoding, **reading
        )
        lists = {"hyp": hyp, "scores": args.scores}
        read = recognizing.named_files([args.audio, *values])
    elif args.nbest is None:
        data = recognizing.audio_set(args)
        lists, read = {"scores": args.scores}, recognizing.inputs(args, data, values)
    else:
        lists = {"nbest": read_lists(args.nbest, args.scores, args.encoding)}
        data = recognizing.references(args, args.ref or args.audio, lists["nbest"])
        read = recognizing.named_files([args.audio, args.scores, *values])
    recognizing.check_outputs(args, read, html=args.html, hotwords_out=args.hotwords_out)
    with recognizing.resumable(args):
        result = tune(
            data,
            args.model,
            **lists,
            settings=settings,
            grid=grid,
            ranges=ranges,
            trials=args.trials,
            mine_hotwords=args.mine_hotwords,
            speakers=args.speakers_file,
            condition=next(iter(args.condition), None),
            seed=args.seed,
            progress=_progress,
            **recognizing.running_options(args),
            **flags.given(args, Options),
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


def _progress(stage: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    """In a log each stage gets a line, since a long search may be made of short ones."""
    if not sys.stderr.isatty():
        note(f"{stage}: starting on {plural(total, 'utterance')}")
    return recognizing.progress(stage, total)


def _by_name(option: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    names = [name for name, _ in pairs]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{option} gives {quote(repeated)} twice; keep one")
    return dict(pairs)


def _grid(text: str) -> tuple[str, list[Any]]:
    """Values that hold commas are written as in JSON: `prompt="a, b","c"`."""
    name, _, values = map(str.strip, text.partition("="))
    plain = [each.strip() for each in values.split(",")]
    listed = recognizing.setting_value(f"[{values}]")
    if not name or not values or (isinstance(listed, str) and not all(plain)):
        raise ArgumentTypeError(f"expected NAME=A,B, such as beam_size=1,3,5, not {text!r}")
    if not isinstance(listed, str):
        return name, listed[0] if len(listed) == 1 and isinstance(listed[0], list) else listed
    if any(each[0] in '"[{' and recognizing.setting_value(each) == each for each in plain):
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
    if args.hyp is not None:
        return _correcting_command(args, settings)
    if args.nbest is None:
        words = ["misheard", "transcribe", args.audio, "--model", args.model]
        words += ["--model-version", args.model_version] if args.model_version else []
    else:
        words = ["misheard", "rescore", args.nbest]
        words += ["--scores", args.scores] if args.scores else []
        words += [] if args.ref else ["--ref", args.audio]
    if result.hotwords and settings == result.hotwords.settings:
        words += _with_hotword_file(args, result.hotwords.words, settings)
    else:
        words += _set_options(settings)
    usual = ArgumentParser()
    recognizing.add_audio(usual)
    flags.add_plain_scoring(usual)
    for name, default in vars(usual.parse_args(["audio"])).items():
        if name != "audio" and (value := getattr(args, name)) != default:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
    return shlex.join([*words, "-o", "tuned.txt"])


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


def _correcting_command(args: Namespace, settings: Settings) -> str:
    if not settings:
        return shlex.join(["misheard", "score", args.ref or args.audio, args.hyp])
    words = ["misheard", "correct", args.hyp]
    for name, value in settings.items():
        option = "--terms" if name == "correct" else f"--{name.replace('_', '-')}"
        is_named = name != "correct" or recognizing.named_files([value])
        words += option, value if is_named else args.hotwords_out
    return shlex.join([*words, "-o", "tuned.txt"])


def _spelled(value: Any) -> str:
    """As --set reads it back."""
    if isinstance(value, str) and value.isprintable() and recognizing.setting_value(value) == value:
        return value
    return for_terminal(json.dumps(value, ensure_ascii=False))
