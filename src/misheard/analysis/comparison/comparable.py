"""Line up several results utterance by utterance, or say why they cannot be compared."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, plural, quote
from misheard.pairing.inputs import REFERENCES, Texts, as_side, as_transcripts
from misheard.pairing.matching import BY_TIME
from misheard.pairing.recordings import by_turns
from misheard.scoring.api import normalize
from misheard.scoring.result import Result
from misheard.scoring.score import Score

# A result's `units`: utterances, or a diarization's recordings.
Rows: TypeAlias = Sequence[Any]

_MARKS = re.compile(r"([{}/@()])")
_REMEDIES = {
    "length": "give both the same --alternatives and --other-ref",
    "segments": "give both in one format, or add --resegment to align both as whole recordings",
}


class DifferentReferences(InputError):
    """Results that were not scored against the same references."""


def line_up(results: Mapping[str, Result]) -> list[Rows]:
    """Each result's utterances, in the baseline's order."""
    (base_name, base), *others = results.items()
    for name, other in others:
        _require_same_settings(base_name, base, name, other)
    skips = base.settings.missing == "skip"
    skipped = set(map(str, skipped_ids(results.values())))
    rows: list[Rows] = [
        [each for each in result.units if not (skipped and str(each.id) in skipped)]
        for result in results.values()
    ]
    if not rows[0]:
        raise InputError("no utterance has a hypothesis from every system; use --missing count")
    for index, (name, other) in enumerate(others, 1):
        names = f"{base_name} and {name}"
        same = base.signature.references == other.signature.references
        # A segment's id holds its speaker and times, which the fingerprint does not.
        placed = base.settings.matching.speakers or base.settings.matching.segments == BY_TIME
        rows[index] = _in_order(names, rows[0], rows[index], same and not placed)
        same_skips = not skips or {*map(str, base.missing)} == {*map(str, other.missing)}
        if isinstance(base, Score):
            _require_same_texts(names, rows[0], rows[index], same, has_marks(base))
        elif same_skips and not same:
            raise _different(names, "their turns have other times or speakers")
        if has_marks(base) and same_skips and not same:
            raise _different(names, "so say their fingerprints, which cover --other-ref too")
    return rows


def skipped_ids(results: Iterable[Result]) -> set[Hashable]:
    """What any system skipped for want of a hypothesis, which is left out for all."""
    return {key for each in results if each.settings.missing == "skip" for key in each.missing}


def on_shared(results: Mapping[str, Result], ref: Texts | None) -> tuple[dict[str, Result], int]:
    """The results on the ids that all, and `ref`, have with one text; and how many ids are left."""
    base = next(iter(results.values()))
    # A diarization's recordings have no text, and go by their names alone.
    texts = [{str(x.id): getattr(x, "ref", "") for x in each.units} for each in results.values()]
    if ref is not None and isinstance(base, Score):
        side = as_side(ref, ref, REFERENCES)
        texts.append(dict(zip(map(str, side.ids or base.ids), side.texts, strict=False)))
    marks = has_marks(base)
    shared = {
        key
        for key, text in texts[0].items()
        if all(key in each and _read_alike(text, each[key], marks) for each in texts[1:])
    }
    if not shared:
        raise InputError(
            "not comparable: the results share no utterance with the same id and reference; "
            "score both against the same references"
        )
    cut = {}
    for name, result in results.items():
        unshared = {key for key in result.ids if str(key) not in shared}
        cut[name] = result.without(unshared) if unshared else result
    return cut, len({key for each in texts for key in each} - shared)


def has_marks(result: Result) -> bool:
    """Whether the tokens that stand for one reference may depend on the hypothesis."""
    return not result.signature.settings.keys().isdisjoint(("length", "optional", "fragments"))


def require_references(name: str, result: Result, ref: Texts) -> None:
    """Refuse a result that was not scored against these references."""
    names = f"{name} and {getattr(ref, 'source', 'the ones given')}"
    if not isinstance(result, Score):
        if _turns(result.ref) != _turns(as_transcripts(ref, ref, REFERENCES)):
            raise _different(names, "their turns have other times or speakers")
        return
    side = as_side(ref, ref, REFERENCES)
    texts = list(side.texts)
    scored: Rows = result.utterances
    ids, refs = [], []
    for each in scored:
        ids.append(each.id)
        refs.append(each.ref)
    skipped = len(result.missing) if result.settings.missing == "skip" else 0
    if not skipped and refs == texts and ids == list(side.ids or ids):
        return
    by_id = dict(zip(map(str, side.ids or ids), texts, strict=False))
    in_regions = "uem" in result.signature.settings and by_id.keys() >= set(map(str, ids))
    if len(texts) != len(scored) + skipped and not in_regions:
        raise _different(names, f"{len(scored) + skipped} utterances against {len(texts)}")
    marks = has_marks(result)
    for key, ours, by_position in zip(ids, refs, texts, strict=False):
        text = by_id.get(str(key), by_position)
        if not _read_alike(text, ours, marks):
            raise _unlike(names, key, ours, text)


def _turns(texts: Transcripts) -> set[tuple[object, ...]]:
    return {(each.speaker, each.start, each.end) for each in by_turns(texts, texts).segments}


def _read_alike(ours: str, theirs: str, marks: bool) -> bool:
    """Whether they differ only as `basic` forgives. It drops braces, so they are kept apart."""
    if ours == theirs:
        return True
    first, second = (_MARKS.split(text) if marks else [text] for text in (ours, theirs))
    return first[1::2] == second[1::2] and all(
        normalize(one) == normalize(other) for one, other in zip(first, second, strict=True)
    )


def _require_same_settings(name: str, result: Result, other_name: str, other: Result) -> None:
    ours, theirs = result.signature.settings, other.signature.settings
    differences = {
        key: f"{key} is {ours.get(key, 'unset')} in {name} "
        f"but {theirs.get(key, 'unset')} in {other_name}"
        for key in {**ours, **theirs}
        if ours.get(key) != theirs.get(key)
    }
    if differences:
        remedy = _REMEDIES.get(" ".join(differences), "score both the same way")
        if lost := result.options_lost() or other.options_lost():
            remedy += f", giving the stored result's {' and '.join(lost)} again"
        raise InputError(f"not comparable: {', and '.join(differences.values())}; {remedy}")


def _in_order(names: str, base: Rows, other: Rows, may_go_by_position: bool) -> Rows:
    ids = [str(each.id) for each in base]
    if ids == [str(each.id) for each in other]:
        return other
    by_id = {str(each.id): each for each in other}
    if len(by_id) == len(other) and by_id.keys() == set(ids):
        other = [by_id[key] for key in ids]
    elif not (may_go_by_position and len(base) == len(other)):
        unshared = sorted(by_id.keys() ^ set(ids))
        raise _different(names, f"{plural(len(unshared), 'id')} in only one ({examples(unshared)})")
    return other


def _require_same_texts(
    names: str, base: Rows, other: Rows, same_fingerprint: bool, marks: bool
) -> None:
    for ours, theirs in zip(base, other, strict=True):
        if marks:
            alike = _read_alike(ours.ref, theirs.ref, marks)
        else:
            checked = same_fingerprint and ours.ref == theirs.ref
            alike = checked or ours.alignment.ref == theirs.alignment.ref
        if not alike:
            raise _unlike(names, ours.id, ours.ref, theirs.ref)


def _unlike(names: str, key: object, ours: str, theirs: str) -> InputError:
    return _different(
        names, f"{quote(key)} is {quote(ours)} in one and {quote(theirs)} in the other"
    )


def _different(names: str, detail: str) -> InputError:
    return DifferentReferences(
        f"not comparable: the references of {names} differ: {detail}; "
        "score both against the same references"
    )
