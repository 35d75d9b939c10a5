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

    `unusable` has the terms that it cannot seek, such as those in two scripts.
    """

    def __init__(self, terms: Sequence[str], language: str) -> None:
        require_choice("language", language, LANGUAGES)
        lexicon = lexicon_of(language)
        distinct = {tuple(each.forms): each for each in map(tokens_of, sorted(terms))}
        self._exact = KeywordIndex((forms, term.text) for forms, term in distinct.items())
        listed = [term for term in distinct.values() if term.forms]
        in_han = [term for term in listed if all(map(_is_han, term.forms))]
        in_letters = [term for term in listed if _is_latin("".join(term.forms))]
        sought = list(in_letters)
        self._indexes: list[SyllableIndex | WordIndex] = []
        if isinstance(lexicon, MandarinLexicon | CantoneseLexicon):
            if in_han:
                self._indexes.append(SyllableIndex(in_han, lexicon))
                sought += in_han
        elif lexicon.is_unspaced or not lexicon.frequencies:
            raise InputError(
                f"cannot correct texts in the language {language}, whose sounds or words are not "
                "known; if they are in another, name it with --language"
            )
        if in_letters:
            self._indexes.append(WordIndex(in_letters, lexicon.for_letters()))
        forms = {tuple(term.forms) for term in sought}
        self.unusable = [x for x in terms if tuple(tokens_of(x).forms) not in forms]
        if not self._indexes:
            raise InputError(
                f"no term can be found by its sound in texts in the language {language}; list "
                "terms in Latin letters, or in Chinese characters with --language zh or yue"
            )

    def find(self, tokens: Tokens, breaks: Collection[int] = ()) -> list[Mend]:
        """The sure and the doubtful mends, in order. Only a mend's first token may be a break."""
        found = []
        exact = [span for _, span in self._exact.find(tokens.forms)]
        for index in self._indexes:
            matches = [
                match
                for match in index.find(tokens)
                if tokens.is_unbroken(match.span) and not any(at in breaks for at in match.span[1:])
            ]
            for match in _nearest_spans(matches):
                if not any(_spoils(match, span, tokens) for span in exact):
                    verdict = judge(evidence_for(match, tokens, index.lexicon))
                    if verdict is not Verdict.NO:
                        found.append((_rank(match, verdict, tokens), match, verdict))
        # Where two terms fit equally well, neither is written.
        return [
            Mend(match.span, match.term, verdict)
            for rank, match, verdict in sorted(found, key=lambda each: each[1].span.start)
            if all(rank < x for x, y, _ in found if y is not match and _overlap(y.span, match.span))
        ]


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


def _nearest_spans(matches: list[Match]) -> Iterator[Match]:
    """Of the overlapping spans for one term, the nearest. So a term takes in no neighbour."""
    taken: set[tuple[str, int]] = set()
    for match in sorted(matches, key=lambda match: (match.distance, len(match.span))):
        places = {(match.term.text, at) for at in match.span}
        if taken.isdisjoint(places):
            taken |= places
            yield match


def _spoils(match: Match, exact: range, tokens: Tokens) -> bool:
    """Whether it overlaps a term that is already there, and is not a longer one around that."""
    if not _overlap(match.span, exact):
        return False
    is_around = set(exact) < set(match.span) and len(exact) < len(match.term.forms)
    kept = " ".join(tokens.forms[exact.start : exact.stop])
    return not (is_around and kept in " ".join(match.term.forms))


def _rank(match: Match, verdict: Verdict, tokens: Tokens) -> tuple[bool, float, int]:
    """The lowest wins: a sure one, then the most sounds in common, then the nearest spelling."""
    written = "".join(tokens.forms[match.span.start : match.span.stop])
    spelling = text_distance(written, "".join(match.term.forms))
    return verdict is not Verdict.SURE, match.distance - match.syllables, spelling


def _overlap(left: range, right: range) -> bool:
    return left.start < right.stop and right.start < left.stop


def _is_han(token: str) -> bool:
    return script_of(token[0]) == "CJK"


def _is_latin(word: str) -> bool:
    return {script_of(char) for char in word if char.isalpha()} == {"LATIN"}
