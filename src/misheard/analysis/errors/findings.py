"""Find what a recogniser's errors have in common."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from misheard.analysis.errors import causes, confusions, diagnosis, phrases
from misheard.analysis.errors.explanation import (
    Explainer,
    Followed,
    Forgiven,
    Wrong,
    count_forgiven,
)
from misheard.analysis.errors.flips import Flip, find_flips
from misheard.analysis.errors.hotwords import Gain, Hotword, held_out_share, rank_hotwords
from misheard.analysis.errors.misplaced import find_moves, moved_errors
from misheard.analysis.errors.oracle import Oracle
from misheard.analysis.errors.out_of_vocabulary import KnownWords, OutOfVocabulary
from misheard.analysis.errors.phrases import Phrase
from misheard.analysis.errors.receivers import Move
from misheard.analysis.errors.witnesses import Witnesses
from misheard.analysis.errors.worst import WorstError, WorstErrors
from misheard.data.alignment import Alignment
from misheard.metrics.keywords import keywords_of
from misheard.pairing.speakers import Speakers, find_speakers
from misheard.scoring.groups import Group
from misheard.scoring.judging.differences import Difference, Error
from misheard.scoring.score import Score
from misheard.scoring.utterances import Utterance

# The keywords for the plain `basic` score of the same texts.
_OF_PROFILES = ("remove_erhua", "by_reading", "ignore_tones", "ignore_spacing")
_AS_WRITTEN: dict[str, Any] = {
    "normalize": "basic",
    **dict.fromkeys((*_OF_PROFILES, "metrics", "keywords")),
}


class _Explained(NamedTuple):
    """One score's wrong utterances with their causes, and what was found on the way."""

    wrong: list[Wrong]
    followed: list[Followed]
    moves: list[Move]
    out_of_vocabulary: OutOfVocabulary | None


