"""N-best lists: each utterance's candidate texts, best first, with the recogniser's scores."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import isfinite, nan
from os import PathLike
from typing import Any, TypeAlias

from misheard.data import columns
from misheard.data.segments import Candidate
from misheard.data.transcripts import Transcripts, as_number
from misheard.errors import InputError, examples, quote
from misheard.formats.detect import structured_format
from misheard.formats.format_table import FORMATS, Request
from misheard.formats.guessing import most
from misheard.formats.reading import read_source
from misheard.formats.source import Path, Source

NBest: TypeAlias = Mapping[Any, Any] | Sequence[Sequence[Any]] | Path
Scores: TypeAlias = Mapping[str, Any] | Path
Lists: TypeAlias = dict[Hashable, list[Candidate]]


def read_nbest(nbest: NBest, scores: Scores | None = None, encoding: str = "utf-8") -> Lists:
    """The lists by id, or by position if they have no ids. A score that is not given is NaN.

    Args:
        nbest: Lists of texts or of (text, score); texts under Kaldi's ids <id>-<rank>; or a file
            with such ids, or with a list under "nbest" in each line of JSON.
        scores: For ids with ranks, the score of each, unless a column "score" has them.
    """
    nbest, scores = _read(nbest, encoding), _read(scores, encoding)
    name = getattr(nbest, "source", "the N-best lists")
    if isinstance(nbest, Transcripts) and (cells := _column(nbest, "nbest")):
        nbest = {key: cells[key] or [Candidate(text, 0.0)] for key, text in nbest.items()}
    elif isinstance(nbest, Transcripts) and scores is None:
        scores = _column(nbest, "score")
    elif not isinstance(nbest, Iterable):
        raise InputError(f"expected N-best lists, or the path of a file, not {quote(nbest)}")
    by_id = nbest if isinstance(nbest, Mapping) else dict(enumerate(nbest))
    if any(isinstance(each, str) for each in by_id.values()):
        return _from_ranks(name, by_id, scores)
    if scores is not None:
        raise InputError(f"{name} has no ids with ranks, so it takes no separate scores")
    return {key: _candidates(f"{name}, {quote(key)}", items) for key, items in by_id.items()}


def _read(given: Any, encoding: str) -> Any:
    if not isinstance(given, str | PathLike):
        return given
    source, request = Source(given, encoding), Request({"hyp": None})
    format = structured_format(source, request)
    is_table = format is not None and FORMATS[format].has_columns
    return read_source(source, format if is_table else "kaldi", request)


def _column(texts: Transcripts, name: str) -> dict[str, Any] | None:
    found = columns.matching(texts.fields, [name])
    return dict(zip(texts.ids, texts.fields[found[0]], strict=True)) if found else None


def _candidates(place: str, items: object) -> list[Candidate]:
    def candidate(item: object) -> Candidate:
        match item:
            case str(text):
                return Candidate(text, nan)
            case (str(text), score) | {"text": str(text), "score": score}:
                return Candidate(text, _score(place, score))
        raise InputError(f"{place}: expected a text, or a text and its score, not {quote(item)}")

    if isinstance(items, Mapping) or not isinstance(items, Iterable):
        raise InputError(f"{place} must be a list of strings, not {quote(items)}")
    return list(map(candidate, items))


def _from_ranks(name: str, texts: Mapping[Any, Any], scores: Mapping[str, Any] | None) -> Lists:
    scores_name = getattr(scores, "source", name)
    if scores is not None and (absent := [key for key in texts if key not in scores]):
        raise InputError(f"{scores_name} has no score for {examples(absent)}; give each id one")
    ranked: dict[str, list[tuple[int, Candidate]]] = {}
    for key, text in texts.items():
        utterance, dash, rank = str(key).rpartition("-")
        if not (dash and rank.isdecimal()):
            raise InputError(
                f"{name}: the id {quote(key)} has no rank; "
                "write each as <id>-<rank>, such as utt7-1"
            )
        score = nan if scores is None else _score(f"{scores_name}, {quote(key)}", scores[key])
        ranked.setdefault(utterance, []).append((int(rank), Candidate(text, score)))
    lists: Lists = {key: [each for _, each in sorted(own)] for key, own in ranked.items()}
    if most(own[0].score < own[-1].score for own in lists.values()):
        raise InputError(
            f"{scores_name}: the scores rise with the rank, as costs do; "
            "change their signs, so that a higher score is better"
        )
    return lists


def _score(place: str, value: object) -> float:
    # ESPnet writes each as "tensor(-1.5)", or "tensor(-1.5, device='cuda:0')".
    is_tensor = isinstance(value, str) and value.startswith("tensor(")
    number = as_number(str(value)[7:-1].partition(",")[0] if is_tensor else value)
    if number is None or not isfinite(number):
        raise InputError(f"{place}: {quote(value)} is not a score; give a number, such as -3.2")
    return number
