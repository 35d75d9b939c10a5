"""An argument parser whose complaints are bad input like any other."""

from __future__ import annotations

import argparse
from functools import partial
from typing import Any, NoReturn

from misheard.errors import InputError

# Given a width, argparse does not import shutil, which would slow every start.
_FORMATTER = partial(argparse.RawDescriptionHelpFormatter, width=100, max_help_position=28)


class Parser(argparse.ArgumentParser):
    def __init__(self, examples: str = "", **keywords: Any) -> None:
        if examples:
            keywords["epilog"] = "examples:\n  " + examples.replace("\n", "\n  ")
        super().__init__(**{"formatter_class": _FORMATTER, **keywords})

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")
