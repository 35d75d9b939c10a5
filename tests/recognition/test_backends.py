"""Naming and identifying models, and the back ends that need no large library."""

import os
import pickle
import py_compile
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from misheard import InputError
from misheard.recognition.backends.decoding_settings import phrases
from misheard.recognition.backends.models import parse_model

CLIP = np.linspace(-1, 1, 1600, dtype=np.float32)
PYTHON = shlex.quote(sys.executable)
ECHO = """\
import sys, wave
with wave.open(sys.argv[1]) as clip:
    shape = clip.getframerate(), clip.getnchannels(), clip.getnframes()
    ends = memoryview(clip.readframes(1600)).cast("h")[::1599].tolist()
sys.stdout.buffer.write(f"{shape} {ends}\\r\\n{sys.argv[2:]}\\n".encode())
"""


def decode(model, **settings):
    backend = parse_model(model).load()
    backend.configure(settings)
    return backend.decode([CLIP])[0]


def fingerprint(model):
    return parse_model(model).fingerprint()


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])


@pytest.mark.parametrize("model", ["openai/whisper-tiny", "whisper:tiny", "funasr:", "", None, 3])
def test_a_model_is_backend_and_name(model):
    with pytest.raises(InputError, match=r"BACKEND:NAME.*faster-whisper"):
        parse_model(model)


def test_a_model_travels_and_is_a_key():
    model = parse_model("transformers:openai/whisper-tiny")
    assert {model: 1}[pickle.loads(pickle.dumps(model))] == 1
    assert model.name == "transformers:openai/whisper-tiny"


@pytest.mark.parametrize("backend", ["transformers", "faster-whisper", "funasr"])
def test_a_folder_is_known_by_its_files(backend, tmp_path):
    model, weights = f"{backend}:{tmp_path}", tmp_path / "weights"
    seen = []
    for size, byte in [(10, b"a"), (10, b"b"), (17 << 20, b"a"), (17 << 20, b"b")]:
        weights.write_bytes(byte * size)
        os.utime(weights, (0, 0))  # as `cp -p` or `tar` would leave it
        seen.append(fingerprint(model))
    assert len(set(seen)) == 4
    (tmp_path / ".lock").touch()
    assert fingerprint(model) == seen[-1]


@pytest.mark.parametrize("backend", ["transformers", "faster-whisper", "funasr"])
def test_a_mistyped_path_is_not_sent_to_a_hub(backend, write):
    for path in ("./gone", "/no/such", "exp/run1/best", "~/gone-model"):
        with pytest.raises(InputError, match="no model folder"):
            fingerprint(f"{backend}:{path}")
    with pytest.raises(InputError, match="is a file"):
        fingerprint(f"{backend}:{write('model.pt', '')}")


