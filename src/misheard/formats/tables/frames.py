"""A table in memory, such as a DataFrame or a Hugging Face dataset, read as its file would be."""

from typing import Any

from misheard.data.frames import columns_of
from misheard.data.transcripts import Transcripts
from misheard.formats.format_table import Request, Role
from misheard.formats.source import Source
from misheard.formats.tables.named_rows import Records


def read_frame(frame: Any, role: Role, name: str) -> Transcripts:
    """One side. Without a column of ids, a DataFrame's index gives them, if no label repeats."""
    # Reading a dataset's audio would decode all of it.
    if features := getattr(frame, "features", None):
        frame = frame.remove_columns([x for x in features if hasattr(features[x], "decode")])
    columns = columns_of(frame)
    records = Records(Source(name, "utf-8"), "table", "row")
    records.add_table(list(columns), enumerate(zip(*columns.values(), strict=True), 1))
    [texts] = records.transcripts(Request({role: None}))
    if texts.keyed or not (hasattr(frame, "iloc") and frame.index.is_unique):
        return texts
    return Transcripts.of_texts(texts.texts, frame.index.tolist(), name, fields=texts.fields)
