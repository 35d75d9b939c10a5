"""Whether a difference is a recogniser repeating itself."""

from itertools import compress
from operator import eq

from misheard.scoring.judging.differences import Difference

# In tokens. A longer difference is judged by its opening.
_SHORTEST_LOOP = 3
_LONGEST_PERIOD = 40
_OPENING = 200
# The share of a loop's tokens that are repeats.
_LOOP_SHARE = 0.8
# A long loop may drift, as one that counts does, but it uses a token more often than this.
_USES_OF_A_TOKEN = 3


def is_loop(run: Difference, hyp: list[str]) -> bool:
    """Whether nearly all that was misheard repeats what came a fixed distance before or after."""
    if len(run.hyp) < _SHORTEST_LOOP:
        return False
    heard = run.hyp[:_OPENING]
    is_long = len(heard) > 2 * _LONGEST_PERIOD
    if is_long and len(heard) > _USES_OF_A_TOKEN * len(set(hyp[heard.start : heard.stop])):
        return True
    # One more copy of a phrase is a loop only if it is all inserted.
    fewest_copies = 2 if run.ref else 1
    longest = min(len(heard) // fewest_copies, _LONGEST_PERIOD)
    start = max(0, heard.start - longest)
    around = hyp[start : heard.stop + longest]
    # Each repeat pairs two equal tokens, which an ordinary sentence has too few of.
    if 2 * (len(around) - len(set(around))) < _LOOP_SHARE * len(heard):
        return False
    for period in range(1, longest + 1):
        repeated = set(compress(range(start, len(hyp)), map(eq, around, around[period:])))
        repeated.update([at + period for at in repeated])
        if len(repeated.intersection(heard)) >= _LOOP_SHARE * len(heard):
            return True
    return False
