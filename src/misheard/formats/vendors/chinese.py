"""The responses of Alibaba, Baidu, iFlytek, Tencent and Volcengine. Times are milliseconds."""

import json
import re
from collections.abc import Iterator
from typing import Any

from misheard.errors import InputError, quote
from misheard.formats.vendors.shape import (
    Items,
    Shape,
    Status,
    find,
    find_all,
    find_text,
    has,
    has_list,
    milliseconds,
    number,
)

_SPANS = Items(
    start="begin_time|start_time",
    end="end_time",
    confidence="",
    speaker="speaker_id",
    channel="channel_id",
    seconds=milliseconds,
)


def _with_punctuation(word: Any) -> str:
    return find_text(word, "text").strip() + find_text(word, "punctuation")


DASHSCOPE = Shape(
    has("transcripts.0.channel_id|transcripts.0.sentences|properties.channels", "transcripts"),
    parts="transcripts.*",
    text="text",
    segments=_SPANS._replace(path="sentences.*"),
    segment_words=_SPANS._replace(path="words.*", text=_with_punctuation),
    first_channel=0,
    audio="file_url",
    statuses=(
        Status("output.task_status", ("SUCCEEDED",), ("PENDING", "RUNNING"), "output.message"),
        Status("output.results.*.subtask_status", ("SUCCEEDED",), (), "output.results.*.message"),
    ),
)

_ALIBABA_SILENCE = "SUCCESS_WITH_NO_VALID_FRAGMENT"
_ALIBABA_ITEMS = Items(
    start="BeginTime", end="EndTime", speaker="SpeakerId", channel="ChannelId", seconds=milliseconds
)
ALIBABA_FILE = Shape(
    lambda job: has_list("Result.Sentences")(job) or find(job, "StatusText") == _ALIBABA_SILENCE,
    segments=_ALIBABA_ITEMS._replace(path="Result.Sentences.*", text="Text"),
    words=_ALIBABA_ITEMS._replace(path="Result.Words.*", text="Word"),
    first_channel=0,
    statuses=(
        Status(
            "StatusText", ("SUCCESS", _ALIBABA_SILENCE), ("QUEUEING", "RUNNING"), "", "StatusCode"
        ),
    ),
)


def _alibaba_code(document: Any) -> list[Any]:
    """Alibaba's status, if any. Its eight digits tell it from others' statuses."""
    return [code for code in find_all(document, "status") if re.fullmatch(r"\d{8}", str(code))]


ALIBABA_SHORT = Shape(
    lambda document: bool(_alibaba_code(document)) and isinstance(find(document, "result"), str),
    text="result",
    statuses=(Status(_alibaba_code, ("20000000",), reason="message", beside="task_id"),),
)

BAIDU_SHORT = Shape(
    has("err_no", "result"),
    text="result.0",
    statuses=(
        Status("err_no", ("0",), reason="err_msg"),
        Status("error_code", ("0",), reason="error_msg", beside="error_msg"),
    ),
)


def _baidu_tasks(document: Any) -> list[Any]:
    tasks = find_all(document, "tasks_info.*.task_result")
    if len(tasks) > 1:
        raise InputError(f"it has the results for {len(tasks)} recordings; save each on its own")
    return tasks


BAIDU_FILE = Shape(
    has("tasks_info.0.task_result"),
    parts=_baidu_tasks,
    text="result.0",
    segments=_SPANS._replace(path="detailed_result.*", text="res.0"),
    statuses=(
        Status(
            "tasks_info.*.task_status|task_status",
            ("Success",),
            ("Created", "Running"),
            "tasks_info.*.task_result.err_msg",
            beside="log_id|tasks_info",
        ),
    ),
)


