"""Each format's name, what to call it, and its reader, which is imported only when needed."""

from importlib import import_module
from typing import NamedTuple

from misheard.formats.columns import Request
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts


class Format(NamedTuple):
    module: str
    title: str
    extensions: tuple[str, ...] = ()
    has_columns: bool = False
    is_corpus: bool = False
    has_braces: bool = False


FORMATS = {
    "kaldi": Format("kaldi", "`id text` lines"),
    "lines": Format("lines", "plain lines without ids"),
    "trn": Format("trn", "trn", (".trn",), has_braces=True),
    "stm": Format("timed.stm", "stm", (".stm",), has_braces=True),
    "ctm": Format("timed.ctm", "ctm", (".ctm",), has_braces=True),
    "seglst": Format("timed.seglst", "SegLST", (".seglst",)),
    "csv": Format("tables.delimited", "CSV", (".csv",), has_columns=True),
    "tsv": Format("tables.delimited", "TSV", (".tsv",), has_columns=True),
    "jsonl": Format("tables.jsonl", "JSON Lines", (".jsonl", ".ndjson"), has_columns=True),
    "json": Format("tables.json_document", "JSON", (".json",), has_columns=True),
    "xlsx": Format(
        "tables.xlsx", "a spreadsheet", (".xlsx", ".xlsm", ".xls", ".ods"), has_columns=True
    ),
    "parquet": Format("tables.parquet", "Parquet", (".parquet",), has_columns=True),
    "recogs": Format("tables.recogs", "icefall's recogs", has_columns=True),
    "srt": Format("timed.subtitles", "SRT", (".srt",)),
    "vtt": Format("timed.subtitles", "WebVTT", (".vtt",)),
    "nlp": Format("timed.nlp", "Rev's nlp", (".nlp",)),
    "folder": Format("folder", "a folder of recordings", has_columns=True),
    "librispeech": Format("corpora.librispeech", "LibriSpeech", is_corpus=True),
    "aishell": Format("corpora.aishell", "AISHELL-1", is_corpus=True),
    "wenetspeech": Format("corpora.wenetspeech", "WenetSpeech", is_corpus=True),
    "commonvoice": Format("corpora.commonvoice", "Common Voice", has_columns=True, is_corpus=True),
}
BY_EXTENSION = {ending: name for name, format in FORMATS.items() for ending in format.extensions}


def parse(source: Source, format: str, request: Request) -> list[Transcripts]:
    """One `Transcripts` for each side asked for, or just one if the file has only one."""
    module = import_module(f"misheard.formats.{FORMATS[format].module}")
    sides: list[Transcripts] = module.parse(source, request)
    return sides
