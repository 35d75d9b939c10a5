"""Small models for the back ends' tests, in each library's own format.

The FunASR models are untrained. Their text is nonsense, but it follows the audio and the settings.
"""

import json

TOKENS = ["<blank>", "<s>", "</s>", *"北京上海天气今明很好大小人工智能语音识别", "http", "<unk>"]
WIDTH = 32
BLOCKS = {"attention_heads": 2, "linear_units": 48, "num_blocks": 2}
ENCODER = {**BLOCKS, "output_size": WIDTH, "input_layer": "pe"}
DECODER = {**BLOCKS, "att_layer_num": 2, "kernel_size": 11, "sanm_shfit": 0}
PREDICTOR = {"idim": WIDTH, "l_order": 1, "r_order": 1, "tail_threshold": 0.45}
FRONTEND = {"fs": 16000, "n_mels": 80, "frame_length": 25, "frame_shift": 10}
CHUNKS = {
    "chunk_size": [20, 60],
    "stride": [10, 40],
    "pad_left": [5, 10],
    "encoder_att_look_back_factor": [0, 0],
    "decoder_att_look_back_factor": [0, 0],
}
COMMON = {
    "frontend": "WavFrontend",
    "frontend_conf": {**FRONTEND, "lfr_m": 7, "lfr_n": 6},
    "tokenizer": "CharTokenizer",
    "tokenizer_conf": {"unk_symbol": "<unk>", "split_with_space": True},
    "model_conf": {"ctc_weight": 0.3},
}
PARAFORMER = {
    **COMMON,
    "encoder": "SANMEncoder",
    "encoder_conf": ENCODER,
    "decoder": "ParaformerSANMDecoder",
    "decoder_conf": DECODER,
    "predictor": "CifPredictorV2",
    "predictor_conf": PREDICTOR,
}
TIMED = {
    **PARAFORMER,
    "predictor": "CifPredictorV3",
    "predictor_conf": {**PREDICTOR, "upsample_times": 3, "use_cif1_cnn": False},
}
SANM = {"encoder": "SANMEncoder", "encoder_conf": ENCODER}
TRANSDUCER = {
    **COMMON,
    **SANM,
    "decoder": "rnnt_decoder",
    "decoder_conf": {"embed_size": WIDTH, "hidden_size": WIDTH},
    "joint_network": "joint_network",
    "joint_network_conf": {"joint_space_size": WIDTH},
    "model_conf": {},
}
CONFIGS = {
    "Paraformer": PARAFORMER,
    "BiCifParaformer": TIMED,
    "ParaformerStreaming": {
        **PARAFORMER,
        "frontend": "WavFrontendOnline",
        "encoder": "SANMEncoderChunkOpt",
        "encoder_conf": {**ENCODER, **CHUNKS, "input_layer": "pe_online"},
        "decoder_conf": {**DECODER, "sanm_shfit": 5},
        "model_conf": {"ctc_weight": 0.0},
    },
    "ContextualParaformer": {
        **PARAFORMER,
        "decoder": "ContextualParaformerDecoder",
        "model_conf": {"ctc_weight": 0.0, "inner_dim": WIDTH},
    },
    "SeacoParaformer": {
        **TIMED,
        "seaco_decoder": "ParaformerSANMDecoder",
        "seaco_decoder_conf": {**DECODER, "use_output_layer": False, "wo_input_layer": True},
        "model_conf": {"ctc_weight": 0.0, "inner_dim": WIDTH, "NO_BIAS": 3},
    },
    "Branchformer": {
        **COMMON,
        "frontend_conf": {**FRONTEND, "lfr_m": 1, "lfr_n": 1},
        "encoder": "BranchformerEncoder",
        "encoder_conf": {"output_size": WIDTH, "num_blocks": 1, "cgmlp_linear_units": 48},
        "decoder": "TransformerDecoder",
        "decoder_conf": BLOCKS,
    },
    "EParaformer": {
        **PARAFORMER,
        "predictor": "PifPredictor",
        "predictor_conf": {"idim": WIDTH, "l_order": 1, "r_order": 1, "sigma_heads": 2},
    },
    "SANM": {**COMMON, **SANM, "decoder": "FsmnDecoder", "decoder_conf": DECODER},
    "CTC": {**COMMON, **SANM, "encoder": "SenseVoiceEncoderSmall", "model_conf": {}},
    "Transducer": TRANSDUCER,
    "BAT": TRANSDUCER,
    "SenseVoiceSmall": {
        **COMMON,
        "encoder": "SenseVoiceEncoderSmall",
        "encoder_conf": {**ENCODER, "tp_blocks": 1},
        "model_conf": {},
    },
    "UniASR": {
        **COMMON,
        "stride_conv": "stride_conv1d",
        "stride_conv_conf": {"kernel_size": 2, "stride": 2, "pad": [0, 1]},
        **{
            key: value
            for n in ("", "2")
            for key, value in {
                f"encoder{n}": "SANMEncoderChunkOpt",
                f"encoder{n}_conf": {**ENCODER, **CHUNKS},
                f"decoder{n}": "FsmnDecoderSCAMAOpt",
                f"decoder{n}_conf": {**DECODER, "concat_embeds": True, "sanm_shfit": 5},
                f"predictor{n}": "CifPredictorV2",
                f"predictor{n}_conf": {**PREDICTOR, "tail_threshold": 0.0},
            }.items()
        },
    },
    "FsmnVADStreaming": {
        "frontend": "WavFrontendOnline",
        "frontend_conf": {**FRONTEND, "lfr_m": 5, "lfr_n": 1},
        "model_conf": {"decibel_thres": -55.0},  # untrained, it takes any sound for speech
        "encoder": "FSMN",
        "encoder_conf": {
            **dict.fromkeys(["input_affine_dim", "linear_dim", "proj_dim", "output_affine_dim"], 8),
            "input_dim": 400,
            "output_dim": 248,
            "fsmn_layers": 1,
            "lorder": 20,
            "rorder": 0,
            "lstride": 1,
            "rstride": 0,
        },
    },
}


