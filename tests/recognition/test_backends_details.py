"""Words, N-best lists and unusual checkpoints, with transformers and faster-whisper themselves."""

import json
import shutil

import numpy as np
import pytest
from tiny_models import converted_whisper, read_clips

from misheard import InputError
from misheard.recognition.backends.models import parse_model
from misheard.recognition.backends.timed_tokens import Token, words_of

WHISPER = "transformers:openai/whisper-tiny"
slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([b" the", b" c", b"at", b",", b" sat"], [("the", 0, 1), ("cat,", 1, 4), ("sat", 4, 5)]),
        ([b" ", b"A", b"B", b" ", b" ", b"C", b" "], [("AB", 1, 3), ("C", 5, 6)]),
        (
            ["我们".encode(), b"\xe5", b"\xa5", b"\xbd", "。".encode(), b"o", b"k"],
            [("我们", 0, 1), ("好。", 1, 5), ("ok", 5, 7)],
        ),
        ([b" caf", b"\xc3", b"\xa9", b"s", b" \xc3", b"\xa0"], [("cafés", 0, 4), ("à", 4, 6)]),
    ],
)
def test_tokens_are_joined_into_words(pieces, expected):
    tokens = [Token(number, number, number + 1) for number in range(len(pieces))]
    words = words_of(tokens, lambda ids: b"".join(pieces[i] for i in ids).decode(errors="replace"))
    assert [word[:3] for word in words] == expected


@pytest.fixture(scope="module")
def transformers():
    return pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def whisper(transformers):
    return parse_model(WHISPER).load("cpu")


@pytest.fixture(scope="module")
def faster(transformers, tmp_path_factory):
    pytest.importorskip("faster_whisper")
    folder = converted_whisper(tmp_path_factory.mktemp("converted"))
    return parse_model(f"faster-whisper:{folder}").load("cpu")


@pytest.fixture
def english(data):
    return read_clips(data / "audio" / "librispeech-test-other", 14)[0]


def decode(recognizer, clip, **settings):
    recognizer.configure(settings)
    return recognizer.decode([clip])[0]


def words(hypothesis):
    return [word for segment in hypothesis.segments for word in segment.words]


def require_the_pipelines_words(transformers, recognizer, clip, within):
    folder = str(recognizer.checkpoint.folder)
    pipeline = transformers.pipeline("automatic-speech-recognition", folder, device="cpu")
    options = {"num_beams": 1} if recognizer.checkpoint.is_whisper else {}
    expected = pipeline(clip, return_timestamps="word", **options)["chunks"]
    found = decode(recognizer, clip, word_timestamps=True)
    assert found.text == decode(recognizer, clip)
    assert [word.text for word in words(found)] == [each["text"].strip() for each in expected]
    times = np.array([each["timestamp"] for each in expected])
    assert np.array([word[1:3] for word in words(found)]) == pytest.approx(times, abs=within)
    return words(found)


@slow
def test_ctc_words_have_the_librarys_times(transformers, english):
    recognizer = parse_model("transformers:facebook/wav2vec2-base-960h").load("cpu")
    found = require_the_pipelines_words(transformers, recognizer, english[5], 0.03)
    assert all(0.3 < word.confidence <= 1 for word in found)


@slow
def test_whispers_words_have_the_librarys_times(transformers, whisper, english):
    require_the_pipelines_words(transformers, whisper, english[5], 0.01)


@slow
@pytest.mark.parametrize("library", ["whisper", "faster"])
def test_words_follow_a_long_clip_and_a_prompt(request, library, english, data):
    recognizer, settings = request.getfixturevalue(library), {"beam_size": 1, "prompt": "Pharaoh"}
    long, mandarin = np.concatenate(english), read_clips(data / "audio" / "mandarin", 1)[0][0]
    assert len(long) > 31 * 16000
    for clip in (long, mandarin):
        found = decode(recognizer, clip, word_timestamps=True, **settings)
        assert "".join(word.text for word in words(found)) == found.text.replace(" ", "")
        assert len(words(found)) > 3
        assert words(found)[-1].end == pytest.approx(len(clip) / 16000, abs=1.5)


@slow
@pytest.mark.parametrize(
    "settings", [{}, {"prompt": "Kine", "language": "en", "length_penalty": 2}]
)
def test_whispers_n_best_list_starts_with_its_text_and_has_log_probabilities(
    whisper, english, settings
):
    found = decode(whisper, english[5], nbest=3, **settings)
    assert found.text == found.nbest[0].text == decode(whisper, english[5], num_beams=3, **settings)
    assert len({each.text for each in found.nbest}) == 3
    # The texts' probabilities are most of the whole, and cannot be more.
    assert 0.01 < sum(np.exp(each.score) for each in found.nbest) <= 1


@slow
def test_a_whisper_folder_needs_no_generation_config(whisper, data, tmp_path):
    folder = shutil.copytree(whisper.checkpoint.folder, tmp_path / "tuned")
    (folder / "generation_config.json").unlink()
    bare = parse_model(f"transformers:{folder}").load("cpu")
    clip = np.concatenate(read_clips(data / "audio" / "mandarin", 3)[0])
    for settings in ({}, {"language": "zh"}):
        assert decode(bare, clip, **settings) == decode(whisper, clip, **settings)
    with pytest.raises(InputError, match="alignment_heads"):
        bare.configure({"word_timestamps": True})


