"""Refuse a column that was chosen for its name, where the values point to another."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from misheard.data import columns
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request
from misheard.formats.plain.id_detection import looks_like_id
from misheard.formats.tables.headers import ChosenColumns, column_option

_MAY_BE_LABELS = "target gold truth groundtruth gt pred preds prediction predictions".split()
_LABELS = (*"lang language gender channel model system engine".split(),)
_KNOWN = columns.SPEAKER + columns.AUDIO + columns.SPLIT + columns.RECORDING + columns.REF + _LABELS
_UNSPACED = "[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"


def refuse_labels(
    layout: ChosenColumns, table: Mapping[str, list[Any]], request: Request, where: str
) -> None:
    """Refuse a "target" or "prediction" that may be a class or a translation, beside a "text"."""
    unused = [name for name in columns.matching(table, columns.TEXT) if name not in layout.texts]
    for (role, named), chosen in zip(request.sides.items(), layout.texts, strict=True):
        name, cells = columns.plain(chosen), table[chosen]
        if named is not None or not unused or name not in _MAY_BE_LABELS:
            continue
        rival = table[unused[0]]
        are_labels = any(cells) and not any(map(_is_sentence, cells)) and _are_sentences(rival)
        if are_labels or (name == "target" and cells != rival):
            texts = "references" if role == "ref" else "hypotheses"
            raise InputError(
                f"{where}: the {texts} could be in {quote(chosen)} or {quote(unused[0])}; "
                f"name the column with {column_option(role, request)}"
            )


def refuse_copied_references(hyps: Transcripts, refs: Transcripts) -> None:
    """Refuse a "text" that repeats the references, beside a column that may be what was heard."""
    if columns.plain(hyps.column or "") not in columns.TEXT:
        return
    unknown = {x: cells for x, cells in hyps.fields.items() if columns.plain(x) not in _KNOWN}
    is_verbatim = bool(unknown) and {*hyps.texts} <= {*refs.texts}
    for name, cells in unknown.items():
        is_rival = is_verbatim and _may_be_failed_output(cells) and not _is_in(refs, name, cells)
        if not is_rival and _may_be_heard(cells, hyps.texts):
            copied = _copies(hyps.texts, refs)
            is_rival = max(len(hyps) // 2, _copies(cells, refs)) < copied and (
                copied == len(hyps) or _are_alike(cells, hyps.texts)
            )
        if is_rival and [columns.plain(str(x)) for x in cells] != [*map(columns.plain, hyps.texts)]:
            raise InputError(
                f"{hyps.source}: {quote(hyps.column)} repeats the references, so the hypotheses "
                f"may be in {quote(name)}; name their column with --hyp-column"
            )


def _is_in(refs: Transcripts, name: str, cells: list[Any]) -> bool:
    """Whether the references have this column too, under any name."""
    values = {*map(str, cells)}
    return name in refs.fields or any(
        values <= {*map(str, x)} for x in (refs.ids, *refs.fields.values())
    )


def _copies(cells: list[Any], refs: Transcripts) -> int:
    said = set(map(columns.plain, refs.texts))
    return sum(isinstance(cell, str) and columns.plain(cell) in said for cell in cells)


def _may_be_heard(cells: list[Any], texts: list[str]) -> bool:
    """Whether a column holds varied words, and is not a label such as a language."""
    words = [cell for cell in cells if isinstance(cell, str) and _are_words(cell)]
    is_varied = 2 * len(words) > len(cells) and 2 * len({*words}) > len({*texts})
    return is_varied and (_are_sentences(cells) or _are_alike(cells, texts))


def _may_be_failed_output(cells: list[Any]) -> bool:
    """Whether a column is blank or has any words, or lists of them, other than a single label."""
    firsts = [cell[0] if isinstance(cell, list) and cell else cell for cell in cells]
    texts = {cell.strip() for cell in firsts if isinstance(cell, str)}
    words = [text for text in texts if _are_words(text)]
    is_label = len(texts) == 1 and len("".join(texts).split()) == 1
    return 2 * len(words) > len(texts) and not is_label


def _are_words(cell: str) -> bool:
    return as_number(cell) is None and not looks_like_id(cell)


def _is_sentence(cell: Any) -> bool:
    return isinstance(cell, str) and bool(re.search(rf"\S\s+\S|{_UNSPACED}{{3}}", cell))


def _are_sentences(cells: list[Any]) -> bool:
    return 2 * sum(map(_is_sentence, cells)) > len(cells)


def _are_alike(cells: list[Any], texts: list[str]) -> bool:
    """Whether a column has a third of the words of the texts beside it."""
    shared = total = 0
    for cell, text in zip(cells, texts, strict=True):
        ours, theirs = ({*re.findall(rf"{_UNSPACED}|\w+", str(x).casefold())} for x in (text, cell))
        shared, total = shared + len(ours & theirs), total + len(ours)
    return 3 * shared > total
