import json
import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

import misheard
from misheard.recognition.backends.models import Model, parse_model
from misheard.recognition.benchmark.benchmarking import benchmark
from misheard.recognition.benchmark.config import read_config

pytest.importorskip("av")
import toy_recognizer as toy

CONFIG = """\
conditions = ["noise:snr=0", "clean", "noise:snr=10"]

[models.narrow]
model_version = "1"
model = "python:toy_recognizer:recognize"
data = ["tones"]

[models.wide]
model_version = "1"
model = "python:toy_recognizer:recognize"
settings = { beam = 3 }
data = ["tones"]

[models.zh]
model_version = "1"
model = "python:toy_recognizer:mandarin"
data = ["weather"]

[data.tones]
audio = "tones"

[data.weather]
audio = "weather"
"""


@pytest.fixture
def config(write, monkeypatch, tmp_path):
    monkeypatch.setenv("MISHEARD_CACHE", str(tmp_path / "cache"))
    toy.make_set("exp/tones", 6)
    toy.make_set("exp/weather", 1, "这里天气真好", utt2spk=False)
    toy.CALLS.clear()

    def config(old="", new=""):
        assert old in CONFIG
        return write("exp/b.toml", CONFIG.replace(old, new, 1))

    return config


def test_each_cell_has_the_known_rate_and_the_interval_that_compare_gives(config):
    result = benchmark(config())
    rates = {(c.model, c.condition.name): c.score.rate for c in result.cells if c.data == "tones"}
    assert rates == {
        ("narrow", "clean"): 0.35,
        ("narrow", "noise:snr=10"): 0.45,
        ("narrow", "noise:snr=0"): 0.55,
        ("wide", "clean"): 0.15,
        ("wide", "noise:snr=10"): 0.25,
        ("wide", "noise:snr=0"): 0.35,
    }
    cells = {name: result[name, "tones", "clean"] for name in ("narrow", "wide")}
    hyps = {name: dict(cell.transcription) for name, cell in cells.items()}
    refs = misheard.read("exp/tones/ref.txt")
    compared = misheard.compare(refs, hyps, speakers="exp/tones/utt2spk")
    assert [cell.interval for cell in cells.values()] == [s.interval for s in compared.systems]
    assert (result.columns[0].signature, result.columns[0].units) == (compared.signature, 6)
    assert result["zh", "weather", "clean"].score.rate == 1 / 6


def test_each_column_names_its_metric_data_and_language_in_every_form(config, cli):
    text = cli("benchmark", config())[1]
    for shown in (text, cli("benchmark", config(), "--markdown")[1]):
        assert all(heading in shown for heading in ("tones clean %WER", "weather clean %CER"))
        assert "weather clean: zh, resampled 4 utterances" in shown
    assert re.search(r"wide +[\d.]+ +35\.00 \([\d. to]+\) +15\.00 \(", text)
    assert "Without speakers" in text
    found = json.loads(cli("benchmark", config(), "--json")[1])
    assert found["format_version"] == 1
    assert {(r["data"], r["metric"], r["language"]) for r in found["results"]} == {
        ("tones", "WER", None),
        ("weather", "CER", "zh"),
    }
    for row in found["results"]:
        assert row["rtf"] == row["decode_seconds"] / row["audio_seconds"]


def test_a_repeated_run_loads_no_model_and_prints_the_same(config, cli, monkeypatch):
    first = cli("benchmark", config())
    monkeypatch.setattr(Model, "load", None)
    again = cli("benchmark", config())
    assert again[:2] == first[:2]
    assert "0 clips decoded, 156 reused" in again[2]


def test_curves_run_from_mild_to_severe_and_keep_unlike_conditions_apart(config):
    others = '"speed:1.1", "speed:0.9", "noise:snr=5,source=pink", "telephone", "clean"'
    result = benchmark(
        {
            "conditions": json.loads(f'["noise:snr=0", "noise:snr=10", {others}]'),
            "models": [toy.mandarin],
            "data": ["exp/weather"],
        }
    )
    assert {c.family: [x for x, _ in c.points["mandarin"]] for c in result.curves} == {
        "noise": [None, 10, 0],
        "speed": [0.9, 1, 1.1],
        "noise:source=pink": [None, 5],
    }


def test_failed_clips_count_as_missing_and_are_shown(config, cli):
    Path("exp/tones/u00.wav").write_bytes(b"not audio")
    os.remove("exp/tones/u01.wav")
    status, out, err = cli("benchmark", config("beam = 3", "broken = 99"))
    assert status == 1
    assert re.search(r"narrow .* 40\.83 \(", out)  # (84 - 6 + 20) / 240
    assert re.search(r"wide +- +100\.00 \(", out)
    assert "tones: 2 utterances missing in 3 runs, counted as deletions: 'u00', 'u01'" in out
    assert "'u00' failed" in err


