"""Any server with OpenAI's transcription interface, called through OpenAI's own client."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from misheard.data.transcripts import as_number
from misheard.errors import InputError, quote
from misheard.extras import import_extra
from misheard.formats.vendors.extraction import segments_of
from misheard.formats.vendors.open_source import WHISPER
from misheard.formats.vendors.shape import find_text
from misheard.recognition.backends.decoding_settings import (
    FRACTION,
    POSITIVE,
    SWITCH,
    TEXT,
    WORDS,
    SettingKind,
    check,
    phrases,
    under_own_names,
    whole,
)
from misheard.recognition.backends.protocol import Backend, FatalError, Hypothesis, ModelName
from misheard.recognition.waveforms import RATE, Samples, as_pcm16, encode

DEFAULT_URL = "https://api.openai.com/v1"
# These say how a request is made, and cannot change its text.
TRANSPORT = {
    "api_key_env": TEXT,
    "timeout": POSITIVE,
    "max_retries": whole(0),
    "max_upload_mb": POSITIVE,
}
SETTINGS = {
    "base_url": TEXT,
    "language": TEXT,
    "prompt": WORDS,
    "temperature": FRACTION,
    "word_timestamps": SWITCH,
    "diarize": SWITCH,
    "extra_body": SettingKind(
        "a table of further fields", lambda value: isinstance(value, Mapping)
    ),
    **TRANSPORT,
}
_LONGEST_WAIT = 120  # the client does not try again after a longer Retry-After
_LAST_PORT = 65535  # the system would wrap a higher one round to another port
_FORM_BYTES = 10_000  # room for a request's other fields, within the upload limit


class Server:
    """A client of one server. Several threads may decode at once."""

    batch_size = 1

    def __init__(self, source: ModelName, device: str | None) -> None:
        self.openai = import_extra("openai", "openai", "the openai back end")
        self.model = source.text
        self.client: Any = None

    def configure(self, settings: Mapping[str, Any]) -> None:
        settings = under_own_names(settings, SETTINGS)
        self.url, self.variable = _base_url(settings), _key_variable(settings)
        check(f"openai:{self.model}", settings, SETTINGS)
        self.key = os.environ.get(self.variable, "").strip()
        if not self.key and (self.url == DEFAULT_URL or "api_key_env" in settings):
            raise InputError(
                f"{self.url} needs a key; put it in the environment variable {self.variable}, "
                "or set base_url to your own server"
            )
        if not re.fullmatch("[!-~]*", self.key):
            raise InputError(f"{self.variable} holds characters that no key has; set it again")
        self.settings, self.fields = settings, _fields(settings)
        self.close()
        self.client = self.openai.OpenAI(
            base_url=self.url,
            api_key=self.key or "none",
            max_retries=settings.get("max_retries", 5),
            # A redirect would send the audio to a place that the user was not told of.
            http_client=self.openai.DefaultHttpxClient(follow_redirects=False),
        )
        self.send = self.client.audio.transcriptions.with_raw_response.create
        self.stopped = ""

    def close(self) -> None:
        self.stopped = "the run has ended"
        if self.client:
            self.client.close()

    def decode(self, batch: Sequence[Samples]) -> list[Hypothesis]:
        return [self._request(clip) for clip in batch]

    def _request(self, clip: Samples) -> Hypothesis:
        file = _upload(clip, self.settings.get("max_upload_mb", 25))
        seconds = self.settings.get("timeout", 120 + len(clip) / RATE)
        timeout = self.openai.Timeout(seconds, connect=min(seconds, 10))
        if self.stopped:
            raise FatalError(self.stopped)
        try:
            response = self.send(file=file, model=self.model, timeout=timeout, **self.fields)
        except self.openai.APIError as error:
            raise self._explained(error, seconds) from None
        try:
            # The time is that of the request that succeeded, without earlier tries or waits.
            return _hypothesis(response.http_response.json(), response.elapsed.total_seconds())
        except (ValueError, LookupError, TypeError):
            raise ValueError(
                f"the answer is no transcription: {self._shown(response.text)}"
            ) from None

    def _explained(self, error: Any, seconds: float) -> Exception:
        """The error to raise: a FatalError if every other request would meet it too."""
        status = getattr(error, "status_code", 0)
        said = self._shown(error.response.text if status else str(error.__cause__))
        wait = error.response.headers.get("Retry-After", "0") if status else "0"
        if status in (401, 403):  # the answer is left out, since it may quote part of the key
            self.stopped = f"{self.url} refused the key (status {status}); check {self.variable}"
        elif status == 404 or 300 <= status < 400:
            self.stopped = (
                f"{self.url} answered with status {status} ({said}); "
                "check the model's name and base_url, which usually ends in /v1"
            )
        elif status == 402 or error.code == "insufficient_quota":
            self.stopped = f"{self.url} says that the account has no credit left ({said}); buy some"
        elif (asked := as_number(wait)) is None or asked > _LONGEST_WAIT:  # None for a date
            self.stopped = f"{self.url} takes no requests for now (Retry-After {quote(wait)}); wait"
        elif type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
            self.stopped = f"cannot connect to {self.url} ({said}); check base_url and the server"
        elif isinstance(error, self.openai.APITimeoutError):
            return TimeoutError(f"no answer in {seconds:g} s; set a longer timeout")
        else:
            return RuntimeError(f"status {status}: {said}" if status else f"no answer: {said}")
        return FatalError(self.stopped)

    def _shown(self, text: str) -> str:
        return quote(text.replace(self.key, "[key]") if self.key else text, 200)


def _base_url(settings: Mapping[str, Any]) -> str:
    url = str(settings.get("base_url", os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL))
    found = re.fullmatch(r"https?://(\[[\w:.]+\]|[\w.-]+)(:(?P<port>\d{1,5}))?(/[^\s?#@]*)?", url)
    # The address is printed, so it must hold no secret. This message does not quote it.
    if not found or int(found["port"] or 0) > _LAST_PORT:
        raise InputError(
            "base_url must be like http://localhost:8000/v1, with no password or query; "
            "the key goes in the environment variable OPENAI_API_KEY"
        )
    return url.rstrip("/")


def _key_variable(settings: Mapping[str, Any]) -> str:
    name = settings.get("api_key_env", "OPENAI_API_KEY")
    # The message does not quote the value, which may be the key itself.
    if "api_key" in settings or ("api_key_env" in settings and str(name) not in os.environ):
        raise InputError(
            "the key is read from the environment; set OPENAI_API_KEY, "
            "or let api_key_env name another variable that is set"
        )
    return str(name)


def _fields(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of each request, apart from the model and the audio."""
    fields = {n: settings[n] for n in ("language", "temperature", "extra_body") if n in settings}
    if prompt := ", ".join(phrases(settings.get("prompt", ""))):
        fields["prompt"] = prompt
    if settings.get("diarize") and settings.get("word_timestamps"):
        raise InputError("the interface gives either diarize or word_timestamps; keep one")
    if settings.get("diarize"):
        fields.update(response_format="diarized_json", chunking_strategy="auto")
    elif settings.get("word_timestamps"):
        fields.update(response_format="verbose_json", timestamp_granularities=["word", "segment"])
    return fields


