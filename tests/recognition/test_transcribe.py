"""`misheard transcribe`: its outputs, and clips that fail."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from audio_samples import MODEL, calls, pitch, tone, write_wav
from transcribe_runs import RUN, UNVERSIONED, Batched
from transcribe_runs import a_set_and_an_empty_store as a_set_and_an_empty_store

import misheard
from misheard.recognition import waveforms
from misheard.recognition.transcription import transcribe

pytest.importorskip("av")
pytestmark = pytest.mark.usefixtures("a_set_and_an_empty_store")


def test_one_command_writes_the_hypotheses_and_scores_them(cli):
    status, out, err = cli(*RUN, "--set", "word=hurts")
    assert (status, out.splitlines()[0]) == (0, "%WER 50.00 [ 6 / 12, 0 ins, 0 del, 6 sub ]")
    assert out == cli("score", "set/ref.txt", "hyp.txt")[1]
    assert "real-time factor" in err
    result = json.loads(cli(*RUN, "--json")[1])
    assert (result["rate"], result["audio_seconds"]) == (0, pytest.approx(3.42))


def test_without_a_file_the_hypotheses_go_to_standard_output(cli):
    _, out, err = cli(*RUN[:-2])
    assert (out, "%WER 0.00" in err) == (Path("set/ref.txt").read_text(), True)


def test_audio_without_references(cli):
    os.remove("set/ref.txt")
    status, out, err = cli(*RUN)
    assert (status, out, "add --ref" in err) == (0, "", True)
    result = json.loads(cli(*RUN[:-2], "--json")[1])
    assert (result["hypotheses"]["u2"], result["reused"], "rate" in result) == (
        "hertz 200",
        6,
        False,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="others spell every name")
def test_a_locale_that_cannot_spell_a_name(write):
    plain = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def run(*words):
        command = [sys.executable, "-m", "misheard", *words]
        return subprocess.run(command, env=plain, capture_output=True, text=True)

    done = run("transcribe", write("a.scp", "u1 语音.wav"), "--model", MODEL, "-o", "hyp.txt")
    assert (done.returncode, "set PYTHONUTF8=1" in done.stderr) == (2, True)
    done = run("augment", write("b.scp", "语音 set/u1.wav"), "--condition", "clean", "-o", "more")
    assert (done.returncode, misheard.read_audio("more").ids) == (0, ["语音"])


@pytest.mark.parametrize("code", ["raise SystemExit", "def hear(samples): raise SystemExit"])
def test_a_function_that_exits_does_not_pass_for_success(write, cli, code):
    write("exiting_asr.py", code)
    status, _, err = cli("transcribe", "set", "--model", "python:exiting_asr:hear")
    assert (status, "SystemExit" in err) == (2, True)


@pytest.mark.parametrize("model", ["python:own_asr:hear", f"command:{sys.executable} own_asr.py"])
def test_the_output_is_never_the_models_code(write, cli, model):
    write("own_asr.py", code := "def hear(samples): return 'a'")
    assert cli("transcribe", "set", "--model", model, "-o", "own_asr.py")[0] == 2
    assert Path("own_asr.py").read_text() == code


def test_the_output_is_kept_out_of_a_folder_of_references(write, cli):
    os.rename("set/ref.txt", "set/u1.txt")
    write("set/u1.txt", "hertz 100")
    status, _, err = cli(*RUN, "-o", "set/hyp.txt")
    assert (status, "outside it" in err, os.path.exists("set/hyp.txt")) == (2, True, False)


def test_interleaved_segments_decode_each_recording_once(write, monkeypatch):
    write("set/wav.scp", "a u1.wav\nb u2.wav\n")
    write("set/segments", "".join(f"s{n} {'ab'[n % 2]} 0 {0.3 + n / 100}\n" for n in range(20)))
    loads, load = [], waveforms.load
    monkeypatch.setattr(waveforms, "load", lambda *given: loads.append(given) or load(*given))
    assert list(transcribe("set", Batched()).values()) == ["100", "200"] * 10
    assert len(loads) == 2


def test_audio_loads_while_the_model_decodes(monkeypatch):
    loaded, load = threading.Semaphore(0), waveforms.load
    monkeypatch.setattr(waveforms, "load", lambda *given: (load(*given), loaded.release())[0])
    waits = iter([2])

    def decode(batch):
        return [str(all(loaded.acquire(timeout=10) for _ in range(next(waits, 0))))]

    assert set(transcribe("set", Batched(decode), batch_size=1).values()) == {"True"}


def test_failures_count_as_missing_and_are_tried_again(write, cli):
    write("set/u2.wav", "not audio")
    write("fail-400", "")
    status, out, err = cli(*UNVERSIONED)
    assert (status, "4 del" in out, "2 not present" in out) == (1, True, True)
    assert "'u2' failed: cannot read" in err
    assert "'u4' failed: decoding failed: RuntimeError: out of memory" in err
    assert list(misheard.read("hyp.txt")) == ["u1", "u3", "u5", "u6"]
    calls(".")
    os.remove("fail-400")
    cli(*UNVERSIONED, "--resume")
    assert calls(".") == [400]


def test_a_run_in_which_most_clips_fail_leaves_an_earlier_output_alone(write, cli):
    for hertz in (100, 200, 300, 400):
        write(f"fail-{hertz}", "")
    assert cli(*RUN)[0] == 1
    own = Path("hyp.txt").read_text()
    assert own == "u5 hertz 500\nu6 hertz 600\n"
    write("hyp.txt", "good")
    for name in ("hyp.partial.txt", "hyp.partial-2.txt"):
        status, _, err = cli(*RUN)
        assert (status, f"results are in {name}" in err, Path(name).read_text()) == (1, True, own)
    assert Path("hyp.txt").read_text() == "good"


@pytest.mark.parametrize(
    ("listed", "options"),
    [("sound", []), ("cat sound |", []), ("set/u1.wav", ["--condition", "noise:5,source=sound"])],
)
@pytest.mark.parametrize("command", ["transcribe -o", "tune --grid word=a,b --html"])
def test_no_output_replaces_audio_of_any_name(write, cli, listed, options, command):
    before = Path(write_wav("sound", tone(100))).read_bytes()
    name, *words = command.split()
    given = write("a.scp", f"u1 {listed}"), "--allow-commands", "--model", MODEL, *options
    status, _, err = cli(name, *given, *words, "sound")
    assert (status, "one of the inputs" in err, Path("sound").read_bytes()) == (2, True, before)


@pytest.mark.parametrize("wrong", [lambda: 1 / 0, list, lambda: [None]])
def test_a_failure_spares_the_rest_of_its_batch(wrong):
    def decode(batch):
        heard = [str(pitch(samples)) for samples in batch]
        for samples in batch:
            samples[:] = 0
        return wrong() if "400" in heard else heard

    result = transcribe("set", Batched(decode))
    assert (list(result.failed), list(result.values())) == (["u4"], "100 200 300 500 600".split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "beam=3"], "beam"),
        (["--model", "python:audio_samples:absent"], "cannot load"),
        (["--condition", "noise"], "needs its snr"),
        (["--condition", "noise:5,source=set/ref.txt"], "mend the noise file"),
        (["--rules", "absent"], "absent"),
        (["-o", "set/ref.txt"], "one of the inputs"),
        (["-o", "set/u1.wav"], "cannot write"),
        (["-o", "hyp.srt"], "end it in"),
        (["-o", "absent/hyp.txt"], "folder that exists"),
        (["--cache", "hyp.txt"], "--cache"),
    ],
)
def test_bad_input_ends_the_run_before_any_decoding(write, cli, options, message):
    write("hyp.txt", "good")
    status, _, err = cli(*RUN, *options)
    assert (status, message in err, calls(".")) == (2, True, []), err
    assert Path("hyp.txt").read_text() == "good"


@pytest.mark.parametrize("words", [RUN[:-1], ["analyze", "set/ref.txt", "set/ref.txt", "--csv"]])
def test_a_write_protected_file_is_refused_before_any_work(write, cli, words):
    os.chmod(write("kept.txt", "good"), 0o444)
    status, _, err = cli(*words, "kept.txt")
    assert (status, "write-protected" in err, calls(".")) == (2, True, [])
    assert Path("kept.txt").read_text() == "good"


@pytest.mark.parametrize("given", [["set/ref.txt", "--audio", "set"], ["m.jsonl"], ["set/ref.txt"]])
def test_a_report_does_not_replace_audio(write, cli, given):
    write("m.jsonl", json.dumps({"id": "u1", "audio": "set/u1.wav", "text": "a"}))
    before = Path("set/u1.wav").read_bytes()
    status, _, err = cli("report", given[0], "set/ref.txt", *given[1:], "-o", "set/u1.wav")
    assert (status, "set/u1.wav" in err, Path("set/u1.wav").read_bytes()) == (2, True, before)


def test_a_run_in_which_everything_fails_keeps_the_old_output(write, cli):
    for name in ["hyp.txt", *(f"fail-{100 * number}" for number in range(1, 7))]:
        write(name, "good")
    status, _, err = cli(*RUN)
    assert (status, "6 clips failed" in err, Path("hyp.txt").read_text()) == (2, True, "good")


@pytest.mark.parametrize("name", ["hyp.txt", "hyp.json", "hyp.jsonl"])
@pytest.mark.parametrize("key", ["u", "my clip ", "{", "a,", "\u3000x\u3000", "x\ny"])
@pytest.mark.parametrize("word", ["a\nb\t c\u2028", "", "(", "1 --> 2", "\0\ud800", "你,"])
def test_the_output_reads_back_exactly(write, cli, name, key, word):
    rows = [{"id": f"{key}{n}", "audio": f"set/u{n}.wav", "text": "a b"} for n in (2, 1)]
    write("m.jsonl", "\n".join(map(json.dumps, rows)))
    words = ["m.jsonl", "--model", MODEL, "--set", f"word={json.dumps(word)}", "-o", name]
    assert cli("transcribe", *words)[1] == cli("score", "m.jsonl", name)[1] != ""
    heard = transcribe("m.jsonl", MODEL, settings={"word": word})
    assert list(misheard.read_pair("m.jsonl", name)[1].items()) == list(heard.items())


def test_texts_that_look_like_another_format_are_written_as_json(write, cli):
    write("trn_like.py", "def hear(samples): return f'a (x_{len(samples)})'")
    cli("transcribe", "set", "--model", "python:trn_like:hear", "-o", "hyp.txt")
    assert misheard.read("hyp.txt")["u1"] == "a (x_8320)"
