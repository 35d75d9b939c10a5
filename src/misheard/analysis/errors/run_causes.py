"""Tests of a whole run of errors: for inventions, rewording, losses and disfluency."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby

from misheard.data.alignment import Alignment
from misheard.kernels.calls import text_distance
from misheard.scoring.judging.differences import Error
from misheard.scoring.judging.judge import Heard
from misheard.text.disfluencies import LONGEST_REPEAT, fillers
from misheard.text.lexicon import Lexicon, Tokens

# How many times as often a token must be deleted at an edge as inside, to blame the edge.
_EDGE_RATIO = 5
# Unrelated texts differ in more than this share of their letters, of which the first so many tell.
_UNLIKE = 0.68
_COMPARED_TOKENS = 200
# In Thai and its neighbours a token is one letter, so no word can be seen to repeat.
_MOST_TOKENS_PER_WORD = 2
# An answer or a summary has so many words of its own, and so many content words of the speech.
_OWN_WORDS = 3
_OWN_SHARE = 0.4
_SHARED_WORDS = 2


def clipped_edges(wrong: Iterable[Alignment], ref_len: int, sentences: int) -> set[str]:
    """Which of "clipped_start" and "clipped_end" lose tokens far more often than the inside."""
    starts = ends = inner = 0
    for each in wrong:
        ops = each.ops
        if "D" in ops and "C" in ops:
            first, last = ops.index("C"), ops.rindex("C")
            starts += "D" in ops[:first]
            ends += "D" in ops[last:]
            inner += ops.count("CD", first, last) + ops.count("SD", first, last)
    usual = _EDGE_RATIO * inner / max(1, ref_len) * sentences
    lost = {"clipped_start": starts, "clipped_end": ends}
    return {edge for edge, count in lost.items() if count >= usual}


def disfluent(errors: dict[int, Error], alignment: Alignment, lexicon: Lexicon) -> dict[int, str]:
    """Of some numbered deletions and insertions, each "filler", "repeat" or "restart"."""
    if lexicon.tokens_per_word > _MOST_TOKENS_PER_WORD:
        return {}
    sounds, found = lexicon.language.hesitations, {}
    for op, row in groupby(errors, lambda number: errors[number].op):
        tokens = alignment.ref if op == "D" else alignment.hyp
        block = {errors[x].ref_at if op == "D" else errors[x].hyp_at: x for x in row}
        start, stop = min(block), max(block) + 1
        rest = [at for at in block if tokens[at] not in sounds]
        for at in rest[:]:
            for offset, phrase in _fillers_with(lexicon.code).get(tokens[at], ()):
                if at >= offset and tokens[at - offset : at - offset + len(phrase)] == phrase:
                    found[block[at]] = "filler"
        rest = [at for at in rest if block[at] not in found]
        if 0 < len(rest) <= 2 * LONGEST_REPEAT:
            before = [x for x in tokens[max(0, start - LONGEST_REPEAT) : start] if x not in sounds]
            after = [x for x in tokens[stop : stop + LONGEST_REPEAT] if x not in sounds]
            words = [tokens[at] for at in rest]
            kind = _said_again(before, words, after, lexicon)
            if kind and not all(map(lexicon.is_number, words)):
                found |= {block[at]: kind for at in rest}
    return found


@cache
def _fillers_with(language: str | None) -> dict[str, list[tuple[int, list[str]]]]:
    """For each token, the filler phrases that have it, and where in them it is."""
    found: dict[str, list[tuple[int, list[str]]]] = {}
    for phrase in fillers(language, doubtful=True):
        for offset, token in enumerate(phrase):
            found.setdefault(token, []).append((offset, phrase))
    return found


def _said_again(before: list[str], words: list[str], after: list[str], lexicon: Lexicon) -> str:
    """How some words are said again by those around them, if they are."""
    if set(words) <= {*before[-len(words) :], *after[: len(words)]}:
        return "repeat"
    if len(words) > LONGEST_REPEAT:
        return "restart" if before[-2:] == words[-2:] or after[:2] == words[:2] else ""
    following = after[0] if after else ""
    # The speaker goes back to the first word. The aligner may have matched either copy of it.
    openings = [word.partition("'")[0] for word in words[:2]]
    goes_back = before[-1:] == words[-1:] or following.partition("'")[0] in openings
    last = words[-1]
    is_cut_off = (
        following.startswith(last[:3]) and last not in ("a", "the") and len(last) < len(following)
    )
    is_letter = len(last) == 1 and last.isascii() and last.isalpha() and not lexicon.is_unspaced
    is_letter = is_letter and not lexicon.is_function_word(last)
    return "restart" if goes_back or (len(words) <= 2 and (is_cut_off or is_letter)) else ""


def is_replaced(heard: Heard) -> bool:
    """Whether a hypothesis of several words has almost nothing to do with its reference."""
    alignment, lexicon = heard.alignment, heard.judge.lexicon
    ref, hyp = alignment.ref, alignment.hyp
    if len(hyp) < 2 * lexicon.tokens_per_word or 4 * alignment.hits > len(ref):
        return False
    near = alignment.hits + _followed(heard)
    is_far_shorter = len(ref) >= 3 * len(hyp)
    is_mostly_far = 2 * near <= len(hyp) if is_far_shorter else 2 * near < len(hyp)
    return is_mostly_far and near <= 1 + len(ref) // 4 and are_unlike(ref, hyp, lexicon)


def is_reworded(heard: Heard) -> bool:
    """Whether a hypothesis is about the speech without following it, as an answer is."""
    alignment, lexicon = heard.alignment, heard.judge.lexicon
    size, wrong = lexicon.tokens_per_word, alignment.hyp_len - alignment.hits
    # A recogniser that only loses words has few of its own.
    if wrong < max(_OWN_WORDS * size, _OWN_SHARE * alignment.hyp_len):
        return False
    # One run of errors is an invention or a loss, in an utterance that is otherwise transcribed.
    if len(heard.differences) < 2 or 2 * alignment.errors < alignment.ref_len:
        return False
    said, written = (
        {lexicon.stem(x) if lexicon.stem else x for x in side if not lexicon.is_function_word(x)}
        for side in (alignment.ref, alignment.hyp)
    )
    return len(said & written) >= _SHARED_WORDS * size and 3 * _followed(heard) <= wrong


def _followed(heard: Heard) -> int:
    """How many wrong tokens of a hypothesis are at least near the speech."""
    parts = (each for _, found in heard.reasons() for each in found)
    return sum(len(part.hyp) for part, reason in parts if reason.was_heard)


def are_unlike(ref: Tokens, hyp: Tokens, lexicon: Lexicon) -> bool:
    """Whether two runs of tokens have no more in common than unrelated texts do."""
    said, heard = (lexicon.letters(tokens[:_COMPARED_TOKENS]) for tokens in (ref, hyp))
    return text_distance(said, heard) > _UNLIKE * max(len(said), len(heard))
