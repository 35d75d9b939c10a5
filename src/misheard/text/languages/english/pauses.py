"""Readings for pauses. One ends a number, but "twenty, five" is said as "twenty five" is."""

import re
from collections.abc import Iterator

from misheard.kernels import calls
from misheard.kernels.rule import DEFAULT_RULE
from misheard.text.languages.english.number_words import is_numeric
from misheard.text.languages.english.rewrite import normalize_english

_PAUSES = ",;:.!?—-"
_BEFORE_A_PAUSE = re.compile(r"\b(\w+)(?:[,;:.!?—]|--)+(?!\S)")
_PAUSE_BETWEEN = re.compile(r"\b(\w+)(?:[,;:.!?—]|--)+ (?=(\w+))")
_HYPHEN = re.compile("(?<=[a-z])-(?=[a-z])")


def has_paused_number(written: str) -> bool:
    return any(map(is_numeric, _BEFORE_A_PAUSE.findall(written.lower())))


def pause_readings(written: str, other: str) -> Iterator[tuple[str, str]]:
    """What `en` makes of each side's punctuation, where both have the same words."""
    written, other = written.lower(), other.lower()
    if not _may_share_a_pause(written, other):
        return
    for texts in _same_words(written, other):
        if texts[0] != texts[1] and has_paused_number(texts[0]):
            ours, theirs = (normalize_english(text).split() for text in texts)
            # A window may not hold all of these words, so their equal ends are left out.
            for end in (0, -1):
                while min(len(ours), len(theirs)) > 1 and ours[end] == theirs[end]:
                    del ours[end], theirs[end]
            yield " ".join(ours), " ".join(theirs)


def _may_share_a_pause(written: str, other: str) -> bool:
    """Whether a text pauses after a number, and the other has the words on both sides of that."""
    return any(
        is_numeric(number) and number in other and following in other
        for number, following in _PAUSE_BETWEEN.findall(written)
    )


def _same_words(written: str, other: str) -> Iterator[tuple[str, str]]:
    """Each row of words that both texts have, as each of them punctuates it."""
    ours, theirs = (_HYPHEN.sub(" ", text).split() for text in (written, other))
    our_words, their_words = ([word.rstrip(_PAUSES) for word in side] for side in (ours, theirs))
    steps = calls.sequence_operations(our_words, their_words, DEFAULT_RULE)
    our_end = their_end = 0
    for errors, hits in re.findall("([SDI]*)(C*)", steps):
        our_start = our_end + len(errors) - errors.count("I")
        their_start = their_end + len(errors) - errors.count("D")
        our_end, their_end = our_start + len(hits), their_start + len(hits)
        yield " ".join(ours[our_start:our_end]), " ".join(theirs[their_start:their_end])
