"""Explain a recogniser's errors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple, TypeAlias, Unpack

from misheard.analysis import causes, confusions, diagnosis, groups, meaning, phrases
from misheard.analysis.hotwords import Hotword, rank_hotwords
from misheard.analysis.keywords import Keywords, KeywordScorer
from misheard.analysis.misplaced import find_misplaced
from misheard.analysis.nbest import NBest, Oracle, as_lists, is_nbest, oracle
from misheard.analysis.phrases import Phrase
from misheard.analysis.spans import Error, Span, Wrong, find_spans
from misheard.analysis.speakers import Speakers, find_speakers, split_speakers
from misheard.analysis.timeline import in_time_order
from misheard.errors import InputError, require_choice, strings
from misheard.formats.reading import read
from misheard.formats.source import Path
from misheard.formats.word_lists import read_dictionary, read_phrases
from misheard.scoring.api import Options, score, score_with
from misheard.scoring.counts import error_rate
from misheard.scoring.display import Displayed
from misheard.scoring.matching import BY_TIME, PLAIN
from misheard.scoring.score import Score
from misheard.scoring.settings import make_settings
from misheard.scoring.sides import Texts, reusable
from misheard.text.normalization import LANGUAGES

Grouping: TypeAlias = str | Mapping[Any, object]

_ENGLISH = "the and of to a i you in is it that we was for".split()


class OutOfVocabulary(NamedTuple):
    """The reference tokens outside the vocabulary, and the errors on them."""

    rate: float
    tokens: int
    errors: int
    words: dict[str, int]


class Analysis(Displayed):
    """Why a score is what it is. docs/analysis.md describes each part."""

    def __init__(
        self,
        result: Score,
        language: str | None,
        keyword_scorer: KeywordScorer | None,
        vocabulary: frozenset[str] | None,
        ref: object = None,
    ) -> None:
        self.score = result
        self.groups: dict[str, list[groups.Group]] = {}
        self.oracle: list[Oracle] = []
        self._in_refs: Counter[str] = Counter()
        self._in_hyps: Counter[str] = Counter()
        self._ref_texts: list[str] = []
        self._wrong: list[Wrong] = []
        self._gather(keyword_scorer)
        self.keywords: Keywords | None = keyword_scorer.result() if keyword_scorer else None
        self.language = language or self._guess_language()
        context = causes.Context(self.language, vocabulary, self._misplaced(ref))
        self.errors: list[Error] = [
            error
            for wrong, forgiving in zip(self._wrong, self._forgiving(), strict=True)
            for error in causes.attribute(wrong, forgiving, context)
        ]
        self.substitutions = confusions.substitutions(self.errors, self._in_refs)
        self.deletions = confusions.by_token(self.errors, "D", self._in_refs)
        self.insertions = confusions.by_token(self.errors, "I", self._in_hyps)
        self.causes = causes.count_causes(self.errors)
        self.finding_errors = diagnosis.diagnose(result, self.errors, self.language)
        self.diagnosis = [finding for finding, _ in self.finding_errors]
        self.out_of_vocabulary = None if vocabulary is None else self._outside(vocabulary)

    def _gather(self, keyword_scorer: KeywordScorer | None) -> None:
        for utterance in self.score.utterances:
            alignment = utterance.alignment
            self._in_refs.update(alignment.ref)
            self._in_hyps.update(alignment.hyp)
            self._ref_texts.append("".join(alignment.ref))
            if keyword_scorer:
                keyword_scorer.add(utterance.id, alignment)
            if utterance.errors:
                self._wrong.append(Wrong(utterance, alignment, find_spans(utterance.id, alignment)))

    def _misplaced(self, ref: object) -> set[Error]:
        matching = self.score.settings.matching
        if not (matching.speakers or matching.segments == BY_TIME):
            return set()
        wrong = {each.utterance.id: each for each in self._wrong}
        found: set[Error] = set()
        scored = [each.id for each in self.score.utterances]
        for ids in in_time_order(ref, scored, by_channel=not matching.speakers):
            turns = [(turn, wrong[key]) for turn, key in enumerate(ids) if key in wrong]
            found |= find_misplaced(turns, anywhere=bool(matching.speakers))
        return found

    def _guess_language(self) -> str | None:
        profile = self.score.settings.normalization.profile
        if profile in LANGUAGES:
            return str(profile)
        tokens = {name: counts.ref_len for name, counts in self.score.scripts.items()}
        han, kana, latin = (tokens.get(name, 0) for name in ("han", "kana", "latin"))
        if 10 * (han + kana) > self.score.ref_len:
            return "ja" if 10 * kana > han else "zh"
        # Of any length, English has its commonest words; by character they cannot be seen.
        common = sum(self._in_refs[word] + self._in_refs[word.upper()] for word in _ENGLISH)
        plausible = 15 * common >= latin or latin < 200 or self._unit == "char"
        return "en" if 2 * latin > self.score.ref_len and plausible else None

    @property
    def _unit(self) -> str:
        return self.score.settings.tokenization.unit

    def _forgiving(self) -> Iterable[causes.Forgiving | None]:
        """What its language's profile makes of each wrong utterance, where that is better."""
        settings = self.score.settings._replace(matching=PLAIN)
        if not (
            self._wrong and self.language and settings.normalization.profile in ("none", "basic")
        ):
            return [None] * len(self._wrong)
        normalization = settings.normalization._replace(profile=self.language)
        scored = [wrong.utterance for wrong in self._wrong]
        refs, hyps = zip(*(each.chosen for each in scored), strict=True)
        again = score_with(settings._replace(normalization=normalization), refs, hyps)
        are_plain = self.score.settings.matching is PLAIN
        untimed = scored if are_plain else score_with(settings, refs, hyps).utterances
        # If the bare texts have fewer errors, words were out of place, and no profile mends that.
        return (
            causes.Forgiving(after.alignment, before.errors - after.errors)
            if after.errors < before.errors >= each.errors
            else None
            for each, before, after in zip(scored, untimed, again.utterances, strict=True)
        )

    def _outside(self, vocabulary: frozenset[str]) -> OutOfVocabulary:
        words = {
            word: count for word, count in self._in_refs.most_common() if word not in vocabulary
        }
        tokens = sum(words.values())
        errors = sum(error.ref in words for error in self.errors)
        return OutOfVocabulary(error_rate(tokens, self.score.ref_len), tokens, errors, words)

    @cached_property
    def _in_words(self) -> list[Wrong]:
        by_character = self.language == "zh" and self._unit != "word"
        return list(map(phrases.in_whole_words, self._wrong)) if by_character else self._wrong

    @cached_property
    def phrases(self) -> list[Phrase]:
        return phrases.phrases(self._in_words, self._unit)

    @cached_property
    def phrase_spans(self) -> dict[tuple[str, str], list[Span]]:
        """Where each phrase is, by its reference and hypothesis."""
        return phrases.phrase_spans(self._in_words, self._unit)

    @cached_property
    def longer_phrases(self) -> list[Phrase]:
        """The phrases that are more than one confusion."""
        singles = {(each.ref or "", each.hyp or "") for each in self.errors}
        return [each for each in self.phrases if (each.ref, each.hyp) not in singles]

    @cached_property
    def words(self) -> list[confusions.TokenErrors]:
        """The reference tokens, by how often each is substituted or deleted."""
        return confusions.by_token(self.errors, "SD", self._in_refs)

    @cached_property
    def flips(self) -> list[meaning.Flip]:
        return [flip for flip, _ in self.flip_spans]

    @cached_property
    def flip_spans(self) -> list[tuple[meaning.Flip, Span]]:
        # Letters are not words, so nothing can be said of English by character.
        if self.language is None or (self.language == "en" and self._unit == "char"):
            return []
        normalize: Callable[[str], str] = (
            make_settings(normalize=self.language).tokenizer().normalize
        )
        return [
            flip for each in self._in_words for flip in meaning.flips(each, self._unit, normalize)
        ]

    @cached_property
    def hotwords(self) -> list[Hotword]:
        everything = "\n".join(self._ref_texts)
        return rank_hotwords(self._in_words, self.errors, self._in_refs, everything, self.keywords)

    def __repr__(self) -> str:
        return f"<Analysis of {self.score!r}>"

    def _sections(self) -> list[Any]:
        from misheard.report.analysis import analysis_sections

        return analysis_sections(self)


