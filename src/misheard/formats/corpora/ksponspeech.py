"""KsponSpeech's lists: the path of the audio, two colons, then the words."""

from __future__ import annotations

from misheard.data.transcripts import Transcripts
from misheard.formats.format_table import Request
from misheard.formats.plain import kaldi
from misheard.formats.source import Source


def read(source: Source, request: Request) -> Transcripts:
    rows = ((line, key, text.removeprefix("::").strip()) for line, key, text in kaldi.rows(source))
    return kaldi.gather(source, "ksponspeech", rows)
