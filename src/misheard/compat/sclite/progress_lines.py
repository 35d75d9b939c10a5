"""What sclite prints as it works, unless given `-f 0` or `-o stdout`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from misheard.compat.sclite.letters import Letters
    from misheard.compat.sclite.stm_pairing import Channel
    from misheard.compat.sclite.transcript import SentencePair

OPENING = "sclite: 2.10 TK Version 1.3"
CLOSING = "\nSuccessful Completion"


def of_utterances(pairs: list[SentencePair]) -> str:
    seen: Counter[str] = Counter()
    pieces = []
    for index, pair in enumerate(pairs):
        if index and pair.speaker != pairs[index - 1].speaker:
            pieces.append("\n")
        seen[pair.speaker] += 1
        pieces.append(f"\r    Alignment# {seen[pair.speaker]} for speaker {pair.speaker}{'':10}")
    return "".join(pieces) + "\n"


def of_recordings(names: list[str], letters: Letters) -> Iterator[str]:
    for name in dict.fromkeys(names):
        yield letters.as_bytes(f"    Performing Word alignments for file '{name}'.")


def of_channels(channels: list[Channel], letters: Letters) -> Iterator[str]:
    for recording, name, count, ignored, words in channels:
        line = f"{'':4}".join(
            f"\r        {number} of {count} Segments For Channel {name}. "
            for number in range(1, count + 1)
        )
        if ignored:
            line += f" ({ignored} Ignored Segments, {words} Ignored Hyp Words.)"
        yield letters.as_bytes(f"    Performing alignments for file '{recording}'.\n{line}    ")