def _upload(clip: Samples, most_mb: float) -> tuple[str, bytes, str]:
    """The clip as a WAV file, which every server reads, or else as a smaller FLAC file."""
    samples = as_pcm16(clip)[0]
    for format in ("wav", "flac"):
        content = encode(samples, format)
        if len(content) + _FORM_BYTES <= most_mb * 1e6:
            return f"clip.{format}", content, f"audio/{format}"
    raise ValueError(
        f"it takes {len(content) / 1e6:.3g} MB, and the upload limit is {most_mb:g} MB; "
        "give segments, or set max_upload_mb if the server takes more"
    )


def _hypothesis(answer: Any, latency: float) -> Hypothesis:
    """The text, with any words and speakers, read as a saved response would be."""
    if not isinstance(answer["text"], str):
        raise TypeError("text")
    segments = segments_of(answer, WHISPER)
    text = find_text(answer, WHISPER.text) or " ".join(each.text for each in segments)
    has_details = any(each.words or each.speaker or each.start is not None for each in segments)
    return Hypothesis(text, segments if has_details else (), latency=latency)


BACKEND = Backend(
    Server,
    hotword_settings=lambda source, words: {"prompt": ", ".join(words)},
    in_key=lambda source, settings: {**dict.fromkeys(TRANSPORT), "base_url": _base_url(settings)},
    takes_device=False,
    concurrency=4,
    destination=_base_url,
)
