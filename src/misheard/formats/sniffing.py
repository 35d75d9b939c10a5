"""Recognise the built-in formats. Every file is tried, so this is kept apart from the readers."""

from __future__ import annotations

import os
import re
from typing import Any

from misheard.errors import InputError
from misheard.formats.format_table import Request
from misheard.formats.plain import prefixed, trn
from misheard.formats.source import Source, extension_of

_STM_LINE = r"\s*\S+\s+(?:\d+|[A-Za-z])\s+\S+(?:\s+\d+\.\d+){2}(?:\s|$)"
_CTM_LINE = r"\s*\S+\s+(?:\d+|[A-Za-z])(?:\s+\d+\.\d+){2}\s+\S+(?:\s+[\d.]+)?\s*$"
_RTTM_LINE = r"\s*SPEAKER(?:\s+\S+){2}(?:\s+[\d.]+){2}\s+<NA>"
# A delimiter counts unless it is within the text of an `id text` line.
_DELIMITED_LINE = r'\t|^(?![\w.-]{0,99}\d[\w.-]{0,99} +[^,;| ]).*[,;|]|\.\w{3,4}"?[,;|]'
# A colon counts unless it is within the text of an `id text` line.
_TYPED_LINE = r"(?![\w.-]*\d[\w.-]* +[^\W\d]).*[:：]|\W{0,3}(?:[\[(【（<]|(?i:speaker)|[说发]\w人)"
PARTIAL_KEYS = {"id", "time", "text", "final"}


def is_librispeech(source: Source, request: Request) -> bool:
    return source.is_folder and _holds_corpus(source, "librispeech")


def is_aishell(source: Source, request: Request) -> bool:
    is_candidate = source.is_folder or "aishell_transcript" in source.name
    return is_candidate and _holds_corpus(source, "aishell")


def is_wenetspeech(source: Source, request: Request) -> bool:
    if source.is_folder:
        return _holds_corpus(source, "wenetspeech")
    start = "".join(line[:1000] for line in source.opening)
    return not _has_many_objects(source) and bool(re.search(r'"audios"\s*:\s*\[\s*\{', start))


def is_common_voice(source: Source, request: Request) -> bool:
    if source.is_folder:
        return _holds_corpus(source, "commonvoice")
    return is_spontaneous_speech(source) or {"client_id", "path", "sentence"} <= _header(source)


def is_spontaneous_speech(file: Source) -> bool:
    return {"client_id", "audio_file", "transcription"} <= _header(file)


def is_parquet(source: Source, request: Request) -> bool:
    if not source.is_folder:
        return False
    # A JSON file beside them may only describe them.
    return _transcript_extensions(source, ".parquet") - {".json"} == {".parquet"}


def is_rttm(source: Source, request: Request) -> bool:
    if source.is_folder:
        return _transcript_extensions(source, ".rttm") == {".rttm"}
    return any(re.match(_RTTM_LINE, line) for line in source.opening)


def is_folder(source: Source, request: Request) -> bool:
    return source.is_folder


def is_textgrid(source: Source, request: Request) -> bool:
    return "ooTextFile" in source.opening[0] and "TextGrid" in "".join(source.opening[1:2])


def is_eaf(source: Source, request: Request) -> bool:
    is_xml = source.opening[0].lstrip().startswith(("<?xml", "<ANNOTATION_DOCUMENT"))
    return is_xml and any("<ANNOTATION_DOC" in line for line in source.opening)


def is_lhotse(source: Source, request: Request) -> bool:
    if not (first := _first_object(source, "supervisions")):
        return False
    from misheard.formats.tables.lhotse import is_cut

    return is_cut(first)


def is_partials(source: Source, request: Request) -> bool:
    return _first_object(source, "final").keys() >= PARTIAL_KEYS


def is_jsonl(source: Source, request: Request) -> bool:
    """Whether each line is an object. A file's only line is read as a JSON document."""
    if not re.match(r'\s*\{\s*"', source.opening[0]):
        return False
    if '"misheard score"' in source.opening[0][:200]:
        raise InputError(
            f"{source.name} is a stored result, not transcripts; "
            "give it in place of the hypotheses, or use misheard.load"
        )
    return _has_many_objects(source)


