"""Parse the command line, run one command, and turn bad input into exit status 2."""

from __future__ import annotations

import gc
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from misheard.cli import console
from misheard.cli.parser import Parser
from misheard.data.catalogue import worded_in
from misheard.errors import InputError
from misheard.version import VERSION

# Each is a module, imported only if it is the one to run.
COMMANDS = {
    "score": "give the error rate of a recogniser's output",
    "align": "show each hypothesis under its reference, with the errors marked",
    "normalize": "print transcripts as they are scored",
    "analyze": "explain the errors: what is confused, why, and for whom",
    "compare": "say whether a system is really better than a baseline",
    "leaderboard": "rank systems over several test sets",
    "audit": "find where the references are probably wrong, from three or more systems",
    "report": "write one HTML file in which to see, search and share the errors",
    "compat": "stand in for sclite, or the scorer of FunASR, WeNet, Kaldi or jiwer",
    "transcribe": "run a recogniser on audio, and write what it heard",
    "rescore": "rank N-best lists again, with a language model or hotwords",
    "correct": "mend near misses of your terms in transcripts, by their sound",
    "benchmark": "run models on test sets under conditions, and give one table",
    "tune": "search a recogniser's settings, and confirm the gain on other speakers",
    "augment": "write audio with noise, another speed, the telephone band or masks",
}
# In the other commands, any --lang is only that of their page.
_TRANSLATED = ("score", "analyze", "compare", "leaderboard", "correct", "report")
_OBJECTS_A_COLLECTION = 50_000
_START = """\
Evaluate speech recognition, in English, Chinese and other languages.

Start with the references and a recogniser's output, as `id text` lines, plain lines, tables or
subtitles. Their formats are worked out. For example:
  misheard score ref.txt hyp.txt                  # how wrong it is
  misheard analyze ref.txt hyp.txt                # why
  misheard compare ref.txt old.txt new.txt        # whether a change helped
  misheard report ref.txt hyp.txt -o report.html  # every error, in a browser"""


def program() -> int:
    """`main`, for a process that does nothing else."""
    # A command makes many objects that last, and few cycles. Searching those took 7% of its time.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    status = main()
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    console.set_up()
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    try:
        if not words or words[0] not in COMMANDS:
            return _overview(words)
        command = import_module(f"misheard.cli.{words[0]}")
        if words[0] == "compat":
            return int(command.run_tool(words[1:]))
        args = parse_arguments(words[0], command, words[1:])
        with worded_in(args.lang if words[0] in _TRANSLATED else "en"):
            status: int = command.run(args)
    except InputError as error:
        console.note(f"error: {error}")
        return 2
    except MemoryError:
        console.note("error: out of memory; split the longest utterances, or use --shards")
        return 2
    except KeyboardInterrupt:
        return 130
    return status


def parse_arguments(name: str, command: ModuleType, words: list[str]) -> Namespace:
    from misheard.cli.flags import add_metric_flags

    summary = COMMANDS[name]
    parser = Parser(
        prog=f"misheard {name}",
        usage=f"misheard {name} {command.USAGE} [options]",
        description=f"{summary[0].upper()}{summary[1:]}.",
        examples=command.EXAMPLES,
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    add_metric_flags(parser, words)
    # Plain parsing would not find an optional HYP that comes after an option.
    args, unknown = parser.parse_known_intermixed_args(words)
    if unknown:
        from misheard.cli.mistakes import unknown_words

        parser.error(unknown_words(unknown, name, parser))
    return args


def _overview(words: list[str]) -> int:
    """Handle everything but a command: the help, the version, or a mistake."""
    from misheard.kernels.calls import COMPILED

    listed = "\n".join(f"  {name:12}{summary}" for name, summary in COMMANDS.items())
    parser = Parser(
        prog="misheard",
        usage="misheard COMMAND ...",
        description=f"{_START}\n\ncommands:\n{listed}",
        epilog="`misheard COMMAND --help` gives a command's options, with examples.",
    )
    kernels = "compiled kernels" if COMPILED else "pure Python kernels"
    parser.add_argument("--version", action="version", version=f"misheard {VERSION} ({kernels})")
    if words and not words[0].startswith("-"):
        from misheard.cli.mistakes import unknown_command

        parser.error(unknown_command(words[0], COMMANDS))
    parser.parse_args(words)
    parser.print_help(sys.stderr)
    return 2
