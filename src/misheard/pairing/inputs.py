"""One side of a comparison, as ids and texts, whatever it came in."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from misheard.data.frames import is_frame, is_series
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote

Texts: TypeAlias = str | Iterable[str] | Mapping[Any, str] | os.PathLike[str]

REFERENCES = "the references"
HYPOTHESES = "the hypotheses"
_EXTENSIONS = tuple(".txt .csv .tsv .json .jsonl .trn .stm .ctm .srt .vtt .xlsx .parquet".split())
_LONGEST_PATH = 4096


class Side(NamedTuple):
    """The references or the hypotheses. `name` is for messages."""

    name: str
    ids: list[Any] | None
    texts: Iterable[str]


def read_paths(ref: Any, hyps: list[Any]) -> tuple[Texts, list[Texts]]:
    """The inputs, with each `Path`, dataset and list of SegLST's dictionaries read as a file is."""
    for hyp in hyps:
        refuse_file_names(ref, hyp)
    paths = [hyp for hyp in hyps if isinstance(hyp, os.PathLike)]
    if isinstance(ref, os.PathLike) or paths:
        from misheard.formats.reading import read, read_hypotheses, read_sides

        if isinstance(ref, os.PathLike) and paths:
            ref, found = read_sides(ref, paths)
        else:
            ref = read(ref) if isinstance(ref, os.PathLike) else ref
            found = [
                read_hypotheses(x, ref if isinstance(ref, Transcripts) else None) for x in paths
            ]
        hyps = [found.pop(0) if isinstance(hyp, os.PathLike) else hyp for hyp in hyps]
    return _of_records(ref, REFERENCES), [_of_records(hyp, HYPOTHESES) for hyp in hyps]


def _of_records(texts: Any, name: str) -> Any:
    # A DataFrame's index could be ids or row numbers, which only two of its columns show.
    if is_frame(texts) and not hasattr(texts, "iloc"):
        from misheard.formats.tables.frames import read_frame

        return read_frame(texts, "ref" if name == REFERENCES else "hyp", name)
    if not (type(texts) is list and texts and type(texts[0]) is dict):
        return texts
    from misheard.formats.timed import seglst

    return seglst.of_document(texts, name) if seglst.is_seglst(texts) else texts


def refuse_file_names(ref: object, hyp: object) -> None:
    """Refuse two names of files, which would otherwise be scored as if they had been said."""
    is_text = isinstance(ref, str) or isinstance(hyp, str)
    if is_text and names_a_file(ref) and names_a_file(hyp):
        raise InputError(
            f"{quote(str(ref))} and {quote(str(hyp))} look like the names of files; to score the "
            "files, give each as a pathlib.Path, or to score the names, put each in a list"
        )


def names_a_file(text: object) -> bool:
    if not isinstance(text, str):
        return isinstance(text, os.PathLike)
    if len(text) > _LONGEST_PATH or not ("." in text[-9:-1] or "/" in text or "\\" in text):
        return False
    is_like_one = " " not in text and text.lower().removesuffix(".gz").endswith(_EXTENSIONS)
    return is_like_one or (any(map(str.isalnum, text)) and os.path.exists(text))


def as_side(texts: Any, other: object, name: str) -> Side:
    if isinstance(texts, str):
        return Side(name, None, [texts])
    if isinstance(texts, Transcripts):
        if name == HYPOTHESES and texts.unread_predictions is not None:
            raise InputError(
                f"{texts.source} was read for its references, from {texts.column!r}; for its "
                f"hypotheses, read it with column={texts.unread_predictions!r}, or use read_pair"
            )
        return Side(texts.source, texts.ids if texts.keyed else None, texts.texts)
    if isinstance(texts, Mapping):
        return Side(name, list(texts), list(texts.values()))
    if is_series(texts):
        return Side(name, _series_ids(texts, other, name), texts.tolist())
    if is_frame(texts):
        raise InputError(f"{name} are a whole table; pass its column of texts")
    if isinstance(texts, bytes | set | frozenset) or not _is_iterable(texts):
        raise InputError(
            f"{name} must be a string, strings in order, or a mapping from id to string, "
            f"not {quote(texts)}"
        )
    return Side(name, None, texts)


def as_transcripts(texts: Any, other: object, name: str) -> Transcripts:
    """Any input as `Transcripts`. Without ids, the keys are the positions from 0."""
    side = as_side(texts, other, name)
    if isinstance(texts, Transcripts):
        return texts
    listed = list(side.texts)
    ids: Any = range(len(listed)) if side.ids is None else side.ids
    for position, text in enumerate(listed):
        require_string(text, "reference" if name == REFERENCES else "hypothesis", ids, position)
    return Transcripts(ids, listed, source=name, format="lines", keyed=side.ids is not None)


def require_string(text: object, side: str, ids: Sequence[object], position: int) -> None:
    """Refuse a text that is not a string. `ids` is a range if the texts have none."""
    if not isinstance(text, str):
        where = "at position" if isinstance(ids, range) else "with id"
        is_tokens = isinstance(text, list | tuple)
        remedy = "join its tokens with spaces" if is_tokens else 'use "" where nothing was said'
        raise InputError(
            f"the {side} {where} {quote(ids[position])} is {quote(text)}, not a string; {remedy}"
        )


def reusable(texts: Any) -> Any:
    """An iterator as a list, so that it can be read twice; anything else as it is."""
    return list(texts) if isinstance(texts, Iterable) and iter(texts) is texts else texts


def _is_iterable(texts: object) -> bool:
    return isinstance(texts, Iterable) or hasattr(texts, "__getitem__")


def _series_ids(series: Any, other: Any, name: str) -> list[Any] | None:
    """The ids that a pandas index gives; None if it may be only row numbers."""
    index = series.index
    if is_series(other):
        if index.equals(other.index):
            return index.tolist() if index.is_unique else None
        if index.dtype.kind in "iu" and other.index.dtype.kind in "iu":
            raise InputError(
                f"the two Series have different integer indexes ({len(index)} and "
                f"{len(other.index)} long), which could be ids or row numbers; "
                "pass .to_dict() of each to pair by index, or .to_list() to pair by position"
            )
    elif not isinstance(other, Mapping) or not getattr(other, "keyed", True):
        return None
    if not index.is_unique:
        repeated = index[index.duplicated()].tolist()
        raise InputError(f"{name} repeat the id {quote(repeated[0])}; give each text its own")
    return list(index.tolist())
