"""Give each error one cause: by the first of `RUN_RULES` that claims it, or else by its words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import cached_property
from typing import NamedTuple, TypeAlias

from misheard.analysis.errors import run_causes
from misheard.scoring.judging.differences import Difference, Error
from misheard.scoring.judging.judge import Heard
from misheard.scoring.judging.loops import is_loop
from misheard.scoring.judging.mishearings import Part
from misheard.scoring.judging.word_causes import HEARD_NUMBER, Reason

CAUSES = (
    "misplaced",
    "no_output",
    "words_on_silence",
    "loop",
    "hesitation",
    "word_boundary",
    "formatting",
    "hallucination",
    "dropped_stretch",
    "disfluency",
    "clipped_start",
    "clipped_end",
    "out_of_vocabulary",
    "number",
    "word_ending",
    "rare_word",
    "sound_alike",
    "function_word",
    "other",
)
# So many words lost or gained in a row are more than a mishearing.
_LONG_RUN = 4
# So many words lost at an edge are blamed on it, even if edges are seldom lost.
_LOST_PHRASE = 3
# Audio that is cut short loses no more than this, in words and as a share of its utterance.
_MOST_CLIPPED = 30
_MOST_CLIPPED_SHARE = 2 / 3
# Between two runs of so many errors, a word or two is right only by chance.
_JOINED_RUN = range(4, 200)
# So many lost words are likely to hold one word of any phrase that was written in their place.
_LOST_SENTENCE = 12
# These say that the words were not misheard at all, so only a loop overrules them.
_OF_WRITING = ("hesitation", "word_boundary", "formatting")
_HALLUCINATION = Reason("hallucination")

# The errors of a run that a rule claims, by their numbers in it.
Claims: TypeAlias = dict[int, Reason]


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


def reasons_for(heard: Heard, edges: Collection[str]) -> tuple[list[Reason], list[Reason]]:
    """The cause of each of an utterance's errors, and the cause that its words alone show.

    `edges` are those at which the test set often loses words. Causes that need more than the
    alignment, such as `misplaced`, are set later, where they come earlier in `CAUSES`.
    """
    alignment = heard.alignment
    if not (alignment.ref and alignment.hyp):
        reason = Reason("no_output" if alignment.ref else "words_on_silence")
        return [reason] * alignment.errors, [reason] * alignment.errors
    reasons: list[Reason] = []
    by_words: list[Reason] = []
    # How many wrong tokens of the hypothesis still follow the speech.
    followed = 0
    for difference, parts in _runs(heard):
        own = [reason for part, reason in parts for _ in range(part.size)]
        followed += sum([len(part.hyp) for part, reason in parts if reason.was_heard])
        by_words += own
        is_one_substitution = len(own) == 1 and difference.errors[0].op == "S"
        reasons += own if is_one_substitution else Run(heard, difference, parts, edges).reasons()
    if run_causes.is_replaced(alignment, followed, heard.judge.lexicon):
        kept = ("loop", *_OF_WRITING)
        reasons = [each if each.cause in kept else _HALLUCINATION for each in reasons]
    return reasons, by_words


def _runs(heard: Heard) -> list[tuple[Difference, list[tuple[Part, Reason]]]]:
    """Each difference with its mishearings. Long ones that are barely apart are one run."""
    found = heard.reasons()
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


class Run:
    """Neighbouring errors, which are known by their numbers in the run.

    Attributes:
        by_words: The cause of each, as its words alone show it.
        unheard: Those that do not follow the speech.
        disfluent: Those that are a filler, a repeat or a restart, each with which it is.
        fluent: Those that are unheard and not disfluent. `said` and `heard` count their words.
    """

    def __init__(
        self,
        heard: Heard,
        difference: Difference,
        parts: list[tuple[Part, Reason]],
        edges: Collection[str],
    ) -> None:
        self.judge, self.alignment, self.lexicon = heard.judge, heard.alignment, heard.judge.lexicon
        self.difference, self.errors, self.edges = difference, difference.errors, edges
        self.by_words: list[Reason] = []
        self.unheard: list[int] = []
        self.one_sided: dict[int, Error] = {}
        for part, reason in parts:
            numbers = range(len(self.by_words), len(self.by_words) + part.size)
            self.by_words += [reason] * part.size
            if not (reason.was_heard or reason.cause == "hesitation"):
                self.unheard += numbers
            if not (part.ref and part.hyp):
                self.one_sided.update({number: self.errors[number] for number in numbers})
        if len(self.unheard) > 2 and HEARD_NUMBER in self.by_words:
            # One figure stands for several words, so those are neither lost nor invented.
            self.unheard = [x for x in self.unheard if self.by_words[x].cause != "number"]
        self.disfluent = {}
        if self.one_sided:
            self.disfluent = run_causes.disfluent(self.one_sided, self.alignment, self.lexicon)
        self.fluent = [number for number in self.unheard if number not in self.disfluent]
        steps = [self.errors[number].op for number in self.fluent]
        self.said = (len(steps) - steps.count("I")) / self.lexicon.tokens_per_word
        self.heard = (len(steps) - steps.count("D")) / self.lexicon.tokens_per_word

    def reasons(self) -> list[Reason]:
        if not (self.unheard or self.one_sided):
            return self.by_words
        claimed: Claims = {}
        for rule in RUN_RULES:
            if claims := rule(self):
                claimed = claims | claimed
        return [claimed.get(number, reason) for number, reason in enumerate(self.by_words)]

    def as_a_whole(self, cause: str) -> Claims:
        """Claims the unheard errors. If those are nearly all, the few likenesses are chance."""
        is_nearly_all = 4 * len(self.unheard) >= 3 * len(self.errors)
        return dict.fromkeys(
            range(len(self.errors)) if is_nearly_all else self.unheard, Reason(cause)
        )

    @property
    def edge(self) -> str:
        """The cause that it has if it was clipped, or nothing if it is inside its utterance."""
        if self.difference.ref.stop == self.alignment.ref_len:
            return "clipped_end"
        return "" if self.difference.ref.start else "clipped_start"

    @cached_property
    def is_clipped(self) -> bool:
        edge, size = self.edge, self.lexicon.tokens_per_word
        is_blamed = edge in self.edges or (edge and self.said >= _LOST_PHRASE and not self.heard)
        most = min(_MOST_CLIPPED, _MOST_CLIPPED_SHARE * self.alignment.ref_len / size)
        return bool(is_blamed) and 2 * self.heard < self.said <= most


def _loop(run: Run) -> Claims | None:
    if not is_loop(run.difference, run.alignment.hyp):
        return None
    return {number: Reason("loop") for number, error in enumerate(run.errors) if error.op != "D"}


def _writing(run: Run) -> Claims | None:
    return {at: reason for at, reason in enumerate(run.by_words) if reason.cause in _OF_WRITING}


def _phrase_for_a_stretch(run: Run) -> Claims | None:
    """A short phrase stands in place of much more speech."""
    if not (run.heard and run.said > _LONG_RUN):
        return None
    ref, hyp, size = run.difference.ref, run.difference.hyp, run.lexicon.tokens_per_word
    # Inside an utterance, a lost stretch often leaves a garbled word at each of its ends.
    is_phrase = len(hyp) >= (2 if run.edge else _LONG_RUN) * size
    is_far_shorter = len(ref) >= max(2 * _LONG_RUN * size, 2 * len(hyp))
    return run.as_a_whole("hallucination") if is_phrase and is_far_shorter else None


def _invention(run: Run) -> Claims | None:
    """Several words are unlike the speech, and are not just its words in another order."""
    is_long = run.heard - run.said >= _LONG_RUN or run.heard > _LONG_RUN
    if not is_long or run.said > 2 * run.heard:
        return None
    said = [error.ref for error in run.errors if error.ref]
    heard = [error.hyp for error in run.errors if error.hyp]
    is_reordered = 2 * len(set(said) & set(heard)) >= len(set(said)) > _LONG_RUN
    if is_reordered or not run_causes.are_unlike(said, heard, run.lexicon):
        return None
    return run.as_a_whole("hallucination")


def _dropped_stretch(run: Run) -> Claims | None:
    is_lost = run.said > 2 * run.heard and run.said - run.heard >= _LONG_RUN
    return run.as_a_whole("dropped_stretch") if is_lost and not run.is_clipped else None


def _disfluency(run: Run) -> Claims | None:
    return {number: Reason("disfluency", kind) for number, kind in run.disfluent.items()}


def _clipped(run: Run) -> Claims | None:
    return run.as_a_whole(run.edge) if run.said and run.edge and run.is_clipped else None


def _misheard_together(run: Run) -> Claims | None:
    """Words that match no other one by one do so together: "while demand", "well the man"."""
    if len(run.errors) > _LONG_RUN or run.lexicon.segmenter:
        return None
    causes = {number: run.by_words[number].cause for number in run.fluent}
    if "other" not in causes.values():
        return None
    spoken = [
        x for x, own in zip(run.errors, run.by_words, strict=True) if own.cause != "hesitation"
    ]
    ref, hyp = tuple(x.ref for x in spoken if x.ref), tuple(x.hyp for x in spoken if x.hyp)
    if not (ref and hyp):
        return None
    whole = run.judge.reason(ref, hyp, (), "")
    is_one_rare_word = whole.cause == "rare_word" and (whole.was_heard or len(ref) == 1)
    if not (whole.cause == "sound_alike" or is_one_rare_word):
        return None
    return {x: whole for x, cause in causes.items() if cause in ("function_word", "other")}


def _garbled(run: Run) -> Claims | None:
    """A function word in a garbled phrase is not wrong for being a function word."""
    if len(run.fluent) <= 2:
        return None
    causes = {number: run.by_words[number].cause for number in run.fluent}
    if len(causes) > 2 * list(causes.values()).count("other"):
        return None
    return {x: Reason("other") for x, cause in causes.items() if cause == "function_word"}


RUN_RULES: list[Callable[[Run], Claims | None]] = [
    _loop,
    _writing,
    _phrase_for_a_stretch,
    _invention,
    _dropped_stretch,
    _disfluency,
    _clipped,
    _misheard_together,
    _garbled,
]
