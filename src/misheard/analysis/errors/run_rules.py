"""A run of neighbouring errors, and the ordered rules that claim them for causes."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

from misheard.analysis.errors import run_causes
from misheard.analysis.errors.circumstances import Circumstances
from misheard.scoring.judging.differences import Difference, Error
from misheard.scoring.judging.loops import is_loop
from misheard.scoring.judging.mishearings import Part
from misheard.scoring.judging.word_causes import HEARD_NUMBER, Reason

# So many words lost or gained in a row are more than a mishearing.
_LONG_RUN = 4
# So many words lost at an edge are blamed on it, even if edges are seldom lost.
_LOST_PHRASE = 3
# The stock phrases that a decoder falls back on have no more words than this.
_LONGEST_PHRASE = 10
# Audio that is cut short loses no more than this, in words and as a share of its utterance.
_MOST_CLIPPED = 30
_MOST_CLIPPED_SHARE = 2 / 3
_NEARLY_ALL = 0.75
_NOT_MISHEARD = ("hesitation", "word_boundary", "formatting", "wrong_language", "reference")
# These are no words, so they are neither lost nor invented ones.
_SOUNDS = ("hesitation", "backchannel")
# These tell little, so any better cause takes their place.
_VAGUE = ("function_word", "other")
# Where the hypothesis follows the speech, the rules can still better these causes.
OPEN = ("word_ending", *_VAGUE)
_HEARD_BY_OTHERS = Reason("reference", "heard by others")

# The errors of a run that a rule claims, by their numbers in it.
Claims: TypeAlias = dict[int, Reason]


class Run:
    """Neighbouring errors, which are known by their numbers in the run.

    Attributes:
        by_words: The cause of each, as its words alone show it.
        unheard: Those that do not follow the speech.
        disfluent: Those that are a filler, a repeat or a restart, each with which it is.
        fluent: Those that are unheard and not disfluent. `said` and `heard` count their words.
    """

    def __init__(
        self, around: Circumstances, difference: Difference, parts: list[tuple[Part, Reason]]
    ) -> None:
        heard = around.heard
        self.judge, self.alignment, self.lexicon = heard.judge, heard.alignment, heard.judge.lexicon
        self.around, self.difference, self.errors = around, difference, difference.errors
        self.by_words: list[Reason] = []
        self.unheard: list[int] = []
        self.one_sided: dict[int, Error] = {}
        for part, reason in parts:
            numbers = range(len(self.by_words), len(self.by_words) + part.size)
            self.by_words += [reason] * part.size
            if not (reason.was_heard or reason.cause in _SOUNDS):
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
        claimed: Claims = {}
        for rule in RUN_RULES:
            if claims := rule(self):
                claimed = claims | claimed
                if len(claimed) == len(self.errors):
                    break
        return [claimed.get(number, reason) for number, reason in enumerate(self.by_words)]

    def entirely(self, cause: str) -> Claims:
        return dict.fromkeys(range(len(self.errors)), Reason(cause))

    def with_causes(self, *causes: str) -> list[int]:
        """The errors whose words alone show one of these."""
        return [number for number, own in enumerate(self.by_words) if own.cause in causes]

    def as_a_whole(self, cause: str) -> Claims:
        """Claims the unheard errors. If those are nearly all, the few likenesses are chance."""
        is_nearly_all = len(self.unheard) >= _NEARLY_ALL * len(self.errors)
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
        is_blamed = edge in self.around.habits.edges or (
            edge and self.said >= _LOST_PHRASE and not self.heard
        )
        most = min(_MOST_CLIPPED, _MOST_CLIPPED_SHARE * self.alignment.ref_len / size)
        return bool(is_blamed) and 2 * self.heard < self.said <= most


def _wrapper(run: Run) -> Claims | None:
    """The run reaches into a wrapper. A word that is in both may have been matched in either."""
    inside, hyp = run.around.inside, run.difference.hyp
    if inside.start <= hyp.start and hyp.stop <= inside.stop:
        return None
    # Where a wrapper's word stands against one of the speech, that word is missing without it too.
    return {number: Reason("wrapper") for number, error in enumerate(run.errors) if error.op == "I"}


def _added_by_others(run: Run) -> Claims | None:
    """Other systems added the same words, so the reference probably lacks them."""
    witnesses = run.around.habits.witnesses
    if not witnesses.are_enough:
        return None
    copies, added = Counter[str | None](), []
    for number, error in run.one_sided.items():
        if error.op == "I" and run.by_words[number].cause != "hesitation":
            copies[error.hyp] += 1
            if copies[error.hyp] <= witnesses.times_heard(error):
                added.append(number)
    if 2 * len(added) > len(run.errors):
        added += [number for number in run.unheard if run.errors[number].op != "D"]
    return dict.fromkeys(added, _HEARD_BY_OTHERS)


def _loop(run: Run) -> Claims | None:
    if not is_loop(run.difference, run.alignment.hyp):
        return None
    return {number: Reason("loop") for number, error in enumerate(run.errors) if error.op != "D"}


def _translated(run: Run) -> Claims | None:
    return run.entirely("wrong_language") if run.around.is_translated else None


def _told_by_words(run: Run) -> Claims | None:
    """These words were not misheard at all, whatever stands around them."""
    return {number: run.by_words[number] for number in run.with_causes(*_NOT_MISHEARD)}


def _unspoken_note(run: Run) -> Claims | None:
    if not run.around.unspoken:
        return None
    lost = (number for number, error in enumerate(run.errors) if error in run.around.unspoken)
    return dict.fromkeys(lost, Reason("formatting", "brackets"))


def _reworded(run: Run) -> Claims | None:
    """A system that often answers or rewords did so here, in all the utterance or in a word."""
    around = run.around
    if around.is_reworded or (around.habits.reworded and around.is_replaced):
        return run.entirely("reworded")
    if around.habits.reworded and run.heard:
        return dict.fromkeys(run.with_causes("other"), Reason("reworded"))
    return None


def _replaced(run: Run) -> Claims | None:
    return run.entirely("hallucination") if run.around.is_replaced else None


def _phrase_for_a_stretch(run: Run) -> Claims | None:
    """A short phrase stands in place of much more speech."""
    if not (run.heard and run.said > _LONG_RUN):
        return None
    ref, hyp, size = run.difference.ref, run.difference.hyp, run.lexicon.tokens_per_word
    # Inside an utterance, a lost stretch often leaves a garbled word at each of its ends.
    is_phrase = len(hyp) >= (2 if run.edge else _LONG_RUN) * size
    is_far_shorter = len(ref) >= max(2 * _LONG_RUN * size, 2 * len(hyp))
    if not (is_phrase and is_far_shorter) or len(hyp) > _LONGEST_PHRASE * size:
        return None
    # What a decoder makes up is fluent. Scraps of words are what is left of the lost speech.
    has_scraps = any(map(run.lexicon.is_rare, run.alignment.hyp[hyp.start : hyp.stop]))
    return None if has_scraps else run.as_a_whole("hallucination")


def _invention(run: Run) -> Claims | None:
    """Several words are unlike the speech, and are not just its words in another order."""
    is_long = run.heard - run.said >= _LONG_RUN or run.heard > _LONG_RUN
    if not is_long or run.said > 2 * run.heard:
        return None
    said = [error.ref for error in run.errors if error.ref]
    heard = [error.hyp for error in run.errors if error.hyp]
    distinct = set(said)
    is_reordered = len(distinct) > _LONG_RUN and len(distinct & set(heard)) >= len(distinct) / 2
    if is_reordered or not run_causes.are_unlike(said, heard, run.lexicon):
        return None
    return run.as_a_whole("hallucination")


def _dropped_stretch(run: Run) -> Claims | None:
    is_lost = run.said > 2 * run.heard and run.said - run.heard >= _LONG_RUN
    return run.as_a_whole("dropped_stretch") if is_lost and not run.is_clipped else None


def _changed_meaning(run: Run) -> Claims | None:
    """A short word that changes the meaning is no slight one: "now" heard as "not"."""
    slight = run.with_causes("backchannel", *_VAGUE)
    return {x: Reason("meaning") for x in slight if run.errors[x] in run.around.changing_meaning}


def _backchannel(run: Run) -> Claims | None:
    """A lost "okay" is no filler, and no sign of clipping."""
    return {number: run.by_words[number] for number in run.with_causes("backchannel")}


def _disfluency(run: Run) -> Claims | None:
    return {number: Reason("disfluency", kind) for number, kind in run.disfluent.items()}


def _clipped(run: Run) -> Claims | None:
    return run.as_a_whole(run.edge) if run.said and run.edge and run.is_clipped else None


def _replaced_by_most(run: Run) -> Claims | None:
    """Most systems wrote the same word. If it sounds like the reference's, that shows nothing."""
    witnesses = run.around.habits.witnesses
    if not witnesses.are_enough:
        return None
    swapped = (x for x in run.with_causes(*OPEN) if run.errors[x].op == "S")
    return {x: _HEARD_BY_OTHERS for x in swapped if witnesses.was_heard_by_most(run.errors[x])}


