"""Choose each list's best text by its scores and two bonuses, and then correct the texts."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import cache
from math import isnan
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from misheard.data.segments import Candidate
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.nbest import NBest, Scores, read_nbest
from misheard.formats.source import Path
from misheard.recognition.backends.decoding_settings import (
    CORRECTING,
    RESCORING,
    check,
    phrases,
    refuse,
)
from misheard.recognition.backends.protocol import ModelName
from misheard.recognition.backends.transformers_checkpoint import locate
from misheard.recognition.correction.correcting import Correction, mend
from misheard.recognition.correction.corrector import Corrector, language_of
from misheard.recognition.outcomes import Stages, Transcription, reporting_to, results_of, stage
from misheard.recognition.store import ClipResult, Store, result_key
from misheard.scoring.engine import Progress
from misheard.text.basic import BASIC
from misheard.text.keyword_index import KeywordIndex
from misheard.text.scanning import scan

if TYPE_CHECKING:
    from misheard.recognition.rescoring.language_models import LanguageModel

WEIGHTS = "lm_weight", "length_bonus", "hotword_bonus"
# The setting that each weight needs.
_WEIGHED = {"lm_weight": "lm", "hotword_bonus": "hotwords"}
# Enough lists to fill a model's batches. Their scores are stored together.
_LISTS_AT_ONCE = 128

Settings = Mapping[str, Any]


class _ModelFiles(NamedTuple):
    """A language model that has been found, but not loaded."""

    source: ModelName
    fingerprint: str
    dtype: str

    @classmethod
    def of(cls, settings: Settings) -> _ModelFiles:
        source = ModelName(str(settings["lm"]))
        return cls(source, locate(source).fingerprint(), settings.get("lm_dtype", "float32"))


class Rescorer:
    """Ranks lists many times. A language model scores each list once, and the store keeps that."""

    def __init__(self, store: Store, device: str | None) -> None:
        self._store, self._device = store, device
        self._loaded: dict[_ModelFiles, LanguageModel] = {}
        self._tokens = cache(lambda text: tuple(scan(text, BASIC, "mixed").split()))

    def check(self, settings: Settings) -> None:
        """Refuse bad settings. It finds the language model, but does not load it."""
        check("rescoring", settings, RESCORING | CORRECTING)
        for weight, weighed in _WEIGHED.items():
            if settings.get(weight) and weighed not in settings:
                refuse(settings, [weight], f"without {weighed}")
            is_used = weight in settings or (weighed in CORRECTING and "correct" in settings)
            if weighed in settings and not is_used:
                raise InputError(f"{weighed} needs {weight}; set it, or let `tune` search for it")
        for name in ("hotwords", "correct"):
            phrases(settings.get(name, ()))
        if "lm" in settings:
            _ModelFiles.of(settings)
        else:
            refuse(settings, ["lm_dtype"], "without lm")

    def rank(
        self, heard: Transcription, settings: Settings, name: str = "", stages: Stages | None = None
    ) -> Transcription:
        """The texts that win under these settings. With no weight, each list keeps its order.

        The language model's work is a stage of the run that is called `name`.
        """
        self.check(settings)
        ranked = self._reordered(heard, settings, name, stages)
        if not (ranked and "correct" in settings):
            return ranked
        mended = results_of(self.correct(ranked, settings, None, name, stages).transcripts)
        results = {
            key: result._replace(text=mended[key].text, segments=mended[key].segments)
            for key, result in ranked.heard.items()
        }
        return ranked.with_results(results)

    def correct(
        self,
        hyp: Transcripts,
        settings: Settings,
        language: str | None,
        name: str = "",
        stages: Stages | None = None,
    ) -> Correction:
        """Mend near misses of the terms in the setting `correct`. Any `lm` decides the doubtful."""
        self.check(settings)
        terms = phrases(settings["correct"], split=True)
        corrector = Corrector(terms, language or language_of(hyp.texts, terms))

        def scores(lists: list[list[str]]) -> list[list[float]]:
            texts = {str(number): own for number, own in enumerate(lists)}
            with stage(stages, len(texts), name, "correcting") as advance:
                scored = self._model_scores(texts, settings, advance)
            return [[each.score for each in own.nbest] for own in scored.values()]

        return mend(hyp, corrector, scores if "lm" in settings else None)

    def _reordered(
        self, heard: Transcription, settings: Settings, name: str, stages: Stages | None
    ) -> Transcription:
        lm_weight, length_bonus, hotword_bonus = (settings.get(weight, 0) for weight in WEIGHTS)
        if not (heard and (lm_weight or length_bonus or hotword_bonus)):
            return heard
        listed = _with_scored_lists(heard)
        from_model = {}
        if lm_weight:
            texts = {key: [each.text for each in result.nbest] for key, result in listed.items()}
            with stage(stages, len(listed), name, "rescoring") as advance:
                from_model = self._model_scores(texts, settings, advance)
        hotwords = self._counter(phrases(settings.get("hotwords", ()), split=True))
        results = dict(heard.heard)
        for key, result in listed.items():
            totals = [
                score + length_bonus * len(self._tokens(text)) + hotword_bonus * hotwords(text)
                for text, score in result.nbest
            ]
            if scored := from_model.get(key):
                totals = [
                    x + lm_weight * y.score for x, y in zip(totals, scored.nbest, strict=True)
                ]
            results[key] = _in_order(result, totals, scored.decode_seconds if scored else 0)
        return heard.with_results(results)

    def _counter(self, hotwords: Iterable[str]) -> Callable[[str], int]:
        """A function that counts the hotwords in a text."""
        index = KeywordIndex((self._tokens(word), word) for word in hotwords)
        return lambda text: sum(1 for _ in index.find(list(self._tokens(text))))

    def _model_scores(
        self, texts: dict[str, list[str]], settings: Settings, advance: Progress
    ) -> dict[str, ClipResult]:
        """For each id, its list with the language model's scores, and the time that they took."""
        lm = _ModelFiles.of(settings)
        keys = {key: result_key("lm", lm.fingerprint, lm.dtype, own) for key, own in texts.items()}
        known = self._store.find(keys.values())
        new = list({keys[key]: texts[key] for key in keys if keys[key] not in known}.items())
        advance(len(texts) - len(new))
        for start in range(0, len(new), _LISTS_AT_ONCE):
            some, model = dict(new[start : start + _LISTS_AT_ONCE]), self._load(lm)
            began = time.perf_counter()
            scores = model.scores(list(some.values()))
            seconds = (time.perf_counter() - began) / len(some)
            found = {
                key: ClipResult("", 0, seconds, nbest=tuple(map(Candidate, some[key], own)))
                for key, own in zip(some, scores, strict=True)
            }
            self._store.add(found)
            known |= found
            advance(len(some))
        return {key: known[keys[key]] for key in texts}

    def _load(self, lm: _ModelFiles) -> LanguageModel:
        if lm not in self._loaded:
            from misheard.recognition.rescoring.language_models import LanguageModel

            self._loaded.clear()  # one model is in memory at a time
            model = LanguageModel(lm.source, self._device, lm.dtype)
            if locate(lm.source).fingerprint() != lm.fingerprint:
                raise InputError(f"{lm.source} changed; use a copy that nothing writes to")
            self._loaded[lm] = model
        return self._loaded[lm]


