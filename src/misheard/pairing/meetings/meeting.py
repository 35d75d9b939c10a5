"""One recording's two sides, and the ways to decide which of their streams meet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import accumulate, count

from misheard.data.segments import Segment
from misheard.errors import InputError
from misheard.kernels import calls
from misheard.kernels.meetings.time_constrained import Track
from misheard.pairing.matching import Settings
from misheard.pairing.meetings import time_spans
from misheard.pairing.meetings.assignment import best_pairs
from misheard.pairing.meetings.passages import Passage, Passages, by_speaker
from misheard.pairing.meetings.streams import SILENCE, Stream, StreamPair
from misheard.text.scanning import mixed_tokens

MOST_SPEAKER_PAIRS = 250_000
# Pairs with a table this small are aligned outright; others only if they are chosen.
_SMALL_TABLE = 4_096
_MOST_TIE_ROUNDS = 50


class Meeting:
    """One recording's tokens, as a stream for each speaker, with the alignments made so far.

    `by_character` says that the reference sets the hypothesis's words, anew for each pair.
    """

    def __init__(
        self, refs: Sequence[Segment], hyps: Sequence[Segment], settings: Settings
    ) -> None:
        self.settings = settings
        self._tokenizer = tokenizer = settings.tokenizer()
        self.by_character = settings.tokenization.unit == "word" and any(
            tokenizer.follows_reference(each.text) for each in (*refs, *hyps)
        )
        hyp_tokens = self._own_words if self.by_character else tokenizer.tokens
        self.ref = Passages(refs, tokenizer.tokens, self.by_character, settings)
        self.hyp = Passages(hyps, hyp_tokens, self.by_character, settings)
        self.ref_streams = _streams(self.ref.passages)
        self.hyp_streams = _streams(self.hyp.passages)
        self._symbols: defaultdict[str, int] = defaultdict(count().__next__)
        self._clock = None
        if settings.matching.speakers == "tcp":
            self._clock = self._checked_clock()
            self._ref_spans = cache(self._clock.of_reference)
            self._unit_spans = cache(self._clock.of_hypothesis)
            self._ref_track = cache(lambda stream: self._track(self._ref_spans(stream)))
            self._unit_track = cache(lambda stream: self._track(self._unit_spans(stream)))
        self._codes = cache(lambda stream: "".join(map(chr, self._numbered(stream.tokens))))
        self.align = cache(self._align)
        self._after_readings = cache(self._read)

    def errors(self, ref: Stream, hyp: Stream) -> int:
        if self._clock or self.by_character:
            return self.align(ref, hyp).errors
        return calls.text_distance(self._codes(ref), self._codes(hyp))

    def total_errors(self, pairs: Iterable[tuple[Stream, Stream]]) -> int:
        return sum(self.errors(ref, self._after_readings(ref, hyp)) for ref, hyp in pairs)

    def shown(self, ref: Stream, hyp: Stream) -> StreamPair:
        """The alignment, with the ties that move no count settled as a reader expects."""
        pair = self.align(ref, self._after_readings(ref, hyp))
        if self._clock is None:
            return pair
        spans = self._ref_spans(ref), self._hyp_spans(pair)
        ops = pair.ops
        if self.settings.aligner == "default":
            ops = time_spans.by_spelling(ops, *spans, self._tokenizer.operations)
        return pair._replace(ops=time_spans.in_order_of_time(ops, *spans))

    def partners(self) -> dict[str, str]:
        """Reference speakers' partners, for the fewest errors and then the most matches."""
        refs, hyps = [*self.ref_streams.values()], [*self.hyp_streams.values()]
        if len(refs) * len(hyps) > MOST_SPEAKER_PAIRS:
            raise InputError(
                f"its {len(refs):,} and {len(hyps):,} speakers make more than "
                f"{MOST_SPEAKER_PAIRS:,} pairs; check that the speaker field names speakers"
            )
        alone = {hyp: self.errors(SILENCE, hyp) for hyp in hyps}
        error_weight = 1 + sum(len(ref.tokens) for ref in refs)

        errors_need_aligning = self._clock is not None or self.by_character

        def weight(ref: Stream, hyp: Stream, aligned: bool) -> int:
            """What pairing two speakers gains. Unaligned, they get the most matches possible."""
            saved = len(ref.tokens) + alone[hyp] - self.errors(ref, hyp)
            is_cheap = errors_need_aligning or len(ref.tokens) * len(hyp.tokens) <= _SMALL_TABLE
            matches = self.align(ref, hyp).ops.count("C") if aligned or is_cheap else saved // 2
            return saved * error_weight + matches

        weights = [[weight(ref, hyp, False) for hyp in hyps] for ref in refs]
        for _ in range(_MOST_TIE_ROUNDS):
            chosen = best_pairs(weights)
            hoped = [weights[row][column] for row, column in chosen]
            for row, column in chosen:
                weights[row][column] = weight(refs[row], hyps[column], True)
            if hoped == [weights[row][column] for row, column in chosen]:
                break
        ref_names, hyp_names = list(self.ref_streams), list(self.hyp_streams)
        return {ref_names[row]: hyp_names[column] for row, column in chosen}

    def paired(self, partners: dict[str, str]) -> list[tuple[Stream, Stream]]:
        """Every speaker's stream, with its partner's or with silence."""
        taken = set(partners.values())
        return [
            (stream, self.hyp_streams[partners[name]] if name in partners else SILENCE)
            for name, stream in self.ref_streams.items()
        ] + [(SILENCE, stream) for name, stream in self.hyp_streams.items() if name not in taken]

    def _read(self, ref: Stream, hyp: Stream) -> Stream:
        """The hypothesis, with the reference's tokens wherever it is a way to say them."""
        tokenizer = self._tokenizer
        if not (tokenizer.has_readings and ref.tokens and hyp.tokens):
            return hyp
        written = [[passage.written for passage in side.passages] for side in (ref, hyp)]
        by_letter = self.settings.tokenization.unit == "char"
        words = [ref.tokens, hyp.tokens]
        if by_letter:
            # Letters do not show where the words end.
            words = [list(map(tokenizer.normalize, side)) for side in written]
        read = tokenizer.read(*map(" ".join, [*written, *words]))
        tokens = list(read.replace(" ", "")) if by_letter else read.split()
        if tokens == hyp.tokens:
            return hyp
        return min(hyp, hyp.with_tokens(tokens, self.by_character), key=partial(self.errors, ref))

    def _align(self, ref: Stream, hyp: Stream) -> StreamPair:
        pair = StreamPair(ref, hyp, hyp.tokens, range(len(hyp.tokens) + 1), "")
        if self.by_character:
            written = "\n".join([passage.written for passage in ref.passages])
            words = self._tokenizer.words_following(written, ref.tokens, hyp.tokens)
            sizes = map(len, map(mixed_tokens, words))
            pair = StreamPair(ref, hyp, words, list(accumulate(sizes, initial=0)), "")
        if self._clock is None:
            return pair._replace(ops=self._tokenizer.operations(ref.tokens, pair.heard))
        track = self._track(self._hyp_spans(pair)) if self.by_character else self._unit_track(hyp)
        most_matches = self.settings.aligner == "default"
        return pair._replace(
            ops=time_spans.timed_operations(self._ref_track(ref), track, most_matches)
        )

    def _hyp_spans(self, pair: StreamPair) -> time_spans.Spans:
        units = self._unit_spans(pair.hyp)
        return (
            time_spans.joined(units, pair.heard, pair.first_units) if self.by_character else units
        )

    def _track(self, spans: time_spans.Spans) -> Track:
        return Track(self._numbered(spans.tokens), spans.starts, spans.ends)

    def _numbered(self, tokens: list[str]) -> list[int]:
        return list(map(self._symbols.__getitem__, tokens))

    def _own_words(self, text: str) -> list[str]:
        return self._tokenizer.normalize(text).split()

    def _checked_clock(self) -> time_spans.Clock:
        for name, side in (("reference", self.ref), ("hypothesis", self.hyp)):
            if not side.timed:
                raise InputError(
                    f"--speakers tcp needs a start and an end for every segment, and the {name} "
                    "lacks some; add the times, or use --speakers cp"
                )
        passages = self.ref.passages + self.hyp.passages
        return time_spans.Clock(
            passages, self.settings.matching.collar, self._tokenizer.mixed_tokens
        )


def _streams(passages: list[Passage]) -> dict[str, Stream]:
    return {name: Stream(spoken) for name, spoken in by_speaker(passages).items()}
