"""FunASR's models. The library ignores any setting that a model does not read, so we check."""

from __future__ import annotations

import os
import re
import weakref
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from misheard.data.segments import Candidate, Word
from misheard.errors import InputError, examples
from misheard.recognition.backends import fingerprints, funasr_streaming
from misheard.recognition.backends.decoding_settings import (
    FRACTION,
    HOTWORD_NAMES,
    NUMBER,
    PATH,
    SWITCH,
    WORDS,
    SettingKind,
    check,
    one_of,
    phrases,
    refuse,
    under_own_names,
    whole,
)
from misheard.recognition.backends.funasr_building import CONTEXTUAL, build, locate
from misheard.recognition.backends.libraries import loading, long_enough, quiet
from misheard.recognition.backends.protocol import (
    Backend,
    Hypothesis,
    ModelName,
    Output,
    Recognizer,
    distinct,
)
from misheard.recognition.backends.timed_tokens import with_words
from misheard.recognition.waveforms import RATE, Samples, audio_library

PARAFORMERS = "Paraformer", "BiCifParaformer", "EParaformer", *CONTEXTUAL
ATTENTION = "Branchformer", "EBranchformer", "Conformer", "Transformer", "SANM"

BEAM = {"beam_size": whole(1), "penalty": NUMBER, "nbest": whole(2)}
CTC_BEAM = {**BEAM, "decoding_ctc_weight": FRACTION}
VAD_TIMES = {"max_single_segment_time": whole(1), "max_end_silence_time": whole(1)}
SETTINGS: dict[str, dict[str, SettingKind]] = {
    **dict.fromkeys([*PARAFORMERS, *ATTENTION], CTC_BEAM),
    "ContextualParaformer": {**CTC_BEAM, "hotword": WORDS, "clas_scale": NUMBER},
    "SeacoParaformer": {**CTC_BEAM, "hotword": WORDS},
    "UniASR": {
        **BEAM,
        "decoding_model": one_of("fast", "normal", "offline"),
        "token_num_relax": whole(0),
    },
    "SenseVoiceSmall": {
        "language": one_of("auto", "zh", "en", "yue", "ja", "ko"),
        "use_itn": SWITCH,
    },
    **{kind: {"beam_size": whole(1)} for kind in ("Transducer", "BAT")},
    "CTC": {},
}
# The models that can time their words, and the options that make them do it.
TIMED: dict[str, dict[str, bool]] = {
    "Paraformer": {"pred_timestamp": True},
    "BiCifParaformer": {},
    "SeacoParaformer": {},
    "SenseVoiceSmall": {"output_timestamp": True},
}
# Attention's memory grows with the square of the length, and running out would end the run.
LONGEST_SECONDS = 300
HAN_OR_OTHER = re.compile(r"[\u4e00-\u9fa5]|[^\s\u4e00-\u9fa5]+")


