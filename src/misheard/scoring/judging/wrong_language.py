"""Whether a hypothesis is in another language than its reference."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from misheard.text.languages.detection import detect_language
from misheard.text.sounds import have_like_consonants, writing_of

if TYPE_CHECKING:
    from misheard.scoring.judging.judge import Heard

# In words. Anything shorter is a wrong answer like any other.
SHORTEST_FOREIGN = 3
# Whether two texts are one speech in two scripts shows in their first tokens.
_COMPARED_TOKENS = 200
# A sentence of either may have no word that the other lacks.
_CHINESE = {"zh", "yue"}
# A script with less than this share of a text's tokens is that of the odd name.
_LEAST_SHARE = 0.1


def is_wrong_language(heard: Heard, text: str) -> bool:
    """Whether most of the hypothesis is in another script or language, and is other speech."""
    alignment, lexicon = heard.alignment, heard.judge.lexicon
    is_half_right = 2 * alignment.hits >= min(alignment.ref_len, alignment.hyp_len)
    if is_half_right:
        return False
    ref, hyp = ([x for x in side if x[0].isalpha()] for side in (alignment.ref, alignment.hyp))
    if len(ref) < SHORTEST_FOREIGN * lexicon.tokens_per_word or len(hyp) < SHORTEST_FOREIGN:
        return False
    own = _scripts(ref)
    in_other_scripts = sum(writing_of(token[0]) not in own for token in hyp)
    if in_other_scripts > len(hyp) / 2:
        # Any language may be written in Roman letters, but Urdu's letters make Hindi Urdu.
        may_be_romanized = "LATIN" in own | _scripts(hyp)
        ref_opening, hyp_opening = ("".join(side[:_COMPARED_TOKENS]) for side in (ref, hyp))
        return not (may_be_romanized and have_like_consonants(ref_opening, hyp_opening, share=0.5))
    if (written := detect_language([text])) is None:
        return False
    said = detect_language([" ".join(ref)]) or lexicon.code
    return said not in (None, written) and {said, written} != _CHINESE


def _scripts(tokens: list[str]) -> set[str]:
    """The scripts of a text, leaving out that of the odd name."""
    counts = Counter([writing_of(token[0]) for token in tokens])
    return {script for script, count in counts.items() if count / len(tokens) >= _LEAST_SHARE}
