"""Choose the tiers of an annotation file that hold its speech, and make one recording of them."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import chain, combinations
from typing import NamedTuple

from misheard.data.segments import Segment, Word, in_time_order
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.formats.format_table import Request
from misheard.formats.guessing import most
from misheard.formats.one_recording import as_recording
from misheard.formats.timed.word_grouping import cut_at_pauses, with_words

# A tier is called "words", "Ann - words" (Montreal Forced Aligner), "words@Ann" (ELAN) or "Ann".
_NAME = re.compile(r"(?:(?P<before>.*\S)\s+-\s+)?(?P<layer>[^@]*)(?:@(?P<after>.+))?", re.DOTALL)
_WORDS = re.compile(r"words?|wrd|ort-mau", re.IGNORECASE)
_SENTENCES = re.compile(
    r"(?:phrase|sentence|utterance|transcript|transcription|text)s?|tx|ortho?|default",
    re.IGNORECASE,
)
_NOT_SPEECH = re.compile(
    r"(?:phone|phoneme|syllable|translation|comment|note|noise|event|gesture)s?"
    r"|markers?|silences|gloss(?:es)?|pitch|tones|(?-i:(?:KAN-)?MAU)",
    re.IGNORECASE,
)
# What forced aligners write in a tier of words where nobody speaks.
_SILENCES = ("sp", "sil", "<p:>", "<eps>", "<sil>")
# Over several turns, two people do not talk at once for this share of their time.
_SEVERAL, _MOST_OVERLAP = 3, 0.75


class Tier(NamedTuple):
    """A named row of annotations. Each segment has just its times and its text.

    In ELAN, a tier may name its `participant`, and the `parent` tier that it comments on.
    """

    name: str
    segments: list[Segment]
    participant: str | None = None
    parent: str | None = None

    @property
    def layer(self) -> str:
        """Its name without the speaker's."""
        parts = _NAME.fullmatch(self.name)
        return parts["layer"].strip() if parts else self.name

    @property
    def has_words(self) -> bool:
        return bool(_WORDS.fullmatch(self.layer))

    @property
    def speaker(self) -> str | None:
        if self.participant:
            return self.participant
        if not (parts := _NAME.fullmatch(self.name)):
            return self.name
        if parts["after"]:
            return parts["after"]
        is_layer = self.has_words or _SENTENCES.fullmatch(self.layer)
        return parts["before"] if is_layer else self.name


def of_tiers(tiers: list[Tier], source: str, format: str, request: Request) -> Transcripts:
    """One text: the chosen tiers' annotations in order of time, with a speaker for each tier."""
    tiers = [tier._replace(segments=[x for x in tier.segments if x.text]) for tier in tiers]
    option = "--hyp-tiers" if [*request.sides] == ["hyp"] else "--tiers"
    if request.tiers is None:
        chosen = _with_speech(tiers, source, option)
    else:
        chosen = _named(tiers, request.tiers, source, option)
    words = {tier.speaker: tier for tier in chosen if tier.has_words}
    segments = []
    for tier in _giving_text(chosen):
        own = [each._replace(speaker=tier.speaker) for each in in_time_order(tier.segments)]
        if tier.has_words:
            own = list(cut_at_pauses(Segment(words=_words(tier))))
        elif own and tier.speaker in words:
            own = with_words(own, _words(words[tier.speaker]))
        segments += own
    segments = in_time_order(segments)
    return as_recording(source, format, [each.text for each in segments], segments)


def _words(tier: Tier) -> tuple[Word, ...]:
    said = (each for each in in_time_order(tier.segments) if each.text not in _SILENCES)
    speaker = tier.speaker
    return tuple(Word(each.text, each.start, each.end, None, speaker) for each in said)


def _giving_text(tiers: list[Tier]) -> list[Tier]:
    """The tiers that give the text. Beside a speaker's sentences, the words give only times."""
    have_sentences = {tier.speaker for tier in tiers if tier.segments and not tier.has_words}
    return [tier for tier in tiers if not (tier.has_words and tier.speaker in have_sentences)]


def _named(tiers: list[Tier], wanted: str | Sequence[str], source: str, option: str) -> list[Tier]:
    names = [tier.name for tier in tiers]
    if isinstance(wanted, str):
        wanted = [wanted] if wanted in names else [name.strip() for name in wanted.split(",")]
    if not (isinstance(wanted, Sequence) and wanted and all(isinstance(x, str) for x in wanted)):
        raise InputError(f"tiers takes the names of tiers, not {quote(wanted)}")
    chosen: set[str] = set()
    for pattern in wanted:
        found = {pattern} & {*names} or {name for name in names if fnmatchcase(name, pattern)}
        if not found:
            raise InputError(
                f"{source} has no tier {quote(pattern)}; give {option} some of "
                f"{examples(names, 20)}, where * stands for any characters"
            )
        chosen |= found
    return [tier for tier in tiers if tier.name in chosen]


def _with_speech(tiers: list[Tier], source: str, option: str) -> list[Tier]:
    """The tiers to read when none is named. Two that annotate the same speech are refused."""
    filled = [tier for tier in tiers if tier.segments]
    chosen = [tier for tier in filled if not _NOT_SPEECH.fullmatch(tier.layer)]
    remedy = f"choose with {option} from {examples([tier.name for tier in filled], 20)}"
    if filled and not chosen:
        raise InputError(f"{source}: no tier seems to hold the words; {remedy}")
    for first, second in combinations(_giving_text(chosen), 2):
        if _repeats(first, second) or _repeats(second, first) or _are_simultaneous(first, second):
            raise InputError(
                f"{source}: the tiers {quote(first.name)} and {quote(second.name)} seem to "
                f"describe the same speech, which would be counted twice; {remedy}"
            )
    nobodys = [tier.name for tier in _giving_text(chosen) if not (tier.participant or tier.parent)]
    if nobodys and any(tier.participant for tier in chosen):
        raise InputError(
            f"{source}: the tier {quote(nobodys[0])} names no participant, as others do, so it "
            f"may not be speech; {remedy}"
        )
    return chosen


def _repeats(tier: Tier, other: Tier) -> bool:
    """Whether a tier has the other's speaker, depends on it, or mostly shares its boundaries."""
    if tier.speaker == other.speaker or tier.parent == other.name:
        return True
    starts = {each.start for each in other.segments}
    ends = {each.end for each in other.segments}
    return most(each.start in starts and each.end in ends for each in tier.segments)


def _are_simultaneous(*tiers: Tier) -> bool:
    """Whether both have annotations at nearly all the same times, as no two speakers do."""
    spoken = [[x for x in tier.segments if x.text not in _SILENCES] for tier in tiers]
    if min(map(len, spoken)) < _SEVERAL:
        return False
    either = reached = 0.0
    for each in in_time_order(chain.from_iterable(spoken)):
        start, end = max(each.start or 0.0, reached), max(each.end or 0.0, reached)
        either, reached = either + end - start, end
    both = sum(each.duration for each in chain.from_iterable(spoken)) - either
    return both > _MOST_OVERLAP * either
