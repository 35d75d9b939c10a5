"""Find a FunASR model, and build it through AutoModel with its risky defaults off."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Collection
from contextlib import redirect_stdout
from typing import Any

from misheard.errors import InputError, examples
from misheard.recognition.backends import hubs
from misheard.recognition.backends.libraries import library, loading, torch_device
from misheard.recognition.backends.protocol import ModelName

CONTEXTUAL = "ContextualParaformer", "SeacoParaformer"

# A folder's config.yaml could otherwise run code, fetch more models or write files.
SAFE = {
    "trust_remote_code": False,
    "disable_update": True,
    "check_latest": False,
    "disable_pbar": True,
    "log_level": "WARNING",
    "ignore_init_mismatch": False,
    **dict.fromkeys(["vad_model", "punc_model", "spk_model", "output_dir", "hotword"]),
    "nbest": 1,
    "batch_size": 1,
}


def build(source: ModelName, device: str | None, classes: Collection[str], **overrides: Any) -> Any:
    """Load the model as an AutoModel. A model whose class is not in `classes` is refused."""
    name = f"funasr:{source}"
    with loading(name):
        funasr, torch = library("funasr", "funasr"), library("torch", "funasr")
        device = torch_device(torch, device)
        folder = locate(source).complete()
        if not (folder / "config.yaml").is_file():
            raise InputError(f"{name} has no config.yaml; give the folder of a FunASR model")
        reader = library("funasr.download.download_model_from_hub", "funasr")
        config = reader.download_model(model=str(folder), **SAFE)
        if config["model"] not in classes:
            raise InputError(
                f"{name} is a {config['model']} model, not one of {', '.join(classes)}; "
                "try it with transformers:, or call it from a function, with python:MODULE:FUNCTION"
            )
        # After fine-tuning, the configuration still names the weights that training began with.
        if not str(config.get("init_param")).startswith(f"{folder}{os.sep}"):
            config["init_param"] = str(folder / "model.pt")
        if not os.path.isfile(config["init_param"]):
            raise InputError(f"{name} has no weights; its folder needs a model.pt")
        config.setdefault("model_conf", {})
        config.setdefault("frontend_conf", {})["dither"] = 0.0  # random noise, on by default
        config.update(overrides, device=device, ncpu=torch.get_num_threads())
        with redirect_stdout(io.StringIO()) as printed:
            auto = funasr.AutoModel(**config)
    # The library leaves missing weights at random, and only prints their names.
    missing = re.findall(r"miss key in ckpt: ([^,]+)", printed.getvalue())
    if "Paraformer" in config["model"]:
        if any(key.startswith("ctc.") for key in missing):
            auto.model.ctc = None  # it decodes without one
        # Only training and hotwords use the embeddings of tokens.
        unused = ("ctc.",) if config["model"] in CONTEXTUAL else ("ctc.", "decoder.embed.")
        missing = [key for key in missing if not key.startswith(unused)]
    if missing:
        raise InputError(
            f"{name} has no weights for {examples(missing)}; use the config.yaml of its training"
        )
    return auto


def locate(source: ModelName) -> hubs.Folder | hubs.HuggingFace:
    name = source.text
    if name.startswith("hf://"):
        small = "*.json", "*.txt", "*.mvn", "*.model", "seg_dict"
        repository = name.removeprefix("hf://")
        return hubs.HuggingFace(repository, "funasr", "config.yaml", small, ["model.pt"])
    if folder := hubs.own_folder(source):
        return hubs.Folder(folder)
    aliases = hubs.short_names("funasr", "download/name_maps_from_hub.py", "name_maps_ms")
    if "/" not in name and name not in aliases:
        raise InputError(
            f"funasr:{source} is not a folder, a repository, or an alias such as paraformer-zh"
        )
    return hubs.from_modelscope(aliases.get(name, name))