def _dropped_words(run: Run) -> Claims | None:
    """A word that matters, or a short phrase, is lost with nothing in its place."""
    if run.difference.hyp:
        return None
    lost = [number for number in run.with_causes("rare_word", *_VAGUE) if number in run.fluent]
    is_slight = len(lost) == 1 and run.by_words[lost[0]].cause == "function_word"
    return None if is_slight else dict.fromkeys(lost, Reason("dropped_words"))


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
    return {x: whole for x, cause in causes.items() if cause in _VAGUE}


def _garbled(run: Run) -> Claims | None:
    """A function word in a garbled phrase is not wrong for being a function word."""
    if len(run.fluent) <= 2:
        return None
    causes = {number: run.by_words[number].cause for number in run.fluent}
    if len(causes) > 2 * list(causes.values()).count("other"):
        return None
    return {x: Reason("other") for x, cause in causes.items() if cause == "function_word"}


RUN_RULES: list[Callable[[Run], Claims | None]] = [
    _wrapper,
    _added_by_others,
    _loop,
    _translated,
    _told_by_words,
    _unspoken_note,
    _reworded,
    _replaced,
    _phrase_for_a_stretch,
    _invention,
    _dropped_stretch,
    _changed_meaning,
    _backchannel,
    _disfluency,
    _clipped,
    _replaced_by_most,
    _dropped_words,
    _misheard_together,
    _garbled,
]
