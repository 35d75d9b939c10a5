"""Text as the peers are handed it, and rapidfuzz called pair by pair."""

from rapidfuzz.distance import Levenshtein

import misheard


def normalized(texts):
    return [misheard.normalize(text) for text in texts]


def unspaced(text):
    return text.replace(" ", "")


def editops(refs, hyps, tokens, **options):
    pairs = zip(refs, hyps, strict=True)
    return sum([len(Levenshtein.editops(tokens(r), tokens(h), **options)) for r, h in pairs])


def distances(refs, hyps, tokens, **options):
    pairs = zip(refs, hyps, strict=True)
    return sum([Levenshtein.distance(tokens(r), tokens(h), **options) for r, h in pairs])
