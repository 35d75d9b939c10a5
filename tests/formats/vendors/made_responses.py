"""One conversation as each vendor would return it. Model-written, from their SDKs and manuals."""

import json
from typing import NamedTuple


class Turn(NamedTuple):
    """`words` are (text, start, end), in milliseconds. `mark` ends the text."""

    speaker: int
    words: list[tuple[str, int, int]]
    space: str
    mark: str

    @property
    def text(self):
        return self.space.join(word for word, _, _ in self.words) + self.mark

    @property
    def start(self):
        return self.words[0][1]

    @property
    def end(self):
        return self.words[-1][2]

    @property
    def written(self):
        """The words, with the mark on the last."""
        *first, (last, start, end) = self.words
        return [*first, (last + self.mark, start, end)]


def conversation(first, second, space, mark):
    return [
        Turn(
            speaker,
            [(x, start + 400 * n, start + 400 * n + 300) for n, x in enumerate(text.split())],
            space,
            mark,
        )
        for speaker, start, text in ((1, 0, first), (2, 9000, second))
    ]


ENGLISH = conversation("The ferry leaves at noon", "Bring your ticket", " ", ".")
CHINESE = conversation("今 天 用 iPhone 开 会", "好 的", "", "。")


def whole(turns):
    return turns[0].space.join(turn.text for turn in turns)


def amazon_items(turn):
    def said(text):
        return [{"content": text, "confidence": "0.5"}]

    return [
        *(
            {"start_time": str(a / 1000), "end_time": str(b / 1000), "alternatives": said(x)}
            for x, a, b in turn.words
        ),
        {"type": "punctuation", "alternatives": said(turn.mark)},
    ]


def amazon(turns):
    labels = [
        {"start_time": x.start / 1000, "end_time": x.end / 1000, "speaker_label": f"s{x.speaker}"}
        for x in turns
    ]
    results = {
        "transcripts": [{"transcript": whole(turns)}],
        "speaker_labels": {"segments": labels},
        "items": [item for turn in turns for item in amazon_items(turn)],
    }
    return {"jobName": "job", "status": "COMPLETED", "results": results}


def amazon_channels(turns):
    channels = [{"items": amazon_items(turn)} for turn in turns[::-1]]
    transcripts = [{"transcript": whole(turns[::-1])}]
    return {"results": {"transcripts": transcripts, "channel_labels": {"channels": channels}}}


def amazon_call_analytics(turns):
    def item(text, start, end):
        return {"Content": text, "BeginOffsetMillis": start, "EndOffsetMillis": end}

    return {
        "JobStatus": "COMPLETED",
        "Transcript": [
            item(turn.text, turn.start, turn.end)
            | {
                "ParticipantRole": ("AGENT", "CUSTOMER")[turn.speaker - 1],
                "Items": [
                    *(item(*word) | {"Confidence": 0.5} for word in turn.words),
                    {"Type": "punctuation", "Content": turn.mark},
                ],
            }
            for turn in turns
        ],
    }


def assemblyai(turns):
    words = [
        {"text": x, "start": a, "end": b, "confidence": 0.5, "speaker": "AB"[turn.speaker - 1]}
        for turn in turns
        for x, a, b in turn.written
    ]
    job = {"id": "job", "status": "completed", "audio_duration": 11, "error": None}
    return job | {"text": whole(turns), "words": words}


def azure_batch(turns):
    def ticks(start, end):
        return {"offsetInTicks": start * 1e4, "durationInTicks": (end - start) * 1e4}

    def best(turn):
        words = [{"word": x, "confidence": 0.5} | ticks(a, b) for x, a, b in turn.words]
        return {"display": turn.text, "words": words}

    phrases = [
        {"channel": 0, "speaker": x.speaker, "nBest": [best(x)]} | ticks(x.start, x.end)
        for x in turns
    ]
    return {"combinedRecognizedPhrases": [{"display": whole(turns)}], "recognizedPhrases": phrases}


def azure_fast(turns):
    def item(text, start, end):
        return {"text": text, "offsetMilliseconds": start, "durationMilliseconds": end - start}

    phrases = [
        item(x.text, x.start, x.end)
        | {"channel": x.speaker - 1, "words": [item(*word) for word in x.written]}
        for x in turns[::-1]
    ]
    return {"combinedPhrases": [{"text": x.text} for x in turns], "phrases": phrases}


