"""Choose settings on half of the speakers, and test the choice on the other half."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from os import PathLike
from typing import Any, Unpack, cast

from misheard.analysis.errors.analysis import Analysis
from misheard.errors import InputError, examples, quote
from misheard.formats.nbest import NBest, Scores
from misheard.formats.reading import read_hypotheses
from misheard.formats.source import Path
from misheard.pairing.inputs import HYPOTHESES, as_transcripts
from misheard.pairing.speakers import Speakers
from misheard.recognition.backends.models import Model
from misheard.recognition.clips import AudioSet, as_audio, without_audio
from misheard.recognition.conditions import Condition, as_condition
from misheard.recognition.measuring import labelled
from misheard.recognition.outcomes import Stages, Transcription
from misheard.recognition.rescoring.rescorer import Rescorer, read_lists
from misheard.recognition.run_options import ModelRunOptions, TuneOptions, checked_run
from misheard.recognition.store import ClipResult, Store
from misheard.recognition.transcription import Transcriber
from misheard.recognition.tuning.chapters import Tuning
from misheard.recognition.tuning.held_out import HeldOut
from misheard.recognition.tuning.search_space import SearchSpace, Settings
from misheard.recognition.tuning.split import split_in_two
from misheard.recognition.tuning.trial_results import ranked
from misheard.recognition.tuning.trials import Trials
from misheard.recognition.tuning.tunables import Decoder, SavedLists, SavedTexts, Tunable
from misheard.scoring.api import score
from misheard.scoring.options import among, spelled_out
from misheard.scoring.score import Score


@spelled_out(TuneOptions)
def tune(
    audio: AudioSet | Path | Mapping[str, str],
    model: str | Callable[..., Any] | Model | None = None,
    *,
    nbest: NBest | None = None,
    scores: Scores | None = None,
    hyp: Mapping[str, str] | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    grid: Mapping[str, Iterable[Any]] | None = None,
    ranges: Mapping[str, tuple[Any, ...]] | None = None,
    trials: int | None = None,
    mine_hotwords: int | None = None,
    speakers: Speakers | None = None,
    condition: Condition | str | None = None,
    seed: int = 0,
    progress: Stages | None = None,
    **options: Unpack[TuneOptions],
) -> Tuning:
    """Search a recogniser's settings, and say whether the best beats the baseline beyond chance.

    Args:
        audio, model, condition: As for `transcribe`.
        nbest, scores: In place of a model, N-best lists as for `rescore`. The first argument is
            then their references.
        hyp: In place of a model, transcripts by id or their path, to try the setting `correct` on.
        settings: The baseline, which each trial changes.
        grid: Each setting's values. With no ranges or trials, every combination is tried.
        ranges: Each setting's `(low, high)` or `(low, high, "log")`, for Optuna to search.
        trials: How many points Optuna suggests; 20 by default.
        mine_hotwords: Also try at most this many hotwords, mined from the tuning part.
        speakers: As for `compare`. By default, those that come with the audio.
        seed: For the split, the search, the condition and the resampling.
        progress: As for `benchmark`.

    A clip that fails always counts as deletions.
    """
    _check_arguments({"settings": settings, "grid": grid, "ranges": ranges}, mine_hotwords, seed)
    search = SearchSpace(grid or {}, ranges or {}, trials, seed)
    applied = as_condition(condition, seed)
    running = checked_run(among(ModelRunOptions, options))
    scoring: dict[str, Any] = {name: x for name, x in options.items() if name not in running}
    has_one_system = sum(each is not None for each in (model, nbest, hyp)) == 1
    if not has_one_system or (scores is not None and nbest is None):
        raise InputError(
            "give either a model, or transcripts, or N-best lists and any file of their scores"
        )
    with ExitStack() as opened:
        system: Tunable
        if model is None:
            if applied.name != "clean":
                raise InputError("a condition changes audio, and these texts have none; omit it")
            lists = _read_texts(hyp) if nbest is None else read_lists(nbest, scores)
            data = without_audio(lists, audio)
            store = opened.enter_context(closing(Store(running["cache"])))
            rescorer = Rescorer(store, running["device"])
            system = (SavedTexts if nbest is None else SavedLists)(lists, rescorer, progress)
        else:
            data = as_audio(cast("AudioSet | Path", audio))
            system = Decoder(opened.enter_context(Transcriber(model, **running)), applied, progress)
        whole = labelled(data, speakers, scoring)
        if score(whole.references, whole.references, **scoring).settings.missing != "count":
            raise InputError(
                "tuning counts a failed clip as deletions, or failing could win; omit missing"
            )
        split = split_in_two(whole.audio, seed)
        baseline = system.baseline(dict(settings or {}), search.names)
        if mine_hotwords:
            _check_hotwords(system, baseline, search.names)
        tuning = Trials(system, whole.subset(split.tuning.ids), baseline)
        tried = tuning.run(search)
        best = ranked(tried)[0]
        held_out = HeldOut(system, whole.subset(split.held_out.ids), seed)
        confirmation = held_out.confirm({x.name: x.settings for x in (tried[0], best)})
        chosen = best if confirmation.gains else tried[0]
        mined = _mine(chosen.score, mine_hotwords) if mine_hotwords else None
        hotwords = held_out.try_hotwords(chosen, mined) if mined else None
    without_reference = len(data) - len(whole.audio)
    without_clip = len(whole.references) - len(whole.audio)
    return Tuning(
        model=system.name,
        source=data.source,
        condition=applied.name,
        seed=seed,
        method=search.method,
        searched=search.names,
        split=split,
        left_out=without_reference + without_clip,
        trials=tried,
        refused=list(tuning.refused.values()),
        best=best,
        chosen=chosen,
        metric=best.score.metric,
        signature=best.score.signature,
        confirmation=confirmation,
        mined=mined,
        hotwords=hotwords,
    )


def _read_texts(hyp: Any) -> Transcription:
    """Transcripts as the run that made them."""
    found = read_hypotheses(hyp, None) if isinstance(hyp, str | PathLike) else hyp
    texts = as_transcripts(found, None, HYPOTHESES)
    heard = Transcription({str(key): ClipResult(text, 0, 0) for key, text in texts.items()}, {}, 0)
    heard.source, heard.keyed = texts.source, texts.keyed
    return heard


def _check_arguments(mappings: dict[str, object], mine_hotwords: object, seed: object) -> None:
    for name, value in mappings.items():
        if not isinstance(value, Mapping | None):
            raise InputError(f"{name} must be a mapping from settings' names, not {quote(value)}")
    if mine_hotwords is not None and not (type(mine_hotwords) is int and mine_hotwords > 0):
        raise InputError(f"mine_hotwords is how many to try, not {quote(mine_hotwords)}")
    if type(seed) is not int:
        raise InputError(f"the seed must be a whole number, not {quote(seed)}")
    if not (mappings["grid"] or mappings["ranges"] or mine_hotwords):
        raise InputError(
            "nothing to try; give --grid NAME=1,2,3, --range NAME=LOW:HIGH or --mine-hotwords N"
        )


def _check_hotwords(system: Tunable, baseline: Settings, searched: list[str]) -> None:
    in_use = [*baseline, *searched]
    if taken := [name for name in system.hotword_settings(["word"], baseline) if name in in_use]:
        raise InputError(f"mined hotwords would replace the setting {examples(taken)}; omit one")


def _mine(result: Score, most: int) -> list[str]:
    return [each.word for each in Analysis(result.as_spoken or result).hotwords[:most]]