def analyze(
    ref: Texts,
    hyp: Texts | None = None,
    *,
    keywords: Iterable[str] | Mapping[Any, Iterable[str] | str] | Path | None = None,
    by: Grouping | Sequence[Grouping] | None = None,
    speakers: Speakers | None = None,
    utt2spk: Speakers | None = None,
    vocabulary: Iterable[str] | Path | None = None,
    nbest: NBest | Path | None = None,
    language: str | None = None,
    **options: Unpack[Options],
) -> Analysis:
    """Score, and explain the errors.

    Args:
        ref, hyp: As for `score`. With `nbest` and no `hyp`, each list's first is the hypothesis.
        keywords: Phrases, or the path of a file with one on each line; or a mapping from each id
            to its own.
        by: What to group by, or a list of those: "speaker", "length", a column of the references,
            or a mapping from id to group.
        speakers, utt2spk: As for `compare`.
        vocabulary: The recogniser's words, or the path of a file whose lines start with them.
        nbest: Each utterance's hypotheses, best first; or texts, or a file, with ids <id>-<rank>.
        language: "en", "zh" or "ja", for sound-alikes and formatting. By default it is worked out.
        options: The keywords of `score`.
    """
    if language is not None:
        require_choice("language", language, LANGUAGES)
    if isinstance(nbest, str | PathLike):
        nbest = read(nbest, format="kaldi")
    if nbest is None and isinstance(hyp, Mapping) and is_nbest(ref, hyp):
        nbest, hyp = hyp, None
    lists = None if nbest is None else as_lists(nbest)
    if hyp is None:
        if lists is None:
            raise InputError("analyze needs hypotheses, or N-best lists")
        firsts = {key: texts[0] if texts else "" for key, texts in lists.items()}
        hyp = firsts if isinstance(nbest, Mapping) else list(firsts.values())
    speakers, scoring = split_speakers(speakers, utt2spk, options)
    ref = ref if lists is None else reusable(ref)
    result = score(ref, hyp, **scoring)
    if isinstance(keywords, str | PathLike):
        keywords = read_phrases(keywords)
    scorer = None if keywords is None else KeywordScorer(keywords, result.settings)
    analysis = Analysis(result, language, scorer, _tokens_of(vocabulary, result), ref)
    utterances = list(result.utterances) if by or lists or speakers is not None else []
    groupings = [by] if isinstance(by, str | Mapping) else by or ()
    labels = None
    if speakers is not None or "speaker" in groupings:
        labels = find_speakers([utterance.id for utterance in utterances], ref, speakers)
    for number, each in enumerate(groupings, 1):
        name = each if isinstance(each, str) else f"group {number}"
        analysis.groups[name] = groups.group(utterances, each, ref, labels)
    if lists is not None:
        analysis.oracle = oracle(result, lists, ref, options.get("other_refs") or ())
    return analysis


def _tokens_of(vocabulary: Iterable[str] | Path | None, result: Score) -> frozenset[str] | None:
    if vocabulary is None:
        return None
    words = read_dictionary(vocabulary) if isinstance(vocabulary, str | PathLike) else vocabulary
    # An entry is one word already, and must not be segmented again.
    tokenization = result.settings.tokenization
    if tokenization.unit == "word":
        tokenization = tokenization._replace(segmenter="space", dictionary=frozenset())
    tokenizer = result.settings._replace(tokenization=tokenization).tokenizer()
    words = strings("the vocabulary", words)
    return frozenset(token for word in words for token in tokenizer.spaced(word).split())