def azure_short(turns):
    words = [
        {"Word": x, "Offset": a * 10_000, "Duration": (b - a) * 10_000, "Confidence": 0.5}
        for turn in turns
        for x, a, b in turn.words
    ]
    best = [{"Display": whole(turns), "Words": words}]
    return {"RecognitionStatus": "Success", "Offset": 0, "Duration": 11 * 10**7, "NBest": best}


def deepgram(turns):
    def channel(turn):
        words = [
            {"punctuated_word": x, "start": a / 1000, "end": b / 1000, "confidence": 0.5}
            | {"speaker": 0}
            for x, a, b in turn.written
        ]
        return {"alternatives": [{"transcript": turn.text, "words": words}]}

    return {"metadata": {"request_id": "job"}, "results": {"channels": [*map(channel, turns)]}}


def elevenlabs(turns):
    words = []
    for turn in turns:
        for x, a, b in turn.written:
            word = {"text": x, "start": a / 1000, "end": b / 1000, "type": "word"}
            words.append(word | {"speaker_id": f"s{turn.speaker}", "logprob": -0.6931471805599453})
            words += [word | {"text": " ", "type": "spacing"}] * len(turn.space)
        words.append(words[-1] | {"text": "(door slams)", "type": "audio_event"})
    return {"language_code": "eng", "text": "".join(x["text"] for x in words), "words": words}


def funasr(turns):
    sentences = [
        {"text": x.text, "start": x.start, "end": x.end, "spk": x.speaker - 1}
        | {"timestamp": [[a, b] for _, a, b in x.words]}
        for x in turns
    ]
    return [{"key": "rand_key_1", "text": whole(turns), "sentence_info": sentences}]


def google_v1(turns):
    def words(turn, **more):
        return [
            {"word": x, "startTime": f"{a / 1000}s", "endTime": f"{b / 1000}s", "confidence": 0.5}
            | more
            for x, a, b in turn.written
        ]

    again = [word for turn in turns for word in words(turn, speakerTag=turn.speaker)]
    said = [{"transcript": turn.text, "words": words(turn)} for turn in turns]
    results = [{"alternatives": [each]} for each in (*said, {"words": again})]
    return {"name": "123", "done": True, "response": {"results": results}}


def google_v2(turns):
    def words(turn):
        return [
            {"word": x, "end_offset": f"{b / 1000}s", "speaker_label": str(turn.speaker)}
            | ({"start_offset": f"{a / 1000}s"} if a else {})
            for x, a, b in turn.written
        ]

    results = [{"alternatives": [{"transcript": x.text, "words": words(x)}]} for x in turns]
    return {"results": {"gs://b/a.wav": {"inline_result": {"transcript": {"results": results}}}}}


def ibm(turns):
    def best(turn):
        return {
            "transcript": "".join(f"{x} " for x, _, _ in turn.words),
            "timestamps": [[x, a / 1000, b / 1000] for x, a, b in turn.words],
            "word_confidence": [[x, 0.5] for x, _, _ in turn.words],
        }

    labels = [
        {"from": a / 1000, "to": b / 1000, "speaker": turn.speaker}
        for turn in turns
        for _, a, b in turn.words
    ]
    results = [{"final": True, "alternatives": [best(turn)]} for turn in turns]
    return {"result_index": 0, "results": results, "speaker_labels": labels}


def openai_verbose(turns):
    return {
        "task": "transcribe",
        "text": whole(turns),
        "segments": [{"text": x.text, "start": x.start / 1000, "end": x.end / 1000} for x in turns],
        "words": [
            {"word": x, "start": a / 1000, "end": b / 1000} for t in turns for x, a, b in t.words
        ],
    }


def openai_words(turns):
    return openai_verbose(turns) | {"segments": None}


def rev(turns):
    def elements(turn):
        for x, a, b in turn.words:
            yield {"type": "punct", "value": turn.space}
            yield {"type": "text", "value": x, "ts": a / 1000, "end_ts": b / 1000} | sure
        yield {"type": "punct", "value": turn.mark}
        yield {"type": "unknown", "value": "<inaudible>"}

    sure = {"confidence": 0.5}
    return {"monologues": [{"speaker": x.speaker - 1, "elements": [*elements(x)]} for x in turns]}


def speechmatics(turns):
    results = [
        {"type": "word" if a < b else "punctuation", "start_time": a / 1000, "end_time": b / 1000}
        | {"alternatives": [{"content": x, "confidence": 0.5, "speaker": f"S{turn.speaker}"}]}
        for turn in turns
        for x, a, b in [*turn.words, (turn.mark, turn.end, turn.end)]
    ]
    return {"format": "2.9", "job": {"id": "job"}, "results": results}


