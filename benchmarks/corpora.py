"""The benchmarks' texts: public test sets if MISHEARD_DATA is set, else generated."""

import os
import random
from functools import cache
from itertools import accumulate
from pathlib import Path

import misheard

DATA = Path(os.environ["MISHEARD_DATA"]) if os.environ.get("MISHEARD_DATA") else None
FOLDERS = {
    "english": "librispeech/test-clean",
    "chinese": "aishell1/test",
    "long": "earnings21",
    "punctuated": "whisper_en/librispeech-dev-clean",
    "japanese": "japanese/common-voice-8",
}
SYSTEMS = {
    "english": "rnnt_baseline",
    "chinese": "conformer",
    "long": "rev_kaldi",
    "punctuated": "whisper_base",
    "japanese": "whisper_large_v3",
}
# Utterances, their mean length in tokens, and the error rate: about those of the real sets.
SHAPES = {
    "english": (2620, 20, 0.036),
    "chinese": (7176, 15, 0.046),
    "long": (11, 8800, 0.165),
    "punctuated": (2703, 20, 0.05),
    "japanese": (4483, 22, 0.15),
}


@cache
def corpus(name, system=None):
    """References and hypotheses, as two lists."""
    if DATA is None:
        return generate(*SHAPES[name], chinese=name in ("chinese", "japanese"))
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


def garbled(refs, error_rate):
    rng = random.Random(0)
    vocabulary = " ".join(refs).split()

    def heard(word):
        if rng.random() >= error_rate:
            return [word]
        other = [rng.choice(vocabulary)]
        return rng.choice([other, other, other, [], [word, *other]])

    return refs, [" ".join(word for said in ref.split() for word in heard(said)) for ref in refs]


def looping(refs, hyps):
    """Halfway, each hypothesis repeats its last three words until it has thrice its length."""

    def loop(words):
        start = words[: len(words) // 2 + 1]
        return " ".join(start + start[-3:] * (5 * len(words) // 6))

    return refs, [loop(hyp.split()) for hyp in hyps]


def respelled(texts, letters):
    return [
        text.lower().translate(dict(zip(range(97, 123), letters, strict=False))) for text in texts
    ]


def with_emoji(texts):
    return [text.replace("ed ", "ed 😀 ").replace(" of ", " of ❤️ ") + " 👍🏽" for text in texts]


def untuned(kind):
    """A test set unlike those of `corpus`, on which the kernels were first tuned."""
    if kind in FOLDERS:
        return corpus(kind)
    refs, hyps = (respelled(texts, "") for texts in corpus("english"))
    cyrillic = "абцдефгхийклмнопярстувшжыз"
    return {
        "50% errors": lambda: garbled(refs, 0.5),
        "100% errors": lambda: (refs, refs[len(refs) // 2 :] + refs[: len(refs) // 2]),
        "nothing shared": lambda: (refs, respelled(garbled(refs[::-1], 1)[1], cyrillic)),
        "looping": lambda: looping(refs, hyps),
        "cyrillic": lambda: (respelled(refs, cyrillic), respelled(hyps, cyrillic)),
        "emoji": lambda: (with_emoji(refs), with_emoji(hyps)),
    }[kind]()


def untuned_long(kind):
    """Two pairs of about an hour each."""

    def joined(texts):
        return [" ".join(texts[start : start + 400]) for start in (0, 400)]

    if kind == "looping":
        return looping(*map(joined, corpus("english")))
    return tuple(map(joined, untuned(kind)))
