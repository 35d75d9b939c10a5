"""icefall's `recogs-*.txt`: for each id, a line of tokens for each side."""

from __future__ import annotations

import ast
import re

from misheard.data.transcripts import Transcripts
from misheard.errors import quote
from misheard.formats.format_table import Request
from misheard.formats.source import Source
from misheard.formats.tables.named_rows import Records

_LINE = re.compile(r"\s*(\S.*?):\s+(ref|hyp|timestamp_\w+)=(.*)")
_EXAMPLE = "ID:<tab>ref=['A', 'B']"


def read(source: Source, request: Request) -> list[Transcripts]:
    rows: dict[str, tuple[int, dict[str, str]]] = {}
    for number, line in source.drain_filled():
        if not (parts := _LINE.fullmatch(line)):
            raise source.error(number, f"expected a line such as {_EXAMPLE}")
        key, side, written = parts.groups()
        if side in ("ref", "hyp"):
            _, row = rows.setdefault(key, (number, {"id": key}))
            if side in row:
                raise source.error(number, f"the id {quote(key)} is repeated; keep one {side} line")
            row[side] = _text(source, number, written.strip())
    records = Records(source, "recogs")
    for key, (number, row) in rows.items():
        if "ref" not in row or "hyp" not in row:
            raise source.error(number, f"{quote(key)} needs both a ref line and a hyp line")
        records.add(number, row)
    return records.transcripts(request)


def _text(source: Source, number: int, written: str) -> str:
    # Some recipes write the text itself.
    if not written.startswith("["):
        return written
    try:
        return " ".join(ast.literal_eval(written))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise source.error(number, f"a broken list of tokens; write it as {_EXAMPLE}") from None
