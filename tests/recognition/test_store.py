"""The store of transcriptions: what is reused, and what is decoded again."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from audio_samples import calls, tone, write_wav
from transcribe_runs import RUN, TESTS, UNVERSIONED, Batched, start
from transcribe_runs import a_set_and_an_empty_store as a_set_and_an_empty_store

import misheard
from misheard import InputError, Segment, Word
from misheard.data.segments import Candidate
from misheard.recognition import scheduling
from misheard.recognition.backends.models import BACKENDS
from misheard.recognition.backends.protocol import Backend, Hypothesis
from misheard.recognition.store import FILE_NAME, Store
from misheard.recognition.transcription import Transcriber, transcribe

pytest.importorskip("av")
pytestmark = pytest.mark.usefixtures("a_set_and_an_empty_store")


def test_results_are_kept_under_content_settings_and_condition(cli):
    def decoded(*options):
        assert cli(*RUN, *options)[0] == 0
        return len(calls("."))

    assert [decoded(), decoded(), decoded("--no-cache"), decoded("--set", "word=x")] == [6, 0, 6, 6]
    os.rename("set/u1.wav", "set/u9.wav")
    before = os.stat("set/u2.wav")
    write_wav("set/u2.wav", tone(900, 0.54))
    os.utime("set/u2.wav", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert decoded() == 1
    assert misheard.read("hyp.txt", format="kaldi")["u2"] == "hertz 900"
    noisy = ["--condition", "noise:20,source=noise.wav"]
    write_wav("noise.wav", tone(50))
    assert [decoded(*noisy), decoded(*noisy), decoded(*noisy, "--seed", 1)] == [6, 0, 6]
    write_wav("noise.wav", tone(60))
    assert decoded(*noisy) == 6


def test_segments_and_commands_are_kept_under_their_content(write, cli):
    write_wav("a.wav", np.concatenate([tone(100), tone(200)]))
    write("set/wav.scp", "rec cat a.wav |")
    write("set/segments", "u1 rec 0 0.5\nu2 rec 0.5 1\nu3 rec 0.5 1\n")
    for expected in ([100, 200], []):
        cli(*RUN, "--allow-commands")
        assert calls(".") == expected
    write_wav("a.wav", tone(300, 1))
    cli(*RUN, "--allow-commands")
    assert set(misheard.read("hyp.txt").values()) == {"hertz 300"}


@pytest.mark.parametrize("room", [1, 40_000, 1 << 20])
def test_a_command_runs_once_however_little_is_kept_in_memory(write, monkeypatch, room):
    monkeypatch.setattr(scheduling, "_MOST_KEPT_BYTES", room)
    write("p.scp", "".join(f"u{n} echo {n} >>ran; cat set/u{n}.wav |\n" for n in range(1, 7)))
    counts = []
    clips = misheard.read_audio("p.scp", allow_commands=True)
    heard = transcribe(clips, Batched(), progress=counts.append)
    assert (list(heard.values()), sum(counts)) == ("100 200 300 400 500 600".split(), 6)
    assert Path("ran").read_text().split() == list("123456")


def test_a_program_is_run_again_unless_its_version_is_given(write, cli):
    def texts(weights, *options):
        write("weights", weights)
        cli("transcribe", "set", "--model", "command:sh asr.sh", "-o", "hyp.txt", *options)
        return set(misheard.read("hyp.txt", format="kaldi").values())

    write("asr.sh", 'name=weight; cat "${name}s"')
    assert [texts("a"), texts("b"), texts("c", "--resume")] == [{"a"}, {"b"}, {"c"}]
    with closing(sqlite3.connect(f"cache/{FILE_NAME}")) as database:
        assert database.execute("SELECT count(*) FROM results").fetchone() == (0,)
    versions = [texts(*pair) for pair in [("d", "--model-version=1"), ("e", "--model-version=1")]]
    assert [*versions, texts("e", "--model-version=2"), texts("f")] == [{"d"}, {"d"}, {"e"}, {"f"}]


@pytest.mark.parametrize("version", [None, "1"])
def test_the_same_script_beside_other_weights_is_another_model(monkeypatch, tmp_path, version):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        Path("weights").write_text(name)
        Path("beside_asr.py").write_text("W = open('weights').read()\ndef hear(s): return W")
        options = {"cache": tmp_path / "cache", "model_version": version}
        heard = transcribe(tmp_path / "set", "python:beside_asr:hear", **options)
        assert set(heard.values()) == {name}


@pytest.mark.parametrize("resume", [False, True])
def test_a_function_is_called_again_in_each_run(resume):
    state = {"word": "one"}
    with Transcriber(lambda samples: state["word"], resume=resume) as runner:
        runner.transcribe("set")
        state["word"] = "two"
        assert set(runner.transcribe("set").values()) == {"two"}


class Reading:
    """A recogniser from another package, whose weights are a file that holds one word."""

    batch_size = 2

    def __init__(self, name, device):
        self.path = Path(name.text)

    def configure(self, settings):
        self.retrain = settings.get("retrain")

    def decode(self, batch):
        texts = [self.path.read_text()] * len(batch)
        if self.retrain and os.path.exists("training"):
            self.path.write_text("new")
        return texts


READING = Backend(Reading, fingerprint=lambda name: Path(name.text).read_text())


@pytest.fixture
def plugin(write, monkeypatch):
    os.mkdir("toy-1.dist-info")
    write("toy-1.dist-info/METADATA", "Name: toy\nVersion: 1")
    write("toy-1.dist-info/entry_points.txt", f"[misheard.backends]\ntoy = {__name__}:READING")
    monkeypatch.syspath_prepend(os.getcwd())
    vars(BACKENDS).pop("plugins", None)
    yield f"toy:{write('weights', 'old')}"
    vars(BACKENDS).pop("plugins", None)


def test_a_back_end_from_another_package_is_known_by_its_content(write, plugin):
    with Transcriber(plugin) as runner:
        for word in ("one", "two", "one"):
            write("weights", word)
            heard = runner.transcribe("set")
            assert set(heard.values()) == {word}
    assert heard.reused == 6


def test_a_model_that_changes_while_it_runs_leaves_no_results(write, plugin):
    write("training", "")
    with pytest.raises(InputError, match="changed while it ran"):
        transcribe("set", plugin, settings={"retrain": True})
    os.remove("training")
    write("weights", "old")
    heard = transcribe("set", plugin, settings={"retrain": True})
    assert (set(heard.values()), heard.reused) == ({"old"}, 0)


WORDS = (Word("a", 0.0, 0.25, np.float32(0.5), "A"), Word("b", 0.25, 0.5, None, "A"))
SEGMENT = Segment(speaker="A", start=0.0, end=0.5, text="a b", words=WORDS)
NBEST = (Candidate("a b", -1.0), Candidate("a", -2.5))


@pytest.mark.parametrize(
    ("output", "nbest"),
    [
        (list(WORDS), ()),
        (SEGMENT, ()),
        ([SEGMENT._replace(text="")], ()),
        (Hypothesis("a b", [SEGMENT], NBEST), NBEST),
    ],
)
def test_words_and_n_best_lists_are_returned_and_stored(output, nbest):
    for reused in (0, 6):
        heard = transcribe("set", lambda samples: output, model_version="1")
        found = heard.heard["u1"]
        assert (heard["u1"], found.segments, found.nbest) == ("a b", (SEGMENT,), nbest)
        assert heard.reused == reused


def test_a_model_loads_once_and_only_if_needed():
    model = Batched()
    with Transcriber(model) as runner:
        first = runner.transcribe("set")
        runner.transcribe("set", settings={"beam": 2}, condition="telephone")
    again = transcribe("set", model)
    assert (len(model.loads), first.reused, again.reused) == (1, 0, 6)
    assert (again, again.rtf) == (first, first.rtf)
    assert first.rtf > 0


def test_a_repeated_run_imports_neither_the_model_nor_audio_libraries(cli):
    cli(*RUN)
    code = f"""import sys
