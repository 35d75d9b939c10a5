"""The references after the suspects that a reader has accepted."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from misheard.analysis.errors.audit import texts_around
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError, quote
from misheard.formats.source import Path
from misheard.formats.tables.plain_rows import read_rows
from misheard.pairing.matching import Settings
from misheard.scoring.languages import row_settings
from misheard.text.scanning import mixed_tokens
from misheard.text.splicing import Splice, Splicer
from misheard.text.tokenizer import Tokenization

Row = Mapping[str, str]

_QUOTED = ("before", "ref", "after")
_AGAIN = (
    "give the references and the --normalize that were audited; or delete the row and make the "
    "change by hand, as you must after alternatives"
)


def read_accepted(path: Path) -> dict[str, dict[str, str]]:
    """The rows of `audit --csv`, or of the report's audit, by their place in the file."""
    return read_rows(path, "id", "suggested", [*_QUOTED, "position"])


def with_accepted(refs: Transcripts, rows: Mapping[str, Row], settings: Settings) -> list[str]:
    """Each reference's text with its suggestions written in. `settings` are the audit's."""
    by_id: dict[str, dict[str, Row]] = defaultdict(dict)
    for place, row in rows.items():
        if row["id"] not in refs:
            raise InputError(f"{place}: {refs.source} has no id {quote(row['id'])}; {_AGAIN}")
        by_id[row["id"]][place] = row
    texts = dict(refs)
    for (key, own), each in zip(by_id.items(), row_settings(settings, refs, by_id), strict=True):
        splicer = Splicer(refs[key], each._replace(tokenization=Tokenization()).tokenizer())
        found = sorted((_splice(splicer, place, row), place) for place, row in own.items())
        for (first, earlier), (second, place) in pairwise(found):
            if second.start < first.end or (first.start, first.end) == (second.start, second.end):
                raise InputError(f"{place}: it changes the same words as {earlier}; delete one")
        texts[key] = splicer.spliced([splice for splice, _ in found])
    return list(texts.values())


def _splice(splicer: Splicer, place: str, row: Row) -> Splice:
    """A row fits only where the reference still has its words, and those around them."""
    position = as_number(row["position"])
    if position is None or position < 0 or not position.is_integer():
        raise InputError(f"{place}: {quote(row['position'])} is not a position; restore the cell")
    start = int(position)
    stop = start + len(mixed_tokens(_folded(row["ref"])))
    found, expected = texts_around(splicer.tokens, start, stop), [row[name] for name in _QUOTED]
    if stop > len(splicer.tokens) or [*map(_folded, found)] != [*map(_folded, expected)]:
        has, had = ("{} [{}] {}".format(*texts).strip() for texts in (found, expected))
        raise InputError(f"{place}: {quote(row['id'])} has {has!r} there, not {had!r}; {_AGAIN}")
    return splicer.splice(start, stop, " ".join(row["suggested"].split()))


def _folded(text: str) -> str:
    """A spreadsheet may write "true" in capitals, or an accent apart from its letter."""
    return unicodedata.normalize("NFC", text).casefold()
