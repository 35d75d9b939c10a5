"""Store a score with every alignment, so that it can be used later without its inputs.

The file is JSON Lines, described in docs/reference/stored-results.md. Every later release must
read version 1.
"""

from __future__ import annotations

import json
import os
from collections.abc import Hashable, Iterator, Mapping
from math import isclose
from typing import Any

from misheard.data.alignment import Aligned, Alignment
from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.formats.output import atomic_output, refuse_overwriting
from misheard.formats.source import Path, Source
from misheard.pairing.batches import Batch
from misheard.pairing.matching import Settings
from misheard.pairing.speakers import Speakers, find_speakers
from misheard.scoring.diarization import Diarization
from misheard.scoring.metric import METRICS, MetricResult, result_of
from misheard.scoring.options import OPTIONS, MetricOptions
from misheard.scoring.result import Result
from misheard.scoring.score import Score, score_of
from misheard.scoring.settings import Signature, make_settings
from misheard.scoring.utterances import Inputs, Shard, Utterance
from misheard.text.keyword_index import phrases_of

KIND = "misheard score"
FORMAT_VERSION = 1

_LABELS = ("name", "dataset", "language")
_SEGMENT_KEYS = "recording channel speaker start end text labels ignored".split()
# In format version 1, a diarization's recording has every key that an utterance has.
_NO_WORDS = {"ref": "", "hyp": "", "ref_tokens": [], "hyp_tokens": [], "ops": ""}
# Files from release 0.1.0 tell their settings only in the signature, which shows these switches.
_SWITCH_FIELDS = {
    "spaces": "count_spaces",
    "hesitations": "keep_hesitations",
    "erhua": "remove_erhua",
    "by": "by_reading",
    "optional": "optional_words",
    "fragments": "fragments",
}
# With any of these, the fingerprint is of more than the references' tokens.
_LAYOUT_FIELDS = ("length", "optional", "fragments", "glm", "uem", "segments", "speakers")


def save(
    score: Result,
    path: Path,
    *,
    name: str | None = None,
    dataset: str | None = None,
    language: str | None = None,
    speakers: Speakers | None = None,
    ref: Transcripts | None = None,
) -> None:
    """Store a score with its alignments, speakers, times and metrics, for `load`.

    `name` is the system's, and `dataset` and `language` are the test set's. `speakers` is as for
    `compare`. `ref` gives the speakers and times, if the score was made of bare texts.
    """
    if (path := os.fspath(path)).endswith(".gz"):
        raise InputError(f"{path}: results are saved uncompressed; gzip it afterwards if you wish")
    sides = (score.ref, score.hyp)
    refuse_overwriting(path, [side.source for side in sides if side.format != KIND])
    given = {"name": name, "dataset": dataset, "language": language}
    labels = {key: label or getattr(score, key) for key, label in given.items()}
    with atomic_output(path) as file:
        encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
        for record in _records(score, labels, speakers, score.ref if ref is None else ref):
            file.write(encode(record) + "\n")


def _records(
    score: Result, labels: dict[str, Any], speakers: Speakers | None, ref: Transcripts
) -> Iterator[dict[str, Any]]:
    """The file's lines."""
    found = find_speakers(score.ids, ref, speakers)
    options = score.settings.options.items()
    metric_options = {name: each.options for name, each in score.metrics.items() if each.options}
    yield {
        "kind": KIND,
        "format_version": FORMAT_VERSION,
        **labels,
        **{key: getattr(score, key) for key in ("metric", "rate", "sentences", "signature")},
        "settings": score.signature.settings,
        "options": {key: value for key, value in options if isinstance(value, str | int | float)},
        "missing": list(map(_storable, score.missing)),
        "extra": list(map(_storable, score.extra)),
        "metrics": {
            name: [(_storable(key), [*statistics.items()]) for key, statistics in result.rows]
            for name, result in score.metrics.items()
        },
        **({"metric_options": metric_options} if metric_options else {}),
        **_keywords(score),
        **_structure(score, ref),
    }
    languages: Mapping[Any, str] = ref.languages
    for index, unit in enumerate(score.units):
        yield {
            "id": _storable(unit.id),
            "speaker": found and found[index],
            **({"language": languages.get(unit.id)} if languages else {}),
            **(_words(unit) if isinstance(unit, Utterance) else _NO_WORDS),
        }


