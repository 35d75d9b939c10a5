"""Make whole words of the pieces that a file lists, and segments of the words."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from unicodedata import category

from misheard.data.segments import SENTENCE_ENDS, Segment, Word, segment_of
from misheard.text.spacing import join_tokens

_SPOKEN_MARKS = frozenset("%&#@")


def text_of(words: Sequence[Word]) -> str:
    """The words, with spaces between them only in scripts that use spaces."""
    return join_tokens([(False, word.text) for word in words])


def whole_words(pieces: Sequence[Word], text: str) -> list[Word]:
    """Join each punctuation mark to its word, and pieces that have no space between them in `text`.

    Characters of Chinese and other scripts without spaces stay as the recogniser grouped them.
    """
    words: list[list[Word]] = []
    is_open = False
    for piece, touches in zip(pieces, _touching(pieces, text), strict=True):
        is_mark = _is_punctuation(piece.text)
        opens = is_mark and (category(piece.text[0]) in ("Ps", "Pi") or piece.text[0] in "¿¡")
        goes_on = bool(words) and touches and are_one_word(words[-1][-1].text, piece.text)
        if is_open or goes_on or (words and is_mark and not opens):
            words[-1].append(piece)
            is_open = is_open and is_mark
        else:
            words.append([piece])
            is_open = is_mark
    return list(map(_as_one, words))


def _touching(pieces: Sequence[Word], text: str) -> list[bool]:
    """Whether each piece directly follows the last in the text. None does if they spell another."""
    touching, end = [], 0
    for piece in pieces:
        start = text.find(piece.text, end)
        if start < 0 or text[end:start].strip():
            return [False] * len(pieces)
        touching.append(start == end)
        end = start + len(piece.text)
    return touching


def are_one_word(before: str, after: str) -> bool:
    """Whether the end of one text and the start of another are one word if written together."""
    ends = before[-1:] + after[:1]
    return len(ends.strip()) == 2 and " " in join_tokens([(False, char) for char in ends])


def _is_punctuation(text: str) -> bool:
    return all(category(char)[0] == "P" and char not in _SPOKEN_MARKS for char in text)


def _as_one(pieces: list[Word]) -> Word:
    """The word that pieces make. It is as sure as its least sure piece; marks take no time."""
    if len(pieces) == 1:
        return pieces[0]
    said = [piece for piece in pieces if not _is_punctuation(piece.text)] or pieces
    return Word(
        "".join(piece.text for piece in pieces),
        min((piece.start for piece in said if piece.start is not None), default=None),
        max((piece.end for piece in said if piece.end is not None), default=None),
        min((piece.confidence for piece in said if piece.confidence is not None), default=None),
        next((piece.speaker for piece in said if piece.speaker), None),
    )


def holders(spans: Sequence[Segment], words: Sequence[Word]) -> list[int]:
    """For each word, the position of the last span to start before its middle, or else 0."""
    starts = [each.start or 0.0 for each in spans]
    middles = (((word.start or 0.0) + (word.end or 0.0)) / 2 for word in words)
    return [max(bisect_right(starts, middle) - 1, 0) for middle in middles]


def with_words(segments: list[Segment], words: Sequence[Word]) -> list[Segment]:
    """Share words out among the segments by their times."""
    own: list[list[Word]] = [[] for _ in segments]
    for word, position in zip(words, holders(segments, words), strict=True):
        own[position].append(word)
    return [each._replace(words=tuple(its)) for each, its in zip(segments, own, strict=True)]


def cut_at_pauses(segment: Segment, pause: float = 0.5) -> Iterator[Segment]:
    """Its words as segments, cut at a full stop, a new speaker, or over `pause` silent seconds."""
    runs: list[list[Word]] = []
    for word in segment.words:
        last = runs[-1][-1] if runs else None
        if last is None or last.speaker != word.speaker or _ends_segment(last, word, pause):
            runs.append([])
        runs[-1].append(word)
    for run in runs:
        yield segment_of(run)._replace(channel=segment.channel, text=text_of(run))
    if segment.text and not runs:
        yield segment


def _ends_segment(last: Word, word: Word, pause: float) -> bool:
    # A word without times stays with its neighbours, so that every segment has times.
    if last.end is None or word.start is None:
        return False
    return word.start - last.end > pause or last.text.endswith(SENTENCE_ENDS)
