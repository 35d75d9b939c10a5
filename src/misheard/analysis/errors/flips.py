"""The changes of meaning that are worth reading, in the words that were written."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from misheard.analysis.errors.explanation import Followed, Judged, Wrong
from misheard.scoring.judging.differences import Difference, widened
from misheard.scoring.judging.forgiven import as_basic
from misheard.scoring.judging.judge import Heard

# One error as written may be part of a great many as spoken, of which the first are enough.
_MOST_SOURCES = 9
# Tokens shown on each side, in a language in which a few cannot be read alone.
_CONTEXT = 2


class Flip(NamedTuple):
    """`kind` is that of a `ChangeOfMeaning`, such as "negation_lost" or "unit_changed"."""

    kind: str
    id: Hashable
    ref: str
    hyp: str


def find_flips(
    wrong: Wrong, judged: Judged, followed: Followed
) -> Iterator[tuple[Flip, Difference]]:
    """Each change of meaning, with the errors that make it in the scored alignment."""
    heard = judged.heard
    if not (changes := judged.around.changes):
        return
    trace = judged.trace(wrong)
    # For each error as spoken, the scored errors that are part of it.
    scored: dict[object, list[int]] = {}
    for number, source in enumerate(followed.sources):
        for at in source[:_MOST_SOURCES]:
            scored.setdefault(judged.errors[at], []).append(number)
    errors = wrong.errors
    for kind, difference in changes:
        stretch = trace.of_difference(_readable(difference, heard))
        flip = Flip(kind, wrong.utterance.id, *map(as_basic, trace.words(stretch)))
        own = [
            errors[at] for at in sorted({x for y in difference.errors for x in scored.get(y, ())})
        ]
        if own:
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
