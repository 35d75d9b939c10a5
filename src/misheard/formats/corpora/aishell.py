"""AISHELL-1: one transcript for all splits, which show only in wav/<split>/<speaker>/<id>.wav."""

from __future__ import annotations

import re

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.corpora.layouts import corpus_files
from misheard.formats.format_table import Request
from misheard.formats.plain import kaldi
from misheard.formats.source import Source
from misheard.formats.tables.named_rows import Records


def read(source: Source, request: Request) -> list[Transcripts]:
    path = corpus_files(source.name, "aishell")[-1]
    wav = path.absolute().parent.parent / "wav"
    folders = {folder.name: folder for folder in wav.glob("*/S*") if folder.is_dir()}
    if request.split and not folders:
        raise InputError(
            f"AISHELL-1's splits show only in its audio folders; unpack the archives in {wav}"
        )
    transcript = Source(path, source.encoding)
    records = Records(transcript, "aishell")
    for number, key, text in kaldi.rows(transcript):
        if not (speaker := re.search(r"S\d+(?=W\d+$)", key)):
            raise transcript.error(number, "expected an id such as BAC009S0002W0122 to start it")
        folder = folders.get(speaker[0])
        place = {"split": folder.parent.name, "audio": f"{folder / key}.wav"} if folder else {}
        records.add(number, {"id": key, "text": text, "speaker": speaker[0], **place})
    return records.transcripts(Request({"ref": None}))
