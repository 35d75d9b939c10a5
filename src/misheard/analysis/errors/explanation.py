"""A score's errors with their causes, which are those of the same words as spoken."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from misheard.analysis.errors.causes import CAUSES, reasons_for
from misheard.analysis.errors.circumstances import Circumstances, Habits
from misheard.analysis.errors.confusions import most_frequent_first
from misheard.analysis.errors.witnesses import Witnesses
from misheard.data.alignment import Alignment
from misheard.scoring.judging.differences import Difference, Error, find_differences
from misheard.scoring.judging.forgiven import describe_forgiven
from misheard.scoring.judging.judge import Heard, Judge
from misheard.scoring.judging.trace import Stretch, Trace
from misheard.scoring.judging.word_causes import Reason
from misheard.scoring.score import Score
from misheard.scoring.utterances import Utterance

# The detail of an error that the language's profile does not count.
FORGIVEN = "forgiven"
_OF_KINDS = {"hesitation": "hesitation", "spacing": "word_boundary"}
_RANK = {name: rank for rank, name in enumerate(CAUSES)}
_MOST_COMPARED = 20


class Wrong(NamedTuple):
    """An utterance with errors."""

    utterance: Utterance
    alignment: Alignment
    differences: list[Difference]

    @property
    def errors(self) -> list[Error]:
        return [error for difference in self.differences for error in difference.errors]


class Forgiven(NamedTuple):
    """Words that differ under `basic` and are the same speech. `kind` says how they differ."""

    ref: str
    hyp: str
    kind: str
    count: int  # type: ignore[assignment]
    utterances: list[Hashable]


class Followed(NamedTuple):
    """What became of an alignment's errors as spoken.

    Attributes:
        sources: For each, the errors as spoken that it is part of. A forgiven one has none.
        reasons: For each, its cause; and then the cause that its words alone show.
        forgiven: The reference's words, the hypothesis's and the kind of each forgiven difference.
    """

    sources: list[range]
    reasons: list[tuple[Reason, Reason]]
    forgiven: list[tuple[str, str, str]]


class Judged:
    """One utterance as spoken, with the cause of each of its errors there."""

    def __init__(self, heard: Heard, texts: tuple[str, str], habits: Habits) -> None:
        self.heard, self.texts = heard, texts
        self.errors = [error for each in heard.differences for error in each.errors]
        self.around = Circumstances(heard, texts, habits)
        reasons, by_words = reasons_for(self.around)
        self.reasons = list(zip(reasons, by_words, strict=True))
        self.followed = Followed(
            [range(at, at + 1) for at in range(len(reasons))], self.reasons, []
        )

    @cached_property
    def explained(self) -> list[Difference]:
        """The differences as spoken, with a cause for each error."""
        return _with_causes(self.heard.differences, self.followed)

    def trace(self, wrong: Wrong) -> Trace:
        return Trace(self.texts, wrong.alignment, wrong.utterance.settings.tokenizer(), self.heard)


class Explainer:
    """Explains a score, and the same texts scored in other ways, by one set of judgements."""

    def __init__(self, score: Score, witnesses: Witnesses | None = None) -> None:
        self._judges, self._spoken = score.judges, score.judged
        self._heard = {x.position: self._hear(x) for x in self._spoken.utterances if x.errors}
        self._judged: dict[tuple[int, str, str], Judged] = {}
        self._describe = cache(describe_forgiven)
        self._witnesses = witnesses or Witnesses()
        self._habits = cache(self._find_habits)

    def _find_habits(self, judge: Judge) -> Habits:
        wrong = [(heard, x.chosen[1]) for x, heard in self._heard.values() if heard.judge is judge]
        return Habits(wrong, self._spoken.ref_len, self._spoken.sentences, self._witnesses)

    def _hear(self, spoken: Utterance) -> tuple[Utterance, Heard]:
        return spoken, self._judges.of(spoken.id).hear(spoken.id, spoken.alignment)

    def wrong_in(self, score: Score) -> list[Wrong]:
        """The utterances with errors, as yet without their causes."""
        if score is not self._spoken:
            return [self.wrong(each, each.alignment) for each in score.utterances if each.errors]
        return [
            Wrong(each, heard.alignment, heard.differences) for each, heard in self._heard.values()
        ]

    def wrong(self, utterance: Utterance, alignment: Alignment) -> Wrong:
        """An utterance with errors. If they are those as spoken, they have been found already."""
        _, heard = self._heard.get(utterance.position, (None, None))
        if heard and heard.alignment == alignment:
            return Wrong(utterance, alignment, heard.differences)
        return Wrong(utterance, alignment, find_differences(utterance.id, alignment))

    def judged(self, utterance: Utterance) -> Judged:
        """The same utterance as spoken."""
        key = position, ref, hyp = utterance.position, utterance.ref, utterance.hyp
        if key not in self._judged:
            known = self._heard.get(position)
            spoken, heard = known or self._hear(self._spoken.utterances[position])
            texts = spoken.chosen
            if (spoken.ref, spoken.hyp) != (ref, hyp):
                # As spoken, it took another share of a recording.
                texts = utterance.chosen
                heard = heard.judge.hear(utterance.id, heard.judge.align(*texts))
            self._judged[key] = Judged(heard, texts, self._habits(heard.judge))
        return self._judged[key]

    def explain(
        self,
        wrong: Wrong,
        followed: Followed,
        misplaced: Collection[Error] = (),
        out_of_vocabulary: Collection[Error] = (),
    ) -> Wrong:
        """The same utterance with a cause for each error, from its texts or from elsewhere."""
        judged = self.judged(wrong.utterance)
        if wrong.differences is judged.heard.differences and not (misplaced or out_of_vocabulary):
            return wrong._replace(differences=judged.explained)
        differences = _with_causes(wrong.differences, followed, misplaced, out_of_vocabulary)
        return wrong._replace(differences=differences)

    def follow(self, wrong: Wrong) -> Followed:
        judged = self.judged(wrong.utterance)
        if wrong.differences is judged.heard.differences:
            return judged.followed
        errors = wrong.errors
        if len(errors) == len(judged.errors) and all(map(_are_alike, errors, judged.errors)):
            return judged.followed
        trace, lexicon = judged.trace(wrong), judged.heard.judge.lexicon
        places = list(map(trace.stretches, errors))
        sources = [stretches[0].errors or stretches[-1].errors for stretches in places]
        _claim_unclaimed(sources, errors, trace)
        reasons = []
        forgiven: dict[Stretch, tuple[str, str, str]] = {}
        for error, stretches, source in zip(errors, places, sources, strict=True):
            if source:
                reasons.append(judged.reasons[_nearest(error, source, judged.errors)])
                continue
            for each in stretches:
                if each not in forgiven:
                    forgiven[each] = self._describe(*trace.words(each), lexicon)
            reason = _of_forgiven([forgiven[each] for each in stretches], wrong)
            reasons.append((reason, reason))
        return Followed(
            sources, reasons, [each for each in forgiven.values() if each[0] != each[1]]
        )


def _claim_unclaimed(sources: list[range], errors: list[Error], trace: Trace) -> None:
    """An error that seems forgiven is not, if one remains beside it that no other accounts for."""
    claimed = set().union(*set(sources))
    for number, error in enumerate(errors):
        near = () if sources[number] else trace.errors_near(error)
        if unclaimed := [at for at in near if at not in claimed]:
            sources[number] = range(unclaimed[0], unclaimed[0] + 1)
            claimed.add(unclaimed[0])


def _with_causes(
    found: list[Difference],
    followed: Followed,
    misplaced: Collection[Error] = (),
    out_of_vocabulary: Collection[Error] = (),
) -> list[Difference]:
    differences, reasons = [], iter(followed.reasons)
    for errors, ref, hyp in found:
        # What is left of a misplaced turn was misheard there, so only its words give its cause.
        was_moved = bool(misplaced) and any(error in misplaced for error in errors)
        explained = []
        for error, (reason, by_words) in zip(errors, reasons, strict=False):
            if was_moved:
                reason = Reason("misplaced") if error in misplaced else by_words
            elif out_of_vocabulary and error in out_of_vocabulary:
                reason = _first(reason, Reason("out_of_vocabulary"))
            key, op, said, heard, ref_at, hyp_at, _, _ = error
            explained.append(
                Error(key, op, said, heard, ref_at, hyp_at, reason.cause, reason.detail)
            )
        differences.append(Difference(explained, ref, hyp))
    return differences


def count_forgiven(found: Iterable[tuple[Wrong, Followed]]) -> list[Forgiven]:
    """Each distinct forgiven difference, the most frequent first."""
    ids: defaultdict[tuple[str, str, str], list[Hashable]] = defaultdict(list)
    for wrong, followed in found:
        for difference in followed.forgiven:
            ids[difference].append(wrong.utterance.id)
    ranked = most_frequent_first(ids)
    return [Forgiven(*each, len(ids[each]), list(dict.fromkeys(ids[each]))) for each in ranked]


def _are_alike(one: Error, other: Error) -> bool:
    return one.ref == other.ref and one.hyp == other.hyp


def _nearest(error: Error, source: range, spoken: list[Error]) -> int:
    """Of the errors as spoken that it is part of, one with its own token, or else the first."""
    for number in source[:_MOST_COMPARED] if len(source) > 1 else ():
        if (error.ref or error.hyp) in (spoken[number].ref, spoken[number].hyp):
            return number
    return source.start


def _of_forgiven(differences: list[tuple[str, str, str]], wrong: Wrong) -> Reason:
    for ref, hyp, kind in differences:
        if ref != hyp:
            return Reason(_OF_KINDS.get(kind, "formatting"), FORGIVEN)
    # The sides are the same under `basic`, so this score counts more than that does.
    is_basic = wrong.utterance.settings.normalization.profile == "basic"
    return Reason("word_boundary" if is_basic else "formatting")


def _first(*reasons: Reason) -> Reason:
    return min(reasons, key=lambda reason: _RANK[reason.cause])
