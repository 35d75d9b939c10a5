"""NIST's GLM files: a header, then rules such as `GONNA => GOING TO / [ ] __ [ ]`."""

from __future__ import annotations

import re

from misheard.errors import InputError, quote
from misheard.formats.source import Path, Source
from misheard.text.choices.alternatives import parse
from misheard.text.choices.glm_rules import Glm, GlmRule

_ENCODING = (
    "name its encoding with --glm-encoding, or read_glm(path, encoding=...); "
    "NIST's Mandarin files are in gbk"
)
_SECTION = re.compile(r'\s*;;\s*INPUT_DEPENDENT_APPLICATION\s*=\s*"([^"]*)"', re.IGNORECASE)
_HEADER = re.compile(r"\*\s*(\w+)[\s=:]*(.*)")
_CONTEXT = re.compile(r"(.*)/((?:[^/]*?[\s\]])??)(?:__+[A-Z]?(?!\S)|__+|_(?!\S))([^/]*)")
_SWITCHES = {"T": True, "TRUE": True, "YES": True, "F": False, "FALSE": False, "NO": False}


def read_glm(path: Path, encoding: str = "utf-8") -> Glm:
    """Read a GLM file, to pass as `glm=`."""
    source = Source(path, encoding, _ENCODING)
    comment = _comment_marker(source.first_line()[1])
    switches = {"case_sensitive": False, "copy_no_hit": True}
    rules = []
    applies = ""
    for number, whole_line in source.drain():
        line = whole_line.partition(comment)[0].strip()
        with source.at_line(number):
            if section := _SECTION.match(whole_line):
                applies = _checked_pattern(section[1])
            elif (header := _HEADER.match(line)) and not re.match(r"[^'\"]*=>", line):
                if (name := header[1].lower()) in switches:
                    switches[name] = _switch(name, header[2])
            elif line:
                rules.append(_rule(line, applies))
    return Glm(rules, switches["case_sensitive"], switches["copy_no_hit"])


def _comment_marker(first_line: str) -> str:
    """What starts a comment: the file's first token, unless that is part of a rule or header."""
    token = first_line.split()[0]
    is_marker = not re.search(r"[\w*\[]", token) and not token.startswith(";;")
    return token if is_marker and "=>" not in first_line else ";;"


def _checked_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise InputError(
            f'{quote(pattern)} is no regular expression ({error}); write one such as "ctm|hyp"'
        ) from None
    return pattern


def _switch(name: str, value: str) -> bool:
    if (switch := _SWITCHES.get(value.strip("'\" ").upper())) is None:
        raise InputError(f"{name} is {quote(value)}; write 'T' or 'F'")
    return switch


def _rule(line: str, applies: str) -> GlmRule:
    old, arrow, new = line.partition("=>")
    if not (arrow and _field(old)):
        raise InputError(
            f"{quote(line)} is not a rule; write `OLD => NEW`, or `OLD => NEW / [ ] __ [ ]` for "
            "a whole word, and start a comment with ;;"
        )
    left = right = ""
    if context := _CONTEXT.fullmatch(new):
        new, left, right = context.groups()
    elif re.search(r"(?<!\S)/|__", re.sub(r"\[[^\]]*\]?|\{.*\}", "", new)):
        raise InputError(
            f"{quote(line)} has half a context; write `OLD => NEW / LEFT __ RIGHT`, "
            "or put choices in braces"
        )
    # NIST's English file has a rule whose bracket is never closed.
    new = new.strip()
    if new.startswith("[") and "]" not in new:
        new += "]"
    new = _field(new)
    parse(new)
    return GlmRule(_field(old), new, _field(left), _field(right), applies)


def _field(written: str) -> str:
    """A field without the brackets or quotes that protect its spaces. Apostrophes stay."""
    text = written.strip()
    ends = text[0] + text[-1] if len(text) > 1 else ""
    inside = text[1:-1]
    if ends in ("[]", '""') or (ends == "''" and inside != inside.strip()):
        text = inside
    return re.sub(r"\s+", " ", text)
