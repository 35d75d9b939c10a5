"""The JSON of recognisers that people run themselves, and of services that imitate it."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from misheard.data import columns
from misheard.formats.vendors.shape import (
    Items,
    Shape,
    as_list,
    find,
    find_all,
    find_text,
    has,
    has_list,
    milliseconds,
    number,
)
from misheard.lazy import lazy_pattern
from misheard.text.characters import HAN_OR_KANA

_FUNASR_WORD = lazy_pattern(rf"[{HAN_OR_KANA}]|(?:(?![{HAN_OR_KANA}])[\w'])+")


def _funasr_words(sentence: Any) -> Iterator[list[Any]]:
    """Each character or English word with its times, which FunASR lists without naming them."""
    words = _FUNASR_WORD.findall(re.sub(r"<\|\w*\|>", "", find_text(sentence, "text|sentence")))
    times = find_all(sentence, "timestamp.*")
    if len(words) == len(times):
        yield from map(list, zip(words, times, strict=True))


FUNASR = Shape(
    has_list("sentence_info"),
    text="text",
    # Some versions give the last word's start as the sentence's.
    segments=Items(
        "sentence_info.*",
        "text|sentence",
        "timestamp.0.0|start",
        speaker="spk",
        seconds=milliseconds,
    ),
    segment_words=Items(_funasr_words, "0", "1.0", "1.1", seconds=milliseconds),
)


def _whisper_word(word: Any) -> str:
    """The word, unless it is whisper-timestamped's mark of a pause or a control token."""
    text = find_text(word, "word|text")
    return "" if re.fullmatch(r"\[(?:\*|_\w+)\]|<\|\w+\|>", text) else text


def _whisper_text(response: Any) -> str:
    """The whole text, unless there are speakers: OpenAI then writes their labels into it."""
    return "" if find_all(response, "segments.*.speaker") else find_text(response, "text")


def _is_openai(document: Any) -> bool:
    """Whether it is an OpenAI response with no segments, and not a table's row with an id."""
    marks = {"usage", "logprobs", "task", "x_groq"}
    others = {"text", "languages", "language", "duration", "words"}
    keys = {key for key, value in document.items() if value is not None}
    marked = keys & marks or has_list("words")(document)
    return bool(marked) and "text" in keys and keys <= marks | others


_WHISPER_WORDS = Items("words.*", _whisper_word, confidence="probability|score|confidence")
# Also WhisperX, whisper-timestamped and the services of OpenAI, Groq and Mistral.
WHISPER = Shape(
    lambda document: has_list("segments")(document) or _is_openai(document),
    text=_whisper_text,
    segments=Items("segments.*", speaker="speaker|speaker_id"),
    segment_words=_WHISPER_WORDS,
    words=_WHISPER_WORDS,
)
HUGGING_FACE = Shape(
    has_list("chunks"),
    text="text",
    segments=Items("chunks.*", start="timestamp.0", end="timestamp.1"),
    has_pieces=True,
)
_CPP_ITEMS = Items(start="offsets.from", end="offsets.to", confidence="p", seconds=milliseconds)
WHISPER_CPP = Shape(
    has_list("transcription"),
    text="text",
    segments=_CPP_ITEMS._replace(path="transcription.*"),
    segment_words=_CPP_ITEMS._replace(path="tokens.*", text=_whisper_word),
    has_pieces=True,
)


def _is_cpp_server(document: Any) -> bool:
    """Whether it is from whisper.cpp's server, which ends each segment with a line break."""
    text = find_text(document, "text")
    pieces = [find_text(each, "text") for each in find_all(document, "segments.*")]
    if pieces:
        return "\n" in text and text.strip() == "\n".join(pieces).strip()
    return document.keys() == {"text"} and text.startswith(" ") and text.endswith("\n")


def _cpp_server_pieces(response: Any) -> list[Any]:
    lines = find_text(response, "text").split("\n")
    return find_all(response, "segments.*") or [{"text": line} for line in lines]


WHISPER_CPP_SERVER = Shape(
    _is_cpp_server,
    segments=Items(_cpp_server_pieces),
    segment_words=_WHISPER_WORDS,
    has_pieces=True,
)


def _is_vosk(document: Any) -> bool:
    """Whether some result lists its words, and none is a table's row with an id."""
    results = as_list(document)
    has_words = any(map(has("result.0.word|alternatives.0.result.0.word"), results))
    return has_words and not any(map(_has_id, results))


def _has_id(result: Any) -> bool:
    return isinstance(result, dict) and bool(columns.matching(result, columns.ID + columns.AUDIO))


def _vosk_results(document: Any) -> Iterator[Any]:
    final = (each for each in as_list(document) if find(each, "partial") is None)
    return (find(each, "alternatives.0|.") for each in final)


VOSK = Shape(
    _is_vosk,
    segments=Items(_vosk_results),
    segment_words=Items("result.*", "word", confidence="conf"),
    is_listed=True,
)
VOSK_TRANSCRIBER = Shape(
    has_list("monologues.0.terms"),
    segments=Items("monologues.*", "", speaker=""),
    segment_words=Items("terms.*"),
)


def _sherpa_tokens(result: Any) -> Iterator[dict[str, Any]]:
    """The tokens with their times, unless the text was rewritten and they no longer spell it."""
    tokens = [re.sub("▁|@@$", "", str(each)) for each in find_all(result, "tokens.*")]
    starts, durations = find_all(result, "timestamps.*"), find_all(result, "durations.*")
    letters = "".join(find_text(result, "text").split())
    if len(starts) != len(tokens) or "".join("".join(tokens).split()) != letters:
        return
    offset = number(find(result, "start_time")) or 0
    for token, start, duration in zip_longest(tokens, map(number, starts), durations):
        start = None if start is None else round(offset + start, 9)
        yield {"text": token, "start": start, "duration": duration}


SHERPA_ONNX = Shape(
    lambda result: has("text", "tokens", "timestamps")(result) and not _has_id(result),
    segments=Items("."),
    segment_words=Items(_sherpa_tokens, duration="duration"),
)