class Findings:
    """What is found in a score's errors. docs/reference/analysis.md describes each part."""

    def __init__(
        self,
        result: Score,
        vocabulary: Sequence[str] | None = None,
        speakers: Speakers | None = None,
        has_nbest: bool = False,
        witnesses: Witnesses | None = None,
    ) -> None:
        self.score, self._speakers = result, speakers
        self.groups: dict[str, list[Group]] = {}
        self.oracle: list[Oracle] = []
        self._unit = result.settings.tokenization.unit
        self._explainer, self._vocabulary = Explainer(result, witnesses), vocabulary
        self._in_refs, in_hyps, wrong = _gather(result.utterances, self._explainer)
        keywords = result.metrics.get("keywords")
        self.keywords = None if keywords is None else keywords_of(keywords)
        self.language = result.judges.language
        explained = self._explain(result, wrong)
        self._wrong, self._followed, self.moves, self.out_of_vocabulary = explained
        self.wrong = {each.utterance.id: each for each in self._wrong}
        self.errors = [error for each in self._wrong for error in each.errors]
        self.substitutions = confusions.substitutions(self.errors, self._in_refs)
        self.deletions = confusions.by_token(self.errors, "D", self._in_refs)
        self.insertions = confusions.by_token(self.errors, "I", in_hyps)
        self.causes = causes.count_causes(self.errors)
        deciding, remaining = result.deciding, self._wrong
        if deciding is not result:
            remaining = self._explain(deciding, self._explainer.wrong_in(deciding)).wrong
        means = diagnosis.Means(has_nbest, self._hotword_gain)
        self.diagnosis = diagnosis.diagnose(deciding, remaining, result.judges, means)

    def _hotword_gain(self, utterances: list[Utterance]) -> Gain | None:
        """Speakers are held out if several are known, and else utterances."""
        every = self.score.utterances.ids
        if len(every) < 2:
            return None
        speakers = find_speakers(every, self.score.ref, self._speakers) or []
        owners = dict(zip(every, speakers, strict=True)) if len(set(speakers)) > 1 else {}
        heard = ((x.id, self._explainer.judged(x).around) for x in utterances)
        share = held_out_share((owners.get(key) or key, each) for key, each in heard)
        return Gain(share, "speaker" if owners else "utterance")

    def _explain(self, score: Score, wrong: list[Wrong]) -> _Explained:
        moves = find_moves(score, wrong)
        outside, unknown = None, set[Error]()
        if self._vocabulary is not None:
            outside, unknown = KnownWords(self._vocabulary, score.settings).check(score, wrong)
        followed = list(map(self._explainer.follow, wrong))
        misplaced = moved_errors(moves)
        wrong = [
            self._explainer.explain(*each, misplaced, unknown)
            for each in zip(wrong, followed, strict=True)
        ]
        return _Explained(wrong, followed, moves, outside)

    @cached_property
    def finding_errors(self) -> list[list[Error]]:
        """For each finding, the errors that make it in the score's own alignments."""
        is_deciding = self.score.deciding is self.score
        return diagnosis.remaining_errors(self.diagnosis, self.errors, of_all=is_deciding)

    @cached_property
    def forgiven(self) -> list[Forgiven]:
        """What the profile of the references' language forgives, and `basic` does not."""
        score = self.score
        if score.judges.profile is None:
            return []
        if score.settings.normalization.profile == "basic" and self._unit == "mixed":
            return count_forgiven(zip(self._wrong, self._followed, strict=True))
        options = score.judges.options(None) | _AS_WRITTEN
        wrong = self._explainer.wrong_in(score.rescored(**options))
        return count_forgiven((each, self._explainer.follow(each)) for each in wrong)

    @cached_property
    def alignments(self) -> dict[Hashable, Alignment]:
        """Of the utterances with errors, by id."""
        return {each.utterance.id: each.alignment for each in self._wrong}

    @cached_property
    def _in_words(self) -> list[Wrong]:
        found = []
        for each in self._wrong:
            lexicon = self.score.judges.of(each.utterance.id).lexicon
            by_character = lexicon.segmenter and lexicon.shows_words and self._unit != "word"
            found.append(phrases.in_whole_words(each, lexicon) if by_character else each)
        return found

    @cached_property
    def phrases(self) -> list[Phrase]:
        return phrases.ranked(self.phrase_spans)

    @cached_property
    def phrase_spans(self) -> dict[tuple[str, str], list[Difference]]:
        """Where each phrase is, by its reference and hypothesis."""
        return phrases.phrase_spans(self._in_words, self._unit)

    @cached_property
    def longer_phrases(self) -> list[Phrase]:
        """The phrases that are more than one confusion."""
        singles = {(each.ref or "", each.hyp or "") for each in self.errors}
        return [each for each in self.phrases if (each.ref, each.hyp) not in singles]

    @cached_property
    def words(self) -> list[confusions.TokenErrors]:
        """The reference tokens, by how often each is substituted or deleted."""
        return confusions.by_token(self.errors, "SD", self._in_refs)

    @cached_property
    def flips(self) -> list[Flip]:
        return [flip for flip, _ in self.flip_spans]

    @cached_property
    def flip_spans(self) -> list[tuple[Flip, Difference]]:
        return [
            flip
            for wrong, followed in zip(self._wrong, self._followed, strict=True)
            for flip in find_flips(wrong, self._explainer.judged(wrong.utterance), followed)
        ]

    def worst(self, count: int | None = None) -> list[WorstError]:
        """The differences as spoken, the most severe first: all, or the first `count`."""
        return [error for error, _ in self.by_severity.first(count)] if self.errors else []

    @cached_property
    def by_severity(self) -> WorstErrors:
        return WorstErrors(self._wrong, self._followed, self._explainer, self.score.judges)

    @cached_property
    def hotwords(self) -> list[Hotword]:
        return rank_hotwords(self.score, self._wrong, self._in_refs, self.keywords)


def _gather(
    utterances: Iterable[Utterance], explainer: Explainer
) -> tuple[Counter[str], Counter[str], list[Wrong]]:
    """How often each token is in the references and in the hypotheses, and the wrong utterances."""
    wrong: list[Wrong] = []
    differing: list[Alignment] = []
    # One string for each distinct token halves the memory.
    shared = dict[str, str]().setdefault

    def identical() -> Iterator[list[str]]:
        for utterance in utterances:
            alignment = utterance.alignment
            ref, hyp = alignment.ref, alignment.hyp
            if ref == hyp and not alignment.ops.strip("C"):
                yield ref
                continue
            alignment = Alignment([*map(shared, ref, ref)], [*map(shared, hyp, hyp)], alignment.ops)
            differing.append(alignment)
            if utterance.errors:
                wrong.append(explainer.wrong(utterance, alignment))

    in_refs = Counter(chain.from_iterable(identical()))
    in_hyps = in_refs.copy()
    in_refs.update(chain.from_iterable(each.ref for each in differing))
    in_hyps.update(chain.from_iterable(each.hyp for each in differing))
    return in_refs, in_hyps, wrong
