"""The openai back end, against servers on loopback only."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from urllib.request import urlopen

import pytest
from audio_samples import tone, write_wav
from mock_server import KEY, transcribe

import misheard
from misheard import InputError, Segment, Word

pytestmark = pytest.mark.usefixtures("server")

soundfile = pytest.importorskip("soundfile")

SOON = {"Retry-After": "0.01"}
RUN = "transcribe", "set", "--model", "openai:tiny", "-o", "hyp.txt"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def test_a_server_is_named_before_it_hears_anything_and_scored(server, cli):
    said = []
    server.answer = lambda hertz: said.append(sys.stderr.getvalue())
    status, out, err = cli(*RUN, "--json", "--set", "language=en", "--set", "hotwords=Kine")
    result, request = json.loads(out), server.requests[0]
    assert (status, result["rate"], "latency of a request" in err) == (0, 0, True)
    assert 0 < result["latency"]["median"] <= result["latency"]["p95"]
    assert f"sending audio to {server.url}, with the key in OPENAI_API_KEY\n" in said[0]
    assert [request[name] for name in ("model", "language", "prompt")] == [b"tiny", b"en", b"Kine"]
    assert request["Authorization"] == f"Bearer {KEY}"


def test_results_are_reused_only_for_a_version_on_the_same_server(server, cli, monkeypatch):
    def sent(*options):
        server.requests.clear()
        cli(*RUN, *options)
        return len(server.requests)

    version = "--model-version=1"
    assert [sent(), sent(), sent(version), sent(version, "--set=timeout=9")] == [6, 6, 6, 0]
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/other")
    assert sent(version) == 6


def test_a_rate_limit_is_waited_out_and_is_no_part_of_the_latency(server):
    refusals = [(429, {}, {"Retry-After": "1"})]
    server.answer = lambda hertz: refusals and refusals.pop()
    heard = transcribe("set/u1.wav")
    first, second = (request["at"] for request in server.requests)
    assert (heard["u1"], second - first >= 1) == ("hertz 100", True)
    assert heard.heard["u1"].latency == heard.decode_seconds < second - first


def test_a_request_that_fails_or_hangs_is_one_failed_clip_and_shows_no_key(server, cli):
    answers = {100: (500, {"error": f"bad {KEY}"}, SOON), 200: (200, [KEY], {})}
    released = threading.Event()
    server.answer = lambda hertz: released.wait(20) and None if hertz == 300 else answers.get(hertz)
    status, out, err = cli(*RUN, "--set=timeout=2", "--set=max_retries=0", "--json")
    released.set()
    failed = json.loads(out)["failed"]
    assert (status, list(failed)) == (1, ["u1", "u2", "u3"])
    reasons = "status 500", "no transcription", "no answer in 2 s"
    assert all(reason in text for reason, text in zip(reasons, failed.values(), strict=True))
    assert KEY not in out + err
    assert KEY.encode() not in Path("cache/transcriptions.sqlite").read_bytes()
    answers.clear()
    assert "3 decoded, 3 reused" in cli(*RUN, "--resume")[2]


def at(server):
    return f"--set=base_url={server.url}"


def test_gpt_transcribe_gets_lists_of_languages_and_keywords(write, server, cli):
    terms = write("terms.txt", "Ventolin\nfolic acid\n")
    words = "--model=openai:gpt-transcribe", "--set=language=en,de", "--hotwords", terms
    assert cli("transcribe", "set/u1.wav", at(server), *words)[0] == 0
    [request] = server.requests
    assert re.findall(r'name="(\w+)\[\]"\r\n\r\n(.*)\r', request["body"].decode("latin-1")) == [
        ("keywords", "Ventolin"),
        ("keywords", "folic acid"),
        ("languages", "en"),
        ("languages", "de"),
    ]
    assert not {"language", "prompt"} & set(request)


@pytest.mark.parametrize("answer", [{"error": "busy"}, {"text": "", "error": {"message": "busy"}}])
def test_an_error_with_status_200_is_a_failed_clip(server, answer):
    server.answer = lambda hertz: hertz == 200 and (200, answer, {})
    failed = transcribe(base_url=server.url).failed
    assert (list(failed), "busy" in failed["u2"]) == (["u2"], True)


def test_a_400_stops_the_run_only_if_any_clip_would_get_it(server, cli):
    refusal = 400, {"error": {"message": "no such language"}}, {}
    server.answer = lambda hertz: hertz not in (0, 300) and refusal
    assert len(transcribe(base_url=server.url, concurrency=1).failed) == 5
    server.requests.clear()
    server.answer = lambda hertz: refusal
    status, _, err = cli(*RUN, at(server), "--concurrency=1")
    assert (status, "no such language" in err, len(server.requests)) == (2, True, 2)


def test_the_timeout_bounds_an_answer_that_trickles(server):
    server.seconds_a_byte = 0.2
    server.answer = lambda hertz: (200, {"text": "a" * 1000}, {})
    with pytest.raises(InputError, match=r"no answer in 0\.5 s"):
        transcribe("set/u1.wav", base_url=server.url, timeout=0.5, max_retries=1)
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("setting", "what"), [("word_timestamps", "word times"), ("diarize", "speakers")]
)
def test_times_or_speakers_that_do_not_come_are_noted(server, cli, setting, what):
    assert f"gave no {what} for 6 clips" in cli(*RUN, at(server), f"--set={setting}=true")[2]


@pytest.mark.parametrize("echo", [KEY, KEY[:15], KEY[3:]])
@pytest.mark.parametrize("status", [200, 500])
def test_a_key_that_the_server_echoes_reaches_no_output(server, cli, status, echo):
    answer = {"text": f"a {echo}", "words": [{"word": echo, "start": 0, "end": 1}]}
    server.answer = lambda hertz: (status, answer, {})
    words = "--model=openai:tiny", at(server), "--set=max_retries=0", "-o", "hyp.jsonl", "--json"
    _, out, err = cli("transcribe", "set", *words)
    files = [*Path().glob("hyp.*"), *Path("cache").iterdir()]
    written = out + err + "".join(path.read_text("latin-1") for path in files)
    assert ("[key]" in written, KEY[3:15] in written) == (True, False)


def test_mined_hotwords_go_into_a_file_that_the_tuned_command_names(write, server, cli):
    write("set/ref.txt", "".join(f"u{number} take ventolin\n" for number in range(1, 7)))
    server.answer = lambda hertz: (
        200,
        {"text": "take ventolin" if "keywords[]" in server.requests[-1] else "take bent"},
        {},
    )
    words = "--model=openai:gpt-transcribe", at(server), "--concurrency=1", "--mine-hotwords=5"
    _, out, err = cli("tune", "set", *words, "--json")
    command = shlex.split(json.loads(out)["hotwords"]["command"])
    assert Path(command[command.index("--hotwords") + 1]).read_text() == "ventolin\n"
    assert ("ventolin" in " ".join(command), "starting on 3 utterances" in err) == (False, True)
    assert "%WER 0.00" in cli(*command[1:])[1]


def test_a_server_error_is_tried_again_a_limited_number_of_times(server):
    server.answer = lambda hertz: hertz == 100 and (503, {}, SOON)
    assert list(transcribe(max_retries=2).failed) == ["u1"]
    assert [request["hertz"] for request in server.requests].count(100) == 3


@pytest.mark.parametrize(
    ("status", "error", "message"),
    [
        (401, {"message": KEY[:12]}, "refused the key"),
        (403, {}, "refused the key"),
        (404, {"message": "no such model"}, "no such model"),
        (307, {}, "check the model's name and base_url"),
        (402, {"code": "insufficient_quota"}, "no credit"),
    ],
)
def test_a_refusal_of_every_request_stops_the_run(write, server, cli, status, error, message):
    server.answer = lambda hertz: (status, {"error": error}, {"Location": f"{server.url}/moved"})
    write("hyp.txt", "good")
    code, _, err = cli(*RUN, "--concurrency", 2)
    assert (code, message in err, KEY[:12] in err) == (2, True, False)
    assert (len(server.requests) <= 2, Path("hyp.txt").read_text()) == (True, "good")


@pytest.mark.parametrize("wait", ["3600", "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_long_retry_after_stops_the_run_with_no_further_request(server, cli, wait):
    server.answer = lambda hertz: (429, {}, {"Retry-After": wait})
    status, _, err = cli(*RUN, "--concurrency", 1)
    assert (status, "wait, then add --resume" in err, len(server.requests)) == (2, True, 1)


def test_a_server_that_is_not_listening_stops_the_run():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot connect"):
            transcribe(base_url=f"http://127.0.0.1:{held.getsockname()[1]}/v1", max_retries=0)


def test_a_port_that_would_wrap_round_to_another_is_refused(server):
    with pytest.raises(InputError, match="base_url must be like"):
        transcribe(base_url=f"http://127.0.0.1:{server.server_port + 65536}/v1")
    assert server.requests == []


@pytest.mark.parametrize(
    "setting", ["api_key={}", "api_key_env={}", "base_url=http://a:{}@127.0.0.1:{}/v1"]
)
def test_a_key_among_the_settings_is_refused_without_being_shown(server, cli, setting):
    status, out, err = cli(*RUN, "--set", setting.format(KEY, server.server_port))
    assert (status, "OPENAI_API_KEY" in err, KEY in out + err) == (2, True, False)


def test_the_key_may_be_absent_or_in_another_variable(server, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", "other\n")
    transcribe("set/u1.wav", api_key_env="OTHER_KEY")
    monkeypatch.delenv("OPENAI_API_KEY")
    transcribe("set/u1.wav")
    assert [each["Authorization"] for each in server.requests] == ["Bearer other", "Bearer none"]


def test_a_large_clip_is_compressed_and_one_over_the_limit_is_not_sent(server):
    write_wav("large/a.wav", tone(400, 4))
    write_wav("large/b.wav", tone(400, 200))
    heard = transcribe("large", max_upload_mb=0.1)
    assert (dict(heard), "upload limit is 0.1 MB" in heard.failed["b"]) == (
        {"a": "hertz 400"},
        True,
    )
    assert [request["file"][:4] for request in server.requests] == [b"fLaC"]


TIMES = {"start": 0.1, "end": 0.4}
TIMED = Segment(text="A.", words=(Word("A", 0.1, 0.4),), **TIMES)


@pytest.mark.parametrize(
    ("setting", "form", "answer", "segment"),
    [
        (
            "word_timestamps",
            b"verbose_json",
            {"segments": [{"text": "A.", **TIMES}], "words": [{"word": " A", **TIMES}]},
            TIMED,
        ),
        (
            "word_timestamps",
            b"verbose_json",
            {"segments": [{"text": "A.", **TIMES, "words": [{"word": "A", "probability": 0.5}]}]},
            TIMED._replace(words=(Word("A", confidence=0.5),)),
        ),
        (
            "diarize",
            b"diarized_json",
            {"segments": [{"text": " A.", "speaker": 0, **TIMES}]},
            TIMED._replace(speaker="0", words=()),
        ),
    ],
)
def test_words_and_speakers_are_kept(server, setting, form, answer, segment):
    server.answer = lambda hertz: (200, {"text": "A.", **answer}, {})
    assert transcribe("set/u1.wav", **{setting: True}).heard["u1"].segments == (segment,)
    assert server.requests[0]["response_format"] == form


def test_speakers_labels_are_no_part_of_the_text_and_go_to_the_words(server):
    turns = [{"text": text, "start": at, "end": at + 1} for at, text in enumerate(["yes", "no"])]
    answer = {
        "text": "A: yes\nB: no",
        "segments": [{**turn, "speaker": who} for turn, who in zip(turns, "AB", strict=True)],
        "words": [{**turn, "word": turn["text"]} for turn in turns],
    }
    server.answer = lambda hertz: (200, answer, {})
    heard = transcribe("set/u1.wav", diarize=True)
    assert (heard["u1"], [word.speaker for word in heard.words["u1"]]) == ("yes no", ["A", "B"])


def test_pieces_of_a_word_are_joined(server):
    pieces = [{"word": " Met", "start": 0, "end": 1}, {"word": "formin", "start": 1, "end": 2}]
    answer = {"text": " Metformin", "segments": [{"text": " Metformin", "words": pieces}]}
    server.answer = lambda hertz: (200, answer, {})
    assert list(transcribe("set/u1.wav").words["u1"]) == [Word("Metformin", 0, 2)]


IMPOSSIBLE = [("a", float("nan"), 1, 0.5), ("b", 2, 1, 0.5), ("c", 2, 3, -3.0)]


def impossible(samples):
    return [Word(*word) for word in IMPOSSIBLE]


@pytest.mark.parametrize("model", ["openai:tiny", f"python:{__name__}:impossible"])
def test_an_impossible_time_or_confidence_leaves_the_output_readable(server, cli, model):
    words = [dict(zip(("word", "start", "end", "score"), x, strict=True)) for x in IMPOSSIBLE]
    server.answer = lambda hertz: (200, {"text": "a b c", "words": words}, {})
    assert cli("transcribe", "set/u1.wav", "--model", model, "-o", "hyp.jsonl")[0] == 0
    found = misheard.read("hyp.jsonl").words["u1"]
    assert list(found) == [Word("a", confidence=0.5), Word("b", confidence=0.5), Word("c", 2, 3)]


@pytest.mark.slow
def test_whisper_behind_transformers_serve(data, write, cli):
    for module in ("transformers", "uvicorn", "fastapi", "python_multipart"):
        pytest.importorskip(module)
    port, folder = free_port(), data / "audio" / "librispeech-test-other"
    clips = sorted(folder.glob("*.flac"), key=os.path.getsize)[4:7]
    listed = write("a.scp", "".join(f"{path.stem} {path}\n" for path in clips))
    command = sys.executable, "-m", "transformers.cli.transformers", "serve", "--host", "127.0.0.1"
    variables = {**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen([*command, "--port", str(port)], env=variables) as serving:
        try:
            while not _is_up(port):
                assert serving.poll() is None
                time.sleep(0.5)
            url = f"--set=base_url=http://127.0.0.1:{port}/v1"
            served = cli("transcribe", listed, "--model", "openai:openai/whisper-tiny", url)
        finally:
            serving.terminate()
    local = cli("transcribe", listed, "--model", "transformers:openai/whisper-tiny")
    assert served[:2] == local[:2]
    assert len(served[1].split()) > 12


def _is_up(port):
    try:
        urlopen(f"http://127.0.0.1:{port}/health").close()
    except OSError:
        return False
    return True
