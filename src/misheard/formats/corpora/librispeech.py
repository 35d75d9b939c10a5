"""LibriSpeech: <split>/<speaker>/<chapter>/<speaker>-<chapter>.trans.txt, beside the audio."""

from __future__ import annotations

from misheard.data.transcripts import Transcripts
from misheard.formats.corpora.layouts import corpus_files
from misheard.formats.format_table import Request
from misheard.formats.plain import kaldi
from misheard.formats.source import Source
from misheard.formats.tables.named_rows import Records


def read(source: Source, request: Request) -> list[Transcripts]:
    records = Records(source, "librispeech", "a chapter's line")
    for path in corpus_files(source.name, "librispeech"):
        chapter = Source(path, source.encoding)
        split = path.resolve().parent.parent.parent.name
        prefix = path.name.removesuffix(".trans.txt")
        for number, key, text in kaldi.rows(chapter):
            if not key.startswith(f"{prefix}-"):
                raise chapter.error(number, f"expected an id such as {prefix}-0000 to start it")
            fields = {"split": split, "speaker": prefix.partition("-")[0]}
            audio = str(path.with_name(f"{key}.flac"))
            records.add(number, {"id": key, "text": text, **fields, "audio": audio})
    return records.transcripts(Request({"ref": None}))
