"""Any server with OpenAI's transcription interface, called through OpenAI's own client."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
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
from misheard.recognition.backends.http_deadlines import client_with_deadline
from misheard.recognition.backends.protocol import Backend, FatalError, Hypothesis, ModelName
from misheard.recognition.waveforms import RATE, Samples, as_pcm16, audio_library, encode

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
    "languages": WORDS,
    "prompt": WORDS,
    "keywords": WORDS,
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
_KEY_PART = 12  # so many characters of a key are no coincidence
# A server of one's own is often given a word or a short number for a key.
_PLACEHOLDER = re.compile(r".{0,7}|[A-Za-z]{8,11}")


class Server:
    """A client of one server. Several threads may decode at once."""

    batch_size = 1

    def __init__(self, source: ModelName, device: str | None) -> None:
        self.openai = import_extra("openai", "openai", "the openai back end")
        self.model = source.text
        self.client: Any = None

    def configure(self, settings: Mapping[str, Any]) -> None:
        settings = _as_the_model_takes(self.model, settings)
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
            http_client=client_with_deadline(self.openai),
        )
        self.send = self.client.audio.transcriptions.with_raw_response.create
        self.stopped = ""
        self.takes_settings = False

    def close(self) -> None:
        self.stopped = "the run has ended"
        if self.client:
            self.client.close()

    def decode(self, batch: Sequence[Samples]) -> list[Hypothesis]:
        return [self._request(clip) for clip in batch]

    def _request(self, clip: Samples) -> Hypothesis:
        seconds = self.settings.get("timeout", 120 + len(clip) / RATE)
        try:
            response = self._post(clip, seconds)
        except self.openai.APIError as error:
            raise self._explained(error, seconds) from None
        try:
            answer = response.http_response.json()
            if not _PLACEHOLDER.fullmatch(self.key):  # which may well have been spoken
                answer = without_key(answer, self.key)
            # The time is that of the request that succeeded, without earlier tries or waits.
            hypothesis = _hypothesis(answer, response.elapsed.total_seconds())
        except (ValueError, LookupError, TypeError):
            raise ValueError(
                f"the answer is no transcription: {self._shown(response.text)}"
            ) from None
        self.takes_settings = True
        return hypothesis

    def _post(self, clip: Samples, seconds: float) -> Any:
        file = _upload(clip, self.settings.get("max_upload_mb", 25))
        timeout = self.openai.Timeout(seconds, connect=min(seconds / 2, 10))
        if self.stopped:
            raise FatalError(self.stopped)
        return self.send(file=file, model=self.model, timeout=timeout, **self.fields)

    def _refuses_any_clip(self, error: Any, seconds: float) -> bool:
        """Whether a second of silence gets the same refusal, which is then not the clip's fault."""
        if self.takes_settings:
            return False
        try:
            self._post(audio_library("numpy").zeros(RATE, "float32"), seconds)
        except self.openai.APIError as other:
            return _complaint(other) == _complaint(error)
        self.takes_settings = True
        return False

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
            wait = self._shown(wait)
            self.stopped = f"{self.url} takes no requests for now (Retry-After {wait}); wait"
        elif status in (400, 422) and self._refuses_any_clip(error, seconds):
            self.stopped = f"{self.url} refuses any clip ({said}); check the model and its settings"
        elif type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
            self.stopped = f"cannot connect to {self.url} ({said}); check base_url and the server"
        elif isinstance(error, self.openai.APITimeoutError):
            return TimeoutError(f"no answer in {seconds:g} s; set a longer timeout")
        else:
            return RuntimeError(f"status {status}: {said}" if status else f"no answer: {said}")
        return FatalError(self.stopped)

    def _shown(self, text: str) -> str:
        with suppress(ValueError):  # JSON can spell the key with escapes
            text = json.dumps(without_key(json.loads(text), self.key), ensure_ascii=False)
        return quote(without_key(text, self.key), 200)


def without_key(said: Any, key: str) -> Any:
    """A server's text or JSON, with the key, and any long part of it, replaced."""
    if isinstance(said, dict):
        return {name: without_key(value, key) for name, value in said.items()}
    if isinstance(said, list):
        return [without_key(value, key) for value in said]
    if not (key and isinstance(said, str)):
        return said
    said = said.replace(key, "[key]")
    for start in range(len(key) - _KEY_PART + 1):
        if (part := key[start : start + _KEY_PART]) in said:
            said = re.sub(rf"{re.escape(part)}[!-~]*", "[key]", said)
    return said


def _complaint(error: Any) -> object:
    """What a refusal says, without the request's own id beside it."""
    return error.body.get("message", error.body) if isinstance(error.body, dict) else error.body


def _takes_lists(model: str) -> bool:
    """Whether the model has `languages` and `keywords`, as the client says of this one."""
    return model.rpartition("/")[2].startswith("gpt-transcribe")


def _as_the_model_takes(model: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    if "language" in settings and "languages" in settings:
        raise InputError("the interface takes either language or languages; keep one")
    if not _takes_lists(model):
        return under_own_names(settings, SETTINGS)
    if "hotwords" in settings and "keywords" in settings:
        raise InputError("hotwords and keywords are one setting on this model; keep one")
    own = {"language": "languages", "hotwords": "keywords"}
    return under_own_names({own.get(name, name): settings[name] for name in settings}, SETTINGS)


def _hotword_settings(source: ModelName, words: list[str]) -> dict[str, Any]:
    return {"keywords": words} if _takes_lists(source.text) else {"prompt": ", ".join(words)}


def _destination(settings: Mapping[str, Any]) -> str:
    variable = _key_variable(settings)
    key = f"the key in {variable}" if os.environ.get(variable, "").strip() else "no key"
    return f"{_base_url(settings)}, with {key}"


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
    if keywords := phrases(settings.get("keywords", ""), split=True):
        fields["keywords"] = keywords
    if languages := settings.get("languages"):
        fields["languages"] = (
            re.findall(r"[\w-]+", languages) if TEXT.accepts(languages) else languages
        )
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
    if not isinstance(answer["text"], str) or answer.get("error"):
        raise TypeError("text")
    segments = segments_of(answer, WHISPER)
    text = find_text(answer, WHISPER.text) or " ".join(each.text for each in segments)
    has_details = any(each.words or each.speaker or each.start is not None for each in segments)
    return Hypothesis(text, segments if has_details else (), latency=latency)


BACKEND = Backend(
    Server,
    hotword_settings=_hotword_settings,
    in_key=lambda source, settings: {**dict.fromkeys(TRANSPORT), "base_url": _base_url(settings)},
    takes_device=False,
    concurrency=4,
    destination=_destination,
)
