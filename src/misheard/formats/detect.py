"""The clues to the format of a file or folder: its name and its first lines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from misheard.formats.format_table import BY_EXTENSION, TEXT_EXTENSIONS, Request, formats_for
from misheard.formats.guessing import LAYOUT, LOOKS, USUAL, decide
from misheard.formats.source import Source


def structured_format(source: Source, request: Request) -> str | None:
    """The format's name; or None for a text file, whose lines may or may not start with ids."""
    question = f"{source.name} could be in several formats; name one with --format"
    return decide(_clues(source, request), lambda *_: question)


def _clues(source: Source, request: Request) -> Iterator[tuple[int, str | None]]:
    extension = "" if source.is_folder else source.extension
    formats = formats_for(extension)
    named = [format for format in formats if extension in format.extensions]
    yield USUAL, None
    yield from ((LOOKS, format.name) for format in named)
    is_of_a_plugin = extension not in BY_EXTENSION
    if named and (named[0].is_binary or is_of_a_plugin):
        return
    if not named and extension not in TEXT_EXTENSIONS:
        from misheard.formats.unsupported import refuse_by_name

        refuse_by_name(source)
    if not (source.is_folder or source.opening):
        if not source.lines():
            raise source.empty()
        return
    for format in formats:
        may_fit = format.reads_folders if source.is_folder else not (named and format.is_vague)
        if may_fit and format.recognises(source, request):
            yield LAYOUT, format.name
            return
    has_times = any(":" in line and re.search(r"\d:\d\d", line) for line in source.opening)
    may_be_markup = source.opening[0].lstrip()[0] in "<{[%@|"
    if not named and (has_times or may_be_markup):
        from misheard.formats.unsupported import refuse_by_content

        refuse_by_content(source)
