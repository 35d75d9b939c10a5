"""Tiny untrained recognisers of several families, saved as transformers saves real ones.

Their text is nonsense. The chat templates are our own, and only stand in for the published ones.
"""

import base64
import json
import tempfile
from pathlib import Path

WORDS = [f"w{number}" for number in range(40)]
PLAIN = ["<unk>", "<s>", "<pad>", "</s>", "▁", *(f"▁{word}" for word in WORDS)]
SIZES = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
LAYER = {**SIZES, "num_hidden_layers": 1, "initializer_range": 0.5}
DECODER = {**LAYER, "num_key_value_heads": 2, "head_dim": 8}
CONFORMER = {**LAYER, "subsampling_conv_channels": 4, "num_mel_bins": 80}
CHAT = (
    "{% for turn in messages %}{% if turn.content is string %}{{ turn.content }}{% else %}"
    "{% for part in turn.content %}{% if part.type == 'audio' %}<|audio|>"
    "{% else %}{{ part.text }}{% endif %}{% endfor %}{% endif %}{% endfor %}"
)


def tokenizer(*special, kind="TokenizersBackend", **named):
    import tokenizers
    import transformers

    words = tokenizers.models.WordLevel({text: id for id, text in enumerate(PLAIN)}, "<unk>")
    inner = tokenizers.Tokenizer(words)
    inner.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    inner.decoder = tokenizers.decoders.Metaspace()
    inner.add_special_tokens([*PLAIN[:4], *special])
    ends = {"unk_token": "<unk>", "bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>"}
    return getattr(transformers, kind)(tokenizer_object=inner, **ends, extra_special_tokens=named)


def transducer(t, config, model, processor, extractor):
    words = tokenizer("<blank>", kind="ParakeetTokenizer")
    sizes = {"vocab_size": len(words), "blank_token_id": len(PLAIN), "decoder_hidden_size": 16}
    built = model(config(encoder_config=CONFORMER, pad_token_id=2, max_symbols_per_step=2, **sizes))
    built.generation_config.decoder_start_token_id = len(PLAIN)
    return built, processor(extractor(feature_size=80), words, decoder_type="rnnt")


def parakeet_rnnt(t):
    parts = t.ParakeetRNNTConfig, t.ParakeetForRNNT, t.ParakeetProcessor
    return transducer(t, *parts, t.ParakeetFeatureExtractor)


def nemotron(t):
    parts = t.Nemotron3_5AsrConfig, t.Nemotron3_5AsrForRNNT, t.Nemotron3_5AsrProcessor
    return transducer(t, *parts, t.NemotronAsrStreamingFeatureExtractor)


def canary(t):
    words = tokenizer("<|en|>", "<|de|>")
    decoder = {**DECODER, "vocab_size": len(words), "max_position_embeddings": 90}
    config = t.CanaryConfig(
        encoder_config={**CONFORMER, "model_type": "parakeet_encoder"},
        decoder_config=decoder,
        vocab_size=len(words),
        decoder_start_token_id=1,
        initializer_range=0.5,
        tie_word_embeddings=False,
    )
    template = "<s><|{{ messages[0].content[1].source_language }}|>"
    processor = t.CanaryProcessor(t.ParakeetFeatureExtractor(), words, template)
    return t.CanaryForConditionalGeneration(config), processor


def cohere(t):
    marks = "startofcontext startoftranscript emo:undefined en de pnc noitn notimestamp nodiarize"
    words = tokenizer(*(f"<|{mark}|>" for mark in marks.split()))
    encoder = {**CONFORMER, "model_type": "parakeet_encoder"}
    config = t.CohereAsrConfig(encoder_config=encoder, vocab_size=len(words), **DECODER)
    processor = t.CohereAsrProcessor(t.CohereAsrFeatureExtractor(feature_size=80), words)
    return t.CohereAsrForConditionalGeneration(config), processor


def moonshine(t):
    layers = {f"{part}_num_hidden_layers": 1 for part in ("encoder", "decoder")}
    heads = {f"{part}_num_attention_heads": 2 for part in ("encoder", "decoder")}
    config = t.MoonshineConfig(
        vocab_size=len(PLAIN),
        hidden_size=20,
        max_position_embeddings=30,
        initializer_range=0.5,
        **layers,
        **heads,
    )
    processor = t.Wav2Vec2Processor(t.Wav2Vec2FeatureExtractor(), tokenizer())
    return t.MoonshineForConditionalGeneration(config), processor


