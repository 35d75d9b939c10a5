"""Common Voice: <locale>/<split>.tsv, with the audio in <locale>/clips.

Its Spontaneous Speech has all splits in ss-corpus-<locale>.tsv, and the audio in audios.
"""

from __future__ import annotations

from pathlib import Path

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.formats import one_recording
from misheard.formats.corpora.layouts import COMMON_VOICE_SPLITS, corpus_files
from misheard.formats.format_table import Request
from misheard.formats.sniffing import is_spontaneous_speech
from misheard.formats.source import Source
from misheard.formats.tables import delimited
from misheard.formats.tables.named_rows import Records

# The others overlap these, or were never checked.
_USUAL_SPLITS = COMMON_VOICE_SPLITS[:3]


def read(source: Source, request: Request) -> list[Transcripts]:
    first = Source(_one_locale(source)[0], source.encoding) if source.is_folder else source
    if is_spontaneous_speech(first):
        return _spontaneous(first, request)
    if not source.is_folder:
        return [_with_clips(side, Path(source.name)) for side in _read(source, request)]
    records = Records(source, "commonvoice", "row")
    for path in _chosen(source, request.split):
        file = Source(path, source.encoding)
        # Small locales have splits with nothing under the header.
        if len(file.head(2)) > 1:
            texts = _with_clips(_read(file, request)[0], path)
            for number, (key, text) in enumerate(zip(texts.ids, texts.texts, strict=True), 1):
                records.add(number, {**texts.metadata[key], "id": key, "sentence": text})
    return records.transcripts(Request({"ref": "sentence"}, "id"))


def _spontaneous(file: Source, request: Request) -> list[Transcripts]:
    """The clips that have been transcribed, by the names of their files."""
    sides = _read(file, request._replace(id_column=request.id_column or "audio_file"))
    clips = sides[0].fields.get("audio_file", sides[0].ids)
    audio = [str(Path(file.name).parent / "audios" / clip) for clip in clips]
    ids = sides[0].ids if request.id_column else [*map(one_recording.recording_name, clips)]
    fields = {name: cells for name, cells in sides[0].fields.items() if name != "audio_file"}
    texts = sides[0].texts if "ref" in request.sides else clips
    if not (rows := [row for row, text in enumerate(texts) if text.strip()]):
        raise InputError(f"{file.name} has no clip that has been transcribed; choose another")
    return [
        side.with_ids(ids)
        .replace(fields={**fields, "audio": audio}, format="commonvoice")
        .select(rows)
        for side in sides
    ]


def _one_locale(source: Source) -> list[Path]:
    paths = corpus_files(source.name, "commonvoice")
    locales = dict.fromkeys(path.parent.name for path in paths)
    if len(locales) > 1:
        raise InputError(f"{source.name} has the locales {examples(locales)}; give one's folder")
    return paths


def _chosen(source: Source, split: str | None) -> list[Path]:
    paths = _one_locale(source)
    wanted = _USUAL_SPLITS if split is None else [split.lower()]
    chosen = [path for path in paths if path.stem in wanted]
    if not chosen:
        raise InputError(
            f"{source.name} has no split {quote(wanted[-1])}; "
            f"choose from {examples((path.stem for path in paths), 6)} with --split"
        )
    return chosen


def _read(file: Source, request: Request) -> list[Transcripts]:
    # Sentences hold unbalanced quotes.
    return delimited.read(file, request, quoting=False)


def _with_clips(texts: Transcripts, path: Path) -> Transcripts:
    fields = dict(texts.fields)
    clips = fields.pop("path", texts.ids)
    fields["audio"] = [str(path.parent / "clips" / clip) for clip in clips]
    if path.stem in COMMON_VOICE_SPLITS:
        fields["split"] = [path.stem] * len(texts)
    if texts.id_column == "path":
        texts = texts.with_ids([one_recording.recording_name(clip) for clip in clips])
    return texts.replace(fields=fields, format="commonvoice")
