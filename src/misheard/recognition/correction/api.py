"""`misheard.correct`"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from os import PathLike
from typing import Any

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.reading import read_hypotheses
from misheard.formats.source import Path
from misheard.pairing.inputs import HYPOTHESES, Texts, as_transcripts, names_a_file
from misheard.recognition.backends.decoding_settings import WORDS
from misheard.recognition.correction.correcting import Change
from misheard.recognition.rescoring.rescorer import Rescorer
from misheard.recognition.store import Store


def correct(
    hyp: Texts,
    terms: Iterable[str] | Path,
    *,
    language: str | None = None,
    lm: Path | None = None,
    lm_dtype: str | None = None,
    cache: Path | bool = True,
    device: str | None = None,
    on_change: Callable[[Change], object] | None = None,
) -> Any:
    """Mend near misses of the terms, by their sound.

    >>> correct("She takes met foreman, twice a day.", ["metformin"])
    'She takes metformin, twice a day.'

    Args:
        hyp: A string, strings in order, a mapping from id to string, or a `pathlib.Path`.
        terms: Words and phrases, or the path of a file with one on each line. A warning names
            those that cannot be sought, such as "Node.js".
        language: The texts' language. By default it is worked out.
        lm, lm_dtype: A language model, as for `rescore`, to decide the doubtful changes.
        cache, device: As for `transcribe`. They apply to the language model.
        on_change: Called with each change: its `id`, `start`, `end`, `written` and `term`.

    Returns:
        A string, a list or a dictionary, as `hyp` is. For a path or `Transcripts`, it is
        `Transcripts` with the same times and speakers.
    """
    if isinstance(hyp, PathLike):
        hyp = read_hypotheses(hyp, None)
    elif isinstance(hyp, str) and names_a_file(hyp):
        raise InputError(f"{quote(hyp)} looks like the name of a file; give it as a pathlib.Path")
    listed = list(terms) if isinstance(terms, Iterable) and not isinstance(terms, str) else terms
    if not WORDS.accepts(listed):
        raise InputError(f"terms must be {WORDS.description}, not {quote(terms)}")
    given = {"correct": listed, "lm": lm, "lm_dtype": lm_dtype}
    settings = {name: value for name, value in given.items() if value is not None}
    texts = as_transcripts(hyp, None, HYPOTHESES)
    with closing(Store(cache if lm else False)) as store:
        result = Rescorer(store, device).correct(texts, settings, language)
    if result.unsought:
        warnings.warn(result.describe_unsought(), stacklevel=2)
    if on_change:
        for change in result.changes:
            on_change(change)
    mended = result.transcripts
    if isinstance(hyp, Transcripts):
        return mended
    if isinstance(hyp, str):
        return mended.texts[0]
    return dict(mended) if isinstance(hyp, Mapping) else mended.texts
