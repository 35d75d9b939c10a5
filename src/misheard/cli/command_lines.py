"""Command lines to suggest, with those of this run's options that move their result."""

import shlex
from argparse import Namespace
from collections.abc import Iterator, Mapping

from misheard.cli import flags
from misheard.scoring.options import Option, PairOptions, ReadingOptions, ScoreOptions, table_of

_REFERENCES = "ref_column", "id_column", "split", "encoding"
_PLAIN = *table_of(PairOptions), *_REFERENCES
_TWO_SIDES = *table_of(ScoreOptions, ReadingOptions), "glm_encoding", "utterance_keywords"
# The options that each command takes over from the run that suggests it.
_CARRIED = {
    "score": _TWO_SIDES,
    "align": _TWO_SIDES,
    "analyze": (*_TWO_SIDES, "nbest", "vocabulary", "speakers_file"),
    "tune": (*_PLAIN, "speakers_file"),
    "transcribe": ("model_version", "ref", "allow_commands", *_PLAIN),
    "rescore": ("scores", "ref", *_PLAIN),
    "correct": ("id_column", "encoding"),
}
# Any other option is None unless it is given.
_DEFAULTS = {"encoding": "utf-8", "glm_encoding": "utf-8", "allow_commands": False}


def command_line(args: Namespace, command: str, *words: str) -> str:
    """`misheard COMMAND WORDS`, and this run's options that the words lack, quoted for a shell."""
    table = flags.table_for(args, ScoreOptions, ReadingOptions)
    names = _CARRIED[command]
    if "metrics" in names:
        names += tuple(getattr(args, "metric_options", ()))
    line = ["misheard", command, *words]
    for name in names:
        flag, value = flags.flag_of(name, table.get(name, Option())), getattr(args, name, None)
        if value is not None and value != _DEFAULTS.get(name) and flag not in words:
            line += _option_words(flag, value)
    return shlex.join(line)


def filled_in(args: Namespace, template: str, files: Mapping[str, str | None]) -> str:
    """The command line of a template, with files for its placeholders. None leaves one out."""
    _, command, *words = shlex.split(template)
    return command_line(args, command, *filter(None, (files.get(word, word) for word in words)))


def _option_words(flag: str, value: object) -> Iterator[str]:
    if isinstance(value, bool):
        yield flag if value else f"--no-{flag[2:]}"
        return
    for text in map(str, value if isinstance(value, list) else [value]):
        # As a word of its own, such a value would be taken for a flag.
        yield from [f"{flag}={text}"] if text.startswith("-") else [flag, text]
