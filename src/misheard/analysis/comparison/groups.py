"""The verdict on each group of a test set: by speaker, length, language, script or any column."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from misheard.analysis.comparison.comparable import Rows
from misheard.analysis.comparison.samples import Rates, Units, corrected_together
from misheard.analysis.comparison.verdicts import System, judge
from misheard.data.alignment import Aligned
from misheard.data.counts import Counts
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.pairing.batches import Batch
from misheard.scoring.groups import Grouping, Titled, group
from misheard.scoring.languages import row_languages
from misheard.scoring.score import score_of
from misheard.scoring.utterances import Shard, Utterance

_NOTHING = Counts(0, 0, 0, 0)


class GroupComparison(NamedTuple):
    """One group's rates, with the baseline's first. `resampled` and `units` are its own."""

    name: str
    utterances: int
    resampled: str
    units: int
    systems: list[System]


class _Members(NamedTuple):
    """The positions of a group's utterances, and each system's counts for them."""

    positions: list[int]
    counts: dict[str, list[Counts]]


def compare_groups(
    rows: Mapping[str, Rows],
    by: Sequence[Titled],
    ref: Transcripts,
    speakers: Sequence[str | None] | None,
    units: Units,
) -> dict[str, list[GroupComparison]]:
    """Each grouping's groups, the most harmed first. All their tests are corrected together."""
    found = {}
    for title, grouping in by:
        if isinstance(grouping, str) and grouping == "script" and grouping not in ref.fields:
            found[title] = _by_script(rows)
        else:
            found[title] = _by_label(rows, grouping, ref, speakers)
    samples = {
        (title, name): Rates(members.counts, units.among(members.positions))
        for title, groups in found.items()
        for name, members in groups.items()
    }
    corrections = corrected_together(samples.values())
    unit = "utterance" if isinstance(next(iter(rows.values()))[0], Utterance) else "recording"
    compared: dict[str, list[GroupComparison]] = {title: [] for title in found}
    for (title, name), sample in samples.items():
        positions = found[title][name].positions
        resampled = "speaker" if units.among(positions).speakers else unit
        systems = judge(sample, dict.fromkeys(rows, ()), corrections)
        compared[title].append(
            GroupComparison(name, len(positions), resampled, sample.units, systems)
        )
    return {title: sorted(groups, key=_most_harmed_first) for title, groups in compared.items()}


def _most_harmed_first(compared: GroupComparison) -> tuple[bool, float, str]:
    others = compared.systems[1:]
    is_worse = any(each.verdict == "worse" for each in others)
    return not is_worse, -max(each.difference or 0 for each in others), compared.name


def _by_label(
    rows: Mapping[str, Rows], by: Grouping, ref: Transcripts, speakers: Sequence[str | None] | None
) -> dict[str, _Members]:
    base = next(iter(rows.values()))
    ids = [each.id for each in base]
    position_of: dict[Hashable, int] = {key: at for at, key in enumerate(ids)}
    if len(position_of) < len(ids):
        raise InputError("utterances that share an id cannot be grouped; give each its own")
    if isinstance(by, str) and by == "language" and ref.languages:
        by = dict(zip(ids, row_languages(ref, ids), strict=True))
    found = {}
    for each in group(base, by, ref, speakers, {}):
        positions = [position_of[key] for key in each.ids]
        counts = {name: [own[at] for at in positions] for name, own in rows.items()}
        found[each.name] = _Members(positions, counts)
    return found


def _by_script(rows: Mapping[str, Rows]) -> dict[str, _Members]:
    """Tokens have a script, as in `Score.scripts`, so an utterance may be in several groups."""
    scripts = {name: list(map(_scripts_of, own)) for name, own in rows.items()}
    found: dict[str, _Members] = {}
    for position, of_systems in enumerate(zip(*scripts.values(), strict=True)):
        for script in {name for each in of_systems for name in each}:
            members = found.setdefault(script, _Members([], {name: [] for name in rows}))
            members.positions.append(position)
            for counts, own in zip(members.counts.values(), of_systems, strict=True):
                counts.append(own.get(script, _NOTHING))
    # A script that the references lack has insertions, but no rate.
    return {
        script: members
        for script, members in found.items()
        if all(any(each.ref_len for each in own) for own in members.counts.values())
    }


def _scripts_of(utterance: Counts) -> Mapping[str, Counts]:
    if not isinstance(utterance, Utterance):
        raise InputError("there are no words to group by script; group by a column instead")
    key, ref, hyp = utterance.id, utterance.ref, utterance.hyp
    aligned = {0: Aligned(key, ref, hyp, utterance.alignment)}
    shard = Shard(Batch([key], [ref], [hyp]), utterance.settings, aligned=aligned)
    return score_of(shard, keep_utterances=False).scripts