def is_json(source: Source, request: Request) -> bool:
    first = source.opening[0].strip()
    return source.extension == ".json" or bool(re.match(r'[{\[]$|\[?\s*\{\s*"', first))


def is_vtt(source: Source, request: Request) -> bool:
    return source.opening[0].lstrip().startswith("WEBVTT")


def is_srt(source: Source, request: Request) -> bool:
    return any("-->" in line and line.lstrip(" [")[:1].isdigit() for line in source.opening[:2])


def is_nlp(source: Source, request: Request) -> bool:
    return source.opening[0].strip().lower().startswith("token|speaker|")


def is_recogs(source: Source, request: Request) -> bool:
    return any(re.match(r"\s*\S.*?:\s+ref=", line) for line in source.opening)


def is_switchboard(source: Source, request: Request) -> bool:
    first = source.opening[0]
    return "-ms98-" in first and bool(re.match(r"\s*sw\S+(?:\s+\d+\.\d+){2}\s", first))


def is_ksponspeech(source: Source, request: Request) -> bool:
    return all(line.split(None, 2)[1:2] == ["::"] for line in source.opening)


def is_ctm(source: Source, request: Request) -> bool:
    return _has_nist_layout(source, "ctm", _CTM_LINE)


def is_stm(source: Source, request: Request) -> bool:
    only_comments = all(map(trn.is_comment, source.opening))
    has_labels = only_comments and any(" LABEL " in line for line in source.opening)
    return has_labels or _has_nist_layout(source, "stm", _STM_LINE)


is_prefixed = prefixed.sniff
is_trn = trn.sniff


def is_delimited(source: Source, request: Request) -> bool:
    if not any(re.search(_DELIMITED_LINE, line) for line in source.opening):
        return False
    # Typists put a tab after a speaker's label.
    if any(":\t" in line for line in source.opening) and is_typed(source, request):
        return False
    from misheard.formats.tables.delimited import has_columns

    return has_columns(source, request)


def is_typed(source: Source, request: Request) -> bool:
    if not any(re.match(_TYPED_LINE, line[:80]) for line in source.opening):
        return False
    from misheard.formats.plain import typed

    return typed.sniff(source, request)


def _holds_corpus(source: Source, corpus: str) -> bool:
    from misheard.formats.corpora.layouts import find_files

    return bool(find_files(source.name, corpus))


def _transcript_extensions(source: Source, also: str) -> set[str]:
    from misheard.formats.folder import EXTENSIONS, TIMED_EXTENSIONS, candidate_files

    found = map(extension_of, candidate_files(source.name))
    return {also, *EXTENSIONS, *TIMED_EXTENSIONS}.intersection(found)


def _header(file: Source) -> set[str]:
    return {*"".join(file.opening[:1]).strip().split("\t")}


def _has_many_objects(source: Source) -> bool:
    starts = [line.lstrip()[:1] for line in source.opening[:2]]
    return starts == ["{", "{"] and source.opening[0].strip() != "{"


def _first_object(source: Source, key: str) -> dict[str, Any]:
    """The JSON object on the first line. The line may be long, so it must mention the key."""
    if f'"{key}"' not in source.opening[0]:
        return {}
    import json

    try:
        first = json.loads(source.opening[0])
    except (ValueError, RecursionError):
        return {}
    return first if isinstance(first, dict) else {}


def _has_nist_layout(source: Source, name: str, pattern: str) -> bool:
    """Whether a file's first lines fit the pattern, or it is called just "stm" or "ctm"."""
    called = os.path.basename(source.name).lower().removesuffix(".gz")
    if called in ("stm", "ctm"):
        return called == name
    lines = [line for line in source.opening if not trn.is_comment(line) and "<ALT" not in line]
    return bool(lines) and all(re.match(pattern, line) for line in lines)
