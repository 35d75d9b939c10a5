"""FunASR itself, running tiny untrained models."""

import json
import logging
import shutil
from pathlib import Path

import numpy as np
import pytest
from tiny_models import funasr_model, read_clips

from misheard import InputError
from misheard.recognition.backends.models import parse_model

pytestmark = pytest.mark.slow
SEARCH = {"decoding_ctc_weight": 0.5}
SLOW_SEARCH = "Branchformer", "SANM", "EParaformer", "Transducer", "BAT"
WIDE = {"beam_size": 25}  # wide enough to hold early endings, among which the penalty chooses


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pytest.importorskip("funasr")
    root = tmp_path_factory.mktemp("funasr")
    return lambda kind: root / kind if (root / kind).exists() else funasr_model(root / kind, kind)


@pytest.fixture
def load(folder):
    return lambda kind: parse_model(f"funasr:{folder(kind)}").load()


@pytest.fixture
def clips(data):
    clips, _ = read_clips(data / "audio" / "mandarin", 3)
    return [clip[: 24000 + 3001 * place] for place, clip in enumerate(clips)]


def directly(folder, clips, **settings):
    """A fresh model and a call for each clip, as FunASR's own examples have it."""
    from funasr import AutoModel

    auto = AutoModel(
        model=str(folder),
        disable_update=True,
        disable_pbar=True,
        frontend_conf={"dither": 0},
        ncpu=1,
    )
    return [auto.generate(clip, **settings)[0]["text"] for clip in clips]


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("Paraformer", [SEARCH, {**SEARCH, **WIDE}, {**SEARCH, **WIDE, "penalty": 50}]),
        ("BiCifParaformer", [SEARCH]),
        (
            "ContextualParaformer",
            [{"hotword": words, "clas_scale": 30} for words in ("京", "语 音")],
        ),
        ("SeacoParaformer", [{"hotword": "京 海"}]),
        ("Branchformer", [{"decoding_ctc_weight": 0.9}, WIDE, {**WIDE, "penalty": 50}]),
        ("EParaformer", [SEARCH]),
        ("SANM", [{"decoding_ctc_weight": 0.9}]),
        ("CTC", []),
        ("Transducer", [{"beam_size": 1}]),
        ("BAT", []),
        ("SenseVoiceSmall", [{"language": "zh"}, {"use_itn": True}]),
        ("UniASR", [{"beam_size": 1}, {"decoding_model": "fast"}, {"token_num_relax": 0}]),
    ],
)
def test_each_change_of_settings_gives_what_a_fresh_model_gives(kind, changes, load, folder, clips):
    backend, seen = load(kind), []
    clips = [clips[0][8000:16000]] if kind in SLOW_SEARCH else clips
    for settings in [{}, *changes, {}]:
        backend.configure(settings)
        seen.append(tuple(backend.decode(clips)))
        assert list(seen[-1]) == directly(folder(kind), clips, **settings)
    assert len(set(seen)) == len(changes) + 1


@pytest.mark.parametrize(
    ("kind", "settings"),
    [("Paraformer", {}), ("Paraformer", SEARCH), ("ContextualParaformer", {"hotword": "北京"})],
)
def test_text_does_not_depend_on_the_batch(kind, settings, load, clips):
    backend = load(kind)
    backend.configure(settings)
    batch = [clip[:length] for clip in clips for length in (0, 100, 3000, 7000, 11000, None)]
    assert backend.together
    assert backend.decode(batch) == [backend.decode([clip])[0] for clip in batch]


@pytest.mark.parametrize(
    ("kind", "settings"), [("Paraformer", SEARCH), ("Branchformer", {}), ("UniASR", {})]
)
def test_an_n_best_list_starts_with_the_text_and_falls_in_score(kind, settings, load, clips):
    backend, batch = load(kind), [clip[8000:16000] for clip in clips[:2]]
    backend.configure({**settings, "beam_size": 4, "nbest": 3})
    found = backend.decode(batch)
    backend.configure({**settings, "beam_size": 4})
    assert backend.decode(batch) == [x.text for x in found] == [x.nbest[0].text for x in found]
    for each in found:
        scores = [candidate.score for candidate in each.nbest]
        assert (1 < len(scores) <= 3, scores) == (True, sorted(scores, reverse=True))


