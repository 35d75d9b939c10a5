"""Streaming recognisers on the simulated clock, and writing what recognisers know."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from audio_samples import write_set

import misheard
from misheard import Hypothesis, InputError, Segment, Word
from misheard.recognition.backends import simulated_streaming
from misheard.recognition.backends.models import parse_model

pytest.importorskip("av")


@pytest.fixture(autouse=True)
def _a_set_and_an_empty_store(write, monkeypatch):
    monkeypatch.setenv("MISHEARD_CACHE", "cache")
    write_set("set", 2)


@pytest.mark.parametrize(
    ("work", "times"), [(0.1, [0.6, 1.1, 1.35, 1.45, 1.45]), (1, [1.5, 2.5, 3.5, 4.5, 4.5])]
)
def test_chunks_arrive_as_they_are_spoken_and_slow_work_falls_behind(monkeypatch, work, times):
    clock = SimpleNamespace(now=100.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(simulated_streaming, "time", clock)

    def listen(chunks):
        clock.now += 30  # loading
        for chunk in chunks:
            clock.now += work
            yield from [f"{chunk[0]}+{len(chunk)}"] * 2
        clock.now += work
        yield [Word("end", 0.0, 1.0)]

    [segment] = simulated_streaming.stream(listen, np.arange(20000), 8000).segments
    texts = "0+8000", "8000+8000", "16000+4000", "end", "end"
    assert segment.partials == tuple(zip(times, texts, [False] * 4 + [True], strict=True))
    assert segment.words == (Word("end", 0.0, 1.0),)


def counting(chunks):
    for number, _ in enumerate(chunks, 1):
        yield "hertz" if number < 3 else "hertz 100"


def sized(chunks, chunk_seconds=0.25):
    yield f"{chunk_seconds} {len(next(chunks))}"


def test_a_function_may_ask_for_the_length_of_its_chunks():
    assert misheard.transcribe("set", sized)["u1"] == "0.25 4000"
    assert misheard.transcribe("set", sized, settings={"chunk_seconds": 0.5})["u1"] == "0.5 8000"
    with pytest.raises(InputError, match="chunk_seconds must be a number above 0"):
        parse_model(counting).load().configure({"chunk_seconds": 0})


def test_partial_results_are_scored_stored_and_written(cli):
    words = "transcribe", "set", "--model", f"python:{__name__}:counting", "--model-version=1"
    words += "--set=chunk_seconds=0.2", "--json", "--partials=log.jsonl"
    first, again = (json.loads(cli(*words)[1]) for _ in range(2))
    assert (first["rate"], again["reused"], again["metrics"]) == (0.25, 2, first["metrics"])
    delays = first["metrics"]["streaming"]
    assert 0.2 <= delays["first_word"]["median"] < 0.4
    assert 0 <= delays["finalization"]["median"] < 0.2
    scored = json.loads(cli("score", "set/ref.txt", "log.jsonl", "--metric=streaming", "--json")[1])
    assert scored["rate"] == 0.25
    assert scored["metrics"]["streaming"]["first_word"] == delays["first_word"]


WORDS = (Word("hertz", 0.0, 0.25, 0.5, "A"), Word("100", 0.25, 0.5, None, "B"))


def timed(samples):
    return [Word(word.text, *np.float32(word[1:3]), *word[3:]) for word in WORDS]


def diarized(samples):
    turns = [Segment(speaker=w.speaker, start=w.start, end=w.end, text=w.text) for w in WORDS]
    return Hypothesis("hertz 100", turns, [("hertz 100", -1), ("hurts", -2)])


@pytest.mark.parametrize("audio", ["set", "set/u1.wav"])
@pytest.mark.parametrize("name", ["hyp.jsonl", "hyp.json"])
def test_words_times_and_speakers_are_written_and_read_back(cli, audio, name):
    assert cli("transcribe", audio, "--model", f"python:{__name__}:timed", "-o", name)[0] == 0
    assert misheard.read(name).words["u1"] == list(WORDS)
    cli("transcribe", audio, "--model", f"python:{__name__}:diarized", "-o", name)
    assert [word.speaker for word in misheard.read(name).words["u1"]] == ["A", "B"]
    row = json.loads(Path(name).read_text().splitlines()[0])
    assert row["turns"][1] == {"text": "100", "start": 0.25, "end": 0.5, "speaker": "B"}
    assert row["nbest"][1] == {"text": "hurts", "score": -2}


def test_words_reach_the_metrics_and_plain_lines_say_what_they_leave_out(cli):
    heard = misheard.transcribe("set", timed)
    assert (heard.words["u2"], heard.has_confidences) == (list(WORDS), True)
    assert (
        "use -o HYP.jsonl"
        in cli("transcribe", "set", f"--model=python:{__name__}:timed", "-o", "hyp.txt")[2]
    )


@pytest.mark.slow
def test_pocketsphinx_streams_real_speech(data, write, cli):
    pytest.importorskip("pocketsphinx")
    folder = data / "audio" / "librispeech-test-other"
    clips = sorted(folder.glob("*.flac"), key=os.path.getsize)[20:24]
    listed = write("a.scp", "".join(f"{path.stem} {path}\n" for path in clips))
    words = (
        "--model=python:sphinx_recognizer:listen",
        "--metric=streaming",
        "--json",
        "-o",
        "h.jsonl",
    )
    status, out, _ = cli(
        "transcribe", listed, "--ref", folder / "ref.txt", "--missing=skip", *words
    )
    result = json.loads(out)
    assert (status, result["hits"] > 3, misheard.read("h.jsonl").has_confidences) == (0, True, True)
    assert 0 < result["metrics"]["streaming"]["unstable_words"] < 1
    assert result["metrics"]["streaming"]["first_word"]["median"] > 0.2
