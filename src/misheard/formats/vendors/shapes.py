"""Each vendor's responses. To read another's, declare a `Shape` and add it to `SHAPES`."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from math import exp
from typing import Any

from misheard.formats.vendors import chinese, google, open_source
from misheard.formats.vendors.shape import (
    Items,
    Shape,
    Status,
    as_list,
    find,
    find_all,
    find_text,
    has,
    has_list,
    milliseconds,
    number,
)
from misheard.text.spacing import compact

_AMAZON_TIMES = Items(start="start_time", end="end_time", speaker="speaker_label")
AMAZON = Shape(
    has_list("results.transcripts|results.channel_labels.channels"),
    parts="results.channel_labels.channels.*|results",
    text="transcripts.0.transcript",
    words=_AMAZON_TIMES._replace(
        path="items.*", text="alternatives.0.content", confidence="alternatives.0.confidence"
    ),
    turns=_AMAZON_TIMES._replace(path="speaker_labels.segments.*"),
    first_channel=0,
)

_CALL_ITEMS = Items(
    text="Content",
    start="BeginOffsetMillis",
    end="EndOffsetMillis",
    confidence="Confidence",
    speaker="ParticipantRole|ParticipantId",
    seconds=milliseconds,
)
AMAZON_CALL_ANALYTICS = Shape(
    has_list("Transcript"),
    segments=_CALL_ITEMS._replace(path="Transcript.*"),
    segment_words=_CALL_ITEMS._replace(path="Items.*"),
)

ASSEMBLYAI = Shape(
    lambda job: "words" in job and has("id", "status", "audio_duration|audio_url|utterances")(job),
    text="text",
    words=Items("words.*|utterances.*.words.*", seconds=milliseconds),
    audio="audio_url",
)

_TICKS = Items(
    start="offsetInTicks|Offset",
    duration="durationInTicks|Duration",
    confidence="confidence|Confidence",
    speaker="speaker|SpeakerId",
    seconds=lambda ticks: number(ticks, 10_000_000),
)
# All but the first mean silence or noise.
_AZURE_OUTCOMES = ("Success", "NoMatch", "InitialSilenceTimeout", "BabbleTimeout", "EndOfDictation")
AZURE_BATCH = Shape(
    has_list("recognizedPhrases"),
    segments=_TICKS._replace(
        path="recognizedPhrases.*", text=lambda phrase: find_text(phrase, "nBest.0.display")
    ),
    segment_words=_TICKS._replace(
        path="nBest.0.displayWords.*|nBest.0.words.*", text="displayText|word"
    ),
    audio="source",
    first_channel=0,
    statuses=(Status("recognizedPhrases.*.recognitionStatus", _AZURE_OUTCOMES),),
)
# Its SDK gives one such result for each phrase, which people save as a list.
AZURE_SHORT = Shape(
    lambda results: any(map(has("RecognitionStatus"), as_list(results))),
    segments=_TICKS._replace(
        path=as_list,
        text=lambda result: find_text(result, "DisplayText|NBest.0.Display"),
    ),
    segment_words=_TICKS._replace(path="NBest.0.DisplayWords.*|NBest.0.Words.*", text="Word"),
    # Its JavaScript SDK numbers the outcomes.
    statuses=(Status("RecognitionStatus", (*_AZURE_OUTCOMES, "0", "1", "2", "3", "5")),),
    is_listed=True,
)
_OFFSETS = Items(
    start="offsetMilliseconds|offset",
    duration="durationMilliseconds|duration",
    seconds=milliseconds,
)
AZURE_FAST = Shape(
    has("combinedPhrases", "phrases"),
    segments=_OFFSETS._replace(path="phrases.*"),
    segment_words=_OFFSETS._replace(path="words.*"),
    first_channel=0,
)

DEEPGRAM = Shape(
    has_list("results.channels"),
    parts="results.channels.*",
    text="alternatives.0.transcript",
    words=Items("alternatives.0.words.*", "punctuated_word|word"),
    first_channel=0,
)


def _unless_sound(item: Any) -> str:
    """An item's text, unless it describes a sound or stands for speech that was not made out."""
    return "" if find(item, "type") in ("audio_event", "unknown") else find_text(item, "text|value")


def _probability(word: Any) -> float | None:
    logarithm = number(find(word, "logprob"))
    return None if logarithm is None else exp(min(logarithm, 0))


def _elevenlabs_text(response: Any) -> str:
    """The whole text without its sounds. Words lack its spacing: in Chinese, each is one letter."""
    text = find_text(response, "text")
    words = find_all(response, "words.*")
    for sound in {find_text(each, "text") for each in words if not _unless_sound(each)} - {""}:
        text = text.replace(sound, " ")
    return compact(text)


