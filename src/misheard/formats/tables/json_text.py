"""A file that is one JSON document, as Python values."""

from __future__ import annotations

import json
from typing import Any

from misheard.errors import InputError, quote
from misheard.formats.source import Source
from misheard.formats.tables import jsonl


def load_document(source: Source) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise InputError(f"{source.name}: the key {quote(key)} is repeated; remove one")
            found[key] = value
        return found

    if not source.head(1):
        raise source.empty()
    try:
        return json.loads("\n".join(source.lines()), object_pairs_hook=unique)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise source.error(line, f"{jsonl.describe(error)}; mend it, or export it again") from None
