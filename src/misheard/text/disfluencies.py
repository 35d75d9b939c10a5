"""What a speaker says but a tidy transcript leaves out: fillers, repeats and restarts."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from misheard.text.scanning import mixed_tokens

if TYPE_CHECKING:
    from misheard.text.languages.language import Language

LONGEST_REPEAT = 4
# More copies than this are a recogniser's loop, which must stay an error.
_MOST_COPIES = 4
# "A" and "I" are words.
_SPELLED_LETTERS = frozenset("bcdefghjklmnopqrstuvwxyz")
_CUT_OFF = re.compile(r"(?<!\S)[^\W\d_]+-(?![^\s,.])")
# Phrases that seldom mean anything, and after a semicolon those that often do. The second kind
# explains an error, but is never dropped from a text.
_FILLERS = {
    "en": "you know, i mean; like, well, so, yeah, okay, ok, oh, ah, eh, right, sort of, kind of, "
    "kinda, sorta, mhm, uhhuh, huh, yep",
    "de": "; also, ja, halt, naja, na, ne",
    "es": "o sea; pues, bueno, este",
    "fr": "ben, bah, hein; bon, quoi, enfin, voilà, du coup",
    "ru": "как бы; ну, вот, типа, это самое",
    "zh": "就是说; 那个, 这个, 就是, 然后, 啊, 呀, 哦, 哎, 唉, 嘛",
    "yue": "; 即系, 咁, 啊",
    "ja": "; なんか, まあ, あの, その",
}


@cache
def fillers(language: str | None, doubtful: bool) -> list[list[str]]:
    """The tokens of each of a language's filler phrases."""
    sure, _, others = _FILLERS.get(language or "", "").partition(";")
    phrases = (f"{sure},{others}" if doubtful else sure).split(",")
    return [mixed_tokens(phrase) for phrase in phrases if phrase.strip()]


def without_disfluencies(
    normalize: Callable[[str], str], language: "Language | None"
) -> Callable[[str], str]:
    """Like `normalize`, but dropping fillers, repeats, and words that are cut off, as in "th-".

    With no language, the hesitations and fillers are those of English and Chinese.
    """
    from misheard.text.languages import LANGUAGES
    from misheard.text.spacing import join_tokens, spaced_mixed_tokens

    languages = [language] if language else [LANGUAGES["en"], LANGUAGES["zh"]]
    phrases = [phrase for each in languages for phrase in fillers(each.code, doubtful=False)]
    phrases += [mixed_tokens(word) for each in languages for word in each.hesitations]
    # With no profile to tell, these may as well be a pronoun in German, and a unit.
    phrases = [phrase for phrase in phrases if language or phrase not in (["er"], ["mm"])]
    by_start: dict[str, list[list[str]]] = {}
    for phrase in phrases:
        by_start.setdefault(phrase[0], []).append(phrase)

    @cache
    def is_number(token: str) -> bool:
        named = (each.is_number and each.is_number(token) for each in languages)
        return any(map(str.isdigit, token)) or any(named)

    def fluent(text: str) -> str:
        text = normalize(_CUT_OFF.sub("", text) if "-" in text else text)
        units = spaced_mixed_tokens(text)
        tokens = [token for _, token in units]
        kept = _without_phrases(tokens, by_start)
        for length in range(1, LONGEST_REPEAT + 1):
            kept = _without_repeats(tokens, kept, length, is_number)
        if len(kept) == len(tokens):
            return text
        stays = set(kept)
        return join_tokens(
            [(x, token if at in stays else "") for at, (x, token) in enumerate(units)]
        )

    return fluent


def _without_phrases(tokens: list[str], by_start: dict[str, list[list[str]]]) -> list[int]:
    """The positions of the tokens outside these phrases, or inside a loop of them."""
    kept: list[int] = []
    at = 0
    while at < len(tokens):
        end, count = at, 0
        while end < len(tokens) and (starting := by_start.get(tokens[end])):
            found = [each for each in starting if tokens[end : end + len(each)] == each]
            if not found:
                break
            end, count = end + len(found[0]), count + 1
        if not count or count > LONGEST_REPEAT * _MOST_COPIES:
            end = max(end, at + 1)
            kept += range(at, end)
        at = end
    return kept


def _without_repeats(
    tokens: list[str], positions: list[int], length: int, is_number: Callable[[str], bool]
) -> list[int]:
    """The positions, less all but the last copy of each repeated phrase of this length."""
    words = [tokens[at] for at in positions]
    if not any(map(str.__eq__, words, words[length:])):
        return positions
    kept: list[int] = []
    at = 0
    while at < len(words):
        phrase, last = words[at : at + length], at
        while words[last + length : last + 2 * length] == phrase:
            last += length
        if last == at:
            last += 1
            kept.append(positions[at])
        elif _is_meant(phrase, is_number) or _is_loop(phrase, copies=(last - at) // length + 1):
            last += length
            kept += positions[at:last]
        at = last
    return kept


def _is_meant(phrase: list[str], is_number: Callable[[str], bool]) -> bool:
    """Whether a repeated phrase is part of a number, or a letter that is being spelled."""
    return any(map(is_number, phrase)) or (len(phrase) == 1 and phrase[0] in _SPELLED_LETTERS)


def _is_loop(phrase: list[str], copies: int) -> bool:
    """Whether a phrase has too many copies, or is itself mostly copies of a shorter one."""
    return copies > _MOST_COPIES or 2 * len(set(phrase)) <= len(phrase)
