"""Trace scored tokens back to the words of the files, which have the times and confidences."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

from misheard.data.alignment import Alignment
from misheard.data.segments import Segment, Word, grouped, in_time_order
from misheard.data.transcripts import Transcripts
from misheard.pairing.recordings import pair_recordings
from misheard.pairing.times import without_ignored
from misheard.pairing.turns import voiced
from misheard.scoring.utterances import Shard
from misheard.text.places import Places

_Spelling: TypeAlias = Callable[[str], str]


class SourceUtterance(NamedTuple):
    """One scored utterance, with the reference's words, and its times if it has them."""

    id: Hashable
    alignment: Alignment
    words: list[Word]
    start: float | None
    end: float | None


class Match(NamedTuple):
    """The fewest whole words on each side that are the same tokens, all of them hits.

    Usually that is one word a side; "twenty one" against "21" is two against one.
    """

    utterance: int
    ref: list[Word]
    hyp: list[Word]


class WordStream(NamedTuple):
    """A hypothesis's words in order, and the utterances among which they were shared out.

    That is one utterance, one recording, or in a meeting one speaker of the hypothesis.
    """

    utterances: list[SourceUtterance]
    segments: list[Segment]
    words: list[Word]
    spelling: _Spelling

    def judged_tokens(self) -> Iterator[tuple[list[Word], int, bool]]:
        """Each hypothesis token's words, its utterance's number, and whether it is a hit."""
        ops = [
            (number, op)
            for number, each in enumerate(self.utterances)
            for op in each.alignment.ops.replace("D", "")
        ]
        if not ops:
            # A speaker whom the reference lacks has no share in any utterance.
            yield from (([word], 0, False) for word in self.words if self.spelling(word.text))
            return
        words: list[list[Word]] = [[] for _ in ops]
        for word, tokens in zip(self.words, self._hyp_tokens(), strict=True):
            for token in tokens:
                words[token].append(word)
        for own, (number, op) in zip(words, ops, strict=True):
            yield own, number, op == "C"

    def matches(self) -> Iterator[Match]:
        hyp_starts, hyp_ends = _boundaries(self._hyp_tokens())
        hyp_at = 0
        for number, (_, alignment, words, _, _) in enumerate(self.utterances):
            ref_starts, ref_ends = _boundaries(_tokens_of(words, alignment.ref, self.spelling))
            ref_at, first = 0, None
            for op in alignment.ops:
                if op != "C":
                    first = None
                elif ref_at in ref_starts and hyp_at in hyp_starts:
                    first = ref_starts[ref_at], hyp_starts[hyp_at]
                ref_at += op != "I"
                hyp_at += op != "D"
                if first and ref_at in ref_ends and hyp_at in hyp_ends:
                    hyp = self.words[first[1] : hyp_ends[hyp_at]]
                    yield Match(number, words[first[0] : ref_ends[ref_at]], hyp)
                    first = None

    def _hyp_tokens(self) -> list[range]:
        tokens = [token for each in self.utterances for token in each.alignment.hyp]
        return _tokens_of(self.words, tokens, self.spelling)


def streams(shard: Shard) -> Iterator[WordStream]:
    tokenizer, ref = shard.settings.tokenizer(), shard.ref
    spelling = cache(lambda text: "".join(tokenizer.mixed_tokens(text)))
    utterances, refs = {each.id: each for each in shard}, _segments_by_id(ref)
    ref_ids = _ids_in(ref, shard)
    for keys, segments, is_clip in _shares(shard):
        found = []
        for key in keys:
            start, end = ref.times.get(ref_ids[key], (None, None))
            words = _words(refs.get(ref_ids[key], ()))
            # A clip's times count from its own start, and the reference's from the recording's.
            if is_clip and start and end:
                words = [_earlier(word, start) for word in words]
                start, end = 0.0, end - start
            found.append(SourceUtterance(key, utterances[key].alignment, words, start, end))
        if not keys:
            found.append(
                SourceUtterance(next(iter(utterances)), Alignment([], [], ""), [], None, None)
            )
        yield WordStream(found, segments, _words(segments), spelling)


def _shares(shard: Shard) -> Iterator[tuple[list[Any], list[Segment], bool]]:
    """Ids in order of time, the segments that they shared, and whether those are of one clip."""
    matching, hyps = shard.settings.matching, _segments_by_id(shard.hyp)
    if not (matching.segments or matching.speakers):
        for key, own in _ids_in(shard.hyp, shard).items():
            yield [key], hyps.get(own, []), own not in shard.hyp.times
        return
    scored = set(shard.batch.ids)
    for recording in pair_recordings(shard.ref, shard.hyp, matching)[1]:
        keys = [turn.id for turn in recording.scored if turn.id in scored]
        spoken = without_ignored(recording.turns, recording.spoken or [])
        if not shard.hyp.lists_parts:
            # Pairing takes such texts whole, without their words.
            spoken = [own for each in spoken for own in hyps.get(each.id, ())]
        if keys and shard.attribution:
            heard_as = shard.attribution.recordings[recording.name].heard_as
            voices = grouped(voiced(spoken), lambda each: each.speaker or "")
            for speaker, own in voices.items():
                yield [key for key in keys if heard_as[key] == speaker], own, False
        elif keys:
            yield keys, spoken, False


def _segments_by_id(texts: Transcripts) -> dict[str, list[Segment]]:
    segments = [each for each in texts.segments if not each.ignored]
    ordered = in_time_order(segments) if texts.lists_words else segments
    return grouped(ordered, attrgetter("id"))


def _ids_in(texts: Transcripts, shard: Shard) -> dict[Hashable, Any]:
    """What one side calls each scored utterance. Without ids, they were paired by position."""
    ids = shard.batch.ids
    by_position = len(texts) == len(ids) and not (shard.ref.keyed and shard.hyp.keyed)
    is_whole = shard.settings.matching.segments or shard.settings.matching.speakers
    return dict(zip(ids, texts.ids if by_position and not is_whole else ids, strict=True))


def _words(segments: Sequence[Segment]) -> list[Word]:
    return [word for each in segments for word in each.words or [Word(each.text)]]


def _earlier(word: Word, seconds: float) -> Word:
    start, end = (None if time is None else time - seconds for time in (word.start, word.end))
    return word._replace(start=start, end=end)


def _tokens_of(words: list[Word], tokens: list[str], spelling: _Spelling) -> list[range]:
    """The tokens that each word went into. Those of a false speaker belong to no word."""
    spellings = [spelling(word.text) for word in words]
    places = Places(spellings, tokens, by_letter=True)
    return list(map(places.tokens_of, range(len(words))))


def _boundaries(tokens_of_words: list[range]) -> tuple[dict[int, int], dict[int, int]]:
    """The places between tokens that are between words too, as the ends of slices of each."""
    starts: dict[int, int] = {}
    ends: dict[int, int] = {}
    reach = 0
    for number, tokens in enumerate(tokens_of_words):
        if tokens:
            if tokens.start >= reach:
                starts[tokens.start] = number
            else:
                del ends[reach]
            reach = tokens.stop
            ends[reach] = number + 1
    return starts, ends