def test_a_hub_model_is_known_by_its_cached_revision_with_no_heavy_import(tmp_path):
    head = tmp_path / "models--some--model" / "refs" / "main"
    head.parent.mkdir(parents=True)
    code = (
        "import sys; from misheard.recognition.backends.models import parse_model\n"
        "print(parse_model('transformers:some/model').fingerprint())\n"
        "assert not {'torch', 'transformers', 'huggingface_hub', 'numpy'} & set(sys.modules)"
    )
    seen = []
    for revision in "aba":
        head.write_text(revision * 40)
        (head.parents[1] / "snapshots" / (revision * 40)).mkdir(parents=True, exist_ok=True)
        variables = {**os.environ, "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
        seen.append(subprocess.check_output([sys.executable, "-c", code], env=variables))
    assert seen[0] == seen[2] != seen[1]


def test_a_hub_model_can_be_named_with_its_revision(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    for name, commit in [("main", "a" * 40), ("refs/pr/1", "b" * 40)]:
        (tmp_path / "models--some--model/snapshots" / commit).mkdir(parents=True)
        head = tmp_path / "models--some--model/refs" / name
        head.parent.mkdir(parents=True)
        head.write_text(commit)
    endings = "", "@main", "@refs/pr/1", f"@{'b' * 40}"
    seen = [fingerprint(f"transformers:some/model{ending}") for ending in endings]
    assert seen[0] == seen[1] != seen[2] == seen[3]


def test_the_settings_key_follows_values_and_files(write):
    key = parse_model("python:a:b").settings_key
    assert key({"a": 1, "b": ["x"]}) == key({"b": ("x",), "a": 1})
    assert len({key({"a": value}) for value in (1, "1", True, None, [1], {"x": 1})}) == 6
    before = key({"hotword": write("words.txt", "北京")})
    assert before == key({"hotword": Path("words.txt")})
    assert before != key({"hotword": write("words.txt", "上海")})


def test_the_settings_key_follows_a_vad_model(write):
    key = parse_model("funasr:paraformer").settings_key
    os.mkdir("vad")
    before = key({"vad_model": "vad"})
    write("vad/model.pt", "new")
    assert key({"vad_model": "vad"}) != before


def saying(text):
    return lambda samples: text


def test_a_function_gets_its_settings_and_keeps_off_stdout(write, capsys):
    write("chatty_asr.py", "print(1)\ndef run(s, times: int = 1):\n print(2); return 'a' * times")
    backend = parse_model("python:chatty_asr:run").load()
    backend.configure({"times": 3})
    assert backend.decode([CLIP, CLIP]) == ["aaa", "aaa"]
    backend.configure({})
    assert backend.decode([CLIP]) == ["a"]
    assert capsys.readouterr().out == ""


def search(samples, num_beams: int, hotwords=()):
    return None


@pytest.mark.parametrize(
    ("model", "settings", "message"),
    [
        (search, {"beam_size": 2}, "its name for that is num_beams"),
        (search, {"num_beam": 2}, "did you mean num_beams"),
        (search, {"num_beams": "two"}, "takes num_beams as int"),
        (search, {}, "missing a required argument: 'num_beams'"),
        (search, {"num_beams": 2, "samples": 1}, "no setting 'samples'"),
        ("python:my_asr.py", {}, "no module|MODULE:FUNCTION"),
        ("python:not_a_module:run", {}, "No module named 'not_a_module'"),
        ("python:json:gone", {}, "cannot load python:json:gone"),
        ("python:math:pi", {}, "cannot load"),
        (f"command:{PYTHON} -V", {"beam": 2}, "never uses the setting 'beam'"),
        (f"command:{PYTHON} {{beam}}", {}, "needs the setting beam"),
        (f"command:{PYTHON} -c 'print({{words}})'", {"words": "x"}, "not inside a quoted script"),
        (f"command:{PYTHON} -V", {"timeout": "long"}, "timeout must be a number"),
        (f"command:{PYTHON} -V | cat", {}, "without a shell"),
        (f"command:{PYTHON} 'open", {}, "cannot read the command"),
        ("command:no-such-program {audio}", {}, "no program 'no-such-program'"),
    ],
)
def test_refusals(model, settings, message):
    with pytest.raises(InputError, match=message):
        parse_model(model).load().configure(settings)


def test_hotwords_for_functions_and_commands():
    words = ["New York", "北京"]
    assert parse_model(search).hotword_settings(words) == {"hotwords": words}
    as_text = parse_model(lambda samples, prompt="": "")
    assert as_text.hotword_settings(words) == {"prompt": "New York 北京"}
    command = parse_model(f"command:{PYTHON} {{hotwords=}}")
    assert command.hotword_settings(words) == {"hotwords": "New York 北京"}
    for model in (saying("a"), f"command:{PYTHON} -V"):
        with pytest.raises(InputError, match="cannot take hotwords"):
            parse_model(model).hotword_settings(words)


def test_a_command_gets_a_wav_file_and_each_setting_as_one_argument(write):
    model = f"command:{PYTHON} {write('echo.py', ECHO)} {{audio}} --beam={{beam=5}} {{words}}"
    words = "北京; touch made $(touch made) {audio} 'a"
    heard = "(16000, 1, 1600) [-32768, 32767]"
    assert decode(model, words=words) == f"{heard} {['--beam=5', words]}"
    assert decode(model, words=True, beam=2) == f"{heard} ['--beam=2', 'true']"
    assert decode(f"command:{PYTHON} echo.py") == f"{heard} []"
    assert os.listdir() == ["echo.py"]


def test_a_failed_or_slow_command_raises():
    with pytest.raises(RuntimeError, match=r"status 1: 'no licence'"):
        decode(f"""command:{PYTHON} -c 'print("half"); exit("no licence")'""")
    with pytest.raises(TimeoutError, match=r"over 0\.2 s"):
        decode(f"command:{PYTHON} -c 'import time; time.sleep(60)'", timeout=0.2)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    "script", ["{} & wait", "({} &); sleep 20", "timeout 30 {} & wait", "setsid {} & wait"]
)
def test_a_command_that_times_out_takes_its_children_with_it(write, script):
    write("slow.sh", script.format("sh -c 'echo $$ > child; exec sleep 20'"))
    with pytest.raises(TimeoutError):
        decode("command:sh slow.sh", timeout=0.3)
    status, deadline = Path("/proc", Path("child").read_text().strip(), "stat"), time.time() + 5
    with suppress(FileNotFoundError, ProcessLookupError):
        while status.read_text().split()[2] != "Z":
            assert time.time() < deadline


@pytest.mark.parametrize("model", ["python:a:b", f"command:{PYTHON} -V", saying("a")])
def test_a_program_is_not_known_by_its_content(model):
    assert fingerprint(model) is None


def test_a_setting_that_is_some_object_matches_nothing():
    key, settings = parse_model("python:a:b").settings_key, {"decoder": object()}
    assert key(settings) != key(settings)


def test_a_folder_counts_under_a_bare_name_and_through_links(write):
    for folder in ("exp", "graphs"):
        os.mkdir(folder)
    os.symlink("../graphs", "exp/graph")
    os.symlink("../exp", "graphs/loop")
    key, seen = parse_model("python:a:b").settings_key, []
    for name in ("exp/final.pt", "graphs/HCLG.fst", "exp/train.log"):
        write(name, "new")
        seen.append(key({"checkpoint": "exp"}))
    assert seen[0] != seen[1] == seen[2]
    assert key({"language": "exp"}) == '{"language": "exp"}'


def test_a_command_hears_a_loud_mix_turned_down_and_not_clipped(write):
    script = "import shutil, sys; shutil.copy(sys.argv[1], 'heard.wav')"
    parse_model(f"command:{PYTHON} {write('copy_it.py', script)}").load().decode([3 * CLIP])
    heard = np.frombuffer(Path("heard.wav").read_bytes()[44:], "<i2") / 32768
    assert heard == pytest.approx(CLIP, abs=1e-4)


def test_an_edited_module_is_imported_again(write):
    write("edited_asr.py", "from edited_words import WORD\ndef run(s): return WORD")
    write("edited_words.py", "WORD = 'one'")
    for word in ("two", "six"):
        write("edited_words.py", f"WORD = {word!r}")
        assert decode("python:edited_asr:run") == word


def test_the_users_bytecode_and_own_imports_are_left_alone(write, monkeypatch):
    compiled = py_compile.compile(write("notebook_asr.py", "def run(s): return 'a'"))
    monkeypatch.syspath_prepend(os.getcwd())
    module = __import__("notebook_asr")
    write("notebook_asr.py", "def run(s): return 'b'")
    decode("python:notebook_asr:run")
    assert (sys.modules.pop("notebook_asr"), os.path.exists(compiled)) == (module, True)


def test_a_module_comes_from_the_present_working_folder(tmp_path, monkeypatch):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        Path("moved_asr.py").write_text(f"def run(s): return {name!r}")
        assert decode("python:moved_asr:run") == name


def test_hotwords_come_from_a_file_of_any_name(write):
    os.mkdir("lists")
    assert phrases(write("hot.list", "New York\n北京\n")) == ["New York", "北京"]
    assert phrases("AC/DC") == ["AC/DC"]
    with pytest.raises(InputError, match="cannot read lists/mistyped"):
        phrases("lists/mistyped")
    with pytest.raises(InputError, match=r"line 1: this is not valid utf-8; save it as UTF-8$"):
        phrases(write("gbk.txt", "北京".encode("gbk")))


def test_a_command_that_prints_no_utf_8_is_told_the_remedy(write):
    write("gbk.py", "import sys; sys.stdout.buffer.write('北京'.encode('gbk'))")
    recognizer = parse_model(f"command:{shlex.quote(sys.executable)} gbk.py").load()
    recognizer.configure({})
    with pytest.raises(ValueError, match=r"is not UTF-8; make it print UTF-8"):
        recognizer.decode([np.zeros(1600, "float32")])