def _words(utterance: Utterance) -> dict[str, Any]:
    alignment, chosen = utterance.alignment, utterance.chosen
    return {
        "ref": utterance.ref,
        "hyp": utterance.hyp,
        "ref_tokens": alignment.ref,
        "hyp_tokens": alignment.hyp,
        "ops": alignment.ops,
        **({} if chosen == (utterance.ref, utterance.hyp) else {"chosen": chosen}),
    }


def _keywords(score: Result) -> dict[str, Any]:
    """The lists that it was measured with, so that a system compared with it is measured alike."""
    keywords = score.settings.options.get("keywords")
    if not isinstance(keywords, Mapping):
        return {} if keywords is None else {"keywords": list(keywords)}
    lists = [(_storable(key), phrases_of(own)) for key, own in keywords.items()]
    return {"utterance_keywords": lists}


def _structure(score: Result, ref: Transcripts) -> dict[str, Any]:
    """What the utterances' texts alone do not tell of the references."""
    if ref.is_plain and not score.chosen_paths:
        return {}
    turns = ref.segments if ref.lists_turns else []
    # Some of the segments would be taken for the whole test set.
    if not {turn.id for turn in turns}.issuperset(ref):
        turns = []
    segments = [{key: getattr(turn, key) for key in _SEGMENT_KEYS} for turn in turns]
    return {"ref_format": ref.format, "segments": segments}


def _storable(key: Hashable) -> Hashable:
    return key if isinstance(key, str | int) else str(key)


def load(path: Path) -> Score | Diarization:
    """Read a result that `save` or `misheard score --save` stored."""
    source = Source(path, "utf-8")
    if not any(line[:1] == "{" and f'"{KIND}"' in line[:200] for _, line in source.head(1)):
        raise InputError(f"{source.name} is not a stored result; make one with score --save")
    header: dict[str, Any] = {}
    fields: dict[str, list[Any]] = {"speaker": [], "language": []}
    pairs, number = [], 1
    try:
        for number, line in source.drain():  # noqa: B007
            if header and line.strip():
                pairs.append(_pair(record := json.loads(line)))
                fields["speaker"].append(record["speaker"])
                fields["language"].append(record.get("language"))
            elif line.strip():
                header = json.loads(line)
                _require_known_version(source, header["format_version"])
        number = 1
        if not pairs or len(pairs) != header["sentences"]:
            raise InputError(f"{source.name} is cut short or was edited; save the result again")
        return _restored(source, header, pairs, fields)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise source.error(number, f"damaged ({error!r}); save the result again") from None


def _require_known_version(source: Source, version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{source.name} has format version {version}, from a later release; upgrade misheard"
        )


def _pair(record: dict[str, Any]) -> Aligned:
    ref, hyp, ops = record["ref_tokens"], record["hyp_tokens"], record["ops"]
    sizes = len(ops) - ops.count("I"), len(ops) - ops.count("D")
    if ops.strip("CSDI") or (len(ref), len(hyp)) != sizes:
        raise ValueError("its alignment does not fit its tokens")
    first, second = record.get("chosen") or (record["ref"], record["hyp"])
    _require_strings(
        record["ref"], record["hyp"], first, second, record["speaker"] or "", *ref, *hyp
    )
    hash(key := record["id"])
    return Aligned(key, record["ref"], record["hyp"], Alignment(ref, hyp, ops), (first, second))


def _require_strings(*values: Any) -> None:
    "".join(values)  # Anything else raises TypeError.


def _restored(
    source: Source, header: dict[str, Any], pairs: list[Aligned], fields: dict[str, list[Any]]
) -> Score | Diarization:
    signature = _signature(header)
    settings = _settings(header, signature.settings)
    ids: list[Any] = [pair.id for pair in pairs]
    batch = Batch(ids, [pair.ref for pair in pairs], [pair.hyp for pair in pairs])
    refs = _references(
        header, source.name, batch, fields["speaker"], "length" in signature.settings
    )
    if any(fields["language"]) and not refs.lists_turns:
        refs = refs.replace(fields=fields)
    hyps = Transcripts(ids, batch.hyps, source=source.name, format=KIND)
    inputs = Inputs(refs, hyps, is_paired=True)
    metrics = {
        name: _metric(name, header)
        for name in header.get("metrics", {})
        # A metric of another package may not be installed here.
        if name in METRICS
    }
    score: Score | Diarization
    if header["metric"] == Diarization.metric:
        score = Diarization(metrics["der"].rows, settings, signature.settings, [inputs])
        has_its_references = True
    else:
        # The profile that made the tokens may be gone, so they are counted as they stand.
        shard = Shard(batch, settings, inputs, dict(enumerate(pairs)))
        shard.chosen_paths = "length" in signature.settings
        if not signature.settings.keys().isdisjoint(_LAYOUT_FIELDS):
            shard.fingerprint = signature.references
        score = score_of(shard)
        has_its_references = score.signature.references == signature.references
    # Seconds that were added up in shards may differ in their last digit.
    if not has_its_references or not isclose(score.rate, header["rate"], rel_tol=1e-12):
        raise InputError(
            f"{source.name} was edited: its utterances do not give the "
            f"{'rate' if has_its_references else 'references'} in its first line; "
            "save the result again"
        )
    score.signature = signature
    score.missing, score.extra = list(header["missing"]), list(header["extra"])
    score.name, score.dataset, score.language = (header[key] for key in _LABELS)
    _require_strings(*(header[key] or "" for key in _LABELS))
    score.metrics = metrics
    return score


