"""`misheard compat`: each tool takes its own flags, so the words after its name go to it whole."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError
from importlib import import_module

from misheard.cli.parser import Parser

# Each tool is the function of that name in a module, imported only if it is the one to run.
_TOOLS = {
    "funasr": ("funasr", "FunASR's wer.py and compute_wer.py"),
    "funasr-postprocess": ("funasr", "FunASR's postprocess_text_zh.py"),
    "wenet": ("wenet", "WeNet's compute-wer.py"),
    "compute-wer": ("kaldi", "Kaldi's compute-wer"),
    "compute-wer-bootci": ("kaldi", "Kaldi's compute-wer-bootci"),
    "align-text": ("kaldi", "Kaldi's align-text"),
    "jiwer": ("jiwer", "jiwer's command"),
    "sclite": ("sclite", "NIST's sclite"),
}


def run_tool(words: list[str]) -> int:
    if words and words[0] in _TOOLS:
        module = import_module(f"misheard.cli.compat.{_TOOLS[words[0]][0]}")
        status: int = getattr(module, words[0].replace("-", "_"))(words[1:])
        return status
    parser = Parser(
        prog="misheard compat",
        description="Stand in for another scorer, with its flags and its output.",
        examples="misheard compat wenet --char=1 --v=1 ref.txt hyp.txt\n"
        "misheard compat sclite --help",
    )
    tools = parser.add_subparsers(title="tools", metavar="TOOL")
    for name, (_, original) in _TOOLS.items():
        tools.add_parser(name, help=original)
    parser.parse_args(words)
    parser.print_help(sys.stderr)
    return 2


def add_missing(parser: ArgumentParser) -> None:
    from misheard.pairing.batches import MISSING_POLICIES

    parser.add_argument(
        "--missing",
        choices=MISSING_POLICIES,
        default="count",
        help="a reference without a hypothesis is all deletions (default), left out as the "
        "original does, or an error",
    )


def boolean(word: str) -> bool:
    if word.lower() in ("1", "true", "t", "yes", "on"):
        return True
    if word.lower() in ("0", "false", "f", "no", "off", ""):
        return False
    raise ArgumentTypeError(f"expected true, false, 1 or 0, not {word!r}")