from misheard.cli.main import main
assert main({RUN!r}) == 0
assert not {{"audio_samples", "torch", "numpy", "av"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_killed_run_resumes_to_the_same_file(write):
    noisy = [*UNVERSIONED, "--condition", "noise:10", "--batch-size", "2"]
    write("die-300", "")
    assert start(*noisy).wait() == -signal.SIGKILL
    assert (calls("."), os.path.exists("hyp.txt")) == ([300, 400, 500, 600], False)
    assert start(*noisy, "--resume").wait() == 0
    assert calls(".") == [100, 200, 300, 400]
    assert Path("hyp.txt").read_text() == Path("set/ref.txt").read_text()


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize(("options", "decoded"), [(["--resume"], 3), ([], 6)])
def test_an_interruption_says_how_to_resume(write, cli, name, options, decoded):
    code = f"""import os, signal, audio_samples
def hear(samples):
    if audio_samples.pitch(samples) == 300 and os.path.exists("stop"):
        signal.raise_signal(signal.{name})
    return "a"
"""
    words = "transcribe", "set", "--model", f"python:{write('stopping.py', code)[:-3]}:hear"
    write("stop", "")
    status, _, err = cli(*words)
    assert (status, "repeat the command with --resume" in err) == (130, True)
    os.remove("stop")
    assert f"{decoded} decoded" in cli(*words, *options)[2]


def test_runs_share_a_new_store_at_once(write, cli):
    write("slow", "")
    runs = [start(*RUN, "-o", f"hyp{number}.txt") for number in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert {path.read_text() for path in Path().glob("hyp?.txt")} == {
        Path("set/ref.txt").read_text()
    }
    assert "6 reused" in cli(*RUN)[2]


def write_fixed_set():
    write_wav("fixed/a.wav", np.resize([0.5, 0.5, -0.5, -0.5], 8000))
    Path("fixed/wav.scp").write_text("rec a.wav\n")
    Path("fixed/segments").write_text("whole rec 0 -1\npart rec 0.25 0.5 0\n")
    return "fixed"


@pytest.mark.parametrize("condition", ["clean", "noise:snr=20"])
def test_a_store_of_version_1_is_still_used(condition):
    os.mkdir("cache")
    shutil.copy(TESTS / "transcriptions_v1.sqlite", Path("cache", FILE_NAME))
    result = transcribe(write_fixed_set(), Batched(None), condition=condition)
    assert (dict(result), result.audio_seconds) == ({"whole": "4000", "part": "4000"}, 0.75)


def test_a_store_that_is_newer_or_not_ours_is_left_alone(write):
    Store("cache").close()
    path = f"cache/{FILE_NAME}"
    for change, message in [("user_version", "version 2"), ("application_id", "another program")]:
        with closing(sqlite3.connect(path)) as database:
            database.execute(f"PRAGMA {change} = 2")
        with pytest.raises(InputError, match=message):
            Store("cache")
    write(path, "precious" * 100)
    with pytest.raises(InputError, match="--cache"):
        Store("cache")
    assert Path(path).read_text() == "precious" * 100
