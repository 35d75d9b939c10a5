"""Each format's name, what to call it, and its reader, which is imported only when needed."""

from __future__ import annotations

from importlib import import_module
from typing import NamedTuple

from misheard.formats.columns import Request
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts


class Format(NamedTuple):
    module: str
    title: str
    has_columns: bool = False
    is_corpus: bool = False


FORMATS = {
    "kaldi": Format("kaldi", "`id text` lines"),
    "lines": Format("lines", "plain lines without ids"),
    "trn": Format("trn", "trn"),
    "csv": Format("table", "CSV", has_columns=True),
    "tsv": Format("table", "TSV", has_columns=True),
    "jsonl": Format("jsonl", "JSON Lines", has_columns=True),
    "json": Format("json_document", "JSON", has_columns=True),
    "xlsx": Format("xlsx", "a spreadsheet", has_columns=True),
    "parquet": Format("parquet", "Parquet", has_columns=True),
    "recogs": Format("recogs", "icefall's recogs", has_columns=True),
    "srt": Format("subtitles", "SRT"),
    "vtt": Format("subtitles", "WebVTT"),
    "nlp": Format("nlp", "Rev's nlp"),
    "folder": Format("folder", "a folder of recordings", has_columns=True),
    "librispeech": Format("corpora.librispeech", "LibriSpeech", is_corpus=True),
    "aishell": Format("corpora.aishell", "AISHELL-1", is_corpus=True),
    "wenetspeech": Format("corpora.wenetspeech", "WenetSpeech", is_corpus=True),
    "commonvoice": Format("corpora.commonvoice", "Common Voice", True, is_corpus=True),
}


def parse(source: Source, format: str, request: Request) -> list[Transcripts]:
    """One `Transcripts` for each side asked for, or just one if the file has only one."""
    module = import_module(f"misheard.formats.{FORMATS[format].module}")
    sides: list[Transcripts] = module.parse(source, request)
    return sides
