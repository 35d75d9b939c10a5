"""Score a test set that is spread over many files, here or on a cluster."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.formats.reading import read, read_hypotheses
from misheard.formats.source import Path
from misheard.pairing.batches import allow_missing
from misheard.pairing.files import read_pair
from misheard.pairing.ids import join, meet_by_recording
from misheard.pairing.matching import PLAIN
from misheard.scoring.api import score
from misheard.scoring.executors import Lost, open_executor
from misheard.scoring.languages import SEVERAL, profile_for, stated_languages
from misheard.scoring.metric_options import gather_metric_options
from misheard.scoring.options import OPTIONS, FileOptions, ReadingOptions, among
from misheard.scoring.score import Score
from misheard.text.languages.detection import Evidence, gather_evidence
from misheard.text.normalization import AUTO, Normalization

Files: TypeAlias = tuple[Path | None, Path | None] | Path
_Sides: TypeAlias = tuple[Transcripts | None, Transcripts | None]

# These pair the sides by recording, not by id.
_WHOLE_OPTIONS = ("resegment", "speakers", "uem")
_SAME_WAY = "cut the references and hypotheses into the same shards"


class _Part(NamedTuple):
    """What one shard settled; the names on each side; and the texts that found no partner.

    `stated` and `evidence` tell the language of its references.
    """

    score: Score | None
    names: tuple[Sequence[str], Sequence[str]]
    left_over: _Sides = (None, None)
    stated: frozenset[str] = frozenset()
    evidence: Evidence | None = None


@dataclass(frozen=True)
class _Job:
    reading: dict[str, Any]
    scoring: dict[str, Any]
    keep_utterances: bool

    def read(self, files: Files) -> _Sides:
        if not isinstance(files, tuple):
            return read_pair(files, **self.reading)
        ref, hyp = files
        if ref is not None and hyp is not None:
            return read_pair(ref, hyp, **self.reading)
        return self._alone(ref, is_ref=True), self._alone(hyp, is_ref=False)

    def _alone(self, path: Path | None, is_ref: bool) -> Transcripts | None:
        if path is None:
            return None
        if is_ref:
            texts = read(
                path, column=self.reading.get("ref_column"), **among(FileOptions, self.reading)
            )
        else:
            texts = read_hypotheses(path, None, **self.reading)
        if not texts.keyed or self._are_whole(texts):
            side = "hypotheses" if is_ref else "references"
            raise InputError(f"{texts.source} has no shard of {side} to pair with; {_SAME_WAY}")
        return texts

    def _are_whole(self, *sides: Transcripts) -> bool:
        by_option = any(self.scoring.get(name) for name in _WHOLE_OPTIONS)
        return by_option or any(side.lists_parts for side in sides)

    def score(self, sides: _Sides) -> _Part:
        refs, hyps = sides
        if self.scoring.get("strip_wrappers"):
            raise InputError("--strip-wrappers needs all the hypotheses at once; join the shards")
        if refs is None or hyps is None:
            part = _Part(None, (refs.ids if refs else (), hyps.ids if hyps else ()), sides)
        elif self._are_whole(refs, hyps) or meet_by_recording(refs, hyps):
            names = {refs.recordings.get(key, key): None for key in refs if refs.keyed}
            part = _Part(score(refs, hyps, **self.scoring), ([*names], ()))
        elif not refs.keyed:
            ids = [f"{refs.source}:{key}" for key in refs]
            refs = refs.with_ids(ids)
            part = _Part(score(refs, hyps.with_ids(ids), **self.scoring), ((), ()))
        else:
            (ours, our_rest), (theirs, their_rest) = _split(refs, hyps), _split(hyps, refs)
            scored = score(ours, theirs, **self.scoring) if ours and theirs else None
            part = _Part(scored, (refs.ids, hyps.ids), (our_rest, their_rest))
        if isinstance(part.score, Score) and not self._keeps(part.score):
            part = part._replace(score=part.score.totals_only())
        if refs is None or self.keep_utterances or not self._lacks_language():
            return part
        stated = frozenset(stated_languages(refs, None))
        return part._replace(stated=stated, evidence=gather_evidence(refs.texts))

    def _keeps(self, result: Score) -> bool:
        return self.keep_utterances or result.settings.matching is not PLAIN

    def _lacks_language(self) -> bool:
        """Whether the references' language is still to be found, for the rate as spoken."""
        is_spoken = Normalization(self.scoring.get("normalize") or "basic").is_spoken
        return not (is_spoken or self.scoring.get("language"))