def seamless(t):
    words = tokenizer("__eng__", "__deu__")
    parts = "speech_encoder", "decoder"
    config = t.SeamlessM4Tv2Config(
        vocab_size=len(words),
        hidden_size=16,
        speech_encoder_intermediate_size=16,
        decoder_ffn_dim=16,
        initializer_range=0.5,
        tie_word_embeddings=False,
        **{f"{part}_layers": 1 for part in parts},
        **{f"{part}_attention_heads": 2 for part in parts},
    )
    model = t.SeamlessM4Tv2ForSpeechToText(config)
    model.generation_config = t.GenerationConfig(
        decoder_start_token_id=3,
        text_decoder_lang_to_code_id={"eng": len(PLAIN), "deu": len(PLAIN) + 1},
    )
    return model, t.SeamlessM4TProcessor(t.SeamlessM4TFeatureExtractor(), words)


def qwen3(t):
    marks = {"audio_token": "<|audio|>", "audio_bos_token": "<s>", "audio_eos_token": "</s>"}
    words = tokenizer("<|audio|>", **marks)
    encoder = {"encoder_layers": 1, "encoder_attention_heads": 2, "encoder_ffn_dim": 16}
    config = t.Qwen3ASRConfig(
        audio_config={**encoder, "d_model": 16, "output_dim": 16, "downsample_hidden_size": 4},
        text_config={**DECODER, "vocab_size": len(words), "model_type": "qwen3"},
        audio_token_id=len(PLAIN),
        pad_token_id=2,
        eos_token_id=3,
        tie_word_embeddings=False,
    )
    processor = t.Qwen3ASRProcessor(t.Qwen3ASRFeatureExtractor(), words, CHAT)
    return t.Qwen3ASRForConditionalGeneration(config), processor


def granite(t):
    words = tokenizer("<|audio|>")
    config = t.GraniteSpeechConfig(
        text_config={**DECODER, "vocab_size": len(words), "model_type": "granite"},
        encoder_config={"num_layers": 1, "hidden_dim": 16, "num_heads": 2},
        projector_config={**LAYER, "encoder_hidden_size": 16, "model_type": "blip_2_qformer"},
        audio_token_index=len(PLAIN),
        has_lora_adapter=False,
        tie_word_embeddings=False,
    )
    processor = t.GraniteSpeechProcessor(
        t.GraniteSpeechFeatureExtractor(), words, chat_template=CHAT
    )
    return t.GraniteSpeechForConditionalGeneration(config), processor


def voxtral(t):
    from mistral_common.tokens.tokenizers.tekken import Tekkenizer

    marks = {each["rank"]: each["token_str"] for each in Tekkenizer.DEPRECATED_SPECIAL_TOKENS}
    marks |= {24: "[AUDIO]", 25: "[BEGIN_AUDIO]", 34: "[TRANSCRIBE]"}
    special, size = 40, 40 + 128
    tekken = {
        "config": {
            "pattern": ".",
            "num_vocab_tokens": size - special,
            "default_vocab_size": size,
            "default_num_special_tokens": special,
            "version": "v7",
        },
        "vocab": [
            {"rank": byte, "token_bytes": base64.b64encode(bytes([byte])).decode(), "token_str": ""}
            for byte in range(size - special)
        ],
        "special_tokens": [
            {"rank": rank, "token_str": marks.get(rank, f"<SPECIAL_{rank}>"), "is_control": True}
            for rank in range(special)
        ],
        "audio": {
            "sampling_rate": 16000,
            "frame_rate": 12.5,
            "audio_encoding_config": {"num_mel_bins": 128, "hop_length": 160, "window_size": 400},
            "chunk_length_s": 30.0,
        },
    }
    path = Path(tempfile.mkdtemp(), "tekken.json")
    path.write_text(json.dumps(tekken))
    config = t.VoxtralConfig(
        audio_config={**LAYER, "intermediate_size": 64},
        text_config={**DECODER, "vocab_size": size, "model_type": "llama"},
        audio_token_id=24,
    )
    extractor = t.WhisperFeatureExtractor(feature_size=128)
    processor = t.VoxtralProcessor(extractor, t.MistralCommonBackend(path))
    return t.VoxtralForConditionalGeneration(config), processor


FAMILIES = {
    family.__name__: family
    for family in (parakeet_rnnt, nemotron, canary, cohere, moonshine, seamless, qwen3, granite)
}


def save(family, folder):
    """Save a model that never ends its text, and whose default length limit is five tokens."""
    import torch
    import transformers

    torch.manual_seed(0)
    model, processor = family(transformers)
    model.generation_config.max_new_tokens = 5
    model.generation_config.suppress_tokens = [0, 1, 2, 3, 4]
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder
