"""What a benchmark's configuration asks for, with all that can be checked without a model."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, cast

from misheard.errors import InputError, quote, strings
from misheard.formats.configuration import (
    ENTRIES,
    LIST,
    NUMBER,
    PATH,
    TABLE,
    TEXT,
    WHOLE,
    Kind,
    check_keys,
    named_entries,
    nearest,
    read_toml,
)
from misheard.formats.source import Path, within
from misheard.recognition.backends.fingerprints import named_files
from misheard.recognition.backends.models import Model, parse_model
from misheard.recognition.clips import read_audio
from misheard.recognition.conditions import Condition, parse_condition
from misheard.recognition.measuring import Labelled, labelled
from misheard.recognition.run_options import RunOptions
from misheard.scoring.api import score
from misheard.scoring.options import PairOptions, table_of, toml_kinds

_TOP = {"title": TEXT, "seed": WHOLE, "conditions": LIST, "models": ENTRIES, "data": ENTRIES}
_MODEL = {
    "model": Kind('text such as "transformers:openai/whisper-tiny"', (str, cast("type", Callable))),
    "model_version": TEXT,
    "price": NUMBER,
    "settings": TABLE,
    "data": LIST,
    "settings_for": TABLE,
}
_SCORING = toml_kinds(PairOptions) | {"language": TEXT}
_DATA = {
    **dict.fromkeys(("audio", "ref", "speakers_file"), PATH),
    **dict.fromkeys(("split", "encoding", "ref_column", "id_column"), TEXT),
    **_SCORING,
}
_HINTS = {
    **dict.fromkeys(_DATA, "it belongs in a table [data.NAME]"),
    **dict.fromkeys(("title", "seed", "conditions"), "move it above the first [table]"),
    **{
        key: f"only the command line can say that, with --{key.replace('_', '-')}"
        for key in ("allow_commands", *table_of(RunOptions))
    },
    "missing": "a clip that fails always counts as deletions",
    "references": "did you mean 'ref'?",
    "datasets": "did you mean 'data'?",
}
_SETTING_HINT = "a decoding setting goes in the model's settings = {{ {} = ... }}"


class DataSet(NamedTuple):
    """A test set. `unlabelled` is the number of clips left out for want of a reference."""

    name: str
    clips: Labelled
    unlabelled: int


class Entry(NamedTuple):
    """A model, and its settings for each data set that it runs on."""

    name: str
    model: Model
    settings: dict[str, dict[str, Any]]
    price: float | None


class Config(NamedTuple):
    """A benchmark's plan. `files` are all that it reads, and `name` is its own file, if any."""

    title: str
    seed: int
    models: list[Entry]
    data: dict[str, DataSet]
    conditions: list[Condition]
    files: list[str]
    name: str = ""


def read_config(source: Path | Mapping[str, Any], allow_commands: bool = False) -> Config:
    if isinstance(source, Mapping):
        return _parse(source, allow_commands, "")
    document, path = read_toml(source), os.path.abspath(source)
    # A pipe has no folder of its own.
    is_piped = not os.path.isfile(path) or path.startswith("/dev/")
    with within(name := os.fspath(source)):
        config = _parse(document, allow_commands, "" if is_piped else os.path.dirname(name))
    return config._replace(name=name, files=[path, *config.files])


def _parse(document: Mapping[str, Any], allow_commands: bool, folder: str) -> Config:
    """The plan in a document, whose relative paths start from `folder`."""
    check_keys(document, _TOP, _HINTS)
    seed = document.get("seed", 0)
    with within("conditions"):
        conditions = _conditions(document.get("conditions") or ["clean"], seed, folder)
    tables = named_entries(document, "data", "audio")
    models, files = [], [path for condition in conditions for path in condition.files]
    for name, table in named_entries(document, "models", "model").items():
        with within(f"models.{name}"):
            models.append(_entry(name, table, list(tables), folder))
            files += _files_of(models[-1])
    data = {}
    for name, table in tables.items():
        with within(f"data.{name}"):
            if not any(name in entry.settings for entry in models):
                raise InputError("no model runs on it; add it to a model's data, or remove it")
            data[name] = _data_set(name, table, allow_commands, folder)
        files += [os.path.join(folder, value) for key, value in table.items() if _DATA[key] is PATH]
        files += data[name].clips.audio.lists
        files += [clip.recording.location for clip in data[name].clips.audio.clips]
    files = list(dict.fromkeys(map(os.path.abspath, files)))
    title = document.get("title", "Benchmark")
    return Config(title, seed, models, data, conditions, files)


def _conditions(names: list[str], seed: int, folder: str) -> list[Condition]:
    found: dict[str, Condition] = {}
    for name in strings("they", names):
        condition = parse_condition(name, seed, folder)
        if (recipe := condition.key("")) in found:
            raise InputError(f"{quote(name)} repeats {quote(found[recipe].name)}; keep one")
        found[recipe] = condition
    return list(found.values())


def _entry(name: str, table: dict[str, Any], known: list[str], folder: str) -> Entry:
    hints = {
        key: _SETTING_HINT.format(key) for key in table if nearest(key, _MODEL).startswith("choose")
    }
    check_keys(table, _MODEL, hints | _HINTS | {"language": _SETTING_HINT.format("language")})
    if "model" not in table:
        raise InputError('add model = "BACKEND:NAME"')
    chosen = strings("data", table.get("data", known))
    if not chosen:
        raise InputError("its data is empty; name a data set, or leave data out to run on all")
    for each in chosen:
        if each not in known:
            raise InputError(f"no data set {quote(each)}; {nearest(each, known)}")
    special = table.get("settings_for", {})
    with within("settings_for"):
        check_keys(special, dict.fromkeys(chosen, TABLE), {})
    settings = {
        each: {**table.get("settings", {}), **special.get(each, {})}
        for each in known
        if each in chosen
    }
    start = os.path.abspath(folder) if folder else ""
    model = parse_model(table["model"], start, table.get("model_version"))
    return Entry(name, model, settings, table.get("price"))


def _files_of(entry: Entry) -> list[str]:
    files = entry.model.files()
    for settings in entry.settings.values():
        files += named_files(entry.model.located(settings))
    return files


def _data_set(name: str, table: dict[str, Any], allow_commands: bool, folder: str) -> DataSet:
    check_keys(table, _DATA, _HINTS)
    if "audio" not in table:
        raise InputError('add audio = "PATH", naming a wav.scp, a manifest, a folder or a corpus')
    audio = read_audio(
        table["audio"],
        split=table.get("split"),
        allow_commands=allow_commands,
        references=table.get("ref"),
        ref_column=table.get("ref_column"),
        id_column=table.get("id_column"),
        encoding=table.get("encoding", "utf-8"),
        folder=folder,
    )
    table = {
        key: os.path.join(folder, value) if _DATA[key] is PATH else value
        for key, value in table.items()
    }
    options = {key: value for key, value in table.items() if key in _SCORING}
    clips = labelled(audio, table.get("speakers_file"), options)
    # Scoring the references against themselves also finds any fault in them or in the options.
    score(clips.references, clips.references, **options)
    return DataSet(name, clips, len(audio) - len(clips.audio))
