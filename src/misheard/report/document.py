"""The report's one file: its markup, style, script and data."""

from __future__ import annotations

import base64
import hashlib
import html
import json
import pathlib
from collections.abc import Iterator, Mapping
from string import Template

from misheard.data.catalogue import catalogue_of, interface_language, title_of
from misheard.data.description import Fields
from misheard.data.json_output import json_pieces
from misheard.errors import InputError
from misheard.formats.output import atomic_output

SMALLER = "report on part of the test set, or use analyze and compare, which have no such limit"

# The page reads a test set's data as one string, and Chromium has none longer.
_LONGEST_STRING = 2**29 - 24
_PAGE = pathlib.Path(__file__).with_name("page")
# Joined in this order into one script, so each may use at once what those before it define.
_SCRIPTS = """data wording state widgets chart verdicts changes search filters alignment written
    maps speakers card keys leaderboard tuning overview errors worst breakdown metrics timeline zoom
    export lanes compare audit utterances main"""


def write_document(
    path: str, title: str | None, sets: Mapping[str, Fields], **views: Mapping[str, object]
) -> None:
    """`sets` has each test set's data, and `views` that of any view of them all."""
    lang = interface_language()
    strings = catalogue_of(lang)
    script = "\n".join(_read(f"scripts/{name}.js") for name in _SCRIPTS.split())
    fields = {
        "lang": lang,
        "title": html.escape(title_of("title", title) if title else strings["title"]),
        "no_script": strings["no_script"],
        "style": _read("style.css"),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    before, after = (Template(x).substitute(fields) for x in _read("page.html").split("$data"))
    with atomic_output(path) as file:
        file.write(before)
        file.writelines(_element('id="report"', {"strings": strings, "sets": [*sets], **views}))
        for data in sets.values():
            file.writelines(_element('class="set"', data))
        file.write(after)


def _element(attribute: str, data: Fields) -> Iterator[str]:
    yield f'<script type="application/json" {attribute}>'
    length = 0
    for piece in json_pieces(data, json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))):
        # With no "<", no text can close the element that holds it.
        escaped = piece.replace("<", "\\u003c")
        if (length := length + len(escaped)) > _LONGEST_STRING:
            raise InputError(f"the report would be too large for a browser to open; {SMALLER}")
        yield escaped
    yield "</script>\n"


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")
