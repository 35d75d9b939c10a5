"""Every system analysed in the same way, all of them compared, and their references audited."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from misheard.analysis.comparison.changes import Explained, explain
from misheard.analysis.comparison.comparable import line_up, skipped_ids
from misheard.analysis.comparison.comparison import compare_scores, deciding_as_spoken
from misheard.analysis.comparison.results import Comparison
from misheard.analysis.errors.analysis import Analysis, add_groups
from misheard.analysis.errors.audit import Audit, audit
from misheard.analysis.errors.witnesses import Witnesses
from misheard.data import columns
from misheard.errors import InputError
from misheard.pairing.speakers import Speakers, find_speakers
from misheard.scoring.groups import Grouping, groupings
from misheard.scoring.result import Result
from misheard.scoring.systems import with_words

# A column with more values than this is not grouped by, unless asked.
_MOST_GROUPS = 30


class Study(NamedTuple):
    """The results for one test set. Scores of diarization alone have no words to analyse.

    `spoken` has each system's errors as spoken, if there are several and those decide between them.
    """

    scores: Mapping[str, Result]
    comparison: Comparison
    analyses: list[Analysis]
    audit: Audit | None
    spoken: Sequence[Explained] = ()


def study(
    scores: Mapping[str, Result],
    by: Grouping | Sequence[Grouping] | None = None,
    speakers: Speakers | None = None,
    comparison: Comparison | None = None,
    audited: bool = True,
) -> Study:
    """Over the utterances that all systems have. A `comparison` of them is not made again."""
    if skipped := skipped_ids(scores.values()):
        line_up(scores)
        scores = {name: each.without(skipped) for name, each in scores.items()}
    if not with_words(scores):
        return Study(scores, comparison or compare_scores(scores, speakers, known=None), [], None)
    first = next(iter(scores.values()))
    asked = groupings(by)
    usual = ["length", *_columns_of_few_values(scores.values())]
    if find_speakers(first.ids, first.ref, speakers) is not None:
        usual.insert(0, "speaker")
    titled = {each.title: each for each in [*groupings(usual), *asked]}
    speakers = speakers or (
        first.ref.speakers if len(first.ref.speakers) == len(first.ref) else None
    )
    worded = with_words(scores).values()
    witnesses = Witnesses(worded)
    analyses = [Analysis(each, speakers=speakers, witnesses=witnesses) for each in worded]
    for analysis in analyses:
        add_groups(analysis, list(titled.values()), speakers)
    deciding = deciding_as_spoken(scores) if len(scores) > 1 else None
    spoken = explain(list(deciding.values()), line_up(deciding)) if deciding else []
    explained = spoken or [analysis.wrong for analysis in analyses]
    comparison = comparison or compare_scores(scores, speakers, known=explained)
    if any(each.ids != first.ids for each in scores.values()):
        raise InputError(
            "these results list their utterances in different orders or under different ids; "
            "score all of them against one file of references"
        )
    return Study(scores, comparison, analyses, _audit(scores) if audited else None, spoken)


def _audit(scores: Mapping[str, Result]) -> Audit | None:
    try:
        return audit(None, scores)
    except InputError:  # there are too few systems, or the language needs an extra
        return None


def _columns_of_few_values(scores: Iterable[Result]) -> list[str]:
    ref, *others = (each.ref for each in scores)
    taken = (
        *columns.SPEAKER,
        *columns.AUDIO,
        *columns.HYP,
        *columns.TEXT,
        *columns.START,
        *columns.END,
        *columns.DURATION,
    )
    return [
        name
        for name, values in ref.fields.items()
        if columns.plain(name) not in taken
        and all(name in other.fields for other in others)
        and 1 < len(set(map(str, values))) <= min(_MOST_GROUPS, len(values) // 2)
    ]