def whisperx(turns):
    def segment(turn):
        # In Chinese, it times each letter of an English word.
        words = [
            {"word": piece, "start": a / 1000, "end": b / 1000, "score": 0.5}
            for x, a, b in turn.written
            for piece in ([x] if turn.space else x)
        ]
        times = {"start": turn.start / 1000, "end": turn.end / 1000}
        return times | {"text": turn.text, "speaker": f"S{turn.speaker}", "words": words}

    return {"segments": [*map(segment, turns)]}


def pieces(turn):
    for x, a, b in turn.written:
        yield from ((turn.space + x[:2], a, a + 100), (x[2:], a + 100, b)) if x[2:] else ()
        yield from () if x[2:] else [(turn.space + x, a, b)]


def whisper_cpp(turns):
    def item(text, start, end):
        return {"text": text, "offsets": {"from": start, "to": end}, "p": 0.5}

    segments = [
        item(x.space + x.text, x.start, x.end)
        | {"tokens": [item("[_BEG_]", 0, 0), *(item(*piece) for piece in pieces(x))]}
        for x in turns
    ]
    return {"systeminfo": "", "transcription": segments}


def hugging_face(turns):
    chunks = [
        {"text": turn.space + x, "timestamp": [a / 1000, b / 1000]}
        for turn in turns
        for x, a, b in turn.written
    ]
    return {"text": whole(turns), "chunks": chunks}


def timed(turn, text, start, end, per_unit=1, since=0, words=None, **more):
    """The turn's words under these keys, in units of `per_unit` ms from `since`."""
    return [
        {text: x, start: (a - since) / per_unit, end: (b - since) / per_unit} | more
        for x, a, b in words or turn.written
    ]


def riva(turns):
    def result(turn):
        # It leaves out whatever is zero.
        words = [
            {"word": x, "startTime": a, "endTime": b, "speakerTag": turn.speaker - 1}
            for x, a, b in turn.written
        ]
        words = [{k: v for k, v in x.items() if v} | {"confidence": 0.5} for x in words]
        return {"alternatives": [{"transcript": turn.text, "words": words}], "channelTag": 1}

    return {"results": [*map(result, turns)]}


def soniox(turns):
    tokens = [
        {"text": x, "start_ms": a, "end_ms": b, "confidence": 0.5, "speaker": str(turn.speaker)}
        for turn in turns
        for x, a, b in pieces(turn)
    ]
    tokens.append({"text": " translated", "translation_status": "translation"})
    return {"id": "job", "text": whole(turns), "tokens": tokens}


def gladia(turns):
    utterances = [
        {"text": x.text, "start": x.start / 1000, "end": x.end / 1000, "channel": 0}
        | {
            "speaker": x.speaker - 1,
            "words": timed(x, "word", "start", "end", 1000, confidence=0.5),
        }
        for x in turns
    ]
    transcription = {"full_transcript": whole(turns), "utterances": utterances}
    return {"id": "job", "status": "done", "result": {"transcription": transcription}}


def vosk(turns):
    def result(turn):
        words = timed(turn, "word", "start", "end", 1000, words=turn.words, conf=0.5)
        return {"result": words, "text": turn.text[:-1]}

    return [{"partial": "the"}, *map(result, turns), {"text": ""}]


def vosk_transcriber(turns):
    terms = [timed(x, "text", "start", "end", 1000, confidence=0.5) for x in turns]
    return {"monologues": [{"speaker": {"id": "unknown"}, "terms": each} for each in terms]}


def sherpa_onnx(turns):
    tokens = [piece for turn in turns for piece in pieces(turn)]
    return {
        "text": whole(turns),
        "tokens": [x for x, _, _ in tokens],
        "timestamps": [a / 1000 for _, a, _ in tokens],
        "durations": [(b - a) / 1000 for _, a, b in tokens],
    }


def dashscope(turns):
    sentences = [
        {"text": x.text, "begin_time": x.start, "end_time": x.end, "speaker_id": x.speaker - 1}
        | {"words": timed(x, "text", "begin_time", "end_time", punctuation="")}
        for x in turns
    ]
    return {"transcripts": [{"channel_id": 0, "text": whole(turns), "sentences": sentences}]}


def alibaba_file(turns):
    sentences = [
        {"Text": x.text, "BeginTime": x.start, "EndTime": x.end, "ChannelId": x.speaker - 1}
        for x in turns
    ]
    words = [
        word
        for x in turns
        for word in timed(x, "Word", "BeginTime", "EndTime", ChannelId=x.speaker - 1)
    ]
    result = {"Sentences": sentences, "Words": words}
    return {"StatusText": "SUCCESS", "StatusCode": 21050000, "Result": result}


