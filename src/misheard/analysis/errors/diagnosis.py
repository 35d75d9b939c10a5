"""The few causes that account for most errors: what happened, what it costs, and what to try."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from misheard.analysis.errors.advice import advise
from misheard.analysis.errors.explanation import FORGIVEN, Wrong
from misheard.analysis.errors.hotwords import Gain
from misheard.analysis.errors.phrases import in_whole_words, side_texts
from misheard.data.catalogue import counted, say, sentences
from misheard.data.counts import error_rate
from misheard.scoring.judging.differences import Difference, Error
from misheard.scoring.judging.judges import Judges
from misheard.scoring.score import Score
from misheard.scoring.utterances import Utterance
from misheard.text.pronunciation import CONFUSED_PAIRS

_MOST_FINDINGS = 6
_LEAST_SHARE = 0.05
_LEAST_UTTERANCES = 3
_LONGEST_EXAMPLE = 60
# These come from the audio's preparation or from the decoder. One fix removes all such errors,
# where better data removes only some, so each error counts double when findings are chosen.
_FAULTS = (
    *("misplaced", "no_output", "words_on_silence", "wrapper", "loop", "wrong_language"),
    *("reworded", "hallucination", "dropped_stretch", "clipped_start", "clipped_end"),
)
# Hotwords that cover less than this share of a new speaker's rare words are not worth mining.
_LEAST_CARRY_OVER = 0.1
# If this share of the silent clips get words, that comes first, however few such clips there are.
_MANY_SILENT_CLIPS = 0.25
# No profile forgives these kinds of formatting everywhere, so they have findings of their own.
_KINDS_OF_FORMATTING = {
    "brackets": "unspoken_notes",
    "script": "other_spelling",
    "spelling": "other_spelling",
}


class Example(NamedTuple):
    """A mishearing, how often it happens, and an utterance that has it."""

    ref: str
    hyp: str
    count: int  # type: ignore[assignment]
    id: Hashable


class Finding(NamedTuple):
    """One cause that accounts for many errors.

    Attributes:
        name: The cause, or a kind of it: "confused_sounds", "other_spelling" or "unspoken_notes".
        detail: The confused pair, such as "n/l"; for "words_on_silence", the tokens per clip;
            for "rare_word", the share that hotwords from other speakers cover.
        rate_without: The error rate if these errors were gone. None if nothing was said at all.
        evidence, lever, command: What happened, one thing to try, and any command for it.
        example: The commonest case; or for a fault of the decoder or the audio, the longest.
    """

    name: str
    detail: str
    errors: int
    share: float
    rate_without: float | None
    evidence: str
    lever: str
    command: str
    example: Example
    utterances: list[Hashable]


class Means(NamedTuple):
    """What the user has to act with.

    `hotword_gain` is given the utterances with misheard rare words.
    """

    has_nbest: bool
    hotword_gain: Callable[[list[Utterance]], Gain | None]


def diagnose(score: Score, wrong: list[Wrong], judges: Judges, means: Means) -> list[Finding]:
    """The findings, weightiest first. No error is in two."""
    errors = [error for each in wrong for error in each.errors]
    by_id = {each.utterance.id: each for each in wrong}
    groups = _grouped(errors)
    weights = {key: len(found) * (2 if key[0] in _FAULTS else 1) for key, found in groups.items()}
    silent = 0
    if invented := groups.get(("words_on_silence", "")):
        # A reference with only a hesitation or a tag is silent as spoken, whatever was scored.
        with_words = {error.id for error in invented}
        silent = sum(not each.ref_len or each.id in with_words for each in score.utterances)
        if len(with_words) >= max(_LEAST_UTTERANCES, _MANY_SILENT_CLIPS * silent):
            weights["words_on_silence", ""] = 2 * len(errors)
    # Any recogniser loses a few words at the edges, so there the errors must be many by themselves.
    sizes = weights | {key: len(groups[key]) for key in groups if key[0].startswith("clipped")}
    chosen = [key for key, size in sizes.items() if size >= _LEAST_SHARE * len(errors)]
    findings = []
    for name, detail in sorted(chosen, key=lambda key: (-weights[key], key))[:_MOST_FINDINGS]:
        found = groups[name, detail]
        ids = list(dict.fromkeys([error.id for error in found]))
        if name == "words_on_silence":
            detail = f"{len(found) / silent:.1f}"
        lever, command = advise(name, found, score, judges, means.has_nbest)
        if name == "rare_word" and (gain := means.hotword_gain([by_id[x].utterance for x in ids])):
            detail = f"{gain.share:.0%}"
            if gain.share < _LEAST_CARRY_OVER:
                lever = say("advice.rare_word.seldom_recur")
            lever = sentences(lever, say(f"advice.carry_over.{gain.held_out}", share=detail))
        tokens = say("unit.word" if score.base_metric == "WER" else "unit.character")
        utterances = counted("utterance", len(ids))
        finding = Finding(
            name,
            detail,
            len(found),
            len(found) / len(errors),
            error_rate(len(errors) - len(found), score.ref_len) if score.ref_len else None,
            say(f"finding.{name}", utterances=utterances, detail=detail, tokens=tokens),
            lever,
            command,
            _example(name, found, by_id, judges),
            ids,
        )
        findings.append(finding)
    # There is little to do about these, however many they are.
    return sorted(findings, key=lambda finding: finding.name == "function_word")


def remaining_errors(
    findings: list[Finding], errors: list[Error], of_all: bool
) -> list[list[Error]]:
    """Each finding's errors among those of a score. The forgiven ones count only `of_all`."""
    found: dict[tuple[str, str], list[Error]] = {_key(each): [] for each in findings}
    for error in errors:
        if of_all or error.detail != FORGIVEN:
            name = _KINDS_OF_FORMATTING.get(error.detail, error.cause)
            own = found.get(("confused_sounds", error.detail), found.get((name, "")))
            if own is not None:
                own.append(error)
    return list(found.values())


