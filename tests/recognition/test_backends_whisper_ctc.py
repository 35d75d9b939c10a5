"""transformers and faster-whisper themselves, running published weights."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from tiny_models import converted_whisper, read_clips

from misheard import InputError, wer
from misheard.recognition.backends.models import parse_model

pytestmark = pytest.mark.slow
WHISPER = "transformers:openai/whisper-tiny"
WAV2VEC2 = "transformers:facebook/wav2vec2-base-960h"


@pytest.fixture(scope="module")
def whisper():
    pytest.importorskip("transformers")
    return parse_model(WHISPER).load("cpu")


@pytest.fixture(scope="module")
def wav2vec2():
    pytest.importorskip("transformers")
    return parse_model(WAV2VEC2).load("cpu")


@pytest.fixture(scope="module")
def faster(tmp_path_factory):
    pytest.importorskip("faster_whisper")
    pytest.importorskip("transformers")
    folder = converted_whisper(tmp_path_factory.mktemp("converted"))
    return parse_model(f"faster-whisper:{folder}").load("cpu")


@pytest.fixture
def backend(request):
    backend = request.getfixturevalue(request.param)
    backend.configure({})
    return backend


@pytest.fixture
def english(data):
    return read_clips(data / "audio" / "librispeech-test-other", 20)


@pytest.fixture
def mandarin(data):
    return read_clips(data / "audio" / "mandarin", 1)[0]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"num_beams": 3, "length_penalty": 0.5},
        {"prompt": "Kine", "condition_on_prev_tokens": True},
    ],
)
def test_whisper_in_a_batch_gives_the_librarys_text_for_each_clip_alone(
    whisper, english, mandarin, settings
):
    import transformers

    processor = transformers.AutoProcessor.from_pretrained(whisper.checkpoint.folder)
    options = dict(settings)
    if prompt := options.pop("prompt", None):
        options["prompt_ids"] = processor.get_prompt_ids(prompt, return_tensors="pt")
    clips, expected = [english[0][2], *mandarin], []
    for clip in clips:
        features = processor(clip, sampling_rate=16000, return_tensors="pt")
        ids = whisper.checkpoint.model.generate(**features, **options)
        expected.append(processor.decode(ids[0], skip_special_tokens=True).strip())
    whisper.configure(settings)
    assert whisper.decode(clips) == expected


def test_faster_whisper_gives_the_librarys_text_and_encodes_once(
    faster, english, mandarin, monkeypatch
):
    from faster_whisper import WhisperModel

    clips, own = (
        [english[0][2], *mandarin, mandarin[0][:0]],
        WhisperModel(str(faster.folder), "cpu"),
    )
    expected = ["".join(s.text for s in own.transcribe(c, temperature=0)[0]).strip() for c in clips]
    calls, encode = [], WhisperModel.encode
    monkeypatch.setattr(WhisperModel, "encode", lambda *given: calls.append(1) or encode(*given))
    faster.configure({})
    assert faster.decode(clips) == expected
    assert len(calls) == 3


@pytest.mark.parametrize(
    ("backend", "model", "beam"),
    [("whisper", WHISPER, {"num_beams": 4}), ("faster", "faster-whisper:tiny", {"beam_size": 1})],
    indirect=["backend"],
)
def test_each_change_of_settings_takes_effect(backend, model, beam, english, mandarin):
    hotwords = parse_model(model).hotword_settings(["Lobster a la Newberg", "Pharaoh"])
    clips, seen = [*english[0][2:4], *mandarin], []
    for settings in ({}, beam, hotwords, {"max_new_tokens": 3}, {"task": "translate"}, {}):
        backend.configure(settings)
        seen.append(tuple(backend.decode(clips)))
    assert seen[0] == seen[-1]
    assert len(set(seen)) == 5
    assert wer(english[1][3], seen[2][1]) < wer(english[1][3], seen[0][1])
    assert "Pharaoh" not in seen[2][1]


@pytest.mark.parametrize(
    ("backend", "settings"),
    [("whisper", {"prompt": "Pharaoh"}), ("faster", {"beam_size": 1}), ("wav2vec2", {})],
    indirect=["backend"],
)
def test_a_long_recording_is_heard_to_its_end(backend, settings, english):
    clips, texts = english
    recording = np.concatenate(clips[:17])
    assert len(recording) > 40 * 16000
    backend.configure(settings)
    short, long = backend.decode([clips[0], recording])
    assert [short] == backend.decode(clips[:1])
    assert wer(" ".join(texts[:17]), long) < 0.35
    assert wer(texts[16], " ".join(long.split()[-len(texts[16].split()) :])) < 0.6
    assert "Pharaoh" not in long


@pytest.mark.parametrize("together", [False, True])
def test_ctc_in_a_batch_gives_the_librarys_text_for_each_clip_alone(
    wav2vec2, english, together, monkeypatch
):
    import transformers

    pipeline = transformers.pipeline(
        "automatic-speech-recognition", str(wav2vec2.checkpoint.folder), device="cpu"
    )
    clips = [english[0][2], english[0][1][:14000], english[0][19]]
    monkeypatch.setattr(wav2vec2, "together", together)  # a GPU's way, on the CPU
    texts = wav2vec2.decode([*clips, clips[0][:0]])
    assert texts == [*(pipeline(clip)["text"].strip() for clip in clips), ""]


@pytest.mark.parametrize(
    ("backend", "settings", "message"),
    [
        ("whisper", {"beam_size": 5, "num_beams": 2}, "are one setting"),
        ("whisper", {"ctc_weight": 0.3}, "no setting 'ctc_weight'; its settings are num_beams"),
        ("whisper", {"length_penalty": 2}, "set num_beams above 1"),
        ("whisper", {"num_beams": 2.5}, "must be a whole number"),
        ("whisper", {"num_beams": True}, "must be a whole number"),
        ("whisper", {"language": "cn"}, "no language 'cn'"),
        ("whisper", {"temperature": 0.5}, "cannot be reproduced"),
        ("whisper", {"prompt": "word " * 300}, "reads only 223"),
        ("whisper", {"prompt": "<|zh|>"}, "prompt cannot be used"),
        ("whisper", {"max_new_tokens": 448}, "at most 443"),
        ("wav2vec2", {"beam_size": 5}, "decoded greedily"),
        ("faster", {"lm_weight": 0.5}, "no setting 'lm_weight'"),
        ("faster", {"beam_size": 1, "length_penalty": 2}, "set beam_size above 1"),
        ("faster", {"language": "cn"}, "no language 'cn'"),
        ("faster", {"hotwords": ["word"] * 300}, "reads only 223"),
        ("faster", {"hotwords": "gone.txt"}, "cannot read gone.txt"),
        ("faster", {"compute_type": "int3"}, "int3"),
    ],
    indirect=["backend"],
)
def test_refusals(backend, settings, message):
    with pytest.raises(InputError, match=message):
        backend.configure(settings)


@pytest.mark.skipif("HF_HUB_OFFLINE" in os.environ, reason="downloads a model")
def test_the_first_download_leaves_the_fingerprint_as_it_was(whisper, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    model = parse_model(WHISPER)
    before = model.fingerprint()
    assert not list(tmp_path.rglob("*.safetensors"))
    assert model.load().checkpoint.folder.is_relative_to(tmp_path)
    assert model.fingerprint() == before


def test_other_libraries_names_reach_whisper_under_its_own(whisper, faster):
    whisper.configure({"beam_size": 3, "hotwords": "kine"})
    assert (whisper.options["num_beams"], sorted(whisper.options)) == (
        3,
        ["num_beams", "prompt_ids"],
    )
    faster.configure({"num_beams": 3, "context": "kine"})
    assert faster.options == {"beam_size": 3, "hotwords": "kine", "temperature": 0}


def test_a_ctc_model_takes_no_hotwords(wav2vec2):
    with pytest.raises(InputError, match="cannot take hotwords"):
        parse_model(WAV2VEC2).hotword_settings(["kine"])


def test_models_that_cannot_be_used_are_refused(wav2vec2, tmp_path):
    import transformers

    model = parse_model(f"transformers:{tmp_path}")
    with pytest.raises(InputError, match=r"needs its config\.json"):
        model.load()
    with pytest.raises(InputError, match="no device 'cuda:99'"):
        model.load("cuda:99")
    with pytest.raises(InputError, match=r"has no model\.bin|needs the extra"):
        parse_model(f"faster-whisper:{tmp_path}").load()

    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="custom code"):
        model.load()
    assert not (tmp_path / "ran").exists()

    small = {"hidden_size": 48, "num_hidden_layers": 1, "intermediate_size": 8, "conv_dim": [8] * 7}
    headless = transformers.Wav2Vec2Model(transformers.Wav2Vec2Config(**small))
    for part in (headless, wav2vec2.checkpoint.extractor, wav2vec2.checkpoint.tokenizer):
        part.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="no weights for 'lm_head"):
        model.load()


def test_a_downloaded_model_runs_without_a_request_or_any_output(whisper):
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        do_HEAD = do_POST = do_GET

    code = (
        "import numpy; from misheard.recognition.backends.models import parse_model\n"
        f"model = parse_model({WHISPER!r}); model.fingerprint()\n"
        "model.load().decode([numpy.zeros(800, 'float32')])"
    )
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        variables = {**os.environ, "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        done = subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True)
        hub.shutdown()
    assert (done.returncode, done.stdout, done.stderr, requests) == (0, b"", b"", [])
