"""`misheard benchmark`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from misheard.cli import flags, outputs, recognizing
from misheard.cli.console import note
from misheard.cli.notes import profile_worth_naming
from misheard.errors import plural
from misheard.recognition.benchmark.benchmarking import benchmark
from misheard.recognition.benchmark.config import read_config
from misheard.recognition.benchmark.transcript_folder import require_new_folder, write_transcripts
from misheard.recognition.outcomes import Transcription
from misheard.recognition.run_options import RunOptions
from misheard.report.runs import write_benchmark

USAGE = "CONFIG.toml"
EXAMPLES = """\
misheard benchmark benchmark.toml --html benchmark.html
misheard benchmark benchmark.toml --markdown > results.md

where benchmark.toml, whose paths start from its own folder, is like:

conditions = ["clean", "noise:snr=10", "noise:snr=0", "telephone"]
[models.whisper]
model = "transformers:openai/whisper-tiny"
settings = { num_beams = 3 }
[data.test]
audio = "data/test/wav.scp"
normalize = "en\""""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG.toml", help="the models, data and conditions")
    group = recognizing.add_outputs(parser)
    group.add_argument("--latex", action="store_true", help="print LaTeX tables, for a paper")
    group.add_argument("--csv", metavar="FILE", help="also write a row for each model")
    group.add_argument(
        "--transcripts",
        metavar="FOLDER",
        help="also write SET/ref and SET/MODEL files in this new folder, for the other commands",
    )
    recognizing.add_allow_commands(recognizing.add_running(parser))


def run(args: Namespace) -> int:
    config = read_config(args.config, args.allow_commands)
    recognizing.check_outputs(args, config.files, html=args.html, csv=args.csv)
    if args.transcripts is not None:
        require_new_folder(args.transcripts)
    with recognizing.resumable(args):
        result = benchmark(config, progress=recognizing.progress, **flags.given(args, RunOptions))
    _note_runs([cell.transcription for cell in result.cells])
    for cell in result.cells:
        is_first = cell.condition is config.conditions[0]
        if is_first and (profile := profile_worth_naming(cell.score)):
            reason = "the sides write the same speech differently"
            note(f'data.{cell.data}: {reason}; normalize = "{profile}" forgives that')
    outputs.show_result(args, None, result.fields, result.sections)
    if args.csv is not None:
        outputs.write_table(args.csv, result.leaderboard.rows())
    if args.transcripts is not None:
        write_transcripts(result, args.transcripts)
        note(f"wrote {args.transcripts}")
    if args.html is not None:
        write_benchmark(result, args.html, lang=args.lang)
        note(f"wrote {args.html}")
    return int(any(cell.transcription.failed for cell in result.cells))


def _note_runs(runs: Sequence[Transcription]) -> None:
    for run in runs:
        # Where every clip failed, the result says so in one line.
        recognizing.note_failures(run.failed if run else {})
    reused = sum(run.reused for run in runs)
    decoded = plural(sum(map(len, runs)) - reused, "clip")
    times = ", with the times of their first run" if reused else ""
    note(f"{plural(len(runs), 'run')}: {decoded} decoded, {reused} reused{times}")