def _key(finding: Finding) -> tuple[str, str]:
    return finding.name, finding.detail if finding.name == "confused_sounds" else ""


def _grouped(errors: list[Error]) -> dict[tuple[str, str], list[Error]]:
    """The errors by cause, with the kinds that have another remedy set apart."""
    groups: defaultdict[tuple[str, str], list[Error]] = defaultdict(list)
    pairs: defaultdict[str, list[Error]] = defaultdict(list)
    for error in errors:
        if error.detail in CONFUSED_PAIRS:
            pairs[error.detail].append(error)
        elif error.cause != "other":
            groups[_KINDS_OF_FORMATTING.get(error.detail, error.cause), ""].append(error)
    for pair, found in pairs.items():
        utterances = len({error.id for error in found})
        is_often = utterances >= _LEAST_UTTERANCES and len(found) >= _LEAST_SHARE * len(errors)
        groups[("confused_sounds", pair) if is_often else ("sound_alike", "")] += found
    return groups


def _example(
    name: str, found: list[Error], wrong: dict[Hashable, Wrong], judges: Judges
) -> Example:
    # A lost word shows that it is a repeat only beside its neighbours.
    context = 1 if name == "disfluency" else 0
    cases: defaultdict[tuple[str, str], list[Difference]] = defaultdict(list)
    unit = wrong[found[0].id].utterance.settings.tokenization.unit
    for case in _neighbours(found):
        difference = Difference.of(case, context)
        cases[side_texts(wrong[case[0].id], difference, unit)].append(difference)

    def weight(texts: tuple[str, str]) -> int:
        return len(cases[texts]) * (len(cases[texts][0].errors) if name in _FAULTS else 1)

    own = cases[max(sorted(cases), key=weight)]
    difference = min(own, key=lambda each: _in_order(each.errors[0].id))
    first = difference.errors[0]
    utterance, lexicon = wrong[first.id], judges.of(first.id).lexicon
    if unit != "word" and not context and lexicon.segmenter:
        whole = in_whole_words(utterance, lexicon).differences
        difference = next(each for each in whole if first in each.errors)
    ref, hyp = map(_short, side_texts(utterance, difference, unit))
    return Example(ref, hyp, len(own), first.id)


def _in_order(key: Hashable) -> tuple[int, str]:
    return (key, "") if isinstance(key, int) else (0, str(key))


def _neighbours(errors: Iterable[Error]) -> Iterator[list[Error]]:
    """The errors in lists of those that follow each other directly."""
    case: list[Error] = []
    expected = None
    for error in errors:
        key, op, _, _, ref_at, hyp_at, _, _ = error
        if case and (key, ref_at, hyp_at) != expected:
            yield case
            case = []
        case.append(error)
        expected = key, ref_at + (op != "I"), hyp_at + (op != "D")
    yield case


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[: _LONGEST_EXAMPLE - 3]}..."
