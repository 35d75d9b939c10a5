"""What was probably meant by a word that a command does not know."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module

from misheard.errors import quote

_ON_TRANSCRIPTS = ("score", "align", "analyze", "compare", "report")
# Other tools' words for ours.
_MEANT = {
    "wer": "score",
    "cer": "score --unit char",
    "--wer": "--unit word",
    "--cer": "--unit char",
    "--char": "--unit char",
}


def unknown_command(word: str, commands: Iterable[str]) -> str:
    problem, meant = f"there is no command {quote(word)}", _meant(word, commands)
    return f"{problem}; try `misheard {meant}`" if meant else problem


def unknown_words(words: list[str], command: str, parser: ArgumentParser) -> str:
    option = next((word.partition("=")[0] for word in words if word.startswith("-")), None)
    if option is None:
        problem = f"{quote(words[0], 200)} is a file too many"
        if command in _ON_TRANSCRIPTS:
            return f"{problem}; `misheard compare` and `report` take several systems"
        return problem
    problem, own = f"{command} has no option {option}", parser._option_string_actions
    if option in _MEANT and "--unit" in own:
        return f"{problem}; try {_MEANT[option]}"
    # That another command has it says more than a likeness does, unless ours is its short form.
    if not any(option.startswith(name) for name in own if name.startswith("--")):
        others = [name for name in _ON_TRANSCRIPTS if option in _options_of(name)]
        if others and command in _ON_TRANSCRIPTS:
            return f"{problem}; it is for {', '.join(others)}"
    close = get_close_matches(option, own, 1, 0.75)
    return f"{problem}; try {close[0]}" if close else problem


def _meant(word: str, known: Iterable[str]) -> str | None:
    return _MEANT.get(word.lower()) or next(iter(get_close_matches(word.lower(), known, 1)), None)


def _options_of(command: str) -> Iterable[str]:
    import_module(f"misheard.cli.{command}").add_arguments(parser := ArgumentParser())
    return parser._option_string_actions
