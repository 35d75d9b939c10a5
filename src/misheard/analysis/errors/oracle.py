"""N-best lists: the rate if the best of each list's first few hypotheses were always chosen."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from os import PathLike
from typing import NamedTuple

from misheard.data.counts import pool
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples
from misheard.formats.nbest import NBest, read_nbest
from misheard.pairing.inputs import Texts
from misheard.scoring.api import score
from misheard.scoring.score import Score
from misheard.scoring.utterances import Utterance


class Oracle(NamedTuple):
    """The best that the first `depth` of each list allow. `lists` counts those that are so deep."""

    depth: int
    errors: int
    rate: float
    lists: int


def with_lists(
    ref: Texts, hyp: Texts | None, nbest: NBest | None
) -> tuple[Texts, dict[Hashable, list[str]] | None]:
    """The hypotheses, by default each list's first; and any lists, which `hyp` itself may be."""
    if nbest is None and isinstance(hyp, Mapping) and _is_nbest(ref, hyp):
        nbest, hyp = hyp, None
    lists = None
    if nbest is not None:
        lists = {key: [each.text for each in own] for key, own in read_nbest(nbest).items()}
    if hyp is not None:
        return hyp, lists
    if lists is None:
        raise InputError("analyze needs hypotheses, or N-best lists")
    firsts = {key: texts[0] if texts else "" for key, texts in lists.items()}
    has_ids = isinstance(nbest, Mapping | str | PathLike)
    return (firsts if has_ids else list(firsts.values())), lists


def _is_nbest(ref: object, hyp: object) -> bool:
    """Whether the hypotheses have the references' ids with a rank added."""
    if not (isinstance(ref, Mapping) and isinstance(hyp, Mapping) and hyp):
        return False
    if isinstance(hyp, Transcripts) and (hyp.lists_parts or hyp.lists_recordings):
        return False
    return all(key not in ref and str(key).rpartition("-")[0] in ref for key in hyp)


def oracle(result: Score, lists: dict[Hashable, list[str]]) -> list[Oracle]:
    """An utterance without a list keeps the errors that it was scored with."""
    utterances = list(result.utterances)
    listed = [each for each in utterances if lists.get(each.id)]
    if not listed:
        raise InputError(
            f"the N-best lists' ids ({examples(lists)}) are none of the references' "
            f"({examples(each.id for each in utterances)}); write each as <id>-<rank>"
        )
    best = {each.id: each for each in utterances}
    found: list[Oracle] = []
    while listed:
        depth = len(found)
        hyps = {each.id: lists[each.id][depth] for each in listed}
        for each in _scored(hyps, result):
            if not depth or each.errors < best[each.id].errors:
                best[each.id] = each
        counts = pool(best.values())
        found.append(Oracle(depth + 1, counts.errors, counts.rate, len(listed)))
        listed = [each for each in listed if len(lists[each.id]) > depth + 1]
    return found


def _scored(hyps: dict[Hashable, str], result: Score) -> list[Utterance]:
    """The hypotheses scored against the references as given, so that each chooses its own path."""
    # A list's hypotheses belong to one utterance, and have no times or speakers.
    unused = dict.fromkeys(("uem", "resegment", "speakers", "collar", "metrics", "keywords"))
    options = {**result.settings.options, **unused, "missing": "skip"}
    ref, inputs = result.ref, result.utterances.shards[0].inputs
    given: Texts = hyps if ref.keyed else [hyps.get(key, "") for key in ref.ids]
    again = score(ref, given, other_refs=inputs.other_refs if inputs else (), **options)
    return [each for each in again.utterances if each.id in hyps]
