"""English inside Chinese.

A phrase of English gets all of `en`. A lone name or term gets its spelling, but the numbers beside
it are Chinese: iPhone 15 is said "iPhone 十五". A reading lets them be English too.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from misheard.lazy import lazy_pattern
from misheard.text.characters import HAN_OR_KANA
from misheard.text.languages.chinese.figures import spell_figures

_RUN = lazy_pattern(f"(?! )[^{HAN_OR_KANA}]+(?<! )")
_LATIN = re.compile("[a-z]")
_ANY_FIGURE = re.compile("[0-9]")
_FIGURE_BESIDE_A_WORD = lazy_pattern(
    r"(?<=[a-z])[ -]?([$€£]?[0-9](?:[0-9.,:]*[0-9])?%?)(?![0-9a-z])"
    r"|(?<![-0-9.,:])([$€£]?[0-9](?:[0-9.,:]*[0-9])?(?:%|st|nd|rd|th)?)(?=[ -]?[a-z])"
)
# In words, as in "one thousand two hundred and thirty four".
_LONGEST_NUMBER = 7
_ENGLISH_PHRASE = re.compile(
    r"\b(?:the|is|are|was|were|have|has|of|and|for|in|at|with|it|we|you|they|my|this|that|about"
    r"|percent|i'\w+|it's)\b|\bi [a-z]{2}|(?:\d|ty|teen|\btwo|\bthree|\bfour|\bfive|\bsix|\bseven"
    r"|\beight|\bnine|\bten|\beleven|\btwelve|hundred|thousand|illion) (?!plus\b)[a-z]{3,}s\b"
)


def normalize_english_spans(text: str, keep_hesitations: bool) -> str:
    if not _LATIN.search(text):
        return text
    from misheard.text.languages.english.rewrite import normalize_english

    def rewrite(run: re.Match[str]) -> str:
        english, figures = _split(run)
        if not english:
            return run[0]
        is_phrase = bool(_ENGLISH_PHRASE.search(english))
        return normalize_english(english, keep_hesitations, read_numbers=is_phrase) + figures

    # Hesitations are never a whole utterance, in either language.
    return " ".join(_RUN.sub(rewrite, text).split()) or text


def spell_outside_english(text: str) -> str:
    """Spell out every figure that is not part of an English phrase."""
    if not _ANY_FIGURE.search(text):
        return text
    parts, end = [], 0
    for run in _RUN.finditer(text):
        english, _ = _split(run)
        if _ENGLISH_PHRASE.search(english):
            parts += [spell_figures(text[end : run.start()]), english]
            end = run.start() + len(english)
    return "".join([*parts, spell_figures(text[end:])])


def english_span_readings(written: str, other: str) -> Iterator[tuple[str, str]]:
    """The readings of `en`, and the English words for each figure that touches an English word."""
    lowered, other_lowered = written.lower(), other.lower()
    if not (_LATIN.search(lowered) and _LATIN.search(other_lowered)):
        return
    from misheard.text.languages.english.number_words import is_numeric
    from misheard.text.languages.english.rewrite import normalize_english
    from misheard.text.languages.english.spoken_forms import english_readings

    # Spaces in place of Han characters show `en` where its words end.
    yield from english_readings(" ".join(_RUN.findall(written)), " ".join(_RUN.findall(other)))
    figures = {"".join(found) for found in _FIGURE_BESIDE_A_WORD.findall(lowered)}
    for figure, run in product(figures, _RUN.findall(other_lowered)):
        words = re.findall("[a-z']+", run)
        for start in (at for at, word in enumerate(words) if is_numeric(word)):
            for end in range(start, min(start + _LONGEST_NUMBER, len(words))):
                said = " ".join(words[start : end + 1])
                in_digits = normalize_english(said)
                if in_digits == normalize_english(figure):
                    # Either side may be part of a phrase, where `en` has written it in digits.
                    yield from product((spell_figures(figure), in_digits), (said, in_digits))


def _split(run: re.Match[str]) -> tuple[str, str]:
    """A run between Han characters: its English, and any figures that lead into the next one."""
    if not _LATIN.search(run[0]):
        return "", run[0]
    if run.end() == len(run.string):
        return run[0], ""
    words = run[0].split(" ")
    while not _LATIN.search(words[-1]):
        words.pop()
    english = " ".join(words)
    return english, run[0][len(english) :]