@pytest.mark.parametrize("settings", [{}, SEARCH])
def test_a_clip_without_a_token_keeps_its_place(settings, load, clips):
    backend = load("Paraformer")
    backend.configure(settings)
    backend.model.predictor.cif_output.bias.data -= 2
    silent = clips[0][:100]
    assert backend.decode([silent, silent]) == ["", ""]
    assert backend.decode([silent, clips[0]]) == ["", *backend.decode(clips[:1])] != ["", ""]


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        ("Paraformer", {"length_penalty": 1}, "penalty would have no effect"),
        ("Paraformer", {"lm_weight": 0.3}, "no language model"),
        ("Paraformer", {"beam_size": 5}, "set decoding_ctc_weight above 0"),
        ("Paraformer", {**SEARCH, "beam_size": "5"}, "must be a whole number"),
        ("Paraformer", {"hotwords": "北京"}, "only contextual and SeACo"),
        ("Paraformer", {"max_single_segment_time": 900}, "without vad_model"),
        ("ContextualParaformer", SEARCH, "no CTC head"),
        ("ContextualParaformer", {"hotword": "北京 广州"}, "cannot spell the hotwords '广州'"),
        ("ContextualParaformer", {"hotword": "gone.txt"}, "cannot read gone.txt"),
        ("ContextualParaformer", {"clas_scale": 2}, "without hotword"),
        ("Branchformer", {"beam_size": 1, "penalty": 1}, "set beam_size above 1"),
        ("ParaformerStreaming", {"chunk_size": 10}, r"such as \[0, 10, 5\]"),
        ("UniASR", SEARCH, "no setting 'decoding_ctc_weight'"),
        ("FsmnVADStreaming", {}, "is a FsmnVADStreaming model, not one of"),
    ],
)
def test_refusals(kind, settings, message, load):
    with pytest.raises(InputError, match=message):
        load(kind).configure(settings)


def test_other_libraries_names_reach_funasr_under_its_own(load):
    plain, contextual = load("Paraformer"), load("ContextualParaformer")
    plain.configure({"ctc_weight": 0.3, "num_beams": 2, "length_penalty": 1})
    assert plain.options == {"decoding_ctc_weight": 0.3, "beam_size": 2, "penalty": 1}
    contextual.configure({"hotwords": "北京"})
    assert Path(contextual.options["hotword"]).read_text() == "北 京\n"


def test_hotwords_in_any_form_are_spelled_out_and_never_fetched(load, folder, write):
    backend = load("ContextualParaformer")
    mined = parse_model(f"funasr:{folder('ContextualParaformer')}").hotword_settings(
        ["http", "北京"]
    )
    file = write("words.txt", "\ufeffhttp\r\n\r\n北京\r\n")
    for hotword in ("http 北京", "http，北京", ["http", "北 京"], file, mined["hotword"]):
        backend.configure({"hotword": hotword})
        assert Path(backend.options["hotword"]).read_text() == "http\n北 京\n"
    with pytest.raises(InputError, match="cannot take hotwords"):
        parse_model(f"funasr:{folder('Paraformer')}").hotword_settings(["北京"])


def test_vad_cuts_at_silence_and_can_be_changed(load, folder, clips):
    backend, vad = load("Paraformer"), {"vad_model": str(folder("FsmnVADStreaming"))}
    silence = np.zeros(64000, np.float32)
    batch = [np.concatenate([clips[0], silence, clips[1]]), silence]
    pieces = []
    for settings in (vad, {**vad, "max_single_segment_time": 700}, {}):
        backend.configure(settings)
        pieces.append([len(text.split()) for text in backend.decode(batch)])
    assert pieces[0] == [2, 0]
    assert pieces[1][0] > 2
    assert pieces[2] == [1, 1]
    with pytest.raises(ValueError, match="over 300 s; set vad_model"):
        backend.decode([np.zeros(301 * 16000, np.float32)])


def test_a_folder_cannot_run_code_write_files_or_swap_its_weights(
    folder, load, clips, write, capfd, tmp_path
):
    write("model.py", "open('ran', 'w')")
    other = funasr_model(tmp_path / "other", "BiCifParaformer")
    tuned = funasr_model(tmp_path / "tuned", "Paraformer")
    risky = {"trust_remote_code": True, "remote_code": "model.py", "output_dir": "out"}
    risky |= {"init_param": str(other / "model.pt"), "punc_model": str(other), "batch_size": 9}
    with (tuned / "config.yaml").open("a") as config:
        config.writelines(f"{key}: {json.dumps(value)}\n" for key, value in risky.items())
    capfd.readouterr()
    level = logging.getLogger().level
    backend = parse_model(f"funasr:{tuned}").load()
    assert backend.auto.kwargs["init_param"] == str(tuned / "model.pt")
    assert backend.decode(clips) == load("Paraformer").decode(clips)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.py", "other", "tuned"]
    assert (capfd.readouterr().out, logging.getLogger().level) == ("", level)


