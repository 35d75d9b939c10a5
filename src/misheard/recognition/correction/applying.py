"""Write mends into a text, and into the segments and timed words that it is made of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple, TypeVar

from misheard.data.segments import Segment, Word
from misheard.kernels.calls import sequence_operations
from misheard.kernels.rule import DEFAULT_RULE
from misheard.recognition.correction.corrector import Mend
from misheard.recognition.correction.tokens import Tokens, tokens_of

Part = TypeVar("Part", Word, Segment)


class Edit(NamedTuple):
    """What to write in place of a span of tokens."""

    span: range
    text: str


def edits_of(mend: Mend, tokens: Tokens) -> Iterator[Edit]:
    """Only the tokens that differ, so that the others keep their spacing, script and times."""
    span, term = mend.span, mend.term
    if len(span) != len(term.forms):
        yield Edit(span, _cased(term.written(range(len(term.forms))), span, tokens))
        return
    for own, at in enumerate(span):
        if tokens.forms[at] != term.forms[own]:
            place = range(at, at + 1)
            yield Edit(place, _cased(term.written(range(own, own + 1)), place, tokens))


def _cased(term: str, span: range, tokens: Tokens) -> str:
    """The term as it is listed, with any capitals that its place calls for."""
    if tokens.text.isupper() and tokens.written(span).isupper():
        return term.upper()
    if term.islower() and tokens.written(span)[0].isupper():
        return term[0].upper() + term[1:]
    return term


def edited(tokens: Tokens, edits: Sequence[Edit]) -> str:
    """The text after these edits, which are in order."""
    pieces: list[str] = []
    done = 0
    for span, text in edits:
        pieces += tokens.text[done : tokens.offsets[span.start][0]], text
        done = tokens.offsets[span.stop - 1][1]
    return "".join([*pieces, tokens.text[done:]])


def edited_file(content: str, texts: Sequence[tuple[Tokens, Sequence[Edit]]]) -> str:
    """A file's content after the edits of its texts, whose tokens are found in it by alignment."""
    forms: list[str] = []
    edits: list[Edit] = []
    for tokens, own in texts:
        before = len(forms)
        edits += (Edit(range(before + x.start, before + x.stop), text) for x, text in own)
        forms += tokens.forms
    [whole] = filter(None, _edited_parts([Segment(text=content)], forms, edits))
    return whole.text


def breaks_in(tokens: Tokens, segments: Sequence[Segment], are_words: bool) -> set[int]:
    """The tokens at which another segment starts, or another speaker."""
    breaks: set[int] = set()
    if not segments:
        return breaks
    words = [word for segment in segments for word in segment.words]
    for parts, are_joined in ((segments, are_words), (words, True)):
        places = sorted(_places(tokens.forms, [tokens_of(part.text) for part in parts]).items())
        for (_, (before, _)), (at, (after, _)) in pairwise(places):
            is_one_voice = parts[before].speaker == parts[after].speaker
            if before != after and not (are_joined and is_one_voice):
                breaks.add(at)
    return breaks


def edited_segments(
    segments: Sequence[Segment], tokens: Tokens, edits: Sequence[Edit]
) -> list[Segment | None]:
    """A text's segments after its edits. One that became part of the one before it is None."""
    words = iter(_edited_parts([word for x in segments for word in x.words], tokens.forms, edits))
    own = [x._replace(words=(*filter(None, islice(words, len(x.words))),)) for x in segments]
    return _edited_parts(own, tokens.forms, edits)


def _edited_parts(parts: list[Part], forms: list[str], edits: Sequence[Edit]) -> list[Part | None]:
    """Parts that one edit spans become one, from the first's start to the last's end."""
    found: list[Part | None] = list(parts)
    own = [tokens_of(part.text) for part in parts]
    places = _places(forms, own)
    # From the end, so that the offsets still to be used stay true.
    for span, text in reversed(edits):
        if not all(at in places for at in span):
            continue
        (first, first_token), (last, last_token) = places[span.start], places[span.stop - 1]
        head, tail = found[first], found[last]
        assert head is not None
        assert tail is not None
        before = head.text[: own[first].offsets[first_token][0]]
        after = tail.text[own[last].offsets[last_token][1] :]
        found[first : last + 1] = [None] * (last + 1 - first)
        found[first] = head._replace(text=before + text + after, end=tail.end)
    return found


def _places(forms: list[str], parts: list[Tokens]) -> dict[int, tuple[int, int]]:
    """For each token of a text that its parts have too: which part, and which of its tokens."""
    listed = [(number, at) for number, part in enumerate(parts) for at in range(len(part.forms))]
    of_parts = list(chain.from_iterable(part.forms for part in parts))
    steps = sequence_operations(forms, of_parts, DEFAULT_RULE)
    ours = accumulate((step != "I" for step in steps), initial=0)
    theirs = accumulate((step != "D" for step in steps), initial=0)
    return {x: listed[y] for step, x, y in zip(steps, ours, theirs, strict=False) if step == "C"}
