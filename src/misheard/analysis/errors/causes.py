"""Give each error one cause: by the first of `RUN_RULES` that claims it, or else by its words."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from misheard.analysis.errors.circumstances import Circumstances, Mishearings
from misheard.analysis.errors.run_rules import OPEN, Run
from misheard.scoring.judging.differences import Difference, Error
from misheard.scoring.judging.word_causes import Reason

CAUSES = (
    "misplaced",
    "no_output",
    "words_on_silence",
    "wrapper",
    "loop",
    "wrong_language",
    "reworded",
    "hesitation",
    "word_boundary",
    "formatting",
    "reference",
    "hallucination",
    "dropped_stretch",
    "meaning",
    "backchannel",
    "disfluency",
    "clipped_start",
    "clipped_end",
    "dropped_words",
    "out_of_vocabulary",
    "number",
    "word_ending",
    "rare_word",
    "sound_alike",
    "function_word",
    "other",
)
# Between two runs of so many errors, a word or two is right only by chance.
_JOINED_RUN = range(4, 200)
# So many lost words are likely to hold one word of any phrase that was written in their place.
_LOST_SENTENCE = 12


class Cause(NamedTuple):
    """`details` counts its kinds, such as "tone only" and "n/l" among sound-alikes."""

    name: str
    errors: int
    share: float
    utterances: list[Hashable]
    details: dict[str, int]


def count_causes(errors: list[Error]) -> list[Cause]:
    by_cause = defaultdict(list)
    for error in errors:
        by_cause[error.cause].append(error)
    causes = []
    for name in CAUSES:
        if found := by_cause[name]:
            ids = list(dict.fromkeys([error.id for error in found]))
            details = Counter(sorted(x.detail for x in found if x.detail)).most_common()
            causes.append(Cause(name, len(found), len(found) / len(errors), ids, dict(details)))
    return sorted(causes, key=lambda cause: -cause.errors)


def reasons_for(around: Circumstances) -> tuple[list[Reason], list[Reason]]:
    """The cause of each of an utterance's errors, and the cause that its words alone show.

    Causes that need more than the texts, such as `misplaced`, are set later, where they come
    earlier in `CAUSES`.
    """
    alignment = around.heard.alignment
    if not (alignment.ref and alignment.hyp):
        reason = Reason("no_output" if alignment.ref else "words_on_silence")
        return [reason] * alignment.errors, [reason] * alignment.errors
    reasons: list[Reason] = []
    by_words: list[Reason] = []
    for difference, parts in _runs(around.mishearings):
        own = [reason for part, reason in parts for _ in range(part.size)]
        by_words += own
        is_settled = around.is_ordinary and all(x.was_heard and x.cause not in OPEN for x in own)
        reasons += own if is_settled else Run(around, difference, parts).reasons()
    return reasons, by_words


def _runs(found: Mishearings) -> Mishearings:
    """Each difference with its mishearings. Long ones that are barely apart are one run."""
    runs = found[:1]
    for difference, parts in found[1:]:
        if _are_one_run(runs[-1][0], difference):
            earlier, earlier_parts = runs.pop()
            difference, parts = earlier.through(difference), earlier_parts + parts
        runs.append((difference, parts))
    return runs


def _are_one_run(first: Difference, second: Difference) -> bool:
    if (gap := second.ref.start - first.ref.stop) > 2:
        return False
    short, long = sorted((first, second), key=lambda each: len(each.errors))
    if gap == 1 and short.hyp and len(long.errors) in _JOINED_RUN:
        return len(short.errors) in _JOINED_RUN or len(long.ref) - len(long.hyp) >= _LOST_SENTENCE
    return len(short.errors) in _JOINED_RUN and len(long.errors) in _JOINED_RUN
