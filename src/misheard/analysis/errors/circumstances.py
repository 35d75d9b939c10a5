"""What is known around a run of errors: of its whole utterance, and of its system's habits."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from misheard.analysis.errors import run_causes
from misheard.analysis.errors.witnesses import Witnesses
from misheard.scoring.judging.differences import Difference, Error
from misheard.scoring.judging.judge import Heard
from misheard.scoring.judging.meaning import ChangeOfMeaning
from misheard.scoring.judging.mishearings import Part
from misheard.scoring.judging.word_causes import Reason
from misheard.scoring.judging.wrong_language import is_wrong_language
from misheard.scoring.wrappers import Sides, Wrappers

Mishearings: TypeAlias = list[tuple[Difference, list[tuple[Part, Reason]]]]

# Any recogniser garbles a few utterances so that they look reworded.
_REWORDED_SHARE = 0.05
_REWORDED_UTTERANCES = 3
_IN_BRACKETS = re.compile("[(（]([^()（）]{1,200})[)）]")
_MOST_NOTES = 100


class Habits:
    """What one system does all through a test set, in one language.

    `wrong` has each wrong utterance with its hypothesis as written.

    Attributes:
        edges: Those at which it often loses words.
        reworded: The ids of the utterances that it answered or reworded, if it often does that.
    """

    def __init__(
        self, wrong: Sequence[tuple[Heard, str]], ref_len: int, sentences: int, witnesses: Witnesses
    ) -> None:
        self.witnesses = witnesses
        self.edges = run_causes.clipped_edges((x.alignment for x, _ in wrong), ref_len, sentences)
        added = (_sides(heard, text) for heard, text in wrong if heard.alignment.insertions > 1)
        self._wrappers = Wrappers(added, sentences)
        reworded = {
            heard.differences[0].errors[0].id
            for heard, text in wrong
            if run_causes.is_reworded(heard)
            and len(self.inside(heard, text)) == heard.alignment.hyp_len
        }
        least = max(_REWORDED_SHARE * sentences, min(_REWORDED_UTTERANCES, sentences))
        self.reworded = reworded if len(reworded) >= least else set()

    def inside(self, heard: Heard, text: str) -> range:
        """The tokens of a hypothesis that are inside any wrapper."""
        if "I" not in heard.alignment.ops:
            return range(heard.alignment.hyp_len)
        return self._wrappers.inside(_sides(heard, text))


class Circumstances:
    """One wrong utterance as a whole. `texts` are its sides as written.

    Attributes:
        inside: The hypothesis's tokens inside any wrapper.
        unspoken: The errors on notes in brackets.
        is_ordinary: Whether nothing about the whole bears on the causes of its runs.
    """

    def __init__(self, heard: Heard, texts: tuple[str, str], habits: Habits) -> None:
        self.heard, self.habits = heard, habits
        self.mishearings = heard.reasons()
        ref, hyp = texts
        self.inside = habits.inside(heard, hyp)
        self.is_translated = is_wrong_language(heard, hyp)
        self.is_reworded = any(x.errors[0].id in habits.reworded for x in heard.differences[:1])
        self.is_replaced = run_causes.is_replaced(heard)
        self.unspoken = set(_in_lost_notes(heard, ref)) if "(" in ref or "（" in ref else ()
        is_wrapped = len(self.inside) < heard.alignment.hyp_len
        is_lost = self.is_translated or self.is_reworded or self.is_replaced
        self.is_ordinary = not (is_wrapped or is_lost or self.unspoken)

    @cached_property
    def changes(self) -> list[ChangeOfMeaning]:
        return self.heard.changes()

    @cached_property
    def changing_meaning(self) -> set[Error]:
        return {error for change in self.changes for error in change.difference.errors}


def _in_lost_notes(heard: Heard, text: str) -> Iterator[Error]:
    """The errors in runs that lose all of a note in brackets, which is seldom said aloud."""
    judge, alignment, differences = heard
    for note in _IN_BRACKETS.findall(text)[:_MOST_NOTES]:
        tokens = judge.tokenizer.mixed_tokens(note)
        spaced = f" {' '.join(tokens)} "
        for each in differences if tokens else ():
            ref, hyp = each.tokens(alignment)
            said = f" {' '.join(ref)} "
            if spaced in said and len(hyp) <= len(ref) - len(tokens):
                # The note also keeps a word apart from its ending, which the hypothesis joins.
                is_all = said.replace(spaced, "", 1).replace(" ", "") == "".join(hyp)
                yield from (x for x in each.errors if is_all or x.ref in tokens)


def _sides(heard: Heard, text: str) -> Sides:
    ref, hyp = heard.alignment.ref, heard.alignment.hyp
    return Sides.of(ref, hyp, text, heard.judge.tokenizer.mixed_tokens)
