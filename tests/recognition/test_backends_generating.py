"""Transducers, encoder-decoders and speech language models: Parakeet, and tiny untrained ones."""

import json
from itertools import pairwise

import numpy as np
import pytest
from tiny_models import read_clips
from tiny_transformers import FAMILIES, WORDS, save, voxtral

import misheard
from misheard import InputError
from misheard.recognition.backends import hubs, transformers_generating
from misheard.recognition.backends.models import parse_model
from misheard.recognition.waveforms import RATE, cut_at_pauses

pytestmark = pytest.mark.slow
NEEDED = {"cohere": {"language": "en"}, "seamless": {"language": "eng"}}


def noise(seconds):
    return np.random.default_rng(0).normal(0, 0.1, int(seconds * RATE)).astype("float32")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pytest.importorskip("transformers")
    root = tmp_path_factory.mktemp("transformers")

    def model(family):
        if family == "granite":
            pytest.importorskip("torchaudio")
        folder = (
            root / family if (root / family).exists() else save(FAMILIES[family], root / family)
        )
        return parse_model(f"transformers:{folder}")

    return model


def heard(recognizer, clips, **settings):
    recognizer.configure(settings)
    return recognizer.decode(clips)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_writes_only_its_text_whatever_the_batch_or_default_limit(model, family):
    recognizer, clips = model(family).load(), [noise(1.5), noise(0.6), noise(0)]
    texts = heard(recognizer, clips, **NEEDED.get(family, {}))
    assert texts == [recognizer.decode([clip])[0] for clip in clips]
    assert len(texts[0].split()) > 10
    assert set(" ".join(texts).split()) <= set(WORDS)


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("nemotron", {"language": "de-DE"}),
        ("cohere", {"language": "de"}),
        ("seamless", {"language": "deu"}),
        ("moonshine", {"beam_size": 3}),
        ("granite", {"hotwords": ["w1", "w2"]}),
        ("qwen3", {"language": "de"}),
        ("qwen3", {"hotwords": ["w1", "w2"]}),
    ],
)
def test_a_setting_changes_the_text(model, family, settings):
    recognizer, clips = model(family).load(), [noise(0.5)]
    assert heard(recognizer, clips, **settings) != heard(
        recognizer, clips, **NEEDED.get(family, {})
    )


def test_canary_is_told_the_language_under_its_own_name(model):
    recognizer = model("canary").load()
    recognizer.configure({"language": "de"})
    [prompt] = recognizer.request.inputs([noise(1)], recognizer.options)["decoder_input_ids"]
    assert recognizer.checkpoint.tokenizer.decode(prompt).endswith("<|de|>")


def test_voxtral_is_asked_through_its_own_tokenizer(tmp_path):
    pytest.importorskip("mistral_common")
    recognizer = parse_model(f"transformers:{save(voxtral, tmp_path)}").load()
    [text] = heard(recognizer, [noise(0.3)], language="de")
    [prompt] = recognizer.request.inputs([noise(1)], recognizer.options)["input_ids"]
    assert "lang:de" in recognizer.checkpoint.tokenizer.decode(prompt)
    assert (len(text) > 10, "lang:" in text) == (True, False)


def test_a_language_models_prompt_is_no_part_of_the_text(model):
    [text] = heard(model("qwen3").load(), [noise(1)], prompt="w1 w2 w3 w4", max_new_tokens=2)
    assert 0 < len(text.split()) <= 2


def test_a_long_clip_is_heard_in_pieces_that_leave_nothing_out(model, monkeypatch):
    monkeypatch.setattr(transformers_generating, "LONGEST", 4 * RATE)
    clip = noise(6)
    clip[3 * RATE : 3 * RATE + RATE // 3] = 0
    (_, first), (start, second) = cut_at_pauses(clip, 4 * RATE)
    assert 3.1 < start / RATE < 3.25
    assert np.array_equal(np.concatenate([first, second]), clip)
    whole, *parts = heard(model("moonshine").load(), [clip, first, second], max_new_tokens=20)
    assert whole == " ".join(parts)


@pytest.mark.parametrize(
    ("family", "settings", "message"),
    [
        ("cohere", {}, "must be told what is spoken"),
        ("seamless", {}, "must be told what is spoken"),
        ("seamless", {"language": "xx"}, "cannot run with these settings"),
        ("canary", {"language": "xx"}, "cannot run with these settings"),
        ("moonshine", {"word_timestamps": True}, "no setting 'word_timestamps'"),
        ("moonshine", {"length_penalty": 2}, "set num_beams above 1"),
        ("parakeet_rnnt", {"beam_size": 2}, "no setting 'beam_size'"),
    ],
)
def test_refusals(model, family, settings, message):
    with pytest.raises(InputError, match=message):
        model(family).load().configure(settings)


def test_only_a_model_with_a_prompt_takes_hotwords(model):
    assert model("qwen3").hotword_settings(["w1"]) == {"hotwords": ["w1"]}
    with pytest.raises(InputError, match="cannot take hotwords"):
        model("canary").hotword_settings(["w1"])


@pytest.mark.parametrize("kind", ["bert", "dia"])
def test_a_model_that_is_no_recogniser_is_refused_before_its_weights(kind, tmp_path, monkeypatch):
    pytest.importorskip("transformers")
    (tmp_path / "config.json").write_text(json.dumps({"model_type": kind}))
    asked = []
    monkeypatch.setattr(
        hubs.Folder, "complete", lambda self, weights=True: asked.append(weights) or self.path
    )
    with pytest.raises(InputError, match=f"is a {kind} model"):
        parse_model(f"transformers:{tmp_path}").load()
    assert asked == [False]


def test_parakeet_gives_text_and_word_times_in_short_and_long_clips(data, monkeypatch):
    pytest.importorskip("transformers")
    clips, texts = read_clips(data / "audio" / "librispeech-test-other", 3)
    recognizer = parse_model("transformers:nvidia/parakeet-tdt-0.6b-v3").load()
    short = heard(recognizer, clips)
    assert short == [recognizer.decode([clip])[0] for clip in clips]
    assert misheard.wer(texts, short) < 0.15
    monkeypatch.setattr(transformers_generating, "LONGEST", 6 * RATE)
    joined = np.concatenate([part for clip in clips for part in (clip, np.zeros(RATE, "float32"))])
    [long] = heard(recognizer, [joined], word_timestamps=True)
    words = long.segments[0].words
    assert misheard.wer(" ".join(texts), long.text) < 0.15
    assert [word.text for word in words] == long.text.split()
    assert all(first.start <= second.start for first, second in pairwise(words))
    assert 6 < words[-1].start < words[-1].end <= len(joined) / RATE
