"""Scores by speaker, by length, or by any column of the references."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from misheard.data import columns
from misheard.data.counts import Counts, pool
from misheard.data.frames import as_label, columns_of, is_frame, is_series
from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.scoring.languages import UNKNOWN, row_languages
from misheard.scoring.metric import MetricResult, Statistics, add_up
from misheard.scoring.utterances import Utterance

# "speaker", "length" or a column's name; each id's label; or the labels in order, as in a Series.
Grouping: TypeAlias = str | Mapping[Any, object] | Iterable[object]


class Titled(NamedTuple):
    title: str
    by: Grouping


def groupings(by: Any) -> list[Titled]:
    """What `by` asks for: one grouping, a list of them, or a mapping or table of titled ones."""
    if by is None:
        return []
    if is_frame(by):
        by = columns_of(by)
    if isinstance(by, Mapping) and by and all(map(_are_labels, by.values())):
        return [Titled(str(title), labels) for title, labels in by.items()]
    several = by if isinstance(by, list | tuple) else [by]
    return [_titled(each, number) for number, each in enumerate(several, 1)]


def _are_labels(value: object) -> bool:
    # A tuple may be one label, such as an accent and a gender.
    return isinstance(value, Iterable) and not isinstance(value, str | tuple)


def _titled(by: Any, number: int) -> Titled:
    if not (isinstance(by, str) or _are_labels(by)):
        raise InputError(
            f"cannot group by {quote(by)}; give a column's name, or a label for each id"
        )
    title = by if isinstance(by, str) else getattr(by, "name", None)
    return Titled(str(title or f"group {number}"), by)


class Group(NamedTuple):
    """Some of a score's utterances. `share` is their part of all errors.

    `metrics` has the figures of each further metric that can be told for it.
    """

    name: str
    utterances: int
    counts: Counts
    share: float
    ids: list[Hashable]
    metrics: dict[str, dict[str, Any]]


def group(
    utterances: Sequence[Utterance],
    by: Grouping,
    ref: Transcripts,
    speakers: Sequence[str | None] | None,
    metrics: Mapping[str, MetricResult],
) -> list[Group]:
    """The groups by a speaker, a length, a column or a mapping, with the highest rate first.

    Lengths are in their own order.
    """
    labels = (as_label(x) or UNKNOWN for x in _labels(utterances, by, ref, speakers))
    groups = _groups(zip(labels, utterances, strict=True), metrics, ref.recordings)
    if isinstance(by, str) and by == "length":
        return sorted(groups, key=lambda each: each.counts.ref_len / each.utterances)
    return sorted(groups, key=lambda each: (-each.counts.rate, each.name))


def turn_groups(utterances: Sequence[Utterance], ref: Transcripts) -> dict[str, dict[str, Counts]]:
    """The counts of each speaker and each label of the references' turns."""
    turns: dict[Hashable, Segment] = {turn.id: turn for turn in ref.segments}
    placed = [(turns[each.id], each) for each in utterances if each.id in turns]
    members = {
        "speaker": [(turn.speaker, each) for turn, each in placed if turn.speaker],
        "label": [(label, each) for turn, each in placed for label in turn.labels if label],
    }
    return {
        by: {each.name: each.counts for each in _groups(found, {}, {})}
        for by, found in members.items()
        if found
    }


def language_groups(utterances: Sequence[Utterance], ref: Transcripts) -> dict[str, Counts]:
    """The counts of each language in the references' column."""
    labelled = zip(row_languages(ref, (each.id for each in utterances)), utterances, strict=True)
    return dict(sorted((each.name, each.counts) for each in _groups(labelled, {}, {})))


def _groups(
    labelled: Iterable[tuple[str, Utterance]],
    metrics: Mapping[str, MetricResult],
    recordings: Mapping[Any, str],
) -> list[Group]:
    members: defaultdict[str, list[Utterance]] = defaultdict(list)
    for label, utterance in labelled:
        members[label].append(utterance)
    errors = max(1, sum(each.errors for found in members.values() for each in found))
    label_of: dict[Hashable, str | None] = {}
    for label, found in members.items() if metrics else ():
        for each in found:
            label_of[each.id] = label
            # A metric that counts by recording has figures only for groups of whole recordings.
            if (name := recordings.get(each.id)) and name != each.id:
                label_of[name] = label if label_of.get(name, label) == label else None
    rows: defaultdict[str | None, dict[str, list[Statistics]]] = defaultdict(dict)
    for name, result in metrics.items():
        if all(label_of.get(key, "") is not None for key, _ in result.rows):
            for key, statistics in result.rows:
                rows[label_of.get(key)].setdefault(name, []).append(statistics)
    groups = []
    for label, found in members.items():
        counts, ids = pool(found), [each.id for each in found]
        values = {x: metrics[x].metric.values(add_up(own)) for x, own in rows[label].items()}
        groups.append(Group(label, len(found), counts, counts.errors / errors, ids, values))
    return groups


def _labels(
    utterances: Sequence[Utterance],
    by: Grouping,
    ref: Transcripts,
    speakers: Sequence[str | None] | None,
) -> Sequence[object]:
    ids: list[Hashable] = [utterance.id for utterance in utterances]
    if not isinstance(by, str):
        return _given_labels(ids, by, ref)
    if by == "length":
        return [_length_band(utterance.ref_len) for utterance in utterances]
    if by == "speaker":
        if speakers is None:
            raise InputError(
                "the speakers are not known; give a utt2spk file with --speakers-file, "
                "or references with a speaker column"
            )
        return speakers
    fields = ref.fields
    spellings = columns.RECORDING if by == "recording" else [columns.plain(str(by))]
    names = [by] if by in fields else columns.matching(fields, spellings)
    if not names:
        choices = examples(["speaker", "length", *fields], 12)
        raise InputError(f"cannot group by {quote(by)}; choose from {choices}")
    values: dict[Hashable, object] = dict(zip(ref.ids, fields[names[0]], strict=True))
    return [values.get(key) for key in ids]


def _given_labels(ids: list[Hashable], labels: Any, ref: Transcripts) -> list[object]:
    """By id; or in the references' order, where the labels or the references have no ids."""
    if not isinstance(labels, Mapping):
        is_by_id = is_series(labels) and ref.keyed and ids[0] in labels.index
        if not is_by_id and len(labels := list(labels)) != len(ref):
            raise InputError(f"{len(labels)} labels for {len(ref)} utterances; give one for each")
        labels = dict(labels.items() if is_by_id else zip(ref.ids, labels, strict=True))
    if ids and not any(key in labels for key in ids):
        raise InputError(
            f"the groups are of {examples(labels) or 'nothing'}, but the utterances are "
            f"{examples(ids)}; give each utterance's label under its id"
        )
    return [labels.get(key) for key in ids]


def _length_band(tokens: int) -> str:
    """0, 1-5, 6-10, 11-20, and so on by doubling."""
    low, high = 1, 5
    while tokens > high:
        low, high = high + 1, 2 * high
    return f"{low}-{high}" if tokens else "0"