def iflytek(turns):
    def sentence(turn):
        words = timed(turn, "w", "wb", "we", 10, turn.start)
        said = [{"cw": [{"w": each.pop("w"), "wp": "n"}]} | each for each in words]
        times = {"bg": str(turn.start), "ed": str(turn.end)}
        return json.dumps({"st": times | {"rl": str(turn.speaker), "rt": [{"ws": said}]}})

    result = json.dumps({"lattice": [{"json_1best": sentence(turn)} for turn in turns]})
    content = {"orderInfo": {"status": 4}, "orderResult": result}
    return {"code": "000000", "descInfo": "success", "content": content}


def tencent_file(turns):
    details = [
        {"FinalSentence": x.text, "StartMs": x.start, "EndMs": x.end, "SpeakerId": x.speaker - 1}
        | {"Words": timed(x, "Word", "OffsetStartMs", "OffsetEndMs", since=x.start)}
        for x in turns
    ]
    return {"Response": {"Data": {"StatusStr": "success", "Result": "", "ResultDetail": details}}}


def tencent_short(turns):
    words = [word for x in turns for word in timed(x, "Word", "StartTime", "EndTime")]
    return {"Result": whole(turns), "AudioDuration": 11000, "WordList": words, "RequestId": "job"}


def volcengine(turns):
    utterances = [
        {"text": x.text, "start_time": x.start, "end_time": x.end}
        | {"additions": {"speaker": str(x.speaker)}}
        | {"words": timed(x, "text", "start_time", "end_time")}
        for x in turns
    ]
    return {"audio_info": {}, "result": {"text": whole(turns), "utterances": utterances}}


def mistral(turns):
    segments = [
        {
            "text": x.text,
            "start": x.start / 1000,
            "end": x.end / 1000,
            "speaker_id": f"s{x.speaker}",
        }
        for x in turns
    ]
    return {"model": "voxtral", "text": whole(turns), "segments": segments}


def tencent_lines(turns):
    lines = [
        f"[0:{x.start / 1000:.3f},0:{x.end / 1000:.3f},{x.speaker}]  {x.text}\n" for x in turns
    ]
    return {"Data": {"StatusStr": "success", "Result": "".join(lines), "ResultDetail": None}}


def tencent_flash(turns):
    def channel(x):
        sentence = {"text": x.text, "start_time": x.start, "end_time": x.end, "speaker_id": 0}
        return {"channel_id": x.speaker - 1, "text": x.text, "sentence_list": [sentence]}

    return {"code": 0, "message": "", "flash_result": [*map(channel, turns)]}


def baidu_file(turns):
    details = [{"res": [x.text], "begin_time": x.start, "end_time": x.end} for x in turns]
    result = {"result": [whole(turns)], "detailed_result": details}
    return {"log_id": 1, "tasks_info": [{"task_status": "Success", "task_result": result}]}


def baidu_short(turns):
    return {"err_no": 0, "err_msg": "success.", "result": [whole(turns)]}


def alibaba_short(turns):
    return {"task_id": "job", "status": 20000000, "message": "SUCCESS", "result": whole(turns)}


def whisper_cpp_server(turns):
    return {"text": "".join(f"{x}\n" for turn in turns for x, _, _ in pieces(turn))}


WITH_SPEAKERS = [
    *(amazon, amazon_channels, amazon_call_analytics, assemblyai, azure_batch, azure_fast),
    *(deepgram, elevenlabs, funasr, google_v1, google_v2, ibm, rev, speechmatics, whisperx),
    *(riva, soniox, gladia, dashscope, alibaba_file, iflytek, tencent_file, volcengine),
]
VENDORS = [
    *WITH_SPEAKERS,
    *(azure_short, openai_verbose, openai_words, whisper_cpp, hugging_face),
    *(vosk, vosk_transcriber, sherpa_onnx, tencent_short),
]
NO_CONFIDENCES = [
    *(azure_fast, funasr, google_v2, openai_verbose, openai_words, hugging_face, sherpa_onnx),
    *(dashscope, alibaba_file, iflytek, tencent_file, tencent_short, volcengine),
]
ONLY_TURNS = [mistral, tencent_lines, tencent_flash]
NO_WORDS = [*ONLY_TURNS, baidu_file, baidu_short, alibaba_short, whisper_cpp_server]
