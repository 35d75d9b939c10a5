"""The steps of `en`, in order."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from misheard.text.basic import BASIC, LIST_COMMA
from misheard.text.languages.english import figures, words
from misheard.text.languages.english.number_words import NUMBER_WORDS, PAUSE, REPEATS
from misheard.text.languages.english.numbers import write_in_digits
from misheard.text.languages.english.units import respell_units
from misheard.text.languages.hesitations import LONGEST_RUN
from misheard.text.scanning import scan_prepared

# Dotted acronyms and the sounds for "no" are joined in capitals, so that none is taken for a
# hesitation: the rest of the prepared text is in lower case.
_JOINED = re.compile(r"(?<![\w.])[a-z](?:\.[a-z])+(?:\.(?='s))?(?!\w)|\b(?:uh-uh|mm-mm)\b")
_PAUSES = re.compile(
    rf"[,;:.!?—(){LIST_COMMA}、。-](?:(?<=[,;:.!?])(?![\w$-])|(?<=[—(){LIST_COMMA}、。])|(?<=-)-)"
)
# Some corpora write "don 't" and "do n't", and IBM's recogniser writes %HESITATION.
_SPLIT_CONTRACTION = re.compile(r" (?<=[a-z] )(?=(?:'(?:s|d|t|m|ll|re|ve)|n't)(?![\w']))")
_HESITATION_MARK = "%hesitation"
# Only their case tells these from other units.
_CASED_UNITS = {
    "MW": "megawatts",
    "mW": "milliwatts",
    "Kb": "kilobits",
    "Mb": "megabits",
    "Gb": "gigabits",
}
_CASED_UNIT = re.compile(rf"([0-9]) ?({'|'.join(_CASED_UNITS)})\b")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# A row of these is dropped, or joined into fewer tokens.
_RUN_TOGETHER = words.LETTERS.union(words.HESITATIONS, NUMBER_WORDS, REPEATS, [PAUSE])


def normalize_english(text: str, keep_hesitations: bool = False, read_numbers: bool = True) -> str:
    """The text with one spelling for each word, and with its numbers in digits."""
    written: list[str] = []
    for tokens, is_loop in _between_loops(english_tokens(text, read_numbers)):
        if is_loop:
            written += tokens
        elif read_numbers:
            tokens = words.without_hesitations(figures.split_figures(tokens), keep_hesitations)
            written += write_in_digits(words.respell(tokens))
        else:
            written += words.respell(words.without_hesitations(tokens, keep_hesitations))
    return " ".join(written)


def english_tokens(text: str, with_pauses: bool = True) -> list[str]:
    """The text's tokens, after the steps that need its case or its punctuation."""
    if "W" in text or "b" in text:
        text = _CASED_UNIT.sub(lambda unit: f"{unit[1]} {_CASED_UNITS[unit[2]]}", text)
    text = BASIC.prepare(text).replace(_HESITATION_MARK, " uh")
    if " '" in text or " n't" in text:
        text = _SPLIT_CONTRACTION.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
    if "." in text or "-" in text:
        text = _JOINED.sub(_join_in_capitals, text)
    if with_pauses:
        text = _PAUSES.sub(_pause, figures.join_phone_numbers(respell_units(text)))
    return scan_prepared(text, BASIC, "word").split()


def _between_loops(tokens: list[str]) -> Iterator[tuple[list[str], bool]]:
    """The tokens in parts, each with whether it is a loop, which is to be left as it is."""
    done = end = 0
    if len(tokens) > LONGEST_RUN:
        for runs_together, found in groupby(tokens, _RUN_TOGETHER.__contains__):
            run = list(found)
            start, end = end, end + len(run)
            loop = [token for token in run if token != PAUSE]
            # Counting aloud, or a long account number, has more different words than a loop.
            if runs_together and len(loop) > max(LONGEST_RUN, 5 * len(set(loop))):
                yield tokens[done:start], False
                yield loop, True
                done = end
    yield tokens[done:], False


def _pause(mark: re.Match[str]) -> str:
    return f" {PAUSE} {PAUSE} " if mark[0] in ".!?。" else f" {PAUSE} "


def _join_in_capitals(found: re.Match[str]) -> str:
    return found[0].replace(".", "").replace("-", "").upper()
