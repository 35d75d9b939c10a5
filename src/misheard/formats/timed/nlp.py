"""Rev's nlp: one recording, a token a line, with its punctuation in a column of its own."""

from __future__ import annotations

from misheard.data.segments import Segment, Word
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, plural
from misheard.formats import one_recording
from misheard.formats.format_table import Request
from misheard.formats.source import Source
from misheard.formats.timed.parsing import checked_word
from misheard.formats.timed.word_grouping import cut_at_pauses

_DETAILS = ("ts", "endts", "confidence", "speaker")


def read(source: Source, request: Request) -> list[Transcripts]:
    header_line, header = source.first_line()
    names = [name.strip().lower() for name in header.split("|")]
    if names[0] != "token":
        raise source.error(
            header_line, "expected the header token|speaker|ts|endTs|punctuation|..."
        )
    words: list[Word] = []
    for number, line in source.drain_filled():
        if line == header:
            continue
        cells = [cell.strip() for cell in line.split("|")]
        if len(cells) != len(names):
            found = plural(len(cells), "field")
            raise source.error(number, f"{found} where the header has {len(names)}; mend the line")
        row = dict(zip(names, cells, strict=True))
        text = row.get("prepunctuation", "") + cells[0] + row.get("punctuation", "")
        try:
            words.append(checked_word(text, *[row.get(name) or None for name in _DETAILS]))
        except InputError as error:
            raise source.error(number, str(error)) from None
    text = " ".join([word.text for word in words])
    return [one_recording.as_recording(source.name, "nlp", [text], _turns(words))]


def _turns(words: list[Word]) -> list[Segment]:
    """The words as turns, which have times only if all of them can."""
    turns = list(cut_at_pauses(Segment(words=tuple(words)), pause=1.0))
    if all(turn.start is not None for turn in turns):
        return turns
    return [turn._replace(start=None, end=None) for turn in turns]