@slow
def test_hotwords_and_earlier_text_share_half_of_a_window(faster, english, monkeypatch):
    lengths, generate = [], faster.model.generate_with_fallback
    monkeypatch.setattr(
        faster.model,
        "generate_with_fallback",
        lambda output, prompt, *rest: (
            lengths.append(len(prompt)) or generate(output, prompt, *rest)
        ),
    )
    decode(faster, np.concatenate(english), hotwords=["word"] * 110, beam_size=1, language="en")
    assert (len(lengths) > 1, max(lengths)) == (True, 1 + 223 + 3)


SMALL = {
    "hidden_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 8,
}
CONVOLUTIONS = {**SMALL, "conv_dim": [8] * 7}


def tiny_ctc(transformers, folder, vocabulary, **config):
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    language = {"target_lang": "eng"} if "eng" in vocabulary else {}
    tokenizer = transformers.Wav2Vec2CTCTokenizer(str(folder / "vocab.json"), **language)
    model = transformers.Wav2Vec2ForCTC(
        transformers.Wav2Vec2Config(vocab_size=5, **CONVOLUTIONS, **config)
    )
    for part in (model, tokenizer, transformers.Wav2Vec2FeatureExtractor()):
        part.save_pretrained(folder)
    return model


def vocabulary(letters):
    return {token: n for n, token in enumerate(["<pad>", "<s>", "</s>", "<unk>", *letters])}


@slow
def test_mms_takes_its_language(transformers, english, tmp_path):
    import safetensors.torch
    import torch

    languages = {"eng": vocabulary("e"), "fra": vocabulary("af")}
    model = tiny_ctc(
        transformers, tmp_path, languages, adapter_attn_dim=4, do_stable_layer_norm=True
    )
    adapter = {name: value.detach().clone() for name, value in model._get_adapters().items()}
    adapter |= {"lm_head.weight": torch.zeros(6, 32), "lm_head.bias": torch.arange(6.0)}
    safetensors.torch.save_file(adapter, tmp_path / "adapter.fra.safetensors")
    recognizer = parse_model(f"transformers:{tmp_path}").load("cpu")
    before = decode(recognizer, english[0])
    assert decode(recognizer, english[0], target_lang="fra") == "f"
    assert decode(recognizer, english[0]) == before != "f"
    with pytest.raises(InputError, match="no language 'deu'; it has 'eng', 'fra'"):
        recognizer.configure({"target_lang": "deu"})


@slow
def test_ctc_text_has_no_special_tokens_and_keeps_double_letters(transformers, tmp_path):
    tiny_ctc(transformers, tmp_path, vocabulary("a"))
    recognizer = parse_model(f"transformers:{tmp_path}").load("cpu")
    frames = [(token, 1.0) for token in (1, 4, 4, 0, 4, 3, 2)]
    recognizer._alone = lambda clip: frames
    assert recognizer.decode([np.zeros(16000, "float32")]) == ["aa"]


@slow
def test_a_models_own_language_model_is_not_skipped_silently(transformers, tmp_path):
    tiny_ctc(transformers, tmp_path, vocabulary("a"))
    (tmp_path / "alphabet.json").write_text("{}")
    recognizer = parse_model(f"transformers:{tmp_path}").load("cpu")
    with pytest.raises(InputError, match="set language_model=false"):
        recognizer.configure({})
    recognizer.configure({"language_model": False})


@slow
def test_every_ctc_family_keeps_the_frames_of_a_whole_long_clip(transformers):
    from types import SimpleNamespace

    import torch

    from misheard.recognition.backends.transformers_ctc import Ctc

    extractors = transformers.FEATURE_EXTRACTOR_MAPPING
    clip = np.random.default_rng(0).normal(0, 0.1, 45 * 16000).astype("float32")
    for kind in transformers.MODEL_FOR_CTC_MAPPING:
        config = kind()
        for part in (config, *(getattr(config, name) for name in config.sub_configs)):
            for name, value in {**CONVOLUTIONS, "num_key_value_heads": 2, "head_dim": 16}.items():
                if hasattr(part, name):
                    setattr(part, name, [8] * len(part.conv_dim) if name == "conv_dim" else value)
        config.vocab_size = 8
        model = transformers.AutoModelForCTC.from_config(config).eval()
        is_bert = config.model_type == "wav2vec2-bert"
        usual = (
            transformers.SeamlessM4TFeatureExtractor
            if is_bert
            else transformers.Wav2Vec2FeatureExtractor
        )
        try:
            extractor = (usual if is_bert else extractors.get(kind, usual))()
        except ImportError:  # Granite's needs torchaudio
            assert config.model_type.startswith("granite")
            continue
        parts = {"config": config, "model": model, "extractor": extractor, "device": "cpu"}
        recognizer = Ctc.__new__(Ctc)
        recognizer.checkpoint = SimpleNamespace(**parts)
        with torch.inference_mode():
            whole, pieces = len(recognizer._alone(clip)), len(recognizer._in_pieces(clip))
        assert pieces == pytest.approx(whole, abs=1), kind
