import json
import random
from contextlib import suppress
from pathlib import Path

import made_responses as made
import pytest

import misheard

LANGUAGES = pytest.mark.parametrize("turns", [made.ENGLISH, made.CHINESE], ids=["en", "zh"])


def read(write, document, **options):
    return misheard.read(write("call.json", json.dumps(document, **options)))


@LANGUAGES
@pytest.mark.parametrize("vendor", made.VENDORS)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_response_is_one_text_with_its_words(write, vendor, turns, indent):
    texts = read(write, vendor(turns), indent=indent)
    mark = turns[0].mark
    assert list(texts) == ["call"]
    lines = texts["call"].replace(mark, "").replace("\n", turns[0].space)
    assert lines == made.whole(turns).replace(mark, "")
    words = texts.words["call"]
    assert [(x.text.rstrip(mark), x.start, x.end) for x in words] == [
        (text, start / 1000, end / 1000) for turn in turns for text, start, end in turn.words
    ]
    assert {x.confidence for x in words} == {None if vendor in made.NO_CONFIDENCES else 0.5}
    assert texts.has_speakers == (vendor in made.WITH_SPEAKERS)


@LANGUAGES
@pytest.mark.parametrize("vendor", made.WITH_SPEAKERS + made.ONLY_TURNS)
def test_a_perfect_response_has_no_errors_by_speaker_and_time(write, vendor, turns):
    stm = "".join(f"call 1 {x.speaker} {x.start / 1000} {x.end / 1000} {x.text}\n" for x in turns)
    ref = misheard.read(write("ref.stm", stm))
    score = misheard.score(ref, read(write, vendor(turns)), speakers="tcp", collar=1)
    assert (score.errors, score.ref_len) == (0, 8)


@pytest.mark.parametrize("vendor", made.NO_WORDS)
def test_a_response_without_words_has_its_text(write, vendor):
    assert read(write, vendor(made.ENGLISH))["call"].split() == made.whole(made.ENGLISH).split()


def test_the_same_speech_on_two_channels_counts_once_or_is_refused(write):
    said = made.ENGLISH[0]
    assert read(write, made.deepgram([said, said]))["call"] == said.text
    with pytest.raises(misheard.InputError, match=r"call.json: the channels 0 and 1 .* mono"):
        read(write, made.deepgram([said, said._replace(words=said.words[1:])]))
    answer = said._replace(words=[(x, a + 5000, b + 5000) for x, a, b in said.words])
    assert read(write, made.deepgram([said, answer]))["call"] == f"{said.text}\n{said.text}"


def test_a_folder_may_mix_vendors(write):
    Path("responses").mkdir()
    for vendor in made.VENDORS:
        write(f"responses/{vendor.__name__}.wav.json", json.dumps(vendor(made.ENGLISH)))
    ref = "".join(f"{x.__name__} {made.whole(made.ENGLISH)}\n" for x in made.VENDORS)
    score = misheard.score(*misheard.read_pair(write("ref.txt", ref), "responses"))
    assert (score.errors, score.ref_len) == (0, 8 * len(made.VENDORS))


@pytest.mark.parametrize("speakers", [None, "cp"])
@pytest.mark.parametrize(
    "name", ["call{}_acme.json", "call{}/asrOutput.json", "call{}.wav.json", "7f3a{}b.json"]
)
def test_a_folder_s_files_are_found_under_the_references_names(write, name, speakers):
    for number in (1, 2):
        path = Path("responses", name.format(number))
        path.parent.mkdir(parents=True, exist_ok=True)
        audio = f"https://example.com/call{number}.mp3?v=1.a" if name[0] == "7" else "upload"
        path.write_text(json.dumps(made.assemblyai(made.ENGLISH) | {"audio_url": audio}))
    turns = [
        f"call{n} 1 {x.speaker} {x.start} {x.end} {x.text}" for n in (1, 2) for x in made.ENGLISH
    ]
    pair = misheard.read_pair(write("ref.stm", "\n".join(turns)), "responses")
    score = misheard.score(*pair, speakers=speakers)
    assert (score.errors, score.ref_len) == (0, 16)