def _unquoted(value: Any) -> Any:
    """The value, parsed if it is a string. iFlytek nests JSON in strings."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise InputError(f"{quote(value)} is not the JSON of a result; fetch it again") from None


def _iflytek_sentences(document: Any) -> Iterator[Any]:
    result = _unquoted(find(document, "content.orderResult|.") or {})
    return (find(_unquoted(each), "st") for each in find_all(result, "lattice.*.json_1best"))


def _iflytek_speaker(sentence: Any) -> Any:
    role = find(sentence, "rl")
    return None if role in ("0", 0) else role


IFLYTEK = Shape(
    has("content.orderResult|lattice.0.json_1best"),
    segments=Items(
        _iflytek_sentences, "", "bg", "ed", speaker=_iflytek_speaker, seconds=milliseconds
    ),
    # Words are timed in frames of 10 ms.
    segment_words=Items("rt.*.ws.*", "cw.0.w", "wb", "we", seconds=lambda x: number(x, 100)),
    has_offsets=True,
    statuses=(
        Status("code", ("000000",), reason="descInfo", beside="descInfo"),
        Status("content.orderInfo.status", ("4",), ("0", "3")),
    ),
)

_TENCENT_LINE = r"(?m)^\[(\d{1,6}):(\d+\.\d+),(\d{1,6}):(\d+\.\d+)(?:,(\d+))?\](.*)"


def _tencent_sentences(task: Any) -> list[Any]:
    """A task's sentences. Without details, each is a line such as `[0:1.020,0:2.380,0] text`."""
    lines = re.findall(_TENCENT_LINE, find_text(task, "Result"))
    sentences = [
        {
            "StartMs": round(60_000 * int(minute) + 1000 * float(second), 0),
            "EndMs": round(60_000 * int(last_minute) + 1000 * float(last_second), 0),
            "SpeakerId": speaker,
            "FinalSentence": text,
        }
        for minute, second, last_minute, last_second, speaker, text in lines
    ]
    whole = {"FinalSentence": find_text(task, "Result")}
    return find_all(task, "ResultDetail.*") or sentences or [whole]


TENCENT_FILE = Shape(
    has("Response.Data.StatusStr|Data.StatusStr|Response.Data.ResultDetail|Data.ResultDetail"),
    parts="Response.Data|Data",
    segments=Items(
        _tencent_sentences,
        "FinalSentence",
        "StartMs",
        "EndMs",
        speaker="SpeakerId",
        seconds=milliseconds,
    ),
    segment_words=Items("Words.*", "Word", "OffsetStartMs", "OffsetEndMs", seconds=milliseconds),
    has_offsets=True,
    statuses=(
        Status("Response.Error.Code", reason="Response.Error.Message"),
        Status(
            "Response.Data.StatusStr|Data.StatusStr",
            ("success",),
            ("waiting", "doing"),
            "Response.Data.ErrorMsg|Data.ErrorMsg",
        ),
    ),
)
TENCENT_SHORT = Shape(
    has("Response.Result|Result", "Response.AudioDuration|AudioDuration"),
    parts="Response|.",
    text="Result",
    words=Items("WordList.*", "Word", "StartTime", "EndTime", seconds=milliseconds),
)
TENCENT_FLASH = Shape(
    has_list("flash_result"),
    parts="flash_result.*",
    text="text",
    segments=_SPANS._replace(path="sentence_list.*"),
    first_channel=0,
    statuses=(Status("code", ("0",), reason="message", beside="flash_result|audio_duration"),),
)

VOLCENGINE = Shape(
    has("result.text|result.utterances", "audio_info|result.utterances.0.end_time"),
    text="result.text",
    segments=_SPANS._replace(
        path="result.utterances.*", speaker="additions.speaker", channel="additions.channel_id"
    ),
    segment_words=_SPANS._replace(path="words.*"),
    statuses=(
        Status(
            "header.code", ("20000000",), ("20000001", "20000002"), "header.message", "header.reqid"
        ),
    ),
)

SHAPES = (
    DASHSCOPE,
    ALIBABA_FILE,
    ALIBABA_SHORT,
    BAIDU_SHORT,
    BAIDU_FILE,
    IFLYTEK,
    TENCENT_FILE,
    TENCENT_SHORT,
    TENCENT_FLASH,
    VOLCENGINE,
)
