"""The benchmarks' texts: public test sets if MISHEARD_DATA is set, else generated."""

import os
import random
from functools import cache
from itertools import accumulate
from pathlib import Path

import misheard

DATA = Path(os.environ["MISHEARD_DATA"]) if os.environ.get("MISHEARD_DATA") else None
FOLDERS = {"english": "librispeech/test-clean", "chinese": "aishell1/test", "long": "earnings21"}
SYSTEMS = {"english": "rnnt_baseline", "chinese": "conformer", "long": "rev_kaldi"}
# Utterances, their mean length in tokens, and the error rate: about those of the real sets.
SHAPES = {"english": (2620, 20, 0.036), "chinese": (7176, 15, 0.046), "long": (11, 8800, 0.165)}


@cache
def corpus(name, system=None):
    """References and hypotheses, as two lists."""
    if DATA is None:
        return generate(*SHAPES[name], chinese=name == "chinese")
    folder = DATA / FOLDERS[name]
    refs, hyps = misheard.read_pair(folder / "ref.txt", folder / f"{system or SYSTEMS[name]}.txt")
    return refs.texts, [hyps[key] for key in refs]


def generate(utterances, mean_length, error_rate, chinese=False, seed=0):
    rng = random.Random(seed)
    if chinese:
        vocabulary = [chr(0x4E00 + 5 * number) for number in range(4000)]
    else:
        lengths = [min(2 + rank.bit_length() // 2, 9) for rank in range(8000)]
        vocabulary = ["".join(rng.choices("etaoinshrdlucmfwypg", k=size)) for size in lengths]
    zipf = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    join = ("" if chinese else " ").join
    refs, hyps = [], []
    for _ in range(utterances):
        length = rng.randint(mean_length // 2, mean_length * 3 // 2)
        ref, hyp = rng.choices(vocabulary, cum_weights=zipf, k=length), []
        for token in ref:
            if rng.random() >= error_rate:
                hyp.append(token)
            else:
                other = rng.choices(vocabulary, cum_weights=zipf)
                hyp += rng.choice([other, other, other, [], [token, *other]])
        refs.append(join(ref))
        hyps.append(join(hyp))
    return refs, hyps