def test_weights_that_do_not_fit_are_refused(folder, tmp_path):
    model = parse_model(f"funasr:{funasr_model(tmp_path, 'Paraformer')}")
    shutil.copy(folder("FsmnVADStreaming") / "model.pt", tmp_path)
    with pytest.raises(InputError, match=r"no weights for 'encoder\."):
        model.load()
    (tmp_path / "model.pt").write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(InputError, match="cannot load"):
        model.load()


@pytest.mark.parametrize("length", [None, 19200, 19300, 500])
def test_streaming_ends_with_the_librarys_text_for_each_setting(load, folder, clips, length):
    backend, clip, seen = load("ParaformerStreaming"), clips[0][:length], set()
    for settings in ({}, {"chunk_size": [0, 4, 2], "encoder_chunk_look_back": 4}, {}):
        backend.configure(settings)
        [found] = backend.decode([clip])
        whole = directly(folder("ParaformerStreaming"), [clip], is_final=True, **settings)
        assert [found.text] == whole
        partials = found.segments[0].partials
        assert all(found.text.startswith(each.text) for each in partials)
        assert partials[-1].time >= len(clip) / 16000
        seen.add(len(partials))
    assert len(seen) == (1 if length == 500 else 2)


def without(folder, kind, prefix):
    import torch

    weights = torch.load(funasr_model(folder, kind) / "model.pt")
    kept = {key: value for key, value in weights.items() if not key.startswith(prefix)}
    assert len(kept) < len(weights)
    torch.save(kept, folder / "model.pt")
    return parse_model(f"funasr:{folder}")


@pytest.mark.parametrize(
    ("kind", "prefix"),
    [
        ("Paraformer", "decoder.output_layer"),
        ("Paraformer", "predictor."),
        ("ContextualParaformer", "bias_encoder."),
        ("SeacoParaformer", "hotword_output_layer."),
        ("Branchformer", "ctc."),
    ],
)
def test_no_part_runs_on_random_weights(folder, tmp_path, kind, prefix):
    with pytest.raises(InputError, match=f"no weights for '{prefix}"):
        without(tmp_path, kind, prefix).load()


def test_a_paraformer_without_its_ctc_weights_is_greedy(load, clips, tmp_path):
    backend = without(tmp_path, "Paraformer", ("ctc.", "decoder.embed.")).load()
    assert backend.decode(clips) == load("Paraformer").decode(clips)
    with pytest.raises(InputError, match=r"no CTC head.*you can tune vad_model"):
        backend.configure(SEARCH)


@pytest.mark.parametrize("kind", ["Paraformer", "BiCifParaformer", "SeacoParaformer"])
def test_words_are_timed_from_the_start_of_the_clip(load, folder, clips, kind):
    backend, vad = load(kind), {"vad_model": str(folder("FsmnVADStreaming"))}
    clip = np.concatenate([np.zeros(64000, np.float32), clips[0]])
    backend.configure(vad)
    [text] = backend.decode([clip])
    backend.configure({**vad, "word_timestamps": True})
    [found] = backend.decode([clip])
    words = found.segments[0].words
    assert "".join(found.text.split()) == "".join(text.split()) == "".join(w.text for w in words)
    assert 3 < words[0].start <= words[-1].end < len(clip) / 16000 + 0.3


def test_an_alias_is_found_in_modelscopes_cache(folder, load, clips, tmp_path, monkeypatch):
    repository = "iic--speech_paraformer-large_asr_nat-zh-cn-16k-common-vocab8404-pytorch"
    cached = funasr_model(tmp_path / "models" / repository / "snapshots" / "master", "Paraformer")
    files = {"init_param": "model.pt", "config": "config.yaml"}
    files |= {
        "tokenizer_conf": {"token_list": "tokens.json"},
        "frontend_conf": {"cmvn_file": "am.mvn"},
    }
    (cached / "configuration.json").write_text(json.dumps({"file_path_metas": files}))
    monkeypatch.setenv("MODELSCOPE_CACHE", str(tmp_path))
    compat = pytest.importorskip("modelscope_hub.compat")
    real = compat.snapshot_download
    monkeypatch.setattr(
        compat,
        "snapshot_download",
        lambda name, *, local_files_only: real(name, local_files_only=True),
    )
    model = parse_model("funasr:paraformer")
    assert model.fingerprint() == parse_model(f"funasr:{cached}").fingerprint()
    assert model.load().decode(clips) == load("Paraformer").decode(clips)
