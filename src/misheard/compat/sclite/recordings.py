"""Give a ctm's words to an stm's segments, as sclite does."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from misheard.compat.pairs import Note, note_byte_order_mark, some
from misheard.compat.sclite.tokens import Tokenizer
from misheard.compat.sclite.transcript import Pair, open_input
from misheard.errors import InputError
from misheard.formats import ctm, stm
from misheard.formats.segments import Segment, in_time_order
from misheard.formats.source import Source
from misheard.scoring.recordings.times import share_out


class Channel(NamedTuple):
    """What sclite says of one side of a recording as it works."""

    recording: str
    name: str
    segments: int
    ignored_segments: int
    ignored_words: int


class Recordings:
    """An stm file of references. `channels` describes the latest pairing."""

    def __init__(self, path: str, tokenizer: Tokenizer, note: Note) -> None:
        self.tokenizer, self.note = tokenizer, note
        source = open_input(path, tokenizer)
        declared = stm.declared_labels(source)
        turns = stm.read_segments(source)
        if all(turn.ignored for turn in turns):
            raise InputError(f"{source.name} has no segment to score; check how it was made")
        labels = stm.find_labels(turns, declared)
        turns = [
            turn._replace(text=turn.text[found.end() :], labels=(found[0].rstrip(),))
            if found
            else turn
            for turn, found in zip(turns, labels, strict=True)
        ]
        if words := [t.text.split()[0] for t in turns if t.text[:1] == "<" and not t.labels]:
            note(
                f"{source.name}: scored {some('first word', words)}, which sclite drops as labels; "
                'declare a label with a line such as ;; LABEL "O" "Overall" ""'
            )
        # sclite holds these times as 32-bit floats, which decides a word that is on the boundary.
        turns = [turn._replace(end=array("f", [turn.end or 0])[0]) for turn in turns]
        self.turns = self._by_channel(turns, source)
        self.channels: list[Channel] = []

    def pair_with(self, path: str) -> list[Pair]:
        source = open_input(path, self.tokenizer)
        spoken = self._by_channel(ctm.read_words(source), source)
        if extra := [" ".join(key) for key in spoken if key not in self.turns]:
            raise InputError(
                f"no reference for {some('channel', extra)} in {source.name}; "
                "remove their words, or check that the files are the same test set"
            )
        if absent := [" ".join(key) for key in self.turns if key not in spoken]:
            self.note(f"no words in {source.name} for {some('channel', absent)}: all deletions")
        self.channels = []
        seen: Counter[str] = Counter()
        return [pair for key in self.turns for pair in self._pairs(key, spoken.get(key, []), seen)]

    def _pairs(
        self, key: tuple[str, str], words: list[Segment], seen: Counter[str]
    ) -> Iterator[Pair]:
        split, letters, turns = self.tokenizer.split, self.tokenizer.letters, self.turns[key]
        ignored = []
        for turn, share in zip(turns, share_out(turns, words), strict=True):
            if turn.ignored:
                ignored.append(len(share))
                self._note_lost(turn, share)
                continue
            speaker = letters.lower(turn.speaker or "")
            labels = "".join(f"Labels: {letters.lower(each)}\n" for each in turn.labels)
            heard = letters.lower(" ".join([word.text for word in share]))
            yield Pair(
                f"{speaker}-{seen[speaker]:03}",
                letters.as_bytes(speaker),
                f"{labels}File: {key[0]}\nChannel: {key[1]}\n",
                split(letters.lower(turn.text)),
                split(heard, ctm.confidences_of(share)),
            )
            seen[speaker] += 1
        self.channels.append(Channel(*key, len(turns), len(ignored), sum(ignored)))

    def _note_lost(self, turn: Segment, words: list[Segment]) -> None:
        if any(not (turn.start or 0) <= word.middle <= (turn.end or 0) for word in words):
            self.note(
                "as in sclite, words in the gap beside an ignored segment are not scored; "
                "`misheard score` counts them"
            )

    def _by_channel(
        self, segments: list[Segment], source: Source
    ) -> dict[tuple[str, str], list[Segment]]:
        note_byte_order_mark(source, self.note)
        lower = self.tokenizer.letters.lower
        channels: dict[tuple[str, str], list[Segment]] = {}
        for (recording, channel), run in groupby(segments, attrgetter("recording", "channel")):
            key = lower(recording), lower(channel)
            if key in channels and key != next(reversed(channels)):
                self._note_sorted(source)
            channels.setdefault(key, []).extend(run)
        ordered = {key: in_time_order(each) for key, each in channels.items()}
        if ordered != channels:
            self._note_sorted(source)
        return ordered

    def _note_sorted(self, source: Source) -> None:
        self.note(f"{source.name} is not in order, which sclite assumes; it was sorted")
