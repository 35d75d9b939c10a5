"""Work out the format of a file or folder from its name and its first lines."""

from __future__ import annotations

import re

from misheard.formats.format_table import BY_EXTENSION, TEXT_EXTENSIONS, Request, formats_for
from misheard.formats.source import Source


def structured_format(source: Source, request: Request) -> str | None:
    """The format's name; or None for a text file, whose lines may or may not start with ids."""
    if source.is_folder:
        formats = [format for format in formats_for("") if format.reads_folders]
        return next(format.name for format in formats if format.recognises(source, request))
    formats = formats_for(source.extension)
    named = next((format for format in formats if source.extension in format.extensions), None)
    if named and (named.is_binary or source.extension not in BY_EXTENSION):
        return named.name
    if named is None and source.extension not in TEXT_EXTENSIONS:
        from misheard.formats.unsupported import refuse_by_name

        refuse_by_name(source)
    if not source.opening:
        if not source.lines():
            raise source.empty()
        return named.name if named else None
    for format in formats:
        if not (named and format.is_vague) and format.recognises(source, request):
            return format.name
    has_times = any(":" in line and re.search(r"\d:\d\d", line) for line in source.opening)
    if named is None and (has_times or source.opening[0].lstrip()[0] in "<{[%@|"):
        from misheard.formats.unsupported import refuse_by_content

        refuse_by_content(source)
    return named.name if named else None