def score_shards(files: Iterable[Files], scheduler: str | None = None, **options: Any) -> Score:
    """Score shards one at a time, or on a Dask cluster, as if each side were one file.

    Args:
        files: Pairs of a file of references and one of hypotheses, either of which may be None;
            or files that hold both sides. Ids find their partners in any shard.
        scheduler: The address of a Dask scheduler whose workers can read the files.
        options: The keywords of `read_pair` and `score`. `keep_utterances` is False by default,
            and `progress` is called with each number of shards finished.

    Raises:
        InputError: As `score` does, or if an id is in two shards.
    """
    if options.get("other_refs"):
        raise InputError("shards take one reference each; join the files to score against several")
    shards, options = _checked(files), gather_metric_options(options)
    progress, keep = options.pop("progress", None), options.pop("keep_utterances", False)
    reading = among(ReadingOptions, options)
    for name, option in OPTIONS.items():
        if option.takes == "FILE" and isinstance(options.get(name), str | os.PathLike):
            options[name] = os.path.abspath(options[name])
    job = _Job(reading, {key: options[key] for key in options.keys() - reading.keys()}, keep)
    found: dict[Files, _Part] = {}
    executor = open_executor(scheduler)
    try:
        for shard, part in executor.run(job.read, job.score, shards):
            if isinstance(part, Lost):
                raise InputError(f"workers kept dying at {shard}; try smaller shards")
            found[shard] = part
            if progress:
                progress(1)
    finally:
        executor.close()
    parts = [found[shard] for shard in shards]
    _refuse_repeats(shards, parts)
    total = _total(parts, job.scoring)
    evidence = [part.evidence for part in parts if part.evidence]
    if evidence and isinstance(total, Score) and not total.keeps_utterances:
        stated = {code for part in parts for code in part.stated}
        if profile := profile_for(stated, reduce(Evidence.plus, evidence).language):
            options |= total.spoken_options(profile)
            options["language"] = SEVERAL if profile == AUTO else None
            total.spoken_score = score_shards(shards, scheduler, **options)
    return total


def _checked(files: Iterable[Files]) -> list[Files]:
    """With absolute paths, which mean the same to a worker."""
    shards: list[Files] = []
    for each in () if isinstance(files, str | os.PathLike) else files:
        if isinstance(each, str | os.PathLike):
            shards.append(os.path.abspath(each))
        elif isinstance(each, tuple | list) and len(each) == 2 and any(each):
            ref, hyp = (os.path.abspath(path) if path else None for path in each)
            shards.append((ref, hyp))
        else:
            raise InputError(f"a shard is a pair of paths, or one path, not {quote(each)}")
    if not shards:
        raise InputError("there are no shards; give a list of (references, hypotheses) paths")
    for side in (0, 1):
        seen = set()
        for path in filter(None, (_file(shard, side) for shard in shards)):
            if (real := os.path.realpath(path)) in seen:
                raise InputError(f"{path} is in two shards; list each file once")
            seen.add(real)
    return shards


def _file(shard: Files, side: int) -> Path | None:
    return shard[side] if isinstance(shard, tuple) else shard


def _split(texts: Transcripts, other: Transcripts) -> tuple[Transcripts, Transcripts | None]:
    """Those whose id the other side has, and the rest."""
    if texts.ids == other.ids:
        return texts, None
    known = set(other.ids)
    return texts.without(set(texts.ids) - known), texts.without(known)


def _refuse_repeats(shards: list[Files], parts: list[_Part]) -> None:
    for side in (1, 0):
        homes: dict[object, Path | None] = {}
        for shard, part in zip(shards, parts, strict=True):
            if repeated := [name for name in part.names[side] if name in homes]:
                raise InputError(
                    f"{examples(repeated)} in {_file(shard, side)} is repeated from "
                    f"{homes[repeated[0]]}; keep each in one shard"
                )
            homes.update(dict.fromkeys(part.names[side], _file(shard, side)))
    # A shard that is scored by recording leaves nothing over for the others.
    for shard, part in zip(shards, parts, strict=True):
        if strays := [name for name in (part.score.extra if part.score else ()) if name in homes]:
            raise InputError(
                f"{_file(shard, 1)} has {examples(strays)}, whose references are in "
                f"{homes[strays[0]]}; {_SAME_WAY}"
            )


def _total(parts: list[_Part], options: dict[str, Any]) -> Score:
    scores = [part.score for part in parts if part.score is not None]
    refs = _joined([part.left_over[0] for part in parts], "the references")
    hyps = _joined([part.left_over[1] for part in parts], "the hypotheses")
    if refs and hyps:
        refs, hyps = join(refs, hyps)
    if refs and hyps and not (scores and set(refs.ids).isdisjoint(hyps.ids)):
        scores.append(score(refs, hyps, **options))
        refs = hyps = None
    if not scores:
        raise InputError(f"no shard has {'hypotheses' if refs else 'references'}; add them")
    total = sum(scores[1:], scores[0])
    if refs:
        policy = options.get("missing", "count")
        allow_missing([*refs], policy, "any shard")
        if policy == "count":
            total += score(refs, dict.fromkeys(refs, ""), **options)
        total.missing = [*total.missing, *refs]
    total.extra = [*total.extra, *(hyps or ())]
    return total


def _joined(sides: list[Transcripts | None], name: str) -> Transcripts | None:
    parts = [side for side in sides if side]
    if len(parts) < 2:
        return parts[0] if parts else None
    return parts[0].followed_by(*parts[1:]).replace(source=name)