def _metric(name: str, header: dict[str, Any]) -> MetricResult:
    rows = [(key, _statistics(items)) for key, items in header["metrics"][name]]
    metric = METRICS[name]._replace(name=name)
    # An option that the metric has gained since is taken to have had its default.
    options = metric.option_values(header.get("metric_options", {}).get(name, {}))
    return result_of(metric, rows, options)


def _statistics(items: list[tuple[Any, float]]) -> dict[Any, float]:
    return {tuple(key) if isinstance(key, list) else key: value for key, value in items}


def _signature(header: dict[str, Any]) -> Signature:
    fields = dict(field.partition(":")[::2] for field in header["signature"].split("|"))
    references, version = int(fields.pop("refs"), 16), fields.pop("version")
    return Signature(header.get("settings", fields), references, version)


def _settings(header: dict[str, Any], fields: dict[str, str]) -> Settings:
    """The stored settings, less the functions and most files, which are not stored."""
    options = header["options"] if "options" in header else _options_of_first_release(fields)
    known = OPTIONS.keys() - MetricOptions.__annotations__.keys()
    given = {name: options[name] for name in known.intersection(options)}
    by_id = dict(header.get("utterance_keywords", ()))
    settings = make_settings(**given, keywords=by_id or header.get("keywords"))
    if segments := fields.get("segments"):
        settings = settings._replace(matching=settings.matching._replace(segments=segments))
    return settings


def _options_of_first_release(fields: dict[str, str]) -> dict[str, Any]:
    options: dict[str, Any] = {name: True for key, name in _SWITCH_FIELDS.items() if key in fields}
    options |= {key: fields.get(key) for key in ("unit", "aligner", "missing", "speakers")}
    options["collar"] = float(fields["collar"]) if "collar" in fields else None
    # As in "en-v1" and "reference(jieba,sudachi)". A function is "custom(name)".
    profile = fields["normalize"].partition("-v")[0].partition("(")[0]
    segmenter = fields.get("segmenter", "custom").partition("(")[0]
    options["normalize"] = None if profile in ("basic", "custom") else profile
    options["segmenter"] = None if segmenter == "custom" else segmenter
    return options


def _references(
    header: dict[str, Any], source: str, batch: Batch, speakers: list[Any], chosen_paths: bool
) -> Transcripts:
    format = header.get("ref_format") or ("trn" if chosen_paths else KIND)
    braces = format in ("trn", "stm", "ctm")
    if turns := list(map(_segment, header.get("segments", ()))):
        refs = Transcripts.of_turns(turns, source, format, has_alternatives=braces)
        named = dict(zip(batch.ids, speakers, strict=True))
        speakers = [named.get(key) or refs.speakers.get(key) for key in refs]
        has_text = header.get("metric") != "DER" or any(refs.texts)
        return refs.replace(fields={**refs.fields, "speaker": speakers}, has_text=has_text)
    ids: Any = batch.ids
    fields = {"speaker": speakers}
    return Transcripts(
        ids, batch.refs, source=source, format=format, fields=fields, has_alternatives=braces
    )


def _segment(record: dict[str, Any]) -> Segment:
    turn = Segment(**{key: record[key] for key in _SEGMENT_KEYS})
    _require_strings(turn.recording, turn.channel, turn.speaker or "", turn.text, *turn.labels)
    times = (turn.start, turn.end)
    if times != (None, None) and not all(isinstance(each, int | float) for each in times):
        raise ValueError("a segment's times must be numbers")
    return turn._replace(labels=tuple(turn.labels))
