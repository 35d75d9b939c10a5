"""The clues that a column chosen for its name is wrong, since the values point to another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from misheard.data import columns
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request
from misheard.formats.guessing import LAYOUT, LOOKS, PROOF, USUAL, most
from misheard.formats.plain.id_detection import looks_like_id
from misheard.formats.tables.headers import ChosenColumns, which_column

_MAY_BE_LABELS = "target gold truth groundtruth gt pred preds prediction predictions".split()
_LABELS = ("lang", "language", "gender", "channel", "model", "system", "engine")
_KNOWN = columns.SPEAKER + columns.AUDIO + columns.SPLIT + columns.RECORDING + columns.REF + _LABELS
_UNSPACED = "[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"


def refuse_labels(
    chosen: ChosenColumns, table: Mapping[str, list[Any]], request: Request, where: str
) -> None:
    """Refuse a "target" or "prediction" that may be a class or a translation, beside a "text"."""
    unused = [name for name in columns.matching(table, columns.TEXT) if name not in chosen.texts]
    for (role, named), column in zip(request.sides.items(), chosen.texts, strict=True):
        if named is None and columns.plain(column) in _MAY_BE_LABELS:
            rivals = [name for name in unused if _is_label(column, table[column], table[name])]
            if rivals:
                raise InputError(which_column(where, role, request, column, *rivals))


def refuse_copied_references(hyps: Transcripts, refs: Transcripts) -> None:
    """Refuse a "text" that repeats the references, beside a column that may be what was heard."""
    is_just_text = columns.plain(hyps.column or "") in columns.TEXT
    if is_just_text and (rivals := [*_heard_columns(hyps, refs)]):
        raise InputError(
            f"{hyps.source}: {quote(hyps.column)} repeats the references, so the "
            f"hypotheses may be in {quote(rivals[0])}; name their column with --hyp-column"
        )


def clues_to_output(name: str, refs: Transcripts) -> Iterator[tuple[int, bool]]:
    """The clues to whether one of the references' other columns holds what a system heard."""
    cells = refs.fields[name]
    yield USUAL, False
    if columns.plain(name) in (*columns.HYP, *_KNOWN):
        yield PROOF, columns.plain(name) in columns.HYP
    if _are_alike(cells, refs.texts) and _copies(cells, refs) < len(refs):
        yield LAYOUT, True
    # Notes look like a system that failed, and a copy of the references like a perfect one.
    if _are_varied_sentences(cells) or _are_alike(cells, refs.texts):
        yield from ((LOOKS, True), (LOOKS, False))


def _is_label(name: str, cells: list[Any], rival: list[Any]) -> bool:
    is_class = any(cells) and not any(map(_is_sentence, cells)) and _are_sentences(rival)
    return is_class or (columns.plain(name) == "target" and cells != rival)


def _heard_columns(hyps: Transcripts, refs: Transcripts) -> Iterator[str]:
    for name, cells in hyps.fields.items():
        if columns.plain(name) in _KNOWN or not _may_be_output(cells):
            continue
        copied = _copies(hyps.texts, refs)
        is_all_copied = copied == len(hyps) and not _is_shared_label(name, cells, refs)
        is_more_copied = copied > max(len(hyps) // 2, _copies(cells, refs))
        if is_more_copied and (is_all_copied or _are_alike(cells, hyps.texts)):
            yield name


def _is_shared_label(name: str, cells: list[Any], refs: Transcripts) -> bool:
    """Whether the references have this column too, and it is not of varied sentences."""
    values = {*map(str, cells)}
    is_shared = any(values <= {*map(str, x)} for x in (refs.ids, *refs.fields.values()))
    return (name in refs.fields or is_shared) and not _are_varied_sentences(cells)


def _are_varied_sentences(cells: list[Any]) -> bool:
    return _are_sentences(cells) and len({*map(str, cells)}) > len(cells) / 2


def _copies(cells: list[Any], refs: Transcripts) -> int:
    said = set(map(columns.plain, refs.texts))
    return sum(isinstance(cell, str) and columns.plain(cell) in said for cell in cells)


def _may_be_output(cells: list[Any]) -> bool:
    """Whether a column has mostly words, or lists of them, and is not one label throughout."""
    firsts = [cell[0] if isinstance(cell, list) and cell else cell for cell in cells]
    texts = {cell.strip() for cell in firsts if isinstance(cell, str)}
    are_words = most(as_number(text) is None and not looks_like_id(text) for text in texts)
    is_label = len(texts) == 1 and len("".join(texts).split()) == 1
    return are_words and not is_label


def _is_sentence(cell: Any) -> bool:
    return isinstance(cell, str) and bool(re.search(rf"\S\s+\S|{_UNSPACED}{{3}}", cell))


def _are_sentences(cells: list[Any]) -> bool:
    return most(map(_is_sentence, cells))


def _are_alike(cells: list[Any], texts: list[str]) -> bool:
    """Whether a column has a third of the words of the texts beside it."""
    shared = total = 0
    for cell, text in zip(cells, texts, strict=True):
        ours, theirs = ({*re.findall(rf"{_UNSPACED}|\w+", str(x).casefold())} for x in (text, cell))
        shared, total = shared + len(ours & theirs), total + len(ours)
    return shared > total / 3
