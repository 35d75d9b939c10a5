"""Who said each utterance."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping, Sequence, Sized
from itertools import takewhile
from os import PathLike
from typing import Any, TypeAlias, cast

from misheard.data import columns
from misheard.data.frames import as_label
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.formats.reading import read
from misheard.formats.source import Path
from misheard.pairing.matching import SPEAKER_METRICS

Speakers: TypeAlias = Mapping[Any, str] | Sequence[str] | Path

_LIBRISPEECH_ID = r"(0|[1-9]\d{0,3})-[1-9]\d{0,5}-\d{4}"
_AISHELL_ID = r"BAC\d+(S\d+)W\d+"
_DATE = r"(?:19|20)\d\d-(?:1[0-2]|[1-9])(?:[0-3]\d)?-|\d\d?-\d\d?-(?:19|20)\d\d"


def split_speakers(
    speakers: Speakers | None, utt2spk: Speakers | None, options: Mapping[str, Any]
) -> tuple[Speakers | None, dict[str, Any]]:
    """Who spoke, and the keywords for `score`. `speakers` may name a metric, as it does there."""
    if isinstance(speakers, str) and speakers in SPEAKER_METRICS:
        return utt2spk, {**options, "speakers": speakers}
    if speakers is not None and utt2spk is not None:
        raise InputError(
            f'with utt2spk, speakers names a metric, "cp", "tcp" or "orc", not {quote(speakers)}'
        )
    return utt2spk if speakers is None else speakers, {**options}


def find_speakers(
    ids: Sequence[Hashable], ref: object, given: Speakers | None
) -> list[str | None] | None:
    """Each id's speaker: as `given`, or from the references or the form of the ids; else None."""
    if given is not None:
        return _given(ids, given, isinstance(ref, Transcripts) and not ref.keyed)
    if isinstance(ref, Transcripts) and ref.speakers:
        return list(map(cast("Mapping[Hashable, str]", ref.speakers).get, ids))
    return _from_ids(ids)


def with_speakers(ref: Transcripts, given: Speakers) -> Transcripts:
    """The references with these speakers in place of their own."""
    others = {x: y for x, y in ref.fields.items() if columns.plain(x) not in columns.SPEAKER}
    return ref.replace(fields={**others, "speaker": _given(ref.ids, given, not ref.keyed)})


def _from_ids(ids: Sequence[Hashable]) -> list[str | None] | None:
    """The speakers that LibriSpeech's and AISHELL-1's ids name, if all the ids are such."""
    for form in map(re.compile, (_LIBRISPEECH_ID, _AISHELL_ID)):
        found = list(takewhile(bool, (form.fullmatch(str(key)) for key in ids)))
        if len(found) == len(ids) and not all(re.match(_DATE, str(key)) for key in ids):
            return [match and match[1] for match in found]
    return None


def _given(ids: Sequence[Hashable], given: Speakers, in_order: bool) -> list[str | None]:
    """Each id's speaker. `in_order` says that the texts have no ids for a Series to name."""
    name = "speakers"
    if isinstance(given, str | PathLike):
        given = read(given, format="kaldi")
        name = given.source
        if listed := next((key for key, text in given.items() if len(text.split()) != 1), None):
            raise InputError(f"{name}: expected `id speaker`, as in utt2spk, at {quote(listed)}")
    if not isinstance(given, Sized):
        raise InputError(f"speakers must be a path, a mapping or a list, not {quote(given)}")
    is_series_in_order = hasattr(given, "iloc") and (in_order or ids[0] not in given)
    if is_series_in_order or not hasattr(given, "keys"):
        if len(given) != len(ids):
            raise InputError(f"{len(given)} speakers for {len(ids)} utterances; give one for each")
        return list(map(as_label, given))
    by_id: Any = given
    if absent := [key for key in ids if key not in by_id]:
        raise InputError(f"{name} has no speaker for {examples(absent)}; add one for each id")
    return [as_label(by_id[key]) for key in ids]
