"""Line up several results utterance by utterance, or say why they cannot be compared."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from misheard.analysis.saved import SavedScore, SavedUtterance
from misheard.errors import InputError, examples, plural, quote
from misheard.scoring.api import normalize
from misheard.scoring.score import Score
from misheard.scoring.settings import make_settings
from misheard.scoring.sides import REFERENCES, Texts, as_side
from misheard.scoring.utterances import Utterance

Result: TypeAlias = Score | SavedScore
Rows: TypeAlias = Sequence[Utterance | SavedUtterance]


def line_up(results: Mapping[str, Result]) -> list[Rows]:
    """Each result's utterances, in the baseline's order."""
    (base_name, base), *others = results.items()
    for name, other in others:
        _require_same_settings(base_name, base, name, other)
    # What one system skipped for want of a hypothesis is left out for all.
    skips = _fields(base)["missing"] == "skip"
    skipped = {str(key) for result in results.values() for key in result.missing if skips}
    rows: list[Rows] = [
        [each for each in result.utterances if str(each.id) not in skipped]
        for result in results.values()
    ]
    if not rows[0]:
        raise InputError("no utterance has a hypothesis from every system; use --missing count")
    for index, (name, other) in enumerate(others, 1):
        same = _fields(base)["refs"] == _fields(other)["refs"]
        rows[index] = _in_order(f"{base_name} and {name}", rows[0], rows[index], same)
    return rows


def require_settings(name: str, result: Result, options: Mapping[str, Any]) -> None:
    """Refuse a result that was scored otherwise than the options that are not at their defaults."""
    asked, usual = (_parse(make_settings(**each).describe()) for each in (options, {}))
    for key, value in asked.items():
        if usual.get(key) != value != (found := _fields(result).get(key, "unset")):
            raise InputError(
                f"not comparable: {key} is {found} in {name}, which is scored already, but "
                f"{value} was asked for; score its hypotheses again"
            )


def require_references(name: str, result: Result, ref: Texts) -> None:
    """Refuse a result that was not scored against these references."""
    names = f"{name} and {getattr(ref, 'source', 'the ones given')}"
    side = as_side(ref, ref, REFERENCES)
    texts = list(side.texts)
    scored: Rows = result.utterances
    ids = [str(each.id) for each in scored]
    by_id = dict(zip(map(str, side.ids or ids), texts, strict=False))
    skipped = len(result.missing) * (_fields(result)["missing"] == "skip")
    if len(texts) != len(scored) + skipped:
        raise _different(names, f"{len(scored) + skipped} utterances against {len(texts)}")
    for position, (key, each) in enumerate(zip(ids, scored, strict=True)):
        text = by_id.get(key, texts[position])
        if text != each.ref and normalize(text) != normalize(each.ref):
            raise _unlike(names, each.id, each.ref, text)


def _parse(signature: str) -> dict[str, str]:
    return {key: value for key, _, value in (each.partition(":") for each in signature.split("|"))}


def _fields(result: Result) -> dict[str, str]:
    return _parse(result.signature)


def _require_same_settings(name: str, result: Result, other_name: str, other: Result) -> None:
    ours, theirs = _fields(result), _fields(other)
    differences = [
        f"{key} is {ours.get(key, 'unset')} in {name} "
        f"but {theirs.get(key, 'unset')} in {other_name}"
        for key in {**ours, **theirs}
        if key not in ("refs", "version") and ours.get(key) != theirs.get(key)
    ]
    if differences:
        raise InputError(f"not comparable: {', and '.join(differences)}; score both the same way")


def _in_order(names: str, base: Rows, other: Rows, same_fingerprint: bool) -> Rows:
    by_id = {str(each.id): each for each in other}
    ids = [str(each.id) for each in base]
    if len(by_id) == len(other) and by_id.keys() == set(ids):
        other = [by_id[key] for key in ids]
    elif not (same_fingerprint and len(base) == len(other)):
        unshared = sorted(by_id.keys() ^ set(ids))
        raise _different(names, f"{plural(len(unshared), 'id')} in only one ({examples(unshared)})")
    for ours, theirs in zip(base, other, strict=True):
        checked = same_fingerprint and ours.ref == theirs.ref
        if not checked and ours.alignment.ref != theirs.alignment.ref:
            raise _unlike(names, ours.id, ours.ref, theirs.ref)
    return other


def _unlike(names: str, key: object, ours: str, theirs: str) -> InputError:
    return _different(
        names, f"{quote(key)} is {quote(ours)} in one and {quote(theirs)} in the other"
    )


def _different(names: str, detail: str) -> InputError:
    return InputError(
        f"not comparable: the references of {names} differ: {detail}; "
        "score both against the same references"
    )
