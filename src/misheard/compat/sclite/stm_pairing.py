"""Give a ctm's words to an stm's segments, as sclite does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from misheard.compat.keyed_files import Note, some
from misheard.compat.sclite.channels import Key, by_channel, check_channels, place
from misheard.compat.sclite.tokens import ScliteTokenizer
from misheard.compat.sclite.transcript import SentencePair, open_input
from misheard.data.segments import Segment
from misheard.errors import InputError
from misheard.formats.timed import ctm, stm
from misheard.pairing.times import share_out


class Channel(NamedTuple):
    """The figures that sclite prints for one channel of a recording as it works."""

    recording: str
    name: str
    segments: int
    ignored_segments: int
    ignored_words: int


class StmReferences:
    """An stm file of references. `channels` describes the latest pairing."""

    def __init__(self, path: str, tokenizer: ScliteTokenizer, note: Note) -> None:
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
        self.turns = by_channel(turns, source, tokenizer.letters, note)
        self.channels: list[Channel] = []

    def pair_with(self, path: str) -> list[SentencePair]:
        source = open_input(path, self.tokenizer)
        spoken = by_channel(
            ctm.read_words(source, as_sclite=True), source, self.tokenizer.letters, self.note
        )
        check_channels(self.turns, spoken, source, self.note)
        self.channels = []
        seen: Counter[str] = Counter()
        return [pair for key in self.turns for pair in self._pairs(key, spoken.get(key, []), seen)]

    def _pairs(self, key: Key, words: list[Segment], seen: Counter[str]) -> Iterator[SentencePair]:
        split, letters, turns = self.tokenizer.split, self.tokenizer.letters, self.turns[key]
        ignored = []
        for turn, share in zip(turns, share_out(turns, words, as_sclite=True), strict=True):
            if turn.ignored:
                ignored.append(len(share))
                self._note_lost(turn, share)
                continue
            speaker = letters.lower(turn.speaker or "")
            labels = "".join(f"Labels: {letters.lower(each)}\n" for each in turn.labels)
            heard = letters.lower(" ".join([word.text for word in share]))
            yield SentencePair(
                f"{speaker}-{seen[speaker]:03}",
                letters.as_bytes(speaker),
                labels + place(key),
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
