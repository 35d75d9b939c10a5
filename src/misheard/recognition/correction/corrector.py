"""Choose the near misses to mend in each text."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from misheard.errors import InputError, require_choice
from misheard.kernels.calls import text_distance
from misheard.recognition.correction.index import Match, SyllableIndex, WordIndex
from misheard.recognition.correction.judge import Verdict, evidence_for, judge
from misheard.recognition.correction.tokens import Tokens, tokens_of
from misheard.text.keyword_index import KeywordIndex
from misheard.text.languages import LANGUAGES
from misheard.text.languages.chinese.lexicon import CantoneseLexicon, MandarinLexicon
from misheard.text.languages.detection import detect_language
from misheard.text.lexicon import lexicon_of
from misheard.text.sounds import script_of

# A language model reads this many tokens on each side of a doubtful span.
_MODEL_CONTEXT = 20
# It has seldom seen the term, which so wins against a text that is up to seven times as likely.
_TERM_BONUS = 2

# Gives a log probability to each text of each list.
Scorer: TypeAlias = Callable[[list[list[str]]], list[list[float]]]
Rank: TypeAlias = tuple[bool, float, int]


class Mend(NamedTuple):
    """A span of tokens that is, or may be, a term."""

    span: range
    term: Tokens
    verdict: Verdict


def language_of(texts: Sequence[str], terms: Sequence[str]) -> str:
    """The texts' language; or, if they are too short to show it, the usual one for the terms."""
    has_han = any(_is_han(char) for term in terms for char in term)
    return detect_language(texts) or ("zh" if has_han else "en")


class Corrector:
    """Finds the near misses of one list of terms in one language.

    `unsought` has the terms that it cannot seek, such as those of one syllable or in two scripts.
    """

    def __init__(self, terms: Sequence[str], language: str) -> None:
        require_choice("language", language, LANGUAGES)
        lexicon = lexicon_of(language)
        distinct = {tuple(each.forms): each for each in map(tokens_of, sorted(terms))}
        self._exact = KeywordIndex((forms, term.text) for forms, term in distinct.items())
        listed = [term for term in distinct.values() if term.forms]
        in_han = [term for term in listed if all(map(_is_han, term.forms))]
        in_letters = [term for term in listed if _is_latin("".join(term.forms))]
        self._indexes: list[SyllableIndex | WordIndex] = []
        if isinstance(lexicon, MandarinLexicon | CantoneseLexicon):
            if in_han:
                self._indexes.append(SyllableIndex(in_han, lexicon))
        elif lexicon.is_unspaced or not lexicon.frequencies:
            raise InputError(
                f"cannot correct texts in the language {language}, whose sounds or words are not "
                "known; if they are in another, name it with --language"
            )
        if in_letters:
            self._indexes.append(WordIndex(in_letters, lexicon.for_letters()))
        sought = {tuple(term.forms) for index in self._indexes for term in index.sought}
        self.unsought = [term for term in terms if tuple(tokens_of(term).forms) not in sought]
        if not self._indexes:
            raise InputError(
                f"no term can be found by its sound in texts in the language {language}; list "
                "terms in Latin letters, or in Chinese characters with --language zh or yue"
            )

    def find(self, tokens: Tokens, breaks: Collection[int] = ()) -> list[Mend]:
        """The sure and the doubtful mends, in order. Only a mend's first token may be a break."""
        ranks: list[tuple[Mend, Rank]] = []
        exact_at: dict[int, list[range]] = {}
        for _, span in self._exact.find(tokens.forms):
            for at in span:
                exact_at.setdefault(at, []).append(span)
        for index in self._indexes:
            matches = [x for x in index.find(tokens) if _is_one_phrase(x.span, tokens, breaks)]
            for match in _nearest_spans(matches):
                overlapped = {span for at in match.span for span in exact_at.get(at, ())}
                if any(_spoils(match, span, tokens) for span in overlapped):
                    continue
                verdict = judge(evidence_for(match, tokens, index.lexicon))
                if verdict is not Verdict.NO:
                    mend = Mend(match.span, match.term, verdict)
                    ranks.append((mend, _rank(match, verdict, tokens)))
        return sorted(_winners(ranks), key=lambda mend: mend.span.start)


def preferred(doubts: Sequence[tuple[Tokens, Mend]], scorer: Scorer) -> list[bool]:
    """For each doubtful mend, whether a language model takes the text with it."""
    lists = []
    for tokens, (span, term, _) in doubts:
        first, stop = max(0, span.start - _MODEL_CONTEXT), span.stop + _MODEL_CONTEXT
        end = tokens.offsets[stop][0] if stop < len(tokens.offsets) else None
        before = tokens.text[tokens.offsets[first][0] : tokens.offsets[span.start][0]]
        after = tokens.text[tokens.offsets[span.stop - 1][1] : end]
        lists.append([before + each + after for each in (tokens.written(span), term.text)])
    return [mended + _TERM_BONUS > written for written, mended in scorer(lists)]


def _is_one_phrase(span: range, tokens: Tokens, breaks: Collection[int]) -> bool:
    return tokens.is_unbroken(span) and not any(at in breaks for at in span[1:])


def _winners(ranks: list[tuple[Mend, Rank]]) -> Iterator[Mend]:
    """The mends that beat all that they overlap. Of two that fit equally well, neither does."""
    for mend, rank in ranks:
        rivals = (its for other, its in ranks if other is not mend and _overlap(other, mend))
        if all(rank < rival for rival in rivals):
            yield mend


def _nearest_spans(matches: list[Match]) -> Iterator[Match]:
    """Of the overlapping spans for one term, the nearest. So a term takes in no neighbour."""
    taken: set[tuple[str, int]] = set()
    for match in sorted(matches, key=lambda match: (match.distance, len(match.span))):
        places = {(match.term.text, at) for at in match.span}
        if taken.isdisjoint(places):
            taken |= places
            yield match


def _spoils(match: Match, exact: range, tokens: Tokens) -> bool:
    """Whether a match would spoil the term that it overlaps: all do but a longer one around it."""
    is_around = set(exact) < set(match.span) and len(exact) < len(match.term.forms)
    kept = " ".join(tokens.forms[exact.start : exact.stop])
    return not (is_around and kept in " ".join(match.term.forms))


def _rank(match: Match, verdict: Verdict, tokens: Tokens) -> Rank:
    """The lowest wins: a sure one, then the most sounds in common, then the nearest spelling."""
    written = "".join(tokens.forms[match.span.start : match.span.stop])
    spelling = text_distance(written, "".join(match.term.forms))
    return verdict is not Verdict.SURE, match.distance - match.syllables, spelling


def _overlap(left: Mend, right: Mend) -> bool:
    return left.span.start < right.span.stop and right.span.start < left.span.stop


def _is_han(token: str) -> bool:
    return script_of(token[0]) == "CJK"


def _is_latin(word: str) -> bool:
    return {script_of(char) for char in word if char.isalpha()} == {"LATIN"}
