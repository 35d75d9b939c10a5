"""How a file of transcripts was understood."""

from typing import NamedTuple


class Label(NamedTuple):
    """A phrase that was taken for a speaker's name or a title, and left out of the text.

    `words` are the two that the other side would have in a row, had it been said.
    """

    name: str
    words: tuple[str, ...]
    is_sure: bool


class Origin(NamedTuple):
    """What a reader found out about a file, which its texts do not show.

    Attributes:
        column, id_column: The columns or JSON keys that the texts and ids came from, if any.
        unread_predictions: A column of hypotheses that was passed over for the references.
        lacks_ids: Whether it seems to have no ids, though the text file read with it has them.
        caseless_ids: Whether ids that differ only in case are the same.
        is_recording: Whether the file is one recording's whole text, under the file's name.
        is_corpus: Whether it is a whole corpus, of which a system may have heard only some splits.
        has_text: Whether it tells what was said. RTTM does not; a recogniser that heard nothing
            does, though its texts are as empty.
        labels: Each label that was left out.
        left_out: What else was not taken for speech, in words for a note.
    """

    column: str | None = None
    id_column: str | None = None
    unread_predictions: str | None = None
    lacks_ids: bool = False
    caseless_ids: bool = False
    is_recording: bool = False
    is_corpus: bool = False
    has_text: bool = True
    labels: tuple[Label, ...] = ()
    left_out: tuple[str, ...] = ()