def funasr_model(folder, kind, **changes):
    import torch
    from funasr.register import tables

    config = {"model": kind, **CONFIGS[kind], **changes}
    torch.manual_seed(0)
    size = 80 * config["frontend_conf"]["lfr_m"]
    sizes = {"input_size": size, "vocab_size": len(TOKENS)}
    model = tables.model_classes[kind](**config, **config["model_conf"], **sizes)
    if hasattr(model, "joint_network"):  # or the likeliest text is always the empty one
        model.joint_network.lin_out.weight.data *= 12
        model.joint_network.lin_dec.weight.data *= 12
        model.joint_network.lin_out.bias.data[0] = 0
    folder.mkdir(parents=True, exist_ok=True)
    torch.save(model.state_dict(), folder / "model.pt")
    (folder / "config.yaml").write_text(
        "".join(f"{key}: {json.dumps(value)}\n" for key, value in config.items())
    )
    if "tokenizer" in config:
        (folder / "tokens.json").write_text(json.dumps(TOKENS))
        # Centre the features, as a trained model's statistics would.
        row = "<LearnRateCoef> 0 [ {} ]".format
        shift, scale = row(" ".join(["-12"] * size)), row(" ".join(["0.3"] * size))
        (folder / "am.mvn").write_text(f"<AddShift> 0 0\n{shift}\n<Rescale> 0 0\n{scale}\n")
    return folder


def converted_whisper(folder):
    from ctranslate2.converters import TransformersConverter

    files = ["tokenizer.json", "preprocessor_config.json"]
    TransformersConverter("openai/whisper-tiny", copy_files=files).convert(str(folder), force=True)
    return folder


def read_clips(folder, count):
    """The smallest clips in a folder of the public test sets, with their references."""
    import soundfile

    texts = dict(line.split(None, 1) for line in (folder / "ref.txt").read_text().splitlines())
    paths = [path for path in folder.iterdir() if path.stem in texts]
    paths = sorted(paths, key=lambda path: (path.stat().st_size, path.name))[:count]
    return [soundfile.read(p, dtype="float32")[0] for p in paths], [texts[p.stem] for p in paths]