def test_paths_start_from_the_configuration_but_options_from_the_working_folder(config, cli):
    shutil.copy("exp/tones/u05.wav", "exp/hum.wav")
    path = config("noise:snr=10", "noise:snr=10,source=hum.wav")
    here = os.getcwd()
    assert cli("benchmark", path, "--cache", "kept", "--html", "b.html")[0] == 0
    assert (os.getcwd(), os.path.isdir("kept"), os.path.isfile("b.html")) == (here, True, True)


BESIDE = f"""\
[models.function]
model = "python:beside:hear"
settings = {{ said = "said.txt", mode = "tones" }}
[models.command]
model = 'command:"{sys.executable}" beside.py {{said}}'
settings = {{ said = "said" }}
[data.tones]
audio = "lists/wav.scp"
ref = "tones/ref.txt"
rules = "rules.txt"
"""
HEAR = """\
import sys
def hear(samples, said, mode):
    assert mode == "tones"
    return open(said).read()
if __name__ == "__main__":
    print(hear(None, sys.argv[1], "tones"))
"""


@pytest.fixture
def beside(config, write, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    os.mkdir("exp/lists")
    write("exp/lists/wav.scp", "u00 tones/u00.wav\nu01 cat tones/u01.wav |\n")
    write("exp/tones/ref.txt", "u00 okay then\nu01 okay now\n")
    write("exp/rules.txt", "okay = ok")
    write("exp/beside.py", HEAR)
    for name in ("said", "said.txt"):
        write(f"exp/{name}", "ok then")
        write(name, "not this one")
    return write("exp/b.toml", BESIDE)


def test_every_path_starts_from_the_configuration_with_no_change_of_folder(
    beside, write, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(os, "chdir", None)
        cells = benchmark(beside, allow_commands=True).cells
        assert [cell.score.rate for cell in cells] == [0.25, 0.25]
        assert cells[0].settings["said"] == "said.txt"
        for name in ("said", "said.txt"):
            write(f"exp/{name}", "ok")
        assert [cell.score.rate for cell in benchmark(beside, allow_commands=True).cells] == [
            0.5
        ] * 2


@pytest.mark.parametrize("path", ["exp/said.txt", "exp/beside.py", "exp/rules.txt"])
def test_the_page_is_not_written_over_a_file_that_a_model_reads(beside, cli, path):
    before = Path(path).read_bytes()
    status, _, err = cli("benchmark", beside, "--allow-commands", "--html", path)
    assert (status, "one of the inputs" in err, Path(path).read_bytes()) == (2, True, before)


@pytest.mark.parametrize("backend", ["transformers", "faster-whisper", "funasr"])
def test_a_models_folder_starts_from_the_configuration(config, write, backend):
    for folder in ("exp/tiny", "tiny"):
        os.mkdir(folder)
        write(f"{folder}/weights", folder)
    path = config("python:toy_recognizer:recognize", f"{backend}:tiny")
    found = read_config(path).models[0].model.fingerprint()
    assert found == parse_model(f"{backend}:exp/tiny").fingerprint()


def test_settings_for_one_data_set(config):
    both = 'settings = { beam = 3, note = "x" }\nsettings_for.tones = { beam = 4 }'
    cell = benchmark(config("settings = { beam = 3 }", both))["wide", "tones", "clean"]
    assert (cell.settings, cell.score.rate) == ({"beam": 4, "note": "x"}, 0.05)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("conditions", "conditons", "unknown key 'conditons'; did you mean 'conditions'?"),
        ('audio = "weather"', 'audio = "weather"\nnormalise = "zh"', "did you mean 'normalize'?"),
        ('audio = "weather"', 'audio = "weather"\nnormalize = "cn"', "data.weather: unknown"),
        ('audio = "weather"', 'audio = "weather"\nseed = 1', "move it above the first [table]"),
        ('audio = "weather"', 'audio = "nowhere"', "data.weather: cannot read exp/nowhere"),
        ('audio = "weather"', "audio = weather", "line 23: not TOML"),
        pytest.param("beam = 3", f"beam = {'[' * 5000}", "too deeply", id="nested"),
        ('audio = "weather"', "audio = 3", "audio must be a path"),
        ('audio = "weather"', "", "add audio"),
        ('audio = "weather"', 'audio = "weather/u00.wav"', "comes without references"),
        ("settings = { beam = 3 }", "beam = 3", "goes in the model's settings = { beam = ... }"),
        ("beam = 3", "beams = 3", "models.wide on tones: the function recognize has no setting"),
        ('["weather"]', '["wether"]', "no data set 'wether'; did you mean 'weather'?"),
        ('["weather"]', '["tones"]', "data.weather: no model runs on it"),
        ("toy_recognizer:mandarin", "toy_recognizer:absent", "models.zh on weather: cannot load"),
        ("snr=10", "snr=loud", "conditions: in 'noise:snr=loud'"),
        ("snr=10", "0", "'noise:0' repeats 'noise:snr=0'"),
        ("conditions", "allow_commands = true\nconditions", "only the command line can say"),
    ],
)
def test_a_bad_configuration_is_refused_before_anything_is_decoded(config, cli, old, new, message):
    status, out, err = cli("benchmark", config(old, new))
    assert (status, out, toy.CALLS, err.count("\n")) == (2, "", [], 1)
    assert "exp/b.toml" in err
    assert message in err


