"""Cut the alignments of whole streams at the reference's segments."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, groupby

from misheard.data.alignment import Alignment
from misheard.pairing.meetings.meeting import Meeting
from misheard.pairing.meetings.passages import Passage
from misheard.pairing.meetings.streams import StreamPair
from misheard.pairing.resegment import cut_alignment, cut_text
from misheard.text.places import WrittenPlaces
from misheard.text.tokenizer import Tokenization, Tokenizer


class PassageIndex:
    """Finds the nearest of some passages, which are in order of their starts."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._starts = [passage.start for passage in passages]
        # For each, the one that ends last of those up to it.
        self._lasting = list(accumulate(range(len(passages)), self._later))

    def nearest(self, time: float) -> int:
        following = bisect_right(self._starts, time)
        near = [following - 1, self._lasting[following - 1]] if following else []
        if following < len(self._passages):
            near.append(following)
        return min(near, key=lambda number: _apart(self._passages[number], time))

    def touches(self, start: float, end: float) -> bool:
        started = bisect_right(self._starts, end)
        return started > 0 and self._passages[self._lasting[started - 1]].end >= start

    def _later(self, one: int, other: int) -> int:
        return other if self._passages[other].end > self._passages[one].end else one


def _apart(passage: Passage, time: float) -> float:
    return round(max(passage.start - time, time - passage.end, 0), 6)


def cut_at_segments(meeting: Meeting, pairs: Iterable[StreamPair]) -> list[tuple[str, Alignment]]:
    """For each reference segment as given, its share of the written hypothesis and alignment."""
    timed = meeting.ref.timed and meeting.hyp.timed
    settings = meeting.settings
    if meeting.by_character:
        settings = settings._replace(tokenization=Tokenization())
    tokenizer = settings.tokenizer()
    shares: dict[int, list[tuple[str, Alignment]]] = {}
    refs = meeting.ref.passages
    index = PassageIndex(refs)
    for pair in sorted(pairs, key=lambda pair: not pair.ref.passages):
        if pair.ref.passages:
            for passage, share in zip(pair.ref.passages, _cut(pair, timed, tokenizer), strict=True):
                shares[passage.position] = [share]
            continue
        tokens = range(len(pair.heard))
        if timed:
            owners = [index.nearest(pair.time_of(token)) for token in tokens]
        else:
            places = (pair.hyp.find(pair.first_units[token])[0] for token in tokens)
            positions = (pair.hyp.passages[number].position for number in places)
            owners = [each * len(refs) // len(meeting.hyp.passages) for each in positions]
        runs = [list(run) for _, run in groupby(tokens, owners.__getitem__)]
        inserted = [Alignment([], pair.heard[run[0] : run[-1] + 1], "I" * len(run)) for run in runs]
        texts = _written(pair, inserted, tokenizer) if runs else []
        for run, text, alignment in zip(runs, texts, inserted, strict=True):
            owner = refs[owners[run[0]]]
            parts = shares[owner.position]
            comes_first = timed and pair.time_of(run[-1]) < owner.start
            parts.insert(0 if comes_first else len(parts), (text, alignment))
    return [_joined(shares[position]) for position in range(len(refs))]


def _cut(pair: StreamPair, timed: bool, tokenizer: Tokenizer) -> Iterable[tuple[str, Alignment]]:
    passages = pair.ref.passages

    def kept(number: int, tokens: range) -> int:
        """How many insertions are nearer to this segment than to any that they could join."""
        later = []
        for following in range(number + 1, len(passages)):
            later.append(passages[following])
            if passages[following].tokens or later[-1].start > pair.time_of(tokens[-1]):
                break
        for count, time in enumerate(map(pair.time_of, tokens)):
            if min(_apart(each, time) for each in later) < _apart(passages[number], time):
                return count
        return len(tokens)

    boundaries = list(accumulate([len(passage.tokens) for passage in passages[:-1]]))
    cut = cut_alignment(pair.ref.tokens, pair.heard, pair.ops, boundaries, kept if timed else None)
    alignments = list(cut)
    return zip(_written(pair, alignments, tokenizer), alignments, strict=True)


def _written(pair: StreamPair, alignments: Sequence[Alignment], tokenizer: Tokenizer) -> list[str]:
    passages = pair.hyp.passages
    texts = [passage.written and f"{passage.written} " for passage in passages]
    offsets = list(accumulate(map(len, texts), initial=0))

    @cache
    def places(number: int) -> WrittenPlaces:
        return tokenizer.places(passages[number].written, passages[number].units)

    def start_of(token: int) -> int:
        number, inside = pair.hyp.find(pair.first_units[token])
        return offsets[number] + (places(number).start(inside) if inside else 0)

    return cut_text("".join(texts), alignments, start_of)


def _joined(parts: list[tuple[str, Alignment]]) -> tuple[str, Alignment]:
    if len(parts) == 1:
        return parts[0]
    return " ".join([text for text, _ in parts if text]), Alignment(
        [token for _, part in parts for token in part.ref],
        [token for _, part in parts for token in part.hyp],
        "".join([part.ops for _, part in parts]),
    )