def test_a_folder_meets_a_table_or_a_folder_whatever_its_jobs_are_called(write):
    for folder in ("responses", "refs"):
        Path(folder).mkdir()
    text = made.whole(made.ENGLISH)
    write("responses/a1_hyp.json", json.dumps({"id": "job1", "text": text}))
    write("responses/b1_hyp.json", json.dumps(made.amazon(made.ENGLISH)))
    write("refs/a1_ref.txt", text), write("refs/b1_ref.txt", text)
    table = write("ref.csv", f"clip,text\naudio/a1.wav,{text}\naudio/b1.wav,{text}")
    for pair in (
        misheard.read_pair("refs", "responses"),
        misheard.read_pair(table, "responses", id_column="clip"),
    ):
        assert (misheard.wer(*pair), len(pair[1])) == (0, 2)


def test_two_files_of_one_recording_keep_their_names(write):
    Path("responses").mkdir()
    write("responses/a1_left.txt", "a"), write("responses/a1_right.txt", "b")
    with pytest.raises(misheard.InputError, match="no id in common"):
        misheard.wer(*misheard.read_pair(write("ref.csv", "id,text\na1,a b"), "responses"))


def test_a_response_of_an_unknown_vendor_is_named_as_such(write):
    with pytest.raises(misheard.InputError, match=r"unknown layout, with the keys 'job'.*\.txt"):
        read(write, {"job": "j", "output": {"best": ["a b"]}, "seconds": 3})


def test_responses_on_lines_are_named_as_such(write):
    path = write("all.jsonl", (json.dumps(made.deepgram(made.ENGLISH)) + "\n") * 2)
    with pytest.raises(misheard.InputError, match="response on each line; save each"):
        misheard.read(path)


def whisperx(write, text, words):
    keys = "word", "start", "end", "speaker"
    listed = [dict(zip(keys, word, strict=False)) for word in words]
    return read(write, {"segments": [{"start": 0, "end": 60, "text": text, "words": listed}]})


def test_a_segment_is_cut_between_speakers_with_its_own_spacing(write):
    words = [*((x, 0, 1, "A") for x in "我用iPhonePro"), ("好", 2, 3, "B"), ("的", 3, 4, "B")]
    ref = misheard.read(write("ref.stm", "call 1 A 0 1 我用iPhone Pro\ncall 1 B 2 4 好的"))
    score = misheard.score(ref, whisperx(write, "我用iPhone Pro好的", words), speakers="cp")
    assert [each.hyp for each in score.utterances] == ["我用iPhone Pro", "好的"]


def test_a_numeral_with_no_speaker_stays_in_its_sentence(write):
    words = [("Pay", 0, 1, "A"), ("10.",), ("20",), ("then.", 3, 4, "B")]
    ref = misheard.read(write("ref.stm", "call 1 A 0 2 pay 10\ncall 1 B 2 4 20 then"))
    assert (
        misheard.score(ref, whisperx(write, "Pay 10. 20 then.", words), speakers="cp").errors == 0
    )


