"""The changes of meaning that are worth reading, in the words that were written."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from misheard.analysis.errors.explanation import Followed, Judged, Wrong
from misheard.scoring.judging.differences import Difference, widened
from misheard.scoring.judging.forgiven import as_basic
from misheard.scoring.judging.judge import Heard

# A change among more errors than this is part of a garbled stretch, which no reader would trust.
_MOST_ERRORS = 3
# Tokens shown on each side, in a language in which a few cannot be read alone.
_CONTEXT = 2


class Flip(NamedTuple):
    """`kind` is "negation_lost", "negation_gained" or "number_changed"."""

    kind: str
    id: Hashable
    ref: str
    hyp: str


def find_flips(
    wrong: Wrong, judged: Judged, followed: Followed
) -> Iterator[tuple[Flip, Difference]]:
    """Each change of meaning, with the errors that make it in the scored alignment."""
    heard = judged.heard
    if not (heard.alignment.ref and heard.alignment.hyp and (changes := heard.changes())):
        return
    trace = judged.trace(wrong)
    # For each error as spoken, the scored errors that are part of it.
    scored: dict[object, list[int]] = {}
    for number, source in enumerate(followed.sources):
        for at in source[: 3 * _MOST_ERRORS]:
            scored.setdefault(judged.errors[at], []).append(number)
    errors = wrong.errors
    for kind, difference in changes:
        stretch = trace.of_difference(_readable(difference, heard))
        flip = Flip(kind, wrong.utterance.id, *map(as_basic, trace.words(stretch)))
        own = [
            errors[at] for at in sorted({x for y in difference.errors for x in scored.get(y, ())})
        ]
        # A figure and its spoken form differ in many tokens, however near they are.
        is_short = len(difference.errors) <= _MOST_ERRORS
        if own and (is_short or (kind == "number_changed" and _has_figure(flip))):
            yield flip, Difference.of(own)


def _readable(difference: Difference, heard: Heard) -> Difference:
    """A difference with as many of the right tokens around it as a reader needs."""
    lexicon, alignment = heard.judge.lexicon, heard.alignment
    errors, ref, hyp = difference
    if lexicon.shows_words and not lexicon.segmenter:
        return difference
    if lexicon.shows_words:
        ends = lexicon.word_starts(tuple(alignment.ref))
    else:
        ends = {ref.start - _CONTEXT, ref.stop + _CONTEXT}
    [wide] = widened([difference], alignment.ref_len, ends.__contains__)
    hyp = range(max(wide.hyp.start, 0), min(wide.hyp.stop, len(alignment.hyp)))
    return Difference(errors, wide.ref, hyp)


def _has_figure(flip: Flip) -> bool:
    is_short = max(len(flip.ref.split()), len(flip.hyp.split())) <= 3 * _MOST_ERRORS
    return bool(flip.ref and flip.hyp and is_short) and any(map(str.isdigit, flip.ref + flip.hyp))
