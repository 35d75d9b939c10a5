"""The benchmarks' texts: public test sets if MISHEARD_DATA is set, else generated."""

import os
import random
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from string import ascii_lowercase

import misheard

DATA = Path(os.environ["MISHEARD_DATA"]) if os.environ.get("MISHEARD_DATA") else None
# Each test set's folder and usual system. Then, to generate one like it: its utterances, their mean
# length in tokens, and the error rate.
SETS = {
    "english": ("librispeech/test-clean", "rnnt_baseline", 2620, 20, 0.036),
    "chinese": ("aishell1/test", "conformer", 7176, 15, 0.046),
    "long": ("earnings21", "rev_kaldi", 11, 8800, 0.165),
    "punctuated": ("whisper_en/librispeech-dev-clean", "whisper_base", 2703, 20, 0.05),
    "japanese": ("japanese/common-voice-8", "whisper_large_v3", 4483, 22, 0.15),
    "thai": ("thai", "aws", 2502, 30, 0.1),
    "meetings": ("english_sets/ami", "whisper-small", 4000, 8, 0.25),
    "talks": ("english_sets/tedlium", "whisper-large-v3", 1000, 24, 0.04),
    "parliament": ("english_sets/voxpopuli", "whisper-large-v3", 1800, 24, 0.08),
    "consultations": ("medical", "parakeet-tdt-0.6b-v2", 28, 1400, 0.15),
    "voice agents": ("voice_agents/en", "deepgram-nova3", 391, 20, 0.08),
}
FLEURS = "ar", "de", "fr", "hi", "ko", "ru", "zh"
UNSPACED = "chinese", "japanese", "thai", "zh"
CUT_SHORT = [
    kind + direction
    for kind in ("truncated", "short loop", "long loop", "unrelated")
    for direction in ("", ", swapped")
]
CYRILLIC = "абцдефгхийклмнопярстувшжыз"


@cache
def corpus(name, system=None):
    """References and hypotheses, as two lists."""
    folder, usual, *shape = SETS[name]
    if DATA is None:
        return generate(*shape, chinese=name in UNSPACED)
    return read_pair(DATA / folder / f"{system or usual}.txt")


@cache
def fleurs(code):
    """The references and hypotheses of each of a language's systems."""
    if DATA is None:
        return [generate(100, 22, 0.05, code in UNSPACED, seed) for seed in range(3)]
    paths = sorted((DATA / "fleurs" / code).glob("*.txt"))
    return [read_pair(path) for path in paths if path.stem != "ref"]


def read_pair(path):
    refs, hyps = misheard.read_pair(path.with_stem("ref"), path)
    return refs.texts, [hyps.get(key, "") for key in refs]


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


def cut_short(kind):
    """Whole calls, with their numbers, and hypotheses that go wrong after a quarter of each."""
    refs, hyps = ([text.split() for text in texts[:3]] for texts in corpus("long"))
    endings = {
        "truncated": lambda hyp, other: [],
        "short loop": lambda hyp, other: ["thank", "you", "very", "much"] * (len(hyp) // 16),
        "long loop": lambda hyp, other: ["up", "5%", "in", "2020"] * (len(hyp) // 2),
        "unrelated": lambda hyp, other: other[-len(hyp) // 4 :],
    }
    ending = endings[kind.removesuffix(", swapped")]
    hyps = [hyp[: len(hyp) // 4] + ending(hyp, hyps[at - 1]) for at, hyp in enumerate(hyps)]
    sides = [list(map(" ".join, side)) for side in (refs, hyps)]
    return sides[::-1] if kind.endswith("swapped") else sides


def in_cyrillic(texts):
    return [text.translate(str.maketrans(ascii_lowercase, CYRILLIC)) for text in texts]


def with_emoji(texts):
    return [text.replace("ed ", "ed 😀 ").replace(" of ", " of ❤️ ") + " 👍🏽" for text in texts]


def with_tags(refs, hyps):
    """As Kaldi's references have them, and SenseVoice's output."""
    return (
        [f"[noise] {text.replace(' of ', ' <unk> ')}" for text in refs],
        [f"<|en|><|NEUTRAL|><|Speech|><|woitn|>{text}" for text in hyps],
    )


def untuned(kind):
    """A test set unlike those of `corpus`, on which the kernels were first tuned."""
    if kind in SETS:
        return corpus(kind)
    if kind in FLEURS:
        return [list(chain.from_iterable(side)) for side in zip(*fleurs(kind), strict=True)]
    refs, hyps = ([text.lower() for text in texts] for texts in corpus("english"))
    return {
        "50% errors": lambda: garbled(refs, 0.5),
        "100% errors": lambda: (refs, refs[len(refs) // 2 :] + refs[: len(refs) // 2]),
        "nothing shared": lambda: (refs, in_cyrillic(garbled(refs[::-1], 1)[1])),
        "looping": lambda: looping(refs, hyps),
        "tags": lambda: with_tags(refs, hyps),
        "emoji": lambda: (with_emoji(refs), with_emoji(hyps)),
    }[kind]()


def untuned_long(kind):
    """A few pairs of about an hour each."""

    def joined(texts):
        return [" ".join(texts[start : start + 400]) for start in (0, 400)]

    if kind in CUT_SHORT:
        return cut_short(kind)
    if kind == "looping":
        return looping(*map(joined, corpus("english")))
    return tuple(map(joined, untuned(kind)))