@pytest.mark.parametrize("normalize", ["basic", "en"])
def test_tcp_takes_the_times_of_words_where_a_file_has_them(write, normalize):
    words = [("twenty", 0, 1), ("one", 1, 2), ("cats", 2, 3), ("sat",), ("down", 59, 60)]
    timed = whisperx(
        write, "twenty one cats sat down", [(*x, "A")[: 4 * len(x) // 3] for x in words]
    )

    def errors(stm):
        turns = misheard.read(write("turns.stm", stm))
        options = {"speakers": "tcp", "collar": 1, "normalize": normalize}
        return [misheard.score(*x, **options).errors for x in ((turns, timed), (timed, turns))]

    layout = "call 1 A {} twenty one cats\ncall 1 A 30 32 sat\ncall 1 A 59 60 down"
    assert errors(layout.format("0 3")) == [0, 0]
    assert errors(layout.format("10 13")) == [6 if normalize == "basic" else 4] * 2


def test_channels_count_from_one_and_keep_their_speakers_apart(write):
    texts = read(write, made.deepgram(made.ENGLISH))
    assert [(x.channel, x.speaker) for x in texts.segments] == [("1", "1-0"), ("2", "2-0")]


def test_a_speaker_may_be_written_with_a_decimal_point(write):
    document = json.loads(json.dumps(made.funasr(made.ENGLISH)), parse_int=float)
    assert [each.speaker for each in read(write, document).segments] == ["0", "1"]


def test_elevenlabs_lists_single_letters_among_chinese(write):
    pieces = [*"用iPad 3.5元", "(笑声)"]
    words = [{"text": x, "start": n, "end": n + 1, "type": "word"} for n, x in enumerate(pieces)]
    words[-1]["type"] = "audio_event"
    texts = read(write, {"language_code": "zho", "text": "".join(pieces), "words": words})
    assert texts["call"] == "用iPad 3.5元"
    assert [word.text for word in texts.words["call"]] == ["用", "iPad", "3.5", "元"]


def test_the_phrases_of_azures_sdk_are_one_recording(write):
    texts = read(write, [made.azure_short([turn]) for turn in made.ENGLISH])
    assert dict(texts) == {"call": "The ferry leaves at noon.\nBring your ticket."}
    assert [each.words[0].start for each in texts.segments] == [0, 9]


def test_azures_report_is_no_recording(write):
    Path("azure").mkdir()
    write("azure/call.json", json.dumps(made.azure_batch(made.ENGLISH)))
    write("azure/report.json", '{"successfulTranscriptionsCount": 1, "details": []}')
    assert list(misheard.read("azure")) == ["call"]


def test_one_file_with_its_references_name_does_not_hide_the_others(write):
    Path("heard").mkdir()
    for name in ("call1", "call2_rev", "call3_rev"):
        write(f"heard/{name}.json", json.dumps(made.rev(made.ENGLISH)))
    _, hyps = misheard.read_pair(write("ref.txt", "call1 a\ncall2 b\ncall3 c\n"), "heard")
    assert list(hyps) == ["call1", "call2", "call3"]


def test_a_funasr_sentence_starts_with_its_first_word(write):
    sentence = {"text": "好的。", "start": 3000, "end": 3200, "timestamp": [[50, 90], [3000, 3200]]}
    [segment] = read(write, {"text": "好的。", "sentence_info": [sentence]}).segments
    assert (segment.start, segment.end, segment.words[0].start) == (0.05, 3.2, 0.05)


def test_whisper_cpps_tokens_lose_times_that_leave_out_the_silences(write):
    tokens = [{"text": x, "offsets": {"from": 70, "to": 370}} for x in (" go", "<|endoftext|>")]
    heard = {"text": " go", "offsets": {"from": 4480, "to": 4800}, "tokens": tokens}
    [segment] = read(write, {"transcription": [heard]}).segments
    assert (segment.start, segment.words) == (4.48, (("go", None, None, None, None, None),))


def test_funasr_lists_recordings_by_key(write):
    [result] = made.funasr(made.CHINESE)
    texts = read(write, [result | {"key": "a"}, {"key": "b", "text": ""}])
    assert dict(texts) == {"a": "今天用iPhone开会。好的。", "b": ""}
    assert texts.keyed


def test_openai_text_is_a_recording(write):
    texts = read(write, {"text": "a b", "usage": {"type": "duration", "seconds": 1}})
    assert (dict(texts), texts.is_recording) == ({"call": "a b"}, True)


def test_marks_that_are_not_words(write):
    said = {"transcript": "a %HESITATION b "}
    document = {"result_index": 0, "results": [{"final": True, "alternatives": [said]}]}
    assert misheard.wer("a b", read(write, document)["call"]) == 0
    said = {"transcript": "今日は", "words": [{"word": "今日|キョー"}, {"word": "は|ワ"}]}
    words = read(write, {"results": [{"alternatives": [said]}]}).words["call"]
    assert [word.text for word in words] == ["今日", "は"]


def test_opening_marks_join_the_next_word(write):
    elements = [{"value": text} for text in ("Sí", ",", " ", "¿", "50", "%", "?")]
    assert read(write, {"monologues": [{"elements": elements}]})["call"] == "Sí, ¿50 %?"


def test_a_blank_piece_is_no_word(write):
    texts = read(write, {"chunks": [{"text": text} for text in (" a", " ", " b")]})
    assert [word.text for word in texts.words["call"]] == ["a", "b"]


def test_whisper_cpp_may_split_a_character_between_segments(write):
    said = "今天开会".encode()
    segments = b",".join(b'{"text": "%s"}' % each for each in (said[:4], said[4:8], said[8:]))
    assert misheard.read(write("a.json", b'{"transcription": [%s]}' % segments))["a"] == "今天开会"
    with pytest.raises(misheard.InputError, match="not valid UTF-8"):
        misheard.read(write("a.json", '{"transcription": [{"text": "今天"}]}'.encode("gbk")))


@pytest.mark.parametrize(
    "document",
    [
        {"results": {"transcripts": [{"transcript": ""}], "items": []}, "status": "COMPLETED"},
        {"id": "j", "status": "completed", "text": None, "words": None, "audio_duration": 1},
        {"RecognitionStatus": "InitialSilenceTimeout", "Offset": 0, "Duration": 0},
        {"combinedPhrases": [{"text": ""}], "phrases": []},
        {"combinedRecognizedPhrases": [], "recognizedPhrases": []},
        {"results": {"channels": [{"alternatives": [{"transcript": "", "words": []}]}]}},
        {"language_code": "eng", "language_probability": 0.5, "text": "", "words": []},
        {"totalBilledTime": "1s", "requestId": "1"},
        {"results": [{"alternatives": [{}]}]},
        {"result_index": 0, "results": []},
        {"monologues": []},
        {"format": "2.9", "job": {}, "results": []},
        {"text": "", "segments": []},
        {"StatusText": "SUCCESS_WITH_NO_VALID_FRAGMENT", "StatusCode": 21050003},
        {"Data": {"StatusStr": "success", "Result": ""}},
        {"audio_info": {"duration": 1}, "result": {"text": ""}},
        {"id": "j", "text": "", "tokens": []},
        {"text": "", "tokens": [], "timestamps": []},
    ],
)
def test_silence_is_an_empty_text(write, document):
    assert dict(read(write, document)) == {"call": ""}


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"id": "j", "status": "error", "error": "No audio", "text": None}, "failure.*No audio"),
        ({"err_code": "x", "err_msg": "No audio", "request_id": "j"}, "failure.*No audio"),
        ({"error": {"message": "No audio", "code": 400}}, "failure.*No audio"),
        ({"code": 400, "error": "No audio"}, "failure.*No audio"),
        ({"code": "InvalidRequest", "message": "No audio"}, "failure.*No audio"),
        ({"detail": {"status": "x", "message": "No audio"}}, "failure.*No audio"),
        ({"id": "j", "status": "failed", "failure_detail": "No audio"}, "failure.*No audio"),
        ({"results": {"gs://a": {"error": {"message": "No audio"}}}}, "failure.*No audio"),
        ({"RecognitionStatus": "Error"}, "failure"),
        ([made.azure_short(made.ENGLISH), {"RecognitionStatus": "Error"}], "part 2: .*failure"),
        ({"recognizedPhrases": [{"recognitionStatus": "Failure"}]}, "failure"),
        ({"text": "", "error": "No audio"}, "failure.*No audio"),
        ({"task_id": "j", "status": 40000001, "result": "", "message": "No audio"}, "No audio"),
        ({"StatusText": "FILE_DOWNLOAD_FAILED", "StatusCode": 41050002}, "failure.*DOWNLOAD"),
        ({"output": {"task_status": "FAILED", "message": "No audio"}}, "failure.*No audio"),
        ({"err_no": 3301, "err_msg": "No audio", "sn": ""}, "failure.*No audio"),
        ({"code": "26600", "descInfo": "No audio"}, "failure.*No audio"),
        ({"Response": {"Error": {"Code": "x", "Message": "No audio"}}}, "failure.*No audio"),
        ({"Data": {"StatusStr": "failed", "ErrorMsg": "No audio"}}, "failure.*No audio"),
        ({"header": {"reqid": "", "code": 45000010, "message": "No audio"}}, "failure.*No audio"),
        ({"log_id": 1, "task_status": "Created", "task_id": "j"}, "not finished"),
        ({"content": {"orderInfo": {"status": 3}, "orderResult": ""}}, "not finished"),
        ({"output": {"task_status": "SUCCEEDED"}}, "download"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "FAILED"}}, "failure"),
        ({"id": "j", "status": "processing", "text": None, "audio_url": "a"}, "not finished"),
        ({"job": {"id": "j", "status": "running"}}, "not finished"),
        ({"name": "1", "metadata": {"progressPercent": 5}}, "not finished"),
        ({"request_id": "j"}, "not finished"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "COMPLETED"}}, "download"),
        ({"id": "j", "status": "transcribed"}, "download"),
    ],
)
def test_a_response_without_a_transcript_says_why(write, document, message):
    with pytest.raises(misheard.InputError, match=f"call.json: .*{message}"):
        read(write, document)


