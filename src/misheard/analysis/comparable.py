"""Line up several results utterance by utterance, or say why they cannot be compared."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from misheard.analysis.saved import SavedScore, SavedUtterance
from misheard.errors import InputError, examples, plural, quote
from misheard.scoring.api import score
from misheard.scoring.score import Score
from misheard.scoring.sides import Texts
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


def require_references(result: Result, name: str, refs: Texts, options: dict[str, Any]) -> None:
    """Refuse a result that was not scored against these references, with these options."""
    fresh = score(refs, refs, **options)
    line_up({name: result, getattr(refs, "source", "the references given"): fresh})


def _fields(result: Result) -> dict[str, str]:
    return {key: value for key, _, value in (f.partition(":") for f in result.signature.split("|"))}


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
            detail = f"{quote(ours.id)} is {quote(ours.ref)} in one and {quote(theirs.ref)}"
            raise _different(names, f"{detail} in the other")
    return other


def _different(names: str, detail: str) -> InputError:
    return InputError(
        f"not comparable: the references of {names} differ: {detail}; "
        "score both against the same references"
    )