def _with_scored_lists(heard: Transcription) -> dict[str, ClipResult]:
    """The results that have more than one text to choose from."""
    if not any(result.nbest for result in heard.heard.values()):
        raise InputError("the recogniser gave no N-best lists, so there is nothing to rescore")
    listed = {key: result for key, result in heard.heard.items() if len(result.nbest) > 1}
    for key, result in listed.items():
        if any(isnan(each.score) for each in result.nbest):
            raise InputError(
                f"the list of {quote(key)} lacks the recogniser's scores; add --scores FILE, "
                "with `id-rank score` lines"
            )
    return listed


def _in_order(result: ClipResult, totals: list[float], seconds: float) -> ClipResult:
    """The result with its list in order of the totals. A tie keeps the recogniser's order."""
    order = sorted(range(len(totals)), key=lambda at: -totals[at])
    nbest = tuple(result.nbest[at] for at in order)
    return result._replace(
        text=nbest[0].text,
        nbest=nbest,
        decode_seconds=result.decode_seconds + seconds,
        # The words and their times are those of the recogniser's own choice.
        segments=result.segments if nbest[0].text == result.text else (),
    )


def read_lists(nbest: NBest, scores: Scores | None, encoding: str = "utf-8") -> Transcription:
    """N-best lists as the run that made them, with each list's first as its text."""
    if isinstance(nbest, Transcription) and scores is None:
        return nbest
    results = {
        str(key): ClipResult(own[0].text if own else "", 0, 0, nbest=own)
        for key, own in read_nbest(nbest, scores, encoding).items()
    }
    heard = Transcription(results, {}, 0)
    heard.keyed = isinstance(nbest, str | PathLike | Mapping)
    heard.source = str(nbest) if isinstance(nbest, str | PathLike) else "the N-best lists"
    return heard


def rescore(
    nbest: NBest,
    scores: Scores | None = None,
    *,
    settings: Settings,
    cache: Path | bool = True,
    device: str | None = None,
    progress: Progress | None = None,
) -> Transcription:
    """Rank N-best lists again. The result can be the `hyp` of `score`.

    >>> lists = {"u1": [("we saw sorrow", -1.0), ("we saw Zorro", -1.5)]}
    >>> rescore(lists, settings={"hotwords": ["zorro"], "hotword_bonus": 1}, cache=False)["u1"]
    'we saw Zorro'

    Args:
        nbest: Each id's list of (text, score); a result of `transcribe`; or the path of its JSON
            Lines, or of `id-rank text` lines. A higher score is better.
        scores: For `id-rank text` lines, the path of `id-rank score` lines.
        settings: `lm`, `lm_weight`, `lm_dtype`, `length_bonus`, `hotwords`, `hotword_bonus`
            or `correct`.
        cache, device: As for `transcribe`. They apply to the language model.
        progress: A function, called with each number of lists that the language model has scored.
    """
    if not isinstance(settings, Mapping):
        raise InputError(f"settings must map names to values, not {quote(settings)}")
    with closing(Store(cache)) as store:
        lists = read_lists(nbest, scores)
        return Rescorer(store, device).rank(lists, settings, stages=reporting_to(progress))
