"""Japanese words and their readings, from Sudachi."""

from __future__ import annotations

import re
import threading
from functools import cache
from itertools import accumulate
from typing import Any

from misheard.extras import import_extra
from misheard.lazy import lazy_pattern
from misheard.text.characters import HAN_OR_KANA

# Sudachi refuses more than about 48 kB at once.
_RUN = lazy_pattern(f"[{HAN_OR_KANA}]{{1,4000}}")
_SPACED_RUN = lazy_pattern(f"[{HAN_OR_KANA}](?: ?[{HAN_OR_KANA}]){{0,4000}}")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
# The dictionary prefers the formal ワタクシ, which speakers seldom say.
_USUAL_READINGS = {"私": "ワタシ"}
_per_thread = threading.local()


@cache
def is_installed() -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, ("sudachipy", "sudachidict_core")))


def words(run: str) -> list[str]:
    return [
        text for part in _RUN.findall(run) for word in _analyse(part) if (text := word.surface())
    ]


def readings(text: str) -> str:
    """The text with all its kanji and kana in katakana, and its spaces where they were."""
    return _SPACED_RUN.sub(_read, text).translate(_TO_KATAKANA)


def _read(run: re.Match[str]) -> str:
    """The reading of one run. Words are found without its spaces, so both sides read alike."""
    spaces = set(accumulate(map(len, run[0].split(" ")[:-1])))
    parts = []
    for word in _analyse(run[0].replace(" ", "")):
        if not (written := word.surface()):
            continue
        is_kana = min(written) >= "ぁ" and max(written) <= "ー"
        reading = written if is_kana else _USUAL_READINGS.get(written, word.reading_form())
        parts.append((" " if word.begin() in spaces else "") + (reading or written))
    return "".join(parts)


def _analyse(run: str) -> Any:
    # One tokenizer cannot serve two threads at once.
    if not hasattr(_per_thread, "tokenizer"):
        _per_thread.tokenizer = _dictionary().tokenizer()
    return _per_thread.tokenizer.tokenize(run)


@cache
def _dictionary() -> Any:
    purpose = "segmenting or reading Japanese"
    import_extra("sudachidict_core", "ja", purpose)
    return import_extra("sudachipy", "ja", purpose).Dictionary(dict="core")
