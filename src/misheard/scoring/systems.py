"""Turn systems, given by name as hypotheses, scores or stored results, into scores of one kind."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from os import PathLike
from typing import Any, TypeAlias

from misheard.data.frames import columns_of, is_frame
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.source import STDIN, Path, Source
from misheard.pairing.ids import under_one_id
from misheard.pairing.inputs import Texts, read_paths, reusable
from misheard.scoring.api import score
from misheard.scoring.metric_options import gather_metric_options
from misheard.scoring.result import Result
from misheard.scoring.score import Score
from misheard.scoring.settings import OF_A_CALL
from misheard.text.normalization import AUTO

Systems: TypeAlias = Mapping[str, Texts | Result]


def by_name(ref: Any, systems: Any) -> tuple[Texts | None, Systems]:
    """The references and the systems, of which the second or both may come as one table."""
    if is_frame(systems):
        return reusable(ref), columns_of(systems)
    if systems is not None or not (is_frame(ref) or isinstance(ref, PathLike | Transcripts)):
        return reusable(ref), systems
    from misheard.formats.tables.system_columns import read_system_table

    return read_system_table(ref, {})


def score_systems(
    ref: Texts | None, systems: Systems, options: Mapping[str, Any], fewest: int = 1
) -> dict[str, Result]:
    """Each system's score. Those scored already lend their settings, metrics and references."""
    if not (isinstance(systems, Mapping) and fewest <= len({*map(str, systems)}) == len(systems)):
        raise InputError(
            f"give {'two or more systems' if fewest > 1 else 'each system'} by name, the baseline "
            f'first, as in {{"old": hyps, "new": others}}, not {quote(systems)}'
        )
    given = {str(name): as_score(system) for name, system in systems.items()}
    scores = {name: each for name, each in given.items() if isinstance(each, Result)}
    unscored = {name: each for name, each in given.items() if not isinstance(each, Result)}
    options = {name: reusable(value) for name, value in options.items() if value is not None}
    options = gather_metric_options(options) | {"keep_utterances": True}
    scores = {name: _under(name, each, options) for name, each in scores.items()}
    scores = _with_same_keywords(scores)
    lent = {}
    if unscored and scores:
        name, first = next(iter(scores.items()))
        lent = {key: each.options for key, each in first.metrics.items() if key != "keywords"}
        options = {**first.settings.options, **options}
        ref = _references_of(name, first) if ref is None else ref
    if unscored:
        if ref is None:
            raise InputError(
                f"{next(iter(unscored))} is not scored yet, so give the references too"
            )
        ref, hyps = read_paths(reusable(ref), [*unscored.values()])
        if isinstance(ref, Transcripts) and len(hyps) > 1:
            ref = under_one_id(ref, hyps)
        hyps_have_words = all(getattr(hyp, "has_text", True) for hyp in hyps)
        if not (hyps_have_words and all(isinstance(each, Score) for each in scores.values())):
            # Beside a system that has no words, the others can be compared only by their DER.
            hyps = [x.replace(has_text=False) if isinstance(x, Transcripts) else x for x in hyps]
        for name, hyp in zip(unscored, hyps, strict=True):
            with _blamed_on(name, among_several=len(given) > 1):
                scores[name] = score(ref, hyp, **options)
            for metric, values in lent.items():
                # Nobody asked for it now, so hypotheses that lack what it needs are still compared.
                with suppress(InputError):
                    scores[name] = scores[name].with_metrics(metrics={metric: values})
    return {name: scores[name] for name in given}


def _with_same_keywords(scores: dict[str, Result]) -> dict[str, Result]:
    """Rates on different lists would not compare, so the first list is used for all."""
    lists = {name: each.settings.options.get("keywords") for name, each in scores.items()}
    first = next(filter(None, lists.values()), None)
    others = [name for name in with_words(scores) if first and lists[name] != first]
    return scores | {name: scores[name].with_metrics(keywords=first) for name in others}


def with_words(results: Mapping[str, Result]) -> dict[str, Score]:
    """Those that have words. Of results that can be compared, that is all or none."""
    return {name: each for name, each in results.items() if isinstance(each, Score)}


def is_stored(path: Path) -> bool:
    """Whether a file is a stored result. An unreadable one is left for a reader to explain."""
    source = Source(path, "utf-8")
    try:
        head = [] if path == STDIN or source.is_pipe or source.is_folder else source.head(1)
    except InputError:
        return False
    return any(line.startswith("{") and '"misheard score"' in line[:200] for _, line in head)


def as_score(system: Texts | Result) -> Texts | Result:
    """The score in a stored result, if this is the `Path` of one; anything else as it is."""
    if isinstance(system, PathLike) and is_stored(system):
        from misheard.scoring.storing import load

        return load(system)
    return system


@contextmanager
def _blamed_on(name: str, among_several: bool) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}" if among_several else str(error)) from None


def _under(name: str, result: Result, options: Mapping[str, Any]) -> Result:
    """A score that exists already, by today's profiles and with the metrics that are asked for."""
    settings = {key: value for key, value in options.items() if key not in OF_A_CALL}
    changed = result.settings_with(**settings)
    if "normalize" in settings:
        settings["normalize"] = changed.normalization.profile
    asked = result.signature_fields(changed)
    own = result.signature_fields(result.settings)
    for key, value in asked.items():
        if value not in (own.get(key), found := result.signature.settings.get(key, "unset")):
            raise InputError(
                f"not comparable: {key} is {found} in {name}, which is scored already, but "
                f"{value} was asked for; score its hypotheses again"
            )
    if isinstance(result, Score):
        is_outdated = any(result.signature.settings.get(key) != asked[key] for key in asked)
        # Scored by several languages, a stored result has not kept which profile each row had.
        is_outdated |= (
            changed.normalization.profile == AUTO and not result.utterances.shards[0].row_settings
        )
        if is_outdated and not result.options_lost(**settings):
            return result.rescored(other_refs=options.get("other_refs", ()), **settings)
    return result.with_metrics(**settings) if settings else result


def _references_of(name: str, result: Result) -> Texts:
    """The test set of a score, to score more hypotheses against."""
    refs, fields = result.ref, result.signature.settings
    needs_turns = not fields.keys().isdisjoint(("segments", "speakers", "uem"))
    if result.was_stored and needs_turns and not refs.lists_turns:
        raise InputError(
            f"{name} does not hold enough of its references to score new hypotheses as it "
            "was scored; give the references too, before the systems"
        )
    # Files' ids are strings, and a mapping of hypotheses may have others.
    return refs if not refs.keyed or all(isinstance(key, str) for key in refs) else dict(refs)