class FunAsr:
    """A FunASR model that hears each clip whole."""

    def __init__(self, auto: Any, name: str) -> None:
        self.auto, self.name = auto, name
        self.model, config = auto.model, auto.kwargs
        self.kind = config["model"]
        # The other models decode a batch differently: Branchformer, for one, skips its search.
        self.together = (
            self.kind in ("Paraformer", "ContextualParaformer")
            and (config["encoder"], config["predictor"]) == ("SANMEncoder", "CifPredictorV2")
            and config["encoder_conf"].get("input_layer") == "pe"
            and self.model.normalize is None
            and self.model.predictor.tail_mask
        )
        if self.together:
            self.model.encoder.register_forward_hook(_silence_padding)
        self.batch_size = 8 if self.together else 1
        self.vad: Any = None
        self.vad_settings: dict[str, Any] = {}
        self.configure({})

    def configure(self, settings: Mapping[str, Any]) -> None:
        settings = under_own_names(settings, SETTINGS[self.kind])
        self._check(settings)
        options = dict(settings)
        with_times = options.pop("word_timestamps", False)
        options.update(TIMED[self.kind] if with_times else {})
        if hotwords := phrases(options.pop("hotword", ""), split=True):
            options["hotword"] = self._hotword_file(hotwords)
        else:
            refuse(settings, ["clas_scale"], "without hotword")
        self._use_vad({n: options.pop(n) for n in ("vad_model", *VAD_TIMES) if n in options})
        self.options, self.with_times = options, with_times
        self.model.beam_search = None  # or the first search's settings stay for good
        if "nbest" in options:
            with quiet():  # the search is built on first use
                self._generate([audio_library("numpy").zeros(RATE // 2, "float32")])
            self.model.beam_search.register_forward_hook(self._keep_scores)

    def _keep_scores(self, search: Any, inputs: Any, found: Any) -> None:
        """Keep the scores of a beam search's results, for which the library gives only texts."""
        self.scores = [float(each.score) for each in found]

    def decode(self, batch: Sequence[Samples]) -> list[Output]:
        if not self.vad and any(len(clip) > LONGEST_SECONDS * RATE for clip in batch):
            raise ValueError(f"it is over {LONGEST_SECONDS} s; set vad_model, or give segments")
        with quiet():
            if "nbest" in self.options:
                return [self._decode_nbest(long_enough(clip)) for clip in batch]
            speech = [self._speech(clip) if self.vad else [(0, clip)] for clip in batch]
            pieces = [long_enough(piece) for _, piece in chain.from_iterable(speech)]
            size = max(self.batch_size, len(batch)) if self.together and not self.with_times else 1
            groups = (pieces[start : start + size] for start in range(0, len(pieces), size))
            results = chain.from_iterable(map(self._generate, groups))
            return [self._output([(at, next(results)) for at, _ in parts]) for parts in speech]

    def _decode_nbest(self, clip: Samples) -> Hypothesis:
        self.scores = []
        results = self.auto.generate([clip], fs=RATE, **self.options)
        texts = [_spoken(result) for result in results]
        nbest = distinct(map(Candidate, texts, self.scores))
        return Hypothesis(texts[0] if texts else "", nbest=nbest)

    def _generate(self, clips: list[Samples]) -> list[dict[str, Any]]:
        results = self.auto.generate(clips, batch_size=len(clips), fs=RATE, **self.options)
        if len(results) == len(clips):
            return list(results)
        # It leaves out clips in which it heard nothing.
        return [self._generate([clip])[0] for clip in clips] if len(clips) > 1 else [{"text": ""}]

    def _output(self, parts: list[tuple[int, dict[str, Any]]]) -> Output:
        """Join the results of a clip's parts, each of which is given with its start in ms."""
        texts = [_spoken(result) for _, result in parts]
        text = " ".join(filter(None, texts))
        if not self.with_times:
            return text
        words = []
        for own, (offset, result) in zip(texts, parts, strict=True):
            spelled, times = result.get("words") or own.split(), result.get("timestamp", ())
            if len(spelled) != len(times):  # which word has which time is then unknown
                words += [Word(word) for word in spelled]
                continue
            for word, (start, end) in zip(spelled, times, strict=True):
                words.append(Word(word, (offset + start) / 1000, (offset + end) / 1000))
        return with_words(text, words)

    def _speech(self, clip: Samples) -> list[tuple[int, Samples]]:
        """The parts that hold speech, each with its start in ms. The library would batch them."""
        spans = self.vad.generate(long_enough(clip), fs=RATE)[0]["value"]
        return [(start, clip[start * RATE // 1000 : end * RATE // 1000]) for start, end in spans]

    def _check(self, settings: Mapping[str, Any]) -> None:
        reason = "since FunASR's search has no language model; to rescore, set nbest and lm"
        refuse(settings, ["lm_weight", "lm_file"], reason)
        if settings.get("vad_model") or settings.get("word_timestamps"):
            refuse(settings, ["nbest"], "with vad_model or word_timestamps")
        if self.kind not in CONTEXTUAL:
            reason = f"on {self.name}; only contextual and SeACo models read hotword"
            refuse(settings, HOTWORD_NAMES, reason)
        kinds = {**SETTINGS[self.kind], "vad_model": PATH, **VAD_TIMES}
        timing = {"word_timestamps": SWITCH} if self.kind in TIMED else {}
        check(self.name, settings, kinds | timing)
        if self.kind in PARAFORMERS and self.model.ctc is None:
            others = ", ".join(name for name in kinds if name not in CTC_BEAM)
            reason = (
                f"on {self.name}, which has no CTC head and so is greedy; you can tune {others}"
            )
            refuse(settings, CTC_BEAM, reason)
        elif self.kind in PARAFORMERS:
            if {**self.auto.kwargs, **settings}.get("decoding_ctc_weight", 0) <= 1e-5:
                refuse(settings, BEAM, "while decoding is greedy; set decoding_ctc_weight above 0")
        elif self.kind in ATTENTION and self.model.ctc is None:
            refuse(settings, ["decoding_ctc_weight"], f"on {self.name}, which has no CTC head")
        if settings.get("beam_size") == 1:
            refuse(settings, ["penalty", "nbest"], "with one hypothesis; set beam_size above 1")
        if not settings.get("vad_model"):
            refuse(settings, VAD_TIMES, "without vad_model")

    def _hotword_file(self, hotwords: list[str]) -> str:
        """A file of the hotwords. In a string, a phrase would be split and a URL fetched."""
        spelled = {phrase: HAN_OR_OTHER.findall(phrase) for phrase in hotwords}
        tokenizer, frontend = self.auto.kwargs["tokenizer"], self.auto.kwargs["frontend"]
        lines = "".join(f"{' '.join(units)}\n" for units in spelled.values())
        with loading(f"the hotwords of {self.name}", "set PYTHONUTF8=1"):
            folder = TemporaryDirectory()
            path = Path(folder.name, "hotwords.txt")
            path.write_text(lines)  # in the locale's encoding, as the library reads it
            *ids, _ = self.model.generate_hotwords_list(str(path), tokenizer, frontend)
        pairs = zip(spelled, ids, strict=True)
        if unknown := [word for word, own in pairs if tokenizer.unk_id in own]:
            folder.cleanup()
            raise InputError(
                f"{self.name} cannot spell the hotwords {examples(unknown)} with its vocabulary "
                "and seg_dict; leave them out"
            )
        weakref.finalize(self, folder.cleanup)
        return str(path)

    def _use_vad(self, settings: dict[str, Any]) -> None:
        if settings != self.vad_settings:
            times = dict(settings)
            name, device = str(times.pop("vad_model", "")), self.auto.kwargs["device"]
            self.vad = (
                build(ModelName(name), device, ["FsmnVADStreaming"], **times) if name else None
            )
            self.vad_settings = settings


def _spoken(result: dict[str, Any]) -> str:
    """A result's text, without SenseVoice's tags for language and emotion."""
    return re.sub(r"<\|[^|]*\|>", "", result["text"]).strip()


def _silence_padding(encoder: Any, inputs: Any, outputs: tuple[Any, ...]) -> None:
    """Set a batch's padding to zero, since Paraformer's predictor reads past a clip's end."""
    hidden, lengths = outputs[:2]
    rows = hidden[0] if isinstance(hidden, tuple) else hidden
    for row, length in zip(rows, lengths, strict=True):
        row[length:] = 0


def _load(source: ModelName, device: str | None) -> Recognizer:
    auto = build(source, device, [*SETTINGS, funasr_streaming.MODEL_CLASS])
    kind = auto.kwargs["model"]
    recognizer = FunAsr if kind in SETTINGS else funasr_streaming.StreamingParaformer
    return recognizer(auto, f"funasr:{source} ({kind})")


def _fingerprint(source: ModelName) -> object:
    packages = "funasr", "torch", "torchaudio", "kaldi-native-fbank"
    return locate(source).fingerprint(), fingerprints.versions(*packages)


def _in_key(source: ModelName, settings: Mapping[str, Any]) -> dict[str, object]:
    vad = settings.get("vad_model")
    named = vad and isinstance(vad, str | os.PathLike)
    return {"vad_model": locate(ModelName(str(vad))).fingerprint()} if named else {}


def _hotword_settings(source: ModelName, words: list[str]) -> dict[str, Any]:
    with loading(f"funasr:{source}"):
        config = locate(source).file("config.yaml").read_text("utf-8")
    if not re.search(rf"^model:\W*({'|'.join(CONTEXTUAL)})\b", config, re.MULTILINE):
        raise InputError(f"funasr:{source} cannot take hotwords; use a contextual or SeACo model")
    return {"hotword": " ".join(words)}


BACKEND = Backend(
    _load, _fingerprint, _hotword_settings, in_key=_in_key, own_settings=lambda source: ()
)