@pytest.mark.parametrize(
    ("document", "texts"),
    [
        ({"u1": "a", "error": "b"}, {"u1": "a", "error": "b"}),
        ({"name": "name", "type": "type"}, {"name": "name", "type": "type"}),
        ({"id": "u1", "text": "a", "status": "failed"}, {"u1": "a"}),
        ({"id": "u1", "text": "a", "words": [{"word": "a"}]}, {"u1": "a"}),
    ],
)
def test_other_json_is_not_taken_for_a_response(write, document, texts):
    assert dict(read(write, document)) == texts


@pytest.mark.parametrize("vendor", made.VENDORS + made.NO_WORDS)
def test_a_value_of_the_wrong_type_never_crashes(write, vendor):
    def damaged(value):
        if rng.random() < 0.04:
            return rng.choice([None, [], {}, "x", "", -1, 10**400, True, [1], {"a": []}])
        if isinstance(value, dict):
            return {key: damaged(each) for key, each in value.items()}
        return [*map(damaged, value)] if isinstance(value, list) else value

    rng = random.Random(0)
    for _ in range(25):
        with suppress(misheard.InputError):
            segments = read(write, damaged(vendor(made.ENGLISH))).segments
            assert all(x.start is x.end is None or x.start <= x.end for x in segments)


@pytest.mark.parametrize(
    ("name", "count", "first", "speakers"),
    [
        ("amazon", 1791, ("There", 13.03, 13.22, 1), 0),
        ("assemblyai", 60, ("Yeah.", 0.17, 0.718, 0.9941), 1),
        ("deepgram", 62, ("Yeah.", 0.08, 0.32, 0.9980539), 0),
        ("google", 1766, ("There", 12.9, 13.3, None), 2),
        ("ibm", 1780, ("there", 13.04, 13.23, 0.902), 1),
        ("speechmatics-v1", 1791, ("There", 13.05, 13.23, 1), 3),
    ],
)
def test_real_responses(data, name, count, first, speakers):
    texts = misheard.read(data / f"formats/vendors/{name}.json")
    words = texts.words[name]
    assert [word.text for word in words] == texts[name].split()
    assert (len(words), words[0][:4]) == (count, first)
    assert len({word.speaker for word in words} - {None}) == speakers
