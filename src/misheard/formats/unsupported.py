"""Files that have no reader. Read as lines, their markup and times would be scored as words."""

from __future__ import annotations

import re
from typing import NoReturn

from misheard.errors import InputError
from misheard.formats.one_recording import AUDIO_EXTENSIONS
from misheard.formats.source import Source

_SUBTITLES = "subtitles in a format that has no reader", "convert them to SRT or WebVTT"
_MARKUP = "HTML or XML that has no reader", "export its words as plain text, SRT or CSV"
_DOCUMENT = "a formatted document", "save it as .docx or as plain text"
_BY_EXTENSION = {
    "sbv lrc ass ssa ttml dfxp smi scc stl": _SUBTITLES,
    "html htm xml sgml trs exb": _MARKUP,
    "doc odt rtf pdf pages": _DOCUMENT,
    "xlsb numbers": ("a spreadsheet that has no reader", "save it as .xlsx or .csv"),
    "zip tar tgz 7z rar bz2 xz zst": ("an archive", "unpack it"),
    "uem": ("a list of the times to score", "give it with --uem"),
    "glm": ("a list of NIST's rules", "give it with --glm"),
    " ".join(AUDIO_EXTENSIONS): ("audio", "make a transcript of it with `misheard transcribe`"),
}
_BY_FIRST_LINE = {
    r"(?i)<(?:\?xml|!doctype|!--|(?:html|body|div|p|speak)[\s>]|[\w:]+\s+[\w:]+=[\"'])": _MARKUP,
    r"\{\\rtf|%PDF-": _DOCUMENT,
    r"\[Script Info\]|\[(?:ti|ar|al|by):|\d+:\d\d:\d\d\.\d+,\d+:|\{\d+\}\{\d+\}": _SUBTITLES,
    r"@(?:UTF8|Begin)\b": ("a CHAT transcript", "export it from CLAN as ELAN, TextGrid or text"),
    r"\[?\s*\{\s*'|\[\s*'[^']*'\s*[,\]]": ("printed Python values", "write them with json.dump"),
    r'\[\s*"[^"]*"\s*[,\]]': ("a JSON list of strings", "write each text on a line of its own"),
    r"\|.*\|\s*$": ("a Markdown table", "save it as CSV"),
}
_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?"
# As in "[00:12] hello", or in "Speaker 1  0:12" above what was said.
_TIMED_LINE = (
    rf"\s*{_TIME}(?:[\])\s]|$)|.{{1,40}}(?:\s\s|\t|\s(?=[\[(]|\d\d:\d\d:)){_TIME}[\])]?:?\s*$"
)


def refuse_by_name(source: Source) -> None:
    for extensions, (kind, remedy) in _BY_EXTENSION.items():
        if source.extension[1:] in extensions.split():
            _refuse(source, kind, remedy, "name its real format with --format")


def refuse_by_content(source: Source) -> None:
    otherwise = "pass --format lines if all of it was said"
    first = source.opening[0].strip()[:1000]
    for pattern, (kind, remedy) in _BY_FIRST_LINE.items():
        if re.match(pattern, first):
            _refuse(source, kind, remedy, otherwise)
    # A tag of a transcript, such as <s> or <unk>, does not enclose its other lines.
    if (tag := re.match(r"<([\w:-]+)>", first)) and tag[1] != "s":
        closing = f"</{tag[1]}>"
        closings = [line for line in source.lines() if closing in line]
        is_nested = first[tag.end() :].lstrip()[:1] in ("<", "")
        if is_nested and closings:
            _refuse(source, *_MARKUP, otherwise)
    timed = sum(bool(re.match(_TIMED_LINE, line[:1000])) for line in source.opening)
    if timed > max(1, len(source.opening) / 3):
        _refuse(source, "a transcript with times", "export it as SRT or without them", otherwise)


def _refuse(source: Source, kind: str, remedy: str, otherwise: str) -> NoReturn:
    raise InputError(f"{source.name} seems to be {kind}; {remedy}, or {otherwise}")