ELEVENLABS = Shape(
    has(
        "language_code|transcripts.0.language_code",
        "words|transcripts.0.words",
        "language_probability|words.0.type|transcripts.0.language_probability",
    ),
    parts="transcripts.*|.",
    text=_elevenlabs_text,
    words=Items(
        "words.*",
        _unless_sound,
        confidence=_probability,
        speaker="speaker_id",
        channel="channel_index",
    ),
    first_channel=0,
)

GLADIA = Shape(
    has("result.transcription.full_transcript|transcription.full_transcript"),
    parts="result.transcription|transcription",
    text="full_transcript",
    segments=Items("utterances.*"),
    segment_words=Items("words.*", "word"),
    first_channel=0,
    audio="file.filename",
)


def _ibm_results(response: Any) -> Iterator[Any]:
    results = find_all(response, "results.*.results.*|results.*")
    return (each for each in results if find(each, "final") is not False)


def _ibm_text(item: Any) -> str:
    """An item's text, without IBM's markers or its spaces between Chinese or Japanese words."""
    text = find_text(item, "alternatives.0.transcript|0.0|1.0")
    return compact(re.sub(r"\bD_(?=\w)", "", text.replace("%HESITATION", "<hesitation>")))


def _ibm_words(result: Any) -> Iterator[list[Any]]:
    lists = (
        find_all(result, f"alternatives.0.{key}.*") for key in ("timestamps", "word_confidence")
    )
    return map(list, zip_longest(*lists))


IBM = Shape(
    has("result_index|results.0.result_index|results.0.final", "results"),
    segments=Items(_ibm_results, _ibm_text),
    segment_words=Items(_ibm_words, _ibm_text, "0.1", "0.2", confidence="1.1"),
    turns=Items("speaker_labels.*|results.*.speaker_labels.*", start="from", end="to"),
)

REV = Shape(
    has_list("monologues"),
    segments=Items("monologues.*", "", speaker="speaker_info.display_name|speaker"),
    segment_words=Items("elements.*", _unless_sound, "ts", "end_ts"),
)


def _is_soniox(document: Any) -> bool:
    is_silence = document.keys() == {"id", "text", "tokens"} and document["text"] == ""
    return is_silence or find(document, "tokens.*.start_ms") is not None


def _soniox_tokens(response: Any) -> list[Any]:
    """The tokens that were said: not those of a translation, nor the marks of a turn's end."""
    return [
        token
        for token in find_all(response, "tokens.*")
        if find(token, "translation_status") != "translation"
        and find_text(token, "text") not in ("<end>", "<fin>")
    ]


SONIOX = Shape(
    _is_soniox,
    text=lambda response: "".join(find_text(each, "text") for each in _soniox_tokens(response)),
    words=Items(_soniox_tokens, start="start_ms", end="end_ms", seconds=milliseconds),
)


def _speechmatics_speaker(item: Any) -> Any:
    speaker = find(item, "alternatives.0.speaker|name")
    return None if speaker == "UU" else speaker


SPEECHMATICS = Shape(
    has("results", "format|results.0.alternatives.0.content", "job|metadata|results.0.type"),
    words=Items(
        "results.*",
        "alternatives.0.content",
        "start_time",
        "end_time",
        confidence="alternatives.0.confidence",
        speaker=_speechmatics_speaker,
    ),
    audio="job.data_name",
)
SPEECHMATICS_V1 = Shape(
    has("job", "format", "words"),
    words=Items("words.*", "name", "time", duration="duration"),
    turns=Items("speakers.*", start="time", duration="duration", speaker=_speechmatics_speaker),
    audio="job.name",
)


# The first that fits is taken.
SHAPES = (
    AMAZON,
    AMAZON_CALL_ANALYTICS,
    ASSEMBLYAI,
    AZURE_BATCH,
    AZURE_FAST,
    AZURE_SHORT,
    DEEPGRAM,
    ELEVENLABS,
    GLADIA,
    open_source.FUNASR,
    IBM,
    open_source.VOSK_TRANSCRIBER,
    REV,
    SONIOX,
    SPEECHMATICS,
    SPEECHMATICS_V1,
    *chinese.SHAPES,
    google.RIVA_DIARIZED,
    google.RIVA,
    google.DIARIZED,
    google.PLAIN,
    open_source.VOSK,
    open_source.SHERPA_ONNX,
    open_source.WHISPER_CPP_SERVER,
    open_source.WHISPER,
    open_source.HUGGING_FACE,
    open_source.WHISPER_CPP,
)