def test_commands_in_a_wav_scp_run_only_when_asked(config, cli, write):
    write("exp/weather/wav.scp", "u00 touch ran && cat weather/u00.wav |\n")
    status, _, err = cli("benchmark", config())
    assert (status, "--allow-commands" in err, os.path.exists("exp/ran")) == (2, True, False)
    assert cli("benchmark", config(), "--allow-commands")[0] == 0
    assert os.path.exists("exp/ran")


@pytest.mark.parametrize("output", ["exp/b.toml", "exp/tones/ref.txt", "absent/b.html"])
def test_the_page_never_replaces_an_input(config, cli, output):
    path = config()
    before = os.path.exists(output) and Path(output).read_bytes()
    assert cli("benchmark", path, "--html", output)[0] == 2
    assert before == (os.path.exists(output) and Path(output).read_bytes())
    assert toy.CALLS == []


def test_a_configuration_saved_on_windows_or_with_arrays_of_tables_is_the_same(config, write):
    expected = str(benchmark(config()))
    arrays = re.sub(r"\[(\w+)\.(\w+)\]", r'[[\1]]\nname = "\2"', CONFIG)
    for text in ("\ufeff" + CONFIG.replace("\n", "\r\n"), arrays):
        assert str(benchmark(write("exp/b.toml", text))) == expected


def test_the_example_is_a_good_configuration(config):
    example = tomllib.loads((Path(__file__).parents[2] / "examples/benchmark.toml").read_text())
    for table in example["models"].values():
        table["model"] = lambda samples, **settings: "we all"
    example["data"]["clips"]["audio"] = "exp/tones"
    assert len(benchmark(example, cache=False).cells) == 6


def test_a_profile_that_would_matter_is_named(config, cli, write):
    write("exp/weather/ref.txt", "".join(f"u0{n} 這裡天氣很好\n" for n in range(4)))
    assert 'normalize = "zh" forgives that' in cli("benchmark", config())[2]
    _, out, err = cli(
        "benchmark", config('audio = "weather"', 'audio = "weather"\nnormalize = "zh"')
    )
    assert (" 0.00 (" in out, "forgives" in err) == (True, False)


def test_clips_without_references_are_left_out_and_counted(config, cli, write):
    write("exp/weather/ref.txt", "u00 сегодня хорошая погода\n")
    out = cli("benchmark", config('audio = "weather"', 'audio = "weather"\nlanguage = "ru"'))[1]
    assert "weather clean: ru" in out
    assert "left out 3 clips with no reference" in out


@pytest.mark.parametrize("name", ["Ref", "with-notes", "README.v2"])
def test_the_transcripts_give_the_same_leaderboard(config, cli, name):
    path = config("[models.zh]", f'[models."{name}"]\nprice = 2')
    found = json.loads(cli("benchmark", path, "--json", "--transcripts", "heard")[1])
    prices = {each["name"]: each["price"] for each in found["leaderboard"]["systems"]}
    assert prices == {name: 2, "narrow": None, "wide": None}
    assert all(each["rtfx"] > 0 for each in found["leaderboard"]["systems"])
    again = json.loads(cli("leaderboard", "heard", "--json")[1])

    def cells(board):
        found = (cell for each in board["systems"] for cell in each["sets"].values())
        return sorted((cell["rate"], cell["interval"]) for cell in found)

    assert cells(again) == cells(found["leaderboard"])
    assert len(cells(again)) == 9
    assert "exists already" in cli("benchmark", path, "--transcripts", "heard")[2]
