"""A Word document, whose paragraphs are a typed transcript."""

from __future__ import annotations

from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import docx

from misheard.data import columns
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.format_table import Request
from misheard.formats.plain import typed
from misheard.formats.source import Source, require_modest_growth

_BLOCKS = "(.//w:p | .//w:tr)[not(ancestor::w:tr or ancestor::w:txbxContent)]"
# python-docx's own `text` would miss the words that were put in with changes tracked.
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"


def read(source: Source, request: Request) -> Transcripts:
    data = source.data()
    try:
        with ZipFile(BytesIO(data)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        require_modest_growth(source.name, len(data), unpacked)
        text = "\n\n".join(_paragraphs(data))
    except InputError:
        raise
    # A damaged document fails in zipfile, in lxml or in python-docx, each with errors of its own.
    except Exception:
        raise InputError(
            f"{source.name} is not a Word document, or is damaged; save it again as .docx or text"
        ) from None
    return typed.of_lines(text.split("\n"), source.name, "docx", request.spoken)


def _paragraphs(data: bytes) -> Iterator[str]:
    """Each paragraph; and each row of a table, whose last cell has the speech."""
    for block in docx.Document(BytesIO(data)).element.body.xpath(_BLOCKS):
        cells = ["\n".join(map(_text, cell.xpath(".//w:p"))) for cell in block.xpath("./w:tc")]
        *before, said = cells or [_text(block)]
        label = "  ".join(before).strip().rstrip(":：")
        is_header = columns.plain(said) in (*columns.TEXT, "content", "speech", "dialogue")
        if not label:
            yield said
        elif not is_header:
            yield f"{label}: {said}"


def _text(paragraph: Any) -> str:
    return "".join([run.text for run in paragraph.xpath(_RUNS)]).strip()
